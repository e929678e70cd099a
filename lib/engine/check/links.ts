/**
 * What each value in each slot points at, and what it becomes when those objects are renamed.
 *
 * The tidier asks after every move. So each answer is worked out once, and kept in one flat array of integers.
 * @module
 */
import { OverLimit } from "../../core/limits.js";
import type { Address, Renaming } from "../threads/heap/address.js";
import type { Heap } from "../threads/heap/heap.js";
import { Column } from "./search/column.js";
import type { StateSet } from "./search/state-set.js";

/** Of objects that go by one name, and of items in one array. A program that starts with more may have twice those. */
const MOST = 256;
/** Growth by less is not worth a mention. */
const NOTABLE = 6;

/** How the values in a model's slots point into its heap. */
export interface Pointing {
  readonly heap: Heap;
  readonly firstLocalSlot: number;
  /** In an order that does not depend on their names. */
  pointersIn(slot: number, value: unknown): Address[];
  renamed(slot: number, value: unknown, to: Renaming): unknown;
}

/**
 * The record of a value. `LIKE` is the number of the slot's first value that points at the same objects.
 * `RENAMINGS` leads to a tree, with a level for the new index of each object.
 * From `OBJECTS` on come the ids of the `COUNT` objects.
 */
export const Link = { LIKE: 0, RENAMINGS: 1, COUNT: 2, OBJECTS: 3 } as const;
/** A node of the tree has this many branches. The last leads to a node for the larger indexes. */
const BRANCHES = 8;
/** The record for a cell so new that nothing has been in it. */
const BLANK = 0;

export class Links {
  readonly records = new Column(Int32Array, Link.OBJECTS);
  /** The slots that a heap's shape is in: the pools' counts, and those that have ever had a pointer. */
  readonly shaping = new Set<number>();
  /** The slots outside the heap's objects that have ever had a pointer, in order. */
  readonly roots: number[] = [];
  private grown?: { by: number; text: string };
  private readonly model: Pointing;
  private readonly states: StateSet;
  /** By slot, and then by number. */
  private readonly places: number[][] = [];
  private readonly firsts = new Map<string, number>();
  /** How many of the states' arrivals have been seen. */
  private seen = 0;

  constructor(model: Pointing, states: StateSet) {
    this.model = model;
    this.states = states;
  }

  get bytes(): number {
    return 2 * this.records.bytes + 100 * this.firsts.size;
  }

  get growth(): string | undefined {
    return this.grown?.text;
  }

  /** Makes a record for each value that has been numbered since the last call. */
  keepUp(): void {
    for (const { arrivals } = this.states; this.seen < arrivals.length; this.seen++)
      this.learnNext(arrivals[this.seen]);
  }

  /** Where in `records` it begins. */
  recordOf(slot: number, number: number): number {
    return slot < this.places.length ? this.places[slot][number] : BLANK;
  }

  /** Goes one level down a tree of renamings: from the place of a branch to the place of the next. */
  branch(from: number, index: number): number {
    for (; index >= BRANCHES - 1; index -= BRANCHES - 1) from = this.nodeAt(from) + BRANCHES - 1;
    return this.nodeAt(from) + index;
  }

  /** The node that a branch leads to. A new one is all zeros. */
  nodeAt(branch: number): number {
    return this.records.items[branch] || this.sprout(branch);
  }

  private sprout(branch: number): number {
    const { records } = this;
    const node = (records.items[branch] = records.length);
    for (let at = 0; at < BRANCHES; at++) records.push(0);
    return node;
  }

  private learnNext(slot: number): void {
    const { records, roots, firsts } = this;
    const { heap } = this.model;
    const places = (this.places[slot] ??= []);
    const value = this.states.valueNumbered(slot, places.length);
    const ids = this.model.pointersIn(slot, value).map(({ id }) => id);
    const pool = heap.pools.find(({ cell }) => cell === slot);
    const list = heap.listWithLength(slot);
    if (pool) this.mindGrowth(slot, value, (count) => `the heap holds ${count} ${pool.name} objects`);
    if (list) this.mindGrowth(slot, value, (count) => `${list.name} holds ${count} items`);
    if (ids.length > 0 && !this.shaping.has(slot) && !heap.ownerOf(slot)) {
      roots.push(slot);
      roots.sort((a, b) => a - b);
    }
    if (ids.length > 0 || pool) this.shaping.add(slot);

    const key = `${slot}:${ids}`;
    if (!firsts.has(key)) firsts.set(key, places.length);
    places.push(records.length);
    for (const part of [firsts.get(key)!, 0, ids.length, ...ids]) records.push(part);
  }

  private mindGrowth(slot: number, value: unknown, say: (count: string) => string): void {
    const [first, count] = [this.states.valueNumbered(slot, 0) ?? 0, value ?? 0] as number[];
    if (count - first > (this.grown?.by ?? NOTABLE)) this.grown = { by: count - first, text: say(`up to ${count}`) };
    if (count <= Math.max(MOST, 2 * first)) return;
    this.grown = undefined;
    throw new OverLimit(`${say(`over ${Math.max(MOST, 2 * first)}`)}, and may grow without end. Bound what is added.`);
  }
}
