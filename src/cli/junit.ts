import { DOMImplementation, XMLSerializer, type Element } from '@xmldom/xmldom';
import type { Report } from '../check/report';
import { headline } from '../check/wording';
import { detailLines } from './terminal';

/** XML cannot hold these at all, not even escaped. */
const ILLEGAL = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** One test case for each result. `unknown` is an error rather than a skip, so that CI does not pass over it. */
export function junitXml({ results }: Report, suiteName: string): string {
  const document = new DOMImplementation().createDocument(null, '');
  const append = (
    parent: Pick<Element, 'appendChild'>,
    tag: string,
    attributes: Record<string, string | number>,
  ): Element => {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    parent.appendChild(element);
    return element;
  };
  const totals = {
    name: suiteName,
    tests: results.length,
    failures: results.filter(({ verdict }) => verdict === 'fails').length,
    errors: results.filter(({ verdict }) => verdict === 'unknown').length,
  };
  const suite = append(append(document, 'testsuites', totals), 'testsuite', totals);
  for (const result of results) {
    const classname = [result.object ?? result.instance ?? [], result.kind].flat().join('.');
    const testCase = append(suite, 'testcase', { classname, name: result.subject });
    const details = detailLines(result, [], true).join('\n');
    if (result.verdict === 'holds' && !details) continue;
    const body =
      result.verdict === 'holds'
        ? append(testCase, 'system-out', {})
        : append(testCase, result.verdict === 'fails' ? 'failure' : 'error', {
            message: headline(result),
            type: result.verdict,
          });
    body.appendChild(document.createTextNode(details));
  }
  const xml = new XMLSerializer().serializeToString(document).replace(ILLEGAL, '\ufffd');
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xml}\n`;
}
