import { refuse, type Outcome } from '../model/diagnostic';

export function exportScxml(): Outcome<{ text: string }> {
  return refuse('no-scxml-export', 'This build cannot write SCXML.');
}
