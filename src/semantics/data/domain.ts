import { compare, constant, type Term } from '../../system/term';
import type { Context } from '../context';
import type { Domain } from '../facts/shape';
import { booleanValue, numberValue, selectAmong, symbolValue, type Value } from './value';

const WIDTHS: Record<string, [number, number]> = {
  bit: [0, 1],
  byte: [0, 255],
  uint8: [0, 255],
  int8: [-128, 127],
  short: [-32768, 32767],
  int16: [-32768, 32767],
  uint16: [0, 65535],
};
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

export function domainValue(context: Context, domain: Domain, code: Term): Value {
  if (domain.kind === 'boolean') return booleanValue(code);
  if (domain.kind === 'range') return numberValue(code);
  return selectAmong(
    domain.tags.map((tag, index) => [
      compare('==', code, constant(index)),
      symbolValue(tag, context.symbols.label(tag)),
    ]),
  );
}

export function domainOf(context: Context, type: string | undefined): Domain | undefined {
  const range = type?.match(/(-?\d+)\s*\.\.\s*(-?\d+)/);
  const [min, max] =
    range?.slice(1).map(Number) ?? WIDTHS[type?.toLowerCase().replace(/_t$/, '') ?? ''] ?? [];
  if (min <= max) return { kind: 'range', min, max };
  if (/^e?bool(ean)?$/i.test(type ?? '')) return { kind: 'boolean' };
  const literals =
    type?.match(/^\{(.*)\}$/s)?.[1].split(',') ??
    context.model.enumerations.find(({ name }) => name === type)?.literals;
  return literals?.length
    ? { kind: 'literals', tags: literals.map((literal) => context.symbols.text(literal.trim())) }
    : undefined;
}
