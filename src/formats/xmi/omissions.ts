// Closed by default: a feature that the file gives and no reader has asked for becomes an omission, unless it is
// known to have no bearing on behaviour.
import type { ElementId, Omission } from '../../model/element';
import type { Behaviour } from '../../model/model';
import { isState, verticesOf } from '../../model/state-machine';
import type { XmiNode } from './graph';
import { describe, type Gathered, type XmiReading } from './reading';

const WITHOUT_BEARING = new Set(
  [
    // Documentation and namespaces.
    'name visibility ownedComment eAnnotations Extension stereotype taggedValue appliedStereotype diagramId',
    'ownedDiagram annotatedElement',
    'nestedClassifier ownedBehavior ownedMember ownedElement packageImport elementImport useCase ownedUseCase',
    'collaborationUse representation clientDependency supplierDependency templateParameter namespace',
    'isLeaf isFinalSpecialization isSpecification isRoot isAbstract isActive isID isOrdered isUnique isNavigable',
    // The other ends of references that are read, and what can be derived.
    'incoming outgoing container owner state stateMachine submachineState activity inStructuredNode inGroup',
    'inPartition inInterruptibleRegion interruptingEdge protectedNode coveredBy covered enclosingInteraction',
    'enclosingOperand interaction message messageKind connector association owningAssociation class end opposite',
    'isComposite isOrthogonal isSimple isSubmachineState constrainedElement context specification referred',
    // Claims about runs, which change none.
    'ownedRule precondition postcondition bodyCondition localPrecondition localPostcondition conformance protocol',
    'isReadOnly isQuery raisedException',
    // What is left unknown anyway: parameters, and the types and order of tokens.
    'ownedParameter parameter parameterSet type inState ordering upperBound isControlType isUnmarshall language',
    'isStream effect defaultValue lowerValue result returnInformation selector decomposedAs',
    // Ports are joined by their connectors alone, and a step is atomic already.
    'isBehavior isConjugated isService aggregation concurrency isReentrant',
    // Executions only show how long a lifeline is busy.
    'start finish execution',
    // These are always read where they matter. Tools also write them elsewhere.
    'event kind messageSort',
  ].flatMap((line) => line.split(' ')),
);

const DEFAULTS = new Map([
  ['isSynchronous', 'true'],
  ['mode', 'iterative'],
]);

/** What a sequence diagram's roles and a behaviour's own members are. They are read where something uses them. */
const MEMBERS = /^(ownedAttribute|ownedConnector|ownedOperation|ownedReception)$/;

function isDefault(node: XmiNode, feature: string): boolean {
  const written = node.values(feature);
  const isEmpty = node.all(feature).length === 0 && written.every((text) => !text.trim());
  return (
    (isEmpty && node.unresolved(feature).length === 0) || written[0] === (DEFAULTS.get(feature) ?? 'false')
  );
}

/** An omission for each feature of the node that no reader has asked for. */
export function unaskedOf(node: XmiNode, ignored?: RegExp): Omission[] {
  // The UML 1 reader restates each construct, and reports those that it cannot.
  if (node.file.generation === 1) return [];
  return node
    .unasked()
    .filter(
      (feature) => !WITHOUT_BEARING.has(feature) && !ignored?.test(feature) && !isDefault(node, feature),
    )
    .map((feature) => ({
      text: `The ${feature} of ${describe(node)} is not read, and is taken to change nothing.`,
      position: node.spanOf(feature),
    }));
}

/** For each state and transition, the state that a run must enter to meet it. */
function meetingPlaces(behaviour: Behaviour): Map<ElementId | undefined, ElementId> {
  if (behaviour.kind !== 'stateMachine') return new Map();
  const states = new Set(
    verticesOf(behaviour)
      .filter(isState)
      .map(({ id }) => id),
  );
  const leaving = behaviour.transitions.filter(({ source }) => states.has(source));
  return new Map([
    ...[...states].map((id) => [id, id] as const),
    ...leaving.map(({ id, source }) => [id, source] as const),
  ]);
}

/** What was left out while `root` was read into `behaviour`. */
export function omissionsOf(
  reading: XmiReading,
  root: XmiNode,
  behaviour: Behaviour,
  { omitted, visited }: Gathered<unknown>,
): Omission[] {
  const places = meetingPlaces(behaviour);
  const placed = (omission: Omission, node: XmiNode | undefined): Omission => {
    const home = node && [node, ...node.ancestors()].find(({ latestId }) => places.has(latestId));
    return home && !omission.element ? { ...omission, element: places.get(home.latestId) } : omission;
  };
  const isOwn = (node: XmiNode): boolean => {
    const line = [node, ...node.ancestors()];
    const holder = line.find(
      (outer) => reading.behaviours.has(outer) || places.has(outer.latestId) || MEMBERS.test(outer.role),
    );
    if (holder) return holder === root || places.has(holder.latestId);
    return /(Event|Trigger|Flow|Action|Node|Pin|Pseudostate)$/.test(node.type);
  };
  const unasked = [...visited]
    .filter(isOwn)
    .flatMap((node) => unaskedOf(node, MEMBERS).map((omission) => placed(omission, node)));
  const all = [...omitted.map(({ omission, node }) => placed(omission, node)), ...unasked];
  return [...new Map(all.map((omission) => [`${omission.element} ${omission.text}`, omission])).values()];
}
