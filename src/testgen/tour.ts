import type { StepTeller, Told } from './steps';

/** A test that has grown this long is ended, since a short one is easier to follow when it fails. */
const LONG_ENOUGH = 20;

export interface TourLimits {
  /** Of positions whose answers are worked out, in all. */
  positions: number;
  deadline: number;
  /** Whether to go through steps that the model could also take otherwise. */
  withChoices: boolean;
}

/** Builds runs by going, again and again, the shortest way to a transition that has not fired yet. */
export class Tour {
  readonly #answers = new Map<string | undefined, Told[]>();

  constructor(private readonly teller: StepTeller) {}

  /** Takes what the runs fire out of `wanted`. */
  runs(wanted: Set<string>, limits: TourLimits): Told[][] {
    const runs: Told[][] = [];
    for (;;) {
      const run: Told[] = [];
      while (wanted.size > 0 && run.length <= LONG_ENOUGH) {
        const way = this.#nearest(run.at(-1), wanted, limits);
        if (!way) break;
        for (const told of way) {
          run.push(told);
          for (const key of told.fired) wanted.delete(key);
        }
      }
      if (run.length === 0) return runs;
      runs.push(run);
    }
  }

  #nearest(from: Told | undefined, wanted: Set<string>, limits: TourLimits): Told[] | undefined {
    const before = new Map<Told, Told | undefined>();
    const seen = new Set([from?.key]);
    const waiting = [from];
    const gain = ({ fired }: Told): number => fired.filter((key) => wanted.has(key)).length;
    for (const here of waiting) {
      const answers = this.#answersAt(here, limits).filter(({ step }) => limits.withChoices || !step.choices);
      const best = answers.reduce<Told | undefined>(
        (most, told) => (gain(told) > (most ? gain(most) : 0) ? told : most),
        undefined,
      );
      if (best) {
        const way = [best];
        for (let told = here; told && told !== from; told = before.get(told)) way.push(told);
        return way.reverse();
      }
      for (const told of answers) {
        if (seen.has(told.key)) continue;
        seen.add(told.key);
        before.set(told, here);
        waiting.push(told);
      }
    }
    return undefined;
  }

  #answersAt(here: Told | undefined, { positions, deadline }: TourLimits): Told[] {
    const known = this.#answers.get(here?.key);
    if (known || this.#answers.size >= positions || Date.now() > deadline) return known ?? [];
    const { teller } = this;
    const answers = here
      ? teller.legs.stimuliAt(here.to).flatMap((stimulus) => teller.answers(stimulus, here.to))
      : teller.answers({ kind: 'start' });
    this.#answers.set(here?.key, answers);
    return answers;
  }
}
