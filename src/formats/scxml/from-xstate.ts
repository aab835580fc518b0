// Rewrites an XState machine as the SCXML chart that comes nearest to it, for the writer.
import type { Action, Trigger } from '../../model/action';
import type { Code } from '../../model/element';
import {
  isState,
  verticesOf,
  type Region,
  type State,
  type StateMachine,
  type Transition,
  type Vertex,
} from '../../model/state-machine';
import type { Attribute } from '../../model/structure';
import { builtInEvent, HOST_ACTOR, UNKNOWN_PREFIX } from '../../model/xstate';
import type { Lose } from './write-content';

export function chartFromXState(machine: StateMachine, lose: Lose): StateMachine {
  return new Conversion(machine, lose).chart();
}

class Conversion {
  private readonly helpers = new Set<string>();
  private readonly vertices: Map<string, Vertex>;
  private readonly events: string[];

  constructor(
    private readonly machine: StateMachine,
    private readonly lose: Lose,
  ) {
    this.vertices = new Map(verticesOf(machine).map((vertex) => [vertex.id, vertex]));
    this.events = machine.transitions.flatMap(({ triggers: [trigger] }) =>
      trigger?.kind === 'event' ? [trigger.name] : [],
    );
  }

  chart(): StateMachine {
    const { machine } = this;
    const { valueClasses = [] } = machine.xstate!;
    if (
      [...this.vertices.values()].some((vertex) => isState(vertex) && vertex.parallel) ||
      machine.transitions.some(
        ({ triggers, source }) => triggers.length === 0 && isState(this.vertices.get(source)!),
      )
    )
      this.lose(
        machine,
        'SCXML has other rules than XState for parallel states and eventless transitions, so the chart may run differently.',
      );
    const breadth = ({ triggers: [trigger] }: Transition): number =>
      trigger?.kind === 'any'
        ? 1
        : trigger?.kind === 'event' && trigger.name.endsWith('.*')
          ? 1 / trigger.name.length
          : 0;
    const transitions = machine.transitions
      .toSorted((one, other) => breadth(one) - breadth(other))
      .map((one) => this.transition(one));
    const regions = machine.regions.map((region) => this.region(region));
    this.finishAtTop(regions[0], transitions);
    const data = (name: string, text: string): Attribute => ({
      id: `${machine.id}/data/${name}`,
      name,
      value: { text },
    });
    const attributes = [
      ...machine.attributes.map((attribute) => ({
        ...attribute,
        value: attribute.value && this.code(attribute.value),
      })),
      ...valueClasses.map(({ name }) => data(name, '0')),
      ...[...this.helpers].map((name) => data(name, 'null')),
    ];
    return { ...machine, semantics: 'scxml', regions, transitions, attributes };
  }

  /** Only a final state at the very top ends a chart. */
  private finishAtTop(region: Region, transitions: Transition[]): void {
    const top = region.vertices.find(({ id }) => id === this.machine.xstate!.root) as State | undefined;
    if (!top || !verticesOf(top).some(({ kind }) => kind === 'final')) return;
    const id = `${this.machine.id}/done`;
    region.vertices.push({
      ...top,
      kind: 'final',
      id,
      name: 'done',
      regions: [],
      parallel: false,
      entry: [],
      exit: [],
      invokes: [],
      connectionPoints: [],
    });
    const triggers: Trigger[] = [{ kind: 'event', name: builtInEvent.stateDone(top.name) }];
    transitions.unshift({
      id: `${id}/transition`,
      name: '',
      source: top.id,
      targets: [id],
      kind: 'external',
      triggers,
      effect: [],
    });
  }

  private region(region: Region): Region {
    const vertices = region.vertices.map((vertex): Vertex => {
      if (!isState(vertex)) return vertex;
      const [entry, exit] = [this.actions(vertex.entry), this.actions(vertex.exit)];
      const doneData = vertex.doneData?.filter(
        ({ value }) => !value.text.includes(UNKNOWN_PREFIX) && !value.text.endsWith(': undefined })'),
      );
      return {
        ...vertex,
        name: vertex.alias ?? vertex.name,
        entry,
        exit,
        doneData,
        regions: vertex.regions.map((inner) => this.region(inner)),
      };
    });
    return { ...region, vertices };
  }

  private transition(transition: Transition): Transition {
    const [trigger] = transition.triggers;
    const name = trigger?.kind === 'event' ? trigger.name : '';
    // SCXML would let `a` catch `a.b`.
    const exact =
      name &&
      this.events.some((other) => other.startsWith(`${name}.`)) &&
      `_event.name == ${JSON.stringify(name)}`;
    const text = [exact, transition.guard && this.guard(transition.guard)].filter(Boolean).join(' && ');
    return {
      ...transition,
      ...this.targets(transition),
      triggers: name ? [{ kind: 'event', name: name.replace(/\.\*$/, '') }] : transition.triggers,
      guard: text ? { text } : undefined,
      effect: this.actions(transition.effect),
    };
  }

  /** A state that is its own target stays active unless it is to be entered again. In XState its children start afresh. */
  private targets({ source, targets, xstate }: Transition): Partial<Transition> {
    const reenters = xstate?.reenters ?? (this.machine.xstate!.version === 4 && !xstate?.relative);
    if (reenters || targets.length !== 1 || targets[0] !== source) return {};
    const { regions, parallel } = this.vertices.get(source) as State;
    const start = this.machine.transitions.find((other) => other.source === regions[0]?.vertices[0].id);
    const inside = parallel ? regions.map(({ vertices }) => vertices[0].id) : (start?.targets ?? []);
    return { targets: inside, kind: inside.length > 0 ? 'local' : 'internal' };
  }

  private guard({ text, meaning, position }: Code): string {
    if (meaning && !meaning.text.includes(UNKNOWN_PREFIX)) return meaning.text;
    const call = /^[\p{L}\d_$]+\(\d*\)$/u.test(text)
      ? text
      : `${text.replace(/[^\p{L}\d_$]+/gu, '_').replace(/^\d/, '_$&')}()`;
    this.lose(
      { position },
      `The guard [${text}] is not among the chart's data. The host must define ${call}.`,
    );
    return call;
  }

  private code(code: Code): Code {
    if (!code.text.includes(UNKNOWN_PREFIX)) return code;
    this.lose({ position: code.position }, 'A value that only the host knows is written as undefined.');
    return { ...code, text: code.text.replace(new RegExp(`${UNKNOWN_PREFIX}[\\w$]*`, 'g'), 'undefined') };
  }

  private actions(actions: Action[]): Action[] {
    return actions.flatMap((action): Action[] => {
      switch (action.kind) {
        case 'group': {
          const constants = action.constants.map(({ name, value }): Action => {
            this.helpers.add(name);
            return { kind: 'assign', location: { text: name }, value };
          });
          const inside = this.actions([...constants, ...action.actions]);
          return inside.length > 0 || action.assigns
            ? inside
            : [{ kind: 'foreign', text: action.label, position: action.position }];
        }
        case 'assign':
          return [{ ...action, value: this.code(action.value) }];
        case 'if': {
          const branches = action.branches.map(({ condition, actions: body }) => ({
            condition,
            actions: this.actions(body),
          }));
          if (branches.every((branch) => branch.actions.length === 0)) return [];
          return [
            {
              ...action,
              branches: branches.map((branch) => ({
                ...branch,
                condition: branch.condition && this.code(branch.condition),
              })),
            },
          ];
        }
        case 'send': {
          if (action.target === HOST_ACTOR) return [];
          return [
            {
              ...action,
              payload: action.payload.map(({ name, value }) => ({ name, value: this.code(value) })),
            },
          ];
        }
        default:
          return action.kind === 'foreign' && action.assumption ? [] : [action];
      }
    });
  }
}
