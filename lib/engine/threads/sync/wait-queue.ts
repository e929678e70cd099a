/**
 * Threads that are asleep until another thread wakes them.
 *
 * Blocking takes a thread two steps. In the first it joins the queue, and its operation
 * stays pending. Once it has been woken the operation is enabled again, and in the
 * second step the thread finds that out and goes on.
 * @module
 */
import { OverLimit } from "../../../core/limits.js";
import type { ThreadCell } from "../alike.js";
import { PENDING, type World } from "../operations.js";
import type { Parcel } from "./parcel.js";
import type { Cells, Home } from "./primitive.js";

const MOST_REENTRIES = 100;

const times = (count: number): string => (count > 1 ? ` ×${count}` : "");

export class WaitQueue {
  protected readonly names: string[];
  private readonly asleep: ThreadList;
  /** Those that were woken and have not run yet. */
  private readonly woken: ThreadList;

  constructor(home: Home) {
    this.names = home.layout.threads;
    this.asleep = new ThreadList(home);
    this.woken = new ThreadList(home);
  }

  threadCells(): ThreadCell[] {
    return [{ cell: this.asleep.cell, holds: "threads" }, this.woken.asSet()];
  }

  /** Oldest first. A thread is there once for each place that it takes. */
  threads(cells: Cells): readonly number[] {
    return this.asleep.threads(cells);
  }

  waiting(cells: Cells): string[] {
    return this.threads(cells).map((thread) => this.names[thread]);
  }

  /** A line for a trace, unless the queue is empty. */
  show(cells: Cells, label = "queue"): string[] {
    const names = [...new Set(this.threads(cells))].map(
      (thread) => this.names[thread] + times(this.asleep.of(cells, thread)),
    );
    return names.length > 0 ? [`${label}: ${names.join(", ")}`] : [];
  }

  has(world: World): boolean {
    return this.threads(world).includes(world.thread);
  }

  /** A thread that waits for several permits takes a place for each. */
  join(world: World, places = 1): typeof PENDING {
    this.asleep.append(world, world.thread, places);
    return PENDING;
  }

  placesOf(cells: Cells, thread: number): number {
    return this.asleep.of(cells, thread);
  }

  /** Takes this thread out, and says whether it was in. */
  remove(world: World): boolean {
    return this.asleep.remove(world, world.thread);
  }

  /** The oldest, unless the world has a scheduler that prefers another. */
  next(world: World): number | undefined {
    const threads = this.threads(world);
    return threads.length > 1 && world.pick ? world.pick(threads) : threads.at(0);
  }

  wakeNext(world: World): number | undefined {
    const next = this.next(world);
    if (next !== undefined) this.wake(world, next);
    return next;
  }

  wakeAll(world: World): void {
    for (const thread of this.threads(world)) this.wake(world, thread);
  }

  wake(world: World, thread: number): void {
    this.asleep.remove(world, thread, this.placesOf(world, thread));
    this.woken.include(world, thread);
  }

  /** Whether this thread is back from its sleep. It is told so once. */
  resumes(world: World): boolean {
    return this.woken.remove(world, world.thread);
  }
}

/** A hidden cell that holds some threads. */
export class ThreadList {
  readonly cell: number;

  constructor(home: Home) {
    this.cell = home.addCell([]);
  }

  /** For a list that grows only by `include`. */
  asSet(): ThreadCell {
    return { cell: this.cell, holds: "threads", isSorted: true };
  }

  threads(cells: Cells): readonly number[] {
    return cells.get(this.cell) as readonly number[];
  }

  /** How often the thread is there. */
  of(cells: Cells, thread: number | undefined): number {
    let count = 0;
    for (const one of this.threads(cells)) if (one === thread) count++;
    return count;
  }

  append(world: World, thread: number, count = 1): void {
    const threads = [...this.threads(world)];
    for (let added = 0; added < count; added++) threads.push(thread);
    world.set(this.cell, threads);
  }

  /** For a list whose order means nothing. Keeping it sorted saves the checker states. */
  include(world: World, thread: number): void {
    world.set(
      this.cell,
      [...this.threads(world), thread].sort((a, b) => a - b),
    );
  }

  /** Says whether the thread was there. */
  remove(world: World, thread: number, count = 1): boolean {
    const threads = this.threads(world);
    const at = threads.indexOf(thread);
    if (at >= 0) world.set(this.cell, threads.toSpliced(at, count));
    return at >= 0;
  }
}

/** Has a thread once for each time that it has taken a lock that it already held, and has yet to undo that. */
export class Reentries extends ThreadList {
  add(world: World, name: string): void {
    if (this.of(world, world.thread) >= MOST_REENTRIES)
      throw new OverLimit(`one thread holds ${name} over ${MOST_REENTRIES} times. Let go as often as you take it.`);
    this.include(world, world.thread);
  }

  /** What a trace puts after the holder's name. */
  show(cells: Cells, holder: number | undefined): string {
    return times(this.of(cells, holder) + 1);
  }
}

/** A hidden cell that holds a note for each of some threads, as thread, note, thread, note…. */
export class ThreadNotes {
  readonly cell: number;

  constructor(home: Home) {
    this.cell = home.addCell([]);
  }

  entries(cells: Cells): [thread: number, note: Parcel][] {
    const flat = cells.get(this.cell) as readonly (number | Parcel)[];
    return flat.flatMap((thread, at) => (at % 2 ? [] : [[thread as number, flat[at + 1] as Parcel]]));
  }

  has(cells: Cells, thread: number): boolean {
    return (cells.get(this.cell) as readonly unknown[]).includes(thread);
  }

  append(world: World, thread: number, note: Parcel): void {
    world.set(this.cell, [...this.entries(world).flat(), thread, note]);
  }

  /** For notes whose order means nothing. */
  include(world: World, thread: number, note: Parcel): void {
    const entries: [number, Parcel][] = [...this.entries(world), [thread, note]];
    world.set(this.cell, entries.sort(([a], [b]) => a - b).flat());
  }

  /** Removes a thread's note, and returns it. */
  take(world: World, thread: number): Parcel | undefined {
    const entries = this.entries(world);
    const at = entries.findIndex(([own]) => own === thread);
    if (at >= 0) world.set(this.cell, entries.toSpliced(at, 1).flat());
    return entries[at]?.[1];
  }
}
