// The words beside the branches of a decision answer its question. They are not expressions of their own.
import type { Code } from '../../model/element';
import type { Excerpt } from './excerpt';

export function isOtherwise(guard: Code | undefined): boolean {
  return /^(else|otherwise|default)$/i.test(guard?.text ?? '');
}

/** `false` and `404` would be evaluated as constants, so they become prose, which is a free choice. */
export function asAnswer({ text, position }: Code): Code {
  if (/^(true|false)$/i.test(text)) return { text: /^t/i.test(text) ? 'yes' : 'no', position };
  return {
    text: /^(-?[\d.]+|0x[\da-f]+|"[^"]*"|'[^']*'|null|nil|undefined|\[.*\])$/i.test(text)
      ? `= ${text}`
      : text,
    position,
  };
}

export function withoutBrackets(label: Excerpt): Excerpt {
  const words = label.oneLine();
  return words.match(/^\[([^[\]]*)\]$/)?.[1].trim() ?? words;
}

/** Guards with one text have one value, so an answer that has served another question is given with its own. */
export class Answers {
  private readonly questions = new Map<string, string>();

  to(question: string, written: Code): Code {
    const answer = asAnswer(written);
    const claim = answer.text.toLowerCase().replace(/^(not?\s|!)\s*/, '');
    if (!this.questions.has(claim)) this.questions.set(claim, question);
    const isClear = /^(yes|no)$/.test(claim) || isOtherwise(answer) || this.questions.get(claim) === question;
    return isClear ? answer : { ...answer, text: `${question}: ${answer.text}` };
  }
}
