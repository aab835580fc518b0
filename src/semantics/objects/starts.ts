import type { Procedure, Statement } from '../../system/system';
import type { SystemBuilder } from '../emit/builder';
import type { ObjectInstance } from './instance';

export interface Starts {
  statements: Statement[];
  /** Each object's first step. */
  procedures: Map<ObjectInstance, Procedure>;
}

/** Every object's first step. Nothing says in which order UML objects start, and what they send or share can tell. */
export function startAll(builder: SystemBuilder, instances: ObjectInstance[]): Starts {
  const procedures = new Map<ObjectInstance, Procedure>();
  const bodies = instances.map((instance) => {
    const body = builder.concurrency.atom(`${instance.name} starts`, instance.translator.start());
    procedures.set(instance, body.length > 0 ? builder.procedures.at(-1)! : { name: '', body });
    return { body, isChart: instance.isScxml };
  });
  const lengths = new Set(builder.queues.map(({ length }) => length));
  const note = {
    id: 'order of starts',
    kind: 'order',
    text: 'The objects are taken to start in the order in which they are listed: there are too many orders to follow.',
  };
  const inAnyOrder = builder.concurrency.fork('the objects start', {
    owner: instances.at(0)?.name ?? '',
    threads: bodies.filter(({ isChart }) => !isChart),
    // A send looks whether its receiver has finished, which is no reason to try another order.
    ignores: (variable) =>
      (builder.variables[variable]?.role ?? 'control') === 'control' && !lengths.has(variable),
    inOneOrder: (onlyIf) => [builder.assume('', note, { onlyIf })],
  });
  const charts = bodies.flatMap(({ body, isChart }) => (isChart ? body : []));
  return { statements: [...inAnyOrder, ...charts], procedures };
}
