/**
 * A condition of a mutex, as Java's `lock.newCondition()` makes. A baker finds the shelf full, and sleeps on `notFull`
 * without the lock. A customer signals and carries on. The baker then locks the mutex again, like any newcomer.
 *
 * It is a primitive of its own that points at its mutex, so either of the two may lie in the heap.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import type { ThreadCell } from "../alike.js";
import { compileLibraryCode } from "../compile/functions.js";
import { openFunction } from "../heap/accesses.js";
import { NO_CELL, type Operation, type Result, type World } from "../operations.js";
import { fix, intrinsic, type Callable, type Site } from "../run/values.js";
import { ConditionQueue, timedWaitOn } from "./condition-queue.js";
import { Blueprint, Primitive, type Cells, type Home } from "./primitive.js";
import { timeFor } from "./timed.js";

export interface Condition {
  /** Unlocks the mutex and sleeps, in one step. When it returns, the thread holds the mutex again. */
  wait(): void;
  /** Sleeps for at most `time`, and says false if that ran out. Either way the thread holds the mutex again. */
  wait(time: number): boolean;
  /** Wakes the thread that has waited longest. If none waits, the signal is lost. */
  signal(): void;
  /** Wakes every waiter. */
  broadcast(): void;
  /** For invariants: the names of the threads that wait on it, oldest first. A thread cannot read it. */
  readonly waiting: readonly string[];
}

/** What a condition needs of its mutex. */
export interface Guard extends Primitive {
  holder(cells: Cells): number | undefined;
  /** Lets go, however often the holder has locked it. Gives the thread that it passes to. */
  release(world: World): number | undefined;
}

export class ConditionBlueprint extends Blueprint {
  readonly lock: Blueprint | Guard;

  constructor(lock: Blueprint | Guard, title?: string) {
    super((home) => new SharedCondition(home), ["condition"]);
    this.lock = lock;
    this.contents = [null, lock];
    this.title = title;
  }
}

/** The field or variable that is given what is made at this site, as in `notFull = …` or `{ notFull: … }`. */
export function nameGivenAt(site: Site | undefined): string | undefined {
  const before = site?.listing.source.js.slice(0, site.node.start).slice(-200) ?? "";
  return /[\w$]+(?=\s*=\s*$)|(?<=[{,]\s*)[\w$]+(?=\s*:\s*$)/.exec(before)?.[0];
}

/** Coming back is a plain `lock()`, so weak mutexes and the priority protocols need know nothing of conditions. */
const sleepAndLock = compileLibraryCode(
  "function (op, time) { const result = ask(this, op, time); lockOf(this).lock(); return result; }",
  {
    ask: intrinsic((thread, [condition, op, time]) =>
      thread.request(op as Operation, (condition as SharedCondition).cell, null, time as number),
    ),
    // Like what a function has captured, it never changes, so fetching it is no step.
    lockOf: intrinsic((thread, [condition]) =>
      thread.request(openFunction, NO_CELL, (condition as SharedCondition).link),
    ),
  },
);

export class SharedCondition extends Primitive {
  readonly noun = "condition";
  readonly methods: Record<string, Callable>;
  /** The cell that points at its mutex. */
  readonly link: { cell: number };
  private readonly queue: ConditionQueue;

  constructor(home: Home) {
    super(home, null);
    this.link = fix({ cell: home.addCell(null) });
    this.queue = new ConditionQueue(home, this.name);
    const wait = this.operation({
      kind: "waitCondition",
      queues: true,
      enabled: (world) => !this.queue.has(world),
      perform: (world) => (this.queue.resumes(world) ? undefined : this.sleep(world)),
      describe: (name) => `wakes from ${name}`,
    });
    const inTime = timedWaitOn(wait, () => this.queue);
    const signal = this.operation({
      kind: "signalCondition",
      perform: (world) => void this.queueFor(world, "signals").signal(world),
      describe: (name) => `signals ${name}`,
    });
    const broadcast = this.operation({
      kind: "broadcast",
      perform: (world) => void this.queueFor(world, "broadcasts").wakeAll(world),
      describe: (name) => `wakes all who wait on ${name}`,
    });
    this.methods = {
      wait: this.method("wait", (thread, args) =>
        thread.call(sleepAndLock, this, args.length > 0 ? [inTime, timeFor(`${this.path}.wait`, args[0])] : [wait]),
      ),
      signal: this.step("signal", signal),
      broadcast: this.step("broadcast", broadcast),
    };
  }

  private sleep(world: World): Result {
    const [queue, lock] = [this.queueFor(world, "waits on"), this.lock(world)];
    const next = lock.release(world);
    const passing = next === undefined ? "" : `, which passes to ${this.nameOf(next)}`;
    world.say?.(`waits on ${this.name}, unlocking ${lock.name}${passing}`);
    return queue.join(world);
  }

  private lock(cells: Cells): Guard {
    return cells.get(this.link.cell) as Guard;
  }

  private queueFor(world: World, verb: string): ConditionQueue {
    const lock = this.lock(world);
    if (lock.holder(world) === world.thread) return this.queue;
    throw new BuridanError(
      `${this.nameOf(world.thread)} ${verb} ${this.name} without holding ${lock.name}. Lock the mutex that made the condition first.`,
    );
  }

  override threadCells(): ThreadCell[] {
    return this.queue.threadCells();
  }

  observe(cells: Cells): Record<string, unknown> {
    return { waiting: this.queue.waiting(cells) };
  }

  show(cells: Cells): string[] {
    return [`${this.queue.threads(cells).length} waiting`, ...this.queue.show(cells)];
  }

  override awaited(): string {
    return `a signal on ${this.name}`;
  }
}
