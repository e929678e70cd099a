/**
 * Remembers moves, so that the search walks tables of integers and hardly ever runs the system.
 *
 * A move depends only on the slots that it reads. So each actor gets a decision
 * tree: look at this slot, then at that one, and here are the moves. A thread's
 * tree usually asks two questions: where the thread is, and what its cell holds.
 * @module
 */
import { Forest, NO_LEAF } from "./forest.js";
import type { StateSet } from "./state-set.js";
import { movesOf, type Stride, type System } from "./system.js";

export interface KnownMove extends Stride {
  flags: number;
  /** Slot, number, slot, number…. */
  writes: number[];
}

/** All that an actor can do in a state, and the slots that this touches. Slot n is bit n % 32. */
export interface Options {
  actor: number;
  /** Slot, number, slot, number…: the way to this leaf, for planting it again once states are packed differently. */
  answers: number[];
  moves: KnownMove[];
  read: number;
  written: number;
}

/** The same as the forest has it, where it is quicker to read. The moves are each their flags and then their patch. */
export const Fruit = { INDEX: 0, READ: 1, WRITTEN: 2, COUNT: 3, MOVES: 4 } as const;
const { INDEX, READ, WRITTEN } = Fruit;

/** If neither changes what the other touches, then both orders are possible and lead to the same state. */
export function commute(nodes: Int32Array, a: number, b: number): boolean {
  return ((nodes[a + WRITTEN] & (nodes[b + READ] | nodes[b + WRITTEN])) | (nodes[b + WRITTEN] & nodes[a + READ])) === 0;
}

const bitsOf = (slots: Iterable<number>): number => [...slots].reduce((bits, slot) => bits | (1 << slot), 0);

const BYTES_PER_LEAF = 300;
const BYTES_PER_MOVE = 150;

export class MoveTable {
  bytes: number;
  readonly leaves: Options[] = [];
  private readonly system: Pick<System<{ flags: number } & Partial<Stride>>, "actors" | "move">;
  private readonly states: StateSet;
  forest: Forest;

  constructor(system: System, states: StateSet) {
    this.system = system.stride ? { actors: system.actors, move: system.stride } : system;
    this.states = states;
    this.forest = new Forest(system.actors.length, states.packing);
    this.bytes = this.forest.bytes;
  }

  optionsOf(actor: number, state: number): Options {
    const { packed, packing } = this.states;
    const leaf = this.forest.leafFor(actor, packed.items, state * packing.words);
    return leaf === NO_LEAF ? this.learn(actor, state) : this.leaves[this.forest.nodes.items[leaf + INDEX]];
  }

  private learn(actor: number, state: number): Options {
    const { states } = this;
    const asked = new Set<number>();
    const moves = movesOf(this.system, actor, (slot) => {
      asked.add(slot);
      return states.value(state, slot);
    });
    const options = {
      actor,
      answers: pairs(asked, (slot) => states.field(state, slot)),
      moves: moves.map(({ event, writes }) => ({
        flags: event.flags,
        steps: event.steps ?? 1,
        writes: pairs(writes.keys(), (slot) => states.numberOf(slot, writes.get(slot))),
      })),
      read: bitsOf(asked),
      written: moves.reduce((bits, { writes }) => bits | bitsOf(writes.keys()), 0),
    };
    this.keepUp();
    this.plant(this.leaves.push(options) - 1);
    this.bytes += BYTES_PER_LEAF + moves.length * BYTES_PER_MOVE;
    return options;
  }

  /** For when values have been numbered, which may have changed the packing. */
  keepUp(): void {
    if (this.forest.packing === this.states.packing) return;
    this.bytes -= this.forest.bytes;
    this.forest = new Forest(this.system.actors.length, this.states.packing);
    this.bytes += this.forest.bytes;
    for (const index of this.leaves.keys()) this.plant(index);
  }

  private plant(index: number): void {
    const { actor, answers, moves, read, written } = this.leaves[index];
    const fruit = [index, read, written, moves.length];
    for (const { flags, writes } of moves) fruit.push(flags, ...this.states.patchFor(writes));
    this.bytes -= this.forest.bytes;
    this.forest.plant(actor, answers, fruit);
    this.bytes += this.forest.bytes;
  }
}

function pairs(slots: Iterable<number>, numberOf: (slot: number) => number): number[] {
  const list: number[] = [];
  for (const slot of slots) list.push(slot, numberOf(slot));
  return list;
}
