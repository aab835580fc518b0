import { narrowBase64, wideBase64 } from '../../../../wasm/build/zones';
import { LimitReached } from '../../budget';

/** What wasm/zones/store.c exports. Paces, timer sets and locations are addresses; bounds are in ticks. */
export interface ZoneKernel {
  initialise(memoryLimit: number, covers: boolean): void;
  usedBytes(): number;
  newPace(clocks: number, urgent: boolean): number;
  addClock(pace: number, timer: number, binding: boolean, earliest: number, latest: number): void;
  newTimerSet(timers: number): number;
  addTimer(set: number, timer: number): void;
  newLocation(pace: number): number;
  depart(zone: number, clock: number): number;
  enter(location: number, started: number): number;
  settle(waits: boolean): number;
}

export const NO_ZONE = -1;
export const MOST_CLOCKS = 127;
/** A bound is a sum of at most one constant for each clock, and two bounds are added in 32 bits. */
const MOST_NARROW_SUM = 2 ** 28;

const compiled = new Map<string, WebAssembly.Module>();

/** Each instance has its own memory. Bounds take 32 bits where the timers' constants, in ticks, allow it. */
export function newZoneKernel(constants: number[]): ZoneKernel {
  const sum = constants.filter(Number.isFinite).reduce((total, constant) => total + constant + 1, 0);
  const base64 = sum < MOST_NARROW_SUM ? narrowBase64 : wideBase64;
  if (!compiled.has(base64))
    compiled.set(
      base64,
      new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))),
    );
  const outOfMemory = (): never => {
    throw new LimitReached('memory');
  };
  return new WebAssembly.Instance(compiled.get(base64)!, { host: { outOfMemory } })
    .exports as unknown as ZoneKernel;
}
