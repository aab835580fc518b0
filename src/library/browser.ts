import { browserHost } from '../index';
import { libraryOn, type Library } from './library';

export type * from './published-types';

const library = libraryOn((assets = './') =>
  browserHost(new URL(assets, globalThis.location?.href ?? 'file:///').href),
);

export const check: Library['check'] = library.check;
export const open: Library['open'] = library.open;
