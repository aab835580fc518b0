import type { Notice } from '../state/notices.svelte';
import { modelWorker } from '../workers/workers';
import { COMFORTABLE_LINK_LENGTH, encodeLink, MAX_LINK_LENGTH, type Linked } from '../../project/link';
import { exportProject } from './saving';

async function linkTo({ project, place }: Linked): Promise<string> {
  const page = `${location.origin}${location.pathname}#`;
  const whole = page + (await encodeLink({ project, place }));
  // A short link keeps the files as they are, comments and all.
  if (whole.length <= COMFORTABLE_LINK_LENGTH) return whole;
  const files = await modelWorker.call((api) => api.trimFiles(project.files));
  return page + (await encodeLink({ project: { ...project, files }, place }));
}

/** Puts the link in the address bar and the clipboard, and says how that went. */
export async function shareLink(linked: Linked): Promise<Notice> {
  const link = await linkTo(linked);
  const length = link.length.toLocaleString('en');
  const action = { label: 'Download the project', run: () => exportProject(linked.project) };
  if (link.length > MAX_LINK_LENGTH) {
    const text = `It would have ${length} characters, and the limit is ${MAX_LINK_LENGTH.toLocaleString('en')}.`;
    return { tone: 'error', title: 'This model is too large for a link', text, action };
  }
  history.replaceState(history.state, '', link);
  let title = 'Link copied';
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    title = 'The link is in the address bar';
  }
  if (link.length <= COMFORTABLE_LINK_LENGTH) {
    return {
      tone: 'done',
      title,
      text: 'It holds the model, the properties and this step. Nothing was uploaded.',
    };
  }
  const text = `It has ${length} characters, and chat and mail programs may cut it. The project file is safer.`;
  return { tone: 'caution', title: `${title}, but it is long`, text, action };
}
