import type { Span } from '../../../source/span';
import type { Run, Value } from '../values/value';

/** The file that a piece of code stands in. */
export interface SourceFile {
  name: string;
  text: string;
  span(node: { start: number; end: number }): Span;
  /** What a name that nothing declares stands for. */
  global(name: string): Value;
}

export interface Binding {
  value: Value | (() => Value);
  /** The run that declared it. Only that one can follow assignments to it. */
  owner?: Run;
}

export class Scope {
  private readonly bindings = new Map<string, Binding>();

  constructor(
    readonly file: SourceFile,
    private readonly parent?: Scope,
    /** `var` declares its names here. */
    private readonly isFunction: boolean = false,
  ) {}

  inner(isFunction: boolean = false): Scope {
    return new Scope(this.file, this, isFunction);
  }

  ofFunction(): Scope {
    return this.isFunction || !this.parent ? this : this.parent.ofFunction();
  }

  /** A function is called when the name is first used. */
  declare(name: string, value: Binding['value'], owner?: Run): void {
    this.bindings.set(name, { value, owner });
  }

  find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.find(name);
  }

  read(name: string, run: Run): Value {
    const binding = this.find(name);
    if (!binding) return this.file.global(name);
    if (typeof binding.value !== 'function') return binding.value;
    const evaluate = binding.value;
    // A constant that is defined by itself is unknown.
    binding.value = run.fresh();
    return (binding.value = evaluate());
  }
}
