/**
 * The moves that the search will try next, each with the state that it leads to.
 *
 * A look-up in a large table is one long wait for memory, but the processor can wait for many at once.
 * So the moves of many states are listed first, in one flat array, and their look-ups are prepared together.
 * @module
 */
import { Column } from "./column.js";
import { NO_LEAF } from "./forest.js";
import { commute, Fruit, type MoveTable } from "./move-table.js";
import type { Sorter } from "./sorter.js";
import type { StateSet } from "./state-set.js";
import type { Tidier } from "./system.js";

/** An item of the agenda. After these come the words of the state that the move leads to. */
export const Item = { FROM: 0, ACTOR: 1, CHOICE: 2, FLAGS: 3, SLEEPERS: 4, HASH: 5, WORDS: 6 } as const;
const { FROM, ACTOR, CHOICE, FLAGS, SLEEPERS, HASH, WORDS } = Item;
const { COUNT, MOVES } = Fruit;

/** Only the first actors can sleep, one for each bit. */
const MOST_SLEEPERS = 16;
const MOST_STATES = 128;
const MOST_NUMBERS = 2 ** 14;

export class Agenda {
  items = new Int32Array(2 ** 8);
  /** How much of `items` is in use, and how much each item takes. */
  length = 0;
  stride = 0;
  /** The first state whose moves are not listed. */
  end = 0;
  /** With a symmetry, the places of every edge that has ever been listed. */
  readonly places = new Column(Uint8Array);
  private readonly states: StateSet;
  private readonly table: MoveTable;
  private readonly sorter?: Sorter;
  private readonly tidier?: Tidier;
  /** For the state that is being listed: each actor's leaf, and the actors that are awake and can move. */
  private readonly leaves: Int32Array;
  private readonly movers: Int32Array;

  constructor(states: StateSet, table: MoveTable, actors: number, sorter?: Sorter, tidier?: Tidier) {
    this.states = states;
    this.table = table;
    this.sorter = sorter;
    this.tidier = tidier;
    this.leaves = new Int32Array(actors);
    this.movers = new Int32Array(actors);
  }

  /**
   * Begins anew with `first`, whose options must be known, and goes on as far as they are.
   * `sleepers` has each state's. Without it nobody sleeps, and every move is an edge.
   */
  listFrom(first: number, sleepers?: Uint16Array): void {
    const { states, places } = this;
    const { packing } = states;
    const [last, placed] = [Math.min(first + MOST_STATES, states.size), places.length];
    const tidier = this.tidier?.isNeeded ? this.tidier : undefined;
    [this.length, this.stride] = [0, WORDS + packing.words];
    for (this.end = first; this.end < last && this.length < MOST_NUMBERS; this.end++) {
      const asleep = sleepers ? sleepers[this.end] : 0;
      const count = this.findMovers(this.end, asleep);
      if (count < 0) break;
      const listed = this.length;
      this.list(this.end, count, asleep, !sleepers);
      if (tidier) this.tidy(tidier, listed);
      if (states.packing === packing) continue;
      // Sorting or tidying has made a new value, for which there was no room.
      this.table.keepUp();
      places.length = placed;
      return this.listFrom(first, sleepers);
    }
    states.foresee(this.items, HASH, this.stride, this.length);
  }

  /** How many there are, or -1 if somebody's options are not known. */
  private findMovers(state: number, asleep: number): number {
    const { leaves, movers } = this;
    const { forest } = this.table;
    const nodes = forest.nodes.items;
    const packed = this.states.packed.items;
    const start = state * forest.packing.words;
    let count = 0;
    // No branch depends on the state, here or in `undisturbed`, since the processor would guess it wrong half the time.
    for (let actor = 0; actor < leaves.length; actor++, asleep >>= 1) {
      const leaf = (leaves[actor] = forest.leafFor(actor, packed, start));
      if (leaf === NO_LEAF) return -1;
      movers[count] = actor;
      count += ~asleep & (-nodes[leaf + COUNT] >>> 31);
    }
    return count;
  }

  private list(state: number, count: number, asleep: number, keepsEdges: boolean): void {
    const { leaves, movers, states, sorter, stride } = this;
    const nodes = this.table.forest.nodes.items;
    const moveLength = 1 + 2 * states.packing.words;
    for (let mover = 0; mover < count; mover++) {
      const actor = movers[mover];
      const leaf = leaves[actor];
      // The moves of those that sleep or come earlier lead to known states.
      const covered = asleep | ((1 << Math.min(actor, MOST_SLEEPERS)) - 1);
      const sleepers = keepsEdges || sorter ? 0 : covered & this.undisturbed(nodes, leaf);
      for (let choice = 0, move = leaf + MOVES; choice < nodes[leaf + COUNT]; choice++, move += moveLength) {
        const at = this.length;
        const items = at + stride <= this.items.length ? this.items : this.grow();
        items[at + FROM] = state;
        items[at + ACTOR] = actor;
        items[at + CHOICE] = choice;
        items[at + FLAGS] = nodes[move];
        items[at + SLEEPERS] = sleepers;
        items[at + HASH] = states.draft(state, nodes, move + 1, items, at + WORDS);
        if (sorter && !this.sort(sorter, at, keepsEdges)) return;
        this.length += stride;
      }
    }
  }

  private sort(sorter: Sorter, at: number, keepsEdges: boolean): boolean {
    const { items } = this;
    if (!sorter.sort(items, at + WORDS)) return false;
    items[at + HASH] = this.states.hashOf(items, at + WORDS);
    items[at + SLEEPERS] = sorter.twins();
    if (keepsEdges) for (let actor = 0; actor < sorter.places.length; actor++) this.places.push(sorter.places[actor]);
    return true;
  }

  private tidy(tidier: Tidier, from: number): void {
    const { items } = this;
    for (let at = from; at < this.length && tidier.tidy(items, at + WORDS); at += this.stride)
      items[at + HASH] = this.states.hashOf(items, at + WORDS);
  }

  private undisturbed(nodes: Int32Array, by: number): number {
    const { leaves } = this;
    const sleepers = Math.min(leaves.length, MOST_SLEEPERS);
    let commuting = 0;
    for (let actor = 0; actor < sleepers; actor++) commuting |= +commute(nodes, leaves[actor], by) << actor;
    return commuting;
  }

  private grow(): Int32Array {
    const larger = new Int32Array(2 * (this.items.length + this.stride));
    larger.set(this.items);
    return (this.items = larger);
  }
}
