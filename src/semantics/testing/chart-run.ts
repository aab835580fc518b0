import { defaultSettings } from '../../model/settings';
import { commandSteps, evaluate, initialSteps } from '../../system/interpreter';
import { lower } from '../lower';

/** Runs a model through the real lowering and the interpreter, taking the first step wherever there are several. */
export class ChartRun {
  log = [];

  constructor(model, events = []) {
    const settings = defaultSettings();
    settings.environment.offer = events;
    this.lowered = lower(model, settings);
    this.follow(initialSteps(this.lowered.system).next().value);
    this.settle();
  }

  follow({ state, marks }) {
    for (const { kind, name } of marks.map(({ mark }) => this.lowered.markMeanings[mark])) {
      if (kind === 'entered' || kind === 'exited')
        this.log.push(`${kind === 'entered' ? 'enter' : 'exit'} ${name}`);
    }
    return (this.state = state);
  }

  take(accept) {
    for (const [command, meaning] of this.lowered.commands.entries()) {
      const step = accept(meaning) && commandSteps(this.lowered.system, command, this.state).next().value;
      if (step) return this.follow(step);
    }
    return undefined;
  }

  settle() {
    for (let steps = 0; this.take(({ cause }) => cause === 'internal' || cause === 'message'); steps++) {
      if (steps > 5000) throw new Error('The model does not settle.');
    }
    if (this.holds(this.lowered.cut)) throw new Error('A bound was passed.');
  }

  send(name) {
    this.take(({ cause, event }) => cause === 'environment' && event === name);
    this.settle();
  }

  /** Fires the timers of at most this delay, in the order of their deadlines. */
  wait(milliseconds = Infinity) {
    for (
      let count = 0;
      count < 100 && this.take(({ cause, delay }) => cause === 'timer' && delay <= milliseconds);
      count++
    )
      this.settle();
  }

  holds(term) {
    return evaluate(this.lowered.system, term, this.state) !== 0;
  }

  configuration() {
    const { places } = this.lowered.objects[0];
    return places
      .filter(({ atomic, active }) => atomic && this.holds(active))
      .map(({ name }) => name)
      .sort();
  }
}
