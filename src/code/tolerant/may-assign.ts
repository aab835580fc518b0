import { CLOSING, isPrimitiveType, NAME, OPENING, tokenise, type Token } from './tokens';

const KEYWORDS = new Set(
  `if else for while do od fi then end switch case default break continue return goto throw try catch finally
   function new var let const local static extern void typeof in of and or not this self true false null`.split(
    /\s+/,
  ),
);

const ASSIGNMENT = /^(?:[-+*/%&|^:]|<<|>>>?|\*\*|&&|\|\||\?\?)?=$/;
const WRITING_MACRO = /^(SET|INC|DEC)/;
const MEMBER = new Set(['.', '->', '::']);
/** No real target is longer, and the search stays linear. */
const REACH = 200;

function isVariable(token: Token | undefined): boolean {
  return token?.kind === 'name' && !KEYWORDS.has(token.text) && !isPrimitiveType(token.text);
}

function endsValue(token: Token | undefined): boolean {
  return token !== undefined && (isVariable(token) || token.text === ')' || token.text === ']');
}

/** The names in the place that ends before `end`, such as `a.b[i]`, `*p`, `[a, b]` or `a, b`. */
function placeBefore(tokens: Token[], end: number): Token[] {
  const names: Token[] = [];
  const groups: number[] = [];
  for (let at = end - 1; at >= Math.max(0, end - REACH); at--) {
    const token = tokens[at];
    if (CLOSING.has(token.text)) {
      if (groups.length === 0 && tokens[at + 1].kind === 'name') break;
      groups.push(names.length);
    } else if (OPENING.has(token.text)) {
      const before = groups.pop();
      if (before === undefined) break;
      if (token.text === '[' && !token.startsLine && endsValue(tokens[at - 1])) names.length = before;
    } else if (token.kind === 'name') {
      names.push(token);
    } else if (groups.length === 0 && !MEMBER.has(token.text) && token.text !== ',') {
      break;
    }
  }
  return names;
}

/** The names from `start` to the end of the statement or of the brackets around it. */
function namesAfter(tokens: Token[], start: number): Token[] {
  const names: Token[] = [];
  let depth = 0;
  for (const token of tokens.slice(start, start + REACH)) {
    if (OPENING.has(token.text)) depth++;
    if ((CLOSING.has(token.text) && --depth < 0) || token.text === ';') break;
    names.push(token);
  }
  return names;
}

function writtenAt(tokens: Token[], at: number): Token[] {
  const { text } = tokens[at];
  const previous = tokens[at - 1];
  if (ASSIGNMENT.test(text) || text === 'in' || text === 'of') return placeBefore(tokens, at);
  if (text === '++' || text === '--') {
    const postfix = isVariable(previous) || previous?.text === ']';
    const after = postfix && !tokens[at].startsLine ? [] : namesAfter(tokens, at + 1);
    return [...placeBefore(tokens, at), ...after];
  }
  // A method may change its object.
  if (text === '(' && MEMBER.has(tokens[at - 2]?.text)) return placeBefore(tokens, at - 2);
  const takesAddress = text === '&' && !endsValue(previous) && previous?.kind !== 'number';
  const receives = text === '?' || text === '??' || (text === '>>' && previous?.text === 'cin');
  if (takesAddress || receives || text === 'delete' || WRITING_MACRO.test(text))
    return namesAfter(tokens, at + 1);
  // Promela's `select (x : 1..3)` and `for (x : 1..3)`, and the arrow of pseudocode.
  const arrow = text === '←' || (text === '<' && tokens[at + 1].text === '-');
  return arrow || (text === ':' && tokens[at - 2]?.text === '(') ? placeBefore(tokens, at) : [];
}

function writtenIn(tokens: Token[]): string[] {
  return tokens
    .flatMap((_, at) => writtenAt(tokens, at))
    .filter(isVariable)
    .map(({ text }) => text);
}

/** Two words stand side by side, as they do in no expression. */
export function isProse(text: string): boolean {
  const isWord = (token?: Token): boolean => isVariable(token) || token?.kind === 'number';
  return tokenise(text).some(
    (token, at, tokens) => isWord(token) && isWord(tokens[at - 1]) && !token.startsLine,
  );
}

/** As in `roles: Owner`, where a tool says which of its notations follows. */
export function startsWithLabel(text: string): boolean {
  const [first, second] = tokenise(text);
  return first.kind === 'name' && second.text === ':';
}

/** Everything in the text that could be a name. */
export function wordsOf(text: string): string[] {
  return [...new Set(text.match(new RegExp(NAME, 'gu')))];
}

/** The names that text which we cannot read may write. Prose may write any name that it mentions. */
export function mayAssign(text: string, isCode = false): string[] {
  const written = [...new Set(writtenIn(tokenise(text)))];
  const looksLikeCode = written.length > 0 || /[;{(]/.test(text);
  return isCode || (looksLikeCode && !isProse(text))
    ? written
    : wordsOf(text).filter((word) => word !== 'this');
}
