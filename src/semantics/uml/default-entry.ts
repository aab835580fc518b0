// Entering a region that no transition leads into (UML 2.5.1, 14.2.3.4.5).
import type { StateMachine } from '../../model/state-machine';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { equals, TRUE } from '../../system/term';
import {
  ancestorsOf,
  isHistory,
  type Chart,
  type ChartNode,
  type TransitionNode,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import { chooseAmong } from '../emit/choice';
import { clashes, useAnalysis } from '../threads/uses';
import type { Decisions } from './decisions';

export interface EntryPaths {
  readonly decisions: Decisions;
  arriveAt(node: PseudoNode): Statement[];
  enter(state: StateNode): Statement[];
  /** What the transition does before it enters anything, and what entering the state alone does. */
  behavioursOf(part: TransitionNode | StateNode): Statement[];
}

/** UML ignores a history that nothing leads to. Those who sketch one, and UML-RT, mean it for every entry. */
export function impliedHistories({ instance, pseudostates }: Chart, machine: StateMachine): Set<PseudoNode> {
  const { builder } = instance;
  const usually = machine.semantics === 'sketch' || machine.profile === 'uml-rt';
  const unconnected = pseudostates.filter(
    (node) => isHistory(node) && node.incoming.length === 0 && node.region?.parent.region,
  );
  const applies = ({ element, region }: PseudoNode): boolean => {
    const { name } = region!.parent;
    const text = usually
      ? `${name} returns to the state that it was last in, whenever it is entered.`
      : `No transition leads to the history in ${name}, so it is never used.`;
    const place = { element: element.id, position: element.position };
    if (!usually) {
      const message = `${text} To return through it, end a transition on it.`;
      builder.report({ severity: 'warning', code: 'unconnected-history', message, ...place });
    }
    return (
      usually !==
      builder.otherReading({ id: `history ${element.id}`, kind: 'unconnected-history', text, ...place })
    );
  };
  return new Set(unconnected.filter(applies));
}

export class DefaultEntry {
  constructor(
    private readonly chart: Chart,
    private readonly paths: EntryPaths,
    private readonly implied: Set<PseudoNode>,
  ) {}

  enter(region: RegionNode): Statement[] {
    const history = region.pseudostates.find((node) => this.implied.has(node));
    return history ? this.paths.arriveAt(history) : this.fromInitial(region);
  }

  /** `from` is a history with nothing to return to, which must not be come to again. */
  fromInitial(region: RegionNode, from?: PseudoNode): Statement[] {
    const { parent } = region;
    const { instance } = this.chart;
    const initials = region.pseudostates.filter(
      ({ element, outgoing }) =>
        element.kind === 'initial' &&
        outgoing.some(({ targets }) => targets.length > 0 && targets[0] !== from),
    );
    const entryPoints = parent.region
      ? []
      : parent.points.filter(
          ({ element, outgoing }) =>
            element.kind === 'entryPoint' && outgoing.length > 0 && parent.regions.length === 1,
        );
    const starts = initials.length > 0 ? initials : entryPoints;
    if (starts.length === 0) return this.withoutInitial(region);
    if (starts.length === 1) return this.startAt(starts[0]);
    if (starts === initials) {
      const message = `${parent.name || 'The machine'} has several initial states, so it may start at any of them.`;
      instance.builder.readAs('several-initials', starts[1].element, message);
    }
    const { statements, variable } = chooseAmong(
      instance,
      `start of ${region.name}`,
      starts.map(() => TRUE),
    );
    return [
      ...statements,
      ...starts.flatMap((start, index) => when(equals(variable, index + 1), this.startAt(start))),
    ];
  }

  private startAt(start: PseudoNode): Statement[] {
    const { paths } = this;
    return [
      ...this.lateJunction(start),
      ...paths.decisions.passable(start).prepare,
      ...paths.arriveAt(start),
    ];
  }

  /** PSSM decides at such a junction before the step begins. That differs only if the way here changes what it reads. */
  private lateJunction(initial: PseudoNode): Statement[] {
    const junction = initial.outgoing[0].targets[0];
    const parent = initial.region?.parent;
    if (junction?.kind !== 'pseudo' || junction.element.kind !== 'junction' || !parent?.region) return [];
    const { builder, name } = this.chart.instance;
    const entered = [parent, ...ancestorsOf(parent)].filter(({ region }) => region);
    const before = new Set<ChartNode>(entered.flatMap((state) => [state, ...state.points]));
    for (const { incoming } of before)
      for (const { source } of incoming) if (source.kind === 'pseudo') before.add(source);
    const { id, position } = junction.element;
    const text = `The guards after ${junction.name} are taken to be read when ${parent.name} has been entered, and not before the step.`;
    const check = (): Statement[] => {
      const usesOf = useAnalysis(builder);
      const { prepare, value } = this.paths.decisions.passable(junction);
      const guards = usesOf([...prepare, { kind: 'if', test: value, then: [], otherwise: [] }]);
      const earlier = [...entered, ...[...before].flatMap(({ incoming }) => incoming)];
      const onlyIf = clashes(guards, usesOf(earlier.flatMap((part) => this.paths.behavioursOf(part)))).filter(
        (variable) => guards.get(variable) === 'read' && builder.variables[variable].role !== 'control',
      );
      const note = { id: `junction ${id}`, kind: 'junction', text, element: id, position };
      return onlyIf.length > 0 ? [builder.assume(name, note, { onlyIf })] : [];
    };
    return [builder.callLater(`junction ${name} ${junction.order}`, `before ${junction.name}`, check)];
  }

  private withoutInitial({ states, parent }: RegionNode): Statement[] {
    const plain = states.filter(({ element }) => element.kind === 'state');
    const first =
      plain.find(({ incoming, outgoing }) => incoming.length === 0 && outgoing.length > 0) ??
      plain.at(0) ??
      states.at(0);
    if (!first) return [];
    if (parent.element.implicit) return this.paths.enter(first);
    const { builder, name } = this.chart.instance;
    const { id, position } = parent.region ? parent.element : first.element;
    const text = `${parent.name || 'The machine'} has no initial state, so it starts in ${first.name}.`;
    builder.report({ severity: 'warning', code: 'no-initial', message: text, element: id, position });
    const note = { id: `no-initial ${first.element.id}`, kind: 'ill-formed', text, element: id, position };
    return [builder.assume(name, note), ...this.paths.enter(first)];
  }
}
