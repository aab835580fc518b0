import { nodesOfType } from '../graph';
import type { Adapter } from './adapter';

export const starUml: Adapter = {
  tool: 'StarUML',
  wrote: (exporter) => /StarUML/i.test(exporter),
  repair(file) {
    if (file.generation === 1) return;
    // It is the default kind of event, and no wildcard.
    for (const event of nodesOfType(file, 'AnyReceiveEvent')) event.type = 'SignalEvent';
    for (const owner of file.nodes.filter((node) => node.children.some(({ role }) => role === 'trigger'))) {
      // Each trigger is written twice: as a trigger, and as its event.
      const triggers = owner.all('trigger').filter(({ type }) => type === 'Trigger');
      if (triggers.length > 0) owner.set('trigger', triggers);
    }
    for (const guard of file.nodes.filter(({ role }) => role === 'guard')) {
      const text = guard.xml.attributes.specification;
      if (text) guard.set('body', text);
    }
    for (const node of file.nodes) {
      const name = node.xml.attributes.name;
      if (name && /%[0-9A-F]{2}/.test(name)) node.set('name', percentDecoded(name));
    }
  },
};

export function percentDecoded(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get('text') ?? text;
}
