export interface NusmvOutput {
  stdout: string;
  stderr: string;
  /** `failed`: it refused the model, ran out of memory or crashed. What it printed before that stands. */
  ending: 'done' | 'failed' | 'time';
}

/** Runs a NuSMV in batch mode, with these options and then a file that holds `model`. Rejects when there is none. */
export type NusmvRunner = (options: string[], model: string, deadline: number) => Promise<NusmvOutput>;
