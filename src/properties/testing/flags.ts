import { FALSE, read } from '../../system/term';

/** A lowering with nothing but boolean attributes, numbered in the order given. */
export function flagsLowering(names) {
  const variables = names.map((name) => ({
    name,
    type: 'boolean',
    min: 0,
    max: 1,
    initial: 0,
    lifetime: 'state',
  }));
  const attributes = names.map((name, index) => ({ name, value: read(index), type: { kind: 'boolean' } }));
  return {
    system: {
      name: 'flags',
      variables,
      queues: [],
      procedures: [],
      start: [],
      commands: [],
      marks: [],
      fairness: [],
      justice: [],
    },
    objects: [
      {
        name: 'flags',
        kind: 'passive',
        behaviours: [],
        places: [],
        edges: [],
        attributes,
        queues: [],
        finished: FALSE,
        mayRest: FALSE,
      },
    ],
    markMeanings: [],
    commands: [],
    cut: FALSE,
    bounds: [],
    assumptions: [],
    events: [],
    fairnessNames: [],
    independentGroups: [],
    generals: new Map(),
    diagnostics: [],
  };
}
