/**
 * What `a.b` means in a body when it is not a shared cell, and what a body may assign to.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { didYouMean } from "../../../core/nearest.js";
import { noSuchMember } from "../../../core/strict.js";
import { listed } from "../../../core/words.js";
import { Group, indexOf, List, SharedFunction } from "../group.js";
import { SharedCollection } from "../sync/collection.js";
import { Primitive } from "../sync/primitive.js";
import { adviceForHandle, adviceForPrimitive } from "./advice.js";
import { builtInFunction, sharedArrayMethod, SYNTAX } from "./built-ins.js";
import { withKey } from "./dictionaries.js";
import { Accessor, accessorKeys, inheritedNames, shownKey } from "./instances.js";
import { INTRINSIC, intrinsic, IS_HANDLE, isFixed, PARTS, running, type Callable } from "./values.js";

export function localMember(from: unknown, key: unknown, value: unknown): unknown {
  if (typeof value === "function" && INTRINSIC in value) return value;
  if (value instanceof Accessor) return value.get && running.thread!.call(value.get, from, []);
  if (from instanceof Primitive)
    return from instanceof SharedCollection ? ofCollection(from, key) : methodOf(from, key);
  if (value === undefined && IS_HANDLE in Object(from)) throw notOfHandle(from as object, String(key));
  if (
    key === "__proto__" ||
    key === "prototype" ||
    (typeof key !== "string" && typeof key !== "number" && isPrototypeOf(from, value))
  )
    throw new BuridanError(`a body cannot use ${key}. Keep to plain objects and functions.`);
  if (typeof value !== "function" || PARTS in value || isFixed(value)) return value;
  return builtInFunction(value as Callable, String(key));
}

function ofCollection(from: SharedCollection, key: unknown): unknown {
  if (from.noun === "dictionary") return withKey(running.thread!, from, "get", key);
  return key === "size" ? from.readSize(running.thread!) : methodOf(from, key);
}

function notOfHandle(handle: object, key: string): BuridanError {
  const advice = adviceForHandle(key);
  return advice ? new BuridanError(`t.${key} does not exist. ${advice}`) : noSuchMember("t", key, Object.keys(handle));
}

/** A key such as ["__proto__"] is turned into text only as it is used, so it is known by what it found. */
function isPrototypeOf(from: unknown, found: unknown): boolean {
  return Object(found) === found && (found === Object.getPrototypeOf(from) || found === (from as Callable).prototype);
}

export function writableLocal(into: unknown, key: unknown): Record<string, unknown> {
  if (into instanceof Group)
    throw new BuridanError(`the shape of ${into.path} is fixed. Write null to the field instead.`);
  // State kept in a built-in or in `uses` would be shared behind the checker's back.
  if (
    isFixed(into) ||
    into instanceof Primitive ||
    key === "__proto__" ||
    (typeof into === "function" && !(PARTS in into))
  ) {
    throw new BuridanError(
      `${String(key)} is part of something that a body cannot change. Keep what changes in s, or in a local copy.`,
    );
  }
  return into as Record<string, unknown>;
}

export function cellIn(group: Group, key: unknown): number {
  const member = group.members[key as string];
  if (group.isFrozen) throw new TypeError(`Cannot assign to ${String(key)} of the frozen ${group.path}`);
  if (typeof member === "number") return member;
  if (group instanceof List && indexOf(key) !== undefined) return group.item(indexOf(key)!);
  if (!member) throw noSuchCell(group, key, " A shared object gains no fields: give each a first value, such as null.");
  throw new BuridanError(
    `the code does not show that ${member.path} is replaced, so it is not a single cell. Write its full name here, as in ${member.path} = ….`,
  );
}

/** For a key that is neither a cell nor a part that has cells. */
export function sharedMethod(group: Group, key: unknown): unknown {
  if (group instanceof List && /^-\d+$/.test(String(key))) return undefined;
  const found = group.isArray
    ? key === "length"
      ? group.length
      : sharedArrayMethod(group, String(key))
    : group instanceof SharedFunction
      ? localMember(Function.prototype, key, Function.prototype[key as "call"])
      : inheritedBy(group, key);
  if (found === undefined) throw noSuchCell(group, key);
  return found instanceof Accessor ? localMember(group, key, found) : found;
}

/** A method that a shared object has from its class, or a getter and a setter. */
export function inheritedBy({ type, members }: Group, key: unknown): unknown {
  if (!type) {
    const [get, set] = accessorKeys(key).map((half) => (half in members ? callerOf(half) : undefined));
    return (get ?? set) && Object.assign(new Accessor(), { get, set });
  }
  const found = type.prototype[key as string];
  return isFixed(found) || typeof found === "string" ? found : undefined;
}

const callerOf = (key: string): Callable =>
  intrinsic((thread, args, self) => thread.call(SYNTAX.callAccessor, undefined, [self, key, args]));

export const isShared = (value: unknown): value is Group | Primitive =>
  value instanceof Group || value instanceof Primitive;

/** For a built-in that is applied to shared memory, as in `[].includes.call(s.list, 3)`. */
export function borrowedMethod(owner: Group | Primitive, builtIn: Callable): Callable {
  const isOfArrays = owner instanceof Group && owner.isArray && Reflect.get([], builtIn.name) === builtIn;
  return (isOfArrays && sharedArrayMethod(owner, builtIn.name)) || owner.refuse();
}

/** `remedy` is for a key that is like none of those that an object has. */
function noSuchCell(group: Group, key: unknown, remedy = ""): BuridanError {
  const { path, members, length } = group;
  const inherited = inheritedNames(group.type);
  if (group instanceof List)
    return new BuridanError(
      `${path} is an array, and has no ${String(key)}.${didYouMean(String(key), Object.getOwnPropertyNames(Array.prototype))}`,
    );
  if (inherited.includes(key as string))
    return new BuridanError(`${path}.${key} belongs to its class, and is not a cell that can be used like this.`);
  if (!group.type && inheritedBy(group, key))
    return new BuridanError(`${path}.${key} is a getter or a setter, and not a cell that can be used like this.`);
  if (group.name && !group.type && !group.isArray && Object.keys(members).length === 0)
    return new BuridanError(
      `${path} starts empty, and the code does not show that it gains keys. Assign to it by its full name, or use a Map.`,
    );
  const known = [...new Set(Object.keys(members).map(shownKey)), ...inherited];
  const { problem } = noSuchMember(path, String(key), length ?? known);
  return new BuridanError(problem + (group.isArray || didYouMean(String(key), known) ? "" : remedy));
}

function methodOf({ path, noun, methods }: Primitive, key: unknown): Callable {
  if (Object.hasOwn(methods, key as string)) return methods[key as string];
  const names = Object.keys(methods);
  const calls = names.map((method) => `${method}()`);
  if (noun === "Map" || noun === "Set") calls.push("read its size");
  const hint = adviceForPrimitive(path, names, String(key)) ?? didYouMean(String(key), names, `${path}.`);
  throw new BuridanError(`${path} is a ${noun}, and all that a thread can do with it is ${listed(calls)}.${hint}`);
}
