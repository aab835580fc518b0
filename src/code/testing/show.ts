/** A tree as fully bracketed text. What is unreadable is quoted from `text`. */
export function show(node, text = '') {
  const part = (inner) => (inner ? show(inner, text) : '');
  const list = (items) => items.map(part).join(', ');
  const block = (body) => `{${body.map(part).join('; ')}}`;
  switch (node.kind) {
    case 'number':
      return `${node.value}${node.type ? `:${node.type}` : ''}`;
    case 'boolean':
    case 'string':
      return JSON.stringify(node.value);
    case 'name':
      return node.name;
    case 'member':
      return `${part(node.object)}${node.optional ? '?' : ''}.${node.name}`;
    case 'index':
      return `${part(node.object)}[${part(node.index)}]`;
    case 'call':
    case 'new':
      return `${node.kind === 'new' ? 'new ' : ''}${part(node.callee)}(${list(node.arguments)})`;
    case 'unary':
      return `(${node.operator} ${part(node.operand)})`;
    case 'cast':
      return `(<${node.type}> ${part(node.operand)})`;
    case 'binary':
      return `(${part(node.left)} ${node.operator} ${part(node.right)})`;
    case 'logical':
    case 'sequence':
      return `(${node.operands.map(part).join(node.operator ? ` ${node.operator} ` : ', ')})`;
    case 'conditional':
      return `(${part(node.test)} ? ${part(node.whenTrue)} : ${part(node.whenFalse)})`;
    case 'assign':
      return `${part(node.target)} ${node.operator ?? ''}= ${part(node.value)}`;
    case 'update':
      return node.prefix
        ? node.operator.repeat(2) + part(node.target)
        : part(node.target) + node.operator.repeat(2);
    case 'array':
      return `[${list(node.items)}]`;
    case 'spread':
      return `...${part(node.operand)}`;
    case 'record':
      return `{${node.fields.map(({ key, value }) => (key ? `${part(key)}: ` : '...') + part(value)).join(', ')}}`;
    case 'function':
      return `(${node.parameters.join(', ')}) => ${block(node.body)}`;
    case 'declare': {
      const head = [node.binding === 'block' && node.type ? '' : node.binding, node.type, node.name];
      return `${head.filter(Boolean).join(' ')}${node.length ? `[${node.length}]` : ''}${node.value ? ` = ${part(node.value)}` : ''}`;
    }
    case 'block':
      return block(node.body);
    case 'if':
      return `if ${part(node.test)} ${block(node.whenTrue)} ${block(node.whenFalse)}`;
    case 'loop':
      return `${node.testsLast ? 'do ' : ''}while (${part(node.test)}; ${part(node.step)}) ${block(node.body)}`;
    case 'each':
      return `each of ${part(node.source)} ${block(node.body)}`;
    case 'switch':
      return `switch ${part(node.subject)} ${node.cases.map(({ test, body }) => part(test) + block(body)).join(' ')}`;
    case 'return':
    case 'throw':
      return `${node.kind} ${part(node.value)}`.trim();
    case 'try':
      return `try ${block(node.body)} ${block(node.handler)}`;
    case 'select':
      return `select ${node.options.map(({ guard, body }) => `${guard?.kind ? part(guard) : (guard ?? '')}${block(body)}`).join(' ')}`;
    case 'assert':
      return `assert ${part(node.test)}`;
    case 'send':
      return `send ${node.signal}(${list(node.arguments)})${node.target ? ` to ${part(node.target)}` : ''}`;
    case 'channel':
      return `${node.direction} on ${node.channel}: ${list(node.arguments)}`;
    case 'expression':
      return part(node.expression);
    case 'unreadable':
      return `<${text.slice(node.from, node.to)}>`;
    default:
      return node.kind;
  }
}
