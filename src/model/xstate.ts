import type { Span } from '../source/span';
import type { ElementId } from './element';

/** What an XState machine says beyond its states and transitions. */
export interface XStateDetails {
  /** Absent where the file does not tell. */
  version?: 4 | 5;
  /** The state that stands for the machine itself, where that has actions, transitions or regions. */
  root?: ElementId;
  /** XState 4 runs each step's `assign` actions first, unless the machine asks it not to. */
  keepsActionOrder: boolean;
  /** The name of a guard that is only `true` or `false`, if it has one. */
  stubGuard?: string;
  /** Every event that its declared types allow, if they list them all. */
  events?: string[];
  /** For an event whose declared fields have few values: ECMAScript for its data in each case. */
  payloads?: Record<string, string[]>;
  valueClasses?: ValueClasses[];
  hostCode: HostCode[];
  /** For guards and other code that is no action, with the state that it belongs to. */
  handedOver: (HandedOver & { element?: ElementId; position?: Span })[];
  /** For JSON that may have lost guards: the assumption that it has not, and the transitions that it is about. */
  lostGuards?: { text: string; transitions: ElementId[]; position?: Span };
}

/** The assumption that a function of the host leaves an object as it is. */
export interface HandedOver {
  text: string;
  /** It matters only if one of these is read. */
  variables?: string[];
}

/** A place where the machine runs code that is not in the files, or reads into data from outside. Either may throw. */
export interface HostCode {
  place: 'start' | 'entry' | 'exit' | 'guard' | 'effect';
  /** The state or the transition. */
  element?: ElementId;
  position?: Span;
}

/** The values of a variable that the machine's tests can tell apart, for when its value is not known. */
export interface ValueClasses {
  variable: string;
  /** The tests are of the variable's length. */
  ofLength: boolean;
  /** Code reads the number of the class, from 1, by this name. It is 0 while the value is known. */
  name: string;
  /** One value of each class. */
  examples: string[];
  /** The classes after this many hold only odd values, such as NaN. */
  usual: number;
}

/** In code that a reader has written, a name with this prefix is a value that only the host knows. */
export const UNKNOWN_PREFIX = '_unknown_';

/** True in the reading in which a guard that is only `true` or `false` is replaced before the machine runs. */
export const STUBS_REPLACED = '_stubs_replaced';

/** The target of a send to an actor that is not among the machines. */
export const HOST_ACTOR = 'host';

const RESERVED = new RegExp(
  `^(_event|_data|_name|In|Math|undefined|NaN|Infinity|arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|var|void|while|with|yield|_(stubs|unknown|class|next|before\\d+)_.*)$`,
);

/** The variable that holds a key of the context. */
export function variableFor(key: string): string {
  const name = key.replace(/^\d|[^\p{L}\d_$]/gu, (character) => `$${character.codePointAt(0)!.toString(16)}`);
  return name === '' || RESERVED.test(name) ? `$${name}` : name;
}

/** XState's own events have one name here, whatever the version. `name` is a state's or a service's. */
export const builtInEvent = {
  stateDone: (name: string): string => `done.state.${name}`,
  serviceDone: (name: string): string => `done.invoke.${name}`,
  serviceError: (name: string): string => `error.platform.${name}`,
  snapshot: (name: string): string => `xstate.snapshot.${name}`,
};

const PREFIXES = [
  ['done.state.', 'xstate.done.state.'],
  ['done.invoke.', 'xstate.done.actor.'],
  ['error.platform.', 'xstate.error.actor.'],
];

/** The type that XState 5 gives an event. */
export function typeIn5(event: string): string {
  const [ours, theirs] = PREFIXES.find(([prefix]) => event.startsWith(prefix)) ?? ['', ''];
  return theirs + event.slice(ours.length);
}

export function nameOfType(type: string): string {
  const [ours, theirs] = PREFIXES.find(([, prefix]) => type.startsWith(prefix)) ?? ['', ''];
  return ours + type.slice(theirs.length);
}
