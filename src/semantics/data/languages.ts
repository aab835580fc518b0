// Which language a piece of code is in.
import { languageNamed, type Language } from '../../code/language';
import type { Code } from '../../model/element';
import type { Context } from '../context';
import type { ObjectPlan } from '../instances/object-plan';

const cache = new WeakMap<object, Language[]>();

function statedIn(part: object): Language[] {
  if (!cache.has(part)) {
    const parts = new Set<unknown>([part]);
    const stated: Language[] = [];
    for (const inner of parts) {
      if (typeof inner !== 'object' || inner === null) continue;
      if ('language' in inner && typeof inner.language === 'string')
        stated.push(languageNamed(inner.language));
      for (const value of Object.values(inner)) if (typeof value === 'object') parts.add(value);
    }
    cache.set(part, stated);
  }
  return cache.get(part)!;
}

/** The `datamodel` of an SCXML or XState chart, empty if it states none. Undefined for any other behaviour. */
export function dataModelOf({ behaviour }: ObjectPlan): string | undefined {
  const isChart =
    behaviour?.kind === 'stateMachine' &&
    (behaviour.semantics === 'scxml' || behaviour.semantics === 'xstate');
  return isChart ? (behaviour.dataModel?.trim() ?? '') : undefined;
}

/** A chart's data model, or else the language that most of an object's code states. */
export function languageOfObject({ index }: Context, plan: ObjectPlan): Language {
  const dataModel = dataModelOf(plan);
  if (dataModel !== undefined) {
    const named = languageNamed(dataModel);
    return named === 'promela' || named === 'c' || named === 'c++' ? named : 'ecmascript';
  }
  const stated = [...(plan.behaviour ? [plan.behaviour] : []), ...index.lineage(plan.class)].flatMap(
    statedIn,
  );
  const count = (language: Language): number => stated.filter((other) => other === language).length;
  const candidates = [...new Set(stated)].filter(
    (language) => !['unstated', 'other', 'ocl'].includes(language),
  );
  return candidates.sort((a, b) => count(b) - count(a)).at(0) ?? 'unstated';
}

/** Code that states no language is parsed tolerantly, and means what it would in the language around it. */
export function languagesOf(
  code: Code,
  plan: ObjectPlan,
  around: Language,
): { syntax: Language; meaning: Language } {
  const stated = languageNamed(code.language);
  if (stated !== 'unstated') return { syntax: stated, meaning: stated };
  return { syntax: dataModelOf(plan) === undefined ? stated : around, meaning: around };
}
