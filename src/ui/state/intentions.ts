import type { Result } from '../../index';
import { acceptanceOf, accepts, type Judged } from '../../project/expectations';
import type { Project } from '../../project/project';

/** One of the user's own properties is expected to fail. Any other finding is accepted, which takes a reason. */
export function needsReason({ properties }: Project, { kind, subject }: Result): boolean {
  return kind !== 'property' || !properties.some(({ text }) => text === subject);
}

function expecting(
  { properties }: Project,
  { kind, subject }: Result,
  expect?: 'fails',
): Project['properties'] {
  return properties.map(({ name, text, ...rest }) =>
    kind === 'property' && text === subject
      ? { name, text, ...(expect && { expect }) }
      : { name, text, ...rest },
  );
}

export function asIntended(project: Project, result: Result, reason: string): Partial<Project> {
  if (!needsReason(project, result)) return { properties: expecting(project, result, 'fails') };
  return { accept: [...(project.accept ?? []), acceptanceOf(result, reason)] };
}

/** Takes back whatever makes this result intended. */
export function asUnintended(project: Project, result: Judged, all: Result[]): Partial<Project> {
  const related = all.filter(({ id }) => id === result.id || result.leadsTo?.includes(id));
  const accept = project.accept?.filter((acceptance) => !related.some((each) => accepts(acceptance, each)));
  return { properties: expecting(project, result), accept };
}
