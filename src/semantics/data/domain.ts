import { compare, constant, type Term } from '../../system/term';
import type { Context } from '../context';
import type { Domain } from '../facts/shape';
import { limitsOf, typeNamed, type DataType } from './data-type';
import { booleanValue, numberValue, selectAmong, symbolValue, type SymbolicValue } from './value';

const MAX_CHOICES = 256;

export function domainSize(domain: Domain | undefined): number {
  if (!domain) return Infinity;
  if (domain.kind === 'range') return domain.max - domain.min + 1;
  return domain.kind === 'boolean' ? 2 : domain.tags.length;
}

export function isChoosable(domain: Domain | undefined): domain is Domain {
  return domainSize(domain) <= MAX_CHOICES;
}

/** The range of the integers that stand for a domain's values. */
export function domainCodes(domain: Domain): { min: number; max: number } {
  return domain.kind === 'range' ? domain : { min: 0, max: domainSize(domain) - 1 };
}

export function domainValue(context: Context, domain: Domain, code: Term): SymbolicValue {
  if (domain.kind === 'boolean') return booleanValue(code);
  if (domain.kind === 'range') return numberValue(code);
  return selectAmong(
    domain.tags.map((tag, index) => [
      compare('==', code, constant(index)),
      symbolValue(tag, context.symbols.label(tag)),
    ]),
  );
}

export function domainOfType(context: Context, type: DataType | undefined): Domain | undefined {
  if (type?.kind === 'range' || type?.kind === 'boolean') return type;
  if (type?.kind === 'integer') return type.bits <= 16 ? { kind: 'range', ...limitsOf(type) } : undefined;
  if (type?.kind !== 'enumeration') return undefined;
  return { kind: 'literals', tags: type.literals.map((literal) => context.symbols.text(literal)) };
}

export function domainOf(context: Context, type: string | undefined): Domain | undefined {
  return domainOfType(context, typeNamed(context, type));
}
