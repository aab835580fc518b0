import type { Code, Element, ElementId } from '../../model/element';
import type { StateMachine, Transition } from '../../model/state-machine';
import { UNKNOWN_PREFIX, type XStateDetails } from '../../model/xstate';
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
  /** Under the reading in which JSON has dropped guards: a free one for each transition that may have had one. */
  private readonly restoredGuards: Map<ElementId, Code>;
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
    this.restoredGuards = this.restoreGuards(machine);
  }

  private restoreGuards({ transitions }: StateMachine): Map<ElementId, Code> {
    const { lostGuards } = this.details;
    if (!lostGuards) return new Map();
    const { text, position } = lostGuards;
    const question = { id: `lost guards ${this.instance.name}`, kind: 'lost-guard', text, position };
    const lost = new Set(this.builder.otherReading(question) ? lostGuards.transitions : []);
    const restored = transitions
      .filter(({ id }) => lost.has(id))
      .map(({ id, guard, position: at }, place): [ElementId, Code] => {
        const free = `${UNKNOWN_PREFIX}lost${place}`;
        const meaning = { text: guard ? `(${guard.meaning!.text}) && ${free}` : free };
        return [id, { text: `lost guard ${place + 1}`, meaning, position: at }];
      });
    return new Map(restored);
  }

  guardOf({ id, guard }: Transition): Code | undefined {
    return this.restoredGuards.get(id) ?? guard;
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
