import { kindName, type Diagram, type Link, type Shape } from '../../diagram/diagram';
import { hull, pointBox } from '../../diagram/geometry';
import type { Box, ElementId } from '../../model/element';

export function linkExtent({ points, label }: Link): Box {
  return hull([...points.map(pointBox), ...(label ? [label.box] : [])]);
}

/** Finds a diagram's parts by their elements' ids. */
export class DiagramIndex {
  readonly shapes: Map<ElementId, Shape>;
  readonly links = new Map<ElementId, Link[]>();
  /** Internal transitions, with the states that show them. */
  private readonly lines = new Map<ElementId, { text: string; state: Shape }>();
  private readonly standIns: Map<ElementId, ElementId>;

  constructor(private readonly diagram: Diagram) {
    this.shapes = new Map(diagram.shapes.map((shape) => [shape.id, shape]));
    this.standIns = new Map(diagram.hidden.map(({ id, within }) => [id, within]));
    for (const link of diagram.links) this.links.set(link.id, [...(this.links.get(link.id) ?? []), link]);
    for (const state of diagram.shapes) {
      for (const { element, lines } of state.texts)
        if (element) this.lines.set(element, { text: lines.join(' '), state });
    }
  }

  /** The element itself, or the folded state that hides it. */
  readonly drawn = (id: ElementId): ElementId => this.standIns.get(id) ?? id;

  isContainer(id: ElementId): boolean {
    return this.shapes.get(id)?.container ?? false;
  }

  extentOf(ids: ElementId[]): Box | undefined {
    const boxes = ids.map(this.drawn).flatMap((id) => {
      const shape = this.shapes.get(id) ?? this.lines.get(id)?.state;
      if (shape?.kind === 'lifeline' || shape?.kind === 'actor')
        return { ...shape.box, height: shape.header ?? 0 };
      return shape?.box ?? this.links.get(id)?.map(linkExtent) ?? [];
    });
    return boxes.length > 0 ? hull(boxes) : undefined;
  }

  /** What to keep in view: the active elements that this step led to, or else all the innermost ones. */
  focusOf(active: ElementId[], fired: ElementId[]): ElementId[] {
    const reached = new Set(
      fired.flatMap((id) => this.links.get(id)?.map(({ target }) => target) ?? this.lines.get(id)?.state.id),
    );
    const isNew = (id: ElementId | undefined): boolean =>
      id !== undefined && (reached.has(id) || isNew(this.shapes.get(id)?.parent));
    const innermost = active
      .map(this.drawn)
      .filter((id) => (this.shapes.has(id) || this.links.has(id)) && !this.isContainer(id));
    const entered = innermost.filter((id) => isNew(id) || fired.includes(id));
    return entered.length > 0 ? entered : innermost;
  }

  /** The next or previous element in reading order: each shape, then what leaves it. */
  after(id: ElementId | undefined, offset: 1 | -1): ElementId | undefined {
    const { kind, shapes, links } = this.diagram;
    const leaving = new Map<ElementId | undefined, ElementId[]>();
    if (kind !== 'interaction')
      for (const link of links) leaving.set(link.source, [...(leaving.get(link.source) ?? []), link.id]);
    const ofShapes = shapes.flatMap((shape) => [
      shape.id,
      ...shape.texts.flatMap(({ element }) => element ?? []),
      ...(leaving.get(shape.id) ?? []),
    ]);
    const order = [...new Set([...ofShapes, ...this.links.keys()])];
    const position = id === undefined ? -1 : order.indexOf(id);
    return order.at(position < 0 ? Math.min(offset, 0) : (position + offset) % order.length);
  }

  describe(id: ElementId): string {
    const shape = this.shapes.get(id);
    if (shape)
      return [kindName(shape.kind), shape.name, shape.fold === 'folded' && '(folded)']
        .filter(Boolean)
        .join(' ');
    return this.links.get(id)?.[0].description ?? this.lines.get(id)?.text ?? '';
  }
}
