import { emptyModel } from '../../model/model';
import type { Reader } from '../format';
import { readXState } from './read-xstate';

export const readXStateJson: Reader = (files, opened) => {
  const outcomes = files.flatMap((file) => {
    const outcome = readXState(file.text, file.name);
    if (outcome.ok || file.text.includes('"states"')) return [outcome];
    opened.setAside(file, outcome.diagnostics[0]);
    return [];
  });
  const diagnostics = outcomes.flatMap((outcome) => outcome.diagnostics);
  if (outcomes.some(({ ok }) => !ok)) return { ok: false, diagnostics };
  const behaviours = outcomes.flatMap((outcome) => (outcome.ok ? outcome.value.behaviours : []));
  return { ok: true, value: { ...emptyModel('XState'), behaviours }, diagnostics };
};
