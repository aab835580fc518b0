// JSON.stringify drops a function together with its key. This tells from a file where one may have stood.
import { fieldOf, fieldsOf, isNothing, listOf, stringOf, valueAt, type Value } from '../values/value';
import type { Reading } from './reading';
import type { StateNode } from './tree';
import { transitionsOf } from './version';

/** The names that XState 5's own functions have, as guards and as actions. */
const OWN_FUNCTIONS = /^(assign|raise|sendTo|enqueueActions|stateIn)$/;

export function isSavedDefinition({ config }: StateNode): boolean {
  return fieldOf(config, 'transitions') !== undefined;
}

/** An inspector writes `{ type: name }` for each function, and JavaScript names an inline one after its key. */
function hasFunctionName(owner: Value, key: string): boolean {
  return listOf(valueAt(owner, key)).some((value) => {
    const name = fieldsOf(value).length === 1 ? stringOf(valueAt(value, 'type')) : undefined;
    return name !== undefined && (name === key || OWN_FUNCTIONS.test(name));
  });
}

/** False where whatever wrote the file is seen to leave a name for each function. */
export function dropsFunctions({ tree, version }: Pick<Reading, 'tree' | 'version'>): boolean {
  if (isSavedDefinition(tree.root)) return version !== 4;
  return !tree.nodes.some(
    (node) =>
      ['context', 'entry', 'exit'].some((key) => hasFunctionName(node.config, key)) ||
      transitionsOf(node).some((one) => ['guard', 'actions'].some((key) => hasFunctionName(one, key))),
  );
}

/** A transition that is written as a bare target has no room for a function. */
function hasRoomForFunction(node: StateNode): boolean {
  const lacks = (owner: Value, ...keys: string[]): boolean =>
    owner.kind === 'object' && keys.every((key) => isNothing(valueAt(owner, key)));
  return (
    transitionsOf(node).some((one) => lacks(one, 'guard', 'cond') || lacks(one, 'actions')) ||
    listOf(valueAt(node.config, 'invoke')).some((service) => lacks(service, 'src')) ||
    ['entry', 'exit'].some((key) => listOf(valueAt(node.config, key)).some(isNothing))
  );
}

function noteLostFunctions(reading: Reading): void {
  const { tree, version, nothingLost } = reading;
  const context = fieldOf(tree.root.config, 'context');
  if (fieldsOf(context?.value).length > 0) return reading.omit(nothingLost, context?.span);
  // In XState 4 an action that raises an event is an object, and is not dropped.
  const suspect = version === 4 ? undefined : tree.nodes.find(hasRoomForFunction);
  if (!suspect) return;
  // The outside can send whatever a lost action would raise, though never ahead of a state's `done` event.
  const onlyRestricts = !tree.nodes.some(({ type, parent }) => type === 'final' && parent?.parent);
  reading.omissions.push({ text: nothingLost, position: suspect.span, onlyRestricts });
}

/** States what is assumed of a state that was saved as JSON. Each transition notes its own lost guard. */
export function noteLosses(reading: Reading, node: StateNode): void {
  const isDefinition = isSavedDefinition(node);
  if (isDefinition && !node.parent && reading.version !== 4) {
    const text = 'A saved definition of XState 5 leaves out "always". The machine is taken to have none.';
    reading.report('warning', 'not-read', `${text} Open the machine's source file instead.`, node.span);
    reading.omit(text, node.span);
  }
  if (!node.parent && reading.dropsFunctions) noteLostFunctions(reading);
  const on = fieldOf(node.config, 'on');
  const inherits = (state: StateNode | undefined): boolean =>
    state !== undefined && (fieldsOf(valueAt(state.config, 'on')).length > 0 || inherits(state.parent));
  if (on && !isDefinition && fieldsOf(on.value).length === 0 && inherits(node.parent)) {
    const text = `"on" in "${reading.nameOf(node)}" is empty, as JSON leaves it when events are forbidden there. None is taken to be.`;
    reading.omit(text, on.span, reading.idOf(node));
  }
}
