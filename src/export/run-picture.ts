import { framePicture } from '../diagram/frame';
import { layoutSequence } from '../diagram/sequence/sequence';
import type { Trace } from '../index';
import { runScript } from './run-script';
import type { Picture } from './svg';

/** The whole sequence diagram of a run. */
export function runPicture(name: string, trace: Trace): Picture {
  const { shapes, links } = layoutSequence(runScript(trace));
  return { name, ...framePicture(shapes, links) };
}
