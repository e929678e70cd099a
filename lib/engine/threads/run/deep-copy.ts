/**
 * Copies a thread's own data, with its classes and its aliases.
 * @module
 */
import { Accessor, classOf } from "./instances.js";

/** A deep copy, in which `replace` may put something in the place of any object. What was one object stays one. */
export function copyWith(root: unknown, replace: (value: object) => unknown): unknown {
  const copies = new Map<unknown, unknown>();

  function copy(value: unknown): unknown {
    if (Object(value) !== value) return value;
    if (copies.has(value)) return copies.get(value);
    const replacement = replace(value as object);
    const made = replacement ?? blankLike(value as object);
    copies.set(value, made);
    if (replacement) return replacement;
    if (made instanceof Map) for (const [key, inner] of value as typeof made) made.set(copy(key), copy(inner));
    if (made instanceof Set) for (const inner of value as typeof made) made.add(copy(inner));
    for (const [key, inner] of Object.entries(value as object))
      Object.defineProperty(made, key, { value: copy(inner), enumerable: true, writable: true, configurable: true });
    return made;
  }

  return copy(root);
}

function blankLike(value: object): object {
  if (Array.isArray(value)) return new Array(value.length);
  if (classOf(value) || value instanceof Accessor) return Object.create(Object.getPrototypeOf(value));
  return value instanceof Map ? new Map() : value instanceof Set ? new Set() : {};
}
