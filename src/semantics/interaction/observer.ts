import { assign, rewriteStatements, when } from '../../system/statement';
import type { Statement, Variable } from '../../system/system';
import { anyOf, constant, equals, read, type Term } from '../../system/term';
import type { MarkMeaning, Lowered } from '../lowered';
import { automatonOf, type Automaton } from './automaton';
import type { LifelineBinding, Observation } from './lifeline-binding';
import { allEvents, consideredIn, type Requirement } from './requirements';
import { Matcher, TooLarge, type Letter } from './matcher';
import { eventsIn, type MessageEnd, type MessageUse, type InteractionTree } from './tree';

/** A System that also follows a requirement. It makes no choice of its own, so its runs are those of the original. */
export interface Observed {
  lowered: Lowered;
  /** Passed when the requirement's trace is complete. */
  completed: number;
  /** Passed by an event that breaks an `assert`. */
  broken: number;
  /** True while an `assert` waits for its events. */
  owing: Term;
  /** From top to bottom, each message that runs can show, with the mark passed when it happens in its turn. */
  messages: { use: MessageUse; mark: number }[];
}

function keyOf(observation: Observation | undefined): string | undefined {
  return (
    observation && JSON.stringify([observation.end, observation.lifeline, observation.name, observation.to])
  );
}

/** `anywhere`: the requirement's events may begin at any point of a run. Undefined when the requirement is too large to follow. */
export function observe(
  lowered: Lowered,
  tree: InteractionTree,
  requirement: Requirement,
  binding: LifelineBinding,
  anywhere: boolean,
): Observed | undefined {
  const keyOfEvent = (event: MessageEnd): string | undefined => keyOf(binding.ofEvent(event));
  const drawn = new Set(allEvents(tree.root).map(keyOfEvent));
  const considered = new Set(consideredIn(requirement.root));
  const letters = new Map<string, Letter>();
  const keysByMark = lowered.markMeanings.map((markMeaning) => {
    const observation = binding.ofMark(markMeaning);
    const key = keyOf(observation);
    if (!observation || !key || !(drawn.has(key) || considered.has(observation.name))) return undefined;
    letters.set(key, { key, lifeline: observation.lifeline, name: observation.name, drawn: drawn.has(key) });
    return key;
  });
  let automaton: Automaton;
  try {
    automaton = automatonOf(
      requirement,
      new Matcher(requirement, keyOfEvent),
      [...letters.values()],
      anywhere,
    );
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }

  const { system } = lowered;
  const [{ id: element, name: object }] = tree.interactions;
  const added: MarkMeaning[] = [];
  const markFor = (id: string, name: string): number =>
    lowered.markMeanings.length +
    added.push({ kind: 'fired', object: `${object} observed`, element: id, name }) -
    1;
  const [completed, broken] = [
    markFor(element, 'complete'),
    markFor(requirement.frame?.fragment.id ?? element, 'broken'),
  ];
  const uses = new Set(
    eventsIn(requirement.root)
      .filter(keyOfEvent)
      .map(({ use }) => use),
  );
  const messages = new Map([...uses].map((use) => [use, markFor(use.message.id, use.name)]));

  const [state, before] = [system.variables.length, system.variables.length + 1];
  const variable = (name: string, lifetime: Variable['lifetime']): Variable => ({
    name,
    type: 'integer',
    min: 0,
    max: automaton.arcs.length - 1,
    initial: 0,
    lifetime,
  });
  const procedures = [...letters.values()].map(({ lifeline, name }, letter) => {
    const cases = automaton.arcs.flatMap((arcs, from) => {
      const { to, matched, completes, breaks } = arcs[letter];
      const marks = [
        ...new Set(matched.map((use) => messages.get(use)!)),
        ...(completes ? [completed] : []),
        ...(breaks ? [broken] : []),
      ];
      const passes = marks.map((mark): Statement => ({ kind: 'mark', mark }));
      return when(equals(before, from), [...(to === from ? [] : [assign(state, constant(to))]), ...passes]);
    });
    return { name: `observe ${name} on ${lifeline}`, body: [assign(before, read(state)), ...cases] };
  });
  const procedureOf = new Map(
    [...letters.keys()].map((key, index) => [key, system.procedures.length + index]),
  );
  const watched = rewriteStatements(system, (statement) => {
    const key = statement.kind === 'mark' ? keysByMark[statement.mark] : undefined;
    return key === undefined ? [statement] : [statement, { kind: 'call', procedure: procedureOf.get(key)! }];
  });
  return {
    lowered: {
      ...lowered,
      markMeanings: [...lowered.markMeanings, ...added],
      system: {
        ...watched,
        variables: [
          ...system.variables,
          variable('scenario', 'state'),
          variable('scenario before', 'scratch'),
        ],
        procedures: [...watched.procedures, ...procedures],
        marks: [
          ...system.marks,
          ...added.map(
            (markMeaning) => `${object} is followed: ${'name' in markMeaning ? markMeaning.name : ''}`,
          ),
        ],
      },
    },
    completed,
    broken,
    owing: anyOf(automaton.owing.map((owing) => equals(state, owing))),
    messages: [...messages].map(([use, mark]) => ({ use, mark })),
  };
}
