import { ExpressionParser, type Logic } from './parse-expression';
import { Refusal } from './source';
import type {
  PropertyKind,
  Declaration,
  Expression,
  InstanceSyntax,
  ModuleSyntax,
  Role,
  TypeSyntax,
} from './syntax';
import { Tokens } from './tokens';

export function parse(text: string): ModuleSyntax[] {
  return new Parser(new Tokens(text)).modules();
}

class Parser {
  private readonly expressions: ExpressionParser;

  constructor(private readonly tokens: Tokens) {
    this.expressions = new ExpressionParser(tokens);
  }

  modules(): ModuleSyntax[] {
    const modules = [this.module()];
    while (this.tokens.kind !== 'end') modules.push(this.module());
    return modules;
  }

  private module(): ModuleSyntax {
    const { tokens } = this;
    const { at } = tokens;
    tokens.expect('MODULE');
    const name = tokens.expectName();
    const parameters = this.optionalArguments(() => tokens.expectName());
    const sections: Declaration[][] = [];
    while (tokens.kind !== 'end' && !tokens.is('MODULE')) sections.push(this.section());
    return { name, parameters, declarations: sections.flat(), at };
  }

  private list<T>(item: () => T, close: string): T[] {
    const items = [item()];
    while (this.tokens.accept(',')) items.push(item());
    this.tokens.expect(close);
    return items;
  }

  private optionalArguments<T>(item: () => T): T[] {
    return this.tokens.accept('(') && !this.tokens.accept(')') ? this.list(item, ')') : [];
  }

  private section(): Declaration[] {
    const { tokens } = this;
    const { at } = tokens;
    const keyword = tokens.advance();
    switch (keyword) {
      case 'VAR':
        return this.entries(() => this.variable('state'));
      case 'IVAR':
        return this.entries(() => this.variable('input'));
      case 'FROZENVAR':
        return this.entries(() => this.variable('frozen'));
      case 'DEFINE':
        return this.entries(() => this.definition());
      case 'ASSIGN':
        return this.entries(() => this.assignment());
      case 'CONSTANTS':
        return [{ kind: 'constants', names: this.list(() => tokens.expectName(), ';'), at }];
      case 'ISA':
        return [{ kind: 'include', module: tokens.expectName(), at }];
      case 'INIT':
      case 'INVAR':
      case 'TRANS':
      case 'JUSTICE':
      case 'FAIRNESS':
        return this.ended({
          kind: keyword === 'FAIRNESS' ? 'JUSTICE' : keyword,
          condition: this.expressions.expression(),
          at,
        });
      case 'COMPASSION':
        return this.ended(this.compassion(at));
      case 'SPEC':
      case 'CTLSPEC':
        return this.ended(this.property('CTLSPEC', 'CTL', at));
      case 'LTLSPEC':
        return this.ended(this.property(keyword, 'LTL', at));
      case 'COMPUTE':
        return this.ended(this.property(keyword, 'CTL', at));
      case 'INVARSPEC':
        return this.ended(this.property(keyword, 'none', at));
      default:
        throw new Refusal(
          `Expected a section such as VAR, ASSIGN or SPEC, but found "${keyword}". If it is meant as a name, it is reserved or misplaced.`,
          at,
        );
    }
  }

  private ended(declaration: Declaration): Declaration[] {
    this.tokens.accept(';');
    return [declaration];
  }

  private entries(entry: () => Declaration): Declaration[] {
    const { tokens } = this;
    const declarations: Declaration[] = [];
    while (tokens.kind === 'name' || tokens.is('self') || tokens.is('init') || tokens.is('next')) {
      declarations.push(entry());
      tokens.expect(';');
    }
    return declarations;
  }

  private variable(role: Role): Declaration {
    const { at } = this.tokens;
    const target = this.expressions.reference();
    this.tokens.expect(':');
    const type = this.type();
    if (type.kind === 'instance' && role !== 'state') {
      throw new Refusal(`A module can be instantiated only under VAR, and ${type.module} is no type.`, at);
    }
    return { kind: 'variable', target, role, type, at };
  }

  private type(): TypeSyntax | InstanceSyntax {
    const { tokens } = this;
    if (tokens.accept('boolean')) return { kind: 'boolean' };
    if (tokens.is('{')) return this.enumeration();
    if (tokens.accept('array')) return this.array();
    if (tokens.accept('process')) return this.instance(tokens.expectName(), true);
    if (['word', 'Word', 'signed', 'unsigned'].includes(tokens.text)) return this.word();
    if (tokens.kind === 'name' && tokens.isFollowedBy(/\s*\(/y))
      return this.instance(tokens.advance(), false);
    const low = this.expressions.bound();
    if (low.kind === 'name' && tokens.is(';')) return this.instance(low.name, false);
    return { kind: 'range', low, high: this.upperBound() };
  }

  private upperBound(): Expression {
    this.tokens.expect('..');
    return this.expressions.bound();
  }

  private enumeration(): TypeSyntax {
    const { at } = this.tokens;
    this.tokens.expect('{');
    const values = this.list(() => this.enumerator(), '}');
    if (new Set(values).size < values.length) throw new Refusal('This enumeration lists a value twice.', at);
    return { kind: 'enumeration', values };
  }

  private enumerator(): string | number {
    const { tokens } = this;
    if (tokens.kind === 'name') return tokens.advance();
    if (tokens.accept('-')) return -this.expressions.integer() | 0;
    if (tokens.accept('+') || tokens.kind === 'integer') return this.expressions.integer();
    throw tokens.unexpected('a name or an integer');
  }

  private array(): TypeSyntax {
    const { at, text } = this.tokens;
    if (text === 'word') throw new Refusal('"array word" is not supported (word arrays).', at);
    const low = this.expressions.bound();
    const high = this.upperBound();
    this.tokens.expect('of');
    const element = this.type();
    if (element.kind === 'instance') throw new Refusal('An array of modules is not supported.', at);
    return { kind: 'array', low, high, element };
  }

  private word(): TypeSyntax {
    const { tokens } = this;
    const signed = tokens.accept('signed');
    if (!signed) tokens.accept('unsigned');
    if (!tokens.accept('Word')) tokens.expect('word');
    tokens.expect('[');
    const width = this.expressions.expression();
    tokens.expect(']');
    return { kind: 'word', width, signed };
  }

  private instance(module: string, process: boolean): InstanceSyntax {
    return {
      kind: 'instance',
      module,
      process,
      arguments: this.optionalArguments(() => this.expressions.expression()),
    };
  }

  private definition(): Declaration {
    const { at } = this.tokens;
    const target = this.expressions.reference();
    this.tokens.expect(':=');
    return { kind: 'define', target, value: this.expressions.expression(), at };
  }

  private assignment(): Declaration {
    const { tokens } = this;
    const { at } = tokens;
    const moment = tokens.accept('init') ? 'init' : tokens.accept('next') ? 'next' : 'always';
    if (moment !== 'always') tokens.expect('(');
    const target = this.expressions.reference();
    if (moment !== 'always') tokens.expect(')');
    tokens.expect(':=');
    return { kind: 'assign', target, moment, value: this.expressions.expression(), at };
  }

  private compassion(at: number): Declaration {
    this.tokens.expect('(');
    const premise = this.expressions.expression();
    this.tokens.expect(',');
    const response = this.expressions.expression();
    this.tokens.expect(')');
    return { kind: 'COMPASSION', premise, response, at };
  }

  private property(kind: PropertyKind, logic: Logic, at: number): Declaration {
    const { tokens } = this;
    const name = tokens.accept('NAME') ? this.expressions.reference() : undefined;
    if (name) tokens.expect(':=');
    const formula = kind === 'COMPUTE' ? this.expressions.distance() : this.expressions.expression(logic);
    const context = tokens.accept('IN') ? this.expressions.reference() : undefined;
    return { kind: 'property', logic: kind, name, formula, context, at };
  }
}
