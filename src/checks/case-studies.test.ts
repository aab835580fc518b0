// The verdicts are the published ones, or follow from the examples by the argument beside each.
import { describe, expect, it } from 'vitest';
import { hasSpin } from '../engines/spin/testing/built-spin';
import { example, exampleFiles, examples } from '../formats/testing/examples';
import { checked, findingsOf, sourceOf } from './testing/pipeline';

const cases = {
  // The loop through working may go on for ever, but listening can always go to stoped.
  'client-server': { verdicts: ['fails', 'holds'], findings: [] },
  // Each job holds one device and waits for the other.
  copier: { verdicts: ['holds', 'fails'], findings: ['deadlock-free', 'never-stuck'] },
  // 7 s and 4 s end before 12 s do; a press during flashing meets no transition.
  'pedestrian-crossing': { verdicts: ['holds', 'fails'], findings: [] },
  'cash-machine': { verdicts: ['fails', 'holds'], findings: [] },
  // A route locks the signal in the step that reserves it, and the point before it opens the signal.
  interlocking: { verdicts: ['fails', 'holds', 'holds'], findings: [] },
  shopping1: { verdicts: ['holds', 'holds', 'fails'], findings: ['assertion'] },
  shopping2: { verdicts: ['holds', 'holds', 'holds'], findings: [] },
  // The shop gives up after 30 s, and the bank may approve later.
  'ticket-order': { verdicts: ['holds', 'fails'], findings: [] },
  // After the third try neither `tries < 3` nor `tries > 3` is true.
  upload: {
    verdicts: ['fails', 'holds'],
    findings: ['deadlock-free', 'fires', 'fires', 'never-stuck', 'reachable'],
  },
  // The train may cross after 6 s, and the gate may need 1.2 s and 5 s.
  'level-crossing': { verdicts: ['fails', 'fails'], findings: [] },
  'ticket-machine': { verdicts: ['fails', 'holds'], findings: [] },
};

const reports = new Map();

function reportOf(id, engine = 'explicit') {
  const key = `${id} ${engine}`;
  const properties = example(id).properties.map(({ text }) => text);
  if (!reports.has(key))
    reports.set(
      key,
      checked(sourceOf(...exampleFiles(id)), properties, { engine, propertiesOnly: engine === 'spin' }),
    );
  return reports.get(key);
}

const propertiesIn = ({ results }) => results.filter(({ kind }) => kind === 'property');
const isBranchingTime = ({ subject }) => /\b(AG|EF)\b/.test(subject);

describe.each(examples)('$title', ({ id }) => {
  const { verdicts, findings } = cases[id];

  it.each(['explicit', 'symbolic'])('has its verdicts and findings on %s', async (engine) => {
    const report = await reportOf(id, engine);
    // With timers, only zones can tell what stays possible.
    const engineOf = (index) => (id === 'upload' && index === 0 ? 'explicit' : engine);
    expect(propertiesIn(report)).toMatchObject(
      verdicts.map((verdict, index) => ({ verdict, engine: engineOf(index), assumptions: [] })),
    );
    expect(
      findingsOf(report, ({ kind }) => kind !== 'property').map((finding) => finding.split(' ')[0]),
    ).toEqual(findings);
    expect(report.diagnostics).toEqual([]);
  });

  // A run of the properties alone leaves out those that the files state.
  if (example(id).properties.length === 0) return;
  it.skipIf(!hasSpin)('has its linear-time verdicts on spin', async () => {
    const results = propertiesIn(await reportOf(id, 'spin'));
    const expected = verdicts.filter((_, index) => !isBranchingTime(results[index]));
    expect(results.filter((result) => !isBranchingTime(result))).toMatchObject(
      expected.map((verdict) => ({ verdict, engine: 'spin' })),
    );
  });
});

describe('the published counterexamples', () => {
  const traceOf = async (id, index) => propertiesIn(await reportOf(id))[index].trace;
  const summaries = ({ steps }) => steps.map(({ summary }) => summary);

  it('loops through working', async () => {
    const trace = await traceOf('client-server', 0);
    expect(summaries(trace).slice(trace.loopStart).join()).toContain('working');
  });

  it('retains the card at the third errorPin', async () => {
    const steps = summaries(await traceOf('cash-machine', 0));
    expect(steps.filter((step) => /receives errorPin/.test(step))).toHaveLength(3);
    expect(steps.join()).toContain('sends retained');
  });

  it('reserves R1, opens and closes the signal, and reserves R1 again', async () => {
    const story = [
      'R1 receives reserve_route',
      'to_left',
      'set_proceed',
      'show_proceed',
      'set_stop',
      'R1 receives reserve_route',
    ];
    expect(summaries(await traceOf('interlocking', 0)).join(' ')).toMatch(new RegExp(story.join('.*')));
  });

  it('changes the address after the payment method', async () => {
    const steps = summaries(await traceOf('shopping1', 2)).join(' ');
    expect(steps).toMatch(/(Credit card|Cash on delivery).*(Mainland|Remote) address/);
  });

  it('takes the else branch, and flags the alt as a choice that no lifeline can make alone', async () => {
    const steps = summaries(await traceOf('ticket-machine', 0));
    expect(steps.filter((step) => /receives Asking_code/.test(step))).toHaveLength(4);
    expect((await reportOf('ticket-machine')).warnings.map(({ code }) => code)).toEqual(['non-local-choice']);
  });
});
