import { commandSteps, initialSteps, performMove, performStart, type Step } from '../../system/interpreter';
import { IDLE, type Move, type Run, type System } from '../../system/system';

const CYCLE = '<<<<<START OF CYCLE>>>>>';

function beginsStep(line: string): boolean {
  return line === 'idle' || /^step \d+$/.test(line);
}

/** The start, then each step. */
function readMoves(lines: string[]): Move[] {
  const moves: Move[] = [{ command: IDLE, choices: [] }];
  for (const line of lines) {
    const number = Number(line.split(' ')[1]);
    if (beginsStep(line)) moves.push({ command: line === 'idle' ? IDLE : number, choices: [] });
    else if (/^choice -?\d+$/.test(line)) moves[moves.length - 1].choices.push(number);
  }
  return moves;
}

function toRun([start, ...moves]: Move[]): Run {
  return { startChoices: start.choices, moves };
}

/** The lasso that a replayed trail prints. */
export function readLasso(lines: string[]): Run {
  const cycleStart = lines.indexOf(CYCLE);
  if (cycleStart < 0) throw new Error('The trail has no cycle.');
  // pan may begin its cycle inside a step. Then the last step ends as that one did.
  const cycle = lines.slice(cycleStart);
  const restOfStep = cycle.slice(0, cycle.findIndex(beginsStep));
  const loopStart = lines.slice(0, cycleStart).filter(beginsStep).length;
  return { ...toRun(readMoves([...lines, ...restOfStep])), loopStart };
}

/** The path that a replayed trail prints. It may end inside a step, whose other choices are then filled in. */
export function readPath(system: System, lines: string[]): Run {
  const moves = readMoves(lines);
  const last = moves.pop()!;
  let step: Step | undefined;
  for (const [index, move] of moves.entries()) {
    step = index === 0 ? performStart(system, move.choices) : step && performMove(system, step.state, move);
    if (!step) throw new Error(`Step ${index} of SPIN's trail is impossible.`);
  }
  const exact = step ? performMove(system, step.state, last) : performStart(system, last.choices);
  if (exact) return toRun([...moves, last]);
  for (const { move } of step ? commandSteps(system, last.command, step.state) : initialSteps(system)) {
    if (last.choices.every((choice, index) => move.choices[index] === choice)) return toRun([...moves, move]);
  }
  throw new Error("The last step of SPIN's trail is impossible.");
}
