/** A tree as fully bracketed text. */
export function show(node) {
  const list = (items) => items.map(show).join(', ');
  const block = (body) => `{${body.map(show).join('; ')}}`;
  switch (node.kind) {
    case 'number':
    case 'boolean':
    case 'string':
      return JSON.stringify(node.value);
    case 'nothing':
      return 'null';
    case 'name':
      return node.name;
    case 'member':
      return `${show(node.object)}.${node.name}`;
    case 'index':
      return `${show(node.object)}[${show(node.index)}]`;
    case 'call':
      return `${show(node.callee)}(${list(node.arguments)})`;
    case 'unary':
      return `(${node.operator} ${show(node.operand)})`;
    case 'binary':
      return `(${show(node.left)} ${node.operator} ${show(node.right)})`;
    case 'conditional':
      return `(${show(node.test)} ? ${show(node.whenTrue)} : ${show(node.whenFalse)})`;
    case 'array':
      return `[${list(node.items)}]`;
    case 'record':
      return `{${node.fields.map(({ name, value }) => `${name}: ${show(value)}`).join(', ')}}`;
    case 'assign':
      return `${show(node.target)} = ${show(node.value)}`;
    case 'declare':
      return `${node.type ?? 'var'} ${node.name}${node.length ? `[${node.length}]` : ''}${node.value ? ` = ${show(node.value)}` : ''}`;
    case 'if':
      return `if ${show(node.test)} ${block(node.whenTrue)} ${block(node.whenFalse)}`;
    case 'select':
      return `select ${node.options.map(({ guard, body }) => `${guard?.kind ? show(guard) : (guard ?? '')}${block(body)}`).join(' ')}`;
    case 'assert':
      return `assert ${show(node.test)}`;
    case 'send':
      return `send ${node.signal}(${list(node.arguments)})${node.target ? ` to ${show(node.target)}` : ''}`;
    case 'channel':
      return `${node.direction} on ${node.channel}: ${list(node.arguments)}`;
    case 'expression':
      return show(node.expression);
    case 'unreadable':
      return `<${node.text}>`;
  }
}
