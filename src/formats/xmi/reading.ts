import type { Diagnostic } from '../../source/diagnostic';
import type { Span } from '../../source/span';
import type { Element, ElementId } from '../../model/element';
import { fileNameOf, type Reference, type XmiNode } from './graph';

interface Place {
  position?: Span;
}

/** What the readers share while they read one set of files. */
export class Reading {
  readonly diagnostics: Diagnostic[] = [];
  /** The behaviours that have content. Only these are in the Model, so only these may be referred to. */
  readonly behaviours = new Set<XmiNode>();
  /** The transitions and edges that some behaviour has dealt with. */
  readonly arrows = new Set<XmiNode>();
  private readonly said = new Set<string>();

  warn(code: string, message: string, { position }: Place, element?: ElementId): void {
    this.report({ severity: 'warning', code, message, position, element });
  }

  inform(code: string, message: string, { position }: Place, element?: ElementId): void {
    this.report({ severity: 'info', code, message, position, element });
  }

  /** The nodes that a feature refers to. A reference that leads nowhere is reported with its `consequence`. */
  follow(node: XmiNode, feature: string, consequence: string): XmiNode[] {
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

export function elementOf(node: XmiNode): Element {
  return { id: node.nextId(), name: node.name, position: node.position };
}
