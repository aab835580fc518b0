import { commandSteps, initialSteps } from '../../../system/interpreter';
import { IDLE, type Move, type Run, type System } from '../../../system/system';
import { BATCH_CAPACITY, NO_STATE } from '../compile/layout';
import type { StateStore, StepPlace } from './state-store';

const STEP_FOUND = Symbol('step found');

/** Turns stored states back into Runs. A state keeps only its parent, so the parent's steps are tried again. */
export class Runs {
  private readonly arrivals = new Map<number, Move>();

  constructor(
    private readonly system: System,
    private readonly store: StateStore,
  ) {}

  /** A shortest run to a state, followed by some more steps. With NO_STATE, the first of them is `start`. */
  to(state: number, further: StepPlace[] = []): Run {
    const moves: Move[] = [];
    for (let at = state; at !== NO_STATE; at = this.store.parentOf(at)) moves.push(this.moveInto(at));
    moves.reverse();
    for (const { source, ordinal } of further) moves.push(this.findMove(source, (_, at) => at === ordinal));
    return { startChoices: moves[0].choices, moves: moves.slice(1) };
  }

  private moveInto(state: number): Move {
    if (!this.arrivals.has(state))
      this.arrivals.set(
        state,
        this.findMove(this.store.parentOf(state), (target) => target === state),
      );
    return this.arrivals.get(state)!;
  }

  private findMove(source: number, wanted: (target: number, ordinal: number) => boolean): Move {
    const { store } = this;
    let [found, ordinal, command, outcome] = [false, 0, NaN, 0];
    store.freeze();
    store.onBatch = (size) => {
      for (let step = 0; step < size && !found; step++) {
        outcome = store.commandOf(step) === command ? outcome + 1 : 0;
        command = store.commandOf(step);
        found = wanted(store.targetOf(step), ordinal++);
      }
      // A state may have more steps than there is time for.
      if (found && size === BATCH_CAPACITY) throw STEP_FOUND;
    };
    try {
      store.emitSteps(source);
    } catch (error) {
      if (error !== STEP_FOUND) throw error;
    }
    if (!found) throw new Error('A stored step could not be repeated.');
    return { command, choices: this.choicesOf(source, command, outcome) };
  }

  /** The compiled search and the interpreter list a body's outcomes in the same order. */
  choicesOf(source: number, command: number, outcome: number): number[] {
    if ((command === IDLE && source !== NO_STATE) || !this.store.chooses(command)) return [];
    const steps =
      source === NO_STATE
        ? initialSteps(this.system)
        : commandSteps(this.system, command, this.store.valuationOf(source));
    for (const { move } of steps) if (outcome-- === 0) return move.choices;
    throw new Error('The interpreter lacks a step that the search took.');
  }
}
