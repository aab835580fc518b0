import { readModelNow } from '../../formats/testing/read-now';
import { corpusFile, corpusManifest } from '../../formats/testing/corpus';
import { withCompanions, xmiModels } from '../../formats/testing/xmi-corpus';

/** Each real model's name, and a function that reads it. */
export const corpusModels = [
  ...xmiModels.map(({ file }) => ({ file, read: () => readModelNow(withCompanions(file)) })),
  ...corpusManifest('scxml/real/manifest.json').map(({ file }) => ({
    file,
    read: () => readModelNow([corpusFile(`scxml/real/${file}`)]),
  })),
];
