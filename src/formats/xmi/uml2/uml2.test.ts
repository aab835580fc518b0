import { describe, expect, it } from 'vitest';
import { exampleFiles } from '../../testing/examples';
import {
  arrows,
  behavioursOf,
  machine,
  outline,
  read,
  stateNamed,
  states,
  tag,
  transition,
  tree,
  uml2,
} from '../../testing/models';

const element = (...parts) => tag('packagedElement', ...parts);

describe('state machines', () => {
  const labelOf = (inside, attributes = '', others = '') =>
    arrows(
      read(uml2(machine(states('A', 'B') + transition('A', 'B', inside, attributes)) + others)).first,
    )[0];
  const on = (type, attributes, inside) =>
    labelOf('<trigger event="e"/>', '', element(type, 'e', attributes, inside) + element('Signal', 'ping'));

  it('reads each kind of event', () => {
    expect(on('SignalEvent', 'signal="ping"')).toBe('A > B ping');
    expect(on('SignalEvent')).toBe('A > B e');
    expect(
      on('TimeEvent', 'isRelative="true"', '<when><expr xmi:type="uml:LiteralInteger" value="5"/></when>'),
    ).toBe('A > B after 5');
    expect(on('ChangeEvent', '', '<changeExpression><body>n == 1</body></changeExpression>')).toBe(
      'A > B when n == 1',
    );
    expect(on('AnyReceiveEvent')).toBe('A > B all');
  });

  it.each([
    ['<guard><specification body="n > 1"/></guard>', 'A > B [n > 1]'],
    ['<guard><specification xmi:type="uml:LiteralBoolean"/></guard>', 'A > B [false]'],
    ['<guard><specification body=""/></guard>', 'A > B'],
    ['<ownedRule name="paid"><specification value="true"/></ownedRule>', 'A > B [paid]'],
    ['<effect name="Effect"><language>C</language><body>f();</body></effect>', 'A > B / f();'],
    ['<effect name="g();"/>', 'A > B / g();'],
    ['<effect name="Effect"/>', 'A > B'],
  ])('reads %s', (inside, label) => expect(labelOf(inside)).toBe(label));

  it('keeps a transition guarded when its guard is lost', () => {
    expect(labelOf('', 'guard="gone"')).toBe('A > B [missing guard gone]');
  });

  it.each([
    ['go [ok] / f()', 'A > B go [ok] / f()'],
    ['approve', 'A > B approve'],
    ['Transition3', 'A > B'],
    ['t1', 'A > B'],
    ['AToB', 'A > B'],
  ])('reads the name %s', (name, label) => expect(labelOf('', `name="${name}"`)).toBe(label));

  it('takes a plain name for no event where the author uses triggers', () => {
    const { first } = read(
      uml2(
        machine(
          states('A', 'B') +
            transition('A', 'B', '<trigger name="go"/>') +
            transition('B', 'A', '', 'name="back"'),
        ),
      ),
    );
    expect(arrows(first)).toEqual(['A > B go', 'B > A']);
  });

  it('merges a region that only continues the one beside it', () => {
    const start =
      tag('subvertex', 'Pseudostate', 'i') + states('A') + transition('i', 'A') + transition('A', 'B');
    const { first, codes } = read(
      uml2(machine(`${start}</region><region>${states('B')}</region><region>${states('C')}`)),
    );
    expect([tree(first), codes]).toEqual(['i, A, B | C', ['false-region']]);
  });

  it('reads behaviours, deferral and internal transitions', () => {
    const state = tag(
      'subvertex',
      'State',
      'A',
      '',
      '<entry name="a"/><doActivity name="b"/><exit name="c"/><deferrableTrigger name="late"/>',
    );
    const { first } = read(
      uml2(machine(state + transition('A', 'A', '<trigger name="tick"/>', 'kind="Internal"'))),
    );
    expect([behavioursOf(stateNamed(first, 'A')), arrows(first)]).toEqual([['a', 'b', 'c'], ['A > tick']]);
    expect(stateNamed(first, 'A').deferred).toEqual([{ kind: 'event', name: 'late' }]);
  });

  it("ties a submachine state to the machine's own points, wherever they are kept", () => {
    const user =
      tag('subvertex', 'State', 'A', 'submachine="Sub"', '<connection xmi:id="ref" exit="out"/>') +
      tag('subvertex', 'State', 'B', 'submachine="gone"');
    const { behaviours, first } = read(
      uml2(
        machine(user) +
          machine(states('X') + tag('subvertex', 'Pseudostate', 'out', 'kind="exitPoint"'), 'Sub'),
      ),
    );
    expect(stateNamed(first, 'A')).toMatchObject({
      submachine: 'Sub',
      connectionPoints: [{ kind: 'exitPoint', refersTo: 'out' }],
    });
    expect([behaviours[1].connectionPoints[0].id, stateNamed(first, 'B').insideMissing]).toEqual([
      'out',
      true,
    ]);
  });
});

describe('structure', () => {
  const withMachine = (body, options) => read(uml2(body + machine(states('A')), options));

  it('reads the classes and scenario of the interlocking', () => {
    const { classes, scenario, behaviours } = read(...exampleFiles('interlocking'));
    expect(classes[0]).toMatchObject({
      abstract: true,
      attributes: [
        { name: 'locks', type: '0..2', value: { text: '0' } },
        { type: 'Boolean', derived: true },
      ],
    });
    expect(classes[1]).toMatchObject({ superclasses: ['element'], behaviour: behaviours[0].id });
    expect(classes[4].attributes[0]).toMatchObject({ name: 'tracks', type: 'track', count: 'many' });
    expect(scenario.split('\n')).toHaveLength(17);
  });

  it('finds stereotypes in profile applications, keywords and names', () => {
    const operations =
      '<ownedOperation xmi:id="a" name="a"/><ownedOperation name="b"><eAnnotations source="keywords"><details key="send"/></eAnnotations></ownedOperation><ownedOperation name="«Signal» c"/><ownedReception signal="d"/>';
    const { classes } = withMachine(element('Class', 'C', '', operations) + element('Signal', 'd'), {
      after: '<p:Send xmlns:p="urn:p" base_Operation="a"/>',
    });
    expect(classes[0].operations.map(({ name, stereotypes }) => `${name} ${stereotypes}`)).toEqual([
      'a send',
      'b send',
      'c signal',
      'd signal',
    ]);
  });

  it('turns association ends into attributes, and links into slots', () => {
    const slot = (feature, instance) =>
      `<slot definingFeature="${feature}"><value xmi:type="uml:InstanceValue" instance="${instance}"/></slot>`;
    const { classes, instances } = withMachine(
      element('Class', 'C') +
        element('Class', 'S') +
        element(
          'Association',
          'uses',
          '',
          tag('ownedEnd', 'Property', 'server', 'type="S"') +
            tag('ownedEnd', 'Property', 'client', 'type="C"'),
        ) +
        element('InstanceSpecification', 'c', 'classifier="C"') +
        element('InstanceSpecification', 's', 'classifier="S"') +
        element(
          'InstanceSpecification',
          'link',
          'classifier="uses"',
          slot('server', 's') + slot('client', 'c'),
        ),
    );
    expect(classes.map(({ attributes }) => attributes)).toMatchObject([
      [{ name: 'server', type: 'S' }],
      [{ name: 'client', type: 'C' }],
    ]);
    expect(instances.map(({ slots }) => slots)).toMatchObject([
      [{ attribute: 'server', values: [{ text: 's' }] }],
      [{ attribute: 'client', values: [{ text: 'c' }] }],
    ]);
  });

  it('reads parts, ports and connectors', () => {
    const whole =
      tag('ownedAttribute', 'Property', 'a', 'type="P" aggregation="composite"') +
      tag('ownedAttribute', 'Port', 'outer') +
      '<ownedConnector><end role="inner" partWithPort="a"/><end role="outer"/></ownedConnector>';
    const { classes } = withMachine(
      element('Class', 'W', '', whole) + element('Class', 'P', '', tag('ownedAttribute', 'Port', 'inner')),
    );
    expect(classes[0]).toMatchObject({
      attributes: [{ part: true }, { port: true }],
      connectors: [[{ part: 'a', port: 'inner' }, { port: 'outer' }]],
    });
  });
});

describe('activities', () => {
  const node = (...parts) => tag('node', ...parts);
  const edge = (source, target, more = '') =>
    `<edge xmi:type="uml:ControlFlow" source="${source}" target="${target}" ${more}/>`;

  it('moves an edge from a pin to its action, and reads a fork with two inputs as a join', () => {
    const nodes =
      node('OpaqueAction', 'A', '', '<outputValue xmi:id="pin"/>') +
      node('OpaqueAction', 'B') +
      node('ForkNode', 'bar');
    const { first } = read(
      uml2(element('Activity', 'Act', '', nodes + edge('pin', 'bar') + edge('B', 'bar', 'name="[ok]"'))),
    );
    expect([arrows(first), first.nodes[2].kind]).toEqual([['A > bar', 'B > bar [ok]'], 'join']);
  });

  it('calls other activities, and the inside of a structured node', () => {
    const group = node(
      'StructuredActivityNode',
      'S',
      '',
      node('OpaqueAction', 'X') + node('OpaqueAction', 'Y'),
    );
    const outer = element(
      'Activity',
      'Act',
      '',
      node('CallBehaviorAction', 'C', 'behavior="Other"') + group + edge('C', 'X') + edge('X', 'Y'),
    );
    const { behaviours } = read(uml2(outer + element('Activity', 'Other', '', node('InitialNode', 'i'))));
    expect(behaviours.map(arrows)).toEqual([['C > S'], ['X > Y'], []]);
    expect(behaviours[0].nodes.map(({ callee }) => callee)).toEqual(['Other', behaviours[1].id]);
  });

  it('finds spin tags in annotations, comments and profile applications', () => {
    const tags =
      '<eAnnotations><details key="spin.process" value="P"/></eAnnotations><ownedComment><body>spin.label = end</body></ownedComment>';
    const after = '<spin:Process xmlns:spin="urn:spin" base_Activity="Act" number_of_processes="2"/>';
    const { first } = read(uml2(element('Activity', 'Act', '', tags + node('InitialNode', 'i')), { after }));
    expect(first.tags).toEqual({ 'spin.process': 'P', 'spin.label': 'end', 'spin.number_of_processes': '2' });
  });
});

describe('interactions', () => {
  const end = (id, lifeline) => `<fragment xmi:id="${id}" covered="${lifeline}"/>`;
  const message = (id) => tag('message', 'Message', id, `sendEvent="${id}!" receiveEvent="${id}?"`);
  const open = (inside) =>
    read(
      uml2(
        element(
          'Interaction',
          'I',
          '',
          tag('lifeline', 'Lifeline', 'a') + tag('lifeline', 'Lifeline', 'b') + inside,
        ),
      ),
    ).first;

  it.each([
    'alt',
    'opt',
    'loop',
    'break',
    'seq',
    'strict',
    'par',
    'critical',
    'neg',
    'assert',
    'consider',
    'ignore',
  ])('reads %s', (operator) => {
    const fragment = tag(
      'fragment',
      'CombinedFragment',
      'f',
      `interactionOperator="${operator}"`,
      `<operand>${end('m!', 'a')}${end('m?', 'b')}</operand>`,
    );
    expect(outline(open(fragment + message('m')))).toBe(`${operator}(!m ?m)`);
  });

  it('reads bounds and the messages that are considered', () => {
    expect(
      read(...exampleFiles('ticket-machine')).first.fragments[6].operands[1].fragments[0].iterations,
    ).toEqual({ min: 3, max: 3 });
    const fragment = tag(
      'fragment',
      'ConsiderIgnoreFragment',
      'f',
      'interactionOperator="ignore" message="m"',
    );
    expect(open(fragment + end('m!', 'a') + end('m?', 'b') + message('m')).fragments[0].messageNames).toEqual(
      ['m'],
    );
  });

  it('says that a time constraint is not read', () => {
    const inside =
      tag('lifeline', 'Lifeline', 'a') +
      end('m!', 'a') +
      end('m?', 'a') +
      message('m') +
      tag('ownedRule', 'DurationConstraint', 'd');
    expect(read(uml2(element('Interaction', 'I', '', inside))).codes).toEqual(['not-read']);
  });

  it('keeps messages that cross, and moves a receive behind its send', () => {
    const messages = message('m') + message('n');
    expect(outline(open(end('m!', 'a') + end('n!', 'b') + end('m?', 'b') + end('n?', 'a') + messages))).toBe(
      '!m !n ?m ?n',
    );
    expect(outline(open(end('m?', 'b') + end('n!', 'b') + end('m!', 'a') + end('n?', 'a') + messages))).toBe(
      '!m ?m !n ?n',
    );
  });
});
