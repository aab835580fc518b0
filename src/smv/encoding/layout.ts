import type { Assignment } from '../bdd/assignments';
import { Exhausted } from '../bdd/manager';
import { MAX_BITS } from '../bdd/kernel';
import type { Value, Variable } from '../language/term';

export function domainSize({ type, values }: Variable): number {
  if (values) return values.length;
  if (type.kind === 'integer') return type.high - type.low + 1;
  return type.kind === 'word' ? 2 ** type.width : 2;
}

export function bitWidth(variable: Variable): number {
  return variable.type.kind === 'word' ? variable.type.width : 32 - Math.clz32(domainSize(variable) - 1);
}

/** A variable's values are numbered from 0, and its bits hold that number. */
export function valueAt({ type, values }: Variable, code: bigint): Value {
  if (values) return values[Number(code)];
  if (type.kind === 'integer') return type.low + Number(code);
  if (type.kind === 'word') return type.signed ? BigInt.asIntN(type.width, code) : code;
  return code === 1n;
}

/** From the top of the diagrams down. The bits of the variables in one block are interleaved. */
export type Order = Variable[][];

/** Where each variable's bits stand. */
export class Layout {
  /** The variable that each bit belongs to. */
  readonly owners: Variable[] = [];
  private readonly bitsByIndex: number[][] = [];

  constructor(order: Order) {
    for (const block of order) this.append(block);
  }

  private append(block: Variable[]): void {
    if (this.owners.length > MAX_BITS) throw new Exhausted('memory');
    for (const { index } of block) this.bitsByIndex[index] = [];
    for (let place = Math.max(...block.map(bitWidth)) - 1; place >= 0; place--) {
      for (const variable of block) {
        if (place < bitWidth(variable))
          this.bitsByIndex[variable.index].unshift(this.owners.push(variable) - 1);
      }
    }
  }

  /** Least significant first. A variable that is not the model's goes to the bottom when it is first seen. */
  bits(variable: Variable): number[] {
    if (!this.bitsByIndex[variable.index]) this.append([variable]);
    return this.bitsByIndex[variable.index];
  }

  /** The current-state levels of the variables, from the top down. */
  levels(variables: Variable[]): number[] {
    return variables.flatMap((variable) => this.bits(variable).map((bit) => 2 * bit)).sort((a, b) => a - b);
  }

  get levelCount(): number {
    return 2 * this.owners.length;
  }

  /** Every variable has its first value. */
  blank(): Assignment {
    return new Uint8Array(this.owners.length);
  }

  decode(variable: Variable, assignment: Assignment): Value {
    const bits = this.bits(variable);
    if (bits.length > 32)
      return valueAt(
        variable,
        bits.reduceRight((code, bit) => 2n * code + BigInt(assignment[bit]), 0n),
      );
    return valueAt(variable, BigInt(bits.reduceRight((code, bit) => 2 * code + assignment[bit], 0)));
  }
}
