import { expose } from 'comlink';
import { prepareElk } from '../src/diagram/arrange/layered';
import { layoutBehaviour, plansOf } from '../src/diagram/layout';

const api = { layoutBehaviour, plansOf, prepare: prepareElk };
export type LayoutWorker = typeof api;

expose(api);
