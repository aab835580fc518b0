import type { Clang } from './clang';
import { MANIFEST, type Manifest } from './manifest';

export type OpenFile = (url: URL) => Promise<Response>;

export interface Toolchain {
  spin: WebAssembly.Module;
  llvm: Clang;
}

/** The script that `npm run build:spin` writes. */
interface CompilerScript {
  runLLVM: Clang;
  useFetch(replacement: OpenFile): void;
}

/** Undefined when the folder was built without SPIN. Throws when a file cannot be loaded. */
export async function loadToolchain(
  folder: URL,
  open: OpenFile,
  onProgress: (fraction: number) => void,
): Promise<Toolchain | undefined> {
  const listing = await open(new URL(MANIFEST, folder));
  const manifest: Manifest = listing.status === 404 ? { available: false } : await listing.json();
  if (!manifest.available) return undefined;
  const total = Object.values(manifest.files).reduce((sum, { size }) => sum + size, 0);
  let loaded = 0;

  async function* chunks(pieces: string[]): AsyncGenerator<BufferSource> {
    for (const piece of pieces) {
      const response = await open(new URL(piece, folder));
      if (!response.ok || !response.body) throw new Error(`${piece} gave status ${response.status}`);
      const reader = response.body.getReader();
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        loaded += read.value.length;
        onProgress(loaded / total);
        yield read.value;
      }
    }
  }

  const unpack = (name: string): Response => {
    const source = chunks(manifest.files[name].pieces);
    const packed = new ReadableStream<BufferSource>({
      async pull(controller) {
        const { done, value } = await source.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    });
    const headers = { 'Content-Type': 'application/wasm' };
    return new Response(packed.pipeThrough(new DecompressionStream('gzip')), { headers });
  };

  const compiler: CompilerScript = await import(/* @vite-ignore */ new URL(manifest.script, folder).href);
  compiler.useFetch(async ({ pathname }) => unpack(pathname.slice(pathname.lastIndexOf('/') + 1)));
  const llvm = compiler.runLLVM;
  const [spin] = await Promise.all([
    WebAssembly.compileStreaming(unpack('spin.wasm')),
    llvm(undefined, {}, { fetchProgress: () => {} }),
  ]);
  return { spin, llvm };
}
