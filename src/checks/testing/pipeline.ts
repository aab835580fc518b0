import { BUILT_SPIN } from '../../../wasm/spin/folder';
import { nodeHost } from '../../engines/hosts/node';
import { fileOfText } from '../../formats/input-file';
import { readModelNow } from '../../formats/testing/read-now';
import { defaultSettings } from '../../model/settings';
import { Session } from '../../session/session';
import { openSmv } from '../../session/smv-source';

/** Longer than any test may take, so that a slow machine changes no verdict. */
const NO_LIMIT_SECONDS = 1e6;

export const host = nodeHost(BUILT_SPIN);

export const textFile = fileOfText;

export function sourceOf(...files) {
  const isSmv = files[0].name.endsWith('.smv');
  const opened = isSmv ? openSmv({ encoding: 'utf-8', ...files[0] }) : readModelNow(files);
  if (!opened.ok) throw new Error(opened.diagnostics[0].message);
  return isSmv ? opened.value : { kind: 'model', model: opened.value };
}

export function chartText(body, data = {}, name = 'chart') {
  const declared = Object.entries(data).map(([id, value]) => `<data id="${id}" expr="${value}"/>`);
  const datamodel = declared.length > 0 ? `<datamodel>${declared.join('')}</datamodel>` : '';
  return `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="${name}">${datamodel}${body}</scxml>`;
}

/** An SCXML chart named `chart`, from the XML of its states and the initial values of its data. */
export function chart(body, data) {
  return sourceOf(textFile('chart.scxml', chartText(body, data)));
}

export function sessionOf(source, settings = {}, engines = host) {
  return new Session(source, { ...defaultSettings(), ...settings }, engines);
}

/** `options` may hold `settings` and a `host` beside those of a check. There is no time limit unless they set one. */
export function checked(source, properties = [], { settings, host, ...options } = {}) {
  return sessionOf(source, settings, host).report({
    properties,
    timeoutSeconds: NO_LIMIT_SECONDS,
    ...options,
  });
}

export async function propertyResult(source, text, options) {
  const { results } = await checked(source, [text], { ...options, propertiesOnly: true });
  return results[0];
}

export function resultOf({ results }, kind, subject) {
  return results.find(
    (result) => result.kind === kind && (subject === undefined || result.subject === subject),
  );
}

/** `kind subject` for each result that does not hold, sorted. */
export function findingsOf({ results }, isWanted = () => true) {
  return results
    .filter((result) => result.verdict !== 'holds' && isWanted(result))
    .map(({ kind, subject, verdict }) => `${verdict === 'unknown' ? '? ' : ''}${kind} ${subject}`)
    .sort();
}

export function unreachableIn({ results }) {
  return results
    .filter(({ kind, verdict }) => kind === 'reachable' && verdict === 'fails')
    .map(({ subject }) => subject)
    .sort();
}
