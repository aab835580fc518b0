import type { Project } from '../../project/project';

export function timeText(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

export function contentsText({ files, properties: { length } }: Project): string {
  return `${files.map(({ name }) => name).join(', ')} · ${length} ${length === 1 ? 'property' : 'properties'}`;
}
