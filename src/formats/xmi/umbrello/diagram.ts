// Umbrello keeps behaviour only as a drawing: widgets, and lines between them.
import type { Box, Element, Note, Point } from '../../../model/element';
import { childNamed, childrenNamed, type XmlElement } from '../../xml';
import { between, centre, coordinate, distance, distanceToBox, smallest } from '../drawings/geometry';
import type { XmiFile } from '../graph';
import type { XmiReading } from '../reading';

export interface Arrow<End> extends Element {
  source: End;
  target: End;
  route?: Point[];
  labelAt?: Point;
}

const anchorType = '513';
/** How far from a line, in pixels, a free text still counts as its label. */
const labelReach = 40;

export function boxOf({ attributes }: XmlElement): Box {
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((key) => coordinate(attributes[key]));
  return { x, y, width, height };
}

export class UmbrelloDiagram {
  readonly element: Element;
  private readonly labels = new Set<XmlElement>();

  constructor(
    readonly xml: XmlElement,
    readonly file: XmiFile,
    readonly reading: XmiReading,
  ) {
    this.element = this.elementOf(xml, 'name');
  }

  widgets(...names: string[]): XmlElement[] {
    return childNamed(this.xml, 'widgets')?.children.filter(({ name }) => names.includes(name)) ?? [];
  }

  elementOf(xml: XmlElement, nameKey?: string): Element {
    const id = this.file.graph.uniqueId(xml.attributes['xmi.id'] || xml.name);
    return { id, name: (nameKey && xml.attributes[nameKey]?.trim()) || '', position: xml.position };
  }

  /** The lines between these widgets. Each one's name is its label. */
  arrows<End>(ends: Map<XmlElement, End>): Arrow<End>[] {
    const byId = new Map<string | undefined, End>();
    for (const key of ['localid', 'xmi.id'])
      for (const [widget, end] of ends) if (key in widget.attributes) byId.set(widget.attributes[key], end);
    return this.lines()
      .filter(({ attributes }) => attributes.type !== anchorType)
      .flatMap((line) => {
        const { widgetaid, widgetbid } = line.attributes;
        const [source, target] = [byId.get(widgetaid), byId.get(widgetbid)];
        if (!source || !target) {
          const message = `An arrow in "${this.element.name}" ${source ? 'leads to' : 'comes from'} "${(source ? widgetbid : widgetaid) ?? ''}", which is not a node of that diagram, so the arrow is left out. Attach it in Umbrello.`;
          this.reading.leaveOut('dangling-reference', message, line);
          return [];
        }
        const label = childrenNamed(line, 'floatingtext').find(({ attributes }) => attributes.text?.trim());
        const name = label?.attributes.text?.trim() ?? '';
        return [
          {
            ...this.elementOf(line),
            name,
            source,
            target,
            route: routeOf(line),
            labelAt: label && centre(boxOf(label)),
          },
        ];
      });
  }

  /** Authors often put a label in a free text near its line. `mayTake` says which arrows could want one. */
  adoptLooseLabels<End>(arrows: Arrow<End>[], mayTake: (arrow: Arrow<End>) => boolean): void {
    const drawn = new Map(
      arrows.filter(({ route }) => route).map((arrow) => [arrow, samplesOf(arrow.route!)]),
    );
    const offers = new Map<Arrow<End>, XmlElement[]>();
    for (const text of this.widgets('floatingtext')) {
      const words = text.attributes.text?.trim();
      if (!words || words.endsWith('?')) continue;
      const box = boxOf(text);
      const gap = (arrow: Arrow<End>): number =>
        drawn.get(arrow)!.reduce((least, point) => Math.min(least, distanceToBox(box, point)), Infinity);
      const nearest = smallest(drawn.keys(), gap);
      if (nearest && gap(nearest) <= labelReach) offers.set(nearest, [...(offers.get(nearest) ?? []), text]);
    }
    for (const [arrow, texts] of offers) {
      if (arrow.name || !mayTake(arrow)) continue;
      const samples = drawn.get(arrow)!;
      const text = smallest(texts, (one) => distance(centre(boxOf(one)), samples[samples.length >> 1]))!;
      Object.assign(arrow, { name: text.attributes.text!.trim(), labelAt: centre(boxOf(text)) });
      this.labels.add(text);
      const message = `The free text "${arrow.name}" is read as the label of the arrow beside it.`;
      this.reading.inform('loose-label', message, text, arrow.id);
      this.reading.omit({ text: message, position: text.position });
    }
  }

  notes(): Note[] {
    return this.widgets('notewidget', 'floatingtext')
      .filter((widget) => !this.labels.has(widget) && noteText(widget))
      .map((widget) => ({ text: noteText(widget), bounds: boxOf(widget) }));
  }

  /** A widget's documentation, and the notes anchored to it. */
  remarksOn(widget: XmlElement): string {
    const id = widget.attributes['xmi.id'];
    const anchors = this.lines()
      .filter(({ attributes }) => attributes.type === anchorType)
      .map(({ attributes }) => [attributes.widgetaid, attributes.widgetbid]);
    const notes = this.widgets('notewidget').filter((note) =>
      anchors.some((ends) => ends.includes(id) && ends.includes(note.attributes['xmi.id'])),
    );
    return [widget.attributes.documentation ?? '', ...notes.map(noteText)]
      .filter((text) => text.includes('spin.'))
      .join('\n');
  }

  private lines(): XmlElement[] {
    return childrenNamed(childNamed(this.xml, 'associations'), 'assocwidget');
  }
}

export function noteText({ attributes }: XmlElement): string {
  return (attributes.text || attributes.documentation || '').trim();
}

function routeOf(line: XmlElement): Point[] | undefined {
  const path = childNamed(line, 'linepath');
  const points = (name: string, prefix: string): Point[] =>
    childrenNamed(path, name).map(({ attributes }) => ({
      x: coordinate(attributes[`${prefix}x`]),
      y: coordinate(attributes[`${prefix}y`]),
    }));
  const route = [...points('startpoint', 'start'), ...points('point', ''), ...points('endpoint', 'end')];
  return route.length >= 2 ? route : undefined;
}

function samplesOf(route: Point[]): Point[] {
  return route.slice(1).flatMap((to, index) => {
    const count = Math.min(Math.ceil(distance(route[index], to) / 5), 400) + 1;
    return Array.from({ length: count + 1 }, (_, step) => between(route[index], to, step / count));
  });
}
