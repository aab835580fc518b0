import type { ElementId } from '../../model/element';
import type { Behaviour, Model } from '../../model/model';
import type { Class, Signal } from '../../model/structure';
import { addTo, entryOf } from '../maps';

/** Finds a Model's behaviours, classes and signals. */
export class ModelIndex {
  readonly behaviours: ReadonlyMap<ElementId, Behaviour>;
  private readonly classes: Map<ElementId, Class>;
  private readonly classesByName: Map<string | undefined, Class>;
  private readonly signals: Map<string, Signal>;
  private readonly specials = new Map<string, string[]>();
  private readonly lineages = new Map<ElementId | undefined, Class[]>();

  constructor(readonly model: Model) {
    this.behaviours = new Map(model.behaviours.map((behaviour) => [behaviour.id, behaviour]));
    this.classes = new Map(model.classes.map((type) => [type.id, type]));
    this.classesByName = new Map(model.classes.toReversed().map((type) => [type.name, type]));
    this.signals = new Map(model.signals.toReversed().map((signal) => [signal.name, signal]));
    for (const { name, generals = [] } of model.signals)
      for (const general of generals) addTo(this.specials, general, name);
  }

  /** The names of the signals that specialise this one. */
  specialsOf(name: string): string[] {
    return this.specials.get(name) ?? [];
  }

  signalNamed(name: string): Signal | undefined {
    return this.signals.get(name);
  }

  /** The first class of this name. */
  classNamed(name: string | undefined): Class | undefined {
    return this.classesByName.get(name);
  }

  /** A class and all that it inherits from, nearest first. */
  lineage(id: ElementId | undefined): Class[] {
    return entryOf(this.lineages, id, () => this.findLineage(id));
  }

  private findLineage(id: ElementId | undefined): Class[] {
    const found = new Set<Class | undefined>([this.classes.get(id ?? '')]);
    for (const type of found)
      for (const parent of type?.superclasses ?? []) found.add(this.classes.get(parent));
    return [...found].filter((type) => type !== undefined);
  }
}
