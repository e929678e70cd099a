/**
 * The part of JavaScript's library that a body sees: whatever depends on its arguments alone.
 *
 * A built-in cannot pause. So those that call a body's function, or look into
 * shared memory, are replaced by the versions in prelude.ts, which can.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { compileLibraryCode } from "../compile/functions.js";
import { Group, indexOf, List, type SharedFunction } from "../group.js";
import { openFunction } from "../heap/accesses.js";
import { membersOf } from "../layout.js";
import { MARK_KINDS, NO_CELL, read } from "../operations.js";
import { SharedCollection } from "../sync/collection.js";
import { inherit, make } from "./construct.js";
import { Cursor, cursorOver, hasOwnIterator, isIterable, ITERATOR, type Mode } from "./cursors.js";
import { isDictionary, keysIn, withKey } from "./dictionaries.js";
import { NO_RANDOM } from "./globals.js";
import { accessorKeys, isClassType, shownKey } from "./instances.js";
import { ARRAY_METHODS, FUNCTIONS, RESIZING_METHODS, SHARED_ARRAY_METHODS } from "./prelude.js";
import {
  Box,
  closure,
  fix,
  intrinsic,
  isFixed,
  PARTS,
  type AnyFunction,
  type Callable,
  type Runner,
} from "./values.js";

const MODES: Mode[] = ["keys", "values", "entries"];

const keys = intrinsic((thread, [of]) => {
  if (isDictionary(of)) return keysIn(thread, of);
  const all = Object.keys(membersOf(of));
  return all.some((key) => key[0] === "#") ? [...new Set(all.map(shownKey))].filter((key) => key !== ITERATOR) : all;
});
const isArray = intrinsic((_thread, [value]) => Array.isArray(value) || (value instanceof Group && value.isArray));
const cursors = MODES.map((mode) => intrinsic((_thread, _args, items) => cursorOver(items, mode)));

const call = intrinsic((thread, [self, ...args], fn) => thread.call(fn as Callable, self, args));
const from = intrinsic((thread, args) => {
  return thread.call(fromPrelude(isIterable(args[0]) ? FUNCTIONS.fromIterable : FUNCTIONS.fromLength), undefined, args);
});

const compiled = new Map<AnyFunction, Callable>();

/** Each is compiled when a body first needs it. */
function fromPrelude(fn: AnyFunction): Callable {
  if (!compiled.has(fn)) compiled.set(fn, compileLibraryCode(fn));
  return compiled.get(fn)!;
}

const methodsOf = (owner: object): unknown[] =>
  Object.values(Object.getOwnPropertyDescriptors(owner))
    .map(({ value }) => value)
    .filter((value) => typeof value === "function");
const arrays = Array.prototype as unknown as Record<string, unknown>;

const unchanged = new Set([
  ...[Math, JSON, Number, String, Number.prototype, String.prototype, Boolean.prototype, BigInt.prototype].flatMap(
    methodsOf,
  ),
  ...[Array.prototype, Map.prototype, Set.prototype, RegExp.prototype, Error.prototype].flatMap(methodsOf),
  Array.of,
  Object.is,
  Object.prototype.hasOwnProperty,
  Object.prototype.toString,
]);
unchanged.delete(Math.random);

/** By an intrinsic, or by a function of the prelude. */
const replaced = new Map<unknown, AnyFunction>([
  ...Object.entries(ARRAY_METHODS).map(([name, method]) => [arrays[name], method] as const),
  ...[Array.prototype, Map.prototype, Set.prototype].flatMap((owner) =>
    MODES.map((mode, i) => [owner[mode], cursors[i]] as const),
  ),
  [Cursor.prototype.next, FUNCTIONS.next],
  [Array.isArray, isArray],
  [Array.from, from],
  [Object.keys, keys],
  [Object.values, FUNCTIONS.values],
  [Object.entries, FUNCTIONS.entries],
  [Object.assign, FUNCTIONS.assign],
  [Object.fromEntries, FUNCTIONS.fromEntries],
  [Object.hasOwn, FUNCTIONS.hasOwn],
  [
    Object.freeze,
    intrinsic((_thread, [value]) =>
      value instanceof Group ? value.refuse() : isFixed(value) ? value : Object.freeze(value),
    ),
  ],
  [Map.prototype.forEach, FUNCTIONS.forEachEntry],
  [Set.prototype.forEach, FUNCTIONS.forEachEntry],
  [Function.prototype.call, call],
  [Function.prototype.apply, FUNCTIONS.apply],
  [Function.prototype.bind, FUNCTIONS.bind],
]);

/** What a body gets in place of one of JavaScript's own functions. */
export function builtInFunction(fn: Callable, name: string): Callable {
  const replacement = replaced.get(fn);
  if (replacement) return isFixed(replacement) ? (replacement as Callable) : fromPrelude(replacement);
  if (unchanged.has(fn)) return fix(fn);
  if (fn === Math.random) throw new BuridanError(NO_RANDOM);
  throw new BuridanError(
    `the built-in ${name} is not available in a body. Do the same with a loop, or with plain objects.`,
  );
}

export function sharedArrayMethod(array: Group, name: string): Callable | undefined {
  if (MODES.includes(name as Mode)) return cursors[MODES.indexOf(name as Mode)];
  for (const methods of [SHARED_ARRAY_METHODS, ARRAY_METHODS] as Record<string, AnyFunction>[])
    if (Object.hasOwn(methods, name)) return fromPrelude(methods[name]);
  if (!Object.hasOwn(RESIZING_METHODS, name)) return undefined;
  if (array instanceof List) return fromPrelude(RESIZING_METHODS[name as "push"]);
  throw new BuridanError(
    `the code does not show that ${array.path} grows, so its length is fixed. Write its full name here, as in ${array.path}.${name}(…).`,
  );
}

const construct = intrinsic((thread, [type, ...args]) => {
  if (isClassType(type)) return thread.call(make, undefined, [type, args]);
  if (typeof type !== "function" || PARTS in type)
    throw new BuridanError("new needs a class here. Write one, or return a plain object from a function.");
  const mayPause =
    (type === Map || type === Set) &&
    (hasOwnIterator(args[0]) || [Group, Cursor, SharedCollection].some((one) => args[0] instanceof one));
  return mayPause
    ? thread.call(fromPrelude(FUNCTIONS.collect), undefined, [type, args[0]])
    : Reflect.construct(type, args);
});

/** `key in owner`. */
export function hasMember(thread: Runner, owner: unknown, key: unknown): unknown {
  if (owner instanceof List && indexOf(key) !== undefined)
    return thread.call(fromPrelude(FUNCTIONS.hasIndex), undefined, [owner, indexOf(key)]);
  if (isDictionary(owner)) return withKey(thread, owner, "has", key);
  if (!(owner instanceof Group)) return (key as string) in membersOf(owner);
  if (accessorKeys(key).some((half) => half in owner.members)) return true;
  return (key as string) in owner.members || (key as string) in (owner.type?.prototype ?? owner.members);
}

const open = intrinsic((thread, [fn]) => thread.request(openFunction, NO_CELL, fn as SharedFunction));
const rebuild = intrinsic((_thread, [fn, captured]) => {
  const [{ code, isInlined }, [self, ...variables]] = [fn as SharedFunction, captured as unknown[]];
  return closure({ code, self, boxes: variables.map((one, at) => (isInlined[at] ? new Box(one) : (one as Box))) });
});

/** The checker joins `openFunction` to the step before it. Where there may have been none, this has to be a read. */
const fetchAccessor = intrinsic((thread, [owner, key]) => {
  const { kind } = thread.op;
  const mayBeFirst = kind !== "open" && kind !== "endAtomic" && MARK_KINDS.some((mark) => mark === kind);
  if (mayBeFirst) return thread.request(read, (owner as Group).members[key as string] as number);
  return thread.request(openFunction, NO_CELL, owner as Group, key as string);
});

const calling = (fn: AnyFunction, ...first: unknown[]): Callable =>
  intrinsic((thread, args) => thread.call(fromPrelude(fn), undefined, [...first, ...args]));

/** What compiled code calls for `new`, `{ ...spread }` and the like, and for the methods of a shared Map. */
export const SYNTAX = {
  construct,
  keys,
  inherit,
  callShared: calling(FUNCTIONS.callShared, open, rebuild),
  callAccessor: calling(FUNCTIONS.callAccessor, fetchAccessor),
  onCopy: calling(FUNCTIONS.onCopy),
  chained: calling(FUNCTIONS.chained),
  spread: calling(FUNCTIONS.assign),
  rest: calling(FUNCTIONS.rest),
  iterate: calling(FUNCTIONS.iterate),
  advance: calling(FUNCTIONS.advance),
  close: calling(FUNCTIONS.close),
  relay: calling(FUNCTIONS.relay),
};
