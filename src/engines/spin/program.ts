import {
  ConsoleStdout,
  type Fd,
  File,
  OpenFile,
  PreopenDirectory,
  WASI,
  wasi,
} from '@bjorn3/browser_wasi_shim';

/** Thrown from a callback to end a program at once. */
export class Interruption extends Error {}

export interface ProgramOptions {
  args: string[];
  files: Record<string, Uint8Array>;
  onLine(line: string): void;
  /** Called whenever the program calls `sched_yield`. */
  onYield?(): void;
  /** For a program that imports its memory. */
  memory?: WebAssembly.Memory;
}

export interface ProgramResult {
  /** The exit code, or what ended the program: an Interruption, a trap or a stack overflow. */
  ending: number | Error;
  files: Map<string, Uint8Array>;
}

/** The shim copies a whole file on each write. This makes room first, and doubles the room when it runs out. */
function reserveOnWrite(descriptor: OpenFile): void {
  const write = descriptor.fd_write.bind(descriptor);
  descriptor.fd_write = (bytes) => {
    const { file } = descriptor;
    const end = Number(descriptor.file_pos) + bytes.length;
    if (end > file.data.buffer.byteLength) {
      const room = new Uint8Array(2 * end);
      room.set(file.data);
      file.data = room.subarray(0, end);
    } else if (end > file.data.length) file.data = new Uint8Array(file.data.buffer, 0, end);
    return write(bytes);
  };
}

class WorkingFolder extends PreopenDirectory {
  override path_open(...args: Parameters<PreopenDirectory['path_open']>): { ret: number; fd_obj: Fd | null } {
    const opened = super.path_open(...args);
    if (opened.fd_obj instanceof OpenFile) reserveOnWrite(opened.fd_obj);
    return opened;
  }
}

/** Runs a WASI program to its end, on files in memory. */
export function runProgram(module: WebAssembly.Module, options: ProgramOptions): ProgramResult {
  const entries = Object.entries(options.files).map(([name, bytes]) => [name, new File(bytes)] as const);
  const folder = new WorkingFolder('.', new Map(entries));
  const output = (): Fd => ConsoleStdout.lineBuffered(options.onLine);
  const host = new WASI(options.args, [], [new OpenFile(new File([])), output(), output(), folder], {
    debug: false,
  });
  const sched_yield = (): number => {
    options.onYield?.();
    return wasi.ERRNO_SUCCESS;
  };
  let ending: number | Error;
  try {
    const instance = new WebAssembly.Instance(module, {
      wasi_snapshot_preview1: { ...host.wasiImport, sched_yield },
      env: options.memory ? { memory: options.memory } : {},
    });
    ending = host.start(instance as unknown as Parameters<WASI['start']>[0]);
  } catch (error) {
    ending = error as Error;
  }
  const files = new Map<string, Uint8Array>();
  for (const [name, entry] of folder.dir.contents) if (entry instanceof File) files.set(name, entry.data);
  return { ending, files };
}
