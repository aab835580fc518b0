import { describe, expect, it } from 'vitest';
import { findingsOf, resultOf } from '../../checks/testing/pipeline';
import { activity, variables } from './testing/diagrams';
import { checkOf, verdictsOf } from './testing/verdicts';

const end = (kind, channel, tags = {}) => ({ kind, tags: { 'spin.channel': channel, ...tags } });
const deadlock = async (parts) => resultOf(await checkOf(parts), 'deadlock-free').verdict;

describe('channels', () => {
  const crossing = (size) =>
    [
      ['p', 'left', 'right'],
      ['q', 'right', 'left'],
    ].map(([name, out, back]) =>
      activity(name, ['start > Send > Take > end'], {
        Send: end('sendSignal', out, { 'spin.channel_buffer_size': size }),
        Take: end('acceptEvent', back),
      }),
    );

  it('deadlock when two processes both send first by rendezvous, and not with a buffer', async () => {
    expect([await deadlock(crossing('0')), await deadlock(crossing('1'))]).toEqual(['fails', 'holds']);
  });

  it.each(['explicit', 'symbolic'])('keep their order, and block when full, on %s', async (engine) => {
    const channel = {
      attributes: [
        { id: 'c', name: 'c', type: 'chan', value: { text: '[2] of { byte }' } },
        { id: 'n', name: 'n', type: 'int' },
      ],
    };
    const both = [
      activity('p', ['start > Send > end'], { Send: 'c!1; n++; c!2; n++; c!3; n++' }, channel),
      activity(
        'q',
        ['start > Idle > Take > Done > end'],
        { Take: 'c?x; c?y; c?z' },
        variables({ x: 'byte', y: 'byte', z: 'byte' }),
      ),
    ];
    const properties = [
      'in(Done) -> x == 1 && y == 2 && z == 3',
      'in(Idle) -> n <= 2',
      'in(Idle) -> n <= 1',
      'F in(Done)',
    ];
    expect(await verdictsOf(both, properties, { engine })).toEqual(['holds', 'holds', 'fails', 'holds']);
  });

  it.each(['0', '1'])(
    'take only a message that matches the constants of a receive, with a buffer of %s',
    async (size) => {
      const model = (sent) => ({
        enumerations: [{ id: 'e', name: 'Kind', literals: ['ack', 'nak'] }],
        behaviours: [
          activity('p', ['start > Send > end'], {
            Send: end('sendSignal', 'c', {
              'spin.channel_output': `${sent}, 7`,
              'spin.channel_buffer_size': size,
            }),
          }),
          activity(
            'q',
            ['start > Take > end'],
            { Take: 'c?ack(x); assert(x == 7)' },
            variables({ x: 'byte' }),
          ),
        ],
      });
      expect(findingsOf(await checkOf(model('ack')))).toEqual([]);
      expect(await deadlock(model('nak'))).toBe('fails');
    },
  );

  it('run several copies of a process, and let a server rest at an end label', async () => {
    const parts = (label) => [
      activity(
        'client',
        ['start > Ask > end'],
        { Ask: 'c!_pid' },
        { tags: { 'spin.process': 'user', 'spin.number_of_processes': '3' } },
      ),
      activity(
        'server',
        ['start > merge > Take > Add > merge'],
        {
          Take: end('acceptEvent', 'c', { 'spin.channel_input': 'id', 'spin.label': label }),
          Add: 'sum += id',
        },
        variables({ id: 'byte', sum: 'byte' }),
      ),
    ];
    expect([await deadlock(parts('end_wait')), await deadlock(parts('wait'))]).toEqual(['holds', 'fails']);
    expect(await verdictsOf(parts('wait'), ['F G (sum == 3 && in(wait) && in(user_3.end))'])).toEqual([
      'holds',
    ]);
  });

  it('take every value of its type from the environment where nobody sends', async () => {
    const lone = activity('q', ['start > Take > end'], { Take: 'c?x' }, variables({ x: '0..3' }));
    expect(await verdictsOf([lone], ['EF x == 3', 'F terminated'])).toEqual(['holds', 'fails']);
  });
});
