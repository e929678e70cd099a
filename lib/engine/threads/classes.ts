/**
 * Takes apart what JavaScript itself has made: a class, or an object of one.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { pathTo } from "../../core/strict.js";
import type { AnyFunction } from "./run/values.js";
import { ERRORS } from "./run/errors.js";

const CHANCE = /\b(Math\.random|(Date|performance)\.now|new Date|crypto\.\w+|process\.(hrtime|uptime))(?=\()/;

/** The static method by which a class that one of our hosts has loaded shows an object's #private fields. */
export const PEEPHOLE = "buridan.private";

export interface Anatomy {
  /** An object's class, or the class that a class extends. */
  type: AnyFunction | undefined;
  /** An object's fields, or a class's static ones. */
  fields: [name: string, value: unknown][];
}

/** For something that only stands in for the real one in another process: how to learn of that. */
export const anatomyElsewhere = new WeakMap<object, (path: string) => Anatomy | undefined>();

export const isClass = (fn: unknown): boolean => typeof fn === "function" && /^class[\s{]/.test(String(fn));

/** For a class. */
export function lineageOf(type: AnyFunction): Anatomy {
  if (anatomyElsewhere.has(type)) return anatomyElsewhere.get(type)!("")!;
  const parent = Object.getPrototypeOf(type);
  const statics = Object.entries(Object.getOwnPropertyDescriptors(type)).filter(([, { enumerable }]) => enumerable);
  return {
    type: parent === Function.prototype ? undefined : parent,
    fields: statics.map(([name, { value }]) => [name, value]),
  };
}

/** Undefined unless it is made by a class that is written out, and extends none of JavaScript's own but an error. */
export function anatomyOf(object: object, path: string): Anatomy | undefined {
  if (anatomyElsewhere.has(object)) return anatomyElsewhere.get(object)!(path);
  const types: AnyFunction[] = [];
  for (let owner = Object.getPrototypeOf(object); owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    if (types.length > 0 && ERRORS.includes(owner?.constructor)) break;
    if (!owner || !isClass(owner.constructor)) return undefined;
    refuseChance(owner.constructor, path);
    types.unshift(owner.constructor);
  }
  const fields = fieldsOf(object, path);
  for (const type of types) {
    const peephole = Object.getOwnPropertyDescriptor(type, Symbol.for(PEEPHOLE))?.value;
    for (const [name, value] of Object.entries(peephole?.(object) ?? {}))
      fields.push([keyApartFrom((key) => fields.some(([own]) => own === key), name), value]);
  }
  return { type: types.at(-1), fields };
}

/** A class and one that extends it may each have a #size. The second is then #size'. */
export const keyApartFrom = (isTaken: (key: string) => boolean, name: string): string =>
  isTaken(name) ? keyApartFrom(isTaken, `${name}'`) : name;

/** JavaScript itself runs this constructor, and a search starts from just the one state that it happens to make. */
function refuseChance(type: unknown, path: string): void {
  const [chance] = CHANCE.exec(String(type)) ?? [];
  if (!chance) return;
  throw new BuridanError(
    `the class of ${path} uses ${chance}, so the verdict would depend on chance. In a method, t.choose([…]) tries every option.`,
  );
}

/** The entries of an object that is about to be copied. */
export function fieldsOf(owner: object, path: string): [string, unknown][] {
  refuseAccessors(owner, path);
  return Object.entries(owner);
}

/** A copy would keep a getter's first answer for ever. Only those that compiled code makes can be shared. */
export function refuseAccessors(owner: object, path: string): void {
  const key = Object.keys(owner).find((own) => !("value" in Object.getOwnPropertyDescriptor(owner, own)!));
  if (key === undefined) return;
  throw new BuridanError(
    `${pathTo(path, key)} is a getter or a setter, which would be read only once. Write a function of s instead, such as ${key}(s).`,
  );
}
