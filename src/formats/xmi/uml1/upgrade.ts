// The UML 1 reader. It restates a UML 1.3 or 1.4 model in UML 2's terms, so that one set of readers builds the Model.
import { nodesOfType, type XmiFile, type XmiNode } from '../graph';
import { upgradeCollaborations } from './collaborations';
import { upgradeGraphs } from './state-graphs';

export function upgradeUml1(file: XmiFile): void {
  upgradeStructure(file);
  upgradeCollaborations(file);
  upgradeGraphs(file);
}

function upgradeStructure(file: XmiFile): void {
  for (const node of nodesOfType(file, 'Class', 'Interface', 'AssociationClass', 'DataType', 'Signal')) {
    const features = (...types: string[]): XmiNode[] =>
      node.all('feature').filter(({ type }) => types.includes(type));
    node.set('ownedAttribute', [...features('Attribute'), ...node.all('parameter')]);
    node.set('ownedOperation', features('Operation', 'Reception'));
    node.set('generalization', []);
    for (const method of features('Method')) {
      method.set('body', method.one('body')?.value('body') ?? '').set('name', '');
      if (method.value('body')) method.one('specification')?.set('method', [method.set('specification', [])]);
    }
  }
  for (const node of nodesOfType(file, 'Operation', 'Reception')) node.alias('ownedParameter', 'parameter');
  for (const node of nodesOfType(file, 'Enumeration')) {
    node.set(
      'ownedLiteral',
      node.children.filter(({ type }) => type === 'EnumerationLiteral'),
    );
  }
  for (const node of nodesOfType(file, 'Attribute', 'AssociationEnd')) upgradeProperty(node);
  for (const node of nodesOfType(file, 'Association', 'AssociationClass')) upgradeAssociation(node);
  for (const node of nodesOfType(file, 'Generalization')) {
    const child = node.one('child', 'subtype');
    node.set('general', node.all('parent', 'supertype'));
    child?.set('generalization', [...child.all('generalization'), node]);
  }
  for (const node of nodesOfType(file, 'Stereotype')) {
    for (const extended of node.all('extendedElement')) extended.add('stereotype', node);
  }
  for (const node of nodesOfType(file, 'Object')) node.type = 'InstanceSpecification';
}

function upgradeProperty(node: XmiNode): void {
  if (node.one('participant')) node.alias('type', 'participant');
  const initial = node.children.find(({ role, type }) => role === 'initialValue' && type);
  if (initial) node.set('defaultValue', [initial]).set('initialValue', '');
  const upper = node.one('multiplicity')?.one('range')?.value('upper');
  if (upper) node.set('multiplicity', upper);
}

function upgradeAssociation(node: XmiNode): void {
  const ends = node.all('connection');
  node
    .set(
      'ownedEnd',
      ends.filter((end) => end.value('isNavigable') !== 'false'),
    )
    .set('memberEnd', ends);
  // UML 1 marks the whole's end as composite, and UML 2 the part's.
  const marks = ends.map((end) => end.value('aggregation') ?? 'none').reverse();
  ends.forEach((end, index) => end.set('aggregation', marks[index]));
}
