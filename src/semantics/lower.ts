import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import { conductOf } from './conducts';
import { Knowledge } from './core/knowledge';
import { World } from './core/world';
import { Symbols } from './data/symbols';
import { assemble } from './finish/assemble';
import type { Lowered, LoweringOptions } from './lowered';
import { Actor } from './objects/actor';
import { dequeueCommands } from './objects/dispatch';
import { environmentCommands } from './objects/environment';
import { Scenario, type ObjectPlan } from './objects/scenario';

function lowerOnce(world: World, plans: ObjectPlan[], withEnvironment: boolean): void {
  const { builder } = world;
  for (const plan of plans) world.actors.set(plan.name, new Actor(world, plan));
  const actors = [...world.actors.values()];
  for (const actor of actors) actor.conduct = conductOf(actor);
  for (const actor of actors) actor.store.createSlots();

  // Attributes get their values before any entry action runs, since that may read another object's.
  const initial = actors.flatMap((actor) => (actor.isScxml ? [] : actor.store.initialise()));
  for (const statement of [...initial, ...actors.flatMap(({ conduct }) => conduct.start())])
    builder.start.push(statement);
  for (const actor of actors) actor.conduct.build();
  for (const actor of actors) {
    dequeueCommands(actor, actor.mailbox, actor.conduct.ready(), 'queue');
    if (withEnvironment) environmentCommands(actor);
  }
  builder.runPostponed();
}

/** Gives a Model its meaning as a System. An ill-formed element gets a warning and a stated reading. */
export function lower(model: Model, settings: Settings, options: LoweringOptions = {}): Lowered {
  const [knowledge, symbols] = [new Knowledge(), new Symbols()];
  const planning = new World(model, settings, options, knowledge, symbols);
  const only = options.only && new Set(options.only);
  const plans = [...new Scenario(planning).plans.values()].filter(({ name }) => !only || only.has(name));
  for (let withEnvironment = false; ;) {
    knowledge.beginPass();
    const world = new World(model, settings, options, knowledge, symbols);
    for (const diagnostic of planning.builder.diagnostics.values()) world.builder.report(diagnostic);
    lowerOnce(world, plans, withEnvironment);
    if (knowledge.settled && withEnvironment) {
      const objects = [...world.actors.values()].map((actor) => actor.describe());
      if (knowledge.settled) return assemble(world, objects);
    }
    // The environment offers what nothing sends. One pass finds that out, unless some names are computed.
    withEnvironment ||= knowledge.settled || !knowledge.knows('computed events', 'some');
  }
}
