/** What the command needs of the process that runs it. */
export interface Surroundings {
  out: (text: string) => void;
  error: (text: string) => void;
  hasColours: boolean;
  /** The width of the terminal that shows errors, if one does. */
  columns?: number;
  /** The built page, with SPIN in `spin/`. */
  pageFolder: URL;
}

export const EXIT = { holds: 0, fails: 1, refused: 2, unknown: 3 } as const;
