import type { Plans } from '../../diagram/diagram';
import type { InputFile } from '../../formats/input-file';
import {
  COMFORTABLE_LINK_LENGTH,
  encodeLink,
  MAX_LINK_LENGTH,
  type Linked,
  type Place,
} from '../../project/link';
import { wasRead } from '../../project/reading';
import type { Notice, Notices } from '../state/notices.svelte';
import type { Workspace } from '../state/workspace.svelte';
import { layoutWorker, modelWorker } from '../workers/workers';
import { exportProject } from './saving';

/** Past this size, a link has no room for a layout. */
const MOST_ELEMENTS_PLANNED = 300;

/** Loading ELK is half of a first visit, so the link brings what ELK made of the diagrams on show. */
async function plansFor({ model, charts: { shown } }: Workspace): Promise<Plans | undefined> {
  if (!model || shown.reduce((sum, { elements }) => sum + elements.size, 0) > MOST_ELEMENTS_PLANNED)
    return undefined;
  const behaviours = shown.map(({ behaviour }) => behaviour);
  return layoutWorker.call((api) => api.plansOf(model, behaviours)).catch(() => undefined);
}

async function linkTo({ project, place }: Linked, plans: Plans | undefined): Promise<string> {
  const withFiles = async (files: InputFile[]): Promise<string> => {
    const encoded = async (shown: Place): Promise<string> =>
      `${location.origin}${location.pathname}#${await encodeLink({ project: { ...project, files }, place: shown })}`;
    const planned = await encoded({ ...place, plans });
    return planned.length <= COMFORTABLE_LINK_LENGTH ? planned : encoded(place);
  };
  const read = await modelWorker.call((api) => api.filesToShare(project.files));
  const whole = await withFiles(read);
  // A short link keeps the files as they are, comments and all.
  if (whole.length <= COMFORTABLE_LINK_LENGTH) return whole;
  return withFiles(await modelWorker.call((api) => api.trimFiles(read)));
}

export function embedCode(link: string, title: string): string {
  const quoted = (text: string): string =>
    `"${text.replace(/[&"<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"`;
  const source = quoted(link.replace('#', '?embed#'));
  return `<iframe src=${source} width="100%" height="640" title=${quoted(title)}></iframe>`;
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

async function copyEmbedCode(code: string): Promise<Notice> {
  return (await copy(code))
    ? {
        tone: 'done',
        title: 'Embed code copied',
        text: 'Paste it into a web page to show the diagram and the player.',
      }
    : { tone: 'caution', title: 'Copy this embed code', code };
}

/** Puts the link in the address bar and the clipboard, and says how that went. */
export async function shareLink(workspace: Workspace, notices: Notices): Promise<Notice> {
  const { project: whole, place, reading } = workspace;
  const project = { ...whole, files: whole.files.filter(({ name }) => wasRead(reading, name)) };
  const link = await linkTo({ project, place }, await plansFor(workspace));
  const length = link.length.toLocaleString('en');
  const download = { label: 'Download the project', run: () => exportProject(project) };
  if (link.length > MAX_LINK_LENGTH) {
    const text = `It would have ${length} characters, and the limit is ${MAX_LINK_LENGTH.toLocaleString('en')}.`;
    return { tone: 'error', title: 'This model is too large for a link', text, actions: [download] };
  }
  history.replaceState(history.state, '', link);
  const title = (await copy(link)) ? 'Link copied' : 'The link is in the address bar';
  const embed = {
    label: 'Copy embed code',
    run: async () => notices.show(await copyEmbedCode(embedCode(link, project.name))),
  };
  const long = link.length > COMFORTABLE_LINK_LENGTH;
  const text = [
    long
      ? `It has ${length} characters, and chat and mail programs may cut it. The project file is safer.`
      : 'It holds the model, the properties and this step. Nothing was uploaded.',
    ...(project.draft ? ['Your last edit cannot be read, so the link has the text from before it.'] : []),
  ].join(' ');
  if (long) return { tone: 'caution', title: `${title}, but it is long`, text, actions: [download, embed] };
  return { tone: project.draft ? 'caution' : 'done', title, text, actions: [embed] };
}
