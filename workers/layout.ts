import { expose } from 'comlink';
import { layoutBehaviour } from '../src/diagram/layout';

const api = { layoutBehaviour };
export type LayoutWorker = typeof api;

expose(api);
