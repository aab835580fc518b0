import { fileOfText } from '../../formats/input-file';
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
