import { readModel } from '../../formats/read-model';
import { corpusFile, corpusManifest } from '../../formats/testing/corpus';
import { withCompanions, xmiModels } from '../../formats/testing/xmi-corpus';

/** Each real model's name, and a function that reads it. */
export const corpusModels = [
  ...xmiModels.map(({ file }) => ({ file, read: () => readModel(withCompanions(file)) })),
  ...corpusManifest('scxml/real/manifest.json').map(({ file }) => ({
    file,
    read: () => readModel([corpusFile(`scxml/real/${file}`)]),
  })),
];
