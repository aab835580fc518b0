import { decodeNow } from '../../testing/read-now';
import { parseXml } from '../../xml';
import { readScxml } from '../read-scxml';

/** Reads charts given as the text inside `<scxml>`, by file name. */
export function readCharts(files, attributes = '') {
  const roots = Object.entries(files).map(
    ([name, body]) =>
      parseXml(`<scxml xmlns="http://www.w3.org/2005/07/scxml" ${attributes}>${body}</scxml>`, name).value,
  );
  return readScxml(roots);
}

export function readChartFile(file) {
  return readScxml([parseXml(decodeNow(file).value, file.name).value]);
}
