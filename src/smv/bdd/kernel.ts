import { kernelBase64 } from '../../../wasm/build/kernel';

/** An edge of a binary decision diagram; wasm/kernel/kernel.h describes edges, levels and cubes. */
export type Bdd = number;

/** What wasm/kernel exports. */
export interface Kernel {
  memory: WebAssembly.Memory;
  initialise(capacity: number, memoryLimit: number): number;
  safePoint(): void;
  collectAtEverySafePoint(): void;
  mark(f: Bdd): number;
  size(f: Bdd): number;
  support(f: Bdd, levelCount: number): number;
  make(level: number, low: Bdd, high: Bdd): Bdd;
  and(f: Bdd, g: Bdd): Bdd;
  xor(f: Bdd, g: Bdd): Bdd;
  choose(condition: Bdd, then: Bdd, otherwise: Bdd): Bdd;
  intersects(f: Bdd, g: Bdd): number;
  simplify(f: Bdd, care: Bdd): Bdd;
  andExists(f: Bdd, g: Bdd, cube: Bdd): Bdd;
  prime(f: Bdd, written: Bdd): Bdd;
  unprime(f: Bdd): Bdd;
  holdUnwritten(f: Bdd, written: Bdd): Bdd;
  compose(first: Bdd, second: Bdd, written: Bdd): Bdd;
  eventTable(): number;
  step(states: Bdd, count: number, key: number, backward: boolean): Bdd;
  saturate(states: Bdd, within: Bdd, count: number, key: number, backward: boolean): Bdd;
}

export interface KernelHost {
  poll(): void;
  outOfMemory(): never;
  markRoots(): void;
}

/** The sizes of the kernel's fixed tables. */
export const MAX_BITS = 1 << 15;
export const MAX_EVENTS = 1 << 16;
/** How many cache misses pass between two calls of `poll`. */
export const WORK_PER_POLL = 0x4000;

let compiled: Promise<WebAssembly.Module> | undefined;

export function loadKernel(): Promise<WebAssembly.Module> {
  return (compiled ??= WebAssembly.compile(
    Uint8Array.from(atob(kernelBase64), (character) => character.charCodeAt(0)),
  ));
}

/** Each instance has its own memory, which goes when the instance does. */
export function instantiateKernel(module: WebAssembly.Module, host: KernelHost): Kernel {
  return new WebAssembly.Instance(module, { host: { ...host } }).exports as unknown as Kernel;
}
