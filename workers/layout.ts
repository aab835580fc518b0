import { expose } from 'comlink';
import { prepareElk } from '../src/diagram/arrange/layered';
import { layoutBehaviour } from '../src/diagram/layout';

const api = { layoutBehaviour, prepare: prepareElk };
export type LayoutWorker = typeof api;

expose(api);
