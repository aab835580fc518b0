import type { Diagnostic } from '../../source/diagnostic';
import type { Span } from '../../source/span';
import type { Element, ElementId, Omission } from '../../model/element';
import { fileNameOf, type Reference, type XmiGraph, type XmiNode } from './graph';

interface Place {
  position?: Span;
}

/** The result of some reading, with what was left out on the way and the nodes that were looked at. */
export interface Gathered<T> {
  value: T;
  omitted: { omission: Omission; node?: XmiNode }[];
  visited: Set<XmiNode>;
}

/** What the readers share while they read one set of files. */
export class XmiReading {
  readonly diagnostics: Diagnostic[] = [];
  /** The behaviours that have content. Only these are in the Model, so only these may be referred to. */
  readonly behaviours = new Set<XmiNode>();
  /** The transitions and edges that some behaviour has dealt with. */
  readonly arrows = new Set<XmiNode>();
  /** The operations that some call event stands for. */
  readonly triggeringOperations = new Set<XmiNode>();
  private readonly said = new Set<string>();
  private omitted: Gathered<unknown>['omitted'] = [];

  constructor(private readonly graph: XmiGraph) {}

  gather<T>(read: () => T): Gathered<T> {
    const omitted = (this.omitted = []);
    const visited = (this.graph.visited = new Set());
    const value = read();
    this.omitted = [];
    this.graph.visited = undefined;
    return { value, omitted, visited };
  }

  /** Records what the behaviour or class that is being read goes without. `node` is what it belongs to. */
  omit(omission: Omission, node?: XmiNode): void {
    this.omitted.push({ omission, node });
  }

  /** A warning whose message is also an assumption of the verdicts. */
  leaveOut(code: string, message: string, place: Place, element?: ElementId): void {
    this.warn(code, message, place, element);
    this.omit({ text: message, position: place.position });
  }

  /** A constraint that is not read. The model then has more runs, and no fewer. */
  leaveOutConstraint(message: string, place: Place): void {
    this.inform('not-read', message, place);
    this.omit({ text: message, position: place.position, onlyRestricts: true });
  }

  warn(code: string, message: string, { position }: Place, element?: ElementId): void {
    this.report({ severity: 'warning', code, message, position, element });
  }

  inform(code: string, message: string, { position }: Place, element?: ElementId): void {
    this.report({ severity: 'info', code, message, position, element });
  }

  /** The nodes that a feature refers to. A reference that leads nowhere is reported and omitted, with its `consequence`. */
  follow(node: XmiNode, feature: string, consequence: string): XmiNode[] {
    for (const { xml } of node.unresolved(feature)) {
      const text = `The ${feature} of ${describe(node)} is not in the open files, so ${consequence}.`;
      this.omit({ text, position: xml.position }, node);
    }
    return this.followOrLeaveUnknown(node, feature, consequence);
  }

  /** As `follow`, where the caller puts something unknown in the place of what is missing. */
  followOrLeaveUnknown(node: XmiNode, feature: string, consequence: string): XmiNode[] {
    for (const reference of node.unresolved(feature)) {
      if (isLibrary(reference)) continue;
      const file = fileNameOf(reference.address);
      if (file && !node.file.graph.files.some(({ name }) => fileNameOf(name) === file)) {
        const message = `${node.file.name} refers to ${file}, which is missing. Open the files together.`;
        this.report(
          { severity: 'warning', code: 'missing-file', message, position: reference.xml.position },
          message,
        );
      } else {
        const cause = `The ${feature} of ${describe(node)} refers to "${reference.id}", which is not in ${file || 'the file'}`;
        this.warn(
          'dangling-reference',
          `${cause}, so ${consequence}. Correct it, or export the whole model.`,
          reference.xml,
        );
      }
    }
    return node.all(feature);
  }

  private report(diagnostic: Diagnostic, key = JSON.stringify(diagnostic)): void {
    if (!this.said.has(key)) this.diagnostics.push(diagnostic);
    this.said.add(key);
  }
}

/** Profiles and type libraries come with the modelling tool, so the user has no file to add. */
export function isLibrary({ address }: Reference): boolean {
  return /^(pathmap|https?|local):|^PROJECT-|profile\.(mdzip|xml|uml)/i.test(address);
}

export function describe(node: XmiNode): string {
  const kind = node.type.replace(/\B[A-Z]/g, ' $&').toLowerCase() || 'element';
  return node.name ? `the ${kind} "${node.name}"` : `an unnamed ${kind}`;
}

export function capitalised(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

export function elementOf(node: XmiNode): Element {
  return { id: node.nextId(), name: node.name, position: node.position };
}
