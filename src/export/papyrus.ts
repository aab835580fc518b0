import { strToU8, zipSync } from 'fflate';
import type { Trace } from '../index';
import { block, xmlDocument } from '../formats/xml-writer';
import { papyrusModel } from './papyrus-model';
import { papyrusNotation } from './papyrus-notation';
import { scenarioOf } from './scenario';

/** The three files of a Papyrus model, by name. They find each other by their common stem. */
export function papyrusFiles(name: string, trace: Trace): Record<string, string> {
  const stem =
    name
      .replace(/[^\p{L}\p{N}_-]+/gu, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 80) || 'run';
  const scenario = scenarioOf(trace);
  return {
    [`${stem}.uml`]: papyrusModel(name, scenario),
    [`${stem}.notation`]: papyrusNotation(name, scenario, `${stem}.uml`),
    [`${stem}.di`]: xmlDocument(
      block('xmi:XMI', { 'xmi:version': '2.0', 'xmlns:xmi': 'http://www.omg.org/XMI' }),
    ),
  };
}

export function papyrusZip(name: string, trace: Trace): Uint8Array<ArrayBuffer> {
  const files = Object.entries(papyrusFiles(name, trace)).map(([file, text]) => [file, strToU8(text)]);
  return new Uint8Array(zipSync(Object.fromEntries(files)));
}
