/**
 * The names that a body takes from the top of its file or of the cells, with no `uses`.
 *
 * A function does not show what it has captured, so the host is asked. The variables of an enclosing function
 * show only through a peephole, and must otherwise be listed. A body gets a frozen copy of each value, so it means what it
 * does in JavaScript only while the original stays as it was. That is looked at again before each run.
 * @module
 */
import type { Node } from "acorn";
import { BuridanError, type Place } from "../../core/errors.js";
import { recalled, valueInCells } from "../../core/origins.js";
import { isClass } from "./classes.js";
import type { Layout } from "./layout.js";
import { contentsOf, hasContents } from "./likeness.js";
import { doorOf, knockFor } from "./peepholes.js";
import { GLOBALS } from "./run/globals.js";
import { MAKERS } from "./run/makers.js";
import type { AnyFunction } from "./run/values.js";
import { mentionsFromOutside, valueOf, variablesAtTop, type Variable } from "./scopes.js";
import {
  candidatesFor,
  candidatesForClass,
  CAPTURED,
  sharesNames,
  placeOf,
  programOf,
  type LocatedClass,
  type LocatedFunction,
  type Source,
} from "./sources.js";

export interface OutsideName {
  name: string;
  value: unknown;
  /** Its first mention. */
  place: Place;
  /** What it stands for now. */
  lookUp(): unknown;
}

/** A stray `s` or `t` is a forgotten parameter. */
const isTakeable = (name: string): boolean => name !== "s" && name !== "t" && !Object.hasOwn(GLOBALS, name);

export const isNative = (fn: AnyFunction): boolean =>
  /\{\s*\[native code\]\s*\}$/.test(String(fn)) && !fn.name.startsWith("bound ");

/** Those of a function's unlisted names whose values are sure. The compiler refuses the others. */
export function outsideNamesOf(
  [home, ...others]: LocatedFunction[],
  located: LocatedFunction,
  listed: object,
): OutsideName[] {
  const names = new Map<string, OutsideName>();
  for (const { identifier } of mentionsFromOutside(located)) {
    const { name } = identifier;
    if (Object.hasOwn(listed, name) || !isTakeable(name) || names.has(name)) continue;
    const lookUp = (): unknown => home && valueAtTop(home, name);
    const value = lookUp();
    if (value === undefined || isLibraryCode(value)) continue;
    if (others.every((other) => Object.is(valueAtTop(other, name), value)))
      names.set(name, { name, value, lookUp, place: placeOf(located.source, identifier as unknown as Node) });
  }
  return [...names.values()];
}

/** The unlisted variables of enclosing functions, if the function has a peephole that shows them. */
export function capturedNamesOf(fn: AnyFunction, located: LocatedFunction, listed: object): OutsideName[] {
  const mentions = mentionsFromOutside(located).filter(
    ({ identifier: { name }, resolved }) =>
      resolved && resolved.scope.type !== "module" && !Object.hasOwn(listed, name),
  );
  if (mentions.length === 0 || !doorOf(located.node) || !String(fn).includes(`==="${CAPTURED}"`)) return [];
  const knock = located.node.params.map(knockFor);
  const byName = new Map(mentions.toReversed().map(({ identifier }) => [identifier.name, identifier]));
  return [...byName].flatMap(([name, identifier]) => {
    const find = (): unknown[] => ifDeclared(() => (fn as Peephole)(...knock)[name]());
    const found = recalled(find) ?? [];
    if (found.length === 0 || isLibraryCode(found[0])) return [];
    const lookUp = (): unknown => find()[0];
    return [{ name, value: found[0], lookUp, place: placeOf(located.source, identifier as unknown as Node) }];
  });
}

type Peephole = (...knock: unknown[]) => Record<string, () => unknown>;

/** The value of a variable in a list, which is empty if its declaration has not run yet. */
function ifDeclared(get: () => unknown): unknown[] {
  try {
    return [get()];
  } catch {
    return [];
  }
}

/** Where the same text stands in several files, one of them may declare this very function. */
export function homesOf(fn: AnyFunction): LocatedFunction[] {
  const all = candidatesFor(fn);
  const declares = ({ source, node }: LocatedFunction): boolean =>
    variablesAtTop(source).some((one) => valueOf(one) === node && valueIn(source, one.name) === fn);
  const home = all.length > 1 && all.find(declares);
  return home ? [home] : all;
}

/** As `homesOf`. There is at least one. */
export function homesOfClass(type: AnyFunction): LocatedClass[] {
  const all = candidatesForClass(type);
  if (all.length === 0) throw new BuridanError(`the class ${type.name} has no source text that can be compiled.`);
  const home = all.find(({ source, node }) => node.id && valueIn(source, node.id.name) === type);
  return home ? [home] : all;
}

/** Such as `check`, which is not made to be compiled. */
function isLibraryCode(value: unknown): boolean {
  if (typeof value !== "function" || isNative(value as AnyFunction) || isClass(value) || MAKERS.has(value))
    return false;
  return !candidatesFor(value as AnyFunction).some(({ source }) => sharesNames(source) || source.topLevel);
}

/** What a name that a function mentions stands for, if it is declared at the top of the function's file or of a cell. */
export function valueAtTop(located: LocatedFunction, name: string): unknown {
  const { source } = located;
  const { resolved } = mentionsFromOutside(located).find(({ identifier }) => identifier.name === name) ?? {};
  if (resolved === undefined || (resolved && resolved.scope.type !== "module")) return undefined;
  if (!sharesNames(source)) return valueIn(source, name);
  return resolved && isVarInBlock(resolved, source) ? undefined : valueInCells(name);
}

/** A cell keeps those to itself. */
function isVarInBlock({ defs: [{ type, parent }] }: Variable, source: Source): boolean {
  const statements = programOf(source).body.map((one) =>
    one.type === "ExportNamedDeclaration" ? one.declaration : one,
  );
  return type === "Variable" && !statements.includes(parent as never);
}

function valueIn({ topLevel }: Source, name: string): unknown {
  return ifDeclared(() => topLevel?.find(([own]) => own === name)?.[1]())[0];
}

const watched = new WeakMap<LocatedFunction, (OutsideName & { contents: unknown[]; objects: object[] })[]>();

/** Notes how the values that a listing has taken are at this moment. */
export function watch(listing: LocatedFunction, names: OutsideName[]): void {
  const noted = names.map((one) => {
    const met = new Map<object, number>();
    const contents = contentsOf(one.value, met);
    if (contents.some((part) => typeof part === "function" && Object.keys(part).length > 0 && !isClass(part))) {
      const problem = `${one.name} keeps data in a property of a function, where a body cannot see it. Use a constant.`;
      throw new BuridanError(problem, one.place);
    }
    return { ...one, contents, objects: [...met.keys()] };
  });
  watched.set(listing, [...(watched.get(listing) ?? []), ...noted]);
}

/** Refuses a copy that no longer stands for its original. */
export function refuseStaleCopies(listing: LocatedFunction, layout: Layout): void {
  for (const { name, place, lookUp, contents, objects } of watched.get(listing) ?? []) {
    const path = objects.map((object) => layout.pathOfOriginal(object)).find((found) => found !== undefined);
    if (path) {
      throw new BuridanError(
        `${name} holds the same object that shared gives as ${path}, and a thread must reach that through s. ` +
          `Write ${path} here, or let shared make a copy.`,
        place,
      );
    }
    if (hasContents(lookUp(), contents)) continue;
    throw new BuridanError(
      `${name} has changed since this code was given to lock or program. Define that again, by running its cell, ` +
        `or keep the first value with uses: { ${name} }.`,
      place,
    );
  }
}
