import type { Diagnostic } from '../source/diagnostic';
import { PropertyCompiler, type CutReading } from '../properties/compile';
import { dependsOnStrongFairness } from '../system/fairness/compassion';
import { atom, claimsOf, isCondition } from '../system/formula/formula';
import type { Property } from '../properties/resolve';
import { hasTimeBound, timedRuleOf } from '../properties/timed-rule';
import { vacuityTests } from '../properties/vacuity';
import { evaluate, initialSteps } from '../system/interpreter';
import type { Question } from '../system/question';
import { FALSE, not, or, type Term } from '../system/term';
import { clause } from '../trace/explain';
import { replayRun } from '../trace/replay';
import { enginesFor } from '../engines/host';
import { answerTo, shareOf, type Portfolio, type SignedAnswer } from '../engines/portfolio';
import { statedAssumption } from './assumptions';
import { briefly } from './budget';
import { preferCertainRuns } from './certain-runs';
import { mayInfluence, unknownValuesIn } from './influence';
import type { Exploration } from './exploration';
import { rejection, undecided } from './evidence';
import { propertyEvidence } from './property-evidence';
import type { DraftResult } from './draft';
import type { ListedAssumption } from './report';
import { tightestBound, timedEvidence } from './timed-property';

export interface NamedProperty {
  text: string;
  property: Property;
}

/** A question whose answer, or its opposite, is a property's verdict. */
interface Posed {
  question: Question;
  isInverted: boolean;
}

interface Checked extends NamedProperty {
  result: DraftResult;
  posed: Posed;
  /** Its run settles the verdict, whatever other runs there are. */
  isConclusive: boolean;
}

const MAX_VACUITY_TESTS = 6;
const NO_FAIR_RUN =
  'No run meets all the fairness assumptions, so any such property would hold. Switch some of them off.';

export function propertyHeading(text: string): Pick<DraftResult, 'id' | 'kind' | 'subject'> {
  return { id: `property:${text}`, kind: 'property', subject: text };
}

function verdictOf(answers: Map<Question, SignedAnswer>, { question, isInverted }: Posed): SignedAnswer {
  const answer = answerTo(answers, question);
  if (!isInverted || answer.verdict === 'unknown') return answer;
  return { ...answer, verdict: answer.verdict === 'holds' ? 'fails' : 'holds' };
}

/** Checks properties that share one lowering. */
export class PropertyBatch {
  private readonly compiler: PropertyCompiler;
  private readonly hasOneStart: boolean;

  constructor(
    private readonly exploration: Exploration,
    private readonly properties: NamedProperty[],
    private readonly fairness: NamedProperty[],
    private readonly diagnostics: Diagnostic[],
  ) {
    const formulas = (named: NamedProperty[]): Property[] => named.map(({ property }) => property);
    this.compiler = new PropertyCompiler(exploration.lowered, formulas(properties), formulas(fairness));
    const [, second] = initialSteps(exploration.system);
    this.hasOneStart = second === undefined;
  }

  async check(portfolio: Portfolio, deadline: number): Promise<DraftResult[]> {
    const posed = this.properties.map(({ property }) => this.pose(property, 'usual'));
    const isTemporal = ({ question }: Posed): boolean => question.kind !== 'invariant';
    // Weak fairness alone always leaves a fair run.
    const mayLackFairRun = this.compiler.system.justice.length > 0 && posed.some(isTemporal);
    const noFairRun: Question = { kind: 'ltl', formula: atom(FALSE) };
    const { answers } = await portfolio.ask(this.compiler.system, {
      questions: [...posed.map(({ question }) => question), ...(mayLackFairRun ? [noFairRun] : [])],
      withoutRun: new Set([noFairRun]),
      deadline: shareOf(deadline, 0.85),
    });
    const { lowered, hasAssumptions } = this.exploration;
    if (hasAssumptions && !this.compiler.monitor) {
      const questions = posed.map(({ question }) => question);
      await preferCertainRuns(
        { system: this.compiler.system, lowered },
        answers,
        questions,
        portfolio,
        briefly(deadline),
      );
    }
    const fairRun = mayLackFairRun ? answerTo(answers, noFairRun) : undefined;
    const checked = this.properties.map((named, index) => {
      const answer = verdictOf(answers, posed[index]);
      const isEmpty =
        fairRun && fairRun.verdict !== 'fails' && isTemporal(posed[index]) && answer.verdict === 'holds';
      const reason = fairRun?.verdict === 'unknown' ? fairRun.reason : NO_FAIR_RUN;
      return this.judge(
        named,
        posed[index],
        isEmpty ? { verdict: 'unknown', reason, reasonCode: 'unsupported', engine: answer.engine } : answer,
      );
    });
    await this.qualify(
      checked.filter(({ result }) => result.verdict !== 'unknown'),
      portfolio.quickest,
      deadline,
    );
    for (const { property, result } of this.compiler.monitor ? checked : [])
      Object.assign(
        result,
        await tightestBound(this.exploration, property, result, portfolio.quickest, deadline),
      );
    await this.listInfluences(checked, portfolio.quickest, deadline);
    return checked.map(({ result }) => result);
  }

  /** `EF p` is asked as the invariant `!p` where that is the same, since every engine answers it. */
  private pose(property: Property, reading: CutReading): Posed {
    if (hasTimeBound(property))
      return {
        question: this.compiler.question(property, reading),
        isInverted: timedRuleOf(property)!.isInverted,
      };
    const goal = property.kind === 'E' && property.operand.kind === 'F' && property.operand.operand;
    if (!goal || !isCondition(goal) || !this.hasOneStart || this.fairness.length > 0) {
      return { question: this.compiler.simplestQuestion(property, reading), isInverted: false };
    }
    const condition = not(this.compiler.condition(goal, reading === 'usual' ? 'pessimistic' : reading));
    return { question: { kind: 'invariant', condition }, isInverted: true };
  }

  private judge(named: NamedProperty, posed: Posed, answer: SignedAnswer): Checked {
    const claims = claimsOf(named.property);
    const heading = {
      ...propertyHeading(named.text),
      ...(claims.some && !claims.all && { existential: true }),
    };
    const checked = (result: DraftResult, isConclusive = false): Checked => ({
      ...named,
      posed,
      result: { ...result, confirmableBy: enginesFor(posed.question), notes: { isShownByRun: isConclusive } },
      isConclusive,
    });
    if (answer.verdict === 'unknown') return checked({ ...heading, ...undecided(answer) });
    const { verdict, engine } = answer;
    const owesRun = posed.question.kind !== 'ctl' && (verdict === 'fails') !== posed.isInverted;
    if (!answer.run && !owesRun) {
      const explanation =
        verdict === 'fails' && posed.isInverted ? this.impossibility(named.property) : undefined;
      return checked({ ...heading, verdict, engine, assumptions: [], explanation });
    }
    const fairness = this.fairness.map(({ property }) => property);
    const evidence = this.compiler.monitor
      ? timedEvidence(this.exploration, this.compiler, named.property, answer)
      : propertyEvidence(this.exploration, named.property, fairness, answer, posed.question.kind !== 'ctl');
    if (!evidence.ok) return checked({ ...heading, ...rejection(engine, evidence.fault, this.diagnostics) });
    const result = { ...heading, verdict, engine, assumptions: evidence.assumptions, ...evidence.shown };
    return checked(result, evidence.isConclusive && (verdict === 'fails' || this.hasOneStart));
  }

  /** Drops what cannot bear on a property, and adds the values that it reads and the model does not determine. */
  private async listInfluences(checked: Checked[], portfolio: Portfolio, deadline: number): Promise<void> {
    const { lowered } = this.exploration;
    for (const { property, result } of checked.filter(({ result }) => result.verdict !== 'unknown')) {
      const properties = [property, ...this.fairness.map((named) => named.property)];
      if (!this.compiler.monitor)
        result.assumptions = result.assumptions.filter(mayInfluence(lowered, properties));
      for (const { isUnknown, assumption } of unknownValuesIn(properties)) {
        const question: Question = { kind: 'invariant', condition: or(lowered.cut, not(isUnknown)) };
        await this.exploration.ask(portfolio, {
          questions: [question],
          withoutRun: new Set([question]),
          deadline,
        });
        if (this.exploration.answer(question).verdict !== 'holds' && this.mayMeet(result, isUnknown))
          result.assumptions.push(assumption);
      }
    }
  }

  /** A verdict that one run settles depends only on the states of that run. */
  private mayMeet({ trace, notes }: DraftResult, condition: Term): boolean {
    const { system } = this.exploration.lowered;
    const replayed = notes?.isShownByRun && trace?.run && replayRun(system, trace.run);
    return (
      !replayed ||
      !replayed.ok ||
      replayed.replay.steps.some(({ state }) => evaluate(system, condition, state))
    );
  }

  private strongFairness(): ListedAssumption[] {
    const { strong = [] } = this.exploration.subject.settings.fairness;
    return (this.compiler.system.strongFairness ?? [])
      .filter(({ name }) => strong.includes(name))
      .map(({ name }) =>
        statedAssumption('fairness', `${name} is taken in the end if it is possible again and again.`),
      );
  }

  private impossibility(property: Property): string[] | undefined {
    const goal = property.kind === 'E' && property.operand.kind === 'F' && property.operand.operand;
    return goal && !hasTimeBound(property) ? [`No run leads to a point where ${clause(goal)}.`] : undefined;
  }

  /** Finds what the verdicts that no run settles rest on, and whether they are vacuous. */
  private async qualify(decided: Checked[], portfolio: Portfolio, deadline: number): Promise<void> {
    const open = decided.filter(({ isConclusive }) => !isConclusive);
    if (open.length === 0) return;
    await this.exploration.askWithApproximations(portfolio, {
      questions: [],
      deadline: shareOf(deadline, 0.5),
    });
    const approximations = this.exploration.approximations();
    const followUps = open.map(({ property, result }) => {
      const holds = result.verdict === 'holds';
      const tests = holds
        ? vacuityTests(property)
            .filter(({ stronger }) => !hasTimeBound(stronger))
            .slice(0, MAX_VACUITY_TESTS)
        : [];
      return {
        againstCuts:
          approximations.cuts.length > 0
            ? this.pose(property, holds ? 'pessimistic' : 'optimistic')
            : undefined,
        premises: tests.map(({ premise, stronger }) => ({ premise, posed: this.pose(stronger, 'usual') })),
      };
    });
    const questions = followUps
      .flatMap(({ againstCuts, premises }) => [againstCuts ?? [], premises.map(({ posed }) => posed)].flat())
      .map(({ question }) => question);
    const { answers } = await portfolio.ask(this.compiler.system, {
      questions,
      withoutRun: new Set(questions),
      deadline,
    });

    open.forEach(({ property, result, posed }, index) => {
      const { againstCuts, premises } = followUps[index];
      const claims = claimsOf(property);
      const restsOnSomeRun = result.verdict === 'holds' ? claims.some : claims.all;
      const isCutProof = !againstCuts || verdictOf(answers, againstCuts).verdict === result.verdict;
      const { shortage } = this.exploration;
      if (shortage && !isCutProof) {
        return void Object.assign(result, {
          verdict: 'unknown',
          reason: shortage,
          reasonCode: 'time-limit',
          assumptions: [],
          explanation: undefined,
        });
      }
      const fairness = posed.question.kind === 'invariant' ? [] : this.fairness;
      result.assumptions = [
        ...result.assumptions,
        ...(isCutProof ? [] : approximations.cuts),
        ...approximations.hidingRuns,
        ...(restsOnSomeRun ? approximations.addingRuns : []),
        ...fairness.map(({ text }) => statedAssumption('fairness', `${text} holds again and again.`)),
        ...(dependsOnStrongFairness(this.compiler.system, posed.question) ? this.strongFairness() : []),
      ];
      const idle = premises.find((test) => verdictOf(answers, test.posed).verdict === 'holds');
      if (!idle) return;
      result.vacuous = true;
      result.explanation = [`Its premise never comes about where it would count: ${clause(idle.premise)}.`];
    });
  }
}
