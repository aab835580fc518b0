import type { Activity } from '../model/activity';
import type { ElementId } from '../model/element';
import type { Model } from '../model/model';
import type { StateMachine } from '../model/state-machine';
import { arrange, type ArrangeOptions } from './arrange/arrange';
import { connect } from './connect/connect';
import type { Arrangement, Diagram, LayoutOptions, Plans } from './diagram';
import { activityGraph } from './graph/activity-graph';
import { isLarge } from './graph/graph';
import { graphDiagram } from './graph-diagram';
import { stateGraph } from './graph/state-graph';
import { interactionDiagram } from './sequence/interaction-diagram';

/** How far shapes are moved apart, in turn, until every label has a clear place. */
const SPREADS = [1, 1.2, 1.45, 1.8];
/** One more shortened label is better than a picture that jumps. */
const BEARABLE_IN_A_PATCH = 1;

interface Attempt {
  diagram: Diagram;
  crowded: number;
  large: boolean;
}

async function layoutGraph(
  model: Model,
  behaviour: StateMachine | Activity,
  options: LayoutOptions,
  cache: ArrangeOptions['cache'],
): Promise<Diagram> {
  const { earlier } = options;
  const attempt = async (arrangement: Arrangement, spread: number, inPlace = false): Promise<Attempt> => {
    const isActivity = behaviour.kind === 'activity';
    const graph = isActivity
      ? activityGraph(model, behaviour)
      : stateGraph(model, behaviour, options.folded ?? []);
    await arrange(graph, {
      arrangement,
      spread,
      cache,
      earlier,
      inPlace,
      direction: isActivity ? 'DOWN' : undefined,
    });
    const { shortened, colliding } = connect(graph);

    // One shortened label in ten is not worth a larger picture.
    const crowded = 4 * colliding + Math.max(0, shortened - Math.floor(graph.edges.length / 10));
    return { diagram: graphDiagram(behaviour, graph), crowded, large: isLarge(graph) };
  };
  const leastCrowded = async (arrangement: Arrangement): Promise<Attempt> => {
    let best = await attempt(arrangement, SPREADS[0]);
    for (const spread of SPREADS.slice(1)) {
      if (best.crowded === 0 || best.large) break;
      const next = await attempt(arrangement, spread);
      if (next.crowded < best.crowded) best = next;
    }
    return best;
  };

  if (earlier?.arrangement === 'automatic' && behaviour.kind === 'stateMachine') {
    const patch = await attempt(options.arrangement ?? 'author', SPREADS[0], true);
    if (patch.crowded === 0 || (patch.diagram.patched && patch.crowded <= BEARABLE_IN_A_PATCH))
      return patch.diagram;
  }
  const first = await leastCrowded(options.arrangement ?? 'author');
  const bearable = first.large ? first.diagram.links.length / 10 : 0;
  if (first.crowded <= bearable || first.diagram.arrangement === 'automatic') return first.diagram;
  const second = await leastCrowded('automatic');
  return (second.crowded < first.crowded ? second : first).diagram;
}

/** The picture of one of the model's behaviours. */
export async function layoutBehaviour(
  model: Model,
  behaviourId: ElementId,
  options: LayoutOptions = {},
): Promise<Diagram> {
  const behaviour = model.behaviours.find(({ id }) => id === behaviourId);
  if (!behaviour) throw new Error(`The model has no behaviour ${behaviourId}.`);
  if (behaviour.kind === 'interaction') return interactionDiagram(model, behaviour);
  return layoutGraph(model, behaviour, options, new Map(Object.entries(options.plans ?? {})));
}

/** What lets another page draw these behaviours without loading ELK, to the nearest half pixel. */
export async function plansOf(model: Model, behaviours: ElementId[]): Promise<Plans> {
  const plans: ArrangeOptions['cache'] = new Map();
  for (const behaviour of model.behaviours)
    if (behaviours.includes(behaviour.id) && behaviour.kind !== 'interaction')
      await layoutGraph(model, behaviour, {}, plans);
  const rounded = (_key: string, value: unknown): unknown =>
    typeof value === 'number' ? Math.round(value * 2) / 2 : value;
  return JSON.parse(JSON.stringify(Object.fromEntries(plans), rounded));
}
