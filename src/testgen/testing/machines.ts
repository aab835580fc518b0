import { chartText } from '../../checks/testing/pipeline';

/** It has nesting, regions, history, repeated names, free guards, outputs, a service, and known and unknown delays. */
export const COFFEE = {
  id: 'coffee',
  initial: 'off',
  states: {
    off: { on: { POWER: 'on' } },
    on: {
      type: 'parallel',
      on: { POWER: { target: 'off', actions: 'beep' }, OPEN: 'service' },
      states: {
        maker: {
          initial: 'idle',
          states: {
            idle: {
              on: { BREW: [{ guard: 'paid', target: 'brewing', actions: 'charge' }, { target: 'refusing' }] },
            },
            refusing: { after: { 700: 'idle' } },
            brewing: { invoke: { id: 'brew', src: 'brew', onDone: 'hot', onError: 'refusing' } },
            hot: { after: { COOLING: 'idle' } },
          },
        },
        light: {
          initial: 'idle',
          states: {
            idle: { on: { TOUCH: 'lit' } },
            lit: { after: { 300: 'dim' } },
            dim: { after: { 500: 'idle' }, on: { TOUCH: 'lit' } },
          },
        },
        before: { type: 'history', history: 'deep' },
      },
    },
    service: { on: { CLOSE: [{ guard: 'jammed', target: 'broken' }, { target: 'on.before' }] } },
    broken: { type: 'final' },
  },
};

export const LIFT = chartText(
  `<parallel id="all">
    <state id="cabin">
      <state id="standing">
        <transition event="up" cond="floor &lt; 2 &amp;&amp; In('shut')" target="rising"/>
        <transition event="down" cond="floor &gt; 0 &amp;&amp; In('shut')" target="sinking"/>
      </state>
      <state id="rising"><onentry><send event="arrived" delay="900ms"/></onentry>
        <transition event="arrived" target="arriving"><assign location="floor" expr="floor + 1"/></transition></state>
      <state id="sinking"><onentry><send event="arrived" delay="700ms"/></onentry>
        <transition event="arrived" target="arriving"><assign location="floor" expr="floor - 1"/></transition></state>
      <state id="arriving"><transition cond="floor == 2" target="top"/><transition target="standing"><raise event="ding"/></transition></state>
      <state id="top"><transition event="down" target="sinking"/></state>
    </state>
    <state id="door">
      <state id="shut"><transition event="ding" target="wide"/></state>
      <state id="wide"><transition event="close" cond="!host.blocked()" target="shut"/><transition event="close" target="alarm"/></state>
      <state id="alarm"><transition event="reset" target="wide"/></state>
    </state>
  </parallel>`,
  { floor: 0 },
  'lift',
);
