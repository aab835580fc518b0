import { heedsFairness, type Question } from '../../system/question';
import type { Run, System } from '../../system/system';
import type { Translation } from '../engine';
import type { SmvTrace } from '../../smv/checker/result';
import type { PropertyKind } from '../../smv/language/syntax';
import { decodeTrace } from './decoding';
import { Encoding } from './encoding';
import { Untranslatable } from './expressions';
import { modelText } from './model-text';
import { comment } from './names';
import { specificationOf } from './specifications';

export interface SmvModel extends Translation {
  /** In the order of the text. `question` is an index among all the questions. */
  properties: { question: number; kind: PropertyKind; name: string; line: number }[];
  /** The questions that it could not state, each with a sentence that says why. */
  omissions: { question: number; reason: string }[];
  /** The run that a trace of this model stands for, if any. The question that the trace answers decides its end. */
  decode: (trace: SmvTrace, question?: Question) => Run | undefined;
}

type Asked = [index: number, question: Question];

const nameOf = (index: number): string => `q${index + 1}`;

/** Fairness in SMV binds all of CTL and LTL. Weak fairness alone puts no state out of reach. */
function isSpoiledByFairness({ fairness, justice }: System, { kind }: Question): boolean {
  return kind === 'acyclic'
    ? fairness.length + justice.length > 0
    : kind === 'recoverable' && justice.length > 0;
}

/** The result, or the reason why there is none. */
function attempt<Result extends object>(translate: () => Result): Result | string {
  try {
    return translate();
  } catch (error) {
    if (error instanceof Untranslatable) return error.message;
    throw error;
  }
}

function noModel(system: System, asked: Asked[], reason: string): SmvModel {
  return {
    text: `${comment(reason)}\n`,
    commandLines: system.commands.map(() => []),
    markLines: system.marks.map(() => []),
    properties: [],
    omissions: asked.map(([question]) => ({ question, reason })),
    decode: () => undefined,
  };
}

function modelOf(system: System, asked: Asked[], fair: boolean, deadline: number): SmvModel {
  const isSpoiled = (question: Question): boolean => fair && isSpoiledByFairness(system, question);
  const cycles = asked.flatMap(([index, question]) =>
    question.kind === 'acyclic' && !isSpoiled(question)
      ? [{ name: nameOf(index), commands: question.commands }]
      : [],
  );
  const encoding = attempt(
    () => new Encoding(system, fair ? [...system.fairness, ...cycles] : cycles, deadline),
  );
  if (typeof encoding === 'string') return noModel(system, asked, encoding);

  const omissions: SmvModel['omissions'] = [];
  const specifications = asked.flatMap(([index, question]) => {
    const specification = isSpoiled(question)
      ? 'It must ignore fairness, so it is stated only when there is no CTL or LTL property.'
      : attempt(() => specificationOf(encoding, question));
    if (typeof specification !== 'string')
      return [{ ...specification, index, name: encoding.declarations.names.make(nameOf(index)) }];
    omissions.push({ question: index, reason: specification });
    return [];
  });
  encoding.expressions.deadline = Infinity;

  const remarks = omissions.map(({ question, reason }) => `${nameOf(question)} is left out. ${reason}`);
  const { specificationLines, ...translation } = modelText({ encoding, fair, specifications, remarks });
  return {
    ...translation,
    properties: specifications.map(({ index, kind, name }, at) => ({
      question: index,
      kind,
      name,
      line: specificationLines[at],
    })),
    omissions,
    decode: (trace, question) => decodeTrace(encoding, trace, question),
  };
}

/** The one model that a user sees. It has fairness unless it has questions, none of which heeds fairness. */
export function smvModel(system: System, questions: Question[]): SmvModel {
  return modelOf(
    system,
    [...questions.entries()],
    questions.length === 0 || questions.some(heedsFairness),
    Infinity,
  );
}

/** Models that state the questions between them: two, where some need fairness and others must do without it. */
export function* smvModels(system: System, questions: Question[], deadline = Infinity): Generator<SmvModel> {
  const asked = [...questions.entries()];
  const fair = questions.some(heedsFairness);
  if (!fair || !questions.some((question) => isSpoiledByFairness(system, question))) {
    yield modelOf(system, asked, fair, deadline);
    return;
  }
  for (const heeds of [false, true])
    yield modelOf(
      system,
      asked.filter(([, question]) => heedsFairness(question) === heeds),
      heeds,
      deadline,
    );
}

export function toSmv(system: System, questions: Question[]): Translation {
  const { text, commandLines, markLines } = smvModel(system, questions);
  return { text, commandLines, markLines };
}
