import { emptyModel } from '../../model/model';

export const at = (x, y, width = 80, height = 40) => ({ bounds: { x, y, width, height } });
export const code = (text) => [{ kind: 'code', code: { text } }];
export const pseudo = (id, kind, more = {}) => ({ id, name: '', kind, ...more });

/** Each of `regions` is a list of vertices. */
export function state(id, more = {}, ...regions) {
  return {
    ...{
      id,
      name: id,
      kind: 'state',
      entry: [],
      exit: [],
      doActivity: [],
      deferred: [],
      connectionPoints: [],
    },
    regions: regions.map((vertices, index) => ({ id: `${id}.${index}`, name: '', vertices })),
    ...more,
  };
}

/** Each transition is `[source, target or targets, event, further fields]`. */
export function chart(vertices, transitions, more = {}) {
  const machine = {
    ...{
      id: 'm',
      name: 'Machine',
      kind: 'stateMachine',
      semantics: 'uml',
      connectionPoints: [],
      attributes: [],
    },
    regions: [{ id: 'top', name: '', vertices }],
    transitions: transitions.map(([source, targets, event, fields], index) => ({
      ...{ id: `t${index}`, name: '', source, targets: [targets].flat(), kind: 'external', effect: [] },
      triggers: event ? [{ kind: 'event', name: event }] : [],
      ...fields,
    })),
    ...more,
  };
  return { ...emptyModel('test'), behaviours: [machine] };
}

/** A chart of about `size` states, nested, with transitions between neighbours at any depth. */
export function randomChart(seed, size, { nesting = 0.25, placed = false } = {}) {
  let value = seed * 7919 + 13;
  const random = () => (value = (value * 48271) % 2147483647) / 2147483647;
  const below = (limit) => Math.floor(random() * limit);
  const words = [
    'start',
    'stop',
    'tick',
    'coin inserted',
    'door.opened',
    'a rather long event name that has to wrap',
  ];
  const transitions = [];
  const ids = [];
  function region(count) {
    const vertices = [];
    for (let left = count; left > 0;) {
      const id = `s${ids.length}`;
      ids.push(id);
      const inner = left > 3 && random() < nesting ? 2 + below(Math.min(left - 3, size / 3)) : 0;
      const parts = inner > 3 && random() < 0.4 ? [inner >> 1, inner - (inner >> 1)] : inner ? [inner] : [];
      const place = placed ? at((vertices.length % 4) * 150, (vertices.length >> 2) * 110) : {};
      const more = { entry: random() < 0.2 ? code('count = count + 1') : [], drawnApart: true, ...place };
      if (vertices.length > 0)
        transitions.push([vertices[Math.max(0, vertices.length - 1 - below(2))].id, id, words[below(6)]]);
      vertices.push(state(id, more, ...parts.map(region)));
      left -= inner + 1;
    }
    transitions.push([`i${vertices[0].id}`, vertices[0].id]);
    return [pseudo(`i${vertices[0].id}`, 'initial'), ...vertices];
  }
  const top = region(size);
  ids.forEach((id, index) => {
    if (random() < 0.5) transitions.push([id, ids[Math.max(0, index - below(7))], words[below(6)]]);
  });
  return chart(top, transitions);
}
