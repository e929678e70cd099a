/**
 * Makes the copies that threads see of what lies outside them. Data is frozen, so that they share nothing except `s`.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { labels } from "../../core/options.js";
import { recalled } from "../../core/origins.js";
import { anatomyOf, fieldsOf, isClass } from "./classes.js";
import { isRecord } from "./operations.js";
import { isNative } from "./outside.js";
import { builtInFunction } from "./run/built-ins.js";
import { ITERATOR } from "./run/cursors.js";
import { defineField, refuseHiddenFields, type ClassType } from "./run/instances.js";
import { MAKERS } from "./run/makers.js";
import { fix, intrinsic, isFixed, originals, type AnyFunction, type Callable } from "./run/values.js";
import { CHANGING_METHODS } from "./slips/effects.js";
import { Blueprint } from "./sync/primitive.js";

const readOnly = intrinsic(() => {
  throw new BuridanError("what comes from outside a body is frozen. Change a local copy, or put it in shared.");
});

/** What was one object stays one. `meet` gives the copy of a function, and `classFor` that of a class. */
export function copier(
  meet: (fn: Callable, name: string) => Callable,
  classFor: (type: AnyFunction, isMade: boolean) => ClassType,
): (value: unknown, name: string) => unknown {
  const copies = new Map<unknown, unknown>();

  function copy(value: unknown, name: string): unknown {
    if (Object(value) !== value || isFixed(value)) return value;
    if (copies.has(value)) return copies.get(value);
    const made = typeof value === "function" ? copyFunction(value as Callable, name) : copyData(value as object, name);
    originals.set(made, value);
    labels.set(made, name);
    return made;
  }

  function copyFunction(fn: Callable, name: string): Callable {
    if (isNative(fn)) return builtInFunction(fn, name);
    if (isClass(fn)) return classFor(fn, true);
    copies.set(fn, MAKERS.get(fn) ?? meet(fn, name));
    return copies.get(fn) as Callable;
  }

  function copyData(data: object, name: string): object {
    if (data instanceof Blueprint)
      throw new BuridanError(`uses.${name} is made outside shared. Make it inside, and reach it through s.`);
    const made = Array.isArray(data)
      ? new Array(data.length)
      : data instanceof Map
        ? new Map()
        : data instanceof Set
          ? new Set()
          : {};
    if (isRecord(made) && !isRecord(data)) return copyInstance(data, name);
    copies.set(data, made);
    if (made instanceof Map)
      for (const [key, inner] of data as typeof made) made.set(copy(key, name), copy(inner, name));
    if (made instanceof Set) for (const inner of data as typeof made) made.add(copy(inner, name));
    for (const [key, inner] of fieldsOf(data, `uses.${name}`))
      Object.defineProperty(made, key, { value: copy(inner, `${name}.${key}`), enumerable: true });
    if (isRecord(data) && Symbol.iterator in data) defineField(made, ITERATOR, copy(data[Symbol.iterator], name));
    // Object.freeze does not stop a Map's or a Set's own methods.
    if (!isRecord(made))
      for (const method of CHANGING_METHODS)
        if (method in made) Object.defineProperty(made, method, { value: readOnly });
    return fix(Object.freeze(made));
  }

  function copyInstance(object: object, name: string): object {
    const anatomy = recalled(() => anatomyOf(object, `uses.${name}`));
    if (!anatomy) {
      throw new BuridanError(
        `uses.${name} cannot be copied for a thread. Pass plain objects, arrays, Maps, Sets, functions and your own classes.`,
      );
    }
    const type = classFor(anatomy.type!, false);
    refuseHiddenFields(type, anatomy.fields, name);
    const made = Object.create(type.prototype) as object;
    copies.set(object, made);
    for (const [key, inner] of anatomy.fields) defineField(made, key, copy(inner, `${name}.${key}`));
    return fix(Object.freeze(made));
  }

  return copy;
}
