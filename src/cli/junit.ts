import { headline } from '../index';
import { isIntended, isUnexpected, objectionTo, type Judged } from '../project/expectations';
import { block, tag, xmlDocument, type Attributes, type Markup } from '../formats/xml-writer';
import { detailLines } from './terminal';

function testCase(result: Judged, strict: boolean): Markup {
  const { object, instance, kind, subject, name, verdict, accepted } = result;
  const attributes = { classname: [object ?? instance ?? [], kind].flat().join('.'), name: name ?? subject };
  const intention = isIntended(result)
    ? [accepted === undefined ? 'It fails, as expected.' : `Accepted: ${accepted}`]
    : [];
  const details = [...intention, ...detailLines(result, [], true)].join('\n');
  const outcome = isUnexpected(result, strict) ? 'failure' : verdict === 'unknown' && 'error';
  if (!outcome) return block('testcase', attributes, details ? [tag('system-out', {}, details)] : []);
  const message = objectionTo(result, strict) ?? headline(result);
  return block('testcase', attributes, [tag(outcome, { message, type: verdict }, details)]);
}

/** A suite for each model, and a case for each result. `unknown` is an error rather than a skip, so that CI does not pass over it. */
export function junitXml(suites: { name: string; results: Judged[] }[], strict: boolean): string {
  const totals = (name: string, results: Judged[]): Attributes => ({
    name,
    tests: results.length,
    failures: results.filter((result) => isUnexpected(result, strict)).length,
    errors: results.filter(({ verdict }) => verdict === 'unknown').length,
  });
  const all = totals(
    suites.length === 1 ? suites[0].name : 'counterplay',
    suites.flatMap(({ results }) => results),
  );
  const children = suites.map(({ name, results }) =>
    block(
      'testsuite',
      totals(name, results),
      results.map((result) => testCase(result, strict)),
    ),
  );
  return xmlDocument(block('testsuites', all, children));
}
