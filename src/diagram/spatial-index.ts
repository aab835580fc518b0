import type { Box } from '../model/element';
import { bottom, right } from './geometry';

const BUCKET = 160;

/** Finds the things near a box without looking at all of them. */
export class SpatialIndex<Item> {
  private readonly buckets = new Map<number, Item[]>();

  private keys(box: Box): number[] {
    const keys = [];
    for (let column = Math.floor(box.x / BUCKET); column * BUCKET <= right(box); column++) {
      for (let row = Math.floor(box.y / BUCKET); row * BUCKET <= bottom(box); row++)
        keys.push(column * 32_749 + row);
    }
    return keys;
  }

  add(box: Box, item: Item): void {
    for (const key of this.keys(box)) {
      const bucket = this.buckets.get(key);
      if (bucket) bucket.push(item);
      else this.buckets.set(key, [item]);
    }
  }

  /** Whether any item near the box passes the test. */
  some(box: Box, test: (item: Item) => boolean): boolean {
    for (const key of this.keys(box)) if (this.buckets.get(key)?.some(test)) return true;
    return false;
  }
}
