/**
 * Where an object of the heap lies, and how to say the same of another object.
 *
 * Each object has cells of its own, like any other part of shared memory. Objects that are built alike are of one
 * kind, so any of them can take another's place: that is how the checker renames them, and the simulator recycles them.
 * @module
 */
import type { Group, List } from "../group.js";
import type { Primitive } from "../sync/primitive.js";

export type Shared = Group | Primitive;

/** All the objects that go by one name, such as Node#1 and Node#2. */
export interface Pool {
  readonly id: number;
  readonly name: string;
  /** A hidden cell that says how many there are. It is blank while there are none. */
  readonly cell: number;
}

export interface Kind {
  readonly pool: Pool;
  /** From 0. A negative index is for an object that the checker has yet to find room for. */
  at(index: number): Address;
}

export class Address {
  readonly id: number;
  readonly kind: Kind;
  readonly index: number;
  readonly cells: number[] = [];
  /** The object itself, and for a primitive its operations and methods too. */
  readonly parts: object[] = [];

  constructor(id: number, kind: Kind, index: number) {
    this.id = id;
    this.kind = kind;
    this.index = index;
  }

  get object(): Shared {
    return this.parts[0] as Shared;
  }

  cellAt(position: number): number {
    return this.cells[position] ?? (this.object as List).item(position - 1);
  }

  adopt(parts: object[]): void {
    for (const part of parts) places.set(part, { address: this, position: this.parts.push(part) - 1 });
  }
}

const places = new WeakMap<object, { address: Address; position: number }>();

/** Undefined unless the value is, or belongs to, an object of the heap. */
export const addressOf = (value: unknown): Address | undefined => places.get(value as object)?.address;

/** A cell may hold a list of values, or of such lists. A frozen array is a constant of the reader's, and so one value. */
export const isList = (value: unknown): value is unknown[] => Array.isArray(value) && !Object.isFrozen(value);

/** What a cell's value points at, in order. */
export const addressesIn = (value: unknown): Address[] =>
  (isList(value) ? value : [value]).flatMap((one) => (isList(one) ? addressesIn(one) : (addressOf(one) ?? [])));

/** Gives each object's new place, which is of the same kind. */
export type Renaming = (address: Address) => Address;

export function renamed<Held>(value: Held, to: Renaming): Held {
  if (isList(value)) return value.map((one) => renamed(one, to)) as Held;
  const place = places.get(value as object);
  return place ? (to(place.address).parts[place.position] as Held) : value;
}
