// From XMI to verdicts. The clause numbers are those of UML 2.5.1.
import { describe } from 'vitest';
import { read, tag, uml2 } from '../../formats/testing/models';
import { verdicts } from '../testing/plain-verdicts';

const node = (type, id, attributes, inside) => tag('node', type, id, attributes, inside);
const pin = (role, id, inside = '') => `<${role} xmi:id="${id}">${inside}</${role}>`;
const action = (id, body = '', inside = '') => node('OpaqueAction', id, '', `<body>${body}</body>${inside}`);
const value = (id, text) =>
  node('ValueSpecificationAction', id, '', `${pin('result', `${id}.out`)}<value body="${text}"/>`);
const accept = (id, event) => node('AcceptEventAction', id, '', `<trigger name="${event}"/>`);
const start = node('InitialNode', 'start');
const decision = (attributes) => node('DecisionNode', 'd', attributes);

/** `a > b` is a control flow and `a >> b` an object flow. A guard in brackets and attributes may follow. */
function flows(...lines) {
  const edge = (line) => {
    const [, source, arrow, target, guard, rest] = /^(\S+) (>+) (\S+)(?: \[(.*)\])?(.*)$/.exec(line);
    const [attributes, inside = ''] = rest.split(' | ');
    const type = arrow === '>' ? 'ControlFlow' : 'ObjectFlow';
    const guarded = guard ? `<guard body="${guard}"/>` : '';
    return `<edge xmi:type="uml:${type}" source="${source}" target="${target}"${attributes}>${guarded}${inside}</edge>`;
  };
  return lines.map(edge).join('');
}

const counter = '<ownedAttribute xmi:id="n" name="n" type="int"/>';
const types = tag('packagedElement', 'PrimitiveType', 'int');
const activity = (inside, others = '') =>
  read(uml2(types + others + tag('packagedElement', 'Activity', 'Main', '', counter + inside)));

describe('value guards (15.3.3.6)', () => {
  const branches =
    action('Zero') +
    action('One') +
    action('Other') +
    flows('d >> Zero [0]', 'd >> One [1]', 'd >> Other [else]');
  verdicts(
    'a constant takes its own edge',
    activity(value('V', '1') + decision() + branches + flows('V.out >> d')),
    {
      holds: ['F in(One)', '!in(Zero) && !in(Other)'],
    },
  );
  verdicts(
    'a token keeps the value that it was given',
    activity(
      start +
        value('V', 'n') +
        action('Change', 'n = 1') +
        node('MergeNode', 'm') +
        decision('decisionInputFlow="asked"') +
        branches +
        flows('start > V', 'V > Change', 'Change > d', 'V.out >> m', 'm >> d xmi:id="asked"'),
    ),
    { holds: ['F in(Zero)', '!in(One)', 'in(Zero) -> n == 1'] },
  );
  verdicts(
    'an unknown value may take any edge',
    activity(action('Ask', '', pin('outputValue', 'answer')) + decision() + branches + flows('answer >> d')),
    { qualified: ['!in(Zero)', '!in(One)', '!in(Other)'] },
  );
  verdicts(
    '`false` is a value too',
    activity(
      value('V', 'false') +
        decision() +
        action('Yes') +
        action('No') +
        flows('V.out >> d', 'd >> Yes [true]', 'd >> No [false]'),
    ),
    { holds: ['F in(No)', '!in(Yes)'] },
  );
});

describe('pins and weights (15.2.3.3)', () => {
  const maker = (id) => action(id, 'n++', pin('outputValue', `${id}.out`));
  const user = (id, inside) => action(id, '', pin('inputValue', `${id}.in`, inside));
  const two = start + node('ForkNode', 'f') + maker('A') + maker('B') + flows('start > f', 'f > A', 'f > B');
  const shelf = node('CentralBufferNode', 'shelf') + flows('A.out >> shelf', 'B.out >> shelf');
  const bounds = '<lowerValue value="2"/><upperValue value="2"/>';
  for (const [name, inside, weight] of [
    ['a weight', '', ' | <weight value="2"/>'],
    ["a pin's multiplicity", bounds, ''],
  ]) {
    verdicts(
      `${name} of 2 waits for both tokens`,
      activity(two + shelf + user('Use', inside) + flows(`shelf >> Use.in${weight}`)),
      {
        holds: ['in(Use) -> n == 2', 'F in(Use)'],
      },
    );
  }
  verdicts(
    'edges into one pin are alternatives',
    activity(two + user('Use') + flows('A.out >> Use.in', 'B.out >> Use.in')),
    {
      fails: ['in(Use) -> n == 2'],
    },
  );
  verdicts(
    'edges from one pin compete',
    activity(maker('A') + user('X') + user('Y') + flows('A.out >> X.in', 'A.out >> Y.in')),
    {
      holds: ['G (in(X) -> G !in(Y))'],
      fails: ['!in(X)', '!in(Y)'],
    },
  );
  verdicts(
    "a structured node's pins feed its inside, and wait for it (16.11.3)",
    activity(
      start +
        maker('A') +
        user('After') +
        flows('start > A', 'A.out >> S.in', 'S.out >> After.in') +
        tag(
          'structuredNode',
          'StructuredActivityNode',
          'S',
          '',
          pin('structuredNodeInput', 'S.in') +
            pin('structuredNodeOutput', 'S.out') +
            action('Inner', 'n++', pin('inputValue', 'Inner.in') + pin('outputValue', 'Inner.out')) +
            flows('S.in >> Inner.in', 'Inner.out >> S.out'),
        ),
    ),
    { holds: ['F in(After)', 'in(After) -> n == 2', 'n <= 2'] },
  );
});

verdicts(
  'whether an action takes two waiting control tokens as one is an open question',
  activity(
    start +
      node('ForkNode', 'f') +
      action('A') +
      action('B') +
      node('MergeNode', 'm') +
      action('Count', 'n = n + 1') +
      flows('start > f', 'f > A', 'f > B', 'A > m', 'B > m', 'm > Count'),
  ),
  { holds: ['F n > 0'], fails: ['n < 2'], qualified: ['F n == 2'] },
);

describe('an interruptible region (15.6.3.2)', () => {
  const region = tag('group', 'InterruptibleActivityRegion', 'R', 'node="Work Pay Cancel"');
  verdicts(
    'is listened to once it is entered, and emptied by its interrupting edge',
    activity(
      start +
        region +
        action('Before') +
        action('Work', 'n = 1') +
        accept('Pay', 'pay') +
        action('Ship') +
        accept('Cancel', 'cancel') +
        action('Undo') +
        flows('start > Before', 'Before > Work', 'Work > Pay', 'Pay > Ship', 'Cancel > Undo interrupts="R"'),
    ),
    {
      holds: ['in(Undo) -> n == 1', 'G (in(Undo) -> G (!in(Work) && !in(Pay)))'],
      fails: ['!in(Undo)', '!in(Ship)'],
    },
  );
  verdicts(
    'is assumed not to abort an action between its statements',
    activity(
      start +
        region +
        action('Work', 'n = 1; n = 2') +
        accept('Pay', 'pay') +
        accept('Cancel', 'cancel') +
        action('Undo') +
        flows('start > Work', 'Work > Pay', 'Cancel > Undo interrupts="R"'),
    ),
    { qualified: ['n != 1'] },
  );
});

describe('an exception handler (15.5.3.2)', () => {
  const errors =
    tag('packagedElement', 'Class', 'Error') +
    tag('packagedElement', 'Class', 'Timeout', '', '<generalization general="Error"/>') +
    tag('packagedElement', 'Class', 'Jam');
  const raising = (caught) =>
    activity(
      start +
        action('Mend', 'n = n * 2') +
        action('After') +
        flows('start > S', 'S > After') +
        tag(
          'structuredNode',
          'StructuredActivityNode',
          'S',
          '',
          `<handler handlerBody="Mend" exceptionType="${caught}"/>` +
            action('First', 'n = 1', pin('outputValue', 'problem')) +
            action('Never', 'n = 7') +
            node('RaiseExceptionAction', 'Throw', '', '<exception xmi:id="thrown" type="Timeout"/>') +
            flows('problem >> thrown', 'Throw > Never'),
        ),
      errors,
    );
  verdicts('takes an exception of its type, and the flow goes on', raising('Error'), {
    holds: ['F in(After)', 'in(After) -> n == 2', '!in(Never)'],
  });
  verdicts('lets any other end the activity', raising('Jam'), {
    holds: ['!in(Mend) && !in(After) && !in(Never)', 'F terminated'],
  });
  verdicts(
    'may run for an action whose inside is not known, and never otherwise',
    activity(
      start +
        action('Try', '', '<handler handlerBody="Mend"/>') +
        action('Mend', 'n = 1') +
        action('After') +
        flows('start > Try', 'Try > After'),
    ),
    { holds: ['F in(After)', '!in(Mend) W in(Try)'], qualified: ['n == 0'] },
  );
});

verdicts(
  'a weight that is not a number is an assumption',
  activity(start + action('A') + flows('start > A | <weight body="all that are left"/>')),
  { qualified: ['F in(A)'] },
);

verdicts(
  "a file with only an operation's body is checked",
  read(
    uml2(
      tag(
        'packagedElement',
        'Class',
        'C',
        '',
        tag('ownedOperation', 'Operation', 'run', 'method="Body"') +
          tag('ownedBehavior', 'Activity', 'Body', '', start + action('A') + flows('start > A')),
      ),
    ),
  ),
  { holds: ['F in(A)'] },
);
