import type { Span } from './source';

/** Steps from now, with both ends included. */
export interface Window {
  first: number;
  last: number;
}

export interface Application extends Span {
  kind: 'apply';
  /**
   * An operator or function as written, or one of: `negate`, `?:`, `case` (conditions and values in turn), `{}`,
   * `[]` (an array), `[:]` (a selection of bits), `EU`, `AU`, `MIN` and `MAX`. `&` and `|` take any number of operands.
   */
  operator: string;
  operands: Expression[];
  /** It is, or contains, a temporal operator. */
  temporal: boolean;
  /** For a bounded operator: `EBF`, `ABF`, `EBG`, `ABG`, `EBU` or `ABU`. */
  window?: Window;
}

export type Expression =
  | Application
  | (Span &
      (
        | { kind: 'name'; name: string }
        | { kind: 'member'; base: Expression; name: string }
        | { kind: 'index'; base: Expression; index: Expression }
        | { kind: 'constant'; value: boolean | number }
        | { kind: 'word'; value: bigint; width: number; signed: boolean }
      ));

export type TypeSyntax =
  | { kind: 'boolean' }
  | { kind: 'range'; low: Expression; high: Expression }
  | { kind: 'enumeration'; values: (string | number)[] }
  | { kind: 'word'; width: Expression; signed: boolean }
  | { kind: 'array'; low: Expression; high: Expression; element: TypeSyntax };

export interface InstanceSyntax {
  kind: 'instance';
  module: string;
  arguments: Expression[];
  process: boolean;
}

export type Role = 'state' | 'input' | 'frozen';
export type Moment = 'init' | 'next' | 'always';

export type Declaration = { at: number } & (
  | { kind: 'variable'; target: Expression; role: Role; type: TypeSyntax | InstanceSyntax }
  | { kind: 'define'; target: Expression; value: Expression }
  | { kind: 'assign'; target: Expression; moment: Moment; value: Expression }
  | { kind: 'constants'; names: string[] }
  | { kind: 'include'; module: string }
  | { kind: 'INIT' | 'INVAR' | 'TRANS' | 'JUSTICE'; condition: Expression }
  | { kind: 'COMPASSION'; premise: Expression; response: Expression }
  | { kind: 'property'; logic: PropertyKind; name?: Span; formula: Expression; context?: Expression }
);

export interface ModuleSyntax {
  name: string;
  parameters: string[];
  declarations: Declaration[];
  at: number;
}

export type PropertyKind = 'CTLSPEC' | 'LTLSPEC' | 'INVARSPEC' | 'COMPUTE';
