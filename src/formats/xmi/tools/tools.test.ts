import { describe, expect, it } from 'vitest';
import {
  arrows,
  fileOf,
  machine,
  outline,
  read,
  stateNamed,
  states,
  tag,
  transition,
  tree,
  uml1,
  uml2,
} from '../../testing/models';

const element = (...parts) => tag('packagedElement', ...parts);
const graph = (vertices, transitions = '', type = 'StateMachine') =>
  `<UML:${type} xmi.id="g"><UML:StateMachine.top><UML:CompositeState><UML:CompositeState.subvertex>${vertices}</UML:CompositeState.subvertex></UML:CompositeState></UML:StateMachine.top><UML:StateMachine.transitions>${transitions}</UML:StateMachine.transitions></UML:${type}>`;
const vertex = (type, id, attributes = '', inside = '') =>
  `<UML:${type} xmi.id="${id}" name="${id}" ${attributes}>${inside}</UML:${type}>`;
const arrow = (source, target, inside = '') =>
  `<UML:Transition xmi.id="${source}${target}" source="${source}" target="${target}">${inside}</UML:Transition>`;
const trigger = (name) =>
  `<UML:Transition.trigger><UML:SignalEvent name="${name}"/></UML:Transition.trigger>`;

describe('UML 1', () => {
  it('reads guards, action sequences and internal transitions', () => {
    const guard =
      '<UML:Transition.guard><UML:Guard><UML:Guard.expression><UML:BooleanExpression body="ok"/></UML:Guard.expression></UML:Guard></UML:Transition.guard>';
    const effect =
      '<UML:Transition.effect><UML:ActionSequence><UML:ActionSequence.action><UML:CallAction name="f()"/><UML:SendAction signal="ping"/></UML:ActionSequence.action></UML:ActionSequence></UML:Transition.effect>';
    const internal = `<UML:State.internalTransition><UML:Transition>${trigger('tick')}</UML:Transition></UML:State.internalTransition>`;
    const { first } = read(
      uml1(
        vertex('Signal', 'ping') +
          graph(
            vertex('SimpleState', 'A', '', internal) + vertex('Pseudostate', 'c', 'kind="branch"'),
            arrow('A', 'c', trigger('go') + guard + effect),
          ),
      ),
    );
    expect([arrows(first), stateNamed(first, 'c').kind]).toEqual([
      ['A > c go [ok] / f(); send ping', 'A > tick'],
      'choice',
    ]);
  });

  it('reads XMI 1.0, which spells out every name', () => {
    const [machines, core] = ['Behavioral_Elements.State_Machines', 'Foundation.Core'];
    const wrap = (name, inside) => `<${name}>${inside}</${name}>`;
    const state =
      wrap(`${machines}.State`, wrap(`${core}.ModelElement.name`, 'A')) +
      wrap(`${machines}.Pseudostate`, `<${machines}.Pseudostate.kind xmi.value="deepHistory"/>`);
    const path = ['StateMachine', 'StateMachine.top', 'CompositeState', 'CompositeState.subvertex'];
    expect(
      tree(read(uml1(path.reduceRight((inside, name) => wrap(`${machines}.${name}`, inside), state))).first),
    ).toBe('A, deepHistory');
  });

  it('reads classes, and gives a machine to its context', () => {
    const features =
      '<UML:Classifier.feature><UML:Attribute name="n" type="int"><UML:Attribute.initialValue><UML:Expression body="2"/></UML:Attribute.initialValue></UML:Attribute><UML:Operation name="go" stereotype="signal"/></UML:Classifier.feature>';
    const ends =
      '<UML:Association><UML:Association.connection><UML:AssociationEnd name="whole" type="C" aggregation="composite" isNavigable="false"/><UML:AssociationEnd name="parts" type="D" multiplicity="0..*"/></UML:Association.connection></UML:Association>';
    const others =
      vertex('Class', 'D') +
      vertex('DataType', 'int') +
      vertex('Stereotype', 'signal') +
      '<UML:Generalization child="D" parent="C"/>';
    const { classes, first } = read(
      uml1(
        vertex('Class', 'C', '', features) +
          others +
          ends +
          graph(vertex('SimpleState', 'A')).replace('>', ' context="C">'),
      ),
    );
    expect(classes).toMatchObject([
      {
        attributes: [
          { type: 'int', value: { text: '2' } },
          { name: 'parts', count: 'many', part: true },
        ],
        operations: [{ stereotypes: ['signal'] }],
      },
      { superclasses: ['C'], attributes: [] },
    ]);
    expect(first.owner).toBe('C');
  });

  it('orders messages by their predecessors', () => {
    const messages =
      vertex('Message', 'second', 'sender="b" receiver="a" predecessor="first"') +
      vertex('Message', 'first', 'sender="a" receiver="b"');
    const roles = vertex('ClassifierRole', 'a') + vertex('ClassifierRole', 'b');
    const { first } = read(
      uml1(
        roles +
          vertex('Interaction', 'I', '', `<UML:Interaction.message>${messages}</UML:Interaction.message>`),
      ),
    );
    expect(outline(first)).toBe('!first ?first !second ?second');
  });
});

describe('ArgoUML', () => {
  it('takes the layout from pgml, in a project file that wraps both', () => {
    const shape = (id, x) => `<group description="FigSimpleState[${x}, 10, 50, 40]" href="${id}"/>`;
    const edge =
      '<group description="FigTransition" href="AB"><private><argouml:pathitem/></private><path><moveto x="60" y="30"/><lineto x="200" y="30"/></path></group>';
    const model = uml1(graph(vertex('SimpleState', 'A') + vertex('SimpleState', 'B'), arrow('A', 'B')));
    const { first } = read(
      `<uml version="6">${model}<pgml name="Door">${shape('A', 10)}${shape('B', 200)}${edge}</pgml></uml>`,
    );
    expect([first.name, stateNamed(first, 'B').bounds]).toEqual([
      'Door',
      { x: 200, y: 10, width: 50, height: 40 },
    ]);
    expect(first.transitions[0].route).toEqual([
      { x: 60, y: 30 },
      { x: 200, y: 30 },
    ]);
  });
});

describe('astah*', () => {
  it('decodes names', () => {
    expect(
      tree(read(uml1(graph(vertex('SimpleState', 'a+%2B+%22%C3%A9%22+100%')), 'Jomt XMI writer')).first),
    ).toBe('a + "é" 100%');
  });
});

describe('Enterprise Architect', () => {
  const open = (body) => read(uml2(element('Package', 'P', '', body), { exporter: 'Enterprise Architect' }));

  it("takes the trigger's name for the event, a blank trigger for none, and local for external", () => {
    const triggers =
      element('Trigger', 'go', '', '<event xmi:type="uml:SignalEvent" signal="any"/>') +
      element('Signal', 'any') +
      '<packagedElement xmi:type="uml:Trigger" xmi:id="blank" name=" "><event xmi:type="uml:SignalEvent" signal="gone"/></packagedElement>';
    const { first, codes } = open(
      machine(
        states('A') +
          transition('A', 'A', '<trigger xmi:idref="go"/>', 'kind="local"') +
          transition('A', 'A', '<trigger xmi:idref="blank"/>'),
      ) + triggers,
    );
    expect([arrows(first), first.transitions[0].kind, codes]).toEqual([
      ['A > A go', 'A > A'],
      'external',
      [],
    ]);
  });

  it('gathers a machine that is drawn as a state, and the transition that leaves it', () => {
    const stray = '<transition xmi:type="uml:Transition" source="Sub" target="A"/>';
    const { first, codes } = open(
      machine(states('A') + transition('A', 'Sub')) + machine(states('X'), 'Sub') + stray,
    );
    expect([arrows(first), stateNamed(first, 'Sub').submachine, codes]).toEqual([
      ['A > Sub', 'Sub > A'],
      'Sub',
      [],
    ]);
  });

  it('gathers activities and objects that are drawn as nodes', () => {
    const flow = (source, target) =>
      `<edge xmi:type="uml:ControlFlow" source="${source}" target="${target}"/>`;
    const { first, codes } = open(
      element('Activity', 'EA_Activity1', '', tag('node', 'InitialNode', 'i') + flow('i', 'Pay')) +
        element('Activity', 'Pay') +
        element('InstanceSpecification', 'Bill') +
        flow('Pay', 'Bill'),
    );
    expect([arrows(first), first.nodes.map(({ kind }) => kind), codes]).toEqual([
      ['i > Pay', 'Pay > Bill'],
      ['initial', 'action', 'object'],
      [],
    ]);
  });

  it('reads a flat XMI 1.1 activity model of states as a nested machine', () => {
    const owner =
      '<UML:ModelElement.taggedValue><UML:TaggedValue tag="owner" value="A"/></UML:ModelElement.taggedValue>';
    const vertices =
      vertex('SimpleState', 'A') +
      vertex('SimpleState', 'B', '', owner) +
      vertex('PseudoState', 'end', 'kind="final"');
    const { first } = read(uml1(graph(vertices, arrow('B', 'end'), 'ActivityModel'), 'Enterprise Architect'));
    expect([tree(first), stateNamed(first, 'end').kind]).toEqual(['A{B}, end', 'final']);
  });
});

describe('Visual Paradigm', () => {
  it('gathers loose states even without a diagram', () => {
    const loose = element(
      'Class',
      'C',
      '',
      tag('ownedMember', 'State', 'A') + tag('ownedMember', 'Pseudostate', 'end', 'kind="final"'),
    );
    const { behaviours, first } = read(
      uml2(loose + machine(transition('A', 'end')), { exporter: 'Visual Paradigm' }),
    );
    expect([behaviours.length, first.owner, arrows(first), stateNamed(first, 'end').kind]).toEqual([
      1,
      'C',
      ['A > end'],
      'final',
    ]);
  });
});

describe('Papyrus', () => {
  it('adds up nested positions, and reads absolute bends', () => {
    const shape = (id, bounds, inside = '') =>
      `<children xmi:id="view${id}">${inside}<element href="m.uml#${id}"/><layoutConstraint ${bounds}/></children>`;
    const size = 'width="40" height="20"';
    const edge =
      '<edges source="viewA" target="viewB"><element href="m.uml#t"/><bendpoints points="[0, 0, -643984, -643984]$[130, 200, -643984, -643984]$[0, 0, -643984, -643984]"/></edges>';
    const notation = `<n:Diagram xmlns:n="http://www.eclipse.org/gmf/runtime/1.0.2/notation" measurementUnit="Pixel">${shape('M', 'x="100" y="50"', shape('A', `x="10" y="20" ${size}`) + shape('B', `x="200" y="140" ${size}`))}${edge}</n:Diagram>`;
    const { first } = read(
      fileOf(uml2(machine(states('A', 'B') + transition('A', 'B', '', 'xmi:id="t"'))), 'm.uml'),
      fileOf(notation, 'm.notation'),
    );
    expect(stateNamed(first, 'A').bounds).toEqual({ x: 110, y: 70, width: 40, height: 20 });
    expect(first.transitions[0].route).toEqual([
      { x: 130, y: 90 },
      { x: 130, y: 200 },
      { x: 300, y: 200 },
    ]);
  });
});
