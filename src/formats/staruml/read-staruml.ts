import { LineIndex } from '../../source/span';
import type { Reader } from '../format';
import { Drawing } from '../xmi/drawings/drawing';
import { numbersIn, pairs } from '../xmi/drawings/geometry';
import { place } from '../xmi/drawings/place';
import { buildGraph } from '../xmi/graph';
import { readXmi } from '../xmi/read-xmi';
import { parseProject, type StarElement } from './elements';
import { restated } from './restate';

/** A view's parts, such as its labels, stand for the same element. Only regions and operands have their own. */
function drawingOf(diagram: StarElement): Drawing {
  const drawing = new Drawing(diagram.text('name'));
  for (const view of diagram.withDescendants()) {
    const id = view.reference('model');
    if (!id || drawing.shapes.has(id) || drawing.lines.has(id)) continue;
    const [x, y, width, height] = ['left', 'top', 'width', 'height'].map((key) => Number(view.text(key)));
    const points = pairs(numbersIn(view.text('points')));
    if (points.length > 1) drawing.lines.set(id, points);
    else if (width > 0 && height > 0) drawing.shapes.set(id, { x, y, width, height });
  }
  return drawing;
}

export const readStarUmlFiles: Reader = (files) => {
  const projects: StarElement[] = [];
  for (const { name, text } of files) {
    const parsed = parseProject(new LineIndex(name, text));
    if (!parsed.ok) return parsed;
    projects.push(parsed.value);
  }
  const outcome = readXmi(buildGraph(projects.map(restated)));
  if (!outcome.ok) return outcome;
  const diagrams = projects
    .flatMap((project) => project.withDescendants())
    .filter(({ type }) => type.endsWith('Diagram'));
  const drawings = diagrams.map(drawingOf);
  for (const behaviour of outcome.value.behaviours) place(behaviour, drawings);
  return { ...outcome, value: { ...outcome.value, tool: 'StarUML' } };
};
