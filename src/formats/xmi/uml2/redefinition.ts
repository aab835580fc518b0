// State machine extension (UML 2.5.1, 14.3.3). Each redefining element is given all that it inherits, so that
// the readers see a whole machine.
import type { XmiNode } from '../graph';

const REDEFINES = new Map([
  ['StateMachine', ['extendedStateMachine', 'redefinedBehavior', 'redefinedClassifier']],
  ['Region', ['extendedRegion']],
  ['Transition', ['redefinedTransition']],
]);
const VERTEX_REDEFINES = ['redefinedState', 'redefinedVertex'];

/** Features whose inherited members are added to an element's own, less those that it redefines. */
const MERGED = [
  'region',
  'connectionPoint',
  'connection',
  'subvertex',
  'transition',
  'deferrableTrigger',
  'trigger',
  'ownedAttribute',
];
/** Features that are inherited only by an element that gives none. */
const REPLACED = ['entry', 'exit', 'doActivity', 'submachine', 'source', 'target', 'guard', 'effect'];

/** The features by which the node may say what it redefines. */
export function redefiningFeatures({ type }: XmiNode): string[] {
  if (/^(State|FinalState|Pseudostate|ConnectionPoint(Reference)?|Subvertex)$/.test(type))
    return VERTEX_REDEFINES;
  return REDEFINES.get(type.replace(/^Protocol/, '')) ?? [];
}

function directlyRedefined(node: XmiNode): XmiNode[] {
  const generals = /StateMachine$/.test(node.type)
    ? node.all('generalization').flatMap((link) => link.all('general'))
    : [];
  return [...node.all(...redefiningFeatures(node)), ...generals];
}

/** All that the node redefines, directly or not, nearest first. */
export function redefinedBy(node: XmiNode): XmiNode[] {
  const found = new Set([node]);
  for (const next of found) for (const base of directlyRedefined(next)) found.add(base);
  return [...found].slice(1);
}

function has(node: XmiNode, feature: string): boolean {
  return node.all(feature).length + node.unresolved(feature).length > 0;
}

function inherit(node: XmiNode, bases: XmiNode[]): void {
  for (const feature of MERGED.filter((one) => bases.some((base) => has(base, one)))) {
    const holders = [...bases, node];
    const replaced = new Set(holders.flatMap((holder) => holder.all(feature)).flatMap(redefinedBy));
    node.adopt(feature, holders, (member) => !replaced.has(member));
  }
  for (const feature of REPLACED.filter((one) => !has(node, one))) {
    const base = bases.find((one) => has(one, feature));
    if (base) node.adopt(feature, [base], () => true);
  }
  for (const feature of ['name', 'kind'].filter((one) => !node.value(one))) {
    const inherited = bases.map((base) => base.value(feature)).find(Boolean);
    if (inherited) node.set(feature, inherited);
  }
}

export function inheritRedefined(nodes: XmiNode[]): void {
  const done = new Set<XmiNode>();
  const complete = (node: XmiNode): void => {
    if (done.has(node)) return;
    done.add(node);
    const bases = directlyRedefined(node).filter((base) => base !== node);
    bases.forEach(complete);
    if (bases.length > 0) inherit(node, bases);
  };
  nodes.filter((node) => redefiningFeatures(node).length > 0).forEach(complete);
}
