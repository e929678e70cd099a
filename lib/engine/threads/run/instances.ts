/**
 * Classes and their objects, as a running body has them.
 *
 * A thread's own object is an ordinary one, whose prototype has the compiled methods. A shared one is a group of cells
 * that knows the same prototype. A #private member is a member like any other, whose key starts with "#".
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { isRecord } from "../operations.js";
import { ERRORS } from "./errors.js";
import { fix, intrinsic, type AnyFunction, type Callable } from "./values.js";

/** Stands in a prototype, or in a plain object, for a getter and a setter, since JavaScript's own could not pause. */
export class Accessor {
  get?: Callable;
  set?: Callable;

  toJSON(): never {
    throw new BuridanError("JSON.stringify cannot call a getter in a body. Copy the object first, with { ...it }.");
  }
}

export function defineAccessor(owner: object, key: string, kind: "get" | "set", fn: Callable): Accessor {
  const known: unknown = Object.getOwnPropertyDescriptor(owner, key)?.value;
  const accessor = Object.assign(known instanceof Accessor ? known : new Accessor(), { [kind]: fn });
  defineField(owner, key, accessor, isRecord(owner) && !classes.has(owner));
  return accessor;
}

/** A shared plain object keeps a getter and a setter in hidden cells, since each is a function that has captured things. */
export const accessorKeys = (key: unknown): string[] => [`#get ${String(key)}`, `#set ${String(key)}`];
export const shownKey = (key: string): string => key.replace(/^#[gs]et /, "");

export function withAccessorsApart(fields: [string, unknown][]): [string, unknown][] {
  if (!fields.some(([, value]) => value instanceof Accessor)) return fields;
  return fields.flatMap(([key, value]): [string, unknown][] => {
    if (!(value instanceof Accessor)) return [[key, value]];
    return [value.get, value.set].flatMap((fn, at) => (fn ? [[accessorKeys(key)[at], fn]] : []));
  });
}

/** The value that a class's name has in a body. Its static members are its properties. */
export type ClassType = Callable & { prototype: Record<string, unknown>; [CLASS]: ClassParts };

export interface ClassParts {
  /** The class as JavaScript itself has it. */
  original: AnyFunction;
  /** One of ours, or one of JavaScript's errors. */
  parent?: ClassType | ErrorConstructor;
  /** The key of each #private name. It differs from the name where a class that this one extends has the name too. */
  privateKeys: Map<string, string>;
  /** Undefined unless some thread may make its objects. */
  making?: { construct?: Callable; fields: [key: string, first: Callable | undefined][] };
}

export const CLASS = Symbol("class");

const classes = new WeakMap<object, ClassType>();

export function newClass(name: string, parts: ClassParts): ClassType {
  const type = intrinsic(() => {
    throw new TypeError(`Class constructor ${name} cannot be invoked without 'new'`);
  }) as ClassType;
  const { parent } = parts;
  type[CLASS] = parts;
  type.prototype = fix(Object.create(parent?.prototype ?? Object.prototype));
  Object.defineProperty(type, "name", { value: name, writable: true });
  defineField(type.prototype, "constructor", type, false);
  if (isClassType(parent)) Object.setPrototypeOf(type, parent);
  classes.set(type.prototype, type);
  return type;
}

const errorClasses = new Map<unknown, ClassType>();

/** For one of JavaScript's own errors, which needs a class once it is shared. */
export function classOfError(value: unknown): ClassType | undefined {
  const parent = ERRORS.find(({ prototype }) => prototype === Object.getPrototypeOf(value));
  if (parent && !errorClasses.has(parent))
    errorClasses.set(parent, newClass(parent.name, { original: parent, parent, privateKeys: new Map() }));
  return errorClasses.get(parent);
}

export const isClassType = (value: unknown): value is ClassType => typeof value === "function" && CLASS in value;

/** For a thread's own object. */
export const classOf = (value: unknown): ClassType | undefined =>
  typeof value === "object" && value !== null ? classes.get(Object.getPrototypeOf(value)) : undefined;

export function defineField(object: object, key: string, value: unknown, enumerable = key[0] !== "#"): void {
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

/** The #private ones too. */
export const ownFields = (object: object): [string, unknown][] =>
  Object.getOwnPropertyNames(object).map((key) => [key, (object as Record<string, unknown>)[key]]);

/** The names of the methods, getters and setters that a class gives its objects. */
export function inheritedNames(type: ClassType | undefined): string[] {
  if (!isClassType(type)) return [];
  const own = Object.getOwnPropertyNames(type.prototype).filter((name) => name !== "constructor");
  return [...new Set([...own, ...inheritedNames(type[CLASS].parent as ClassType)])];
}

/** For an object that JavaScript itself has made, and that has shown these fields. */
export function refuseHiddenFields(type: unknown, fields: [string, unknown][], path: string): void {
  if (!isClassType(type)) return;
  const isThere = (key: string): boolean => key in type || key in type.prototype || fields.some(([own]) => own === key);
  const hidden = [...type[CLASS].privateKeys.values()].find((key) => !isThere(key));
  if (hidden === undefined) return refuseHiddenFields(type[CLASS].parent, fields, path);
  throw new BuridanError(
    `${path} has the #private field ${hidden}, which only a cell or a file that buridan loads can show. Leave out the #.`,
  );
}
