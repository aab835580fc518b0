// Expected verdicts follow UML 2.5.1 (the clause numbers) and the execution model of PSSM 1.0.
import { describe, expect, test } from 'vitest';
import { checked } from '../../checks/testing/pipeline';
import { onEveryEngine } from '../testing/every-engine';
import { attributes, machine, model, operation, single, type } from '../testing/machines';
import { verdicts } from '../testing/plain-verdicts';

/** Nothing comes from outside. */
const closed = (subject) => ({ ...subject, classes: [...subject.classes, type('environment')] });
const signal = (name, rest = {}) => ({ id: name, name, parameters: [], ...rest });
const owned = (name, ...rest) => ({ ...machine(name, ...rest), owner: name });
/** Each of `logs` can be reached in `state`, and no other. */
const logsIn = (state, ...logs) => ({
  holds: [`in(${state}) -> ${logs.map((log) => `log == ${log}`).join(' || ')}`],
  fails: logs.map((log) => `!(in(${state}) && log == ${log})`),
});

describe('orthogonal regions (14.2.3.9.1)', () => {
  onEveryEngine(
    'their exits, effects and entries interleave',
    single('P{a1 a2 | b1 b2}', ['a1 -> a2: e / #2', 'b1 -> b2: e / #3'], { states: { a1: { exit: '#1' } } }),
    logsIn('a2', 123, 132, 312),
  );
  verdicts(
    'they are entered in any order, after their state',
    single('A P{a | Q{b | c}}', ['A -> P: go'], {
      states: { P: { entry: '#9' }, a: { entry: '#1' }, b: { entry: '#2' }, c: { entry: '#3' } },
    }),
    logsIn('P', 9123, 9132, 9213, 9231, 9312, 9321),
  );
  verdicts(
    'they are left in any order, before their state',
    single('P{a | b} B', ['P -> B: go'], {
      states: { P: { exit: '#9' }, a: { exit: '#1' }, b: { exit: '#2' } },
    }),
    logsIn('B', 129, 219),
  );
  verdicts(
    'a deep history restores them in any order',
    single('P{Q{a | b} ^h} B', ['P -> B: out / log = 0', 'B -> h: back / again = true'], {
      states: { a: { entry: '#1' }, b: { entry: '#2' } },
      data: { again: 'bool' },
    }),
    { fails: ['!(again && log == 12)', '!(again && log == 21)'] },
  );
  verdicts(
    "a choice may or may not see another region's effect or state",
    single(
      'P{a1 a2 | b ?c yes no | d1 d2}',
      [
        'a1 -> a2: e / #1',
        'b -> c: e',
        'c -> yes: [log == 1]',
        'c -> no: [else]',
        'd1 -> d2: e / if (in(a2)) seen = true',
      ],
      { data: { seen: 'bool' } },
    ),
    { fails: ['!in(yes)', '!in(no)', 'in(d2) -> seen', '!seen'] },
  );
  verdicts(
    'what they send is queued in either order',
    single('P{a1 a2 | b1 b2 | w X Y}', [
      'a1 -> a2: e / send x to this',
      'b1 -> b2: e / send y to this',
      'w -> X: x',
      'w -> Y: y',
    ]),
    { fails: ['!in(X)', '!in(Y)'] },
  );
  verdicts(
    'one that leaves through a choice never interrupts another half way',
    single('P{a ?c | b1 b2} Q', [
      'a -> c: e / #1',
      'c -> Q: [log > 0]',
      'c -> a: [else]',
      'b1 -> b2: e / #2',
    ]),
    { holds: ['in(Q) -> !in(b2) && !in(b1)', ...logsIn('Q', 1, 21).holds], fails: logsIn('Q', 1, 21).fails },
  );
  const many = (effect) => {
    const names = [...'abcdefgh'];
    const regions = names.map((name) => `${name}1 ${name}2`).join(' | ');
    return single(
      `P{${regions}}`,
      names.map((name, index) => `${name}1 -> ${name}2: e / ${effect(index)}`),
    );
  };
  verdicts(
    'any number of them may count',
    many(() => 'log = log + 1'),
    { holds: ['in(a2) -> log == 8'] },
  );
  verdicts(
    'too many orders are an assumption',
    many((index) => `log = ${index}`),
    { qualified: ['log != 1'] },
  );
  verdicts(
    'objects start in any order',
    model([
      machine('A', 's', ['init -> s: / send x to C']),
      machine('B', 's', ['init -> s: / send y to C']),
      machine('C', 'w X Y', ['w -> X: x', 'w -> Y: y']),
    ]),
    { fails: ['!in(X)', '!in(Y)'] },
  );
});

describe('pseudostates (14.2.3.7)', () => {
  verdicts(
    "a fork's first effect precedes the entry of the state, and the other may follow it",
    single('A <f P{a | b}', ['A -> f: go', 'f -> a: / #1', 'f -> b: / #2'], {
      states: { P: { entry: '#9' } },
    }),
    logsIn('P', 129, 219, 192, 291),
  );
  verdicts(
    "a join's last effect follows the exit of the state, and the other may precede it",
    single('P{a | b} >j B', ['a -> j: / #1', 'b -> j: / #2', 'j -> B'], { states: { P: { exit: '#9' } } }),
    {
      holds: logsIn('B', 912, 921, 192, 291).holds,
      fails: logsIn('B', 192, 291).fails,
      // PSSM has fired the first branch by the time that the state is exited.
      qualified: logsIn('B', 912, 921).fails,
    },
  );
  verdicts(
    "whether a join's branch fires before the others are ready is an open question",
    single('P{a | b1 b2} >j B', ['a -> j: / #1', 'b1 -> b2: go', 'b2 -> j', 'j -> B']),
    { holds: ['in(B) -> log == 1', 'G (received(go) -> F in(B))'], qualified: ['in(b1) -> log == 0'] },
  );
  verdicts(
    'a local transition from a simple state to itself leaves nothing',
    single('A', ['A => A: again'], { states: { A: { exit: '#1' } } }),
    { holds: ['log == 0'] },
  );
  verdicts(
    'an exit point waits for a triggered transition from each region',
    single(
      'P{$out a | b} B',
      ['a -> out: x / #1', 'b -> out: y / #2', 'a -> out: both', 'b -> out: both', 'out -> B'],
      {
        states: { P: { exit: '#9' } },
      },
    ),
    logsIn('B', 129, 219, 19, 29, 9),
  );
  verdicts(
    'an entry point forks into regions, if all its guards are true',
    single('A P{@way a1 a2 | b1 b2}', [
      'A -> way: go',
      'way -> a2: [log == 1]',
      'way -> b2',
      'A: set / log = 1',
    ]),
    { holds: ['in(P) -> in(a2) && in(b2) && log == 1'], fails: ['!in(P)'] },
  );
  verdicts(
    'terminate enters the states around it, and nothing runs after it',
    single('A P{!stop | b}', ['A -> P: go'], { states: { P: { entry: '#1' }, b: { entry: '#2' } } }),
    { holds: ['terminated -> !in(b) && (log == 1 || log == 12)'], fails: ['log != 1', 'log != 12'] },
  );
  verdicts(
    'whether the source of a transition to terminate is exited is an open question',
    single('A !stop', ['A -> stop: go'], { states: { A: { exit: '#1' } } }),
    { qualified: ['terminated -> log == 1'], holds: ['log < 2'] },
  );
});

describe('history (14.2.3.4.4)', () => {
  const returning = (structure, lines) =>
    verdicts(lines[0], single(structure, [...lines, 'a -> b: next / log = 1', 'O -> h: back']), {
      holds: ['log == 1 -> !in(a)'],
      fails: ['!(log == 1 && fired(back))'],
    });
  returning('P{$out a b ~h} O', ['b -> out: leave', 'out -> O']);
  returning('P{a b ?c ~h} O', ['b -> c: leave', 'c -> O']);
  returning('P{Q{a b +j} ^h} O', ['b -> j: leave', 'j -> O']);
  returning('P{a b ~h} O', ['P => h: again', 'P -> O: leave']);
  returning('P{a b ?c ~h} O', ['b -> c: again', 'c -> h', 'P -> O: leave']);
});

describe('deferral (14.2.3.4.4)', () => {
  const deferring = (lines, rest) =>
    single('P{A{a1 a2} B | c d}', ['A -> B: go', 'c -> d: e', ...lines], {
      states: { A: { defers: ['e'] } },
      ...rest,
    });
  verdicts('a transition inside the state overrides it for all regions', deferring(['a1 -> a2: e']), {
    holds: ['in(d) -> !in(a1)'],
    fails: ['!(in(a2) && in(d))'],
  });
  test('an override whose guard turns out false lets no other region take the event', async () => {
    const subject = deferring(['a1 -> a2: e [ready()]']);
    const { results } = await checked({ kind: 'model', model: subject }, ['in(d) -> !in(a1)'], {
      propertiesOnly: true,
    });
    expect(results[0].verdict).toBe('holds');
  });
  verdicts(
    'an event that its own data keeps deferred stays in its place',
    closed(
      single(
        'A B C D',
        [
          'init -> A: / send e(1) to this; send go to this; send f to this',
          'A -> D: e(n) [n == 2]',
          'A -> B: go',
          'B -> C: e',
          'B -> D: f',
        ],
        { states: { A: { defers: ['e'] } } },
      ),
    ),
    { holds: ['F in(C)'] },
  );
  verdicts(
    'a change event can be deferred',
    single('A B C', ['A: set / log = 1', 'A -> B: go [log == 1]', 'B -> C: when log == 1'], {
      states: { A: { defers: ['when log == 1'] } },
    }),
    { holds: ['G (in(B) -> F in(C))'] },
  );
});

describe('triggers (13.3.3)', () => {
  const signals = [
    signal('Alarm', { parameters: attributes({ level: '0..3' }) }),
    signal('Fire', { generals: ['Alarm'], parameters: attributes({ level: '0..3' }) }),
    signal('go'),
  ];
  const alarmed = (lines, rest) => ({
    ...closed(single('A B C D', ['init -> A: / send Fire(2) to this; send go to this', ...lines], rest)),
    signals,
  });
  verdicts("a special signal brings its general's attributes", alarmed(['A -> B: Alarm / log = level']), {
    holds: ['F (in(B) && log == 2)'],
  });
  verdicts('a property that names the general sees it', alarmed(['A -> B: Alarm']), {
    holds: ['F received(Alarm)', 'F received(Fire)'],
  });
  verdicts(
    'it is deferred with its general',
    alarmed(['A -> B: go', 'B -> C: Fire'], { states: { A: { defers: ['Alarm'] } } }),
    {
      holds: ['F in(C)'],
    },
  );
  verdicts('a trigger for it and one for its general conflict', alarmed(['A -> B: Alarm', 'A -> C: Fire']), {
    fails: ['!in(B)', '!in(C)'],
  });
  const withAny = (subject) => {
    for (const transition of subject.behaviours[0].transitions)
      transition.triggers = transition.triggers.map((one) => (one.name === 'all' ? { kind: 'any' } : one));
    return subject;
  };
  verdicts(
    '`all` leaves it to a trigger for its general, even one whose guard is false',
    withAny(alarmed(['A -> B: Alarm [false]', 'A -> C: all / log = 1', 'C -> D: go'])),
    {
      holds: ['F in(C)', '!in(D)'],
    },
  );
  verdicts(
    'a change event occurs in the step that enters the state, or before a completion that does',
    single('A B C D', ['A -> B: go / log = 1', 'B -> C', 'C -> D: when log == 1']),
    { holds: ['G (in(B) -> F in(D))'] },
  );
  verdicts(
    'whether a condition that is true already triggers is an open question',
    single('A B C', ['A: set / log = 1', 'A -> B: go [log == 1]', 'B -> C: when log == 1']),
    { qualified: ['!in(C)'] },
  );
  verdicts(
    'it is none if the state is always entered while the condition is false',
    single('A B C', ['A -> B: go', 'B: set / log = 1', 'B -> C: when log == 1']),
    { holds: ['in(C) -> log == 1'] },
  );
  verdicts(
    'whether `e(x)` stores its argument in the attribute x is an open question (13.3.4)',
    closed(single('A B', ['init -> A: / send e(3) to this', 'A -> B: e(log)'])),
    { qualified: ['F log == 3'] },
  );
});

describe('calls (14.2.3.9.1)', () => {
  const called = (user, door = machine('Door', 'free held', ['free -> held: lock / locked = true'])) =>
    model(
      [
        { ...user, owner: 'User' },
        { ...door, owner: 'Door' },
      ],
      {
        classes: [
          type('User', { door: 'Door', saw: 'bool', early: 'bool' }, { operations: [operation('ask')] }),
          type('Door', { locked: 'bool' }, { operations: [operation('lock')] }),
        ],
      },
    );
  onEveryEngine(
    'the rest of the step waits for the callee, and only whole configurations are seen',
    called(
      machine('User', 'a ?c yes no', [
        'a -> c: go / early = door.locked; door.lock()',
        'c -> yes: [door.locked]',
        'c -> no: [else]',
      ]),
    ),
    {
      holds: ['!in(no) && !early', 'in(a) || in(yes)', 'G (received(go) -> F in(yes))'],
      fails: ['!in(yes)'],
    },
  );
  verdicts(
    "the event's arguments and the other regions outlast the wait",
    closed(
      called(
        machine('User', 'P{a1 a2 | b1 b2}', [
          'init -> P: / send go(1) to this',
          'a1 -> a2: go(n) / door.lock(); saw = n == 1',
          'b1 -> b2: go',
        ]),
      ),
    ),
    { holds: ['F (saw && in(a2) && in(b2))'] },
  );
  verdicts(
    'two objects that call each other wait for ever',
    model(
      [
        owned('User', 'a b', ['a -> b: go / door.lock()', 'a: ask', 'b: ask']),
        owned('Door', 'free held', ['free -> held: lock / user.ask(); done = true']),
      ],
      {
        classes: [
          type('User', { door: 'Door' }, { operations: [operation('ask')] }),
          type('Door', { user: 'User', done: 'bool' }, { operations: [operation('lock')] }),
        ],
      },
    ),
    { holds: ['!done', '!in(b)'], fails: ['!deadlock'] },
  );
});

describe('a do behaviour (14.2.3.4.3)', () => {
  onEveryEngine(
    'can be aborted between any two statements, and starts afresh',
    single('A B C', ['A -> B: stop', 'A -> C', 'B -> A: again / log = 0'], {
      states: { A: { does: '#1; if (log == 1) { #2; #3 } #4' } },
    }),
    {
      ...logsIn('B', 0, 1, 12, 123, 1234),
      holds: [...logsIn('B', 0, 1, 12, 123, 1234).holds, 'in(C) -> log == 1234', 'G (in(A) -> F !in(A))'],
    },
  );
  verdicts(
    "interleaves with another region's",
    single('P{a .x | b .y} B', ['a -> x', 'b -> y', 'P -> B'], {
      states: { a: { does: '#1; #2' }, b: { does: '#3' } },
    }),
    logsIn('B', 123, 132, 312),
  );
});

describe('structure', () => {
  const counter = { ...attributes({ count: '0..3' })[0], static: true };
  verdicts(
    'a static attribute is shared with subclasses, and goes by the name of its class (9.4.3.2)',
    model(
      [owned('A', 'a1 a2', ['a1 -> a2: x / count++']), owned('B', 'b1 b2', ['b1 -> b2: y / Base::count++'])],
      {
        classes: [
          { ...type('Base'), abstract: true, attributes: [counter] },
          type('A', {}, { superclasses: ['Base'] }),
          type('B', {}, { superclasses: ['Base'] }),
        ],
      },
    ),
    { holds: ['in(a2) && in(b2) -> A.count == 2 && B.count == 2'] },
  );
  verdicts(
    'in UML-RT a composite state returns to where it was, and its points may have triggers',
    single('P{@way a b} O', ['way -> b: jump / log = 1', 'P -> O: leave', 'O -> P: back'], {
      profile: 'uml-rt',
    }),
    { fails: ['!in(b)'], qualified: ['log == 1 -> !in(a)'] },
  );
});
