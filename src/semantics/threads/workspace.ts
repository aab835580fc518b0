import type { Procedure, Queue, Statement, Variable } from '../../system/system';

/** The part of a System under construction that threads are written into. */
export interface Workspace {
  readonly variables: Variable[];
  readonly queues: Queue[];
  readonly procedures: Procedure[];
  variable(owner: string, name: string, traits: Partial<Variable>): number;
}

export type Call = Extract<Statement, { kind: 'call' }>;

/** Whether the statements may come to this call, at any depth. */
export function mayCall(workspace: Workspace, body: Statement[], call: Statement): boolean {
  return body.some((statement) => {
    if (statement.kind === 'if') return mayCall(workspace, [...statement.then, ...statement.otherwise], call);
    if (statement.kind !== 'call') return false;
    return statement === call || mayCall(workspace, workspace.procedures[statement.procedure].body, call);
  });
}

export function newProcedure({ procedures }: Workspace, name: string, body: Statement[]): Call {
  return { kind: 'call', procedure: procedures.push({ name, body }) - 1 };
}
