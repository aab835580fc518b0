import { runSpin } from './pan-source';
import type { LtlClaim } from './promela/claims';

interface State {
  accepting: boolean;
  edges: { condition: string; target: string }[];
}

/** A Büchi automaton, under each name of each state. The first is the initial state. */
type Automaton = Map<string, State>;

function readAutomaton(lines: string[]): Automaton {
  const automaton: Automaton = new Map();
  let state: State = { accepting: false, edges: [] };
  for (const line of lines.map((text) => text.trim())) {
    const label = /^(\w+):$/.exec(line)?.[1];
    const jump = /^:: (\(.*\)) -> goto (\w+)$/.exec(line);
    const end = /^:: atomic \{ (\(.*\)) -> assert\(.*\) \}$/.exec(line);
    if (label) {
      automaton.set(label, state);
      state.accepting ||= label.startsWith('accept');
    } else if (jump) state.edges.push({ condition: jump[1], target: jump[2] });
    else if (end) state.edges.push({ condition: end[1], target: 'accept_all' });
    else if (line === 'skip') state.edges.push({ condition: 'true', target: 'accept_all' });
    else if (line === 'od;' || line === '0 /* false */;') state = { accepting: false, edges: [] };
    else if (!/^(never .*|do|:: false|\}|)$/.test(line))
      throw new Error(`its translation has the line "${line}"`);
  }
  if (automaton.size === 0) throw new Error('its translation is empty');
  return automaton;
}

/**
 * The automaton, begun after the model's start, and made to wait for `fair` after each accepting state.
 * With that said in the formula instead, SPIN takes many times longer to translate it.
 */
function writeClaim({ name, fair }: LtlClaim, automaton: Automaton): string {
  const states = [...new Set(automaton.values())];
  const label = (state: State, waiting: boolean): string =>
    `${waiting ? 'waiting' : state.accepting ? 'accept' : 'state'}_${states.indexOf(state)}`;
  const lines = [`never ${name} {`, '  true;'];
  for (const waiting of fair ? [false, true] : [false]) {
    for (const state of states) {
      const options = state.edges.flatMap(({ condition, target }) => {
        const next = automaton.get(target);
        if (!next) throw new Error(`its translation lacks the state ${target}`);
        if (!fair || !(waiting || state.accepting)) return [`${condition} -> goto ${label(next, false)}`];
        return [
          `${condition} && ${fair} -> goto ${label(next, false)}`,
          `${condition} && !${fair} -> goto ${label(next, true)}`,
        ];
      });
      lines.push(
        `${label(state, waiting)}:`,
        '  do',
        ...(options.length > 0 ? options : ['false']).map((option) => `  :: ${option}`),
        '  od;',
      );
    }
  }
  return [...lines, '}', ''].join('\n');
}

/** The claim that accepts the fair runs which break the formula. Undefined when the deadline passes first. */
export function neverClaim(spin: WebAssembly.Module, claim: LtlClaim, deadline: number): string | undefined {
  const output = runSpin(spin, ['-f', `! (${claim.formula})`], {}, deadline);
  return output && writeClaim(claim, readAutomaton(output.lines));
}
