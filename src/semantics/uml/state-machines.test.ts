// The clause numbers are those of UML 2.5.1.
import { onEveryEngine } from '../testing/every-engine';
import { machine, model, single } from '../testing/machines';

onEveryEngine(
  'exits go outwards, then the effect runs, then entries go inwards (14.2.3.9.6)',
  single('A{a} B{b}', ['a -> b: go / #3'], {
    states: { a: { exit: '#1' }, A: { exit: '#2' }, B: { entry: '#4' }, b: { entry: '#5' } },
  }),
  { holds: ['in(b) -> log == 12345', 'in(a) <-> in(A)', 'in(A) <-> !in(B)'], fails: ['!in(b)'] },
);

onEveryEngine(
  'an external transition leaves its source, a local one stays inside, and an internal one leaves nothing (14.2.3.8.1)',
  single('A{a b}', ['A -> b: outer [log == 0]', 'A => b: local [log == 0]', 'A: inner [log == 0] / #3'], {
    states: { A: { exit: '#2' }, a: { exit: '#1' } },
  }),
  {
    holds: [
      'fired(outer) -> log == 12',
      'fired(local) -> log == 1 && in(b)',
      'fired(inner) -> log == 3 && in(a)',
    ],
    fails: ['!fired(outer)', '!fired(local)', '!fired(inner)'],
  },
);

onEveryEngine(
  'all regions react in one step, and an inner transition wins over an outer one (14.2.3.9.4)',
  single('P{a1 a2 | b1 b2} Q', ['a1 -> a2: e', 'b1 -> b2: e', 'P -> Q: e']),
  { holds: ['in(a2) <-> in(b2)', '!in(Q) W in(a2)'], fails: ['!in(Q)'] },
);

onEveryEngine(
  'transitions that conflict are a free choice, and never fire together (14.2.3.9.3)',
  single('P{a1 | b1 b2} Q R', ['a1 -> Q: e / #1', 'a1 -> R: e / #2', 'b1 -> b2: e [log == 0] / #3']),
  { holds: ['log < 10 || log > 30'], fails: ['log != 1', 'log != 2', 'log != 3'] },
);

onEveryEngine(
  'a composite state completes when all its regions have, before any other event (14.2.3.8.3)',
  single('P{a .fa | b .fb} Q R', ['a -> fa: x', 'b -> fb: y', 'P -> Q', 'P -> R: z [in(fa) && in(fb)]']),
  { holds: ['G (in(fa) && in(fb) -> X in(Q))', '!in(R)', '!in(Q) W (in(fa) && in(fb))'], fails: ['!in(Q)'] },
);

onEveryEngine(
  'a completion event whose guard is false is lost (14.2.3.8.3)',
  single('A B', ['A -> B: [x > 0]', 'A: raise / x = 1'], { data: { x: '0..1' } }),
  { holds: ['!in(B)'], fails: ['x == 0'] },
);

onEveryEngine(
  'a choice sees the effects before it, and a junction does not (14.2.3.7)',
  single(
    'A ?c +j new old',
    [
      'A -> c: dynamic / x = 1',
      'A -> j: static / x = 1',
      'c -> new: [x == 1]',
      'c -> old: [else]',
      'j -> new: [x == 1]',
      'j -> old: [else]',
    ],
    { data: { x: '0..1' } },
  ),
  { holds: ['fired(dynamic) -> in(new)', 'fired(static) -> in(old)'], fails: ['!in(new)', '!in(old)'] },
);

onEveryEngine(
  'a junction with no open way disables the whole compound transition (14.2.3.7)',
  single('A +j B', ['A -> j: go / #1', 'j -> B: [x == 1]', 'A: set / x = 1'], { data: { x: '0..1' } }),
  { holds: ['x == 0 -> in(A) && log == 0'], fails: ['!in(B)'] },
);

onEveryEngine(
  'a cycle of choices runs to its end, and only whole configurations are seen',
  single('A ?c B', ['A -> c: go', 'c -> c: [x < 3] / x++', 'c -> B: [else]', 'A: poke [x > 0] / #1'], {
    data: { x: '0..3' },
  }),
  {
    holds: ['in(A) || in(B)', 'in(B) -> x == 3', 'G (received(go) -> F in(B))', 'log == 0'],
    fails: ['!in(B)'],
  },
);

onEveryEngine(
  'a fork enters several regions, and a join waits for them all (14.2.3.7)',
  single('A <f P{a0 a1 a2 | b0 b1 b2} >j B', [
    'A -> f: go',
    'f -> a1',
    'f -> b1',
    'a1 -> a2: x',
    'b1 -> b2: y',
    'a2 -> j',
    'b2 -> j',
    'j -> B',
  ]),
  {
    holds: ['!in(a0) && !in(b0)', '!in(B) W (in(a2) && in(b2))', 'G (in(a2) && in(b2) -> F in(B))'],
    fails: ['!in(B)'],
  },
);

onEveryEngine(
  'a join that feeds a join waits for the branches of both',
  single('P{Q{a1 a2 | b1} >inner | c1} >outer B', [
    'a1 -> a2: x',
    'a2 -> inner',
    'b1 -> inner',
    'inner -> outer',
    'c1 -> outer',
    'outer -> B',
  ]),
  { holds: ['!in(B) W in(a2)', 'G (in(a2) -> F in(B))'], fails: ['!in(B)'] },
);

onEveryEngine(
  'deep history returns to the innermost states, and shallow history only to the child (14.2.3.4.5)',
  single(
    'O P{a B{b1 b2} ~h ^d c}',
    ['O -> h: shallow', 'O -> d: deep', 'h -> c', 'd -> a', 'a -> b2: e', 'b2 -> O: leave / x = 1'],
    { data: { x: '0..1' } },
  ),
  {
    holds: [
      'fired(deep) && x == 1 -> in(b2)',
      'fired(shallow) && x == 1 -> in(b1)',
      'fired(shallow) && x == 0 -> in(c)',
      'fired(deep) && x == 0 -> in(a)',
    ],
    fails: ['!(fired(deep) && x == 1)', '!in(b1)'],
  },
);

onEveryEngine(
  'in a sketch, a history that nothing leads to applies whenever its region is entered',
  single('P{a b ~h} O', ['a -> b: e', 'P -> O: leave', 'O -> P: back'], { semantics: 'sketch' }),
  { holds: ['G (in(b) -> G !in(a))'], fails: ['G (in(b) -> G in(b))'] },
);

onEveryEngine(
  'entry and exit points order the effects around the state’s own entry and exit (14.2.3.7)',
  single(
    'A P{@enter $leave a b} B',
    ['A -> enter: go / #1', 'enter -> b: / #3', 'b -> leave: out / #4', 'leave -> B: / #6'],
    { states: { P: { entry: '#2', exit: '#5' } } },
  ),
  { holds: ['in(b) -> log == 123', 'in(B) -> log == 123456', '!in(a)'], fails: ['!in(B)'] },
);

onEveryEngine(
  'a submachine state is its machine written out, connection points included (14.2.3.4.7)',
  model([
    machine(
      'M',
      'A S{@side $quit} done aborted',
      ['A -> S: go', 'A -> side: skip', 'S -> done', 'quit -> aborted'],
      {
        states: { S: { submachine: 'Sub' }, side: { refersTo: 'Sub/late' }, quit: { refersTo: 'Sub/out' } },
      },
    ),
    machine('Sub', '@late $out s1 s2 .end', [
      'late -> s2',
      's1 -> s2: next',
      's2 -> end: finish',
      's1 -> out: abort',
    ]),
  ]),
  {
    holds: [
      'fired(go) -> in(s1)',
      'fired(skip) -> in(s2)',
      'fired(abort) -> in(aborted)',
      'G (fired(finish) -> F in(done))',
    ],
    fails: ['!in(done)', '!in(aborted)'],
  },
);

onEveryEngine(
  'terminate ends the object with no exit behaviour (14.2.3.7)',
  single('P{a !kill}', ['a -> kill: die', 'P: poke / #2', 'P -> P: again [false]'], {
    states: { P: { exit: '#1' } },
  }),
  {
    holds: ['G (fired(die) -> G (terminated && !deadlock && !fired(poke)))', 'log % 10 != 1'],
    fails: ['!terminated'],
  },
);

onEveryEngine(
  'a deferred event waits, and later ones pass it; any other unhandled event is dropped (14.2.3.4.4)',
  single(
    'A B C D',
    [
      'init -> A: / send kept to this; send lost to this; send go to this',
      'A -> B: go',
      'B -> C: kept',
      'B -> D: lost',
      'C -> D: lost',
    ],
    { states: { A: { defers: ['kept'] } } },
  ),
  { holds: ['F in(C)', '!in(D)'], fails: ['!in(B)'] },
);

onEveryEngine(
  'a do behaviour must end before completion, and stops when its state is left (14.2.3.4.3)',
  single('A B C', ['A -> B', 'A -> C: abort'], { states: { A: { does: 'x = 1' } }, data: { x: '0..1' } }),
  {
    holds: ['in(B) -> x == 1', 'G (in(C) && x == 0 -> G x == 0)', 'F (in(B) || in(C))'],
    fails: ['!in(B)', '!(in(C) && x == 0)'],
  },
);

onEveryEngine(
  'timers that start together fire by deadline, also across a chain of them',
  single('P{a1 a2 a3 | b1 b2}', ['a1 -> a2: after 1s', 'a2 -> a3: after 500ms', 'b1 -> b2: after 2s']),
  { holds: ['in(b2) -> in(a3)', 'F in(b2)'], fails: ['in(a3) -> in(b2)'] },
);

onEveryEngine(
  'timers with an outside event between their starts fire in either order',
  single('P{a0 a1 a2 | b1 b2}', ['a0 -> a1: go [in(b1)]', 'a1 -> a2: after 1s', 'b1 -> b2: after 60s']),
  { fails: ['!(in(a1) && in(b2))', '!(in(a2) && in(b1))'], holds: ['G (in(a1) -> F in(a2))'] },
);

onEveryEngine(
  'a change event occurs when its condition becomes true (13.3.3.3)',
  single(
    'P{count | low high}',
    ['count: up [x < 3] / x++', 'count: down [x > 0] / x--', 'low -> high: when x == 2'],
    { data: { x: '0..3' } },
  ),
  { holds: ['!in(high) W x == 2', 'G (x == 2 -> X in(high))'], fails: ['!in(high)'] },
);

onEveryEngine(
  'in a sketch an unlabelled transition is a free move, which waits for an inner final state',
  single('A{a .end} B C', ['a -> end', 'A -> B', 'B -> A', 'B -> C: stop'], { semantics: 'sketch' }),
  { holds: ['!in(B) W in(end)', 'F in(B)'], fails: ['!in(C)', 'F in(C)'] },
);

onEveryEngine(
  'time may pass before a free move, so the timer that it starts has no fixed place among the others',
  single('P{a0 a1 a2 | b1 b2}', ['a0 -> a1: [in(b1)]', 'a1 -> a2: after 1s', 'b1 -> b2: after 60s'], {
    semantics: 'sketch',
  }),
  { fails: ['!(in(a1) && in(b2))'], holds: ['F in(b2)'] },
);
