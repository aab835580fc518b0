import type { Timer } from '../../system/system';
import { needsClock } from '../../system/time/timers';
import { read } from '../../system/term';
import type { Context } from '../context';
import type { SystemBuilder } from '../emit/builder';
import { TIME_BOUND, type OpenQuestion } from '../lowered';

const INSTANT_MESSAGES: OpenQuestion = {
  id: 'instant messages',
  kind: 'instant-messages',
  text: 'Messages between objects take no time, and neither do the steps that answer them.',
  addsRuns: true,
};

/** Time waits while an object has something to do. A token's move and a sketch's free move may take any time. */
export function markUrgentCommands({ mentions }: Context, builder: SystemBuilder): void {
  const isMeasured = builder.timers.some(needsClock) || mentions.has(TIME_BOUND);
  const mayLag =
    isMeasured &&
    builder.commands.some(({ meaning }) => meaning.fromPeer) &&
    builder.otherReading(INSTANT_MESSAGES);
  for (const command of builder.commands) {
    const { cause, fromPeer } = command.meaning;
    if (cause === 'internal' || (cause === 'message' && !(fromPeer && mayLag))) command.urgent = true;
  }
}

/** `indexOf` gives a variable's place in the System. A timer whose fairness is switched off need never fire. */
export function timersOf(
  { settings }: Context,
  builder: SystemBuilder,
  indexOf: (variable: number) => number,
): Timer[] {
  const fairnessNames = new Map(builder.commands.map(({ meaning, fairness }) => [meaning.timer, fairness]));
  return builder.timers.map(({ index, name, meaning, running, started, earliest, latest }) => {
    const fair = !settings.fairness.off.some((off) => off === fairnessNames.get(index));
    return {
      name: `${meaning.object} timer ${name}`,
      running: read(indexOf(running)),
      started,
      earliest,
      latest: fair ? latest : Infinity,
      fair,
    };
  });
}
