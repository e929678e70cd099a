/**
 * Makes the copy of a class that threads see. Each method is compiled like a body, from the text of the class.
 *
 * Its constructor is compiled only if a thread may run it. One that only `shared` calls is run by JavaScript itself,
 * and may do what it likes.
 * @module
 */
import type { AnyNode, Class, Function as FunctionNode, MethodDefinition, PropertyDefinition } from "acorn";
import { findNodeAt } from "acorn-walk";
import { BuridanError } from "../../core/errors.js";
import { recalled } from "../../core/origins.js";
import { isClass, keyApartFrom, lineageOf } from "./classes.js";
import type { ClassContext } from "./compile/unit.js";
import { homesOfClass, type OutsideName } from "./outside.js";
import { isIteratorKey, ITERATOR } from "./run/cursors.js";
import { ERRORS } from "./run/errors.js";
import {
  Accessor,
  CLASS,
  defineAccessor,
  defineField,
  isClassType,
  newClass,
  type ClassType,
} from "./run/instances.js";
import { fix, intrinsic, type AnyFunction, type Callable } from "./run/values.js";
import { isFunction, keyOf } from "./slips/reading.js";
import { placeOf, type LocatedClass, type LocatedFunction } from "./sources.js";
import { isChanged, staticField } from "./statics.js";

type Element = MethodDefinition | PropertyDefinition;

/** A function of a class. It may stand in several places, and the first is the one to compile. */
export interface Method extends ClassContext {
  homes: LocatedFunction[];
  /** Whether a trace shows its text. */
  isListed: boolean;
}

export interface Compiler {
  /** Gives a function whose code will be filled in. */
  meet(method: Method): Callable;
  copy(value: unknown, name: string): unknown;
}

export class ClassCopies {
  /** The static constants, which are copied like outside names, and must likewise stay as they were. */
  readonly constants: (OutsideName & { key: string })[] = [];
  /** The static fields that are shared memory. */
  readonly variables: { type: ClassType; key: string; lookUp(): unknown }[] = [];
  private readonly compiler: Compiler;
  /** Those that have or inherit a method that says `new this`. */
  private readonly selfMaking = new Set<unknown>();
  private readonly copies = new Map<unknown, { type: ClassType; homes: LocatedClass[] }>();

  constructor(compiler: Compiler) {
    this.compiler = compiler;
  }

  /** `isMade` says that a thread may make its objects. */
  of(original: AnyFunction, isMade: boolean): ClassType {
    if (!this.copies.has(original)) this.add(original);
    const { type, homes } = this.copies.get(original)!;
    if (isMade && !type[CLASS].making) this.addMaking(type, homes);
    return type;
  }

  private add(original: AnyFunction): void {
    const homes = homesOfClass(original);
    const [{ source, node }] = homes;
    const { type: above, fields: statics } = recalled(() => lineageOf(original));
    const parent = isClass(above) ? this.of(above!, false) : (above as ErrorConstructor | undefined);
    if (parent && !isClassType(parent) && !ERRORS.includes(parent)) {
      const problem = `${original.name} extends ${parent.name}, which is not a class of yours. Keep one in a field instead.`;
      throw new BuridanError(problem, placeOf(source, node));
    }
    // A method of the parent may have named this class.
    if (this.copies.has(original)) return;
    // A bundler may have given the original another name.
    const type = newClass(node.id?.name ?? original.name, {
      original,
      parent,
      privateKeys: privateKeysOf(node, parent),
    });
    this.copies.set(original, { type, homes });
    for (const [at, element] of elementsOf(node).entries())
      if (element.type === "MethodDefinition" && element.kind !== "constructor") this.addMethod(type, homes, at);
    for (const [key, value] of statics) this.addStatic(original, key, value);
    for (const { static: isStatic, key, type: sort } of elementsOf(node)) {
      if (!isStatic || sort !== "PropertyDefinition" || key.type !== "PrivateIdentifier") continue;
      const problem = `${type.name}.#${key.name} is hidden from the checker too. Leave out the #, or put it in shared.`;
      defineField(type, type[CLASS].privateKeys.get(`#${key.name}`)!, refusing(problem));
    }
    if (!this.selfMaking.has(parent) && !/\bnew this\b/.test(source.js.slice(node.start, node.end))) return;
    this.selfMaking.add(type);
    this.of(original, true);
  }

  private addMethod(type: ClassType, homes: LocatedClass[], at: number): void {
    const element = elementsOf(homes[0].node)[at] as MethodDefinition;
    const key = keyIn(type, element);
    if (key === undefined) return;
    const owner = element.static ? (type as unknown as ClassType["prototype"]) : type.prototype;
    const fn = this.compile(type, homes, at);
    if (element.kind === "method") defineField(owner, key, fn, false);
    else fix(defineAccessor(owner, key, element.kind as "get" | "set", fn));
  }

  private addStatic(original: AnyFunction, key: string, value: unknown): void {
    const { type, homes } = this.copies.get(original)!;
    const [{ source, node }] = homes;
    const name = `${type.name}.${key}`;
    const lookUp = (): unknown => lineageOf(original).fields.find(([own]) => own === key)?.[1];
    try {
      if (!isChanged(homes[0], key)) {
        defineField(type, key, this.compiler.copy(value, name));
        return void this.constants.push({ key, name, value, lookUp, place: placeOf(source, node) });
      }
    } catch (error) {
      // What cannot be copied, such as a mutex, may yet be shared.
      if (!(error instanceof BuridanError)) throw error;
    }
    this.variables.push({ type, key, lookUp });
    defineField(type, key, staticField(type, key));
  }

  private addMaking(type: ClassType, homes: LocatedClass[]): void {
    const making: ClassType[typeof CLASS]["making"] = (type[CLASS].making = { fields: [] });
    const { parent } = type[CLASS];
    if (isClassType(parent)) this.of(parent[CLASS].original, true);
    for (const [at, element] of elementsOf(homes[0].node).entries()) {
      if (element.static) continue;
      if (element.type === "MethodDefinition") {
        if (element.kind === "constructor") making.construct = this.compile(type, homes, at);
        continue;
      }
      const key = keyIn(type, element);
      if (key === undefined)
        throw new BuridanError("a field cannot have a computed name here.", placeOf(homes[0].source, element));
      making.fields.push([key, element.value ? this.compile(type, homes, at) : undefined]);
    }
  }

  private compile(type: ClassType, homes: LocatedClass[], at: number): Callable {
    const [{ node }] = homes;
    const element = elementsOf(node)[at];
    return this.compiler.meet({
      type,
      ownName: node.id?.name,
      isStatic: element.static,
      isConstructor: element.type === "MethodDefinition" && element.kind === "constructor",
      homes: homes.map((home) => ({ source: home.source, node: functionOf(elementsOf(home.node)[at]) })),
      isListed:
        findNodeAt(element.value!, undefined, undefined, (_sort, inner) => needsText(inner as AnyNode)) !== undefined,
    });
  }
}

/** A condition takes its name from the text around the call that makes it. */
const needsText = (node: AnyNode): boolean =>
  isFunction(node) || (node.type === "MemberExpression" && keyOf(node) === "newCondition");

const elementsOf = ({ body }: Class): Element[] => body.body.filter((one) => one.type !== "StaticBlock");

/** A field's first value is worked out as if by a method that returns it. */
function functionOf(element: Element): FunctionNode {
  if (element.type === "MethodDefinition") return element.value;
  const { start, end, loc, range, value: body } = element;
  return { type: "FunctionExpression", start, end, loc, range, params: [], body } as unknown as FunctionNode;
}

/** Undefined for a computed key, other than `[Symbol.iterator]`. */
function keyIn(type: ClassType, element: Element): string | undefined {
  if (isIteratorKey(element.key)) return ITERATOR;
  const key = keyOf(element);
  return element.key.type === "PrivateIdentifier" ? type[CLASS].privateKeys.get(key!) : key;
}

function privateKeysOf(node: Class, parent: unknown): Map<string, string> {
  const isTaken = (key: string, type = parent): boolean =>
    isClassType(type) && ([...type[CLASS].privateKeys.values()].includes(key) || isTaken(key, type[CLASS].parent ?? 0));
  const names = elementsOf(node).flatMap((one) => (one.key.type === "PrivateIdentifier" ? [keyOf(one)!] : []));
  return new Map(names.map((name) => [name, keyApartFrom(isTaken, name)]));
}

function refusing(problem: string): Accessor {
  const refuse = intrinsic(() => {
    throw new BuridanError(problem);
  });
  return fix(Object.assign(new Accessor(), { get: refuse, set: refuse }));
}
