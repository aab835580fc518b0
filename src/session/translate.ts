import type { Translation } from '../engines/engine';
import type { Diagnostic, Outcome } from '../source/diagnostic';
import type { ElementId } from '../model/element';
import { PropertyCompiler } from '../properties/compile';
import { mentionsOf } from '../properties/resolve';
import { hasTimeBound, timedRuleOf } from '../properties/timed-rule';
import type { Lowered } from '../semantics/lowered';
import type { Question } from '../system/question';
import type { Run, System } from '../system/system';
import { plainProblem } from '../engines/plain-problem';
import { Portfolio } from '../engines/portfolio';
import { Exploration, neverMarked } from '../checks/exploration';
import { fitted } from '../checks/queue-fitting';
import type { Subject } from '../checks/subject';
import { deadlockQuestion } from '../checks/deadlock';
import { watchedMarksOf } from '../checks/assertions';
import { propertySource, readFairness, readNamedProperty } from '../checks/properties';
import type { EngineHost } from '../engines/host';
import type { TranslatedModel } from './translated-model';

type CheckerLanguage = 'smv' | 'promela';
export type Language = CheckerLanguage | 'scxml';

const QUEUE_FITTING_MILLISECONDS = 10_000;

interface Labelled {
  label: string;
  question: Question;
}

/** The automatic checks that a sound model passes, as opposed to those that show something reachable. */
function safetyQuestions(lowered: Lowered): Labelled[] {
  return [
    { label: 'no deadlock', question: deadlockQuestion(lowered) },
    ...lowered.bounds.map(({ description, mark }) => ({ label: description, question: neverMarked([mark]) })),
    ...watchedMarksOf(lowered, 'assertion').map(({ markMeaning, question }) => ({
      label: markMeaning.subject,
      question,
    })),
  ];
}

async function printerFor(
  language: CheckerLanguage,
): Promise<(system: System, questions: Question[]) => Translation> {
  return language === 'smv'
    ? (await import('../engines/smv-printer/to-smv')).toSmv
    : (await import('../engines/spin/promela/print')).toPromela;
}

function annotated({ system, markMeanings }: Lowered, translation: Translation): TranslatedModel {
  const elementsByLine: Record<number, ElementId[]> = {};
  markMeanings.forEach((markMeaning, mark) => {
    const element = 'element' in markMeaning ? markMeaning.element : undefined;
    for (const line of element === undefined ? [] : (translation.markLines[mark] ?? [])) {
      (elementsByLine[line] ??= []).push(element!);
    }
  });
  return { ...translation, commandNames: system.commands.map(({ name }) => name), elementsByLine };
}

/** What a translation is made of. */
export interface Posing {
  exploration: Exploration;
  system: System;
  labelled: Labelled[];
  /** Sentences on how time and fairness are stated. */
  remarks: string[];
  /** The model's run that a run of `system` stands for. */
  modelRun: (run: Run) => Run;
}

/** Asks the given properties, or with none, about deadlock, bounds and assertions. */
export async function poseForTranslation(
  subject: Subject,
  texts: string[],
  language: CheckerLanguage,
  portfolio: Portfolio,
): Promise<Outcome<Posing>> {
  const { settings } = subject;
  const loweringOptions = { mentions: mentionsOf([...texts, ...settings.fairness.extra]) };
  const first = new Exploration(subject, loweringOptions);
  const exploration = await fitted(first, portfolio, Date.now() + QUEUE_FITTING_MILLISECONDS);
  const { lowered } = exploration;

  const fairness = readFairness(lowered, settings.fairness.extra);
  const readings = texts.map((text) => readNamedProperty(lowered, text));
  const diagnostics: Diagnostic[] = [lowered, fairness, ...readings].flatMap((part) => part.diagnostics);
  if (!fairness.ok || readings.some(({ ok }) => !ok)) return { ok: false, diagnostics };
  const leaveOut = (text: string, reason: string): never[] => {
    const message = `${reason}, so the ${propertySource(text)} is left out.`;
    diagnostics.push({ severity: 'warning', code: 'property-left-out', message });
    return [];
  };
  const named = readings.flatMap((reading) => (reading.ok ? [reading.value] : []));
  const properties = named.flatMap((one) =>
    named.length > 1 && hasTimeBound(one.property)
      ? leaveOut(one.text, 'A time bound is exported only by itself')
      : one,
  );
  const compiler = new PropertyCompiler(
    lowered,
    properties.map(({ property }) => property),
    fairness.value.map(({ property }) => property),
  );
  const asked = properties.flatMap(({ text, property }): Labelled[] => {
    const literal = compiler.question(property);
    const question =
      language === 'promela' && literal.kind === 'ctl' ? compiler.simplestQuestion(property) : literal;
    const label = hasTimeBound(property) && timedRuleOf(property)!.isInverted ? `not: ${text}` : text;
    return language === 'smv' || question.kind !== 'ctl'
      ? [{ label, question }]
      : leaveOut(text, 'Promela has no CTL');
  });
  const labelled = texts.length > 0 ? asked : safetyQuestions(lowered);
  const plain = plainProblem(
    compiler.system,
    labelled.map(({ question }) => question),
  );
  for (const message of plain.omissions)
    diagnostics.push({ severity: 'warning', code: 'left-out-of-export', message });
  const modelRun = (run: Run): Run =>
    compiler.monitor?.withoutMonitor(plain.givenRun(run)) ?? plain.givenRun(run);
  const value = {
    exploration,
    system: plain.system,
    labelled: labelled.map(({ label }, index) => ({ label, question: plain.questions[index] })),
    remarks: [...plain.remarks, ...plain.omissions],
    modelRun,
  };
  return { ok: true, value, diagnostics };
}

export async function translate(
  subject: Subject,
  texts: string[],
  language: CheckerLanguage,
  host: EngineHost,
): Promise<Outcome<TranslatedModel>> {
  const posing = await poseForTranslation(subject, texts, language, new Portfolio(host, 'auto'));
  if (!posing.ok) return posing;
  const { exploration, system, labelled, remarks } = posing.value;
  const print = await printerFor(language);
  const translation = print(
    system,
    labelled.map(({ question }) => question),
  );
  const comment = language === 'smv' ? '--' : '//';
  const legend = labelled.map(
    ({ label }, index) => `${comment} Question ${index + 1}: ${JSON.stringify(label)}\n`,
  );
  const text = `${translation.text.trimEnd()}\n\n${[...remarks.map((remark) => `${comment} ${remark}\n`), ...legend].join('')}`;
  return { ...posing, value: annotated(exploration.lowered, { ...translation, text }) };
}

/** Writes the first state machine that the settings name, or with none named, the writer's choice. */
export async function translateToScxml({ model, settings }: Subject): Promise<Outcome<TranslatedModel>> {
  const { writeScxml } = await import('../formats/scxml/write-scxml');
  const chosen = model.behaviours.find(
    ({ kind, name }) => kind === 'stateMachine' && settings.diagrams.includes(name),
  );
  const written = writeScxml(model, chosen?.id);
  if (!written.ok) return written;
  const lines = { commandLines: [], markLines: [], commandNames: [], elementsByLine: {} };
  return { ...written, value: { text: written.value, ...lines } };
}
