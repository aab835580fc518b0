import { emptyModel, type Model } from '../../../model/model';
import type { StateMachine } from '../../../model/state-machine';
import type { XStateDetails } from '../../../model/xstate';
import type { Diagnostic, Outcome } from '../../../source/diagnostic';
import type { Span } from '../../../source/span';
import { noContextUse } from '../values/changes';
import { identityOf } from '../values/operations';
import {
  primitiveOf,
  valueAt,
  type ContextUse,
  type LibraryCall,
  type Unknown,
  type Value,
} from '../values/value';
import { attributesOf, firstContext } from './assignments';
import { otherVersion } from './forms';
import { dropsFunctions } from './json-losses';
import { OpenValues } from './open-values';
import { Reading } from './reading';
import { StateReader, type ChildMachines } from './states';
import { MAX_DEPTH, MAX_STATES, StateTree } from './tree';
import { versionOf, type VersionFound } from './version';

/** The arguments of one `createMachine`. */
export interface Definition {
  config: Value;
  implementations: Value;
  /** In place of the one in the definition. */
  context?: Value;
  position: Span;
  /** As the imports tell it. */
  version?: 4 | 5;
  /** The variable that holds it. */
  name?: string;
}

export interface Origin {
  fresh(): Unknown;
  /** Absent for JSON, which holds no machine inside another. */
  define?(machine: LibraryCall): Definition;
}

const placeOf = ({ position }: Definition): string => `${position.file}:${position.from}`;

export function readMachines(definitions: Definition[], origin: Origin): Outcome<Model> {
  // The first round finds out which machines are run by others, and so not by themselves.
  const trial = new Machines(origin);
  if (definitions.length > 1)
    for (const definition of definitions) trial.read(definition, origin.fresh(), []);
  const machines = new Machines(origin);
  for (const definition of definitions)
    if (!trial.invoked.has(placeOf(definition))) machines.read(definition, origin.fresh(), []);
  const diagnostics = [
    ...new Map(machines.diagnostics.map((one) => [`${one.position?.from} ${one.message}`, one])).values(),
  ];
  if (diagnostics.some(({ severity }) => severity === 'error')) return { ok: false, diagnostics };
  return { ok: true, value: { ...emptyModel('XState'), behaviours: machines.behaviours }, diagnostics };
}

function sizeOf(use: ContextUse): number {
  return (
    use.keys.size +
    use.changedKeys.size +
    use.changedFields.size +
    use.structuredKeys.size +
    use.structuredFields.size +
    Number(use.changesArrays)
  );
}

function numbered(wanted: string, taken: Set<string>, separator: string): string {
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${wanted}${separator}${copy}`;
  taken.add(name);
  return name;
}

class Machines {
  /** Parents come before the machines that they invoke. */
  readonly behaviours: StateMachine[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly invoked = new Set<string>();
  private readonly ids = new Set<string>();
  private readonly names = new Set<string>();
  private readonly children = new Map<string, string | undefined>();

  constructor(private readonly origin: Origin) {}

  /** `ancestors` are the places of the machines that run it. */
  read(definition: Definition, input: Value, ancestors: string[]): string | undefined {
    const { config, implementations, position } = definition;
    const isJson = !this.origin.define;
    const tree = new StateTree(config, position);
    const fault = (code: string, message: string, at = position): undefined =>
      void this.diagnostics.push({ severity: 'error', code, message, position: at });
    if (config.kind !== 'object')
      return fault(
        'not-read',
        'The definition of this machine cannot be worked out from the files given. Open the file that holds it too.',
      );
    if (tree.tooLargeAt)
      return fault(
        'too-deep',
        `States nest more than ${MAX_DEPTH} deep or number more than ${MAX_STATES}, which is the limit.`,
        tree.tooLargeAt.span,
      );
    const stem = position.file.replace(/.*[/\\]|\.[^.]*$/g, '');
    const name = numbered(tree.root.key.replace('(machine)', '') || definition.name || stem, this.names, '_');
    const id = numbered(position.file, this.ids, '~');
    const { version, isGuess }: VersionFound = definition.version
      ? definition
      : versionOf(tree, implementations);
    const place = this.behaviours.length;
    const childMachines = this.childReader([...ancestors, placeOf(definition)]);

    // What one function does with the context decides how another is read, so all are read until nothing new is found.
    const use = noContextUse();
    const openValues = new OpenValues(
      valueAt(implementations, 'types') ?? valueAt(config, 'types') ?? valueAt(config, 'schema'),
    );
    for (let round = 1; ; round++) {
      const known = sizeOf(use) + openValues.size;
      const reading = new Reading(
        id,
        name,
        tree,
        version,
        isJson,
        implementations,
        use,
        openValues,
        this.origin.fresh,
      );
      reading.dropsFunctions = isJson && dropsFunctions(reading);
      const context = reading.watchingValue(tree.root, () =>
        firstContext(reading, definition.context ?? valueAt(config, 'context'), input),
      );
      const { root, ...chart } = new StateReader(reading, childMachines).read();
      if (sizeOf(use) + openValues.size > known || (round === 1 && !isJson)) continue;
      noteMissingFiles(reading);
      if (isGuess && !isJson)
        reading.omit(
          `${name} is taken to run in XState 4, since it has keys or events that XState 5 ignores.`,
          position,
        );
      if (definition.context && version === 5)
        reading.omit(otherVersion(reading, 'a context that is given apart', 4), position);
      const keepsActionOrder = ['predictableActionArguments', 'preserveActionOrder'].some((key) =>
        primitiveOf(valueAt(config, key)),
      );
      this.diagnostics.push(...reading.diagnostics);
      this.behaviours.splice(place, 0, {
        kind: 'stateMachine',
        semantics: 'xstate',
        xstate: {
          version,
          root,
          keepsActionOrder,
          stubGuard: reading.stubGuard,
          events: openValues.events(),
          payloads: openValues.payloads(),
          valueClasses: openValues.classes(),
          hostCode: reading.hostCode,
          handedOver: reading.handedOver,
          lostGuards: lostGuardsOf(reading),
        },
        id,
        name,
        position,
        ...chart,
        connectionPoints: [],
        attributes: attributesOf(reading, context),
        omissions: reading.omissions,
      });
      return id;
    }
  }

  private childReader(ancestors: string[]): ChildMachines {
    return (machine, input) => {
      const definition = this.origin.define!(machine);
      const place = placeOf(definition);
      // The order of events is followed between a machine and its children, and no deeper.
      if (ancestors.includes(place) || ancestors.length > 1) return undefined;
      const key = `${place} ${identityOf(machine)} ${identityOf(input).replace(/_unknown_\w+|<\d+>/g, '?')}`;
      this.invoked.add(place);
      if (!this.children.has(key)) this.children.set(key, this.read(definition, input, ancestors));
      return this.children.get(key);
    };
  }
}

function lostGuardsOf({ lostGuards, nothingLost }: Reading): XStateDetails['lostGuards'] {
  if (lostGuards.length === 0) return undefined;
  return { text: nothingLost, transitions: lostGuards.map(({ id }) => id), position: lostGuards[0].position };
}

function noteMissingFiles(reading: Reading): void {
  for (const [file, position] of reading.missingFiles) {
    const text = `Names of states or events come from "${file}", which was not opened. Each is taken to be the word that stands for it.`;
    reading.report('warning', 'missing-file', `${text} Open that file too.`, position);
    reading.omit(text, position);
  }
}
