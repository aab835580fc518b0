import { corpusFile, corpusManifest } from './corpus';

export const xmiManifest = corpusManifest('xmi/manifest.json');

/** The entries that hold a behaviour. The others are companions of these. */
export const xmiModels = xmiManifest.filter(
  (entry) => entry.stateMachines + entry.activities + entry.interactions > 0,
);

/** A corpus file, followed by its layout and the files that it refers to. */
export function withCompanions(path) {
  const group = /level-crossing\/|\/import-/.exec(path)?.[0];
  const isCompanion = (other) =>
    other !== path && (group ? other.includes(group) : other === path.replace(/\.uml$/, '.notation'));
  return [path, ...xmiManifest.map(({ file }) => file).filter(isCompanion)].map((file) =>
    corpusFile(`xmi/${file}`),
  );
}
