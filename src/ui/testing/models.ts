export { chart, door } from '../../../e2e/testing/models';

/** A chain of states as Papyrus writes it. Their ids come from `seed` and their order, not from their names. */
export function umlMachine(name, machine, states, seed = 'one') {
  const id = (at) => `_${seed}xQ7rEe2${at}`;
  const vertices = states.map(
    (state, at) => `<subvertex xmi:type="uml:State" xmi:id="${id(at + 1)}" name="${state}"/>`,
  );
  const transitions = states.map(
    (_, at) =>
      `<transition xmi:type="uml:Transition" xmi:id="${id(`t${at}`)}" source="${id(at)}" target="${id(at + 1)}"/>`,
  );
  const text = `<uml:Model xmi:version="20131001" xmlns:xmi="http://www.omg.org/spec/XMI/20131001"
  xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" xmi:id="${id('m')}">
<packagedElement xmi:type="uml:StateMachine" xmi:id="${id('s')}" name="${machine}">
<region xmi:type="uml:Region" xmi:id="${id('r')}">
<subvertex xmi:type="uml:Pseudostate" xmi:id="${id(0)}"/>
${[...vertices, ...transitions].join('\n')}
</region></packagedElement></uml:Model>`;
  return { name, text };
}
