import { accessAnalysis, type Access } from '../../system/analysis/access';
import { forEachStatement } from '../../system/statement';
import type { Procedure, Queue, Statement, Variable } from '../../system/system';

/** The part of a System under construction that threads are written into. */
export interface Workspace {
  readonly variables: Variable[];
  readonly queues: Queue[];
  readonly procedures: Procedure[];
  variable(owner: string, name: string, traits: Partial<Variable>): number;
}

export type Call = Extract<Statement, { kind: 'call' }>;

function callsIn(body: Statement[]): Call[] {
  const calls: Call[] = [];
  forEachStatement(body, (statement) => statement.kind === 'call' && calls.push(statement));
  return calls;
}

/**
 * Every call that the statements may come to, each after those in the procedure that it calls. Chains of calls are as
 * long as states are deep, so an analysis takes them in this order and does not recurse. Known procedures are left out.
 */
export function callsFrom(
  { procedures }: Pick<Workspace, 'procedures'>,
  body: Statement[],
  isKnown: (procedure: number) => boolean = () => false,
): Call[] {
  const order: Call[] = [];
  const seen = new Set<number>();
  const open: { call?: Call; inside: Call[] }[] = [{ inside: callsIn(body).reverse() }];
  while (open.length > 0) {
    const { call, inside } = open[open.length - 1];
    const next = inside.pop();
    if (!next) {
      open.pop();
      if (call) order.push(call);
    } else if (seen.has(next.procedure)) order.push(next);
    else if (!isKnown(next.procedure)) {
      seen.add(next.procedure);
      open.push({ call: next, inside: callsIn(procedures[next.procedure].body).reverse() });
    }
  }
  return order;
}

/** Whether the statements may come to this call, at any depth. */
export function mayCall(workspace: Workspace, body: Statement[], call: Call): boolean {
  return callsFrom(workspace, body).includes(call);
}

/** As `accessAnalysis`, for before the long chains of calls have been flattened. */
export function deepAccessAnalysis(workspace: Workspace): (body: Statement[]) => Access {
  const accessOf = accessAnalysis(workspace);
  const analysed = new Set<number>();
  return (body) => {
    for (const call of callsFrom(workspace, body, (procedure) => analysed.has(procedure))) {
      if (!analysed.has(call.procedure)) accessOf([call]);
      analysed.add(call.procedure);
    }
    return accessOf(body);
  };
}

export function newProcedure({ procedures }: Workspace, name: string, body: Statement[]): Call {
  return { kind: 'call', procedure: procedures.push({ name, body }) - 1 };
}
