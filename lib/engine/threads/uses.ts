/**
 * Compiles a definition's bodies, with what it lists in `uses` and the top-level names that it mentions.
 * The functions among those are compiled like bodies, and so in time are the methods of its classes.
 * @module
 */
import type { AnyNode } from "acorn";
import { fullAncestor } from "acorn-walk";
import { BuridanError } from "../../core/errors.js";
import { ClassCopies, type Method } from "./class-copies.js";
import { fieldsOf, isClass } from "./classes.js";
import { compile } from "./compile/functions.js";
import { copier } from "./copies.js";
import { capturedNamesOf, homesOf, outsideNamesOf, watch, type OutsideName } from "./outside.js";
import { NO_GENERATOR_BODY } from "./run/generators.js";
import { CLASS, type ClassType } from "./run/instances.js";
import { closure, fix, PARTS, type AnyFunction, type Callable, type ClosureParts } from "./run/values.js";
import { refuseHiddenValues, refuseShadows } from "./slips/shadows.js";
import { locate, placeOf, sharesNames, unlessTooDeep, type LocatedFunction } from "./sources.js";
import { judges } from "./statics.js";

type Names = Record<string, unknown>;

/** Has the listing of each body, as opposed to a helper, and the names that it sees. */
export const usesOfBody = new WeakMap<LocatedFunction, Names>();

/** The listings in which some name means another value than it does elsewhere in their program. */
export const hasOwnNames = new WeakSet<LocatedFunction>();

/** By the first of a definition's listings. Code that comes with its own places cannot be added to. */
export const compilationOf = new WeakMap<LocatedFunction, Compilation>();

/** Each function sees all of `uses`, so helpers can call one another. */
export function compileBodies(
  bodies: Record<string, AnyFunction>,
  uses: Names,
  find: typeof locate = locate,
): { compiled: Callable[]; listings: LocatedFunction[]; visible: Names } {
  const compilation = new Compilation(uses, find);
  const compiled = compilation.add(Object.entries(bodies));
  const { listings, visible } = compilation;
  const generator = compiled.map((body) => body[PARTS]?.code.listing).find((listing) => listing?.node.generator);
  if (generator) throw new BuridanError(NO_GENERATOR_BODY, placeOf(generator.source, generator.node));
  if (compilation.isOriginal && listings.length > 0) {
    compilationOf.set(listings[0], compilation);
    for (const listing of compiled.flatMap((body) => body[PARTS]?.code.listing ?? [])) usesOfBody.set(listing, visible);
  }
  return { compiled, visible, listings };
}

/** A function whose code is to be put in `parts`. `fn` is the original, except for a method. */
interface Entry {
  fn: Callable;
  located: LocatedFunction;
  parts: ClosureParts;
  method?: Method;
}

export class Compilation {
  /** Code that comes with its own places is a copy of some that has been looked over, and lists all its names. */
  readonly isOriginal: boolean;
  private readonly uses: Names;
  private readonly copy: (value: unknown, name: string) => unknown;
  private readonly functions: Entry[] = [];
  private readonly classes: ClassCopies;
  private readonly taken = new Map<string, { value: unknown; copy: unknown }>();
  private listed?: Names;
  /** Once a function has been refused, those that call it have nothing to call. */
  private refusal?: unknown;

  constructor(uses: Names, find: typeof locate) {
    this.uses = uses;
    this.isOriginal = find === locate;
    this.copy = copier(
      (fn, name) => this.meet(find(fn, name), { fn }),
      (type, isMade) => this.classes.of(type, isMade),
    );
    this.classes = new ClassCopies({ copy: this.copy, meet: (method) => this.meet(method.homes[0], { method }) });
  }

  get listings(): LocatedFunction[] {
    return this.functions.flatMap(({ parts }) => parts.code.listing ?? []);
  }

  get visible(): Names {
    return { ...this.listed, ...Object.fromEntries([...this.taken].map(([name, { copy }]) => [name, copy])) };
  }

  /** For each class, what its static fields hold now, of those that are shared memory and that the code mentions. */
  get statics(): Map<ClassType, Names> {
    const statics = new Map<ClassType, Names>();
    for (const { type, key, lookUp } of judges.atWork > 0 ? [] : this.classes.variables) {
      const isMentioned = this.functions.some(({ located: { source, node } }) =>
        source.js.slice(node.start, node.end).includes(key),
      );
      if (isMentioned) statics.set(type, { ...statics.get(type), [key]: lookUp() });
    }
    return statics;
  }

  /** Compiles these functions and all that they reach, unless that has been done. */
  add(named: [name: string, fn: AnyFunction][]): Callable[] {
    return this.extend(() => named.map(([name, fn]) => this.copy(fn, name) as Callable));
  }

  /** For a class whose objects `shared` makes. */
  addClass(type: AnyFunction): ClassType {
    return this.extend(() => this.classes.of(type, false));
  }

  private meet(located: LocatedFunction, origin: Partial<Entry>): Callable {
    const parts = { boxes: [], self: undefined } as unknown as ClosureParts;
    const copy = fix(closure(parts));
    this.functions.push({ fn: copy, located, parts, ...origin });
    return copy;
  }

  private extend<T>(copy: () => T): T {
    if (this.refusal) throw this.refusal;
    try {
      const known = this.functions.length;
      const compiled = copy();
      this.listed ??= Object.fromEntries(
        fieldsOf(this.uses, "uses").map(([name, value]) => [name, this.copy(value, name)]),
      );
      // The helpers that are found on the way join the end of the list.
      for (let at = known; at < this.functions.length; at++) this.compileAt(at);
      if (this.isOriginal) this.lookOver(known);
      return compiled;
    } catch (error) {
      throw (this.refusal = error);
    }
  }

  private compileAt(at: number): void {
    const entry = this.functions[at];
    const { located, parts, method } = entry;
    unlessTooDeep(located, () => {
      const text = located.source.js.slice(located.node.start, located.node.end);
      const names = this.isOriginal ? this.takeFromOutside(entry) : [];
      if (method?.ownName && makes(located, method.ownName)) this.classes.of(method.type[CLASS].original, true);
      const visible = { ...this.listed, ...Object.fromEntries(names.map(({ name, copy }) => [name, copy])) };
      parts.code = compile(located, visible, method?.isListed, method);
      if (names.some(({ name, value }) => !Object.is(this.taken.get(name)!.value, value)) && parts.code.listing)
        hasOwnNames.add(parts.code.listing);
      const constants = this.classes.constants.filter(({ key }) => text.includes(`.${key}`));
      watch(parts.code.listing ?? this.functions[0].parts.code.listing!, [...names, ...constants]);
    });
  }

  /** `taken` keeps the first value of each name. */
  private takeFromOutside({ fn, located, method }: Entry): (OutsideName & { copy: unknown })[] {
    const names = [
      ...outsideNamesOf(method?.homes ?? homesOf(fn), located, this.uses),
      ...(method ? [] : capturedNamesOf(fn, located, this.uses)),
    ];
    return names.map((one) => {
      const { name, value, place } = one;
      try {
        const copy = isClass(value)
          ? this.classes.of(value as AnyFunction, makes(located, name))
          : this.copy(value, name);
        if (!this.taken.has(name)) this.taken.set(name, { value, copy });
        return { ...one, copy };
      } catch (error) {
        throw error instanceof BuridanError ? new BuridanError(error.problem.replace(/^uses\./, ""), place) : error;
      }
    });
  }

  private lookOver(from: number): void {
    for (const { fn, located } of this.functions.slice(from)) {
      unlessTooDeep(located, () => refuseShadows(located, this.listed!));
      const wasFound = from > 0 || this.taken.size > 0;
      if (wasFound || sharesNames(located.source)) refuseHiddenValues(fn, located, this.uses);
    }
  }
}

/** Whether code may make objects of a class, and does not just use its static members or ask `instanceof`. */
function makes(located: LocatedFunction, name: string): boolean {
  let isMade = false;
  fullAncestor(located.node, (node, _state, ancestors) => {
    if (node.type !== "Identifier" || node.name !== name) return;
    const parent = ancestors.at(-2) as AnyNode;
    const isOwner = parent.type === "MemberExpression" && !parent.computed;
    if (!isOwner && !(parent.type === "BinaryExpression" && parent.operator === "instanceof")) isMade = true;
  });
  return isMade;
}
