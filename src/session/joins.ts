import type { Subject } from '../checks/subject';
import type { Diagnostic } from '../source/diagnostic';

const MAX_NAMED = 10;

/** Diagrams from several files are one system, which may come as a surprise. This says what joins them. */
export function joinsOf(subject: Subject, deadline: number): Diagnostic[] {
  const { objects, markMeanings } = subject.lowerBy(deadline) ?? { objects: [], markMeanings: [] };
  const files = new Map(subject.model.behaviours.map(({ id, position }) => [id, position?.file]));
  const fileOf = new Map(
    objects.flatMap(({ name, behaviours: [own] }) =>
      files.get(own) ? [[name, files.get(own)] as const] : [],
    ),
  );
  const count = new Set(fileOf.values()).size;
  if (count < 2) return [];
  const links = markMeanings.flatMap((meaning) =>
    meaning.kind === 'sent' &&
    fileOf.has(meaning.to) &&
    fileOf.has(meaning.object) &&
    fileOf.get(meaning.to) !== fileOf.get(meaning.object)
      ? `${meaning.event} (${meaning.object} to ${meaning.to})`
      : [],
  );
  const all = [...new Set(links)];
  const named =
    all.slice(0, MAX_NAMED).join(', ') +
    (all.length > MAX_NAMED ? ` and ${all.length - MAX_NAMED} more` : '');
  const message = `The diagrams of ${count} files are checked as one system, ${named ? `joined by ${named}` : 'though no event joins them'}.`;
  return [{ severity: 'info', code: 'joined-files', message }];
}
