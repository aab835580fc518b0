import { assign } from '../../system/statement';
import type { Statement } from '../../system/system';
import { constant, variablesIn, type Term } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import { addTo } from '../maps';
import { mapStatements } from './draft';

/**
 * Makes a sliced variable of each data variable that cannot influence a guard, a mark that counts, or one of the
 * `observed` terms. Dependence runs through assignments, and through the conditions around them.
 */
export function sliceVariables(builder: SystemBuilder, observed: Term[]): void {
  // The nodes of the graph are the variables, then the procedures, then each `if`.
  const { variables, procedures, queues } = builder;
  const needs = new Map<number, number[]>();
  const needed = new Set<number>();
  let nodes = variables.length + procedures.length;
  const readBy = (node: number, term: Term): void => {
    if (term.kind !== 'constant') variablesIn(term).forEach((variable) => addTo(needs, node, variable));
  };

  const visit = (body: Statement[], context: number): void => {
    for (const statement of body) {
      switch (statement.kind) {
        case 'assign':
          readBy(statement.variable, statement.value);
          addTo(needs, statement.variable, context);
          break;
        case 'choose':
          addTo(needs, statement.variable, context);
          break;
        case 'if': {
          const node = nodes++;
          readBy(node, statement.test);
          addTo(needs, node, context);
          visit(statement.then, node);
          visit(statement.otherwise, node);
          break;
        }
        case 'send':
          statement.values.forEach((value, field) => readBy(queues[statement.queue].slots[0][field], value));
          needed.add(context);
          break;
        case 'take':
          needed.add(context);
          break;
        case 'call':
          addTo(needs, variables.length + statement.procedure, context);
          break;
        case 'mark': {
          const dependsOn = builder.incidentalMarks.get(statement.mark);
          if (!dependsOn) needed.add(context);
          else for (const variable of new Set(dependsOn)) addTo(needs, variable, context);
        }
      }
    }
  };
  const top = nodes++;
  visit(builder.start, top);
  for (const { body } of builder.commands) visit(body, top);
  procedures.forEach(({ body }, index) => visit(body, variables.length + index));
  for (const { slots } of queues) {
    for (const slot of slots.slice(1)) {
      slot.forEach((variable, field) => {
        addTo(needs, variable, slots[0][field]);
        addTo(needs, slots[0][field], variable);
      });
    }
  }

  for (const term of [...observed, ...builder.commands.map(({ guard }) => guard)]) variablesIn(term, needed);
  variables.forEach(({ role }, variable) => role === 'control' && needed.add(variable));
  for (const node of needed) for (const further of needs.get(node) ?? []) needed.add(further);
  variables.forEach((variable, index) => {
    if (!needed.has(index)) variable.lifetime = 'sliced';
  });

  // Engines never see a sliced variable, so no choice may be made for one, and no verdict rests on what was assumed of it.
  mapStatements(builder, (statement) => {
    if (statement.kind === 'choose' && !needed.has(statement.variable))
      return [assign(statement.variable, constant(statement.min))];
    const dependsOn = statement.kind === 'mark' ? builder.incidentalMarks.get(statement.mark) : undefined;
    const isAssumption = statement.kind === 'mark' && builder.markMeanings[statement.mark].kind === 'assumed';
    return isAssumption && dependsOn && !dependsOn.some((variable) => needed.has(variable)) ? [] : undefined;
  });
}
