// All that an open project needs, and the first screen does not. The launcher loads it in one piece.
export { LiveLink } from '../live/live-link.svelte';
export { default as VersionsMenu } from '../projects/VersionsMenu.svelte';
export { default as WorkspaceView } from '../workspace/WorkspaceView.svelte';
export { Shell } from './shell.svelte';
