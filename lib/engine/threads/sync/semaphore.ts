/**
 * Dijkstra's semaphore. A car park has three spaces and a gate: `wait` takes a
 * permit, or blocks until there is one, and `signal` gives one back.
 *
 * There are two ways to keep the count. One lets it go below zero, where it tallies the
 * queue. The other stops at zero. No thread can read the count, so none can tell them apart.
 * A weak semaphore has no queue: whoever looks first after a signal gets the permit.
 *
 * A coach needs three spaces, and Java's `acquire(3)` takes all of them or none. While it waits, so do the cars behind it.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { aBoolean, checkNoMore, checkOptions, quote, wholeNumber } from "../../../core/options.js";
import { listed } from "../../../core/words.js";
import type { ThreadCell } from "../alike.js";
import { PENDING, type Operation, type Result, type Value, type World } from "../operations.js";
import type { Callable } from "../run/values.js";
import { blueprint, Primitive, type Cells, type Deed, type Home } from "./primitive.js";
import { timed } from "./timed.js";
import { WaitQueue } from "./wait-queue.js";

const MOST_PERMITS_AT_ONCE = 1000;

export interface Semaphore {
  /** Takes a permit, and blocks until there is one. */
  wait(): void;
  /** Takes a permit if there is one, or one comes within `time`, and says whether it did. */
  tryWait(time?: number): boolean;
  /** Gives a permit back, and never blocks. */
  signal(): void;
  /** Takes this many permits in one step, or blocks and takes none until it can. The default is 1, which is `wait`. */
  acquire(permits?: number): void;
  /** Gives this many permits in one step, which may wake several threads. The default is 1, which is `signal`. */
  release(permits?: number): void;
  /** For invariants and final conditions: the free permits, less those that the queue waits for. A thread cannot read it. */
  readonly count: number;
}

export interface SemaphoreOptions {
  /** Keeps no queue, so a newcomer can take the permit that a waiter was waiting for. */
  weak?: boolean;
  /** Whether the count goes below zero to tally the queue. It does, unless the semaphore is weak. */
  negative?: boolean;
}

/** A semaphore for `shared`, with `count` permits. Waiters are served in order unless it is `weak`. */
export function semaphore(count: number, options: SemaphoreOptions = {}, ...extra: never[]): Semaphore {
  checkNoMore("semaphore(count, options)", extra);
  checkOptions("semaphore", { count }, { count: wholeNumber(0) }, ["count"]);
  checkOptions("semaphore", options, { weak: aBoolean, negative: aBoolean });
  const { weak = false, negative = !weak } = options;
  if (weak && negative)
    throw new BuridanError(
      "A weak semaphore has no queue, so its count cannot go negative to count waiters. Leave out negative.",
    );
  return blueprint((home) => new SharedSemaphore(home, count, { weak, negative }), ["semaphore", count, options]);
}

/** From the value of a request. That of `wait` and `signal` has none. */
const permitsIn = (value: Value): number => (value ?? 1) as number;

const inWords = (permits: number): string => (permits === 1 ? "a permit" : `${permits} permits`);

const giving = (name: string, permits: number): string =>
  permits === 1 ? `signals ${name}` : `gives ${inWords(permits)} to ${name}`;

class SharedSemaphore extends Primitive {
  readonly noun = "semaphore";
  readonly methods: Record<string, Callable>;
  private readonly negative: boolean;
  private readonly queue: WaitQueue;

  constructor(home: Home, count: number, { weak, negative }: Required<SemaphoreOptions>) {
    super(home, count);
    this.negative = negative;
    this.queue = new WaitQueue(home);
    const wait = this.operation({
      kind: "wait",
      queues: !weak,
      enabled: (world, { value }) => (weak ? this.count(world) >= permitsIn(value) : !this.queue.has(world)),
      perform: (world, { value }) => this.wait(world, permitsIn(value)),
      describe(name, { value }, result) {
        const permits = permitsIn(value);
        if (result !== PENDING) return `takes ${inWords(permits)} from ${name}`;
        return `joins the queue of ${name}${permits === 1 ? "" : `, for ${inWords(permits)}`}`;
      },
    });
    const tryWait = this.operation({
      kind: "tryWait",
      perform: (world) => this.take(world, 1),
      describe: (name, _request, took) => (took ? `takes a permit from ${name}` : `finds no permit in ${name}`),
    });
    const signal = this.operation({
      kind: "signal",
      perform: (world, { value }) => this.signal(world, permitsIn(value)),
      describe: (name, { value }) => giving(name, permitsIn(value)),
    });
    this.methods = {
      wait: this.step("wait", wait, "For a timeout use tryWait(time), and for several permits acquire(n)."),
      tryWait: this.attempt("tryWait", tryWait, timed(wait, { giveUp: (world) => this.giveUp(world) })),
      signal: this.step("signal", signal, "For several permits use release(n)."),
      acquire: this.counted("acquire", wait, MOST_PERMITS_AT_ONCE),
      release: this.counted("release", signal),
    };
  }

  /** A method that asks for `op` with a number of permits. */
  private counted(name: string, op: Operation, most?: number): Callable {
    return this.method(name, (thread, args) => {
      const permits = args.length > 0 ? args[0] : 1;
      const fault = wholeNumber(0, most)(permits);
      if (fault) throw new BuridanError(`${this.path}.${name} is given ${quote(permits)}, and needs ${fault}.`);
      return thread.request(op, this.cell, permits === 1 ? null : (permits as number));
    });
  }

  private count(cells: Cells): number {
    return cells.get(this.cell) as number;
  }

  /** Permits may be free while threads wait, if the first of those needs more. */
  private free(cells: Cells): number {
    return this.count(cells) + (this.negative ? this.queue.threads(cells).length : 0);
  }

  private take(world: World, permits: number): boolean {
    if (permits === 0) return true;
    const count = this.count(world);
    // A count that can go negative has allowed for the queue already.
    const mayTake = count >= permits && (this.negative || this.queue.threads(world).length === 0);
    if (mayTake) world.set(this.cell, count - permits);
    return mayTake;
  }

  private wait(world: World, permits: number): Result {
    if (this.queue.resumes(world) || this.take(world, permits)) return undefined;
    if (this.negative) world.set(this.cell, this.count(world) - permits);
    this.queue.join(world, permits);
    // A scheduler may put this thread first, and what is free may be enough for it.
    if (world.pick) this.serve(world, 0);
    return PENDING;
  }

  private giveUp(world: World): false {
    if (this.queue.remove(world) && this.negative) world.set(this.cell, this.count(world) + 1);
    return false;
  }

  private signal(world: World, permits: number): undefined {
    const woken = this.serve(world, permits);
    if (woken.length > 0)
      world.say?.(`${giving(this.name, permits)}, which wakes ${listed(woken.map((thread) => this.nameOf(thread)))}`);
  }

  /** Adds permits. They go straight to the waiters in turn, so no newcomer can take them on the way. */
  private serve(world: World, added: number): number[] {
    const woken: number[] = [];
    let free = this.free(world) + added;
    while (free > 0) {
      const next = this.queue.next(world);
      if (next === undefined || this.queue.placesOf(world, next) > free) break;
      free -= this.queue.placesOf(world, next);
      this.queue.wake(world, next);
      woken.push(next);
    }
    const count = this.negative ? this.count(world) + added : free;
    if (count !== this.count(world)) world.set(this.cell, count);
    return woken;
  }

  override threadCells(): ThreadCell[] {
    return this.queue.threadCells();
  }

  observe(cells: Cells): Record<string, unknown> {
    return { count: this.count(cells) };
  }

  show(cells: Cells): string[] {
    return [String(this.count(cells)), ...this.queue.show(cells)];
  }

  /** A semaphore has no owner. But if permits have only been given back by those who took them, it is being used as a lock. */
  override holders(_cells: Cells, past: Deed[]): number[] {
    const held = new Map<number, number>();
    for (const { thread, op, value, result } of past) {
      if (result === false) continue;
      const permits = (held.get(thread) ?? 0) + (op.kind === "signal" ? -permitsIn(value) : permitsIn(value));
      if (permits < 0) return [];
      if (permits > 0) held.set(thread, permits);
      else held.delete(thread);
    }
    return [...held.keys()];
  }
}
