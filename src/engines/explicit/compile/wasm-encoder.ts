/** Just as much of WebAssembly's binary format as the search needs. Instructions nest like expressions. */
export type Code = number | Uint8Array | Code[];

const I32 = 0x7f;
const I64 = 0x7e;
const NO_RESULT = 0x40;
const END = 0x0b;

function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

function signed64(value: bigint): Code {
  const low = Number(value & 0x7fn);
  return value >= -0x40n && value < 0x40n ? low : [low | 0x80, signed64(value >> 7n)];
}

export function sizeOf(code: Code): number {
  if (typeof code === 'number') return 1;
  if (!Array.isArray(code)) return code.length;
  let size = 0;
  for (const part of code) size += sizeOf(part);
  return size;
}

function writeInto(bytes: Uint8Array, at: number, code: Code): number {
  if (typeof code === 'number') {
    bytes[at] = code;
    return at + 1;
  }
  if (!Array.isArray(code)) {
    bytes.set(code, at);
    return at + code.length;
  }
  for (const part of code) at = writeInto(bytes, at, part);
  return at;
}

export function flatten(code: Code): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(sizeOf(code));
  writeInto(bytes, 0, code);
  return bytes;
}

function binary(opcode: number): (left: Code, right: Code) => Code {
  return (left, right) => [left, right, opcode];
}

export const int = (value: number): Code => [0x41, signed(value | 0)];
export const isZero = (value: Code): Code => [value, 0x45];
export const equal = binary(0x46);
export const unequal = binary(0x47);
export const less = binary(0x48);
export const lessUnsigned = binary(0x49);
export const greater = binary(0x4a);
export const greaterUnsigned = binary(0x4b);
export const atMost = binary(0x4c);
export const atLeast = binary(0x4e);
export const add = binary(0x6a);
export const subtract = binary(0x6b);
export const multiply = binary(0x6c);
export const divide = binary(0x6d);
export const remainder = binary(0x6f);
export const bitAnd = binary(0x71);
export const bitOr = binary(0x72);
export const bitXor = binary(0x73);
export const shiftLeft = binary(0x74);
export const shiftRight = binary(0x76);

export const long = {
  constant: (value: bigint): Code => [0x42, signed64(BigInt.asIntN(64, value))],
  fromInt: (value: Code): Code => [value, 0xad],
  toInt: (value: Code): Code => [value, 0xa7],
  add: binary(0x7c),
  multiply: binary(0x7e),
  bitXor: binary(0x85),
  shiftRight: binary(0x88),
};

export const get = (local: number): Code => [0x20, unsigned(local)];
export const set = (local: number, value: Code): Code => [value, 0x21, unsigned(local)];
export const tee = (local: number, value: Code): Code => [value, 0x22, unsigned(local)];

const ZERO = int(0);
export const load = (offset: number, base: Code = ZERO): Code => [base, 0x28, 2, unsigned(offset)];
export const store = (offset: number, value: Code, base: Code = ZERO): Code => [
  base,
  value,
  0x36,
  2,
  unsigned(offset),
];

export const call = (index: number, ...values: Code[]): Code => [values, 0x10, unsigned(index)];
export const leave = (value: Code = []): Code => [value, 0x0f];
export const block = (...body: Code[]): Code => [0x02, NO_RESULT, body, END];
export const intBlock = (...body: Code[]): Code => [0x02, I32, body, END];
export const loop = (...body: Code[]): Code => [0x03, NO_RESULT, body, END];
export const DROP: Code = 0x1a;
export const UNREACHABLE: Code = 0x00;

/** `depth` counts the enclosing blocks, loops and ifs, from 0. */
export const jump = (depth: number): Code => [0x0c, unsigned(depth)];
export const jumpIf = (depth: number, test: Code): Code => [test, 0x0d, unsigned(depth)];

export function ifThen(test: Code, then: Code, otherwise?: Code): Code {
  return [test, 0x04, NO_RESULT, then, otherwise ? [0x05, otherwise] : [], END];
}

export function intIf(test: Code, then: Code, otherwise: Code): Code {
  return [test, 0x04, I32, then, 0x05, otherwise, END];
}

/** Runs the case for `selector`, if there is one. The keys are small and not negative. */
export function switchOn(selector: Code, cases: Map<number, Code>): Code {
  const keys = [...cases.keys()];
  const table = new Array<number>(Math.max(-1, ...keys) + 1).fill(keys.length);
  keys.forEach((key, depth) => (table[key] = depth));
  return block(
    keys.map(() => [0x02, NO_RESULT]),
    [selector, 0x0e, vector(table.map(unsigned)), unsigned(keys.length)],
    [...cases.values()].map((body, index) => [END, body, jump(keys.length - 1 - index)]),
  );
}

function vector(items: Code[]): Code {
  return [unsigned(items.length), items];
}

function sized(content: Code): Code {
  const bytes = flatten(content);
  return [unsigned(bytes.length), bytes];
}

function name(text: string): Code {
  return sized(new TextEncoder().encode(text));
}

/** Parameters and the result are 32-bit. Locals are numbered: parameters, then `ints`, then `longs`. */
export interface Signature {
  parameters?: number;
  returns?: boolean;
  ints?: number;
  longs?: number;
}

/** A module that imports its memory as `host.memory`. */
export class ModuleBuilder {
  private readonly types: Code[] = [];
  private readonly typeIndices = new Map<string, number>();
  private readonly imports: Code[] = [];
  private readonly declarations: Code[] = [];
  private readonly bodies: Code[] = [];
  private readonly exports: Code[] = [];

  /** All imports come before the first `define`. */
  importFunction(field: string, signature: Signature): number {
    return this.imports.push([name('host'), name(field), 0x00, this.typeOf(signature)]) - 1;
  }

  define(signature: Signature, ...body: Code[]): number {
    const locals = vector([
      [unsigned(signature.ints ?? 0), I32],
      [unsigned(signature.longs ?? 0), I64],
    ]);
    this.declarations.push(this.typeOf(signature));
    return this.imports.length + this.bodies.push(sized([locals, body, END])) - 1;
  }

  exportFunction(field: string, index: number): void {
    this.exports.push([name(field), 0x00, unsigned(index)]);
  }

  encode(): Uint8Array<ArrayBuffer> {
    const memory = [name('host'), name('memory'), 0x02, 0x00, 0x00];
    return flatten([
      [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      [1, sized(vector(this.types))],
      [2, sized(vector([...this.imports, memory]))],
      [3, sized(vector(this.declarations))],
      [7, sized(vector(this.exports))],
      [10, sized(vector(this.bodies))],
    ]);
  }

  private typeOf({ parameters = 0, returns = false }: Signature): Code {
    const key = `${parameters} ${returns}`;
    if (!this.typeIndices.has(key)) {
      this.typeIndices.set(key, this.types.length);
      this.types.push([0x60, vector(new Array<Code>(parameters).fill(I32)), vector(returns ? [I32] : [])]);
    }
    return unsigned(this.typeIndices.get(key)!);
  }
}
