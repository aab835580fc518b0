import type { ElementId } from '../../model/element';
import type { Behaviour, Model } from '../../model/model';
import type { Class } from '../../model/structure';

/** Finds a Model's behaviours and classes. */
export class ModelIndex {
  readonly behaviours: ReadonlyMap<ElementId, Behaviour>;
  private readonly classes: Map<ElementId, Class>;
  private readonly classesByName: Map<string | undefined, Class>;

  constructor(readonly model: Model) {
    this.behaviours = new Map(model.behaviours.map((behaviour) => [behaviour.id, behaviour]));
    this.classes = new Map(model.classes.map((type) => [type.id, type]));
    this.classesByName = new Map(model.classes.toReversed().map((type) => [type.name, type]));
  }

  /** The first class of this name. */
  classNamed(name: string | undefined): Class | undefined {
    return this.classesByName.get(name);
  }

  /** A class and all that it inherits from, nearest first. */
  lineage(id: ElementId | undefined): Class[] {
    const found = new Set<Class | undefined>([this.classes.get(id ?? '')]);
    for (const type of found)
      for (const parent of type?.superclasses ?? []) found.add(this.classes.get(parent));
    return [...found].filter((type) => type !== undefined);
  }
}
