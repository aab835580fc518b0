import { createStore, del, get, set, update, values } from 'idb-keyval';
import { sameContent, type Project } from '../../project/project';

export interface StoredProject {
  version: 1;
  id: string;
  /** Counts the saves, so that a tab can tell when another has saved since. */
  revision: number;
  savedAt: number;
  project: Project;
}

const store = createStore('counterplay', 'projects');

/** Newest first. Records of a later version are left alone. */
export async function listProjects(): Promise<StoredProject[]> {
  const records = await values<StoredProject | undefined>(store);
  return records
    .filter((record): record is StoredProject => record?.version === 1)
    .sort((a, b) => b.savedAt - a.savedAt);
}

export async function findProject(id: string): Promise<StoredProject | undefined> {
  const record = await get<StoredProject>(id, store);
  return record?.version === 1 ? record : undefined;
}

export async function findTwin(project: Project): Promise<StoredProject | undefined> {
  return (await listProjects()).find((record) => sameContent(record.project, project));
}

export async function addProject(project: Project): Promise<StoredProject> {
  const id = crypto.getRandomValues(new Uint32Array(2)).join('-');
  return restoreProject({ version: 1, id, revision: 1, savedAt: Date.now(), project });
}

export async function restoreProject(record: StoredProject): Promise<StoredProject> {
  await set(record.id, record, store);
  return record;
}

/** A name is no part of the work, so this makes no new revision, and a tab that has the project open adopts it. */
export async function renameProject(id: string, name: string): Promise<void> {
  await update<StoredProject | undefined>(
    id,
    (record) => record && { ...record, project: { ...record.project, name } },
    store,
  );
}

export function deleteProject(id: string): Promise<void> {
  return del(id, store);
}

/** Saves over `base`. If another tab has saved over it meanwhile, that work stays and this becomes a copy. */
export async function saveProject(base: StoredProject, project: Project): Promise<StoredProject> {
  let next = { ...base, revision: base.revision + 1, savedAt: Date.now(), project };
  let overtaken = false;
  await update<StoredProject>(
    base.id,
    (stored) => {
      overtaken = stored !== undefined && stored.revision !== base.revision;
      next = { ...next, project: { ...project, name: stored?.project.name ?? project.name } };
      return overtaken && stored ? stored : next;
    },
    store,
  );
  return overtaken ? addProject({ ...project, name: `${project.name} (copy)` }) : next;
}
