export function chart(name, body) {
  const text = `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="${name}" datamodel="ecmascript">\n${body}\n</scxml>\n`;
  return { name: `${name}.scxml`, text };
}

/** `jammed` has no way out. With `repaired`, it has one. */
export const door = ({ repaired = false } = {}) =>
  chart(
    'door',
    `<state id="closed"><transition event="press" target="opening"/></state>
<state id="opening"><transition event="opened" target="open"/><transition event="obstacle" target="jammed"/></state>
<state id="open"><transition event="press" target="closed"/></state>
<state id="jammed">${repaired ? '<transition event="reset" target="closed"/>' : ''}</state>`,
  );

/** Only a host program knows what its guard means. */
export const gate = chart(
  'gate',
  `<datamodel><data id="coins" expr="0"/></datamodel>
<state id="locked"><transition event="push" cond="ticketIsValid()" target="unlocked"/></state>
<state id="unlocked"><transition event="pass" target="locked"/></state>`,
);

/** 2 to the power of 40 configurations: no explicit search ends. */
export const switches = chart(
  'switches',
  `<parallel id="all">${Array.from(
    { length: 40 },
    (_, at) => `<state id="switch${at}">
<state id="off${at}"><transition event="flip${at}" target="on${at}"/></state>
<state id="on${at}"><transition event="flip${at}" target="off${at}"/></state></state>`,
  ).join('\n')}</parallel>`,
);

export const counterSmv = {
  name: 'counter.smv',
  text: `MODULE main
VAR n : 0..3;
ASSIGN
  init(n) := 0;
  next(n) := (n + 1) mod 4;
INVARSPEC n < 3
CTLSPEC AG AF n = 0
`,
};
