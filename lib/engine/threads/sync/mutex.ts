/**
 * A lock with an owner. Two tellers share a ledger: the one who locks it second
 * sleeps until the first unlocks it, and only the first may do that.
 *
 * The protocol and the ceiling are for a scheduler that has priorities.
 * The checker has no priorities, and ignores them.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { aBoolean, checkNoMore, checkOptions, must, oneOf } from "../../../core/options.js";
import type { ThreadCell } from "../alike.js";
import { PENDING, type Result, type World } from "../operations.js";
import { fix, type Callable } from "../run/values.js";
import { ConditionBlueprint, nameGivenAt, type Condition, type Guard } from "./lock-condition.js";
import { Blueprint, Primitive, type Cells, type Home } from "./primitive.js";
import { timed } from "./timed.js";
import { Reentries, WaitQueue } from "./wait-queue.js";

const PROTOCOLS = ["none", "inheritance", "ceiling", "immediate ceiling"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export interface Mutex {
  /** Blocks until this thread holds it. */
  lock(): void;
  /** Locks it if it is free, or comes free within `time`, and says whether it did. */
  tryLock(time?: number): boolean;
  unlock(): void;
  /** A new condition, for threads that hold this mutex to wait on. Making one is no step. */
  newCondition(): Condition;
  /** For invariants: the name of the thread that holds it. A thread cannot read it. */
  readonly holder: string | null;
  /** For invariants: the names of the threads in its queue, oldest first. */
  readonly waiting: readonly string[];
}

export interface MutexOptions {
  /** How a scheduler lends priority to the holder. The default is "none". */
  protocol?: Protocol;
  /** For the two ceiling protocols: the highest priority of any thread that locks it. */
  ceiling?: number;
  /** Keeps no queue, so a newcomer can lock it ahead of a waiter. */
  weak?: boolean;
  /** Its holder may lock it again, as in Java, and must then unlock it as often. */
  reentrant?: boolean;
}

/** A mutex for `shared`. Waiters are served in order unless it is `weak`. */
export function mutex(options: MutexOptions = {}, ...extra: never[]): Mutex {
  checkNoMore("mutex(options)", extra);
  const ceiling = must("a number", Number.isFinite);
  checkOptions("mutex", options, { protocol: oneOf(...PROTOCOLS), ceiling, weak: aBoolean, reentrant: aBoolean });
  return new MutexBlueprint((home) => new SharedMutex(home, options), ["mutex", options]) as unknown as Mutex;
}

export class MutexBlueprint extends Blueprint {
  newCondition(...extra: never[]): Blueprint {
    checkNoMore("newCondition()", extra);
    return new ConditionBlueprint(this);
  }
}

// A `shared` that is compiled may call it too.
fix(MutexBlueprint.prototype.newCondition);

export class SharedMutex extends Primitive implements Guard {
  readonly noun = "mutex";
  readonly methods: Record<string, Callable>;
  readonly protocol: Protocol;
  readonly ceiling: number | undefined;
  private readonly queue: WaitQueue;
  private readonly reentries?: Reentries;

  constructor(home: Home, { protocol = "none", ceiling, weak = false, reentrant }: MutexOptions) {
    super(home, null);
    this.protocol = protocol;
    this.ceiling = ceiling;
    this.queue = new WaitQueue(home);
    this.reentries = reentrant ? new Reentries(home) : undefined;
    const lock = this.operation({
      kind: "lock",
      queues: !weak,
      // The holder's own second lock is let through, to be counted or reported.
      enabled: (world) => (weak ? (this.holder(world) ?? world.thread) === world.thread : !this.queue.has(world)),
      perform: (world) => this.lock(world),
      describe: (name, _request, result) => (result === PENDING ? `joins the queue of ${name}` : `locks ${name}`),
    });
    const tryLock = this.operation({
      kind: "tryLock",
      perform: (world) => this.take(world),
      describe: (name, _request, took) => (took ? `locks ${name}` : `finds ${name} locked`),
    });
    const unlock = this.operation({
      kind: "unlock",
      perform: (world) => this.unlock(world),
      describe: (name) => `unlocks ${name}`,
    });
    this.methods = {
      lock: this.step("lock", lock),
      tryLock: this.attempt("tryLock", tryLock, timed(lock, { giveUp: (world) => this.giveUp(world) })),
      unlock: this.step("unlock", unlock),
      newCondition: this.method(
        "newCondition",
        (thread) => thread.share([new ConditionBlueprint(this, nameGivenAt(thread.site()))])[0],
        0,
      ),
    };
  }

  /** The thread that holds it. The cell has that thread's name, for a reader's sake. */
  holder(cells: Cells): number | undefined {
    return this.layout.threadCalled(cells.get(this.cell));
  }

  private take(world: World): boolean {
    const holder = this.holder(world);
    if (holder === world.thread && this.reentries) {
      this.reentries.add(world, this.name);
      world.say?.(`locks ${this.name} again`);
      return true;
    }
    if (holder === world.thread) {
      throw new BuridanError(
        `${this.nameOf(holder)} locks ${this.name} while already holding it, and would wait for itself. Unlock it first, or use mutex({ reentrant: true }).`,
      );
    }
    if (holder === undefined) world.set(this.cell, this.nameOf(world.thread));
    return holder === undefined;
  }

  private lock(world: World): Result {
    return this.queue.resumes(world) || this.take(world) ? undefined : this.queue.join(world);
  }

  private giveUp(world: World): false {
    this.queue.remove(world);
    return false;
  }

  private unlock(world: World): undefined {
    const holder = this.holder(world);
    if (holder !== world.thread) {
      const owner = holder === undefined ? "nobody" : this.nameOf(holder);
      throw new BuridanError(
        `${this.nameOf(world.thread)} unlocks ${this.name}, which ${owner} holds. ` +
          "Only its holder may unlock a mutex. To let one thread release another, use a semaphore.",
      );
    }
    if (this.reentries?.remove(world, holder)) return void world.say?.(`unlocks ${this.name} once, and still holds it`);
    const next = this.release(world);
    if (next !== undefined) world.say?.(`unlocks ${this.name}, which passes to ${this.nameOf(next)}`);
  }

  /** A waiter's re-entries stay on record, so it comes back as deep as it was. */
  release(world: World): number | undefined {
    const next = this.queue.wakeNext(world);
    world.set(this.cell, next === undefined ? null : this.nameOf(next));
    return next;
  }

  override threadCells(): ThreadCell[] {
    const reentries = this.reentries ? [this.reentries.asSet()] : [];
    return [{ cell: this.cell, holds: "name" }, ...this.queue.threadCells(), ...reentries];
  }

  observe(cells: Cells): Record<string, unknown> {
    return { holder: cells.get(this.cell), waiting: this.queue.waiting(cells) };
  }

  show(cells: Cells): string[] {
    const times = this.reentries?.show(cells, this.holder(cells)) ?? "";
    return [String(cells.get(this.cell) ?? "free") + times, ...this.queue.show(cells)];
  }

  override holders(cells: Cells): number[] {
    const holder = this.holder(cells);
    return holder === undefined ? [] : [holder];
  }
}
