// Which transitions an event triggers, and which states defer it (UML 2.5.1, 14.2.3.9.2 and 14.2.3.4.4).
import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import type { Chart, StateNode } from '../chart/tree';
import type { ModelIndex } from '../instances/model-index';
import { addTo } from '../maps';
import { OTHER_EVENT } from '../objects/translator';
import { matches, portsIn, representatives, withGenerals } from '../objects/triggers';
import type { Compound } from './compounds';

/** Finds the holders of the triggers that an event may match. A change event goes by its label, such as `when x > 0`. */
class TriggerTable<Holder> {
  readonly byName = new Map<string, { holder: Holder; trigger: Trigger }[]>();

  constructor(private readonly index: ModelIndex) {}

  add(holder: Holder, triggers: Trigger[]): void {
    for (const trigger of triggers.filter(({ kind }) => kind !== 'time')) {
      const name =
        trigger.kind === 'event'
          ? trigger.name
          : trigger.kind === 'any'
            ? OTHER_EVENT
            : triggerLabel(trigger);
      addTo(this.byName, name, { holder, trigger });
    }
  }

  triggersFor(event: string): Trigger[] {
    const names = [...withGenerals(this.index, event), OTHER_EVENT];
    return names.flatMap((name) => this.byName.get(name) ?? []).map(({ trigger }) => trigger);
  }

  /** Those that name the event or one of its generals. With no `port`, any will do. */
  naming(event: string, port?: string): Holder[] {
    return event === OTHER_EVENT ? [] : this.holders(withGenerals(this.index, event), event, port);
  }

  takingAll(event: string, port?: string): Holder[] {
    return this.holders([OTHER_EVENT], event, port);
  }

  private holders(names: string[], event: string, port?: string): Holder[] {
    const fitting = names
      .flatMap((name) => this.byName.get(name) ?? [])
      .filter(
        ({ trigger }) =>
          port === undefined || trigger.kind === 'change' || matches(this.index, trigger, event, port),
      );
    return [...new Set(fitting.map(({ holder }) => holder))];
  }
}

export class Triggering {
  private readonly transitions: TriggerTable<Compound>;
  private readonly deferrals: TriggerTable<StateNode>;
  private readonly index: ModelIndex;

  constructor(
    private readonly chart: Chart,
    compounds: Compound[],
    private readonly isChange: (event: string) => boolean,
  ) {
    this.index = chart.instance.context.index;
    this.transitions = new TriggerTable(this.index);
    this.deferrals = new TriggerTable(this.index);
    for (const compound of compounds) this.transitions.add(compound, compound.triggers);
    for (const state of chart.states) this.deferrals.add(state, state.element.deferred);
  }

  handles(event: string): boolean {
    const { instance } = this.chart;
    const tables = [this.transitions, this.deferrals];
    if (tables.some((table) => table.naming(event).length > 0)) return true;
    const isMessage = (): boolean =>
      event === OTHER_EVENT ||
      this.index.signalNamed(event) !== undefined ||
      instance.operation(event)?.body.length === 0 ||
      instance.context.mentions.has(event);
    return tables.some(({ byName }) => byName.has(OTHER_EVENT)) && isMessage();
  }

  awaited(): string[] {
    const named = [...this.transitions.byName.keys()];
    const deferred = named.includes(OTHER_EVENT) ? [...this.deferrals.byName.keys()] : [];
    return representatives(this.index, [...named, ...deferred]);
  }

  portsOf(event: string): string[] {
    return portsIn(
      this.index,
      [...this.transitions.triggersFor(event), ...this.deferrals.triggersFor(event)],
      event,
    );
  }

  /** `all` takes the messages for which its source has no trigger of its own. */
  triggeredBy(event: string, port?: string): Compound[] {
    const named = this.transitions.naming(event, port);
    const sources = new Set(named.map((compound) => compound.sources[0]));
    const others = this.isChange(event) ? [] : this.transitions.takingAll(event, port);
    return [...named, ...others.filter((compound) => !sources.has(compound.sources[0]))];
  }

  deferring(event: string, port?: string): StateNode[] {
    const others = this.isChange(event) ? [] : this.deferrals.takingAll(event, port);
    return [...new Set([...this.deferrals.naming(event, port), ...others])];
  }
}
