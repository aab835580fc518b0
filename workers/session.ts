// One script serves as the model worker and as the check worker, so that the page fetches the checking core once.
import { expose } from 'comlink';
import { CheckWorker } from './check';
import { modelApi } from './model';

expose(self.name === 'check' ? new CheckWorker() : modelApi);
