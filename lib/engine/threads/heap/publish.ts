/**
 * Shares a thread's own objects, at the moment when it hands one to an operation.
 *
 * Until then a node is an ordinary object, and filling it in takes no steps. Now it moves to the heap with all that
 * it reaches, and each of the thread's own ways to it is turned into a pointer, so that no private copy is left.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { quote } from "../../../core/options.js";
import { Group } from "../group.js";
import { isRecord, isScalar, type Stored, type Value } from "../operations.js";
import { CollectionCursor } from "../run/cursors.js";
import { FRAME, GeneratorObject, refuseToShareGenerator } from "../run/generators.js";
import { classOf, classOfError, ownFields } from "../run/instances.js";
import { Box, isFixed, PARTS, partsOfFunction, UNSET, type Callable, type Frame } from "../run/values.js";
import { isCollection, isEmptyRecord } from "../sync/collection.js";
import { Blueprint, Primitive } from "../sync/primitive.js";
import { addressOf, type Address, type Kind } from "./address.js";
import * as designs from "./designs.js";
import type { Heap } from "./heap.js";
import { earlierValue, settled } from "./settled.js";

/** An engine's way to find room for new objects. */
export interface Allocator {
  readonly heap: Heap;
  /** Whether the writes that filled an object in may still be on their way. */
  readonly delaysWrites?: boolean;
  allocate(kind: Kind): Address;
  /** If there is a `late` value, then that is what the cell is meant to hold, and it follows as a plain write. */
  initialise(cell: number, value: Stored, ...late: Value[]): void;
  /** Hears that the objects to come are shared only if a compare-and-swap succeeds. */
  expectLoan?(): void;
  /** Hears when a thread has shared something. Every pointer is then in a cell, in a thread or among `shared`. */
  rest?(shared: Value[]): void;
}

/** Whether a cell can hold it as it is. */
export const isStorable = (value: unknown): value is Value =>
  isScalar(value) ||
  value === undefined ||
  value === UNSET ||
  value instanceof Group ||
  value instanceof Primitive ||
  isFixed(value);

/**
 * Moves objects to the heap, nearest first, which is the order in which the checker numbers them.
 * `known` has those that are shared already, and gains the others.
 */
export function moveToHeap(
  allocator: Allocator,
  known: Moved,
  makeupOf: (value: unknown) => designs.Makeup,
  begin: (refer: designs.Refer) => void,
): void {
  const { heap } = allocator;
  const moved: [original: object, designs.Makeup, Address][] = [];

  function refer(value: unknown): Value {
    if (isStorable(value)) return value;
    if (!known.has(value)) {
      const makeup = makeupOf(value);
      const address = allocator.allocate(heap.kindOf(makeup));
      known.set(value, address.object);
      moved.push([value as object, makeup, address]);
    }
    return known.get(value) as Value;
  }

  begin(refer);
  // `refer` adds to the list as the loop goes.
  for (const [original, { contents, keys }, address] of moved) {
    const values = contents(refer);
    values.forEach((value, at) => {
      const earlier = keys && allocator.delaysWrites ? refer(earlierValue(original, keys[at], value)) : value;
      allocator.initialise(address.cellAt(at), earlier, ...(Object.is(earlier, value) ? [] : [value]));
    });
    for (const cell of address.cells.slice(values.length))
      if (heap.firstValueOf(cell) !== undefined) allocator.initialise(cell, heap.firstValueOf(cell));
  }
}

/** Each of a thread's own objects, and what it has become in the heap. */
export type Moved = Map<unknown, unknown>;

/** Gives the shared forms of `values`, which belong to the thread that has these frames. */
export function publish(allocator: Allocator, frames: Frame[], values: unknown[], known: Moved = new Map()): Value[] {
  let shared: Value[] = [];
  moveToHeap(allocator, known, makeupOfLocal, (refer) => (shared = values.map(refer)));
  visitLocals(frames, (value) => known.get(value) ?? value);
  return shared;
}

/** Undoes `publish`, for objects that no other thread can have seen. */
export function takeBack(frames: Frame[], moved: Moved): void {
  const originals = new Map([...moved].map(([own, shared]) => [shared, own]));
  visitLocals(frames, (value) => originals.get(value) ?? value);
}

function makeupOfLocal(value: unknown): designs.Makeup {
  if (Array.isArray(value)) return designs.ofArray(value, Object.isFrozen(value));
  if (isCollection(value) || isEmptyRecord(value)) return designs.ofCollection(value);
  if (isRecord(value) || classOf(value))
    return designs.ofFields(ownFields(value as object), classOf(value), Object.isFrozen(value));
  if (classOfError(value)) {
    const { message, cause } = value as Error;
    return designs.ofFields(Object.entries({ ...(value as Error), message, cause }), classOfError(value));
  }
  if (value instanceof Box) return designs.ofVariable(value);
  if (value instanceof Blueprint) return designs.ofBlueprint(value);
  const parts = partsOfFunction(value);
  if (parts) return designs.ofFunction(value as object, parts);
  refuseToShareGenerator(value);
  const what = Object(value) === value ? `a value of the type ${(value as object).constructor?.name}` : quote(value);
  throw new BuridanError(
    `${typeof value === "bigint" ? "a BigInt" : what} cannot be shared. ` +
      "Keep to booleans, numbers, strings, null, arrays, objects, Maps, Sets and functions.",
  );
}

/** Shows `change` each value that a thread's own data holds, and puts what it gives in that value's place. */
export function visitLocals(frames: Frame[], change: (value: unknown) => unknown): void {
  const objects = new Set<object>();
  const cursors: [CollectionCursor, position: number | undefined][] = [];

  function visit(value: unknown): unknown {
    if (Object(value) !== value) return value;
    const changed = change(value);
    if (changed === value && !isStorable(value)) objects.add(value as object);
    return changed;
  }

  for (const { code, pc, r } of frames) {
    if (addressOf(code)) change(code);
    for (const register of code.liveAt(pc)) r[register] = visit(r[register]);
  }
  const changes: (() => void)[] = [];
  for (const object of objects) {
    if (object instanceof CollectionCursor) {
      if (visit(object.items) !== object.items)
        throw new BuridanError(
          "this shares a Map or a Set while the thread is looping over it. Finish the loop first.",
        );
      cursors.push([object, object.position()]);
    } else {
      changes.push(...changesTo(object, visit));
    }
  }
  // Only now, since a cursor can tell its position only while its collection is untouched.
  for (const apply of changes) apply();
  for (const [cursor, position] of cursors) cursor.seek(position);
}

function changesTo(object: object, visit: (value: unknown) => unknown): (() => void)[] {
  const changes: (() => void)[] = [];
  visit(settled.get(object));
  if (object instanceof GeneratorObject) visit(object[FRAME]);
  const parts = (object as Callable)[PARTS];
  if (parts) Object.assign(parts, { self: visit(parts.self), boxes: parts.boxes.map(visit) });
  if (isCollection(object)) {
    const entries = [...object.entries()].map((entry) => entry.map(visit));
    changes.push(() => {
      object.clear();
      for (const [key, value] of entries) void (object instanceof Map ? object.set(key, value) : object.add(key));
    });
  }
  for (const [key, value] of parts ? Object.entries(object) : ownFields(object)) {
    const changed = visit(value);
    if (!Object.is(changed, value) && !Reflect.set(object, key, changed))
      throw new BuridanError(
        "this shares an object that is held by one of the thread's frozen objects. Leave out Object.freeze.",
      );
  }
  return changes;
}
