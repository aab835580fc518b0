import type { Trigger } from '../../model/action';
import type { Activity } from '../../model/activity';
import type { ModelIndex } from '../instances/model-index';
import { OTHER_EVENT } from '../objects/translator';
import { portsIn, representatives, withGenerals } from '../objects/triggers';
import { channelOf, triggersOf } from './stages';

/** The signals and calls that the accept-event actions of some activities wait for. */
export class AcceptedEvents {
  private readonly triggers: Trigger[];
  private readonly names: Set<string>;

  constructor(
    private readonly index: ModelIndex,
    activities: Activity[],
  ) {
    this.triggers = activities.flatMap((activity) =>
      activity.nodes
        .filter((node) => node.kind === 'acceptEvent' && channelOf(node, activity) === undefined)
        .flatMap(triggersOf),
    );
    this.names = new Set(
      this.triggers.flatMap((trigger) =>
        trigger.kind === 'event' ? [trigger.name] : trigger.kind === 'any' ? [OTHER_EVENT] : [],
      ),
    );
  }

  handles(event: string): boolean {
    const { names, index } = this;
    const takesAll = names.has(OTHER_EVENT) && index.signalNamed(event) !== undefined;
    return takesAll || withGenerals(index, event).some((name) => names.has(name));
  }

  awaited(): string[] {
    return representatives(this.index, [...this.names]);
  }

  portsOf(event: string): string[] {
    return portsIn(this.index, this.triggers, event);
  }
}
