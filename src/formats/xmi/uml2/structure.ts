import type { Omission } from '../../../model/element';
import type { Behaviour, Model } from '../../../model/model';
import type {
  Attribute,
  Class,
  ConnectorEnd,
  Enumeration,
  Instance,
  Operation,
  Signal,
} from '../../../model/structure';
import { childNamed, descendantsOf } from '../../xml';
import { stereotypesOf, withoutStereotype } from '../annotations';
import type { XmiNode } from '../graph';
import { unaskedOf } from '../omissions';
import { capitalised, describe, elementOf, type XmiReading } from '../reading';
import { actionsOf, valueOf } from './code';

export function isClass(node: XmiNode): boolean {
  if (['Class', 'Component', 'AssociationClass', 'Interface'].includes(node.type)) return true;
  return node.type === 'DataType'
    ? node.all('ownedAttribute').length > 0
    : node.type === 'Actor' && !!node.one('classifierBehavior');
}

/** What is left out of one attribute or operation. It matters only if some code names that. */
interface FeatureOmission {
  owner: Class;
  name: string;
  omission: Omission;
}

export function readStructure(
  reading: XmiReading,
  nodes: XmiNode[],
): {
  structure: Pick<Model, 'classes' | 'enumerations' | 'signals' | 'instances'>;
  featureOmissions: FeatureOmission[];
} {
  const ofType = (...types: string[]): XmiNode[] => nodes.filter((node) => types.includes(node.type));
  const classes = new Map(nodes.filter(isClass).map((node) => [node, classOf(reading, node)]));
  for (const association of ofType('Association', 'AssociationClass')) addEnds(association, classes);
  const structure = {
    classes: [...classes.values()],
    enumerations: ofType('Enumeration').map(enumerationOf),
    signals: ofType('Signal').map((node) => signalOf(reading, node)),
    instances: instancesOf(ofType('InstanceSpecification')),
  };
  const featureOmissions = [...classes].flatMap(([node, owner]) =>
    node.all('ownedAttribute', 'ownedPort', 'ownedOperation', 'ownedReception').flatMap((feature) =>
      omissionsOfFeature(feature).map((omission) => ({
        owner,
        name: feature.one('signal')?.name ?? feature.name,
        omission,
      })),
    ),
  );
  return { structure, featureOmissions };
}

function omissionsOfFeature(feature: XmiNode): Omission[] {
  const { name, position } = feature;
  const hasMethod = !!feature.one('method');
  const gaps = {
    'is derived, with no rule. It is taken to be an ordinary variable':
      feature.is('isDerived') && !feature.one('defaultValue'),
    'redefines a feature of another name. They are taken to be two': feature
      .all('redefinedProperty', 'redefinedPort', 'redefinedOperation')
      .some((base) => base.name !== name),
    'has a method, which is taken not to run when the signal arrives':
      hasMethod && feature.type.endsWith('Reception'),
  };
  const found = Object.entries(gaps).filter(([, applies]) => applies);
  return [
    ...found.map(([gap]) => ({ text: `${capitalised(describe(feature))} ${gap}.`, position })),
    ...unaskedOf(feature, /^(isStatic|signal|upperValue|default|multiplicity)$/),
  ];
}

/** Gives the classes the omissions of those features that some code names. */
export function addUsedOmissions(
  classes: Class[],
  omissions: FeatureOmission[],
  behaviours: Behaviour[],
): void {
  if (omissions.length === 0) return;
  const words = new Set<string>();
  const collect = (value: unknown): void => {
    if (typeof value !== 'object' || !value) return;
    for (const [key, held] of Object.entries(value)) {
      if (typeof held === 'string' && (key === 'text' || key === 'signal'))
        for (const word of held.split(/[^\p{L}\p{N}_]+/u)) words.add(word);
      else if (key !== 'omissions' && key !== 'notes') collect(held);
    }
  };
  collect([classes, behaviours]);
  for (const { owner, name, omission } of omissions)
    if (words.has(name)) (owner.omissions ??= []).push(omission);
}

/** A classifier and all that it specialises, nearest first. */
export function lineageOf(node: XmiNode): XmiNode[] {
  const found = new Set([node]);
  for (const next of found)
    for (const link of next.all('generalization'))
      for (const general of link.all('general')) found.add(general);
  return [...found];
}

function signalOf(reading: XmiReading, node: XmiNode): Signal {
  const lineage = lineageOf(node);
  return {
    ...elementOf(node),
    parameters: signalParameters(reading, node),
    ...(lineage.length > 1 && { generals: lineage.slice(1).map(({ name }) => name) }),
    ...(node.is('isAbstract') && { abstract: true }),
  };
}

function signalParameters(reading: XmiReading, signal: XmiNode): Attribute[] {
  return lineageOf(signal)
    .reverse()
    .flatMap((owner) => attributesOf(reading, owner));
}

export function typeNameOf(node: XmiNode): string | undefined {
  const [outside] = node.unresolved('type');
  if (!outside) return node.one('type')?.name || undefined;
  const path = descendantsOf(childNamed(outside.xml, 'Extension') ?? { ...outside.xml, children: [] })
    .map((element) => element.attributes.referentPath)
    .find(Boolean);
  // Libraries name their types in the id, as in `PrimitiveTypes.xmi#Integer` and `EAJava_int`.
  const name = path?.replace(/.*::/, '') ?? outside.id.replace(/^EA[\w+#]*?_|^\/\/|_id$/g, '');
  if (/^(\p{L}[\p{L}_]*\d{0,2}|-?\d+\.\.\d+)$/u.test(name)) return name;
  return /^[\d-]+:/.test(name) || outside.address.includes('default-uml14')
    ? argoTypes[name.slice(-3)]
    : undefined;
}

/** The ends of the ids in ArgoUML's standard profile. */
const argoTypes: Record<string, string | undefined> = { '87C': 'Integer', '87E': 'String', '880': 'Boolean' };

function countOf(node: XmiNode): Attribute['count'] {
  const upper = (valueOf(node.one('upperValue'))?.text ?? node.value('multiplicity') ?? '1')
    .replace(/.*\.\./, '')
    .trim();
  if (['*', '-1', 'n'].includes(upper)) return 'many';
  return Number.isInteger(Number(upper)) && Number(upper) > 1 ? Number(upper) : undefined;
}

function attributeOf(node: XmiNode): Attribute {
  const typed = node.value('default') || node.value('initialValue');
  const type = node.one('type');
  return {
    ...elementOf(node),
    name: node.name.replace(/^\//, ''),
    type: typeNameOf(node),
    value:
      valueOf(node.one('defaultValue')) ??
      (typed?.trim() ? { text: typed.trim(), position: node.position } : undefined),
    derived: node.is('isDerived') || node.name.startsWith('/') || undefined,
    static: node.is('isStatic') || node.value('ownerScope') === 'classifier' || undefined,
    count: countOf(node),
    port: node.type === 'Port' || undefined,
    part:
      (node.type !== 'Port' && node.value('aggregation') === 'composite' && type && isClass(type)) ||
      undefined,
  };
}

export function attributesOf(reading: XmiReading, owner: XmiNode): Attribute[] {
  const nodes = owner
    .all('ownedAttribute', 'ownedPort', 'variable')
    .filter((node) => node.name && !isClass(node));
  for (const node of nodes.filter((attribute) =>
    attribute.unresolved('type').some(({ address }) => address),
  )) {
    reading.followOrLeaveUnknown(node, 'type', 'its type is unknown');
  }
  return nodes.map(attributeOf);
}

function directionOf(parameter: XmiNode): string {
  return parameter.value('direction') ?? parameter.value('kind') ?? 'in';
}

function parametersOf(node: XmiNode): Attribute[] {
  return node
    .all('ownedParameter')
    .filter((parameter) => directionOf(parameter) !== 'return')
    .map((parameter) => ({
      ...attributeOf(parameter),
      ...(directionOf(parameter).endsWith('out') && { out: true }),
    }));
}

function enumerationOf(node: XmiNode): Enumeration {
  const literals = node.all('ownedLiteral');
  const values = literals.map((literal) => valueOf(literal.one('specification'))?.text);
  return {
    ...elementOf(node),
    literals: literals.map(({ name }) => name),
    ...(values.some(Boolean) && { values }),
  };
}

function operationOf(reading: XmiReading, node: XmiNode): Operation {
  const isReception = node.type.endsWith('Reception');
  const signal = isReception ? node.one('signal') : undefined;
  const result = node.all('ownedParameter').find((parameter) => directionOf(parameter) === 'return');
  return {
    ...elementOf(node),
    name: signal?.name || withoutStereotype(node.name).replace(/\(\)$/, ''),
    parameters: signal ? signalParameters(reading, signal) : parametersOf(node),
    ...(result && { returns: typeNameOf(result) }),
    stereotypes: [...new Set([...stereotypesOf(node), ...(isReception ? ['signal'] : [])])],
    body: actionsOf(reading, node, 'method'),
  };
}

function connectorEnd(end: XmiNode): ConnectorEnd {
  const role = end.one('role');
  return role?.type === 'Port'
    ? { part: end.one('partWithPort')?.name, port: role.name }
    : { part: role?.name };
}

function classOf(reading: XmiReading, node: XmiNode): Class {
  const { value, omitted } = reading.gather(() => readClass(reading, node));
  return omitted.length > 0 ? { ...value, omissions: omitted.map(({ omission }) => omission) } : value;
}

function readClass(reading: XmiReading, node: XmiNode): Class {
  const parents = [
    ...node
      .all('generalization')
      .flatMap((link) => reading.follow(link, 'general', 'nothing is inherited from it')),
    ...node.all('interfaceRealization').flatMap((link) => link.all('contract')),
  ];
  const [behaviour] = reading.follow(node, 'classifierBehavior', 'the class has no main behaviour');
  const connectors = node.all('ownedConnector').map((connector) => connector.all('end'));
  for (const end of connectors.flat()) reading.follow(end, 'role', 'the connector is left out');
  for (const [{ position }] of connectors.filter(({ length }) => length > 2))
    reading.omit({
      text: `A connector of ${node.name} has more than two ends, so it is left out.`,
      position,
    });
  return {
    ...elementOf(node),
    id: node.id,
    superclasses: parents.filter((parent) => isClass(parent) && parent !== node).map(({ id }) => id),
    attributes: attributesOf(reading, node),
    operations: node
      .all('ownedOperation', 'ownedReception')
      .map((operation) => operationOf(reading, operation)),
    connectors: connectors
      .filter((ends) => ends.length === 2 && ends.every((end) => end.one('role')))
      .map(([first, second]) => [connectorEnd(first), connectorEnd(second)]),
    abstract: node.is('isAbstract') || node.type === 'Interface' || undefined,
    behaviour: behaviour && reading.behaviours.has(behaviour) ? behaviour.id : undefined,
  };
}

/** Action code uses an end's name whether or not the end is marked as navigable. */
function addEnds(association: XmiNode, classes: Map<XmiNode, Class>): void {
  const ends = association.all('memberEnd', 'ownedEnd');
  if (ends.length !== 2) return;
  for (const end of association.all('ownedEnd').filter(({ name }) => name)) {
    const holder = ends.find((other) => other !== end)?.one('type');
    const attributes = holder && classes.get(holder)?.attributes;
    if (attributes && !attributes.some(({ name }) => name === end.name)) attributes.push(attributeOf(end));
  }
}

function instancesOf(nodes: XmiNode[]): Instance[] {
  const slotsOf = (node: XmiNode): Instance['slots'] =>
    node.all('slot').flatMap((slot) => {
      const attribute = slot.one('definingFeature')?.name;
      const values = slot.all('value').flatMap((value) => valueOf(value) ?? []);
      return attribute && values.length > 0 ? [{ attribute, values }] : [];
    });
  const instances = nodes.flatMap((node): Instance[] => {
    const type = node
      .all('classifier')
      .find((classifier) => classifier.type !== 'AssociationClass' && isClass(classifier));
    return type ? [{ ...elementOf(node), class: type.id, slots: slotsOf(node) }] : [];
  });

  // A link is an instance of an association, with a slot for each end.
  const byName = new Map(instances.map((instance) => [instance.name, instance]));
  for (const link of nodes.filter((node) => node.one('classifier')?.type.startsWith('Association'))) {
    const ends = link
      .all('slot')
      .map((slot) => ({ role: slot.one('definingFeature')?.name, value: valueOf(slot.one('value')) }));
    ends.slice(0, 2).forEach(({ role, value }, index) => {
      const slots = byName.get(ends[1 - index]?.value?.text ?? '')?.slots;
      if (!slots || !role || !value) return;
      const slot = slots.find(({ attribute }) => attribute === role);
      if (!slot) slots.push({ attribute: role, values: [value] });
      else if (!slot.values.some(({ text }) => text === value.text)) slot.values.push(value);
    });
  }
  return instances;
}
