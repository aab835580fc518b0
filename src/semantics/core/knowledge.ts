interface Topic {
  facts: Set<string>;
  /** The last pass that read it. */
  consulted: number;
}

/**
 * Facts that the lowering learns from one part of a model and needs in another: which events reach an object,
 * which values a variable takes. Facts are only ever added, and the model is lowered again until a pass has
 * read nothing that grew afterwards.
 */
export class Knowledge {
  passes = 0;
  private readonly topics = new Map<string, Topic>();
  private outdated = false;

  beginPass(): void {
    this.passes++;

    this.outdated = false;
  }

  get settled(): boolean {
    return !this.outdated;
  }

  facts(name: string): string[] {
    return [...this.consult(name).facts];
  }

  knows(name: string, fact: string): boolean {
    return this.consult(name).facts.has(fact);
  }

  learn(name: string, fact: string): void {
    const { facts, consulted } = this.topic(name);
    if (facts.has(fact)) return;
    facts.add(fact);
    if (consulted === this.passes) this.outdated = true;
  }

  private consult(name: string): Topic {
    const topic = this.topic(name);
    topic.consulted = this.passes;
    return topic;
  }

  private topic(name: string): Topic {
    let topic = this.topics.get(name);
    if (!topic) this.topics.set(name, (topic = { facts: new Set(), consulted: -1 }));
    return topic;
  }
}
