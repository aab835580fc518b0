import { FALSE, not, TRUE, type BddManager } from './manager';
import type { Bdd } from './kernel';

/** A number in two's complement, least significant bit first. Its last bit repeats for ever. */
export type Vector = Bdd[];

function bitOf(vector: Vector, index: number): Bdd {
  return vector[Math.min(index, vector.length - 1)];
}

function sign(vector: Vector): Bdd {
  return vector[vector.length - 1];
}

function tabulate(width: number, bit: (index: number) => Bdd): Vector {
  const vector: Vector = [];
  for (let index = 0; index < width; index++) vector.push(bit(index));
  while (vector.length > 1 && sign(vector) === vector[vector.length - 2]) vector.pop();
  return vector;
}

export function constantVector(value: number | bigint): Vector {
  const vector: Vector = [];
  let rest = BigInt(value);
  for (; rest !== 0n && rest !== -1n; rest >>= 1n) vector.push(Number(rest & 1n));
  return [...vector, Number(rest & 1n)];
}

/** The low `width` bits, read as a signed or an unsigned number. */
export function wrap(vector: Vector, width: number, signed: boolean): Vector {
  return tabulate(signed ? width : width + 1, (index) => (index < width ? bitOf(vector, index) : FALSE));
}

/** Multiplies by a power of two; a negative one divides, rounding down. */
export function shiftBy(vector: Vector, places: number): Vector {
  const width = Math.max(1, vector.length + places);
  return tabulate(width, (index) => (index < places ? FALSE : bitOf(vector, index - places)));
}

/** Circuits on vectors. Where one takes a `width`, only that many low bits of its result are right. */
export class Arithmetic {
  constructor(private readonly bdds: BddManager) {}

  bitwise(a: Vector, b: Vector, combine: (x: Bdd, y: Bdd) => Bdd): Vector {
    return tabulate(Math.max(a.length, b.length), (index) => combine(bitOf(a, index), bitOf(b, index)));
  }

  choose(condition: Bdd, a: Vector, b: Vector): Vector {
    return this.bitwise(a, b, (x, y) => (x === y ? x : this.bdds.choose(condition, x, y)));
  }

  equal(a: Vector, b: Vector): Bdd {
    const differences = this.bitwise(a, b, (x, y) => this.bdds.xor(x, y));
    return differences.reduce((same, difference) => this.bdds.and(same, not(difference)), TRUE);
  }

  less(a: Vector, b: Vector): Bdd {
    const width = Math.max(a.length, b.length);
    let less = FALSE;
    for (let index = 0; index < width; index++) {
      const [x, y] = [bitOf(a, index), bitOf(b, index)];
      less = this.bdds.choose(this.bdds.xor(x, y), index === width - 1 ? x : y, less);
    }
    return less;
  }

  add(a: Vector, b: Vector, width: number, carryIn: Bdd = FALSE): Vector {
    let carry = carryIn;
    return tabulate(Math.min(width, Math.max(a.length, b.length) + 1), (index) => {
      const half = this.bdds.xor(bitOf(a, index), bitOf(b, index));
      const sum = this.bdds.xor(half, carry);
      carry = this.bdds.choose(half, carry, bitOf(a, index));
      return sum;
    });
  }

  subtract(a: Vector, b: Vector, width: number): Vector {
    return this.add(a, b.map(not), width, TRUE);
  }

  multiply(a: Vector, b: Vector, width: number): Vector {
    const unknownBits = (vector: Vector): number => vector.filter((bit) => bit > TRUE).length;
    if (unknownBits(b) > unknownBits(a)) return this.multiply(b, a, width);
    return b.reduce<Vector>(
      (sum, bit, index) => {
        if (bit === FALSE) return sum;
        const row = shiftBy(a, index);
        // The sign bit has a negative weight.
        const next = index === b.length - 1 ? this.subtract(sum, row, width) : this.add(sum, row, width);
        return this.choose(bit, next, sum);
      },
      [FALSE],
    );
  }

  private negateIf(condition: Bdd, vector: Vector): Vector {
    if (condition === FALSE) return vector;
    return this.choose(condition, this.subtract([FALSE], vector, Infinity), vector);
  }

  /** The quotient is truncated towards zero, and the remainder takes the dividend's sign. */
  divide(a: Vector, b: Vector): { quotient: Vector; remainder: Vector } {
    const [dividend, divisor] = [this.negateIf(sign(a), a), this.negateIf(sign(b), b)];
    const quotient: Vector = [FALSE];
    let remainder: Vector = [FALSE];
    for (const bit of dividend.toReversed()) {
      remainder = [bit, ...remainder];
      const difference = this.subtract(remainder, divisor, Infinity);
      quotient.unshift(not(sign(difference)));
      remainder = wrap(this.choose(sign(difference), remainder, difference), divisor.length, false);
    }
    return {
      quotient: this.negateIf(this.bdds.xor(sign(a), sign(b)), quotient),
      remainder: this.negateIf(sign(a), remainder),
    };
  }

  /** Shifts left (1) or right (-1) by an amount from 0 to `width`. */
  shift(a: Vector, amount: Vector, direction: 1 | -1, width: number): Vector {
    const stages = amount.slice(0, Math.min(amount.length - 1, 32 - Math.clz32(width)));
    return stages.reduce(
      (shifted, bit, stage) =>
        this.choose(bit, shiftBy(shifted, direction * 2 ** stage).slice(0, width + 1), shifted),
      a,
    );
  }
}
