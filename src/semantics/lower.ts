import { Program } from '../code/program';
import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import { analyse } from './analyse';
import type { Context } from './context';
import { initialise } from './data/initial-values';
import { Facts } from './facts/facts';
import { Symbols } from './facts/symbols';
import { assemble } from './finish/assemble';
import { ModelIndex } from './instances/model-index';
import { Scenario } from './instances/scenario';
import { staticHoldersOf } from './instances/static-attributes';
import type { Lowered, LoweringOptions } from './lowered';
import { dequeueCommands } from './objects/dispatch';
import { environmentCommands } from './objects/environment';
import { assumeOmissions } from './objects/omissions';
import { rewriteModel } from './rewrite/rewrite-model';
import { SettingsReview } from './settings-problems';
import { startAll } from './objects/starts';
import { suspendAtCalls } from './objects/synchronous-calls';
import { interleave } from './threads/interleave';
import { prepareTranslation, type Translation } from './translation';

function emit(context: Context): Translation {
  const translation = prepareTranslation(context);
  const { builder, instances, channels } = translation;
  // Attributes get their values before any entry action runs, since that may read another object's.
  const initial = instances.flatMap((instance) => (instance.isScxml ? [] : initialise(instance)));
  const starts = startAll(builder, instances);
  for (const statement of [...initial, builder.initialised, ...starts.statements])
    builder.start.push(statement);
  for (const { translator } of instances) translator.build();
  for (const instance of instances) {
    dequeueCommands(instance, instance.mailbox, instance.translator.ready(), 'queue');
    environmentCommands(instance);
    assumeOmissions(instance);
  }
  channels.build();
  builder.runPostponed();
  // Only a sequence diagram can tell in which order one step sends to different objects.
  const isObserved = context.model.behaviours.some(({ kind }) => kind === 'interaction');
  interleave(builder.concurrency, (mark) => isObserved && builder.markMeanings[mark].kind === 'sent');
  suspendAtCalls(builder, starts.procedures);
  return translation;
}

/** Gives a Model its meaning as a System: finds its objects, analyses their code, emits them once, and runs the passes. */
export function lower(
  drawn: Model,
  settings: Settings,
  options: LoweringOptions = {},
  poll = (): void => {},
): Lowered {
  const model = rewriteModel(drawn);
  const index = new ModelIndex(model);
  const scenario = new Scenario(index, settings);
  const only = options.only && new Set(options.only);
  const plans = [...scenario.plans.values()].filter(({ name }) => !only || only.has(name));
  const review = new SettingsReview(model, settings);
  const context: Context = {
    model,
    settings: review.settings,
    options,
    mentions: new Set(options.mentions?.flatMap((name) => [name, ...index.specialsOf(name)])),
    index,
    program: new Program(drawn),
    plans,
    objectTypes: new Set(plans.flatMap((plan) => index.lineage(plan.class).map(({ name }) => name))),
    staticHolders: staticHoldersOf(index, plans),
    symbols: new Symbols(),
    facts: new Facts(),
    poll,
  };
  analyse(context);
  const { builder, instances } = emit(context);
  const lowered = assemble(context, builder, instances);
  // A setting may be meant for an object that a partial lowering leaves out.
  const problems = only ? [] : review.problems(lowered);
  return { ...lowered, diagnostics: [...scenario.diagnostics, ...problems, ...lowered.diagnostics] };
}
