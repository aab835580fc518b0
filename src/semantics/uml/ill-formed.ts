import { describeTransition } from '../chart/configuration';
import { contains, type Chart, type PseudoNode } from '../chart/tree';
import { inOtherRegions, isFork, meetingAt } from './pseudostates';

/** Says how elements that UML forbids are read. `isJoin` tells the joins that wait for their branches. */
export function warnOfIllFormed(chart: Chart, isJoin: (node: PseudoNode) => boolean): void {
  const { builder } = chart.instance;
  for (const node of chart.pseudostates) {
    const { element, incoming, outgoing, name } = node;
    if (
      element.kind === 'join' &&
      incoming.filter(({ source }) => source.element.kind !== 'fork').length > 1 &&
      !isJoin(node)
    ) {
      builder.readAs(
        'join-without-regions',
        element,
        `The transitions into ${name} do not come from states that are active together, so any one of them passes it.`,
      );
    }
    if (
      node.owner &&
      meetingAt(chart.instance, node) &&
      outgoing.some((transition) => transition.element.guard)
    ) {
      const text = `The guards after ${name} are taken to be read when its state has been left.`;
      builder.assumeAt('', { id: `exit ${element.id}`, kind: 'junction', text, position: element.position });
    }
    if (element.kind === 'fork' && outgoing.length > 1 && !isFork(node)) {
      builder.readAs(
        'fork-without-regions',
        element,
        `The targets of ${name} cannot be active together, so just one of them is entered.`,
      );
    }
  }
  for (const transition of chart.transitions) {
    const ends = [transition.source, ...transition.targets];
    if (ends.length < 2 || ends.some(({ element }) => element.kind === 'fork' || element.kind === 'join'))
      continue;
    if (!inOtherRegions(ends[0], ends[1])) continue;
    const message = `${describeTransition(transition)} leads from one region to another beside it, so all of them are left and entered again.`;
    builder.readAs('transition-between-regions', transition.element, message);
  }

  for (const transition of chart.transitions.filter(({ element }) => element.kind === 'local')) {
    const {
      source,
      targets: [target],
    } = transition;
    if (
      source.kind !== 'state' ||
      !target ||
      contains(source, target) ||
      (target.kind === 'state' && contains(target, source))
    )
      continue;
    const message = `${describeTransition(transition)} is local, but neither end lies in the other. It is read as external.`;
    builder.readAs('local-transition', transition.element, message);
  }
}
