import type { ElementId, Omission } from '../../../model/element';
import type { HostCode, XStateDetails } from '../../../model/xstate';
import type { Diagnostic } from '../../../source/diagnostic';
import type { Span } from '../../../source/span';
import { didYouMean } from '../../../source/suggestion';
import {
  fieldsOf,
  isNothing,
  isThrow,
  type ContextUse,
  type Effect,
  type Run,
  type Unknown,
  type Value,
} from '../values/value';
import { handedOver } from './handed-over';
import type { OpenValues } from './open-values';
import type { StateNode, StateTree } from './tree';

/** What the parts of the reader share while they read one machine. */
export class Reading {
  readonly diagnostics: Diagnostic[] = [];
  readonly omissions: Omission[] = [];
  /** Files that were not opened, though names of states or events come from them. */
  readonly missingFiles = new Map<string, Span | undefined>();
  stubGuard?: string;
  readonly hostCode: HostCode[] = [];
  readonly handedOver: XStateDetails['handedOver'] = [];
  /** The calls of the machine's functions that `watching` has yet to look at. */
  readonly runs: Run[] = [];
  /** It is JSON, and what wrote it may have dropped functions without trace. */
  dropsFunctions = false;
  /** The transitions that may have had a guard. */
  readonly lostGuards: { id: ElementId; position?: Span }[] = [];

  constructor(
    readonly id: ElementId,
    readonly name: string,
    readonly tree: StateTree,
    readonly version: 4 | 5 | undefined,
    /** Functions have been lost, or have left only their names. */
    readonly isJson: boolean,
    readonly implementations: Value,
    readonly use: ContextUse,
    readonly openValues: OpenValues,
    readonly fresh: () => Unknown,
  ) {}

  get nothingLost(): string {
    return `JSON drops inline functions. No guard or action of ${this.name} is taken to be lost.`;
  }

  /** Reads a guard or some actions, and notes the place if they rely on the host. */
  watching<Result>(
    place: HostCode,
    read: () => Result,
    counts = ({ kind }: Effect): boolean => kind === 'host',
  ): Result {
    const before = this.runs.length;
    const result = read();
    if (this.runs.splice(before).some(({ effects }) => effects.some(counts))) this.hostCode.push(place);
    return result;
  }

  /** Reads code that is no action, and notes what it hands to the host. It runs only once `node` has been entered. */
  lending<Result>(node: StateNode, position: Span | undefined, read: () => Result): Result {
    const before = this.runs.length;
    const result = read();
    const effects = this.runs.slice(before).flatMap((run) => run.effects);
    const element = node.parent && this.idOf(node);
    for (const one of handedOver(this.use, effects)) this.handedOver.push({ ...one, element, position });
    return result;
  }

  /** As `watching`, for a delay, an input or the like, whose own throws are not followed either. */
  watchingValue<Result>(node: StateNode, read: () => Result): Result {
    return this.watching(this.entryOf(node), () => this.lending(node, node.span, read), isThrow);
  }

  /** Where the code runs that belongs to entering a state. */
  entryOf(node: StateNode, position = node.span): HostCode {
    return node.parent
      ? { place: 'entry', element: this.idOf(node), position }
      : { place: 'start', position };
  }

  idOf({ path }: StateNode): ElementId {
    return `${this.id}#${path.map((key) => key.replace(/[.\\]/g, '\\$&')).join('.')}`;
  }

  /** No two states of the machine have the same. */
  nameOf(node: StateNode): string {
    if (node.parent) return this.tree.uniqueName(node);
    return this.tree.hasKey(this.name) ? `${this.name} machine` : this.name;
  }

  report(
    severity: Diagnostic['severity'],
    code: string,
    message: string,
    position: Span | undefined,
    element?: ElementId,
  ): void {
    this.diagnostics.push({ severity, code, message, position: position ?? this.tree.root.span, element });
  }

  /** States how something is taken, as an assumption of the runs that come to the element. */
  omit(text: string, position: Span | undefined, element?: ElementId): void {
    this.omissions.push({ text, position, element });
  }

  /** Notes a name that is only the word for an imported constant. */
  noteGuess(value: Value | undefined, position: Span | undefined): void {
    if (value?.kind === 'unknown' && value.imported) this.missingFiles.set(value.imported.from, position);
  }

  /** The general case: a key that is not among those known is never passed over in silence. */
  checkKeys(config: Value, known: string[], element?: ElementId): void {
    for (const { key, value, span } of fieldsOf(config)) {
      if (known.includes(key) || isNothing(value)) continue;
      const text = `The key "${key}" is not read here, and is taken to change nothing.`;
      this.report('warning', 'unknown-key', text + didYouMean(key, known), span, element);
      this.omit(text, span, element);
    }
  }

  /** Whatever in it is not written out is left out. `what` begins a sentence. */
  omitUnknown(what: string, position: Span | undefined, element?: ElementId): void {
    const text = `${what} cannot be worked out from the files given. That part is left out.`;
    this.report('warning', 'not-read', `${text} Open the file that defines it too.`, position, element);
    this.omit(text, position, element);
  }
}
