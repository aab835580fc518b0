import type { Element } from '../../model/element';
import type { StateMachine } from '../../model/state-machine';
import type { XStateDetails } from '../../model/xstate';
import type { Statement } from '../../system/system';
import { Chart, type StateNode } from '../chart/tree';
import type { SystemBuilder } from '../emit/builder';
import { entryOf } from '../maps';
import type { ObjectInstance } from '../objects/instance';

/** One machine, and the version of XState that it is taken to run in. */
export class Dialect {
  readonly builder: SystemBuilder;
  readonly chart: Chart;
  readonly details: XStateDetails;
  readonly version: 4 | 5;
  /** XState's root state node. */
  readonly top: StateNode;
  /** Guards that are only `true` or `false` are placeholders. */
  readonly replacesStubs: boolean;
  private readonly flags = new Map<unknown, number>();

  constructor(
    readonly instance: ObjectInstance,
    machine: StateMachine,
  ) {
    this.builder = instance.builder;
    this.chart = new Chart(instance, machine);
    this.details = machine.xstate!;
    this.top = this.chart.states.find(({ element }) => element.id === this.details.root) ?? this.chart.root;
    this.version = this.details.version ?? (this.isRunIn4(machine) ? 4 : 5);
    const { stubGuard } = this.details;
    const text = `A guard that is only true or false, such as ${stubGuard}, is taken not to be replaced by "provide".`;
    const question = {
      id: `stubs ${instance.name}`,
      kind: 'stub-guard',
      text,
      addsRuns: true,
      position: machine.position,
    };
    this.replacesStubs = stubGuard !== undefined && this.builder.otherReading(question);
  }

  private isRunIn4({ position }: StateMachine): boolean {
    const text =
      'The file does not tell which version of XState runs it. It is read as XState 5, and XState 4 differs.';
    return this.builder.otherReading({ id: 'xstate version', kind: 'xstate-version', text, position });
  }

  /** A flag that lasts for one step. */
  stepFlag(name: string, key: unknown = name): number {
    return entryOf(this.flags, key, () => this.builder.flag(this.instance.name, name, 'scratch'));
  }

  /** Set in a step after which XState does not look at `always`: a round that changed nothing, or one that takes no event. */
  staysAtRest(): number {
    return this.stepFlag('stays at rest');
  }

  /** The mark for a step in which XState may do something else than what the text says. */
  assume(text: string, { id, position }: Pick<Element, 'id' | 'position'>): Statement {
    const { name } = this.instance;
    return this.builder.assume(name, {
      id: `xstate ${name} ${text}`,
      kind: 'xstate-rule',
      text,
      element: id,
      position,
    });
  }
}
