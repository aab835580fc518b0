// Just enough of Eclipse UML2's XMI to write the benchmarks' models.

export interface Transition {
  from: string;
  to: string;
  signal?: string;
  after?: string;
  guard?: string;
  effect?: string;
}

export interface Vertex {
  name: string;
  kind?: 'initial' | 'fork' | 'join';
  defers?: string;
  regions?: Region[];
}

export interface Region {
  vertices: Vertex[];
  transitions: Transition[];
}

export interface Class {
  name: string;
  /** Each is a reference to a class, or has a range such as `0..2` and starts at 0. */
  attributes?: Record<string, string>;
  machine?: Region;
}

/** For each signal that carries a value `v`, its range. */
export type SignalRanges = Record<string, string>;

function body(tag: string, type: string, text: string): string {
  return `<${tag} xmi:type="uml:${type}"><body>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</body></${tag}>`;
}

/** A region whose initial state is the first of `states`. */
export function region(states: (string | Vertex)[], transitions: Transition[], startEffect?: string): Region {
  const vertices = states.map((state) => (typeof state === 'string' ? { name: state } : state));
  const start = `start_${vertices[0].name}`;
  return {
    vertices: [{ name: start, kind: 'initial' }, ...vertices],
    transitions: [{ from: start, to: vertices[0].name, effect: startEffect }, ...transitions],
  };
}

class XmiWriter {
  /** Signals, events and types, by id. */
  readonly shared = new Map<string, string>();
  private lastId = 0;

  constructor(private readonly parameters: SignalRanges) {}

  writeClass({ name, attributes = {}, machine }: Class): string {
    const fields = Object.entries(attributes).map(([field, type]) => {
      if (type.includes('..')) this.share(type, 'PrimitiveType', `name="${type}"`);
      return `<ownedAttribute xmi:id="${name}.${field}" name="${field}" type="${type}"/>`;
    });
    const active = machine ? ` classifierBehavior="${name}.machine" isActive="true"` : '';
    const behaviour = machine
      ? `<ownedBehavior xmi:type="uml:StateMachine" xmi:id="${name}.machine" name="${name}">\n${this.writeRegion(name, machine)}</ownedBehavior>`
      : '';
    return `<packagedElement xmi:type="uml:Class" xmi:id="${name}" name="${name}"${active}>\n${fields.join('\n')}${behaviour}</packagedElement>`;
  }

  private share(id: string, type: string, attributes: string, content = ''): string {
    this.shared.set(
      id,
      `<packagedElement xmi:type="uml:${type}" xmi:id="${id}" ${attributes}>${content}</packagedElement>`,
    );
    return id;
  }

  private newId(): string {
    return `id${++this.lastId}`;
  }

  private signalEvent(name: string): string {
    const range =
      this.parameters[name] &&
      this.share(this.parameters[name], 'PrimitiveType', `name="${this.parameters[name]}"`);
    const parameter = range ? `<ownedAttribute xmi:id="signal.${name}.v" name="v" type="${range}"/>` : '';
    const signal = this.share(`signal.${name}`, 'Signal', `name="${name}"`, parameter);
    return this.share(`event.${name}`, 'SignalEvent', `signal="${signal}"`);
  }

  private eventOf({ signal, after }: Transition): string | undefined {
    if (signal) return this.signalEvent(signal);
    const time = `<when xmi:type="uml:TimeExpression"><expr xmi:type="uml:LiteralString" value="${after}"/></when>`;
    return after && this.share(this.newId(), 'TimeEvent', 'isRelative="true"', time);
  }

  private writeRegion(owner: string, { vertices, transitions }: Region): string {
    const states = vertices.map(({ name, kind, defers, regions = [] }) => {
      if (kind) return `<subvertex xmi:type="uml:Pseudostate" xmi:id="${owner}.${name}" kind="${kind}"/>`;
      const deferral = defers ? `<deferrableTrigger event="${this.signalEvent(defers)}"/>` : '';
      const inside = regions.map((inner) => this.writeRegion(owner, inner)).join('');
      return `<subvertex xmi:type="uml:State" xmi:id="${owner}.${name}" name="${name}">${deferral}${inside}</subvertex>`;
    });
    const edges = transitions.map((transition) => {
      const { from, to, guard, effect } = transition;
      const id = this.newId();
      const rule = guard
        ? `<ownedRule xmi:id="${id}.guard">${body('specification', 'OpaqueExpression', guard)}</ownedRule>`
        : '';
      const event = this.eventOf(transition);
      const label =
        (effect ? body('effect', 'OpaqueBehavior', effect) : '') +
        (event ? `<trigger event="${event}"/>` : '');
      return `<transition xmi:id="${id}" source="${owner}.${from}" target="${owner}.${to}"${rule && ` guard="${id}.guard"`}>${rule}${label}</transition>`;
    });
    return `<region xmi:id="${this.newId()}">\n${[...states, ...edges].join('\n')}\n</region>\n`;
  }
}

/** `scenario` holds `create` and `link` lines. */
export function xmi(
  name: string,
  classes: Class[],
  scenario: string[] = [],
  parameters: SignalRanges = {},
): string {
  const writer = new XmiWriter(parameters);
  const elements = classes.map((type) => writer.writeClass(type));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<uml:Model xmi:version="20131001" xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" xmi:id="model" name="${name}">`,
    ...(scenario.length > 0
      ? [`<ownedComment xmi:id="scenario"><body>${scenario.join('\n')}</body></ownedComment>`]
      : []),
    ...elements,
    ...writer.shared.values(),
    '</uml:Model>',
  ].join('\n');
}
