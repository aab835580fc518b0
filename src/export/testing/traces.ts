const snapshot = (name, state, queue, count) => ({
  name,
  active: [{ element: state, name: state, atomic: true }],
  attributes: count === undefined ? [] : [{ name: 'count', value: String(count[0]), changed: count[1] }],
  queue,
});

/** A timer makes the door ring the bell, which later sounds. From step 1 on it all repeats. */
export function doorbell({ door = 'door', ring = 'ring', idle = 'idle' } = {}) {
  const step = (summary, state, queue, count, ...markMeanings) => ({
    summary,
    cause: 'message',
    markMeanings: markMeanings.map((markMeaning) => ({ mark: 0, values: [], ...markMeaning })),
    objects: [snapshot(door, state, []), snapshot('bell', 'quiet', queue, count)],
    assumptions: [],
  });
  const timer = { kind: 'timedOut', object: door, label: 'after 2s' };
  const send = { kind: 'sent', object: door, event: ring, to: 'bell', values: ['2'] };
  const sound = { kind: 'sent', object: 'bell', event: 'sound', to: 'environment' };
  return {
    loopStart: 1,
    steps: [
      step('Start', idle, [], [0, false]),
      step('A press', 'held', [], [0, false], {
        kind: 'received',
        object: door,
        event: 'press',
        from: 'environment',
      }),
      step('Time is up', 'held', [ring], [0, false], timer, send),
      step(
        'The bell sounds',
        'held',
        [],
        [-1, true],
        { kind: 'received', object: 'bell', event: ring, values: ['2'] },
        sound,
      ),
    ],
  };
}
