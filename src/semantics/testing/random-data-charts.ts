// Random SCXML charts that SCION can run.
import { escaped, NAMES, RandomEcmascript } from './random-ecmascript';

export const EVENTS = ['x', 'y', 'z'];

function chartOf(data, body) {
  return `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript"><datamodel>${data}</datamodel>${body}</scxml>`;
}

function randomData(code) {
  return NAMES.map((name) => `<data id="${name}" expr="${escaped(code.literal())}"/>`).join('');
}

/** A chart with data, errors, timers and parallel states. */
export function randomChart(random) {
  const code = new RandomEcmascript(random, random.pick([0, 0.1, 0.3]));
  const expression = () => escaped(code.expression(random.between(0, 2)));
  const regions = random.times(1, 2, (region) => random.times(2, 3, (index) => `s${region}${index}`));
  let timers = 0;
  const timer = () =>
    `<send event="t${timers % 2}" delay="${[30, 70, 110, 170][timers++ % 4]}ms" ${random.pick(['', 'idlocation="handle"'])}/>`;
  const action = (depth) =>
    random.pick([
      () => `<assign location="${code.name()}" expr="${expression()}"/>`,
      () => `<assign location="${code.name()}" expr="${expression()}"/>`,
      () => `<script>${escaped(code.statement(1))}</script>`,
      () => `<log expr="${expression()}"/>`,
      () => `<raise event="r"/>`,
      () => `<send event="m"><param name="on" expr="+${expression()}"/></send>`,
      () => (timers < 3 ? timer() : '<cancel sendidexpr="handle"/>'),
      () =>
        random.pick([
          '<cancel sendidexpr="handle"/>',
          '<assign location="missing" expr="1"/>',
          '<send event="x" target="#_scxml_nobody"/>',
        ]),
      () =>
        depth > 0 ? `<if cond="${expression()}">${block(depth - 1)}<else/>${block(depth - 1)}</if>` : '',
    ])();
  const block = (depth = 1) => random.times(0, 2, () => action(depth)).join('');
  const transition = (targets) => {
    const event = random.pick([
      ...EVENTS,
      ...EVENTS,
      'r',
      'm',
      't0',
      't1',
      'error',
      'error.execution',
      '*',
      '',
    ]);
    const tests = [
      expression(),
      expression(),
      `In('${random.pick(regions.flat())}')`,
      ...(event === 'm' ? ['_event.data.on'] : []),
    ];
    const cond = !event || random.chance(0.4) ? ` cond="${random.pick(tests)}"` : '';
    const target =
      targets.length > 0 && (!event || random.chance(0.75)) ? ` target="${random.pick(targets)}"` : '';
    return event || target
      ? `<transition${event && ` event="${event}"`}${cond}${target}>${block()}</transition>`
      : '';
  };
  const blocks = (tag, most) => random.times(0, most, () => `<${tag}>${block()}</${tag}>`).join('');
  const state = (id, siblings) => {
    const others = siblings.filter((other) => other !== id);
    return `<state id="${id}">${blocks('onentry', 2)}${blocks('onexit', 1)}${random.times(1, 2, () => transition(others)).join('')}</state>`;
  };
  const inside = regions.map(
    (ids, index) => `<state id="region${index}">${ids.map((id) => state(id, ids)).join('')}</state>`,
  );
  const shared = random.times(0, 1, () => transition([])).join('');
  return chartOf(
    `${randomData(code)}<data id="handle" expr="'none'"/>`,
    `<parallel id="all">${shared}<transition event="t0 t1"/>${inside.join('')}</parallel>`,
  );
}

/** One script and one guard. The event that never comes keeps the lowering from knowing the values. */
export function randomProgram(random) {
  const code = new RandomEcmascript(random, random.pick([0, 0.2, 0.5]));
  const script = random.times(1, 3, () => code.statement()).join('\n');
  const blur = random.some(NAMES, 0.4).map((name) => `${name}++;`);
  return chartOf(
    randomData(code),
    `<state id="top"><transition event="never"><script>${blur.join('')};</script></transition>
    <transition event="error"><assign location="c" expr="'failed'"/></transition>
    <state id="start"><transition event="x"><script>${escaped(script)}</script></transition>
      <transition event="y" cond="${escaped(code.expression(2))}" target="yes"/></state><state id="yes"/></state>`,
  );
}
