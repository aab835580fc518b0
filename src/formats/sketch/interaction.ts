import type { ElementId } from '../../model/element';
import type {
  CombinedFragment,
  Fragment,
  Interaction,
  InteractionOperator,
  Lifeline,
  Message,
} from '../../model/interaction';
import type { Span } from '../../source/span';
import { loopBounds, messageLabel } from '../xmi/interaction-labels';
import { asAnswer, isOtherwise, withoutBrackets } from './answers';
import type { Excerpt } from './excerpt';
import { checkNesting, type Sketch } from './sketch';

const GUARDED: InteractionOperator[] = ['alt', 'opt', 'loop', 'break'];

/** Builds a sequence diagram from top to bottom. */
export class InteractionBuilder {
  private readonly lifelines = new Map<string, Lifeline>();
  private readonly messages: Message[] = [];
  private readonly fragments: Fragment[] = [];
  private readonly open: CombinedFragment[] = [];

  constructor(private readonly sketch: Sketch) {}

  /** The innermost fragment that is not closed. */
  get current(): CombinedFragment | undefined {
    return this.open.at(-1);
  }

  private append(fragment: Fragment): void {
    (this.current?.operands.at(-1)?.fragments ?? this.fragments).push(fragment);
  }

  /** Any mention makes a lifeline. */
  lifeline(key: string, position: Span): Lifeline {
    const known = this.lifelines.get(key) ?? { id: this.sketch.idFor(key), name: key, position };
    this.lifelines.set(key, known);
    return known;
  }

  message([from, to]: (Lifeline | undefined)[], sort: Message['sort'], label: Excerpt, position: Span): void {
    const id = this.sketch.idFor(`${from?.name ?? ''}>${to?.name ?? ''}`);
    this.messages.push({ id, ...messageLabel(label.text), position, sort, from: from?.id, to: to?.id });
    if (from) this.append({ kind: 'send', message: id });
    if (to) this.append({ kind: 'receive', message: id });
  }

  begin(operator: InteractionOperator, label: Excerpt, position: Span): void {
    checkNesting(this.open.length + 1, position);
    const id = this.sketch.idFor(`[${operator}]`);
    const name = GUARDED.includes(operator) ? '' : label.oneLine().text;
    const fragment: CombinedFragment = {
      id,
      name,
      position,
      kind: 'combined',
      operator,
      operands: [],
      covered: [],
    };
    if (operator === 'loop') fragment.iterations = loopBounds(label.text.replace(/ times$/i, ''));
    if (operator === 'consider' || operator === 'ignore')
      fragment.messageNames = name.match(/[^\s,{}]+/g) ?? [];
    this.append(fragment);
    this.open.push(fragment);
    this.operand(fragment.iterations ? label.slice(0, 0) : label, position);
  }

  /** Begins the next part of the current fragment. */
  operand(label: Excerpt, position: Span): void {
    const { id, operator, operands } = this.current!;
    const { code } = withoutBrackets(label);
    const written = code.text ? (operator === 'loop' ? code : asAnswer(code)) : undefined;
    // An `else` is the opposite of guarded parts. After an unguarded one, either may be taken.
    const isRest = operator === 'alt' && operands.length > 0 && (!written || isOtherwise(written));
    const isOpposite = isRest && operands.every((one) => one.guard && !isOtherwise(one.guard));
    const guard = isOpposite
      ? (written ?? { text: 'else', position })
      : !isRest && GUARDED.includes(operator)
        ? written
        : undefined;
    operands.push({ id: `${id}/${operands.length + 1}`, name: '', position, guard, fragments: [] });
  }

  /** Makes what the current fragment holds the first part of an `alt`, which ends with it. */
  alternativesInside(): void {
    const [operand] = this.current!.operands;
    const [held, { position }] = [operand.fragments.splice(0), this.current!];
    const id = this.sketch.idFor('[alt]');
    const operands = [{ id: `${id}/1`, name: '', position, fragments: held }];
    const alt: CombinedFragment = {
      id,
      name: '',
      position,
      kind: 'combined',
      operator: 'alt',
      operands,
      covered: [],
    };
    this.append(alt);
    this.open[this.open.length - 1] = alt;
  }

  end(): void {
    this.open.pop();
  }

  reference(name: string, covered: ElementId[], position: Span): void {
    this.append({ id: this.sketch.idFor(`ref ${name}`), name, position, kind: 'ref', covered });
  }

  /** There is no interaction without a lifeline. */
  finish(): Interaction | undefined {
    const { sketch, messages, fragments } = this;
    for (const { position } of [...sketch.variables.values(), ...sketch.ends])
      sketch.warn(
        'unused-directive',
        'A sequence diagram has no variables or valid ends, so this is not used.',
        position,
      );
    if (this.lifelines.size === 0) return undefined;
    return {
      ...sketch.element,
      kind: 'interaction',
      lifelines: [...this.lifelines.values()],
      messages,
      fragments,
    };
  }
}
