import type { Model } from '../../../model/model';
import type { Attribute, Class, ConnectorEnd, Instance, Operation } from '../../../model/structure';
import { childNamed, descendantsOf } from '../../xml';
import { stereotypesOf, withoutStereotype } from '../annotations';
import type { XmiNode } from '../graph';
import { elementOf, type Reading } from '../reading';
import { actionsOf, valueOf } from './code';

export function isClass(node: XmiNode): boolean {
  if (['Class', 'Component', 'AssociationClass', 'Interface'].includes(node.type)) return true;
  return node.type === 'DataType'
    ? node.all('ownedAttribute').length > 0
    : node.type === 'Actor' && !!node.one('classifierBehavior');
}

export function readStructure(
  reading: Reading,
  nodes: XmiNode[],
): Pick<Model, 'classes' | 'enumerations' | 'signals' | 'instances'> {
  const ofType = (...types: string[]): XmiNode[] => nodes.filter((node) => types.includes(node.type));
  const classes = new Map(nodes.filter(isClass).map((node) => [node, classOf(reading, node)]));
  for (const association of ofType('Association', 'AssociationClass')) addEnds(association, classes);
  return {
    classes: [...classes.values()],
    enumerations: ofType('Enumeration').map((node) => ({
      ...elementOf(node),
      literals: node.all('ownedLiteral').map(({ name }) => name),
    })),
    signals: ofType('Signal').map((node) => ({
      ...elementOf(node),
      parameters: attributesOf(reading, node),
    })),
    instances: instancesOf(ofType('InstanceSpecification')),
  };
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
    count: countOf(node),
    port: node.type === 'Port' || undefined,
    part:
      (node.type !== 'Port' && node.value('aggregation') === 'composite' && type && isClass(type)) ||
      undefined,
  };
}

export function attributesOf(reading: Reading, owner: XmiNode): Attribute[] {
  const nodes = owner
    .all('ownedAttribute', 'ownedPort', 'variable')
    .filter((node) => node.name && !isClass(node));
  for (const node of nodes.filter((attribute) =>
    attribute.unresolved('type').some(({ address }) => address),
  )) {
    reading.follow(node, 'type', 'its type is unknown');
  }
  return nodes.map(attributeOf);
}

function parametersOf(node: XmiNode): Attribute[] {
  const isInput = (parameter: XmiNode): boolean =>
    (parameter.value('direction') ?? parameter.value('kind')) !== 'return';
  return node.all('ownedParameter').filter(isInput).map(attributeOf);
}

function operationOf(reading: Reading, node: XmiNode): Operation {
  const isReception = node.type.endsWith('Reception');
  const signal = isReception ? node.one('signal') : undefined;
  return {
    ...elementOf(node),
    name: signal?.name || withoutStereotype(node.name).replace(/\(\)$/, ''),
    parameters: signal ? attributesOf(reading, signal) : parametersOf(node),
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

function classOf(reading: Reading, node: XmiNode): Class {
  const parents = [
    ...node
      .all('generalization')
      .flatMap((link) => reading.follow(link, 'general', 'nothing is inherited from it')),
    ...node.all('interfaceRealization').flatMap((link) => link.all('contract')),
  ];
  const [behaviour] = reading.follow(node, 'classifierBehavior', 'the class has no main behaviour');
  const connectors = node.all('ownedConnector').map((connector) => connector.all('end'));
  for (const end of connectors.flat()) reading.follow(end, 'role', 'the connector is left out');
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
