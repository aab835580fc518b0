import { actionsLabel, transitionLabel } from '../../model/labels';
import { isState, verticesOf } from '../../model/state-machine';
import { readModelNow } from './read-now';

export function fileOf(text, name = 'model.xmi') {
  return { name, bytes: new TextEncoder().encode(text) };
}

/** The Model's fields, with `diagnostics`, their `codes`, and the `first` behaviour. */
export function read(...files) {
  const outcome = readModelNow(files.map((file) => (typeof file === 'string' ? fileOf(file) : file)));
  if (!outcome.ok) throw new Error(outcome.diagnostics[0].message);
  const { value, diagnostics } = outcome;
  return { ...value, first: value.behaviours[0], diagnostics, codes: diagnostics.map(({ code }) => code) };
}

export function uml2(body, { exporter = '', after = '' } = {}) {
  return `<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:uml="http://www.omg.org/spec/UML/20131001">
<xmi:Documentation exporter="${exporter}"/><uml:Model xmi:id="model">${body}</uml:Model>${after}</xmi:XMI>`;
}

/** An element whose id is also its name. */
export function tag(name, type, id, attributes = '', inside = '') {
  return `<${name} xmi:type="uml:${type}" xmi:id="${id}" name="${id}" ${attributes}>${inside}</${name}>`;
}

export function machine(inside, id = 'M') {
  return tag('packagedElement', 'StateMachine', id, '', `<region>${inside}</region>`);
}

export function states(...ids) {
  return ids.map((id) => tag('subvertex', 'State', id)).join('');
}

export function transition(source, target, inside = '', attributes = '') {
  return `<transition source="${source}" target="${target}" ${attributes}>${inside}</transition>`;
}

export function uml1(body, exporter = 'ArgoUML') {
  return `<XMI xmi.version="1.2"><XMI.header><XMI.documentation><XMI.exporter>${exporter}</XMI.exporter>
</XMI.documentation></XMI.header><XMI.content><UML:Model xmi.id="model"><UML:Namespace.ownedElement>${body}
</UML:Namespace.ownedElement></UML:Model></XMI.content></XMI>`;
}

function nameOf(elements, id) {
  const { name, kind } = elements.find((element) => element.id === id);
  return name || kind;
}

/** `A, B{C | D}`: vertices by name or kind, with regions between bars. */
export function tree(owner) {
  const shown = (vertex) =>
    (vertex.name || vertex.kind) + (isState(vertex) && vertex.regions.length > 0 ? `{${tree(vertex)}}` : '');
  return owner.regions.map(({ vertices }) => vertices.map(shown).join(', ')).join(' | ');
}

/** `A > B label` for each transition or edge. */
export function arrows(behaviour) {
  if (behaviour.kind === 'activity') {
    const name = (id) => nameOf(behaviour.nodes, id);
    return behaviour.edges.map(
      ({ source, target, guard }) => `${name(source)} > ${name(target)}${guard ? ` [${guard.text}]` : ''}`,
    );
  }
  const name = (id) => nameOf(verticesOf(behaviour), id);
  return behaviour.transitions.map((one) =>
    [name(one.source), '>', ...one.targets.map(name), transitionLabel(one)].join(' ').trim(),
  );
}

export function stateNamed(behaviour, name) {
  return verticesOf(behaviour).find((vertex) => vertex.name === name);
}

export function behavioursOf(state) {
  return [state.entry, state.doActivity, state.exit].map((actions) => actionsLabel(actions));
}

/** `!m ?m alt([guard] … | …)`: sends, receives and fragments from top to bottom. */
export function outline(interaction, fragments = interaction.fragments) {
  const shown = (fragment) => {
    if (fragment.kind === 'ref') return `ref(${fragment.name})`;
    if (fragment.kind !== 'combined')
      return (fragment.kind === 'send' ? '!' : '?') + nameOf(interaction.messages, fragment.message);
    const operands = fragment.operands.map(({ guard, fragments }) =>
      `${guard ? `[${guard.text}] ` : ''}${outline(interaction, fragments)}`.trim(),
    );
    return `${fragment.operator}(${operands.join(' | ')})`;
  };
  return fragments.map(shown).join(' ');
}

/** Repeated ids, and references that lead nowhere. A Model must have neither. */
export function brokenPromises(model) {
  const ids = [];
  const problems = [];
  const among = (elements) => new Set(elements.map(({ id }) => id));
  const ofKind = (kind) => among(model.behaviours.filter((behaviour) => behaviour.kind === kind));
  const classes = among(model.classes);
  const points = among(model.behaviours.flatMap((one) => one.connectionPoints ?? []));
  const outer = {
    owner: classes,
    class: classes,
    superclasses: classes,
    behaviour: among(model.behaviours),
    refersTo: points,
    submachine: ofKind('stateMachine'),
    callee: ofKind('activity'),
    activity: ofKind('activity'),
    interaction: ofKind('interaction'),
  };
  const visit = (value, scopes) => {
    if (typeof value !== 'object' || value === null) return;
    if ('id' in value && 'name' in value) ids.push(value.id);
    for (const [key, held] of Object.entries(value)) {
      const references = Object.hasOwn(scopes, key)
        ? [held].flat().filter((one) => typeof one === 'string')
        : [];
      problems.push(...references.filter((id) => !scopes[key].has(id)).map((id) => `${key} ${id}`));
      if (key !== 'tags') visit(held, scopes);
    }
  };
  for (const one of model.behaviours) {
    const ends = among(one.kind === 'stateMachine' ? verticesOf(one) : (one.nodes ?? one.lifelines));
    const inner = {
      source: ends,
      target: ends,
      targets: ends,
      nodes: ends,
      from: ends,
      to: ends,
      covered: ends,
    };
    visit(one, { ...outer, ...inner, message: among(one.messages ?? []) });
  }
  visit([model.classes, model.signals, model.enumerations, model.instances], outer);
  const seen = new Set();
  return [...problems, ...ids.filter((id) => seen.has(id) || !seen.add(id)).map((id) => `repeated ${id}`)];
}
