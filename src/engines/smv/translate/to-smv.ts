import type { Question } from '../../../system/question';
import type { Run, System } from '../../../system/system';
import type { Translation } from '../../engine';
import type { PropertyKind, SmvTrace } from '../checker/result';
import { decodeTrace } from './decoding';
import { TooManyChoices } from './elimination';
import { Encoding } from './encoding';
import { modelText, type ModelParts } from './model-text';
import { comment } from './names';
import { specificationOf } from './specifications';

export interface SmvModel extends Translation {
  /** In the order of the text. `question` is an index among all the questions. */
  properties: { question: number; kind: PropertyKind; name: string; line: number }[];
  /** The run that a trace of this model stands for, if any. The question that the trace answers decides its end. */
  decode: (trace: SmvTrace, question?: Question) => Run | undefined;
}

/** The reason why a question is in no model. */
export const TOO_MANY_CHOICES =
  'The free choices in one step have too many combinations to be written in SMV.';

const heedsFairness = ({ kind }: Question): boolean => kind === 'ltl' || kind === 'ctl';

/** Fairness in SMV binds all of CTL and LTL. Weak fairness alone puts no state out of reach. */
function isSpoiledByFairness({ fairness, justice }: System, { kind }: Question): boolean {
  return kind === 'acyclic'
    ? fairness.length + justice.length > 0
    : kind === 'recoverable' && justice.length > 0;
}

function unlessTooManyChoices<Result>(translate: () => Result): Result | undefined {
  try {
    return translate();
  } catch (error) {
    if (error instanceof TooManyChoices) return undefined;
    throw error;
  }
}

function modelOf(
  system: System,
  asked: [index: number, question: Question][],
  fair: boolean,
): SmvModel | undefined {
  const stated = asked.filter(([, question]) => !(fair && isSpoiledByFairness(system, question)));
  const cycles = stated.flatMap(([index, question]) =>
    question.kind === 'acyclic' ? [{ name: `q${index + 1}`, commands: question.commands }] : [],
  );
  const encoding = unlessTooManyChoices(
    () => new Encoding(system, fair ? [...system.fairness, ...cycles] : cycles),
  );
  if (!encoding) return undefined;

  const remarks: ModelParts['remarks'] = [];
  const specifications = stated.flatMap(([index, question]) => {
    const specification = unlessTooManyChoices(() => specificationOf(encoding, question));
    if (!specification) remarks.push(`q${index + 1} is left out. ${TOO_MANY_CHOICES}`);
    return specification
      ? [{ ...specification, index, name: encoding.declarations.names.make(`q${index + 1}`) }]
      : [];
  });
  if (stated.length < asked.length)
    remarks.push(
      'Checks that must ignore fairness are left out. They appear when there is no CTL or LTL property.',
    );

  const { specificationLines, ...translation } = modelText({ encoding, fair, specifications, remarks });
  return {
    ...translation,
    properties: specifications.map(({ index, kind, name }, at) => ({
      question: index,
      kind,
      name,
      line: specificationLines[at],
    })),
    decode: (trace, question) => decodeTrace(encoding, trace, question),
  };
}

/** The one model that a user sees. It has fairness unless it has questions, none of which heeds fairness. */
export function smvModel(system: System, questions: Question[]): SmvModel | undefined {
  return modelOf(system, [...questions.entries()], questions.length === 0 || questions.some(heedsFairness));
}

/** Models that state the questions between them: two, where some need fairness and others must do without it. */
export function smvModels(system: System, questions: Question[]): SmvModel[] {
  const asked = [...questions.entries()];
  const fair = questions.some(heedsFairness);
  const models =
    fair && questions.some((question) => isSpoiledByFairness(system, question))
      ? [false, true].map((heeds) =>
          modelOf(
            system,
            asked.filter(([, question]) => heedsFairness(question) === heeds),
            heeds,
          ),
        )
      : [modelOf(system, asked, fair)];
  return models.filter((model) => model !== undefined);
}

export function toSmv(system: System, questions: Question[]): Translation {
  const { text, commandLines, markLines } = smvModel(system, questions) ?? {
    text: `${comment(TOO_MANY_CHOICES)}\n`,
    commandLines: system.commands.map(() => []),
    markLines: system.marks.map(() => []),
  };
  return { text, commandLines, markLines };
}
