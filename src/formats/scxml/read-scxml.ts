import { refuse, type Diagnostic, type Outcome } from '../../source/diagnostic';
import { emptyModel, type Model } from '../../model/model';
import type { StateMachine } from '../../model/state-machine';
import { descendantsOf, type XmlElement } from '../xml';
import { readChart, type Library } from './read-chart';
import { tagOf, warningAt } from './vocabulary';

/** Each inclusion is a copy, so a few files could otherwise make a huge chart. */
const MAX_INCLUSIONS = 200;

function baseName(address: string): string {
  return address.replace(/[#?].*/, '').replace(/.*[/\\:]/, '');
}

/** Reads charts that were opened together. One may invoke or include another by its file name. */
export function readScxml(roots: XmlElement[]): Outcome<Model> {
  const library = new ChartLibrary(roots);
  const sources = (tag: string): (XmlElement | undefined)[] =>
    roots.flatMap((root) =>
      descendantsOf(root)
        .filter((element) => tagOf(element) === tag && element.attributes.src)
        .map((element) => library.sibling(element.attributes.src ?? '')),
    );
  const [included, invoked] = [sources('state'), sources('invoke')];
  const main = roots.filter((root) => !included.includes(root) && !invoked.includes(root));
  for (const root of main) library.machineOf(root);
  for (const root of roots) if (!library.used.has(root)) library.machineOf(root);

  const { diagnostics, machines } = library;
  if (diagnostics.some(({ severity }) => severity === 'error')) return { ok: false, diagnostics };
  if (machines.every((machine) => machine.regions[0].vertices.length === 0)) {
    const message = 'This chart has no states. Add a <state> inside <scxml>.';
    return refuse('no-behaviour', message, roots[0]?.position);
  }
  return { ok: true, value: { ...emptyModel('SCXML'), behaviours: machines }, diagnostics };
}

class ChartLibrary implements Library {
  readonly diagnostics: Diagnostic[] = [];
  /** Parents come before the charts that they invoke. */
  readonly machines: StateMachine[] = [];
  readonly used = new Set<XmlElement>();
  private readonly read = new Map<XmlElement, StateMachine>();
  private readonly open = new Set<XmlElement>();
  private readonly ids = new Map<string, number>();
  private readonly names = new Map<string, number>();
  private inclusions = 0;

  constructor(private readonly roots: XmlElement[]) {}

  uniqueId(wanted: string): string {
    return numbered(wanted, this.ids, '~');
  }

  sibling(address: string): XmlElement | undefined {
    return this.roots.find((root) => baseName(root.position.file) === baseName(address));
  }

  machineOf(root: XmlElement, inline?: { id: string; name: string }): StateMachine | undefined {
    if (this.read.has(root)) return this.read.get(root);
    return this.within(root, () => {
      const file = baseName(root.position.file);
      const wanted = root.attributes.name?.trim() || inline?.name || file.replace(/\.[^.]*$/, '');
      const place = this.machines.length;
      const machine = readChart(
        root,
        this.uniqueId(inline?.id ?? file),
        numbered(wanted, this.names, '_'),
        this,
      );
      this.machines.splice(place, 0, machine);
      this.read.set(root, machine);
      return machine;
    });
  }

  include<T>(root: XmlElement, read: () => T): T | undefined {
    if (++this.inclusions <= MAX_INCLUSIONS) return this.within(root, read);
    const message = `Charts are included more than ${MAX_INCLUSIONS} times, which is the limit.`;
    if (this.inclusions === MAX_INCLUSIONS + 1) {
      this.diagnostics.push({ ...warningAt(root, 'too-many-inclusions', message), severity: 'error' });
    }
    return undefined;
  }

  private within<T>(root: XmlElement, read: () => T): T | undefined {
    if (this.open.has(root)) {
      const message = `${root.position.file} invokes or includes itself. The inner copy is left to the host.`;
      this.diagnostics.push(warningAt(root, 'recursive-chart', message));
      return undefined;
    }
    this.used.add(root);
    this.open.add(root);
    const result = read();
    this.open.delete(root);
    return result;
  }
}

function numbered(wanted: string, counts: Map<string, number>, separator: string): string {
  const count = (counts.get(wanted) ?? 0) + 1;
  counts.set(wanted, count);
  return count === 1 ? wanted : numbered(`${wanted}${separator}${count}`, counts, separator);
}
