/**
 * Iterators whose position can be read and restored, which JavaScript's own cannot.
 * @module
 */
import type { AnyNode } from "acorn";
import { Group, List } from "../group.js";
import { SharedCollection } from "../sync/collection.js";
import { intrinsic, type Runner } from "./values.js";

/** The key that `[Symbol.iterator]` is compiled to. As text, it is saved and shared like any #private name. */
export const ITERATOR = "#Symbol.iterator";

export const isIteratorKey = (key: AnyNode): boolean =>
  key.type === "MemberExpression" &&
  [key.object, key.property].map((part) => part.type === "Identifier" && part.name).join(".") === "Symbol.iterator";

export type Mode = "keys" | "values" | "entries";

interface Reading {
  get(from: unknown, key: unknown): unknown;
}

/** `for…of`, spread and destructuring all call `measure`, `more`, `take` and `shape`, in that order. */
export abstract class Cursor {
  mode: Mode = "values";
  /** Only for an iterator of the reader's. */
  declare source?: unknown;

  /** Reads the length of an array that grows, which is a step. */
  measure(_read: Reading): unknown {
    return undefined;
  }

  abstract more(length?: unknown): boolean;

  /** `read` may pause, when the item lies in shared memory. */
  abstract take(read: Reading): unknown;

  shape(item: unknown): unknown {
    return item;
  }

  next(): IteratorResult<unknown> {
    const get = (from: unknown, index: unknown): unknown =>
      from instanceof Group ? from.refuse() : (from as unknown[])[index as number];
    if (!this.more(this.measure({ get }))) return { value: undefined, done: true };
    return { value: this.shape(this.take({ get })), done: false };
  }

  [Symbol.iterator](): this {
    return this;
  }
}

export class ArrayCursor extends Cursor {
  items: unknown[] | Group = [];
  index = -1;

  override measure(read: Reading): unknown {
    return this.items instanceof List && this.index < Infinity ? read.get(this.items, "length") : undefined;
  }

  more(length: unknown = this.items.length): boolean {
    if (++this.index < (length as number)) return true;
    this.index = Infinity;
    return false;
  }

  take(read: Reading): unknown {
    return this.mode === "keys" ? this.index : read.get(this.items, this.index);
  }

  override shape(item: unknown): unknown {
    return this.mode === "entries" ? [this.index, item] : item;
  }
}

export class CollectionCursor extends Cursor {
  items: Map<unknown, unknown> | Set<unknown> = new Set();
  /** Undefined once it has ended. */
  private iterator?: Iterator<unknown>;
  private item: unknown;

  more(): boolean {
    const next = this.iterator?.next();
    if (next?.done) this.iterator = undefined;
    this.item = next?.value;
    return this.iterator !== undefined;
  }

  take(): unknown {
    return this.item;
  }

  /** What is left is always the tail of the collection, so counting it gives the position. */
  position(): number | undefined {
    if (!this.iterator) return undefined;
    let position = this.items.size;
    while (!this.iterator.next().done) position--;
    this.seek(position);
    return position;
  }

  seek(position: number | undefined): this {
    this.iterator = position === undefined ? undefined : this.items[this.mode]();
    for (let skipped = 0; skipped < (position ?? 0); skipped++) this.iterator!.next();
    return this;
  }
}

/** Goes through an iterator of the reader's. The prelude's `advance` and `close` do the work, since that may pause. */
export class IteratorCursor extends Cursor {
  item: unknown;

  override measure(thread: Runner): unknown {
    return thread.call(thread.syntax.advance, undefined, [this]);
  }

  more(hasItem: unknown): boolean {
    return hasItem as boolean;
  }

  take(): unknown {
    const { item } = this;
    this.item = undefined;
    return item;
  }
}

/** Whether it has a `[Symbol.iterator]` that the reader wrote, or is a generator. */
export function hasOwnIterator(items: unknown): boolean {
  if (items instanceof Group) return ITERATOR in items.members || items.type?.prototype[ITERATOR] !== undefined;
  return (items as Record<string, unknown> | undefined)?.[ITERATOR] !== undefined;
}

export const isIterable = (items: unknown): boolean =>
  hasOwnIterator(items) || (items instanceof Group ? items.isArray : Symbol.iterator in Object(items));

/** What a cursor can be made over. Going through a shared Map or Set begins with a step that copies it. */
export function itemsOf(thread: Runner, items: unknown): unknown {
  if (Array.isArray(items)) return items;
  if (hasOwnIterator(items)) return thread.call(thread.syntax.iterate, undefined, [new IteratorCursor(), items]);
  if (!(items instanceof SharedCollection) || items.noun === "dictionary") return items;
  return thread.call(items.methods[items.noun === "Map" ? "entries" : "values"], items, []);
}

const builtInIterator = intrinsic((thread, _args, items) =>
  items instanceof SharedCollection && items.noun !== "dictionary" ? itemsOf(thread, items) : cursorOver(items),
);

/** `items[Symbol.iterator]`. */
export function iteratorMethodOf(thread: Runner, items: unknown): unknown {
  if (hasOwnIterator(items)) return thread.get(items, ITERATOR);
  return isIterable(items) ? builtInIterator : undefined;
}

export function cursorOver(items: unknown, mode?: Mode): Cursor {
  if (items instanceof Cursor) return items;
  if (items instanceof Map || items instanceof Set) {
    return Object.assign(new CollectionCursor(), {
      items,
      mode: mode ?? (items instanceof Map ? "entries" : "values"),
    }).seek(0);
  }
  const isArray = Array.isArray(items) || (items instanceof Group && items.isArray);
  return Object.assign(new ArrayCursor(), {
    items: isArray ? items : [...(items as Iterable<unknown>)],
    mode: mode ?? "values",
  });
}
