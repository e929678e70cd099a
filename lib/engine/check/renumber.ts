/**
 * Works out how to bring the heap of one state into the standard form.
 *
 * It follows the pointers from the fixed cells, the store buffers and the threads, in that order, and numbers the
 * objects as it meets them. What `s` reaches is numbered first, so most moves rename nothing. What it does not meet
 * is garbage, and is wiped. No program can tell: a pointer can only be followed, or compared with another.
 * @module
 */
import type { Address } from "../threads/heap/address.js";
import { Link, type Links, type Pointing } from "./links.js";
import { Column } from "./search/column.js";
import { fieldIn, type StateSet } from "./search/state-set.js";

const { COUNT, OBJECTS } = Link;
const UNMET = -1;
/** In place of a plan, for a heap that is in the standard form. */
export const IS_TIDY = -1;
/** Ends a plan. */
export const NO_SLOT = -1;

export class Renumberer {
  /**
   * A plan is a patch, which sets the pools' counts and wipes each object that does not stay. Then comes each slot
   * that changes, with the new index of each object that it points at, and of the object that it is part of.
   */
  readonly plans = new Column(Int32Array);
  private readonly model: Pointing;
  private readonly states: StateSet;
  private readonly links: Links;
  /** The state in hand, the objects that have been met, each one's new index by its id, and how many of each pool. */
  private words: Int32Array = new Int32Array(0);
  private met: Address[] = [];
  private readonly indexes: number[] = [];
  private tally: number[] = [];

  constructor(model: Pointing, states: StateSet, links: Links) {
    this.model = model;
    this.states = states;
    this.links = links;
  }

  /** Where in `plans` it begins. It is worthless if making it has had the states packed anew. */
  planFor(words: Int32Array): number {
    this.words = words;
    this.followPointers();
    if (!this.hasGarbage() && this.met.every((address) => this.stays(address))) return IS_TIDY;
    const { plans, states, indexes } = this;
    const [plan, { packing }] = [plans.length, states];
    const patch = states.patchFor(this.wipesAndCounts());
    if (states.packing !== packing) return plan;
    this.links.keepUp();
    for (const bits of patch) plans.push(bits);
    for (const address of this.met)
      for (const cell of address.cells) this.planSlot(cell, indexes[address.id], this.stays(address));
    for (const root of this.links.roots) this.planSlot(root, 0, true);
    plans.push(NO_SLOT);
    return plan;
  }

  private followPointers(): void {
    const { heap, firstLocalSlot } = this.model;
    for (let id = 0; id < heap.addresses.length; id++) this.indexes[id] = UNMET;
    this.met = [];
    this.tally = heap.pools.map(() => 0);
    let followed = 0;
    for (const root of this.links.roots) {
      if (root >= firstLocalSlot) followed = this.followObjects(followed);
      this.meet(root);
    }
    this.followObjects(followed);
  }

  /** Follows the objects that were met from the `nth` on, and those that they lead to. Gives how many there are. */
  private followObjects(nth: number): number {
    for (; nth < this.met.length; nth++) for (const cell of this.met[nth].cells) this.meet(cell);
    return nth;
  }

  private meet(slot: number): void {
    const records = this.links.records.items;
    const record = this.recordIn(slot);
    for (let at = record + OBJECTS; at < record + OBJECTS + records[record + COUNT]; at++) {
      const address = this.model.heap.addresses[records[at]];
      if (this.indexes[address.id] !== UNMET) continue;
      this.indexes[address.id] = this.tally[address.kind.pool.id]++;
      this.met.push(address);
    }
  }

  private recordIn(slot: number): number {
    return this.links.recordOf(slot, fieldIn(this.states.packing, this.words, 0, slot));
  }

  private stays({ id, index }: Address): boolean {
    return this.indexes[id] === index;
  }

  private hasGarbage(): boolean {
    const { states, words, tally } = this;
    return this.model.heap.pools.some(
      ({ id, cell }) => (states.valueNumbered(cell, fieldIn(states.packing, words, 0, cell)) ?? 0) !== tally[id],
    );
  }

  /** Slot, number, slot, number…. */
  private wipesAndCounts(): number[] {
    const { addresses, pools } = this.model.heap;
    const writes: number[] = [];
    for (const address of addresses)
      if (address.index >= 0 && !this.stays(address))
        for (const cell of address.cells) writes.push(cell, this.states.numberOf(cell, undefined));
    for (const { id, cell } of pools) writes.push(cell, this.states.numberOf(cell, this.tally[id] || undefined));
    return writes;
  }

  private planSlot(slot: number, index: number, isSame: boolean): void {
    const { plans } = this;
    const records = this.links.records.items;
    const [record, before] = [this.recordIn(slot), plans.length];
    plans.push(slot);
    for (let at = record + OBJECTS; at < record + OBJECTS + records[record + COUNT]; at++) {
      plans.push(this.indexes[records[at]]);
      isSame &&= this.stays(this.model.heap.addresses[records[at]]);
    }
    plans.push(index);
    if (isSame) plans.length = before;
  }
}
