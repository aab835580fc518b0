import type { Link, Shape } from '../diagram/diagram';
import { framePicture } from '../diagram/frame';
import { itemsOf } from '../diagram/sequence/script';
import { layoutSequence } from '../diagram/sequence/sequence';
import type { Box, Point } from '../model/element';
import { block, xmlDocument, type Attributes, type Markup } from '../formats/xml-writer';
import { UML_NAMESPACE } from './papyrus-model';
import type { Scenario } from './scenario';

const NAMESPACES = {
  'xmlns:xmi': 'http://www.omg.org/XMI',
  'xmlns:notation': 'http://www.eclipse.org/gmf/runtime/1.0.2/notation',
  'xmlns:style': 'http://www.eclipse.org/papyrus/infra/viewpoints/policy/style',
  'xmlns:uml': UML_NAMESPACE,
};
/** The height of a lifeline's head in Papyrus. Anchors and executions are measured from below it. */
const HEAD = 30;

class NotationWriter {
  private count = 0;

  constructor(private readonly modelFile: string) {}

  view(name: string, type: string, attributes: Attributes = {}, children: Markup[] = []): Markup {
    const qualified = type.includes(':') ? type : `notation:${type}`;
    return block(name, { 'xmi:type': qualified, 'xmi:id': `view${this.count++}`, ...attributes }, children);
  }

  element(type: string, id: string, name = 'element'): Markup {
    return block(name, { 'xmi:type': `uml:${type}`, href: `${encodeURIComponent(this.modelFile)}#${id}` });
  }

  bounds(box: Partial<Box> = {}): Markup {
    return this.view(
      'layoutConstraint',
      'Bounds',
      Object.fromEntries(Object.entries(box).map(([key, value]) => [key, Math.round(value)])),
    );
  }

  shape(type: string, id: string, box: Partial<Box>, children: Markup[] = []): Markup {
    return this.view('children', 'Shape', { 'xmi:id': `${id}Shape`, type: `${type}_Shape` }, [
      ...children,
      this.element(type, id),
      this.bounds(box),
    ]);
  }

  label(type: string, children: Markup[] = []): Markup {
    return this.view('children', 'DecorationNode', { type }, children);
  }

  compartment(type: string, children: Markup[]): Markup {
    return this.view('children', 'BasicCompartment', { type }, [...children, this.bounds()]);
  }

  lifeline({ id, box }: Shape, timers: Link[], states: Shape[]): Markup {
    const executions = timers.map(({ id: timer, points: [{ y }] }) =>
      this.shape('ActionExecutionSpecification', timer, {
        x: box.width / 2 - 8,
        y: y - box.y - HEAD - 8,
        width: 16,
        height: 16,
      }),
    );
    const invariants = states.map((state) =>
      this.shape(
        'StateInvariant',
        state.id,
        { ...state.box, x: state.box.x - box.x, y: state.box.y - box.y - HEAD },
        [this.label('StateInvariant_NameLabel')],
      ),
    );
    return this.shape('Lifeline', id, box, [this.label('Lifeline_NameLabel'), ...executions, ...invariants]);
  }

  loop({ id, box }: Shape, operand: Shape): Markup {
    const guard = this.label('InteractionOperand_Guard', [
      this.element('InteractionConstraint', 'guard'),
      this.bounds({ x: 5, y: 5 }),
    ]);
    const inside = this.shape(
      'InteractionOperand',
      operand.id,
      { width: box.width - 2, height: box.height - 24 },
      [guard],
    );
    return this.shape('CombinedFragment', id, box, [
      this.compartment('CombinedFragment_SubfragmentCompartment', [inside]),
    ]);
  }

  /** An end without a lifeline is anchored on the interaction's frame, as for a lost or found message. */
  edge({ id, points }: Link, from: Shape | undefined, to: Shape | undefined, frame: Box): Markup {
    const sort = !from ? 'Found' : !to ? 'Lost' : 'Asynch';
    const anchor = (name: string, lifeline: Shape | undefined, { x, y }: Point): Markup => {
      const share = lifeline
        ? [0.5, (y - lifeline.box.y - HEAD) / (lifeline.box.height - HEAD)]
        : [x / frame.width, y / frame.height];
      return this.view(name, 'IdentityAnchor', { id: `(${share.map((part) => part.toFixed(6)).join(',')})` });
    };
    const [start, end] = [points[0], points[points.length - 1]];
    const corners = from === to ? points : [start, end];
    const bends = corners.map(
      ({ x, y }) => `[${[x - start.x, y - start.y, x - end.x, y - end.y].map(Math.round).join(', ')}]`,
    );
    const [source, target] = [from, to].map((lifeline) => `${lifeline?.id ?? 'interaction'}Shape`);
    return this.view('edges', 'Connector', { type: `Message_${sort}Edge`, source, target }, [
      this.label(`Message_${sort}NameLabel`, [this.view('layoutConstraint', 'Location', { x: 1, y: -13 })]),
      this.label(`Message_${sort}StereotypeLabel`, [
        this.view('layoutConstraint', 'Location', { x: 1, y: -33 }),
      ]),
      this.view('styles', 'FontStyle'),
      this.view('styles', 'LineStyle'),
      this.element('Message', id),
      this.view('bendpoints', 'RelativeBendpoints', { points: bends.join('$') }),
      anchor('sourceAnchor', from, start),
      anchor('targetAnchor', to, end),
    ]);
  }
}

/** The layout of the scenario in `modelFile`, as a Papyrus sequence diagram. */
export function papyrusNotation(name: string, scenario: Scenario, modelFile: string): string {
  const laid = layoutSequence({
    ...scenario,
    lifelines: scenario.lifelines.map((lifeline) => ({ ...lifeline, actor: false })),
  });
  const { shapes, links, width, height } = framePicture(laid.shapes, laid.links);
  const writer = new NotationWriter(modelFile);
  const messages = new Map(scenario.messages.map((message) => [message.id, message]));
  const lifelines = new Map(
    shapes.filter(({ kind }) => kind === 'lifeline').map((shape) => [shape.id, shape]),
  );
  const timers = links.filter(({ id }) => messages.get(id)?.timer);
  const stateOwners = new Map(
    itemsOf(scenario.fragments).flatMap((item) =>
      item.kind === 'states' ? item.states.map(({ id, lifeline }) => [id, lifeline] as const) : [],
    ),
  );
  const [loop, operand] = shapes.filter(({ container }) => container);
  const frame = { x: 0, y: 0, width: width + 20, height: height + 50 };
  const inside = [
    ...[...lifelines.values()].map((shape) =>
      writer.lifeline(
        shape,
        timers.filter(({ target }) => target === shape.id),
        shapes.filter(({ id }) => stateOwners.get(id) === shape.id),
      ),
    ),
    ...(loop ? [writer.loop(loop, operand)] : []),
  ];
  const edges = links
    .filter(({ id }) => !messages.get(id)?.timer)
    .map((link) => {
      const to = messages.get(link.id)?.waiting ? undefined : lifelines.get(link.target ?? '');
      return writer.edge(link, lifelines.get(link.source ?? ''), to, frame);
    });
  const attributes = {
    'xmi:version': '2.0',
    ...NAMESPACES,
    'xmi:id': 'diagram',
    type: 'PapyrusUMLSequenceDiagram',
    name,
    measurementUnit: 'Pixel',
  };
  return xmlDocument(
    block('notation:Diagram', attributes, [
      writer.shape('Interaction', 'interaction', frame, [
        writer.label('Interaction_NameLabel'),
        writer.compartment('Interaction_SubfragmentCompartment', inside),
      ]),
      writer.view('styles', 'StringValueStyle', {
        name: 'diagram_compatibility_version',
        stringValue: '1.2.0',
      }),
      writer.view('styles', 'DiagramStyle'),
      writer.view('styles', 'style:PapyrusViewStyle', {}, [writer.element('Model', 'model', 'owner')]),
      writer.element('Interaction', 'interaction'),
      ...edges,
    ]),
  );
}
