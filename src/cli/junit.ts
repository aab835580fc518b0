import { headline, type Report, type Result } from '../index';
import { block, tag, xmlDocument, type Markup } from '../formats/xml-writer';
import { detailLines } from './terminal';

function testCase(result: Result): Markup {
  const { object, instance, kind, subject, verdict } = result;
  const attributes = { classname: [object ?? instance ?? [], kind].flat().join('.'), name: subject };
  const details = detailLines(result, [], true).join('\n');
  if (verdict === 'holds')
    return block('testcase', attributes, details ? [tag('system-out', {}, details)] : []);
  const outcome = verdict === 'fails' ? 'failure' : 'error';
  return block('testcase', attributes, [tag(outcome, { message: headline(result), type: verdict }, details)]);
}

/** One test case for each result. `unknown` is an error rather than a skip, so that CI does not pass over it. */
export function junitXml({ results }: Report, suiteName: string): string {
  const totals = {
    name: suiteName,
    tests: results.length,
    failures: results.filter(({ verdict }) => verdict === 'fails').length,
    errors: results.filter(({ verdict }) => verdict === 'unknown').length,
  };
  return xmlDocument(block('testsuites', totals, [block('testsuite', totals, results.map(testCase))]));
}
