import type { ElementId } from '../../model/element';
import type { Behaviour, Model } from '../../model/model';
import type { Settings } from '../../model/settings';
import type { Class } from '../../model/structure';
import type { Symbols } from '../data/symbols';
import type { LoweringOptions } from '../lowered';
import type { Actor } from '../objects/actor';
import { SystemBuilder } from './builder';
import type { Knowledge } from './knowledge';

/** Everything that one pass of the lowering shares. */
export class World {
  readonly builder = new SystemBuilder();
  readonly actors = new Map<string, Actor>();
  readonly mentions: Set<string>;
  readonly behaviours: Map<ElementId, Behaviour>;
  private readonly classes: Map<ElementId, Class>;

  constructor(
    readonly model: Model,
    readonly settings: Settings,
    readonly options: LoweringOptions,
    readonly knowledge: Knowledge,
    readonly symbols: Symbols,
  ) {
    this.mentions = new Set(options.mentions);
    this.behaviours = new Map(model.behaviours.map((behaviour) => [behaviour.id, behaviour]));
    this.classes = new Map(model.classes.map((type) => [type.id, type]));
  }

  classNamed(name: string | undefined): Class | undefined {
    return this.builder.once(`class ${name}`, () => this.model.classes.find((type) => type.name === name));
  }

  /** A class and all that it inherits from, nearest first. */
  lineage(id: ElementId | undefined): Class[] {
    const found = new Set<Class | undefined>([this.classes.get(id ?? '')]);
    for (const type of found)
      for (const parent of type?.superclasses ?? []) found.add(this.classes.get(parent));
    return [...found].filter((type) => type !== undefined);
  }

  /** The objects that react to an event, or defer it. */
  receiversOf(event: string): Actor[] {
    return this.builder.once(`receivers ${event}`, () =>
      [...this.actors.values()].filter((actor) => actor.conduct.handles(event)),
    );
  }
}
