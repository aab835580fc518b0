import type { Code, Element } from '../../model/element';
import type { Interaction } from '../../model/interaction';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, FALSE, not, or, TRUE, type Term } from '../../system/term';
import { branchesOf, type Branch } from '../activity/branches';
import type { CodeSite } from '../facts/solver';
import { ENVIRONMENT, type Place } from '../lowered';
import { addTo } from '../maps';
import type { ObjectInstance } from '../objects/instance';
import type { BehaviourTranslator, Outline, Reaction } from '../objects/translator';
import { nonLocalChoices, racesOf, type NonLocalChoice, type Race } from './realisability';
import {
  describeOperand,
  partsIn,
  treeOf,
  type Choice,
  type MessageEnd,
  type MessageUse,
  type Loop,
  type Part,
  type InteractionTree,
} from './tree';
import type { Copy, InteractionMove } from './moves';
import { Unfolding } from './unfolding';

const ELSE: Code = { text: 'else' };

/** A sequence diagram as one object, whose runs are the diagram's valid traces. */
export class InteractionTranslator implements BehaviourTranslator {
  private readonly tree: InteractionTree;
  private readonly unfolding: Unfolding;
  private readonly nonLocal: NonLocalChoice[];
  private readonly races: Map<number | undefined, Race[]>;
  /** With no endless loop every run ends, so no lifeline can be starved. */
  private readonly endless: boolean;

  constructor(
    private readonly instance: ObjectInstance,
    interaction: Interaction,
  ) {
    const { builder } = instance;
    const { model, options } = instance.context;
    this.tree = treeOf(model, interaction);
    this.nonLocal = nonLocalChoices(this.tree.root);
    this.endless = partsIn(this.tree.root).some((part) => part.kind === 'loop' && part.max === Infinity);
    this.unfolding = new Unfolding(this.tree.root, {
      variable: (name, max, labels) => builder.variable(instance.name, name, { max, labels }),
      procedure: (name, body) =>
        builder.call(`${instance.name} ${builder.procedures.length}`, name, () => body),
      windowFull: ({ fragment, operand }, window) => [
        this.hidingRuns(
          fragment,
          `In the ${describeOperand(fragment, operand)} of ${instance.name}, at most ${window} ${window > 1 ? 'rounds are' : 'round is'} under way at once.`,
        ),
      ],
      split: this.nonLocal.find(({ choice }) => choice.fragment.id === options.choosingAlone),
    });
    this.races = racesOf(this.unfolding.copies);
  }

  private hidingRuns({ id, position }: Element, text: string): Statement {
    const { name, builder } = this.instance;
    return builder.assume(name, { id: `${name} ${id}`, kind: 'interaction', text, element: id, position });
  }

  codeSites(): CodeSite[] {
    return partsIn(this.tree.root).flatMap((part) => {
      if (part.kind === 'loop') return [() => this.branches([part.guard], part.fragment)];
      return part.kind === 'choice'
        ? [
            () =>
              this.branches(
                part.options.map(({ operand }) => operand?.guard),
                part.fragment,
              ),
          ]
        : [];
    });
  }

  ready(): Term {
    return TRUE;
  }

  finished(): Term {
    return this.unfolding.complete;
  }

  start(): Statement[] {
    const { builder } = this.instance;
    return this.tree.faults.flatMap(({ code, element, message, hidesRuns }) => {
      if (!hidesRuns) builder.readAs(code, element, message);
      else
        builder.report({
          severity: 'warning',
          code,
          message,
          element: element.id,
          position: element.position,
        });
      return hidesRuns ? [this.hidingRuns(element, message)] : [];
    });
  }

  build(): void {
    for (const move of this.unfolding.moves) {
      const { name, open, take } = this.meaningOf(move);
      const mover = move.kind === 'event' ? move.event.lifeline : 'fragments';
      const fairness = this.endless
        ? [mover, ...move.copy.threads.map(({ operand }) => operand + 1)].join(' ')
        : 'goes on';
      this.instance.command(
        name,
        and(move.guard, open),
        [...take, ...move.effect, ...move.tidy],
        { cause: 'free' },
        fairness,
      );
    }
  }

  private meaningOf(move: InteractionMove): Branch & { name: string } {
    switch (move.kind) {
      case 'event': {
        const { lifeline, end, use } = move.event;
        const races = (end === 'send' && this.races.get(move.copy.message)) || [];
        const take = [...this.eventMarks(move.event), ...this.raceWarnings(use, races)];
        return { name: `${lifeline} ${end}s ${use.name}`, open: TRUE, take };
      }
      case 'option':
        return this.option(move.choice, move.option);
      case 'split': {
        const { fragment } = move.choice;
        return {
          name: 'the lifelines choose alone',
          open: TRUE,
          take: [this.mark('fired', fragment, `different ways through the ${fragment.operator}`)],
        };
      }
      case 'round':
      case 'exit':
        return this.round(move.loop, move.kind === 'round', move.forced);
    }
  }

  private mark(kind: 'entered' | 'fired', { id }: Element, name: string): Statement & { kind: 'mark' } {
    const { name: object, builder } = this.instance;
    return { kind: 'mark', mark: builder.markOf({ kind, object, element: id, name }) };
  }

  private passage({ use, end }: MessageEnd): Statement & { kind: 'mark' } {
    return this.mark('fired', use.message, end === 'send' ? use.name : `${use.name} received`);
  }

  private eventMarks(event: MessageEnd): Statement[] {
    const { name: object, builder } = this.instance;
    const { use, lifeline } = event;
    const common = { object, lifeline, event: use.name };
    const markMeaning =
      event.end === 'send'
        ? ({ kind: 'sent', ...common, to: use.to ?? ENVIRONMENT } as const)
        : ({ kind: 'received', ...common, from: use.from === undefined ? ENVIRONMENT : undefined } as const);
    return [builder.mark(markMeaning), this.passage(event)];
  }

  private warning({ id, position }: Element, code: string, subject: string): Statement {
    const { name, builder } = this.instance;
    return builder.mark({ kind: 'warning', object: name, code, subject, element: id, position });
  }

  private raceWarnings(use: MessageUse, races: Race[]): Statement[] {
    return races.flatMap(({ overtaken, pending }) => {
      const subject = `${use.name} from ${use.from} may reach ${use.to} before ${overtaken.name} from ${overtaken.from}, which is drawn first.`;
      return when(pending, [this.warning(use.message, 'race', subject)]);
    });
  }

  private branches(guards: (Code | undefined)[], at: Element): Branch[] {
    return branchesOf(guards, { instance: this.instance, quiet: true }, at.id, false);
  }

  private option(choice: Choice, index: number): Branch & { name: string } {
    const { fragment, options } = choice;
    const { operand } = options[index];
    // With no guard to say otherwise, an `opt` or a `break` may be taken or not.
    const guarded = options.some((option) => option.operand?.guard?.text.trim());
    const { open, take } = this.branches(
      options.map((option) => (option.operand ? option.operand.guard : guarded ? ELSE : undefined)),
      fragment,
    )[index];
    const name = operand ? describeOperand(fragment, operand) : `the way past the ${fragment.operator}`;
    const warnings = this.nonLocal
      .filter((found) => found.choice === choice)
      .map(({ rivals: [one, other] }) => {
        const subject = `No single lifeline can decide this ${fragment.operator}: ${one.lifeline} commits by sending ${one.use.name}, and ${other.lifeline} by sending ${other.use.name}.`;
        return this.warning(fragment, 'non-local-choice', subject);
      });
    const taken = operand ? this.mark('entered', operand, name) : this.mark('fired', fragment, name);
    return { name, open, take: [...take, this.instance.freeGuards.forget(), ...warnings, taken] };
  }

  private round({ fragment, operand, guard }: Loop, again: boolean, forced: Term): Branch & { name: string } {
    const { open, take } = this.branches([guard, guard && ELSE], fragment)[again ? 0 : 1];
    const name = again ? describeOperand(fragment, operand) : 'the way out of the loop';
    const taken = again ? this.mark('entered', operand, name) : this.mark('fired', fragment, name);
    return { name, open: or(forced, open), take: [...when(not(forced), take), taken] };
  }

  handles(): boolean {
    return false;
  }

  awaited(): string[] {
    return [];
  }

  reactions(): Reaction[] {
    return [];
  }

  inState(): undefined {
    return undefined;
  }

  stateNames(): string[] {
    return [];
  }

  outline(): Outline {
    const { copies, flights, complete } = this.unfolding;
    const places: Place[] = [];

    const indices = new Map<string, number>();
    const place = (
      { id, position }: Element,
      name: string,
      mark: number,
      active: Term,
      parent: number | undefined,
      atomic: boolean,
    ): number => {
      const index =
        indices.get(id) ??
        places.push({
          element: id,
          name,
          parent,
          atomic,
          active: FALSE,
          marks: [mark],
          checked: true,
          position,
        }) - 1;
      indices.set(id, index);
      places[index].active = or(places[index].active, active);
      return index;
    };
    const lives = new Map<Copy['part'], Term[]>();
    for (const { part, live } of copies) addTo(lives, part, live);
    const isLive = (part: Copy['part']): Term => anyOf(lives.get(part) ?? []);
    const visit = (part: Part, parent: number | undefined): void => {
      if (part.kind === 'event') {
        const { use, end } = part;
        // A message occurs when its last end does.
        if (end === 'send' && use.to !== undefined) return;
        const inFlight = anyOf(
          flights.filter((flight) => flight.use === use).map(({ inFlight }) => inFlight),
        );
        place(use.message, use.name, this.passage(part).mark, inFlight, parent, true);
      } else if (part.kind === 'choice') {
        for (const option of part.options) {
          const { operand, body } = option;
          const name = operand && describeOperand(part.fragment, operand);
          visit(
            body,
            operand
              ? place(
                  operand,
                  name!,
                  this.mark('entered', operand, name!).mark,
                  isLive(option),
                  parent,
                  false,
                )
              : parent,
          );
        }
      } else if (part.kind === 'loop') {
        const name = describeOperand(part.fragment, part.operand);
        visit(
          part.body,
          place(
            part.operand,
            name,
            this.mark('entered', part.operand, name).mark,
            isLive(part.body),
            parent,
            false,
          ),
        );
      } else if (part.kind !== 'neg') {
        for (const inner of 'parts' in part ? part.parts : [part.body]) visit(inner, parent);
      }
    };
    visit(this.tree.root, undefined);
    return {
      behaviours: [...this.tree.interactions].map(({ id }) => id),
      places,
      edges: [],
      mayRest: complete,
    };
  }
}
