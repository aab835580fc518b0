import { refuse } from '../../../source/diagnostic';
import { startOf } from '../../../source/span';
import type { Reader } from '../../format';
import { unknownFormat } from '../../unknown-format';
import { readMachines, type Definition } from '../machine/read-machines';
import { identityOf } from '../values/operations';
import {
  fieldsOf,
  isNothing,
  isOpen,
  objectOf,
  valueAt,
  type Field,
  type LibraryCall,
  type Value,
} from '../values/value';
import { mergedImplementations } from './library';
import { MAX_STEPS, Modules, TooMuchWork } from './modules';

const MAY_MAKE_MACHINE = /Machine\b/;

/** Reads XState machines from TypeScript and JavaScript, which is parsed and never run. */
export const readXStateSource: Reader = (files, opened) => {
  const modules = new Modules(opened);
  try {
    const sites = files.flatMap((file) => {
      const module =
        MAY_MAKE_MACHINE.test(file.text) || /\.(provide|withC)/.test(file.text) ? modules.load(file) : null;
      const found = module && modules.sitesIn(module);
      if (module !== undefined && !found?.machines.length && !found?.variants.length) {
        const [other] = found?.foreign ?? [];
        const cause = other
          ? 'calls a createMachine that is not XState’s, and other libraries have other rules'
          : 'has no call of XState’s createMachine';
        opened.setAside(file, unknownFormat(file.name, cause, other && module?.file.span(other)));
      }
      return found ?? [];
    });
    const variants = sites.flatMap((found) => found.variants);
    const define = (machine: LibraryCall): Definition => ({
      ...asUsed(
        machine,
        variants.filter(({ span }) => span?.file === machine.span?.file && span?.from === machine.span?.from),
        modules,
      ),
      position: machine.span!,
      version: modules.of(machine)?.version,
      name: variableBefore(modules.of(machine)?.file.text.slice(0, machine.span!.from) ?? ''),
    });
    const machines = sites.flatMap((found) => found.machines).map(define);
    const outcome = readMachines(machines, { fresh: modules.fresh, define });
    return modules.diagnostics.length > 0 ? { ok: false, diagnostics: modules.diagnostics } : outcome;
  } catch (error) {
    const names = files.map(({ name }) => name).join(', ');
    if (error instanceof RangeError)
      return refuse('too-deep', `The code in ${names} is nested too deeply to read.`, startOf(files[0].name));
    if (!(error instanceof TooMuchWork)) throw error;
    const message = `Working out the machines in ${names} takes more than ${MAX_STEPS} steps, which is the limit. Write the definition out.`;
    return refuse('too-large', message, startOf(files[0].name));
  }
};

/** The `name` in `const name =`, where the text ends with that. */
function variableBefore(text: string): string | undefined {
  return /\b(?:const|let|var) ([\w$]+)(?::[^=]*)? =\s*$/.exec(text.slice(-200))?.[1];
}

/**
 * The machine with what the project gives it elsewhere. One use is taken as the way in which it runs.
 * Where uses differ, that in which they differ is left open.
 */
function asUsed(
  machine: LibraryCall,
  variants: LibraryCall[],
  modules: Modules,
): Pick<Definition, 'config' | 'implementations' | 'context'> {
  const uses = variants.length > 0 ? variants : [machine];
  // `m.withConfig(a).withContext(b)` is found twice, the whole first.
  const [config, implementations, given] = uses[0].values;
  const differs = (one: Value | undefined, other: Value | undefined): boolean =>
    !one || !other || identityOf(one) !== identityOf(other);
  const disputed = fieldsOf(mergedImplementations(...uses.map(({ values }) => values[1]))).map(
    ({ key: kind, value }) => {
      const open = fieldsOf(value).filter(({ key }) => {
        const [first, ...others] = uses.map(({ values }) => valueAt(valueAt(values[1], kind), key));
        return others.some((other) => differs(first, other) && !samePlace(first, other));
      });
      const entries = open.map(({ key }): Field => ({ key, value: modules.fresh() }));
      return [
        kind,
        {
          kind: 'object',
          entries: isOpen(value) ? [{ spread: modules.fresh() }, ...entries] : entries,
        } as Value,
      ] as const;
    },
  );
  const contexts = uses.map(({ values }) => values[2]).filter((context) => !isNothing(context));
  const context = contexts.some((other) => differs(given, other)) ? modules.fresh() : contexts[0];
  return {
    config: variants.length > 0 && machine.values[0].kind === 'object' ? machine.values[0] : config,
    implementations:
      uses.length > 1
        ? mergedImplementations(implementations, objectOf(Object.fromEntries(disputed)))
        : implementations,
    context,
  };
}

/** A definition that is evaluated twice gives two values for one function. */
function samePlace(one: Value | undefined, other: Value | undefined): boolean {
  if (one?.kind === 'function' && other?.kind === 'function') return one.text === other.text;
  return (
    one?.kind === 'call' &&
    other?.kind === 'call' &&
    one.span?.from === other.span?.from &&
    one.span?.file === other.span?.file
  );
}
