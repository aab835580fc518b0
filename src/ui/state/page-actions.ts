import { createContext } from 'svelte';
import type { ElementId } from '../../model/element';

/** What a panel may ask of the page as a whole. */
export interface PageActions {
  /** Opens a state machine as Mermaid, in a project of its own. */
  copyAsSketch(machine: ElementId): Promise<void>;
  /** Takes a file out of the open project, if the others are a model without it. */
  removeFile(name: string): Promise<void>;
}

export const [pageActions, providePageActions] = createContext<PageActions>();
