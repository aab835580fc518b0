import { SvelteMap } from 'svelte/reactivity';
import type { ModelSummary } from '../../index';
import type { Diagram, LayoutOptions, Plans } from '../../diagram/diagram';
import type { ElementId } from '../../model/element';
import type { Model } from '../../model/model';
import { layoutWorker } from '../workers/workers';
import { listCharts, objectChartsOf, OVERVIEW, type Chart } from './chart-list';
import { chartsMovedBy, MOST_SIDE_BY_SIDE, withCompanions } from './companions';
import type { Playback } from './playback.svelte';

/** Past this number, the objects are not even offered side by side. */
const MAX_IN_OVERVIEW = 12;

/** Which diagrams there are, which of them are on show, and how each is laid out. */
export class Charts {
  #chosen = $state<string>();
  /** The chart on show changes with the object that moves. */
  following = $state(true);
  readonly options = new SvelteMap<ElementId, LayoutOptions>();
  /** The latest picture of each behaviour. It stays on show until the next is ready. */
  readonly drawn = new SvelteMap<ElementId, Diagram>();
  /** From the link that was opened. */
  plans?: Plans;
  readonly #drawing: Record<ElementId, Promise<void>> = Object.create(null);
  readonly #origins = new WeakMap<Diagram, { model: Model; options?: LayoutOptions }>();
  readonly #modelOf: () => Model | undefined;
  readonly #objectsOf: () => ModelSummary['objects'] | undefined;
  readonly #playbackOf: () => Playback;

  readonly all: Chart[] = $derived.by(() => {
    const model = this.#modelOf();
    const objects = this.#objectsOf();
    return model && objects ? listCharts(model, objects) : [];
  });
  readonly objects: Chart[] = $derived(objectChartsOf(this.all));
  readonly overview: Chart[] = $derived(
    this.objects.length > 1 && this.objects.length <= MAX_IN_OVERVIEW ? this.objects : [],
  );
  /** What the menu of diagrams says. */
  readonly picked: Chart[] = $derived.by(() => {
    const { key } = this;
    return key === OVERVIEW ? this.overview : this.all.filter((chart) => chart.key === key);
  });
  readonly #moved: Chart[] = $derived.by(() => {
    const { trace } = this.#playbackOf();
    return trace ? chartsMovedBy(trace, this.all) : [];
  });
  readonly shown: Chart[] = $derived.by(() => {
    const { picked, key, following } = this;
    const { current } = this.#playbackOf();
    if (!current || !(following || key === OVERVIEW)) return picked;
    const moved = this.#moved.filter(({ object }) => key === OVERVIEW || object === picked.at(0)?.object);
    return withCompanions(picked, moved, current);
  });

  constructor(
    modelOf: () => Model | undefined,
    objectsOf: () => ModelSummary['objects'] | undefined,
    playbackOf: () => Playback,
  ) {
    this.#playbackOf = playbackOf;
    this.#modelOf = modelOf;
    this.#objectsOf = objectsOf;
  }

  get key(): string | undefined {
    const { all, objects, overview } = this;
    const exists =
      this.#chosen === OVERVIEW ? overview.length > 0 : all.some(({ key }) => key === this.#chosen);
    if (exists) return this.#chosen;
    if (overview.length > 0 && overview.length <= MOST_SIDE_BY_SIDE) return OVERVIEW;
    const [largest] = objects.toSorted((a, b) => b.elements.size - a.elements.size);
    return (largest ?? all.at(0))?.key;
  }

  /** The user's own choice, which a trace then leaves alone. */
  set key(key: string | undefined) {
    this.#chosen = key;
    this.following = false;
  }

  /** Turns to the chart that fits best, unless that is on show already. */
  reveal(wanted: { object?: string; element?: ElementId; behaviour?: ElementId }): void {
    const { object, element, behaviour } = wanted;
    const holding = this.all.filter((chart) =>
      behaviour ? chart.behaviour === behaviour : element !== undefined && chart.elements.has(element),
    );
    const owned = (charts: Chart[]): Chart[] => charts.filter((chart) => object && chart.object === object);
    const fitting = [owned(holding), holding, owned(this.all)].find((charts) => charts.length > 0);
    if (fitting && !fitting.some((chart) => this.shown.includes(chart))) this.#chosen = fitting[0].key;
  }

  /** Turns to a moving object's chart, unless the overview is on show. */
  follow(object: string): void {
    if (this.following && this.key !== OVERVIEW) this.reveal({ object });
  }

  arrange(behaviour: ElementId, change: LayoutOptions): void {
    this.options.set(behaviour, { ...this.options.get(behaviour), ...change });
  }

  fold(behaviour: ElementId, state: ElementId, folded: boolean): void {
    const others = (this.options.get(behaviour)?.folded ?? []).filter((id) => id !== state);
    this.arrange(behaviour, { folded: folded ? [...others, state] : others });
  }

  /** A model's only diagram is sure to be shown, so its layout need not wait for the survey. */
  drawAhead(): void {
    const behaviours = this.#modelOf()?.behaviours ?? [];
    // A failure shows when the diagram is asked for.
    if (behaviours.length === 1) this.#drawNow(behaviours[0].id).catch(() => {});
  }

  /** While one picture is being laid out, further requests come down to one, for the model as it is by then. */
  async draw(behaviour: ElementId): Promise<void> {
    const [model, options] = [this.#modelOf(), this.options.get(behaviour)];
    await this.#drawing[behaviour];
    if (model === this.#modelOf() && options === this.options.get(behaviour)) await this.#drawNow(behaviour);
  }

  async #drawNow(behaviour: ElementId): Promise<void> {
    const [model, options] = [this.#modelOf(), this.options.get(behaviour)];
    const drawing = this.layOut(behaviour).then((diagram) => {
      if (model) this.#origins.set(diagram, { model, options });
      this.drawn.set(behaviour, diagram);
    });
    this.#drawing[behaviour] = drawing.catch(() => {});
    await drawing;
  }

  /** After an edit, the picture on show is the pattern for the next. */
  async layOut(behaviour: ElementId): Promise<Diagram> {
    const [model, options] = [this.#modelOf(), this.options.get(behaviour)];
    if (!model) throw new Error('Only a model has diagrams.');
    const drawn = this.drawn.get(behaviour);
    const origin = drawn && this.#origins.get(drawn);
    const earlier = origin?.options === options ? drawn : undefined;
    if (earlier && origin?.model === model) return earlier;
    return layoutWorker.call((api) =>
      api.layoutBehaviour(model, behaviour, { ...options, earlier, plans: this.plans }),
    );
  }
}
