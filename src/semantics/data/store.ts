import { languageNamed, type Language } from '../../code/language';
import type { Code } from '../../model/element';
import { isFreehand } from '../../model/model';
import type { VariableSetting } from '../../model/settings';
import type { Attribute } from '../../model/structure';
import type { Owner } from '../emit/owner';
import type { ObjectPlan } from '../instances/object-plan';
import { entryOf } from '../maps';
import { typeNamed, typeOfAttribute } from './data-type';
import { dataModelOf, languageOfObject } from './languages';
import { Slot } from './slot';

function asAttribute(name: string, setting: VariableSetting, declared: Attribute | undefined): Attribute {
  const ranged = setting.min !== undefined || setting.max !== undefined;
  const type = {
    boolean: 'boolean',
    enumeration: `{${setting.literals?.join(',')}}`,
    integer: ranged ? `${setting.min ?? 0}..${setting.max ?? 255}` : 'int',
  }[setting.type];
  return {
    id: name,
    ...declared,
    name,
    type,
    value: setting.initial ? { text: setting.initial } : declared?.value,
  };
}

/** One object's variables: those that it declares, and those that its actions bring into being. */
export class Store {
  readonly declared = new Map<string, Attribute>();
  /** The language of its types, and of code that states none. */
  readonly language: Language;
  /** Its chart says that it is ECMAScript, so nothing else is read into its code. */
  readonly isStrict: boolean;
  /** The literals of the enumerations that are written out in its types. */
  readonly literals = new Set<string>();
  private readonly slots = new Map<string, Slot>();
  private readonly temporaries = new Map<string, Slot>();

  constructor(
    private readonly owner: Owner,
    private readonly plan: ObjectPlan,
    attributes: Attribute[],
  ) {
    this.language = languageOfObject(owner.context, plan);
    this.isStrict = languageNamed(dataModelOf(plan)) === 'ecmascript';
    for (const attribute of attributes)
      if (attribute.name && !attribute.part) this.declared.set(attribute.name, attribute);
    for (const setting of owner.context.settings.variables) {
      const name = this.localName(setting.name);
      if (name) this.declared.set(name, asAttribute(name, setting, this.declared.get(name)));
    }
    for (const [name, attribute] of this.declared) {
      const type = typeOfAttribute(owner.context, attribute, this.language);
      const item = type?.kind === 'array' ? type.item : type;
      if (item?.kind === 'enumeration') for (const literal of item.literals) this.literals.add(literal);
      if (!this.derivation(name)) this.create(name).setType(type, this.language);
    }
  }

  /** A setting with no object in its name is for the objects that declare the variable, or else for all. */
  private localName(qualified: string): string | undefined {
    const { name, context } = this.owner;
    if (qualified.startsWith(`${name}.`)) return qualified.slice(name.length + 1);
    if (qualified.includes('.')) return undefined;
    const owners = [...context.model.classes, ...context.model.behaviours];
    const declaredSomewhere = owners.some(
      (owner) => 'attributes' in owner && owner.attributes.some((attribute) => attribute.name === qualified),
    );
    return this.declared.has(qualified) || !declaredSomewhere ? qualified : undefined;
  }

  private create(name: string): Slot {
    const slot = new Slot(this.owner, name);
    this.slots.set(name, slot);
    return slot;
  }

  /** Makes a static attribute the same variable as another object's. */
  share(attribute: Attribute, holder: Store): void {
    const slot = holder.slots.get(attribute.name);
    const isInherited = (store: Store): boolean => store.declared.get(attribute.name)?.id === attribute.id;
    if (slot && isInherited(this) && isInherited(holder)) this.slots.set(attribute.name, slot);
  }

  get declaresData(): boolean {
    return [...this.declared.values()].some(({ name, port }) => !port && !this.plan.references.has(name));
  }

  /** What a freehand sketch does not declare, its host may change at any time. So no value is kept for it. */
  belongsToHost(name: string): boolean {
    return (
      isFreehand(this.plan.behaviour) &&
      !this.declared.has(name) &&
      !this.owner.facts.localVariables.has(name)
    );
  }

  derivation(name: string): Code | undefined {
    const attribute = this.declared.get(name);
    return attribute?.derived ? attribute.value : undefined;
  }

  find(name: string): Slot | undefined {
    if (this.declared.has(name)) return this.slots.get(name);
    const { facts, context } = this.owner;
    if (!facts.implicitVariables.has(name)) return undefined;
    const slot = this.slots.get(name) ?? this.create(name);
    const typed = slot.type ? undefined : facts.variableTypes.items().find(([variable]) => variable === name);
    if (typed) slot.setType(typeNamed(context, typed[1], this.language), this.language);
    return slot;
  }

  /** An undeclared variable is unknown until it is first assigned. */
  findOrCreate(name: string): Slot {
    if (!this.declared.has(name)) this.owner.facts.implicitVariables.add(name);
    return this.find(name) ?? this.create(name);
  }

  /** Learns that a function of the model's own may assign these. */
  learnScripted(names: string[]): void {
    for (const name of names) if (this.find(name)) this.owner.facts.scriptedVariables.add(name);
  }

  scripted(): readonly string[] {
    return this.owner.facts.scriptedVariables.items();
  }

  names(): string[] {
    return [...this.declared.keys(), ...this.owner.facts.implicitVariables.items()];
  }

  /** A slot that holds a value within one step. */
  temporary(name: string): Slot {
    return entryOf(this.temporaries, name, () => new Slot(this.owner, name, 'scratch'));
  }
}
