import { counted } from '../../export/wording';
import type { InputFile } from '../../formats/input-file';
import { limits, megabytes } from '../../formats/limits';
import type { Settings } from '../../model/settings';
import type { ConfigModel } from '../../project/config';
import type { ConfiguredModel } from '../../project/config-files';
import { identityOf, type Match } from '../../project/identity';
import { combine, place, type Candidate, type ModelFiles } from '../../project/placement';
import { newProject, sameFiles, type Project } from '../../project/project';
import type { ReadFiles, Reading } from '../../project/reading';
import type { Diagnostic } from '../../source/diagnostic';
import type { Autosave } from '../projects/autosave.svelte';
import {
  findProject,
  listProjects,
  moveToBin,
  noteIdentity,
  type StoredProject,
} from '../projects/project-store';
import type { Notices } from '../state/notices.svelte';
import type { PaneName, Workspace } from '../state/workspace.svelte';
import { askSession, modelWorker } from '../workers/workers';
import { isLogOf, playLog } from './playing-logs';

/** Where a project that is put on show is kept. With neither `record` nor `autosave`, it is a new one. */
export interface Showing {
  record?: StoredProject;
  autosave?: Autosave;
  pane?: PaneName;
}

/** The parts of the page that dropped files change. */
interface Page {
  readonly workspace: Workspace | undefined;
  readonly autosave: Autosave | undefined;
  readonly notices: Notices;
  open(project: Project): Promise<unknown>;
  show(project: Project, reading: Reading, showing?: Showing): Workspace;
  refuse(diagnostics: Diagnostic[]): void;
}

/** A project that the user has: the one on show, or one in the store. */
interface Target extends Candidate, Showing {
  project: Project;
}

const MOST_OFFERED = 8;

const PASTED_KINDS: [string, RegExp][] = [
  ['md', /^[ \t]*(```|~~~)+ *(mermaid|plantuml|puml)/m],
  ['xml', /^\s*</],
  ['json', /^\s*\{/],
  ['puml', /^[ \t]*@start/m],
  ['mmd', /^[ \t]*(state|sequence)Diagram/m],
  ['ts', /\bcreateMachine\b/],
  ['smv', /^[ \t]*MODULE\s/m],
];

export function pastedFile(text: string): File {
  const [extension] = PASTED_KINDS.find(([, sign]) => sign.test(text)) ?? ['txt'];
  return new File([text], `pasted.${extension}`);
}

const read: ReadFiles = (files) => modelWorker.call((api) => api.openFiles(files));

async function contentsOf(file: File): Promise<InputFile> {
  if (file.size > limits.fileBytes)
    throw new Error(`${file.name} has ${megabytes(file.size)}. The limit is ${megabytes(limits.fileBytes)}.`);
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** Without a store there is nothing to compare with. */
async function storedTargets(exceptId: string | undefined): Promise<Target[]> {
  const targets: Target[] = [];
  for (const record of await listProjects().catch(() => [])) {
    if (record.id === exceptId) continue;
    const { project } = record;
    let { identity } = record;
    if (!identity) {
      const reading = await read(project.files);
      identity = reading.ok ? identityOf(reading) : [];
      await noteIdentity(record, identity).catch(() => {});
    }
    targets.push({ files: project.files, identity, project, record });
  }
  return targets;
}

/** Puts dropped files where they belong, and says what became of them. */
export class Receiver {
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  /** `current` turns false when something else has been opened since. */
  async receive(dropped: File[], current: () => boolean): Promise<void> {
    const page = this.#page;
    const files = await Promise.all(dropped.map(contentsOf));
    const sorted = await modelWorker.call((api) => api.sortFiles(files));
    if (!current()) return;
    if (!sorted.ok) return page.refuse(sorted.diagnostics);
    const { project, settings, config, trace, modelFiles } = sorted.value;
    if (project) return void (await page.open(project));
    if (config) return this.#receiveConfig(config, modelFiles, current);
    if (page.workspace && files.length === 1 && modelFiles.length === 1 && isLogOf(page.workspace, files[0]))
      return this.#playLog(page.workspace, files[0]);
    if (modelFiles.length > 0) {
      if (!(await this.#receiveModel(modelFiles, settings, current))) return;
    } else if (!page.workspace) {
      throw new Error('It belongs with a model. Open the model first, or drop both together.');
    } else if (settings) this.#applySettings(page.workspace, settings);
    if (trace && page.workspace) await this.#playTrace(page.workspace, trace);
    if (sorted.value.log && page.workspace) await this.#playLog(page.workspace, sorted.value.log);
  }

  /** A config dropped alone is for the open model. */
  async #receiveConfig(config: ConfigModel[], dropped: InputFile[], current: () => boolean): Promise<void> {
    const page = this.#page;
    const present = dropped.length > 0 ? dropped : (page.workspace?.project.files ?? []);
    const models = await modelWorker.call((api) =>
      api.configuredModels(
        config,
        present.map(({ name }) => name),
      ),
    );
    if (models.length === 0) {
      const wanted = config.flatMap(({ files, each }) => files ?? each ?? []);
      throw new Error(
        `It lists ${wanted.slice(0, MOST_OFFERED).join(', ')}. Drop it together with all the files of a model.`,
      );
    }
    const open = async (model: ConfiguredModel, isCurrent: () => boolean): Promise<void> => {
      const files = dropped.filter(({ name }) => model.files.includes(name));
      if (files.length > 0 && !(await this.#receiveModel(files, undefined, isCurrent))) return;
      page.workspace?.change(model.parts);
      const others = dropped.length > 0 ? models.filter((other) => other !== model) : [];
      if (others.length === 0)
        return page.notices.show({
          tone: 'done',
          title: 'Config applied',
          text: 'What it replaced is kept as an earlier version.',
        });
      page.notices.show({
        tone: 'question',
        title: `The config has ${counted(others.length, 'more model')} among these files`,
        actions: others.slice(0, MOST_OFFERED).map((other) => ({
          label: `Open ${other.parts.name ?? other.files.join(', ')}`,
          run: () => open(other, () => true),
        })),
      });
    };
    await open(models[0], current);
  }

  async #playLog(workspace: Workspace, log: InputFile): Promise<void> {
    const outcome = await playLog(workspace, log);
    if (!outcome.ok) this.#page.refuse(outcome.diagnostics);
    else if (outcome.value) this.#page.notices.show(outcome.value);
  }

  async #receiveModel(
    dropped: InputFile[],
    settings: Settings | undefined,
    current: () => boolean,
  ): Promise<boolean> {
    const { workspace, autosave } = this.#page;
    const open = workspace && {
      files: workspace.project.files,
      identity: identityOf(workspace.reading),
      reading: workspace.reading,
      project: workspace.project,
      autosave,
    };
    const placement = await place<Target>(read, dropped, open, () => storedTargets(autosave?.id));
    if (!current()) return false;
    if (placement.kind === 'refused') {
      this.#page.refuse(placement.diagnostics);
      return false;
    }
    if (placement.kind === 'update') {
      this.#update(placement.target, placement.model, settings, placement.alone);
      return true;
    }
    this.#showNew(placement.model, settings);
    if (placement.similar) this.#ask(placement.similar, settings);
    return true;
  }

  #showNew(model: ModelFiles, settings?: Settings): void {
    this.#page.show({ ...newProject(model.files), ...(settings && { settings }) }, model.reading);
    this.#reportUnread(model);
  }

  #update(target: Target, model: ModelFiles, settings: Settings | undefined, alone?: ModelFiles): void {
    const page = this.#page;
    const onShow =
      target.autosave !== undefined && target.autosave === page.autosave ? page.workspace : undefined;
    const workspace = onShow ?? page.show(target.project, model.reading, target);
    const { files, draft, settings: oldSettings, name } = workspace.project;
    const same = sameFiles(files, model.files) && !draft;
    if (!same || settings)
      workspace.replace(
        { files: model.files, draft: undefined, settings: settings ?? oldSettings },
        'files',
        model.reading,
      );
    const openSeparately = (separate: ModelFiles): void => {
      if (!same || settings)
        page.autosave?.save({ ...workspace.project, files, draft, settings: oldSettings }, 'restore');
      this.#showNew(separate, settings);
    };
    page.notices.clear();
    this.#reportUnread(model);
    if (same && !settings)
      return page.notices.show({ tone: 'done', title: `“${name}” has these files already` });
    page.notices.show({
      tone: 'done',
      title: 'Model updated',
      text: `The properties${settings ? '' : ' and settings'} of “${name}” are kept, and so is its earlier version.`,
      actions: alone && [{ label: 'Open separately instead', run: () => openSeparately(alone) }],
    });
  }

  /** The files are on show as a project of their own, so that doing nothing loses nothing. */
  #ask({ target, match }: { target: Target; match: Match }, settings?: Settings): void {
    const page = this.#page;
    const { workspace, autosave } = page;
    const accept = async (): Promise<void> => {
      if (!workspace) return;
      await Promise.all([target.autosave?.settled, autosave?.settled]);
      const id = target.record?.id ?? target.autosave?.id;
      const record = target.autosave?.atRisk || !id ? undefined : await findProject(id);
      const project = record?.project ?? target.autosave?.project ?? target.project;
      const model = await combine(read, project.files, workspace.project.files, match.replaces);
      if (!model.ok) return page.refuse(model.diagnostics);
      if (workspace !== page.workspace) return;
      this.#update(
        { ...target, project, record, autosave: record ? undefined : target.autosave },
        model.value,
        settings,
      );
      if (autosave?.id) await moveToBin(autosave.id);
    };
    const { name } = target.project;
    page.notices.show({
      tone: 'question',
      title: `Is this a new version of “${name}”?`,
      text: 'If so, it takes over that project, with its properties and settings.',
      actions: [
        { label: `Yes, update “${name}”`, run: accept },
        { label: 'No, keep both', run: () => {} },
      ],
    });
  }

  #reportUnread({ unread, reasons }: ModelFiles): void {
    if (unread.length === 0) return;
    this.#page.notices.show({
      tone: 'caution',
      title: `${unread.join(', ')} ${unread.length === 1 ? 'was' : 'were'} not read`,
      text: 'What is not read is neither stored nor shared.',
      diagnostics: reasons,
    });
  }

  #applySettings(workspace: Workspace, settings: Settings): void {
    const before = workspace.project.settings;
    workspace.change({ settings });
    this.#page.notices.clear();
    const actions = [{ label: 'Undo', run: () => workspace.change({ settings: before }) }];
    this.#page.notices.show({ tone: 'done', title: 'Settings applied', actions });
  }

  async #playTrace(workspace: Workspace, { name, text }: { name: string; text: string }): Promise<void> {
    const texts = workspace.project.properties.map((property) => property.text);
    const outcome = await askSession(workspace.opened, (session) => session.importTrace(texts, text, name));
    if (!outcome.ok) return this.#page.refuse(outcome.diagnostics);
    this.#page.notices.clear();
    workspace.showImported({ kind: 'NuSMV trace', name, trace: outcome.value });
  }
}
