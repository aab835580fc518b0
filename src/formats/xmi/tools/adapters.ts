import { childNamed, descendantsOf } from '../../xml';
import { notationDrawings } from '../drawings/notation';
import type { XmiFile } from '../graph';
import type { Adapter } from './adapter';
import { argoUml, poseidon } from './argouml';
import { astah } from './astah';
import { enterpriseArchitect } from './enterprise-architect';
import { magicDraw } from './magicdraw';
import { starUml } from './staruml';
import { visualParadigm } from './visual-paradigm';

export const umbrello: Adapter = {
  tool: 'Umbrello',
  wrote: (exporter) => /umbrello/i.test(exporter),
};

const modelio: Adapter = {
  tool: 'Modelio',
  wrote: (exporter, file) =>
    /modelio/i.test(exporter) ||
    file.nodes.some(
      (node) =>
        node.role === 'eAnnotations' &&
        node.parent?.role !== 'packagedElement' &&
        node.value('source') === 'Objing',
    ),
};

const rational: Adapter = {
  tool: 'Rational Software Architect',
  wrote: (_, file) => 'xmlns:umlnotation' in file.xml.attributes,
  drawings: notationDrawings,
};

const eclipse: Adapter = {
  tool: 'Eclipse UML2',
  wrote: (_, { xml }) =>
    [xml, ...xml.children].some(({ namespace }) => /eclipse\.org\/(uml2|gmf)/.test(namespace)),
  drawings: notationDrawings,
};

const adapters = [
  umbrello,
  enterpriseArchitect,
  magicDraw,
  visualParadigm,
  starUml,
  astah,
  poseidon,
  argoUml,
  modelio,
  rational,
  eclipse,
];

function exporterOf({ xml }: XmiFile): string {
  const header =
    childNamed(xml, 'XMI.header') ?? childNamed(xml, 'Documentation') ?? childNamed(xml, 'documentation');
  const named = header && descendantsOf(header).find(({ name }) => /^(XMI\.)?exporter$/.test(name));
  return (named?.text ?? header?.attributes.exporter ?? header?.attributes['xmi:Exporter'] ?? '').trim();
}

export function adapterFor(file: XmiFile): Adapter {
  const exporter = exporterOf(file);
  return (
    adapters.find((adapter) => adapter.wrote(exporter, file)) ?? {
      tool: exporter || 'XMI',
      wrote: () => true,
    }
  );
}
