// Values that come from outside. Their declared types, and the tests that the machine makes of them, leave few cases.
import { UNKNOWN_PREFIX, variableFor, type ValueClasses } from '../../../model/xstate';
import { binary, textOf } from '../values/operations';
import {
  constant,
  primitiveOf,
  valueAt,
  type DeclaredType,
  type Primitive,
  type Value,
} from '../values/value';

const MAX_CLASSES = 16;
const MAX_PAYLOADS = 64;

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const LITERAL = String.raw`${STRING}|\(-[\d.]+\)|\d[\d.]*|true|false|null|undefined`;
const [NAME, COMPARISON] = [String.raw`[\p{L}_$][\p{L}\d_$]*(?:\.length)?`, '[=!]==?|[<>]=?'];
/** A test of one variable, as residuals are written. A string is matched too, so that nothing inside it is. */
const TEST = new RegExp(
  String.raw`${STRING}|\(!!(${NAME})\)|\((${NAME}) (${COMPARISON}) (${LITERAL})\)|\((${LITERAL}) (${COMPARISON}) (${NAME})\)`,
  'gu',
);

/** Stands for any object. */
const OBJECT = Symbol('object');
type Sample = Primitive | typeof OBJECT;

interface Test {
  literal?: Primitive;
  byOrder: boolean;
  passes(sample: Sample): boolean;
}

function testOf(operator: string | undefined, literalText: string, flipped: boolean): Test {
  if (!operator) return { byOrder: false, passes: (sample) => Boolean(sample) };
  const literal: Primitive =
    literalText === 'undefined' ? undefined : JSON.parse(literalText.replace(/^\((.*)\)$/, '$1'));
  const passes = (sample: Sample): boolean => {
    // An object is equal to no literal, and in no order with one.
    const operands = [constant(sample === OBJECT ? NaN : sample), constant(literal)];
    return primitiveOf(binary(operator, operands[Number(flipped)], operands[Number(!flipped)])) === true;
  };
  return { literal, byOrder: /[<>]/.test(operator), passes };
}

/** At least one value for each way in which the tests can come out. */
function samplesFor(tests: Test[]): Sample[] {
  const literals = [0, '', ...tests.map(({ literal }) => literal)];
  const numbers = [...new Set(literals.map(Number).filter(Number.isFinite))].sort(
    (one, other) => one - other,
  );
  const between = numbers.map((number, place) => (number + (numbers[place + 1] ?? number + 2)) / 2);
  const around = [numbers[0] - 1, ...numbers, ...between];
  const texts = literals.flatMap((literal) => (typeof literal === 'string' ? [literal, `${literal}\0`] : []));
  return [...around, ...texts, ...around.map(String), true, false, null, undefined, NaN, OBJECT];
}

function allows(type: DeclaredType, sample: Sample): boolean {
  return type.some((option) => {
    if ('any' in option) return option.any === 'value' || option.any === typeof sample;
    return 'literal' in option ? option.literal === sample : sample === OBJECT;
  });
}

function fieldType(type: DeclaredType | undefined, key: string): DeclaredType {
  return (
    type?.flatMap(
      (option) => ('fields' in option ? option.fields.get(key)?.() : undefined) ?? [{ any: 'value' }],
    ) ?? [{ any: 'value' }]
  );
}

function finite(type: DeclaredType): Primitive[] | undefined {
  return type.every((option) => 'literal' in option)
    ? [...new Set(type.map(({ literal }) => literal))]
    : undefined;
}

// The subject of a test is a variable, or its length.
const isLength = (subject: string): boolean => subject.endsWith('.length');
const variableIn = (subject: string): string => subject.replace(/\.length$/, '');
const className = (subject: string): string => `_class_${subject.replace('.', '$')}`;

export class OpenValues {
  private readonly contextType?: DeclaredType;
  private readonly eventType?: DeclaredType;
  /** Variables that may be given a value that is not known, each with its key. */
  private readonly open = new Map<string, string>();
  /** Variables that may be given a record, which has no length. */
  private readonly records = new Set<string>();
  private readonly tests = new Map<string, Map<string, Test>>();
  private readonly eventFields = new Set<string>();
  /** Some code takes the event as a whole, so any of its fields may matter. */
  passesEvent = false;

  /** `types` is what XState 5 calls so, and XState 4 the `schema`. */
  constructor(types: Value | undefined) {
    const declared = (value: Value | undefined): DeclaredType | undefined =>
      value?.kind === 'object' ? value.declared?.() : undefined;
    const typeOf = (key: string): DeclaredType | undefined =>
      declared(valueAt(types, key)) ?? (declared(types) && fieldType(declared(types), key));
    [this.contextType, this.eventType] = [typeOf('context'), typeOf('events')];
  }

  /** It grows with all that is noted, so that the reader can tell when nothing is new. */
  get size(): number {
    return [...this.tests.values()].reduce((sum, { size }) => sum + size, this.open.size + this.records.size);
  }

  noteStored(key: string, text: string): void {
    const isOpen = (word: string): boolean =>
      word.startsWith(UNKNOWN_PREFIX) || word === '_event' || this.open.has(word.replace(/^_before\d+_/, ''));
    if (text.startsWith('({')) this.records.add(variableFor(key));
    if (!/^(\(\{|\[)/.test(text) && text.split(/[^\p{L}\d_$]+/u).some(isOpen))
      this.open.set(variableFor(key), key);
  }

  /** So that an unknown list cannot be both empty and not. */
  private withOneTestOfEmptiness(code: string): string {
    return code.replace(TEST, (text, _, subject = '', operator, literal) => {
      const isList = isLength(subject) && !this.records.has(variableIn(subject).replace(/^_before\d+_/, ''));
      if (!isList || literal !== '0' || /[<>]/.test(operator)) return text;
      return operator.startsWith('!') ? `(${subject} > 0)` : `(!(${subject} > 0))`;
    });
  }

  /** Notes what the code reads, and makes each test of an open variable ask for its class where it has no value. */
  rewrite(code: string, listsChange: boolean): string {
    for (const [, field] of code.matchAll(/\b_event\.data\b(?:\?\.([\w$]+))?/g)) {
      if (field) this.eventFields.add(field);
      else this.passesEvent = true;
    }
    return this.withOneTestOfEmptiness(code).replace(
      TEST,
      (text, bare, left, operator, right, literal, flippedOperator, flipped) => {
        const subject: string | undefined = bare ?? left ?? flipped;
        if (!subject || !this.open.has(variableIn(subject)) || (listsChange && isLength(subject)))
          return text;
        const tests = this.tests.get(subject) ?? new Map<string, Test>();
        const test = testOf(operator ?? flippedOperator, right ?? literal, flipped !== undefined);
        this.tests.set(subject, tests.set(text, test));
        const { samples } = this.classesOf(subject);
        if (samples.length > MAX_CLASSES) return text;
        const name = className(subject);
        const passing = samples.flatMap((sample, place) =>
          test.passes(sample) ? [`${name} === ${place + 1}`] : [],
        );
        return `(${[`(${name} === 0 && ${text})`, ...passing].join(' || ')})`;
      },
    );
  }

  /** One sample of each class. The first `usual` are of values that the tests seem to expect. */
  private classesOf(subject: string): { samples: Sample[]; usual: number } {
    const tests = [...this.tests.get(subject)!.values()];
    const lengths = [0, 1, ...tests.flatMap(({ literal }) => [Number(literal), Number(literal) + 1])];
    const type = isLength(subject)
      ? lengths.filter((length) => Number.isInteger(length) && length >= 0).map((literal) => ({ literal }))
      : fieldType(this.contextType, this.open.get(subject)!);
    const named = [
      ...type.flatMap((option) => ('literal' in option ? [option.literal] : [])),
      ...tests.map(({ literal }) => literal).filter((literal) => literal !== undefined),
    ];
    const ordered = new Set(tests.filter(({ byOrder }) => byOrder).map(({ literal }) => typeof literal));
    const isUsual = (sample: Sample): boolean =>
      ordered.size === 0 ||
      (sample !== OBJECT && named.includes(sample)) ||
      (ordered.has(typeof sample) && !Number.isNaN(sample));
    const outcomeOf = (sample: Sample): string => tests.map((test) => Number(test.passes(sample))).join('');
    const classes = new Map<string, Sample>();
    const [usual] = [true, false].map((wanted) => {
      for (const sample of [...named, ...samplesFor(tests)])
        if (allows(type, sample) && isUsual(sample) === wanted && !classes.has(outcomeOf(sample)))
          classes.set(outcomeOf(sample), sample);
      return classes.size;
    });
    return { samples: [...classes.values()], usual: usual || classes.size };
  }

  classes(): ValueClasses[] {
    return [...this.tests.keys()].flatMap((subject) => {
      const { samples, usual } = this.classesOf(subject);
      const examples = samples.map((sample) =>
        sample === OBJECT ? 'an object' : textOf(constant(sample)).replace('\\u0000', '…'),
      );
      return samples.length > MAX_CLASSES
        ? []
        : [
            {
              variable: variableIn(subject),
              ofLength: isLength(subject),
              name: className(subject),
              examples,
              usual,
            },
          ];
    });
  }

  /** Every event that the types allow, if they list them all. */
  events(): string[] | undefined {
    const types = this.eventType && finite(fieldType(this.eventType, 'type'));
    return types?.map(String);
  }

  /** For each event whose fields have few values: its data in each case, as far as the machine reads it. */
  payloads(): Record<string, string[]> {
    const cases = new Map<string, string[]>();
    for (const option of this.passesEvent ? [] : (this.eventType ?? [])) {
      const payloads = [...this.eventFields].reduce<string[][]>(
        (heads, field) => {
          const values = finite(fieldType([option], field))?.map((value) => textOf(constant(value))) ?? [
            `${UNKNOWN_PREFIX}${field}`,
          ];
          return heads
            .slice(0, MAX_PAYLOADS + 1)
            .flatMap((head) => values.map((value) => [...head, `${field}: ${value}`]));
        },
        [[]],
      );
      for (const event of finite(fieldType([option], 'type')) ?? [])
        cases.set(String(event), [
          ...(cases.get(String(event)) ?? []),
          ...payloads.map((fields) => `({ ${fields.join(', ')} })`),
        ]);
    }
    const isTelling = (payloads: string[]): boolean =>
      payloads.length <= MAX_PAYLOADS &&
      payloads.some((payload) => new RegExp(`: (?!${UNKNOWN_PREFIX})`).test(payload));
    return Object.fromEntries([...cases].filter(([, payloads]) => isTelling(payloads)));
  }
}
