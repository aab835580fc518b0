/** What a test does to the system, and what it expects once the system has come to rest. */
export interface TestStep {
  /** `Object.event` where several objects take the name. */
  event?: string;
  arguments?: string[];
  /** Milliseconds to let pass. */
  wait?: number;
  /** A timer whose duration the model does not give. */
  timer?: string;
  /** The value that each free guard must have during the step. */
  guards?: Record<string, boolean>;
  /** Present where the model could also do otherwise: the transitions that must be taken. */
  choices?: string[];
  /** The active atomic states, sorted. */
  configuration: string[];
  /** In order: the events sent to the outside, and the calls that the model does not define. */
  outputs: string[];
}

export interface Test {
  name: string;
  /** The transitions that it fires. */
  covers: string[];
  start: TestStep;
  steps: TestStep[];
}

export interface Uncovered {
  transition: string;
  object: string;
  /** `unknown`: a limit was met before a run that fires it was found. */
  verdict: 'never-fires' | 'never-rests' | 'unknown';
  reason: string;
}

/** What the model leaves to its host, and so a driver has to supply. */
export interface Host {
  guards: string[];
  outputs: string[];
  timers: string[];
}

export interface TestSuite {
  tests: Test[];
  uncovered: Uncovered[];
  /** How many transitions the tests fire, and how many the model has. */
  covered: number;
  transitions: number;
  /** The names of all atomic states. */
  states: string[];
  host: Host;
}
