import { createStore, del, get, set, update, values } from 'idb-keyval';
import type { Identity } from '../../project/identity';
import type { Project } from '../../project/project';
import type { Version } from '../../project/versions';

export interface StoredProject {
  version: 1;
  id: string;
  /** Counts the saves, so that a tab can tell when another has saved since. */
  revision: number;
  savedAt: number;
  project: Project;
  /** When it was put in the bin. */
  binnedAt?: number;
  /** Noted when it is first needed, and dropped by each save. */
  identity?: Identity;
}

const projects = createStore('counterplay', 'projects');
/** By project id. They are kept apart, so that listing and saving projects never loads them. */
const versions = createStore('counterplay-versions', 'versions');

/** Newest first, with those in the bin. Records of a later version are left alone. */
export async function listRecords(): Promise<StoredProject[]> {
  const records = await values<StoredProject | undefined>(projects);
  return records
    .filter((record): record is StoredProject => record?.version === 1)
    .sort((a, b) => b.savedAt - a.savedAt);
}

export async function listProjects(): Promise<StoredProject[]> {
  return (await listRecords()).filter(({ binnedAt }) => binnedAt === undefined);
}

export async function findProject(id: string): Promise<StoredProject | undefined> {
  const record = await get<StoredProject>(id, projects);
  return record?.version === 1 ? record : undefined;
}

export async function addProject(project: Project): Promise<StoredProject> {
  const id = crypto.getRandomValues(new Uint32Array(2)).join('-');
  const record: StoredProject = { version: 1, id, revision: 1, savedAt: Date.now(), project };
  await set(id, record, projects);
  return record;
}

/** For what is no part of the work. It makes no new revision, so a tab that has the project open can go on saving. */
function amend(id: string, change: (record: StoredProject) => Partial<StoredProject>): Promise<void> {
  return update<StoredProject | undefined>(
    id,
    (record) => record && { ...record, ...change(record) },
    projects,
  );
}

export function renameProject(id: string, name: string): Promise<void> {
  return amend(id, ({ project }) => ({ project: { ...project, name } }));
}

export function noteIdentity({ id, revision }: StoredProject, identity: Identity): Promise<void> {
  return amend(id, (stored) => (stored.revision === revision ? { identity } : {}));
}

export function moveToBin(id: string): Promise<void> {
  return amend(id, () => ({ binnedAt: Date.now() }));
}

export function takeFromBin(id: string): Promise<void> {
  return amend(id, () => ({ binnedAt: undefined }));
}

export async function deleteForGood(id: string): Promise<void> {
  await del(id, projects);
  await del(id, versions);
}

/**
 * Saves over `base`, and takes it from the bin. If another tab has saved over it meanwhile, that work stays and this
 * becomes a copy.
 */
export async function saveProject(base: StoredProject, project: Project): Promise<StoredProject> {
  let next: StoredProject = {
    version: 1,
    id: base.id,
    revision: base.revision + 1,
    savedAt: Date.now(),
    project,
  };
  let overtaken = false;
  await update<StoredProject>(
    base.id,
    (stored) => {
      overtaken = stored !== undefined && stored.revision !== base.revision;
      next = { ...next, project: { ...project, name: stored?.project.name ?? project.name } };
      return overtaken && stored ? stored : next;
    },
    projects,
  );
  return overtaken ? addProject({ ...project, name: `${project.name} (copy)` }) : next;
}

/** Oldest first. */
export async function listVersions(id: string): Promise<Version[]> {
  return (await get<Version[]>(id, versions)) ?? [];
}

export function changeVersions(id: string, change: (kept: Version[]) => Version[]): Promise<void> {
  return update<Version[]>(id, (kept = []) => change(kept), versions);
}
