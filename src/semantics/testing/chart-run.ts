import { defaultSettings } from '../../model/settings';
import { commandSteps, evaluate, initialSteps, isEnabled } from '../../system/interpreter';
import { BEFORE_START, clocksAfter, earliestTime } from '../../system/time/clocks';
import { lower } from '../lower';

/** Runs a model through the real lowering and the interpreter, taking the first step wherever there are several. */
export class ChartRun {
  log = [];
  clocks = BEFORE_START;

  constructor(model, events = []) {
    const settings = defaultSettings();
    settings.environment.offer = events;
    this.lowered = lower(model, settings);
    this.follow(initialSteps(this.lowered.system).next().value);
    this.settle();
  }

  follow(step) {
    const { state, marks } = step;
    this.clocks = clocksAfter(this.lowered.system, this.clocks, step, this.clocks.now);
    for (const { kind, name } of marks.map(({ mark }) => this.lowered.markMeanings[mark])) {
      if (kind === 'entered' || kind === 'exited')
        this.log.push(`${kind === 'entered' ? 'enter' : 'exit'} ${name}`);
    }
    return (this.state = state);
  }

  take(accept) {
    for (const [command, meaning] of this.lowered.commands.entries()) {
      const step =
        accept(meaning, command) && commandSteps(this.lowered.system, command, this.state).next().value;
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

  /** Lets time pass, and fires the timers in the order of their deadlines. */
  wait(milliseconds = Infinity) {
    const { system, commands } = this.lowered;
    const end = this.clocks.now + milliseconds;
    for (let count = 0; count < 100; count++) {
      const due = commands
        .map(({ cause }, command) => ({ cause, command }))
        .filter(({ cause, command }) => cause === 'timer' && isEnabled(system, command, this.state))
        .map(({ command }) => ({ command, at: earliestTime(system, command, this.clocks) }));
      const [next] = due.filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.clocks = { ...this.clocks, now: next.at };
      this.take((_, command) => command === next.command);
      this.settle();
    }
    if (end < Infinity) this.clocks = { ...this.clocks, now: end };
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
