import { download } from '../widgets/download';
import type { Project } from '../../project/project';
import { writeProjectFile } from '../../project/project-file';

export function exportProject(project: Project): void {
  download(`${project.name}.counterplay.json`, writeProjectFile(project), 'application/json');
}

export function exportSettings({ name, settings }: Project): void {
  download(`${name}.settings.json`, `${JSON.stringify(settings, null, 2)}\n`, 'application/json');
}

export async function exportConfig(project: Project): Promise<void> {
  const { CONFIG_NAME, writeConfig } = await import('../../project/config');
  download(CONFIG_NAME, writeConfig(project), 'application/json');
}
