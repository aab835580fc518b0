import type { Written } from '../formats/sketch/losses';
import type { ElementId } from '../model/element';
import type { Model } from '../model/model';

export const NOTATIONS = {
  Mermaid: {
    extension: 'mmd',
    comment: '%%',
    load: async () => (await import('../formats/mermaid/write-mermaid')).writeMermaid,
  },
  PlantUML: {
    extension: 'puml',
    comment: "'",
    load: async () => (await import('../formats/plantuml/write-plantuml')).writePlantUml,
  },
};

export type Notation = keyof typeof NOTATIONS;

/** A state machine as text. Its losses are in the text too, as comments, so that they go wherever it goes. */
export async function sketchOf(model: Model, machine: ElementId, notation: Notation): Promise<Written> {
  const { comment, load } = NOTATIONS[notation];
  const { text, losses } = (await load())(model, machine);
  const remarks = losses.map(
    (loss) => `${comment} Unlike the original: ${loss.replace(/\s+/g, ' ').replace(/%(?=%)/g, '% ')}\n`,
  );
  const afterHeader = text.indexOf('\n') + 1;
  return { text: text.slice(0, afterHeader) + remarks.join('') + text.slice(afterHeader), losses };
}
