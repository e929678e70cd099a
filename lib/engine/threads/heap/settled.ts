/**
 * How much of a thread's own object has reached memory, where writes may overtake each other.
 *
 * Filling in a new node takes no steps, yet those are writes like any other. Under PSO the write that publishes the
 * node can arrive first, and a reader then finds each field as it was at its maker's last fence, or else blank.
 * @module
 */
import { isRecord } from "../operations.js";
import { classOf, ownFields, shownKey } from "../run/instances.js";
import { Box } from "../run/values.js";

/** For each object that was there at the thread's last fence: its fields at that time. */
export const settled = new WeakMap<object, Record<string, unknown>>();

export function settle(object: object): void {
  if (isRecord(object) || Array.isArray(object) || classOf(object) || object instanceof Box)
    settled.set(object, Object.fromEntries(ownFields(object)));
}

/** New memory is zeroed, as in Java. `value` is what the field is meant to hold. */
export function earlierValue(object: object, key: string, value: unknown): unknown {
  const fields = settled.get(object);
  if (fields && Object.hasOwn(fields, key)) return fields[key];
  // No write has put a getter or a setter there.
  if (value === undefined || shownKey(key) !== key) return value;
  return typeof value === "number" ? 0 : typeof value === "boolean" ? false : null;
}
