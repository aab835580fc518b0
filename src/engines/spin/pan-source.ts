import { type FileTree, preprocess } from './clang';
import { SYSTEM_HEADERS } from './pan-system';
import { Interruption, runProgram } from './program';
import type { Toolchain } from './toolchain';

export const MODEL_FILE = 'model.pml';

/** This hands `report_once` the number of a failing check, or 0. A c_expr would take SPIN quadratic time. */
const CHECK_BY_NUMBER = 'check(question, condition)=assert(!(condition) * question)';

/** The verifier: pan.c, and the moves that were taken out of it. */
function mainFile(moves: string[], questions: number): string {
  return `struct Trans;
typedef unsigned char Move(struct Trans *t, short II, int tt);
static Move *const moves[];
static unsigned moves_tried;
#include "quick.h"
#include "pan.c"
#pragma clang optimize on

/* Each question is reported once, so that one search can answer them all. */
static void report_once(int question, Trans *t) {
  static char reported[${questions + 1}];
  if (!question || reported[question]) return;
  reported[question] = 1;
  printf("question %d\\n", question);
  spin_assert(0, "check", 0, 0, t);
}

#define spin_assert(question, text, II, tt, t) report_once(question, t)
#define continue return 0
${moves.join('\n')}
`;
}

/** A d_step tests its guard, saves the state, and then tests the guard once more. */
const GUARD_AGAIN = /(sv_save\(\);\s+S_\d+_0:.*\s+)if .*\s+Uerror\("block in d_step seq"\);/;

/** In a d_step's code, a jump to a label that stands in another one leaves the d_step. */
function withExitLabels(code: string): string {
  const defined = new Set(code.match(/\bS_\d+_\d+(?=:)/g));
  return code.replace(/goto (S_\d+_\d+);/g, (jump, label: string) =>
    defined.has(label) ? jump : 'goto done;',
  );
}

/** SPIN labels every statement, and each label costs the compiler a block. */
function withoutUnusedLabels(code: string): string {
  const used = new Set(code.match(/(?<=goto )S_\d+_\d+/g));
  return code.replace(/\b(S_\d+_\d+):/g, (text, label: string) => (used.has(label) ? text : ''));
}

/**
 * SPIN writes every move as a case of one `switch`. Compiling that takes time and memory far beyond its size,
 * in clang and again in the browser, so each case becomes a function here. The hook that is left in its place
 * also reports progress, which a breadth-first pan does not do reliably.
 */
function separateMoves(switchText: string): { switchText: string; moves: string[] } {
  const functions: string[] = [];
  const table: string[] = [];
  const rest = switchText.replace(
    /^\tcase (\d+): \/\/ STATE.*\n([^]*?)(?=^\tcase )/gm,
    (_, number: string, code: string) => {
      functions.push(`static uchar move_${number}(Trans *t, short II, int tt) {
uchar _m;
${withoutUnusedLabels(withExitLabels(code).replace(GUARD_AGAIN, '$1;'))}
done: _m = 3;
P999: return _m;
}`);
      table.push(`[${number}] = move_${number}`);
      return '';
    },
  );
  if (rest.includes('spin_assert')) throw new Error('pan.m has an unexpected form');
  const hook = `default:
    if (!(++moves_tried & 0x3ffff)) printf("progress %.0f\\n", nstates);
    if (!(_m = moves[t->forw](t, II, tt))) continue;
    goto P999;`;
  return {
    switchText: rest.replace('default: Uerror("bad forward move");', hook),
    moves: [...functions, `static Move *const moves[] = { ${table.join(', ')} };`],
  };
}

/** The functions of pan.c that run for every state. */
const HOT = new Set([
  ...['bfs', 'push_bfs', 'pop_bfs', 'get_bfs_frame', 'getsv', 'getsv_mask', 'freesv', 'store_state'],
  ...['new_state', 'checkcycles', 'do_transit', 'do_reverse', 'sv_save', 'sv_restor', 'Boundcheck', 'Printf'],
  ...['h_store', 'grab_state', 'compress', 's_hash', 'd_sfh', 'emalloc'],
]);

/** Optimising the others would double the time of the compilation. In pan.c a definition's name begins a line. */
function optimisingOnlyHot(code: string): string {
  return code.replace(
    /^(\w+)\(/gm,
    (start, name: string) => `#pragma clang optimize ${HOT.has(name) ? 'on' : 'off'}\n${start}`,
  );
}

/** Undefined when the deadline passes while SPIN translates a formula. Throws what SPIN complains of. */
export function runSpin(
  spin: WebAssembly.Module,
  args: string[],
  given: Record<string, Uint8Array>,
  deadline = Infinity,
): { lines: string[]; files: Map<string, Uint8Array> } | undefined {
  const lines: string[] = [];
  const { ending, files } = runProgram(spin, {
    args: ['spin', ...args],
    files: given,
    onLine: (line) => lines.push(line),
    onYield() {
      if (Date.now() > deadline) throw new Interruption();
    },
  });
  if (ending instanceof Interruption) return undefined;
  if (ending instanceof Error) throw ending;
  const complaint = lines.find((line) => /error|^tl_spin:/i.test(line));
  if (ending !== 0 || complaint) throw new Error(complaint ?? lines.at(-1));
  return { lines, files };
}

/** Runs `spin -a`, and returns the verifier's C files. `questions` is the greatest number in a `check`. */
export async function generatePan(
  { spin, llvm }: Toolchain,
  promela: string,
  questions: number,
): Promise<FileTree> {
  const model = await preprocess(llvm, promela, [`-D${CHECK_BY_NUMBER}`]);
  // The optimisations are off: two of them recurse once for each command, and one hides variables.
  const { files } = runSpin(spin, ['-o1', '-o2', '-o3', '-a', MODEL_FILE], { [MODEL_FILE]: model })!;
  const text = (name: string): string => new TextDecoder().decode(files.get(name));
  const { switchText, moves } = separateMoves(text('pan.m'));
  return {
    ...Object.fromEntries(files),
    'pan.m': switchText,
    'pan.c': optimisingOnlyHot(text('pan.c')),
    'pan.t': optimisingOnlyHot(text('pan.t')),
    'verifier.c': mainFile(moves, questions),
    system: SYSTEM_HEADERS,
  };
}
