// Properties that a model states itself, such as `%% @check never both: !(in(a) && in(b))`.
import type { Model } from '../model/model';
import type { Diagnostic } from '../source/diagnostic';
import { propertySource } from './properties';
import type { DraftResult } from './draft';

type StatedProperty = NonNullable<Model['checks']>[number];

export function statedResult(
  { name, formula }: StatedProperty,
  result?: DraftResult,
): DraftResult | undefined {
  return result && { ...result, id: `stated:${name}:${formula.text}`, name, position: formula.position };
}

/** Moves a problem in a stated property from the property's own text to its place in the file. */
export function locatedInModel(diagnostic: Diagnostic, stated: StatedProperty[]): Diagnostic {
  const inner = diagnostic.position;
  const outer = stated.find(({ formula }) => propertySource(formula.text) === inner?.file)?.formula.position;
  if (!inner || !outer) return diagnostic;
  const position = {
    file: outer.file,
    from: outer.from + inner.from,
    to: outer.from + inner.to,
    line: outer.line + inner.line - 1,
    column: inner.line === 1 ? outer.column + inner.column - 1 : inner.column,
  };
  return { ...diagnostic, position };
}
