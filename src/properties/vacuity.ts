import { FALSE } from '../system/term';
import { atom, binary, unary } from '../system/formula/formula';
import type { Property } from './resolve';

/** If `stronger` holds too, the property holds only because `premise` never comes about where it would count. */
export interface VacuityTest {
  premise: Property;
  stronger: Property;
}

const NEVER: Property = atom({
  kind: 'state',
  text: 'false',
  phrase: '',
  denial: '',
  term: FALSE,
  reads: [],
});

/** One test for each premise that the property as a whole depends on, outermost first. */
export function vacuityTests(property: Property): VacuityTest[] {
  const inside = (part: Property, rebuild: (stronger: Property) => Property): VacuityTest[] =>
    vacuityTests(part).map(({ premise, stronger }) => ({ premise, stronger: rebuild(stronger) }));
  switch (property.kind) {
    case 'G':
    case 'X':
    case 'A':
      return property.bound ? [] : inside(property.operand, (stronger) => unary(property.kind, stronger));
    case 'and':
      return [
        ...inside(property.left, (stronger) => binary(stronger, 'and', property.right)),
        ...inside(property.right, (stronger) => binary(property.left, 'and', stronger)),
      ];
    case 'implies':
    case 'or': {
      const { kind, left, right } = property;
      const premise = kind === 'implies' ? left : left.kind === 'not' && left.operand;
      if (!premise) return [];
      return [
        { premise, stronger: binary(left, kind, NEVER) },
        ...inside(right, (stronger) => binary(left, kind, stronger)),
      ];
    }
    case 'U':
    case 'W': {
      const { kind, left, right } = property;
      // "No P before S" says nothing of S where there is never a P.
      if (kind === 'W' && left.kind === 'not') return [{ premise: left.operand, stronger: unary('G', left) }];
      return inside(left, (stronger) => binary(stronger, kind, right));
    }
    case 'atom':
    case 'not':
    case 'iff':
    case 'F':
    case 'E':
    case 'R':
      return [];
  }
}
