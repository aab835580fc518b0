import type { PaneName, Workspace } from '../state/workspace.svelte';

interface PaneInfo {
  label: string;
  hint: string;
  /** It is wide rather than tall, so it goes beneath the diagram. */
  below?: boolean;
  available: (workspace: Workspace) => boolean;
}

const hasModel = ({ model }: Workspace): boolean => model !== undefined;
const hasTrace = ({ playback }: Workspace): boolean => playback.trace !== undefined;

/** The views that open next to the diagram. Pane.svelte draws them. */
export const PANES: Record<PaneName, PaneInfo> = {
  sequence: {
    label: 'Sequence',
    hint: 'The run as a sequence diagram',
    available: (workspace) => hasModel(workspace) && hasTrace(workspace),
  },
  table: { label: 'Table', hint: 'The values at each step', below: true, available: hasTrace },
  formula: {
    label: 'Formula',
    hint: 'Each part of the property at each step',
    below: true,
    available: (workspace) => hasTrace(workspace) && Boolean(workspace.result?.truth?.length),
  },
  source: { label: 'Source', hint: 'Edit the file', available: () => true },
  promela: { label: 'Promela', hint: 'The model as SPIN gets it', available: hasModel },
  smv: { label: 'SMV', hint: 'The model as the symbolic checker and NuSMV get it', available: hasModel },
  text: { label: 'Outline', hint: 'The diagram and the run in words', available: hasModel },
};

export const PANE_NAMES = Object.keys(PANES) as PaneName[];
