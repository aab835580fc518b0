import type { Settings } from '../../model/settings';
import { forEachStatement } from '../../system/statement';
import type { Statement, System, Variable } from '../../system/system';
import { and, anyOf, not, read, substitute, variablesIn, type Term } from '../../system/term';
import type { Context } from '../context';
import type { SystemBuilder } from '../emit/builder';
import type { Lowered, LoweredObject } from '../lowered';
import { addTo } from '../maps';
import type { ObjectInstance } from '../objects/instance';
import { describeEvents } from '../objects/outside-events';
import { markAssumedElements } from './assumed-elements';
import { stopAtCuts } from './cuts';
import { allBodies } from './draft';
import { independentGroups } from './groups';
import { inlineProcedures } from './inlining';
import { describeMark } from './mark-texts';
import { RangeInference } from './ranges';
import { sliceVariables } from './slicing';
import { addStrongFairness } from './strong-fairness';
import { markUrgentCommands, timersOf } from './timing';
import { applyWatches } from './watches';

function mapTerms(object: LoweredObject, map: (term: Term) => Term): LoweredObject {
  return {
    ...object,
    places: object.places.map((place) => ({ ...place, active: map(place.active) })),
    attributes: object.attributes.map((attribute) => ({ ...attribute, value: map(attribute.value) })),
    finished: map(object.finished),
    mayRest: map(object.mayRest),
    waits: object.waits?.map((point) => ({ ...point, waiting: map(point.waiting) })),
  };
}

/** The variables in use, object by object, and the new index of each. */
function orderVariables(
  builder: SystemBuilder,
  objects: LoweredObject[],
  cut: Term,
): { variables: Variable[]; index: Map<number, number> } {
  const used = variablesIn(
    cut,
    new Set(builder.queues.flatMap(({ length, slots }) => [length, ...slots.flat()])),
  );
  for (const { running } of builder.timers) used.add(running);
  const note = (term: Term): Term => (variablesIn(term, used), term);
  for (const object of objects) mapTerms(object, note);
  for (const { guard } of builder.commands) note(guard);
  for (const body of allBodies(builder)) {
    forEachStatement(body, (statement) => {
      const { kind } = statement;
      if (kind === 'assign' || kind === 'choose') used.add(statement.variable);
      if (kind === 'assign') note(statement.value);
      else if (kind === 'if') note(statement.test);
      else if (kind === 'send' || kind === 'mark') statement.values?.forEach(note);
    });
  }
  const rank = new Map(objects.map(({ name }, position) => [name, position]));
  const ranks = builder.variables.map(({ owner }) => rank.get(owner) ?? rank.size);
  const order = [...used].sort((a, b) => ranks[a] - ranks[b] || a - b);
  const variables = order.map((variable): Variable => {
    const { owner, name, type, min, max, initial, lifetime, labels } = builder.variables[variable];
    const placed: Variable = {
      name: objects.length > 1 && owner ? `${owner}.${name}` : name,
      type,
      min,
      max,
      initial,
      lifetime,
    };
    if (labels) placed.labels = labels;
    return placed;
  });
  return { variables, index: new Map(order.map((variable, position) => [variable, position])) };
}

function applyEnvironmentSettings(builder: SystemBuilder, settings: Settings): void {
  const { pace, mayStaySilent } = settings.environment;
  const outside = builder.commands.filter(({ meaning }) => meaning.cause === 'environment');
  if (pace === 'quiet') {
    // Timers are left out: a system that only waits for one is quiet.
    const own = builder.commands.filter(
      ({ meaning }) => meaning.cause !== 'environment' && meaning.cause !== 'timer',
    );
    const quiet = not(anyOf(own.map(({ guard }) => guard)));
    for (const command of outside) command.guard = and(command.guard, quiet);
  }
  if (mayStaySilent) return;
  for (const command of outside.filter(({ meaning }) => !meaning.inert))
    Object.assign(command, { optional: false, fairness: 'the environment' });
}

/** Turns what has been emitted into a System: slices it, finds its ranges and writes in its bounds. */
export function assemble(context: Context, builder: SystemBuilder, instances: ObjectInstance[]): Lowered {
  const { mentions, settings } = context;
  for (const { mailbox } of instances) mailbox.channel?.finish();
  const drafts = instances.map((instance) => instance.describe());
  markAssumedElements(builder);
  applyWatches(builder);
  inlineProcedures(builder);
  const groups = independentGroups(settings, builder, instances);
  applyEnvironmentSettings(builder, settings);
  markUrgentCommands(context, builder);
  const observed = drafts.flatMap(({ attributes, places, mayRest, finished }) => [
    ...attributes
      .filter(({ name }) => mentions.has(name) || mentions.has(name.split(/[.[]/)[0]))
      .map(({ value }) => value),
    ...places.map(({ active }) => active),
    mayRest,
    finished,
  ]);
  sliceVariables(builder, observed);
  const largestAsked = Math.max(0, ...[...mentions].map(Number).filter(Number.isInteger));
  new RangeInference(builder, observed, largestAsked).apply();
  const cut = stopAtCuts(builder);

  const { variables, index } = orderVariables(builder, drafts, cut);
  const at = (variable: number): number => index.get(variable)!;
  const reads = variables.map((_, position) => read(position));
  const moved = (variable: number): Term => reads[at(variable)];
  const term = (original: Term): Term =>
    original.kind === 'constant' ? original : substitute(original, moved);
  const passed = new Set<number>();
  const body = (statements: Statement[]): Statement[] =>
    statements.map((statement): Statement => {
      switch (statement.kind) {
        case 'assign':
          return { kind: 'assign', variable: at(statement.variable), value: term(statement.value) };
        case 'choose':
          return { ...statement, variable: at(statement.variable) };
        case 'if':
          return {
            kind: 'if',
            test: term(statement.test),
            then: body(statement.then),
            otherwise: body(statement.otherwise),
          };
        case 'send':
          return { ...statement, values: statement.values.map(term) };
        case 'take':
          return { ...statement, position: term(statement.position) };
        case 'mark':
          passed.add(statement.mark);
          return statement.values ? { ...statement, values: statement.values.map(term) } : statement;
        case 'call':
          return statement;
      }
    });
  const fairness = new Map<string, number[]>();
  builder.commands.forEach(
    (command, position) =>
      command.fairness && command.meaning.timer === undefined && addTo(fairness, command.fairness, position),
  );
  const system: System = {
    name: drafts.length === 1 ? drafts[0].name : context.model.behaviours.at(0)?.name || 'model',
    variables,
    queues: builder.queues.map(({ name, length, slots }) => ({
      name,
      length: at(length),
      slots: slots.map((slot) => slot.map(at)),
    })),
    procedures: builder.procedures.map((procedure) => ({ name: procedure.name, body: body(procedure.body) })),
    start: body(builder.start),
    commands: builder.commands.map((command) => ({
      name: command.name,
      owner: command.meaning.object,
      guard: term(command.guard),
      body: body(command.body),
      optional: command.optional,
      urgent: command.urgent,
      timer: command.meaning.timer,
    })),
    marks: builder.markMeanings.map((markMeaning) => describeMark(markMeaning, builder)),
    fairness: [...fairness]
      .filter(([name]) => !settings.fairness.off.includes(name))
      .map(([name, commands]) => ({ name, commands })),
    justice: [],
    timers: timersOf(context, builder, at),
  };
  const relied = new Set(
    [...passed].flatMap((mark) => {
      const markMeaning = builder.markMeanings[mark];
      return markMeaning.kind === 'assumed' ? [markMeaning.assumption] : [];
    }),
  );
  const isKept = (variable: number): boolean => variables[at(variable)]?.lifetime === 'state';
  const lowered: Lowered = {
    system,
    objects: drafts.map((object) => mapTerms(object, term)),
    markMeanings: builder.markMeanings,
    commands: builder.commands.map(({ meaning }) => meaning),
    timers: builder.timers.map(({ meaning }) => meaning),
    cut: term(cut),
    bounds: builder.bounds.filter(({ mark }) => passed.has(mark)),
    assumptions: [...builder.assumptions.values()].filter(({ id }) => relied.has(id)),
    openQuestions: [...builder.openQuestions.values()].map(({ mattersWhere, ...question }) =>
      mattersWhere && [...variablesIn(mattersWhere)].every(isKept)
        ? { ...question, mattersWhere: term(mattersWhere) }
        : question,
    ),
    events: describeEvents(instances),
    generals: new Map(
      context.model.signals.flatMap(({ name, generals }) => (generals ? [[name, generals]] : [])),
    ),
    fairnessNames: [...new Set(builder.commands.flatMap((command) => command.fairness ?? []))],
    independentGroups: groups,
    diagnostics: [...builder.diagnostics.values()],
  };
  addStrongFairness(lowered, settings);
  return lowered;
}
