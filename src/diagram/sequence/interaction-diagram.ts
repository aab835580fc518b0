import type { Interaction } from '../../model/interaction';
import type { Model } from '../../model/model';
import type { Diagram, Shape } from '../diagram';
import { framePicture } from '../frame';
import { hull, right } from '../geometry';
import { leafSize, textsOf } from '../graph/compartments';
import { noteNodes } from '../graph/graph';
import { layoutSequence } from './sequence';

/** The picture of an interaction, with its notes in a column beside it. */
export function interactionDiagram(model: Model, interaction: Interaction): Diagram {
  const { id: behaviour, kind, name } = interaction;
  const { shapes, links } = layoutSequence(
    interaction,
    (id) => model.behaviours.find((each) => each.id === id)?.name,
  );
  const x =
    right(hull([...shapes.map(({ box }) => box), ...links.flatMap(({ label }) => label?.box ?? [])])) + 40;
  let y = 0;
  const notes = noteNodes(behaviour, interaction.notes).map((note): Shape => {
    note.box = { x, y, ...leafSize(note) };
    y += note.box.height + 16;
    return {
      id: note.id,
      kind: 'note',
      name: note.name,
      place: false,
      box: note.box,
      texts: textsOf(note),
      dividers: [],
    };
  });
  const picture = framePicture([...shapes, ...notes], links);
  return { behaviour, kind, name, ...picture, arrangement: 'automatic', hasGeometry: false, hidden: [] };
}
