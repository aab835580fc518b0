/** What the user adds to a sketch. Keys are names and texts, never ids, so that they outlive a new export. */
export interface Settings {
  version: 1;
  /** Check only the diagrams with these names. Empty means all. */
  diagrams: string[];
  /** An expression to read in place of each guard text. */
  guards: Record<string, string>;
  /** Statements to read in place of each effect text. */
  effects: Record<string, string>;
  variables: VariableSetting[];
  /** Queue capacity by object name. */
  queues: Record<string, number>;
  /** How signals from other objects reach each object, by its name. Without an entry, at once and in order. */
  channels?: Record<string, ChannelSetting>;
  environment: {
    offer: string[];
    withhold: string[];
    /** `quiet`: the environment acts only when no object can. */
    pace: 'any' | 'quiet';
    mayStaySilent: boolean;
  };
  /** `State` or `Object.State`. */
  validEnds: string[];
  /** The texts of the assumptions that the user vouches for. No verdict lists them. */
  confirmed?: string[];
  /** `create` and `link` lines. */
  scenario: string;
  fairness: {
    /** Names of the built-in assumptions that are switched off. */
    off: string[];
    /** Conditions, in the property syntax, that are assumed to hold again and again. */
    extra: string[];
    /** Transitions and events that are taken in the end if they are possible again and again. */
    strong?: string[];
  };
}

export const WHEN_FULL = ['cut', 'drop', 'block'] as const;

export interface ChannelSetting {
  loses?: boolean;
  /** A message may arrive twice. */
  duplicates?: boolean;
  reorders?: boolean;
  /** Such as `50ms` or `0ms..200ms`. */
  delay?: string;
  /** What a send to a full channel does. By default it cuts the run. */
  whenFull?: (typeof WHEN_FULL)[number];
}

/** Declares a variable, or changes one that the model declares. */
export interface VariableSetting {
  /** `count`, or `Object.count`. */
  name: string;
  type: 'boolean' | 'integer' | 'enumeration';
  min?: number;
  max?: number;
  literals?: string[];
  initial?: string;
}

export function defaultSettings(): Settings {
  return {
    version: 1,
    diagrams: [],
    guards: {},
    effects: {},
    variables: [],
    queues: {},
    environment: { offer: [], withhold: [], pace: 'any', mayStaySilent: true },
    validEnds: [],
    scenario: '',
    fairness: { off: [], extra: [] },
  };
}
