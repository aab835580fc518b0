import { expose } from 'comlink';
import { importTrace } from '../src/check/import-trace';
import { openFiles } from '../src/check/open';
import { simulate, watch } from '../src/check/simulator';
import { survey, validateProperty } from '../src/check/survey';
import { translate, type Language } from '../src/check/translate';
import { isHosted } from '../src/engines/nusmv/hosted-runner';
import { trimFiles } from '../src/formats/trim';
import type { Model } from '../src/model/model';
import type { Settings } from '../src/model/settings';
import { sourceText } from '../src/project/source-text';

import { sortFiles } from '../src/project/sort-files';
import { browserHost, nusmvAddress } from './browser-host';

const api = {
  sortFiles,
  openFiles,
  sourceText,
  trimFiles,
  survey,
  validateProperty,
  simulate,
  watch,
  importTrace,
  translate: (
    model: Model,
    settings: Settings,
    properties: string[],
    language: Language,
  ): ReturnType<typeof translate> =>
    translate(model, settings, properties, language, browserHost(location.href)),
  hostsNusmv: (page: string): Promise<boolean> => isHosted(nusmvAddress(page)),
};
export type ModelWorker = typeof api;

expose(api);
