import { isState, verticesOf } from '../../model/state-machine';
import { markup, type Markup, type Names } from './markup';
import type { Lose } from './write-content';
import type { Written } from './write-transitions';

const STATE_TAGS = ['state', 'parallel', 'final'];

/**
 * In UML, a transition to the history of its own region returns to the state that it has just left. SCXML remembers
 * only when the parent is left, so such a transition is pointed at that state instead.
 */
export function redirectReturns(history: Written, siblings: Written[], ids: Names, lose: Lose): void {
  for (const arrow of history.incoming) {
    const { source, transition } = arrow;
    const origin = siblings.find(
      ({ vertex }) =>
        isState(vertex) && (vertex === source.vertex || verticesOf(vertex).includes(source.vertex)),
    );
    if (!origin) continue;
    if (history.vertex.kind === 'shallowHistory') {
      arrow.targets = [origin];
    } else if (isState(source.vertex)) {
      arrow.targets = [asItWas(source, history, ids)];
      if (source !== origin)
        lose(transition, `The return through ${history.id} enters ${source.id} anew, but not ${origin.id}.`);
    } else {
      lose(
        transition,
        `SCXML remembers only when the parent is left, so ${history.id} may take its default.`,
      );
    }
  }
}

/** A target that enters the state with its inside unchanged: a deep history of its own, if it has an inside. */
function asItWas(state: Written, history: Written, ids: Names): Written {
  const { children } = state.element!;
  const first = children.find(({ tag }) => STATE_TAGS.includes(tag));
  if (!first) return state;
  const id = ids.claim(`${state.id}_as_it_was`, true);
  // SCXML demands a default, though leaving the state has always recorded something.
  const element: Markup = markup('history', { id, type: 'deep' }, [
    markup('transition', { target: first.attributes.id }),
  ]);
  children.push(element);
  return { ...history, id, element };
}
