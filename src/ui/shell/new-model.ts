import { sketchOf } from '../../export/sketch';
import { fileOfText } from '../../formats/input-file';
import type { ElementId } from '../../model/element';
import type { Model } from '../../model/model';
import { newProject, type Project } from '../../project/project';

/** After the third timeout nothing can happen any more. */
const STARTER = `stateDiagram-v2
  %% Type here: the diagram and the verdicts follow.
  %% This sender can get stuck. Can you see how?
  %% @var tries: 0..3 = 0

  [*] --> Idle
  Idle --> Sending: send / tries = 1
  Sending --> Idle: ack
  Sending --> Waiting: timeout
  Waiting --> Sending: retry [tries < 3] / tries++
`;

/** Its name is the first of "Untitled", "Untitled 2" and so on that is not `taken`. */
export function newModel(taken: string[]): Project {
  let name = 'Untitled';
  for (let count = 2; taken.includes(name); count++) name = `Untitled ${count}`;
  return { ...newProject([fileOfText('Sender.mmd', STARTER)]), name };
}

/** One state machine of a project as Mermaid, with the project's properties and settings. */
export async function sketchCopy(
  original: Project,
  model: Model,
  machine: ElementId,
): Promise<{ project: Project; losses: string[] }> {
  const { text, losses } = await sketchOf(model, machine, 'Mermaid');
  const name = model.behaviours.find(({ id }) => id === machine)?.name || original.name;
  const project = {
    ...original,
    name: `${original.name} as Mermaid`,
    files: [fileOfText(`${name.replace(/[/\\]/g, '-')}.mmd`, text)],
    // The text is one diagram and one object.
    settings: { ...original.settings, diagrams: [], scenario: '' },
    draft: undefined,
    simulation: undefined,
  };
  return { project, losses };
}
