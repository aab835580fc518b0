import { Random } from '../../../engines/testing/random';

const types = [
  { sort: 'boolean', text: 'boolean' },
  { sort: 'boolean', text: 'boolean' },
  { sort: 'integer', text: '0..2', low: 0, high: 2 },
  { sort: 'integer', text: '-2..3', low: -2, high: 3 },
  { sort: 'integer', text: '5..8', low: 5, high: 8 },
  { sort: 'symbol', text: '{red, amber, green}', values: ['red', 'amber', 'green'] },
  { sort: 'mixed', text: '{red, 1, 4}', values: ['red', '1', '4'] },
  { sort: 'unsigned', text: 'unsigned word[3]' },
  { sort: 'signed', text: 'signed word[3]' },
];

/** A small model in one of the styles that people write, with properties of every kind, one to a line. */
export function randomSmv(seed) {
  return new Writer(new Random(seed)).model();
}

class Writer {
  constructor(random) {
    this.random = random;
    this.state = random.times(2, 4, (index) => ({ name: `v${index}`, ...random.pick(types) }));
    this.frozen = random.times(0, random.between(0, 1), () => ({ name: 'fixed', ...random.pick(types) }));
    this.style = random.pick(['synchronous', 'commands', 'commands', 'scheduler', 'processes']);
    this.inputs = random.times(0, 1, () => ({ name: 'choice', ...random.pick(types) }));
    if (this.style === 'scheduler')
      this.inputs.push({ name: 'turn', sort: 'integer', text: '0..4', low: 0, high: 4 });
    this.now = [...this.state, ...this.frozen];
    this.step = [...this.now, ...this.inputs];
  }

  value(sort, scope, depth) {
    const { random } = this;
    const sub = (other = sort) => this.value(other, scope, depth - 1);
    const named = scope.filter((each) => each.sort === sort).map(({ name }) => name);
    if (depth <= 0 && named.length > 0 && random.chance(0.75)) return random.pick(named);
    if (depth > 0 && random.chance(0.15)) return `(${this.condition(scope, 0)} ? ${sub()} : ${sub()})`;
    if (sort === 'boolean') return this.condition(scope, depth);
    if (sort === 'symbol' || sort === 'mixed')
      return random.pick(types.find((type) => type.sort === sort).values);
    if (sort === 'integer') {
      if (depth <= 0) return `${random.between(-1, 6)}`;
      return random.pick([
        () => `(${sub()} ${random.pick(['+', '-', '*'])} ${sub()})`,
        () =>
          `(${sub()} ${random.pick(['/', 'mod'])} ${random.pick(['2', '3', '-2', `(2 * ${sub()} + 1)`])})`,
        () => `${random.pick(['min', 'max'])}(${sub()}, ${sub()})`,
        () => `abs(${sub()})`,
        () => `count(${sub('boolean')}, ${sub('boolean')})`,
      ])();
    }
    const literal = (bits) => `0${sort[0]}b3_${bits}`;
    if (depth <= 0) return literal(random.between(0, 7).toString(2));
    return random.pick([
      () => `(${sub()} ${random.pick(['+', '-', '*', '&', '|', 'xor'])} ${sub()})`,
      () => `(${sub()} ${random.pick(['/', 'mod'])} (${sub()} | ${literal('001')}))`,
      () => `(${sub()} ${random.pick(['<<', '>>'])} ${random.pick(['1', '3', `${sub('unsigned')}[1:0]`])})`,
      () => `(${random.pick(['!', '-'])} ${sub()})`,
      () => `${sort === 'signed' ? sort : ''}(${sub('signed')}[2:1] :: word1(${sub('boolean')}))`,
      () => `resize(extend(${sub()}, 2) * extend(${sub()}, 2), 3)`,
    ])();
  }

  condition(scope, depth) {
    const { random } = this;
    if (depth > 0 && random.chance(0.6)) {
      const operator = random.pick(['&', '|', '|', '->', '<->', 'xor']);
      return `(${this.condition(scope, depth - 1)} ${operator} ${this.condition(scope, depth - 1)})`;
    }
    const { name, sort, values } = random.pick(scope);
    if (sort === 'boolean') return random.chance(0.5) ? name : `!${name}`;
    if (values && random.chance(0.3)) return `(${name} in {${values[0]}, ${values[2]}})`;
    const operator = random.pick(values ? ['=', '!='] : ['=', '!=', '<', '<=', '>', '>=']);
    return `(${name} ${operator} ${this.value(sort, scope, depth)})`;
  }

  /** A value that lies inside the variable's type. */
  fitting({ sort, low, high, values }, scope, mayChoose) {
    const { random } = this;
    if (mayChoose && !sort.endsWith('signed') && random.chance(0.3)) {
      return values
        ? `{${values[0]}, ${values[1]}}`
        : sort === 'boolean'
          ? '{TRUE, FALSE}'
          : `${low}..${low + 1}`;
    }
    const value = this.value(sort, scope, random.between(0, 2));
    return sort === 'integer' ? `${low} + abs(${value}) mod ${high - low + 1}` : value;
  }

  update(variable, guard) {
    const branches = this.random.times(
      1,
      2,
      () => `${guard()} : ${this.fitting(variable, this.step, true)};`,
    );
    return `next(${variable.name}) := case ${branches.join(' ')} TRUE : ${variable.name}; esac;`;
  }

  command() {
    const { random } = this;
    const effects = this.state.map((variable) => {
      const next = `next(${variable.name})`;
      if (random.chance(0.6)) return `${next} = ${variable.name}`;
      return random.chance(0.1) ? 'TRUE' : `${next} = (${this.fitting(variable, this.step, false)})`;
    });
    return `(${[this.condition(this.step, 0), ...effects].join(' & ')})`;
  }

  behaviour() {
    const { random, state, step } = this;
    const guard = () => this.condition(step, 1);
    const updates = (when) => [
      'ASSIGN',
      ...random.some(state, 0.85).map((variable) => this.update(variable, when)),
    ];
    if (this.style === 'synchronous') return updates(guard);
    if (this.style === 'scheduler') return updates(() => `turn = ${random.between(0, 4)} & ${guard()}`);
    if (this.style === 'commands')
      return [`TRANS ${random.times(2, 24, () => this.command()).join('\n  | ')}`];
    const names = step.map(({ name }) => name).join(', ');
    this.modules = [0, 1].flatMap((index) => [
      `MODULE worker${index}(${names})`,
      ...updates(guard),
      random.chance(0.6) ? 'FAIRNESS running' : '',
    ]);
    return ['VAR', ...[0, 1].map((index) => `p${index} : process worker${index}(${names});`)];
  }

  formula(logic, depth) {
    const { random } = this;
    if (depth === 0 || random.chance(0.1)) return this.condition(logic === 'CTL' ? this.now : this.step, 0);
    const sub = () => this.formula(logic, depth - 1);
    if (random.chance(0.25))
      return `(${sub()} ${random.pick(['&', '|', '->', '->', '<->', 'xor'])} ${sub()})`;
    if (logic === 'CTL') {
      const window = () => `${random.between(0, 2)}..${random.between(2, 4)}`;
      if (random.chance(0.08)) return `${random.pick(['E', 'A'])} [${sub()} BU ${window()} ${sub()}]`;
      if (random.chance(0.12)) return `(${random.pick(['EBF', 'ABF', 'EBG', 'ABG'])} ${window()} ${sub()})`;
      if (random.chance(0.2)) return `${random.pick(['E', 'A'])} [${sub()} U ${sub()}]`;
      return `(${random.pick(['EX', 'EF', 'EG', 'AX', 'AF', 'AG', 'AG', 'AG EF', '!'])} ${sub()})`;
    }
    if (random.chance(0.25)) return `(${sub()} ${random.pick(['U', 'U', 'V', 'S', 'T'])} ${sub()})`;
    return `(${random.pick(['X', 'F', 'F', 'G', 'G', 'G F', 'Y', 'Z', 'O', 'H', '!'])} ${sub()})`;
  }

  model() {
    const { random, now, step } = this;
    const declare = (section, variables) =>
      variables.map(({ name, text }) => `${section} ${name} : ${text};`);
    const ahead = this.state.map((variable) => ({ ...variable, name: `next(${variable.name})` }));
    // NuSMV is no oracle for COMPASSION where there are inputs.
    const isClosed = this.inputs.length === 0 && this.style !== 'processes';
    const start = (variable) =>
      `ASSIGN init(${variable.name}) := ${this.fitting(variable, this.frozen.length > 0 ? this.frozen : [{ name: 'TRUE', sort: 'boolean' }], true)};`;
    return [
      'MODULE main',
      'CONSTANTS red, amber, green;',
      ...declare('VAR', this.state),
      ...declare('FROZENVAR', this.frozen),
      ...declare('IVAR', this.inputs),
      ...random.some(this.state, 0.85).map(start),
      ...this.behaviour(),
      random.chance(0.2) ? `INVAR ${this.condition(now, 1)} | ${this.condition(now, 0)}` : '',
      random.chance(0.15)
        ? `TRANS ${this.condition([...step, ...ahead], 1)} | ${this.condition(ahead, 0)}`
        : '',
      ...random.times(0, random.between(0, 3), () => `JUSTICE ${this.condition(step, 1)}`),
      ...random.times(
        0,
        isClosed ? 2 : 0,
        () => `COMPASSION (${this.condition(now, 0)}, ${this.condition(now, 0)})`,
      ),
      ...random.times(8, 8, () => `CTLSPEC ${this.formula('CTL', random.between(1, 3))}`),
      ...random.times(4, 4, () => `CTLSPEC AG EF ${this.condition(now, 1)}`),
      ...random.times(8, 8, () => `LTLSPEC ${this.formula('LTL', random.between(1, 3))}`),
      ...[now, step, [...step, ...ahead]].map((scope) => `INVARSPEC ${this.condition(scope, 2)}`),
      ...(this.modules ?? []),
      '',
    ].join('\n');
  }
}
