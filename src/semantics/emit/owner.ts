import type { Context } from '../context';
import type { ObjectFacts } from '../facts/facts';
import type { SystemBuilder } from './builder';

/** An object, as far as is needed to give it variables. */
export interface Owner {
  readonly name: string;
  readonly context: Context;
  readonly facts: ObjectFacts;
  readonly builder: SystemBuilder;
}
