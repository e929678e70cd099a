/**
 * Most fields of the heap are steady: once they hold something, they never change. A node's value is, and so is its
 * `next` in a queue. No other thread can tell when such a field is read, so the search takes that read together with
 * the thread's step before it, and never keeps the state in between (Lipton's reduction).
 *
 * Every field is taken to be steady until a move changes it. If the search has relied on it by then, it starts again.
 * No change escapes: a run that leads to the first one can have its steady reads moved forward, and so is searched.
 * @module
 */
import { List } from "../threads/group.js";
import type { Kind } from "../threads/heap/address.js";
import * as ops from "../threads/operations.js";
import type { Event, Model } from "./model.js";
import type { Slots, Stride } from "./search/system.js";

/** A thread may spin on a field that has not changed yet. */
const MOST_STEPS_IN_A_STRIDE = 16;

/** One field of all the objects of a kind. */
interface Field {
  changes: boolean;
  isReliedOn: boolean;
}

class Unsteady extends Error {}

const isEmpty = (value: unknown): boolean => value === null || value === undefined;

export class SteadyFields {
  /** Whether the last search has skipped any state. */
  hasHelped = false;
  private readonly model: Model;
  private readonly fields = new Map<Kind, Field[]>();

  constructor(model: Model) {
    this.model = model;
  }

  /** Asks a question of the model in strides, as often as it takes to learn which fields change. */
  ask<Result>(question: (model: Model) => Result): Result {
    const inStrides = Object.assign(Object.create(this.model), { stride: this.stride });
    for (;;) {
      try {
        return question(inStrides);
      } catch (error) {
        if (!(error instanceof Unsteady)) throw error;
        this.hasHelped = false;
      }
    }
  }

  private readonly stride = (thread: number, slots: Slots): (Event & Stride) | undefined => {
    const watched = { ...slots, set: (slot: number, value: unknown) => this.set(slots, slot, value) };
    const event = this.model.move(thread, watched);
    if (!event) return undefined;
    let steps = 1;
    for (; steps < MOST_STEPS_IN_A_STRIDE && this.readsSteadily(thread, slots); steps++) this.model.move(thread, watched);
    return { ...event, steps };
  };

  private readsSteadily(thread: number, slots: Slots): boolean {
    const { phase, request } = this.model.local(thread, slots.get);
    const { op, cell, extra: expected } = request;
    // A thread that is outside need never take its next step.
    if (phase === "outside" || (op !== ops.read && op !== ops.compareExchange)) return false;
    const field = this.fieldAt(cell);
    if (!field || field.changes || isEmpty(slots.get(cell))) return false;
    // A compare-and-swap that fails is only a read.
    if (op === ops.compareExchange && slots.get(cell) === expected) return false;
    return (this.hasHelped = field.isReliedOn = true);
  }

  private set(slots: Slots, slot: number, value: unknown): void {
    const field = this.fieldAt(slot);
    if (field && !field.changes && !isEmpty(slots.get(slot)) && !Object.is(slots.get(slot), value)) {
      field.changes = true;
      if (field.isReliedOn) throw new Unsteady();
    }
    slots.set(slot, value);
  }

  /** The items of an array count as one field, or each could cost a new start. */
  private fieldAt(cell: number): Field | undefined {
    const owner = this.model.heap.ownerOf(cell);
    if (!owner) return undefined;
    const position = owner.object instanceof List ? 0 : owner.cells.indexOf(cell);
    if (!this.fields.has(owner.kind)) this.fields.set(owner.kind, []);
    return (this.fields.get(owner.kind)![position] ??= { changes: false, isReliedOn: false });
  }
}
