import type { Statement, System } from '../../../system/system';
import { type Data, integer } from './data';
import type { Terms } from './terms';
import { comment, type Identifiers, Writer } from './text';

/** SPIN's table of 2,048 labels must hold one d_step's statements and the exits of all the others. */
const D_STEP_SIZE = 1000;
/** SPIN allows inlines of 65,536 characters, nested 16 deep, with 32 arguments. */
const INLINE_CHARACTERS = 30_000;
const INLINE_DEPTH = 14;
const ARGUMENTS = 30;
/** A choice among more values than this is made bit by bit. */
const LISTED_CHOICES = 16;

/** A statement of the System, or one that is Promela already. */
export type Piece = Statement | { kind: 'promela'; text: string };

interface Extent {
  /** About how many statements SPIN counts, with inlines expanded. */
  size: number;
  chooses: boolean;
}

function total(extents: Extent[], overhead: number): Extent {
  return {
    size: extents.reduce((sum, { size }) => sum + size, overhead),
    chooses: extents.some(({ chooses }) => chooses),
  };
}

function fitsDStep({ size, chooses }: Extent): boolean {
  return !chooses && size <= D_STEP_SIZE;
}

/**
 * Prints bodies. A d_step is SPIN's quickest step, but it has a size limit and takes only the first option of
 * a choice. So a body that chooses, or is too long, is a sequence of d_steps and choices inside an `atomic`.
 */
export class Bodies {
  /** The inlines that the printed bodies call, each after those that it calls itself. */
  readonly inlines = new Writer();
  /** Whether `queue_index` has to be declared. */
  shiftsQueues = false;
  private readonly extents = new Map<Piece[], Extent>();
  /** Without a name, the procedure is written out at each call. */
  private readonly procedures = new Map<number, { name?: string; depth: number }>();
  private readonly queueInlines = new Map<string, string>();
  private deepestCall = 0;

  /** `watchers` gives the questions that fail when a mark is passed. */
  constructor(
    private readonly system: System,
    private readonly data: Data,
    private readonly terms: Terms,
    private readonly identifiers: Identifiers,
    private readonly watchers: Map<number, number[]>,
  ) {}

  extent(body: Piece[]): Extent {
    const extent =
      this.extents.get(body) ??
      total(
        body.map((piece) => this.extentOfPiece(piece)),
        0,
      );
    this.extents.set(body, extent);
    return extent;
  }

  isOneDStep(body: Piece[]): boolean {
    return fitsDStep(this.extent(body));
  }

  /** The inside of a d_step. */
  writePlain(out: Writer, body: Piece[]): void {
    for (const piece of body) this.writePiece(out, piece, true);
    if (body.every((piece) => this.isSilent(piece))) out.line('skip;');
  }

  /** The inside of an `atomic`. */
  writeMixed(out: Writer, body: Piece[]): void {
    let group: Piece[] = [];
    let size = 0;
    const flush = (): void => {
      if (group.every((piece) => this.isSilent(piece)))
        group.forEach((piece) => this.writePiece(out, piece, true));
      else out.block('d_step {', () => this.writePlain(out, group), '};');
      group = [];
      size = 0;
    };
    for (const piece of body) {
      const extent = this.extentOfPiece(piece);
      if (!fitsDStep(extent) || size + extent.size > D_STEP_SIZE) flush();
      if (fitsDStep(extent)) {
        group.push(piece);
        size += extent.size;
      } else {
        this.writePiece(out, piece, false);
        if (piece.kind === 'choose') {
          group.push({
            kind: 'promela',
            text: `printf("choice %d\\n", ${this.data.variable(piece.variable)})`,
          });
        }
      }
    }
    flush();
    if (body.every((piece) => this.isSilent(piece))) out.line('skip;');
  }

  private isSilent(piece: Piece): boolean {
    return piece.kind === 'mark' && !this.watchers.has(piece.mark);
  }

  private extentOfPiece(piece: Piece): Extent {
    switch (piece.kind) {
      case 'promela':
      case 'assign':
        return total([], 1);
      case 'mark':
        return total([], this.watchers.get(piece.mark)?.length ?? 0);
      case 'choose':
        return { size: 2 * LISTED_CHOICES, chooses: true };
      case 'if':
        return total([this.extent(piece.then), this.extent(piece.otherwise)], 6);
      case 'call':
        return total([this.extent(this.system.procedures[piece.procedure].body)], 3);
      case 'send':
      case 'take':
        return total([], 12 + 2 * this.data.arrays[piece.queue].length);
    }
  }

  private write(out: Writer, body: Piece[], plain: boolean): void {
    if (plain) this.writePlain(out, body);
    else this.writeMixed(out, body);
  }

  private writePiece(out: Writer, piece: Piece, plain: boolean): void {
    switch (piece.kind) {
      case 'promela':
        return out.line(`${piece.text};`);
      case 'assign':
        return out.line(
          `${this.data.variable(piece.variable)} = ${this.terms.print(piece.value, piece.variable)};`,
        );
      case 'mark': {
        const checks = this.watchers.get(piece.mark)?.map((question) => `check(${question}, false); `) ?? [];
        return out.line(checks.join('') + comment(this.system.marks[piece.mark] ?? ''), piece.mark);
      }
      case 'choose':
        return this.writeChoice(out, piece);
      case 'if':
        return this.writeIf(out, piece, plain);
      case 'call':
        return this.writeCall(out, piece.procedure, plain);
      case 'send':
        return this.writeSend(out, piece);
      case 'take':
        return this.writeTake(out, piece);
    }
  }

  private writeIf(out: Writer, first: Statement & { kind: 'if' }, plain: boolean): void {
    out.line('if');
    let rest: Statement[] = [first];
    // Inside a d_step the first true option is taken, so there an else-if chain can be flat.
    do {
      const { test, then, otherwise } = rest[0] as typeof first;
      out.line(`:: ${this.terms.condition(test)} ->`);
      out.indented(3, () => this.write(out, then, plain));
      rest = otherwise;
    } while (plain && rest.length === 1 && rest[0].kind === 'if');
    out.line(rest.length > 0 ? ':: else ->' : ':: else');
    if (rest.length > 0) out.indented(3, () => this.write(out, rest, plain));
    out.line('fi;');
  }

  private writeChoice(out: Writer, { variable, min, max }: Statement & { kind: 'choose' }): void {
    const name = this.data.variable(variable);
    if (max - min < LISTED_CHOICES) {
      out.line('if');
      for (let value = min; value <= max; value++)
        out.line(`:: ${name} = ${this.data.valueOf(variable, value)}`);
      return out.line('fi;');
    }
    out.line(`${name} = ${integer(min)}; ${comment(`any value up to ${max}, bit by bit`)}`);
    for (let bit = 2 ** Math.floor(Math.log2(max - min)); bit >= 1; bit /= 2) {
      const sum = bit < 2 ** 31 ? `${name} + ${bit}` : `${name} + ${bit / 2} + ${bit / 2}`;
      out.line(`if :: skip :: ${name} <= ${integer(max - bit)} -> ${name} = ${sum} fi;`);
    }
  }

  private writeCall(out: Writer, procedure: number, plain: boolean): void {
    const { name, depth } = this.procedures.get(procedure) ?? this.defineProcedure(procedure);
    this.deepestCall = Math.max(this.deepestCall, depth);
    if (name) return out.line(`${name}();`);
    out.line(comment(this.system.procedures[procedure].name));
    this.write(out, this.system.procedures[procedure].body, plain);
  }

  private defineProcedure(procedure: number): { name?: string; depth: number } {
    const { name, body } = this.system.procedures[procedure];
    const [outerDepth, expansion] = [this.deepestCall, this.terms.expansion];
    const text = new Writer();
    this.deepestCall = 0;
    text.indented(2, () => {
      this.write(text, body, this.isOneDStep(body));
      // SPIN cannot end a d_step in an inline that itself ends in one.
      const last = body.findLast((piece) => !this.isSilent(piece));
      if (last && last.kind !== 'assign' && last.kind !== 'mark') text.line('skip;');
    });
    const characters = text.lines.reduce(
      (sum, line) => sum + line.text.length,
      this.terms.expansion - expansion,
    );
    const definition =
      characters <= INLINE_CHARACTERS && this.deepestCall < INLINE_DEPTH
        ? { name: this.identifiers.make('do', name), depth: this.deepestCall + 1 }
        : { depth: this.deepestCall };
    this.deepestCall = outerDepth;
    this.procedures.set(procedure, definition);
    if (definition.name) {
      this.inlines.line(comment(name));
      this.inlines.line(`inline ${definition.name}() {`);
      this.inlines.lines.push(...text.lines, { text: '}' }, { text: '' });
    }
    return definition;
  }

  private queueInline(
    verb: string,
    queue: number,
    parameters: string[],
    write: (out: Writer) => void,
  ): string {
    const key = `${verb} ${queue}`;
    let name = this.queueInlines.get(key);
    if (!name) {
      name = this.identifiers.make(verb, this.system.queues[queue].name);
      this.queueInlines.set(key, name);
      this.inlines.block(`inline ${name}(${parameters.join(', ')}) {`, () => write(this.inlines), '}');
      this.inlines.line('');
    }
    return name;
  }

  /** Calls the queue's inline where SPIN can pass the arguments, and otherwise writes its statements out. */
  private writeQueueOperation(
    out: Writer,
    verb: string,
    queue: number,
    given: [parameter: string, argument: string][],
    write: (out: Writer, values: string[]) => void,
  ): void {
    const [parameters, values] = [given.map(([parameter]) => parameter), given.map(([, value]) => value)];
    // SPIN garbles some expressions when it substitutes them.
    const passable = values.length <= ARGUMENTS && values.every((value) => /^\w+$/.test(value));
    if (!passable) return write(out, values);
    const name = this.queueInline(verb, queue, parameters, (inline) => write(inline, parameters));
    out.line(`${name}(${values.join(', ')});`);
  }

  private writeSend(out: Writer, { queue, values }: Statement & { kind: 'send' }): void {
    const length = this.data.variable(this.system.queues[queue].length);
    const arrays = this.data.arrays[queue];
    const slot = this.system.queues[queue].slots.at(0);
    const given = values.map((value, field): [string, string] => [
      `value${field}`,
      this.terms.print(value, slot?.[field]),
    ]);
    this.writeQueueOperation(out, 'send', queue, given, (to, printed) => {
      arrays.forEach((array, field) => to.line(`${array}[${length}] = ${printed[field]};`));
      to.line(`${length}++;`);
    });
  }

  private writeTake(out: Writer, { queue, position }: Statement & { kind: 'take' }): void {
    const length = this.data.variable(this.system.queues[queue].length);
    const arrays = this.data.arrays[queue];
    this.shiftsQueues = true;
    this.writeQueueOperation(
      out,
      'take',
      queue,
      [['position0', this.terms.print(position)]],
      (to, [printed]) => {
        to.line(`queue_index = ${printed};`);
        to.line(`${length}--;`);
        to.line('do');
        to.line(`:: queue_index < ${length} ->`);
        for (const array of arrays) to.line(`   ${array}[queue_index] = ${array}[queue_index + 1];`);
        to.line('   queue_index++');
        to.line(':: else -> break');
        to.line('od;');
        for (const array of arrays) to.line(`${array}[${length}] = 0;`);
        to.line('queue_index = 0;');
      },
    );
  }
}
