// Compound transitions (UML 2.5.1, 14.2.3.8.4): the way from a state through pseudostates to the next states.
import { triggerLabel } from '../../model/labels';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, equals, FALSE, not, or, TRUE, type Term } from '../../system/term';
import { Configuration, describeLink, type ConfigurationRules } from '../chart/configuration';
import {
  ancestorsOf,
  contains,
  isHistory,
  parentOf,
  regionTowards,
  type Chart,
  type ChartNode,
  type Link,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import { compileActions } from '../data/actions';
import { certain, conjunction, isFree, type Condition } from '../data/condition';
import { compileGuard, isElse } from '../data/guards';
import type { Scope } from '../data/scope';
import type { SystemBuilder } from '../emit/builder';
import { chooseAmong } from '../emit/choice';
import type { CodeSite } from '../facts/solver';
import { entryOf } from '../maps';
import type { ObjectInstance } from '../objects/instance';
import { isFork } from './compounds';
import { loopHeadsOf } from './loop-heads';

interface Decision {
  /** Picks the way on. Its value is false when there is none. */
  condition: Condition;
  /** Takes the way that was picked. */
  taken: (link: Link) => Term;
}

export interface PathRules extends Pick<ConfigurationRules, 'onEntry' | 'onExit'> {
  scopeOf(link: Link): Scope;
  /** Ends the object's life. */
  terminate(): Statement[];
}

/** The innermost region that holds all the nodes. A connection point counts as its state. */
export function commonRegion(nodes: ChartNode[]): RegionNode | undefined {
  const inside = (region: RegionNode, node: ChartNode): boolean =>
    regionTowards(region.parent, node) === region;
  return [nodes[0], ...ancestorsOf(nodes[0])]
    .map(({ region }) => region)
    .find((region) => region && nodes.every((node) => inside(region, node)));
}

/** Opens the guards that might have been true, where the free choices left no way out. */
export function withWayOut(conditions: Condition[]): Term[] {
  const none = not(anyOf(conditions.map(({ value }) => value)));
  return conditions.map((condition) =>
    isFree(condition) ? or(condition.value, and(none, condition.may, not(condition.must))) : condition.value,
  );
}

export class Paths {
  readonly configuration: Configuration;
  /** A step that comes to one of these pseudostates stops, and a further command goes on from there. */
  readonly loopHeads = new Map<PseudoNode, number>();
  private readonly instance: ObjectInstance;
  private readonly builder: SystemBuilder;
  private readonly decisions = new Map<PseudoNode, Decision>();

  constructor(
    private readonly chart: Chart,
    private readonly rules: PathRules,
  ) {
    const instance = (this.instance = chart.instance);
    this.builder = instance.builder;
    const leaves = ({ source, targets }: Link): boolean =>
      source.kind === 'pseudo' &&
      !!source.region &&
      targets.some(
        (target) => !contains(source.region!.parent, target) || target.element.kind === 'exitPoint',
      );
    this.configuration = new Configuration(chart, {
      ...rules,
      enterByDefault: (region) => this.enterByDefault(region),
      arriveAt: (pseudostate) => this.arriveAt(pseudostate),
      remembers: ({ element }) => element.kind !== 'final',
      entryMayLeave: chart.links.some(leaves),
    });
    for (const node of loopHeadsOf(chart)) {
      this.loopHeads.set(node, this.builder.flag(instance.name, `is at ${node.name}`));
    }
  }

  /** The effects of all transitions, and the guards of those that leave a pseudostate. */
  codeSites(): CodeSite[] {
    return this.chart.links.map((link) => () => {
      compileActions(link.element.effect, this.rules.scopeOf(link));
      if (link.source.kind === 'pseudo') this.guardOf(link, link.source);
    });
  }

  /** Marks a transition as fired and runs its effect. */
  effect(link: Link): Statement {
    return this.builder.call(`effect ${this.instance.name} ${link.order}`, describeLink(link), () => [
      { kind: 'mark', mark: this.configuration.firedMark(link) },
      ...compileActions(link.element.effect, this.rules.scopeOf(link)),
    ]);
  }

  /** Leaves the sources, runs the effects and enters the targets. */
  travel(sources: ChartNode[], effects: Statement[], targets: ChartNode[], local = false): Statement[] {
    const { configuration, chart } = this;
    const [[source], [target]] = [sources, targets];
    if (target.element.kind === 'terminate') return [...effects, ...this.rules.terminate()];
    if (
      source.kind === 'pseudo' &&
      source.element.kind === 'entryPoint' &&
      source.owner &&
      targets.every((node) => node !== source.owner && contains(source.owner!, node))
    ) {
      return [...effects, ...configuration.enterInside(source.owner, targets)];
    }
    if (
      target.kind === 'pseudo' &&
      target.element.kind === 'exitPoint' &&
      target.owner &&
      contains(target.owner, source)
    ) {
      const { owner } = target;
      const inner = [source, ...ancestorsOf(source)].find(({ region }) => region?.parent === owner);
      const leaveSource = inner?.kind === 'state' ? [configuration.exit(inner)] : [];
      return [
        ...leaveSource,
        ...effects,
        ...(owner.region ? [configuration.exit(owner), ...this.arriveAt(target)] : this.rules.terminate()),
      ];
    }
    if (local && source.kind === 'state') {
      const region = contains(source, target) ? regionTowards(source, target) : undefined;
      if (region)
        return [configuration.exitRegion(region), ...effects, ...configuration.enterRegion(region, targets)];
      if (target.kind === 'state' && target.regions.length > 0 && contains(target, source)) {
        return [...configuration.exitInside(target), ...effects, ...configuration.enterInside(target, [])];
      }
    }
    const region = commonRegion([...sources, ...targets]);
    if (!region)
      return [
        ...configuration.exitInside(chart.root),
        ...effects,
        ...configuration.enterInside(chart.root, targets),
      ];
    // At an exit point its state has been left already.
    const origin =
      source.element.kind === 'exitPoint' && parentOf(source)?.region === region
        ? source
        : [source, ...ancestorsOf(source)].find((node) => node.region === region)!;
    const remember =
      origin.kind === 'state' && target.kind === 'pseudo' && isHistory(target) && target.region === region
        ? configuration.record(target)
        : [];
    return [
      ...remember,
      ...(origin.kind === 'state' ? [configuration.exit(origin)] : []),
      ...effects,
      ...configuration.enterRegion(region, targets),
    ];
  }

  /** Whether a transition into this vertex can go on. A junction decides before anything is left. */
  passable(node: ChartNode | undefined): Condition {
    return node?.kind === 'pseudo' && this.decidesEarly(node) ? this.decision(node).condition : certain(TRUE);
  }

  private decidesEarly(node: PseudoNode): boolean {
    const { kind } = node.element;
    const early = kind === 'junction' || kind === 'join' || kind === 'entryPoint' || kind === 'exitPoint';
    return early && node.outgoing.length > 0 && !this.loopHeads.has(node) && !isFork(node);
  }

  private decision(node: PseudoNode): Decision {
    return entryOf(this.decisions, node, () =>
      this.decide(node, `decide ${this.instance.name} ${node.order}`),
    );
  }

  private guardOf(link: Link, node: PseudoNode): Condition {
    const { guard, triggers, position } = link.element;
    const isBranch =
      node.element.kind !== 'join' && node.element.kind !== 'initial' && node.outgoing.length > 1;
    const label = triggers.map(triggerLabel).join(', ');
    if (label && node.element.kind !== 'join') {
      const reading = isBranch && !guard ? 'It is read as a guard.' : 'It is ignored.';
      this.builder.readAs(
        'trigger-after-pseudostate',
        link.element,
        `A transition from ${node.name} cannot wait for "${label}". ${reading}`,
      );
    }
    const code = guard ?? (isBranch && label ? { text: label, position } : undefined);
    return compileGuard(code, this.rules.scopeOf(link), { kept: true, at: `${node.order}` });
  }

  private decide(node: PseudoNode, key: string): Decision {
    const isFallback = ({ element }: Link): boolean =>
      isElse(element.guard) ||
      (!element.guard && element.triggers.some((trigger) => isElse({ text: triggerLabel(trigger) })));
    const links = node.outgoing.filter(({ targets }) => targets.length > 0);
    const [guarded, fallbacks] = [links.filter((link) => !isFallback(link)), links.filter(isFallback)];
    const guards = guarded.map((link) => this.guardOf(link, node));
    const onward = [...guarded, ...fallbacks].map(({ targets }) => this.passable(targets[0]));
    const conditions = guards.map((guard, index) => conjunction([guard, onward[index]]));
    if (links.length === 1 && guarded.length === 1 && conditions[0].prepare.length === 0) {
      return { condition: conditions[0], taken: () => TRUE };
    }

    const nothingElse = {
      prepare: [],
      value: not(anyOf(guards.map(({ value }) => value))),
      may: not(anyOf(guards.map(({ must }) => must))),
      must: not(anyOf(guards.map(({ may }) => may))),
    };
    conditions.push(
      ...fallbacks.map((_, index) => conjunction([nothingElse, onward[guarded.length + index]])),
    );
    const open = fallbacks.length > 0 ? conditions.map(({ value }) => value) : withWayOut(conditions);
    const { statements, variable } = chooseAmong(this.instance, `way from ${node.name}`, open);
    const call = this.builder.call(key, `decide at ${node.name}`, () => [
      ...conditions.flatMap(({ prepare }) => prepare),
      ...statements,
    ]);
    const may =
      fallbacks.length > 0 && onward.every(({ must }) => must === TRUE)
        ? TRUE
        : anyOf(conditions.map((condition) => condition.may));
    const ordered = [...guarded, ...fallbacks];
    return {
      condition: { prepare: [call], value: not(equals(variable, 0)), may, must: may },
      taken: (link) => (ordered.includes(link) ? equals(variable, ordered.indexOf(link) + 1) : FALSE),
    };
  }

  arriveAt(node: PseudoNode): Statement[] {
    const head = this.loopHeads.get(node);
    return head === undefined ? this.leave(node) : [assign(head, TRUE)];
  }

  leave(node: PseudoNode): Statement[] {
    const key = `leave ${this.instance.name} ${node.order}`;
    return [this.builder.call(key, `from ${node.name}`, () => this.onward(node))];
  }

  private onward(node: PseudoNode): Statement[] {
    const { configuration } = this;
    if (node.element.kind === 'terminate') return this.rules.terminate();
    if (isHistory(node)) {
      const region = node.region ?? node.owner!.regions.at(0);
      const otherwise =
        node.outgoing.length > 0 ? this.branch(node) : region ? this.initialEntry(region, node) : [];
      return configuration.restore(node, otherwise);
    }
    if (node.element.kind === 'entryPoint' && node.outgoing.length === 0 && node.owner)
      return configuration.enterInside(node.owner, []);
    if (!isFork(node)) return this.branch(node);
    const targets = node.outgoing
      .flatMap((link) => link.targets)
      .filter(({ element }) => element.kind !== 'join');
    const plans = targets.flatMap((target) => this.passable(target).prepare);
    return [
      ...plans,
      ...this.travel(
        [node],
        node.outgoing.map((link) => this.effect(link)),
        targets,
      ),
    ];
  }

  private branch(node: PseudoNode): Statement[] {
    const { condition, taken } = this.decision(node);
    const { element, name } = node;
    const early = this.decidesEarly(node);
    const ways = node.outgoing.filter(({ targets }) => targets.length > 0);
    // A chain, because a way may come by here again and decide anew.
    const go = ways.reduceRight<Statement[]>(
      (otherwise, link) =>
        when(taken(link), this.travel([node], [this.effect(link)], link.targets), otherwise),
      [],
    );
    if (early || condition.value === TRUE) return go;
    if (condition.may === TRUE) return [...condition.prepare, ...go];
    const failure = this.builder.mark({
      kind: 'assertion',
      object: this.instance.name,
      code: 'no-way-out',
      subject: `There is always a way out of ${name}`,
      element: element.id,
      position: element.position,
    });
    return [...condition.prepare, ...when(condition.value, go, [failure, ...this.rules.terminate()])];
  }

  private enterByDefault(region: RegionNode): Statement[] {
    const history = region.pseudostates.find((node) => isHistory(node) && node.incoming.length === 0);
    if (!history || !region.parent.region) return this.initialEntry(region);
    const unused = this.builder.otherReading({
      id: `history ${history.element.id}`,
      kind: 'unconnected-history',
      text: `No transition leads to the history in ${region.parent.name}, so it applies whenever ${region.parent.name} is entered.`,
      element: history.element.id,
      position: history.element.position,
    });
    return unused ? this.initialEntry(region) : this.arriveAt(history);
  }

  /** `from` is a history with nothing to return to, which must not be come to again. */
  private initialEntry(region: RegionNode, from?: PseudoNode): Statement[] {
    const { parent } = region;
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
    if (starts.length === 1) return [...this.passable(starts[0]).prepare, ...this.arriveAt(starts[0])];
    if (starts.length > 1) {
      if (starts === initials)
        this.builder.readAs(
          'several-initials',
          starts[1].element,
          `${parent.name || 'The machine'} has several initial states, so it may start at any of them.`,
        );
      const { statements, variable } = chooseAmong(
        this.instance,
        `start of ${region.name}`,
        starts.map(() => TRUE),
      );
      return [
        ...statements,
        ...starts.flatMap((start, index) =>
          when(equals(variable, index + 1), [...this.passable(start).prepare, ...this.arriveAt(start)]),
        ),
      ];
    }
    const first = this.likelyStart(region);
    if (!first) return [];
    if (!parent.element.implicit)
      this.builder.readAs(
        'no-initial',
        parent.region ? parent.element : first.element,
        `${parent.name || 'The machine'} has no initial state, so it starts in ${first.name}.`,
      );
    return this.configuration.enterRegion(region, [first]);
  }

  private likelyStart({ states }: RegionNode): StateNode | undefined {
    const plain = states.filter(({ element }) => element.kind === 'state');
    return (
      plain.find(({ incoming, outgoing }) => incoming.length === 0 && outgoing.length > 0) ??
      plain.at(0) ??
      states.at(0)
    );
  }
}
