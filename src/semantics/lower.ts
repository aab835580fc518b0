import { Program } from '../code/program';
import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import { analyse } from './analyse';
import type { Context } from './context';
import { initialise } from './data/initial-values';
import { Facts } from './facts/facts';
import { Symbols } from './facts/symbols';
import { assemble } from './finish/assemble';
import { ModelIndex } from './instances/model-index';
import { Scenario } from './instances/scenario';
import { staticHoldersOf } from './instances/static-attributes';
import type { Lowered, LoweringOptions } from './lowered';
import { dequeueCommands } from './objects/dispatch';
import { environmentCommands } from './objects/environment';
import { assumeOmissions } from './objects/omissions';
import { rewriteModel } from './rewrite/rewrite-model';
import { SettingsReview } from './settings-problems';
import { startAll } from './objects/starts';
import { suspendAtCalls } from './objects/synchronous-calls';
import { interleave } from './threads/interleave';
import { prepareTranslation, type Translation } from './translation';
import { Variant } from './variant';

function emit(context: Context): Translation {
  const translation = prepareTranslation(context);
  const { builder, instances, channels } = translation;
  // Attributes get their values before any entry action runs, since that may read another object's.
  const initial = instances.flatMap((instance) => (instance.isScxml ? [] : initialise(instance)));
  const starts = startAll(builder, instances);
  for (const statement of [...initial, builder.initialised, ...starts.statements])
    builder.start.push(statement);
  for (const { translator } of instances) translator.build();
  for (const instance of instances) {
    dequeueCommands(instance, instance.mailbox, instance.translator.ready(), 'queue');
    environmentCommands(instance);
    assumeOmissions(instance);
  }
  channels.build();
  builder.runPostponed();
  // Only a sequence diagram can tell in which order one step sends to different objects.
  const isObserved = context.model.behaviours.some(({ kind }) => kind === 'interaction');
  interleave(builder.concurrency, (mark) => isObserved && builder.markMeanings[mark].kind === 'sent');
  suspendAtCalls(builder, starts.procedures);
  return translation;
}

/** Lowerings alternate between few sets of properties, and an analysis of a large model takes much memory. */
const KEPT_ANALYSES = 2;

interface Analysis {
  /** The options that are no part of the variant. */
  key: string;
  context: Context;
  review: SettingsReview;
}

/** Gives a Model its meaning as a System: finds its objects, analyses their code, emits them once, and runs the passes. */
export class Lowering {
  private readonly model: Model;
  private readonly index: ModelIndex;
  private readonly scenario: Scenario;
  private readonly program = new Program();
  private analyses: Analysis[] = [];

  constructor(
    drawn: Model,
    private readonly settings: Settings,
  ) {
    this.model = rewriteModel(drawn);
    this.index = new ModelIndex(this.model);
    this.scenario = new Scenario(this.index, settings);
  }

  lower(options: LoweringOptions = {}, poll = (): void => {}): Lowered {
    const { context: analysed, review } = this.analysisFor(options, poll);
    // Emission adds symbols of its own, which a later one must not see.
    const [symbols, program] = [analysed.symbols.copy(), analysed.program.copy()];
    const context = { ...analysed, variant: new Variant(options), symbols, program, poll };
    const { builder, instances } = emit(context);
    const lowered = assemble(context, builder, instances);
    // A setting may be meant for an object that a partial lowering leaves out.
    const problems = options.only ? [] : review.problems(lowered);
    return { ...lowered, diagnostics: [...this.scenario.diagnostics, ...problems, ...lowered.diagnostics] };
  }

  private analysisFor(
    { capacities, otherReadings, mentions = [], ...rest }: LoweringOptions,
    poll: () => void,
  ): Analysis {
    const options = { mentions, ...rest };
    const key = JSON.stringify(options);
    const variant = new Variant({ capacities, otherReadings });
    const analysis = this.analyses.find(
      (known) => known.key === key && known.context.variant.answersLike(variant),
    ) ?? { key, ...this.analyse(options, new Variant({ capacities, otherReadings }), poll) };
    this.analyses = [...new Set([analysis, ...this.analyses])].slice(0, KEPT_ANALYSES);
    return analysis;
  }

  private analyse(options: Context['options'], variant: Variant, poll: () => void): Omit<Analysis, 'key'> {
    const { model, index } = this;
    const only = options.only && new Set(options.only);
    const plans = [...this.scenario.plans.values()].filter(({ name }) => !only || only.has(name));
    const review = new SettingsReview(model, this.settings);
    const context: Context = {
      model,
      settings: review.settings,
      options,
      variant,
      mentions: new Set(options.mentions?.flatMap((name) => [name, ...index.specialsOf(name)])),
      index,
      program: this.program.copy(),
      plans,
      objectTypes: new Set(plans.flatMap((plan) => index.lineage(plan.class).map(({ name }) => name))),
      staticHolders: staticHoldersOf(index, plans),
      symbols: new Symbols(),
      facts: new Facts(),
      poll,
    };
    analyse(context);
    return { context, review };
  }
}

/** For a model that is lowered only once. */
export function lower(model: Model, settings: Settings, options?: LoweringOptions): Lowered {
  return new Lowering(model, settings).lower(options);
}
