import { expect, it, vi } from 'vitest';
import { drop, load, settled } from '../testing/page';
import { SessionWorker } from '../../../workers/session-worker';
import { Session } from '../../index';
import { door } from '../testing/models';
import { WorkerOwner } from './worker-owner';
import { checkWorker, modelWorker } from './workers';

function owners() {
  const start = vi.fn(() => ({ api: {}, addEventListener() {}, terminate: vi.fn() }));
  return { start, first: new WorkerOwner(start), second: new WorkerOwner(start) };
}

it('a worker that was taken over is ended by its new owner alone', () => {
  const { start, first, second } = owners();
  const { worker } = first.warm();
  second.takeOver(first);
  expect(second.warm().worker).toBe(worker);
  expect(start).toHaveBeenCalledOnce();
  first.end('Stopped.');
  expect(worker.terminate).not.toHaveBeenCalled();
  second.end('Stopped.');
  expect(worker.terminate).toHaveBeenCalledOnce();
});

it('a worker with a call to answer is not taken over', async () => {
  const { first, second } = owners();
  const answer = first.call(() => 42);
  second.takeOver(first);
  expect(second.warm()).not.toBe(first.warm());
  second.end('Stopped.');
  expect(await answer).toBe(42);
});

it('the worker that read the first model surveys and checks it', async () => {
  const hold = vi.spyOn(SessionWorker.prototype, 'hold');
  const shell = await load();
  const { api } = modelWorker.warm();
  checkWorker.end('Not started yet.');
  await drop(shell, door());
  expect(shell.workspace.survey.objects).toHaveLength(1);
  expect(shell.workspace.checks.results).not.toEqual([]);
  expect(hold.mock.contexts).toHaveLength(1);
  expect(hold.mock.contexts[0]).toBe(api);
});

it('cancelling the first check does not lose the survey', async () => {
  const summary = vi.spyOn(Session.prototype, 'summary').mockReturnValueOnce(new Promise(() => {}));
  const shell = await load();
  await shell.receiveFiles([new File([door().text], 'door.scxml')]);
  await vi.waitUntil(() => summary.mock.calls.length === 1, { timeout: 100_000, interval: 1 });
  checkWorker.end('The check was cancelled.');
  await vi.waitUntil(() => shell.workspace.survey, { timeout: 100_000 });
  expect(shell.workspace.survey.objects).toHaveLength(1);
  await settled(shell);
});
