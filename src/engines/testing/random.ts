/** A seeded source of choices (a 32-bit counter, mixed by multiplying and shifting). */
export class Random {
  private counter: number;

  constructor(seed: number) {
    this.counter = Math.imul(seed + 1, 0x2c1b3c6d);
  }

  fraction() {
    let mixed = (this.counter = (this.counter + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }

  between(min: number, max: number) {
    return min + Math.floor(this.fraction() * (max - min + 1));
  }

  chance(probability: number) {
    return this.fraction() < probability;
  }

  pick<const Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  some<Item>(items: readonly Item[], probability: number): Item[] {
    return items.filter(() => this.chance(probability));
  }

  times<Item>(min: number, max: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.between(min, max) }, (_, index) => make(index));
  }
}
