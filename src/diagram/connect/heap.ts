/** A binary heap of numbers, with the least priority on top. */
export class Heap {
  private readonly values: number[] = [];
  private readonly priorities: number[] = [];

  push(value: number, priority: number): void {
    let at = this.values.length;
    for (let parent = (at - 1) >> 1; at > 0 && this.priorities[parent] > priority; parent = (at - 1) >> 1) {
      this.put(at, this.values[parent], this.priorities[parent]);
      at = parent;
    }
    this.put(at, value, priority);
  }

  pop(): number | undefined {
    const { values, priorities } = this;
    const top = values[0];
    const value = values.pop()!;
    const priority = priorities.pop()!;
    if (values.length === 0) return top;
    let at = 0;
    for (let child = 1; child < values.length; child = 2 * at + 1) {
      if (child + 1 < values.length && priorities[child + 1] < priorities[child]) child++;
      if (priorities[child] >= priority) break;
      this.put(at, values[child], priorities[child]);
      at = child;
    }
    this.put(at, value, priority);
    return top;
  }

  private put(at: number, value: number, priority: number): void {
    this.values[at] = value;
    this.priorities[at] = priority;
  }
}
