import { trimFiles } from '../src/formats/trim';
import { hostsNusmv, openFiles } from '../src/index';
import { configuredModels } from '../src/project/config-files';
import { sortFiles } from '../src/project/sort-files';
import { bytesToSave, filesToShare, sourceText } from '../src/project/source-text';
import { SessionHolder } from './session-holder';

export const modelApi = Object.assign(new SessionHolder(), {
  sortFiles,
  configuredModels,
  openFiles,
  sourceText,
  bytesToSave,
  filesToShare,
  trimFiles,
  hostsNusmv,
});
export type ModelWorker = typeof modelApi;
