import { describe, expect, it } from 'vitest';
import { trimFiles } from '../trim';
import {
  arrows,
  behavioursOf,
  brokenPromises,
  fileOf,
  machine,
  read,
  stateNamed,
  states,
  tag,
  transition,
  tree,
  uml2,
} from '../testing/models';

const element = (...parts) => tag('packagedElement', ...parts);
const omitted = (owner) => (owner.omissions ?? []).map(({ text }) => text);

describe('what is not read', () => {
  it('is an omission of its state, even if nobody has heard of the feature', () => {
    const { first } = read(uml2(machine(tag('subvertex', 'State', 'A', 'priority="3" isLeaf="true"'))));
    expect(first.omissions).toMatchObject([{ element: 'A', text: expect.stringContaining('priority') }]);
  });

  it("is met at a transition's source, since the transition might have fired", () => {
    const { first } = read(uml2(machine(states('A', 'B') + transition('A', 'B', '', 'effect="gone"'))));
    expect(first.omissions).toMatchObject([{ element: 'A', text: expect.stringContaining('effect') }]);
  });

  it('outlives the trimming of a file for a link', async () => {
    const file = fileOf(uml2(machine(tag('subvertex', 'State', 'A', 'priority="3"'))));
    expect(omitted(read(...(await trimFiles([file]))).first)).toHaveLength(1);
  });

  it.each([
    ['OpaqueAction', '', 0],
    ['CallBehaviorAction', 'isSynchronous="true" isLocallyReentrant="false"', 0],
    ['CallBehaviorAction', 'isSynchronous="false"', 1],
    ['DestroyObjectAction', '', 1],
    ['CentralBufferNode', 'selection="A"', 1],
  ])('counts for a %s with %s', (type, attributes, count) => {
    const { first } = read(uml2(element('Activity', 'A', '', tag('node', type, 'n', attributes))));
    expect(omitted(first)).toHaveLength(count);
  });

  it('counts for an attribute only if some code names it', () => {
    const model = (guard) =>
      uml2(
        element('Class', 'C', '', tag('ownedAttribute', 'Property', 'total', 'isDerived="true"')) +
          machine(states('A') + transition('A', 'A', `<guard><specification body="${guard}"/></guard>`)),
      );
    expect(omitted(read(model('total > 0')).classes[0])).toHaveLength(1);
    expect(omitted(read(model('other > 0')).classes[0])).toHaveLength(0);
  });
});

describe('an extended state machine (UML 2.5.1, 14.3.3)', () => {
  const code = (feature, text) => `<${feature}><body>${text}</body></${feature}>`;
  const on = (event) => `<trigger name="${event}"/>`;
  const stateMachine = (id, attributes, inside) => element('StateMachine', id, attributes, inside);
  const base = stateMachine(
    'Base',
    '',
    tag('connectionPoint', 'Pseudostate', 'way', 'kind="entryPoint"') +
      tag(
        'region',
        'Region',
        'main',
        '',
        tag('subvertex', 'State', 'A', '', code('entry', 'a()') + code('exit', 'b()')) +
          states('B') +
          transition('A', 'B', on('go') + code('effect', 'c()'), 'xmi:id="t"') +
          transition('B', 'A', on('back')),
      ),
  );
  const middle = stateMachine(
    'Middle',
    'extendedStateMachine="Base"',
    `<region xmi:id="main2" extendedRegion="main">
      <subvertex xmi:type="uml:State" xmi:id="A2" redefinedState="A">${code('entry', 'd()')}</subvertex>
      ${states('C')}
      <transition redefinedTransition="t" target="C">${on('jump')}</transition>
    </region>`,
  );
  const last = stateMachine('Last', 'extendedStateMachine="Middle"', `<region>${states('D')}</region>`);
  const user = machine(tag('subvertex', 'State', 'S', 'submachine="Last"', '<connection entry="way"/>'));
  const model = read(uml2(last + middle + base + user));
  const [extension, redefinition, original] = model.behaviours;

  it('keeps what it does not redefine, and leaves the original as it was', () => {
    expect(arrows(redefinition)).toEqual(['B > A back', 'A > C go, jump / c()']);
    expect(behavioursOf(stateNamed(redefinition, 'A'))).toEqual(['d()', '', 'b()']);
    expect(arrows(original)).toEqual(['A > B go / c()', 'B > A back']);
  });

  it('has the regions that it does not extend beside its own, through any number of extensions', () => {
    expect(tree(extension)).toBe('B, A, C | D');
    expect(extension.extends).toEqual(['Middle', 'Base']);
  });

  it('is entered through an inherited entry point', () => {
    const [reference] = stateNamed(model.behaviours[3], 'S').connectionPoints;
    expect(reference.refersTo).toBe(extension.connectionPoints[0].id);
    expect(brokenPromises(model)).toEqual([]);
    expect(model.behaviours.flatMap(omitted)).toEqual([]);
  });

  it('rests on an assumption if its base is missing, and survives being its own base', () => {
    expect(omitted(read(uml2(middle)).first).join()).toContain('nothing is inherited');
    const own = stateMachine('Own', 'extendedStateMachine="Own"', `<region>${states('A')}</region>`);
    expect(tree(read(uml2(own)).first)).toBe('A');
  });
});

describe('code', () => {
  const effectOf = (inside, options) => {
    const text = uml2(machine(states('A') + transition('A', 'A', `<effect>${inside}</effect>`)), options);
    return { text, code: read(text).first.transitions[0].effect[0].code };
  };
  const bodies = (...pairs) =>
    pairs.map(([language]) => `<language>${language}</language>`).join('') +
    pairs.map(([, body]) => `<body>${body}</body>`).join('');

  it.each([
    [bodies(['English', 'count (it)'], ['Java', 'n++'])],
    [bodies(['OCL', 'n = n@pre + 1'], ['C++', 'n++'], ['English', 'count'])],
    ['<body>count it</body><body>n++;</body>'],
  ])('comes from the body that can be read in %s', (inside) => {
    const { text, code } = effectOf(inside);
    expect(code.text).toMatch(/^n\+\+/);
    expect(text.slice(code.position.from, code.position.to)).toBe(code.text);
  });

  it("is free of Visual Paradigm's escapes, and only of that tool's", () => {
    const inside = '<body>ferm\\u00e9 = true</body>';
    expect(effectOf(inside, { exporter: 'Visual Paradigm' }).code.text).toBe('fermé = true');
    expect(effectOf(inside).code.text).toBe('ferm\\u00e9 = true');
  });
});
