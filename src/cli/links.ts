import { trimFiles } from '../formats/trim';
import type { Judged } from '../project/expectations';
import { COMFORTABLE_LINK_LENGTH, encodeLink, MAX_LINK_LENGTH } from '../project/link';
import { LIMIT_RANGES } from '../project/project';
import { wasRead } from '../project/reading';
import { filesToShare } from '../project/source-text';
import type { Diagnostic } from '../source/diagnostic';
import type { Inputs } from './inputs';

export interface Linked extends Judged {
  link?: string;
}

/** Gives each counterexample a link to the page at `base`. Only the files that were read travel in it. */
export async function withLinks(
  results: Judged[],
  { project, reading }: Inputs,
  base: string,
  diagnostics: Diagnostic[],
): Promise<Linked[]> {
  const { min, max } = LIMIT_RANGES.timeoutSeconds;
  const timeoutSeconds = Math.min(max, Math.max(min, project.timeoutSeconds));
  let files = await filesToShare(project.files.filter(({ name }) => wasRead(reading, name)));
  const linkTo = async ({ id, decidingStep = 0 }: Partial<Judged>): Promise<string> =>
    `${base.replace(/#.*/s, '')}#${await encodeLink({ project: { ...project, files, timeoutSeconds }, place: { result: id, step: decidingStep } })}`;
  if ((await linkTo({})).length > COMFORTABLE_LINK_LENGTH) files = await trimFiles(files);
  if ((await linkTo({})).length > MAX_LINK_LENGTH) {
    diagnostics.push({
      severity: 'warning',
      code: 'link-too-long',
      message: `${project.name} is too large for a link.`,
    });
    return results;
  }
  const linked: Linked[] = [];
  for (const result of results)
    linked.push(
      result.verdict === 'fails' && result.trace && !result.causedBy
        ? { ...result, link: await linkTo(result) }
        : result,
    );
  return linked;
}
