import { DOMParser, type Element } from '@xmldom/xmldom';
import type { SmvTrace, SmvValue } from '../../smv/checker/result';

/** A state, and the inputs that lead to it. Each lists only what has changed. */
interface Block {
  state: Map<string, SmvValue>;
  input: Map<string, SmvValue>;
  startsLoop: boolean;
}

const STATE_HEADING = /^\s*-> State: \d+\.(\d+) <-/;

function newBlock(): Block {
  return { state: new Map(), input: new Map(), startsLoop: false };
}

function valueOf(text: string): SmvValue {
  if (text === 'TRUE' || text === 'FALSE') return text === 'TRUE';
  return /^-?\d+$/.test(text) ? Number(text) : text;
}

/** NuSMV marks each state that equals the last one, in a finite trace too. The first mark is taken. */
function toTrace(blocks: Block[], description: string): SmvTrace {
  const [stateVariables, inputVariables] = (['state', 'input'] as const).map((part) => [
    ...new Set(blocks.flatMap((block) => [...block[part].keys()])),
  ]);
  const values = new Map<string, SmvValue>();
  const rows = blocks.map(({ state, input }) => {
    for (const [name, value] of [...input, ...state]) values.set(name, value);
    const row = (names: string[]): SmvValue[] => names.map((name) => values.get(name) ?? '');
    return { state: row(stateVariables), input: row(inputVariables) };
  });
  const steps = rows.map(({ state }, index) =>
    rows[index + 1] ? { state, input: rows[index + 1].input } : { state },
  );
  const loopStart = blocks.slice(0, -1).findIndex(({ startsLoop }) => startsLoop);
  if (loopStart < 0 || /AG alpha|AG Only|Simulation/.test(description))
    return { stateVariables, inputVariables, steps };
  return { stateVariables, inputVariables, steps: steps.slice(0, -1), loopStart };
}

function readTextTraces(text: string): SmvTrace[] {
  const traces: { blocks: Block[]; description: string }[] = [];
  let description = '';
  let next = newBlock();
  let section: Map<string, SmvValue> | undefined;
  for (const line of text.split(/\r?\n/)) {
    const number = STATE_HEADING.exec(line)?.[1];
    const assignment = /^\s*(\S.*?) = (\S.*?)\s*$/.exec(line);
    if (number) {
      if (number === '1' || traces.length === 0) traces.push({ blocks: [], description });
      traces[traces.length - 1].blocks.push(next);
      section = next.state;
      next = newBlock();
    } else if (/^\s*-> Input: /.test(line)) section = next.input;
    else if (line.includes('-- Loop starts here')) next.startsLoop = true;
    else if (line.includes('Trace Description:')) description = line;
    else if (assignment && !line.startsWith('--')) section?.set(assignment[1], valueOf(assignment[2]));
    else if (line.trim() !== '') section = undefined;
  }
  return traces.map(({ blocks, description }) => toTrace(blocks, description));
}

function readXmlTrace(xml: string): SmvTrace[] {
  let root: Element;
  try {
    root = new DOMParser({ onError: () => {} }).parseFromString(xml, 'text/xml').documentElement!;
  } catch {
    return [];
  }
  const valuesIn = (element?: Element): Map<string, SmvValue> =>
    new Map(
      [...(element?.getElementsByTagName('value') ?? [])].map((value) => [
        value.getAttribute('variable') ?? '',
        valueOf(value.textContent?.trim() ?? ''),
      ]),
    );
  const loops: string[] = root.getElementsByTagName('loops')[0]?.textContent?.match(/\d+/g) ?? [];
  const nodes = [...root.getElementsByTagName('node')];
  const blocks = nodes.map((node, index) => ({
    state: valuesIn(node.getElementsByTagName('state')[0]),
    input: valuesIn(nodes[index - 1]?.getElementsByTagName('input')[0]),
    startsLoop: loops.includes(`${index + 1}`),
  }));
  return blocks.length > 0 ? [toTrace(blocks, root.getAttribute('desc') ?? '')] : [];
}

/** Every trace in NuSMV's output, as text or XML. A DEFINE counts as a variable. */
export function readNusmvTraces(text: string): SmvTrace[] {
  const documents = text.match(/<counter-example[\s>][^]*?<\/counter-example>/g);
  return documents ? documents.flatMap(readXmlTrace) : readTextTraces(text);
}
