/**
 * Most fields of the heap are steady: once they hold something, they never change. A node's value is, and so is its
 * `next` in a queue. No other thread can tell when such a field is read, so the search takes that read together with
 * the thread's step before it, and never keeps the state in between (Lipton's reduction).
 *
 * Every field is taken to be steady until a move changes it, and then the search starts again.
 * No change escapes: a run that leads to the first one can have its steady reads moved forward, and so is searched.
 * @module
 */
import { Group, List } from "../threads/group.js";
import type { Address, Kind } from "../threads/heap/address.js";
import * as ops from "../threads/operations.js";
import type { Event, Model } from "./model.js";
import type { Slots, Stride } from "./search/system.js";

/** A thread may spin on a field that has not changed yet. */
const MOST_STEPS_IN_A_STRIDE = 16;

class Unsteady extends Error {}

const isEmpty = (value: unknown): boolean => value === null || value === undefined;

export class SteadyFields {
  /** Whether the last search has skipped any state. */
  hasHelped = false;
  private readonly model: Model;
  /** By kind of object, the positions of the fields that have been seen to change. */
  private readonly changing = new Map<Kind, number[]>();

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
    for (; steps < MOST_STEPS_IN_A_STRIDE && this.readsSteadily(thread, slots); steps++)
      this.model.move(thread, watched);
    return { ...event, steps };
  };

  private readsSteadily(thread: number, slots: Slots): boolean {
    const { phase, request } = this.model.local(thread, slots.get);
    const { op, cell, extra: expected } = request;
    // A thread that is outside need never take its next step.
    if (phase === "outside" || (op !== ops.read && op !== ops.compareExchange)) return false;
    if (!this.isSteady(cell) || isEmpty(slots.get(cell))) return false;
    // A compare-and-swap that fails is only a read.
    if (op === ops.compareExchange && slots.get(cell) === expected) return false;
    return (this.hasHelped = true);
  }

  private set(slots: Slots, slot: number, value: unknown): void {
    if (!this.isSteady(slot) || isEmpty(slots.get(slot)) || Object.is(slots.get(slot), value))
      return slots.set(slot, value);
    const owner = this.model.heap.ownerOf(slot)!;
    this.changing.set(owner.kind, [...(this.changing.get(owner.kind) ?? []), positionIn(owner, slot)]);
    // Even if no stride has relied on it, the moves that the search remembers have looked at it.
    throw new Unsteady();
  }

  private isSteady(cell: number): boolean {
    const owner = this.model.heap.ownerOf(cell);
    return owner?.object instanceof Group && !this.changing.get(owner.kind)?.includes(positionIn(owner, cell));
  }
}

/** The cells of an array count as one field, or each could cost a new start. */
const positionIn = ({ object, cells }: Address, cell: number): number =>
  object instanceof List ? 0 : cells.indexOf(cell);
