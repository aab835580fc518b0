/**
 * Facts that the lowering learns from one part of a model and needs in another: which events reach an object,
 * which values a variable takes. Facts are only ever added, and the model is lowered again until a pass has
 * read nothing that grew afterwards.
 */
export class Knowledge {
  passes = 0;
  private readonly topics = new Map<string, Set<string>>();
  private readonly consulted = new Set<string>();
  private outdated = false;

  beginPass(): void {
    this.passes++;
    this.consulted.clear();
    this.outdated = false;
  }

  get settled(): boolean {
    return !this.outdated;
  }

  facts(topic: string): string[] {
    this.consulted.add(topic);
    return [...(this.topics.get(topic) ?? [])];
  }

  knows(topic: string, fact: string): boolean {
    this.consulted.add(topic);
    return this.topics.get(topic)?.has(fact) ?? false;
  }

  learn(topic: string, fact: string): void {
    const facts = this.topics.get(topic) ?? new Set();
    if (facts.has(fact)) return;
    this.topics.set(topic, facts.add(fact));
    if (this.consulted.has(topic)) this.outdated = true;
  }
}
