import { type Context, figure, medianRun, type Row } from '../measure';
import type { Benchmark } from '../models/families';

function chart(name: string, body: string): Benchmark {
  const text = `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">${body}</scxml>`;
  return { name: `${name}.scxml`, text, request: '', answer: '' };
}

function stack(cells: number): Benchmark {
  const assign = (location: string, value: string): string =>
    `<assign location="${location}" expr="${value}"/>`;
  return chart(
    `array-${cells}`,
    `<datamodel><data id="i" expr="0"/><data id="buf" expr="[${Array(cells).fill(0)}]"/></datamodel>
    <state id="a">
      <transition event="put" cond="i &lt; ${cells}">${assign('buf[i]', '1')}${assign('i', 'i + 1')}</transition>
      <transition event="get" cond="i > 0 &amp;&amp; buf[i - 1] == 1">${assign('i', 'i - 1')}${assign('buf[i]', '0')}</transition>
    </state>`,
  );
}

/** States inside one another, of which the outermost `exits` can be left for a sibling and entered again. */
function nest(name: string, depth: number, exits: number): Benchmark {
  let body = '';
  for (let level = depth - 1; level >= 0; level--) {
    const sibling = `<state id="t${level}"><transition event="back${level}" target="s${level}"/></state>`;
    body =
      level < exits
        ? `<state id="s${level}"><transition event="out${level}" target="t${level}"/>${body}</state>${sibling}`
        : `<state id="s${level}">${body}</state>`;
  }
  return chart(`${name}-${depth}`, body);
}

const PAIRS: [Benchmark, Benchmark][] = [
  [stack(60), stack(600)],
  [nest('nest', 30, 1), nest('nest', 300, 1)],
  [nest('nest-with-exits', 30, 30), nest('nest-with-exits', 300, 300)],
];

export async function translationGrowth(context: Context): Promise<Row> {
  const details = [['model', 'time (s)', 'text (kB)', 'times the time of a tenth', 'times the text']];
  const growths: number[] = [];
  for (const pair of PAIRS.filter(([{ name }]) => context.wants(name))) {
    const runs = [];
    for (const benchmark of pair)
      runs.push(await medianRun(context, () => context.run({ kind: 'toSmv', benchmark, warmUp: pair[0] })));
    const [small, large] = runs;
    const ratios = [large.seconds / small.seconds, large.characters! / small.characters!];
    growths.push(Math.max(...ratios));
    details.push([pair[1].name, ...[large.seconds, large.characters! / 1000, ...ratios].map(figure)]);
  }
  return {
    measure: 'translation to SMV, at 10 times the array or the nesting depth',
    target: 'at most 15 times the time and the text',
    result: `${growths.filter((growth) => growth <= 15).length} of ${growths.length} within it; at worst ${figure(Math.max(...growths))} times`,
    met: growths.every((growth) => growth <= 15),
    details,
  };
}
