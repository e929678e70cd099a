/**
 * The steps that touch memory, and the threads that are blocked on one.
 *
 * A thread asks to wait on a semaphore. If the operation is not enabled, the thread leaves its processor. After each
 * change to memory the blocked threads are looked at again, and those that can go on rejoin the ready list.
 * Nothing here knows a semaphore from a channel: each operation says for itself when it is enabled.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { quote } from "../../../core/options.js";
import * as ops from "../../threads/operations.js";
import { isTimed } from "../../threads/sync/timed.js";
import type { Meter } from "../meter.js";
import { firstTimeout } from "../timeout.js";
import type { GuardedClock } from "./clock.js";
import type { Dispatcher, Processor } from "./dispatcher.js";
import type { Ledger } from "./ledger.js";
import type { Memory } from "./memory.js";
import type { Mutexes } from "./mutexes.js";
import type { ScheduledRun } from "./results.js";
import type { Task } from "./task.js";
import { tidy } from "./time.js";

export class Accesses {
  /** Longest waiting first. */
  blocked: Task[] = [];
  /** When the first of them runs out of time. */
  nextTimeout = Infinity;
  failure: ScheduledRun["failure"];
  private readonly clock: GuardedClock;
  private readonly dispatcher: Dispatcher;
  private readonly mutexes: Mutexes;
  private readonly memory: Memory;
  private readonly meter: Meter;
  private readonly ledger: Ledger;

  constructor(
    clock: GuardedClock,
    dispatcher: Dispatcher,
    mutexes: Mutexes,
    parts: { memory: Memory; meter: Meter; ledger: Ledger },
  ) {
    this.clock = clock;
    this.dispatcher = dispatcher;
    this.mutexes = mutexes;
    this.memory = parts.memory;
    this.meter = parts.meter;
    this.ledger = parts.ledger;
  }

  start(processor: Processor): void {
    const task = processor.task!;
    if (!this.isEnabled(task)) return this.block(processor, task);
    if (this.memory.isFree) this.finish(processor);
    else this.queue(processor, task);
  }

  private queue(processor: Processor, task: Task): void {
    this.ledger.charge(task, this.clock.now);
    processor.begin("access", this.memory.serve(processor.index, task.running, this.clock.now));
  }

  finish(processor: Processor): void {
    const task = processor.task!;
    const { running } = task;
    const { op, cell } = running;
    const site = running.site();
    this.meter.serves(task.thread, running, this.clock.now);
    // What was enabled when the access began may be so no longer.
    if (!this.isEnabled(task)) return this.block(processor, task);

    const writesBefore = task.writes;
    const result = op === ops.atomic ? this.runAtomic(task) : this.perform(task);
    // Sending the same message twice is not spinning, though a tryLock that changes nothing may be.
    if (op.primitive && task.writes > writesBefore) task.stopSpinning();
    else task.isSpinning = task.spins.repeats(site, cell, result ?? running.value);
    this.ledger.charge(task, this.clock.now);

    if (op.access !== "read") this.reviewBlocked();
    if (this.failure) return;
    if (result !== ops.PENDING) running.resume(op === ops.atomic ? undefined : result);
    // It has joined a queue, and must not be found ready while it stands there.
    else if (!this.isEnabled(task)) this.block(processor, task);
  }

  /**
   * Most accesses are a spinner's: one ends with nothing changed, and the same again begins. This does exactly that
   * for a run of them that end before `limit`, in a fraction of the time that a whole instant takes.
   */
  serveSpinners(limit: number): void {
    const { agenda } = this.dispatcher;
    for (let processor; (processor = agenda.first) && processor.busyUntil < limit && onlySpins(processor);) {
      const task = processor.task!;
      this.clock.now = processor.busyUntil;
      this.clock.countStep(task);
      this.meter.serves(task.thread, task.running, this.clock.now);
      processor.stop();
      this.queue(processor, task);
    }
  }

  /** A whole block is one access, and takes no other time. Returns what it saw, by which spinning is told. */
  private runAtomic(task: Task): string {
    const { running } = task;
    let seen = "";
    running.resume(undefined);
    while (running.op !== ops.endAtomic) {
      this.clock.countStep(task);
      const result = this.perform(task);
      if (this.failure) break;
      // Item by item, since `quote` cuts a long list short.
      seen += ` ${([result] as unknown[]).flat(Infinity).map(quote)}`;
      running.resume(result);
    }
    return seen;
  }

  perform(task: Task): ops.Result {
    const { running } = task;
    if (running.op === ops.now) return this.clock.now;
    if ((running.op.kind === "tryLock" || isTimed(running.op)) && this.mutexes.obstacleTo(task)) {
      task.timeout.clear();
      return false;
    }
    if (running.op === ops.failedAssertion) this.failure = { thread: task.name, message: String(running.value) };
    try {
      return running.op.perform(task, running);
    } catch (error) {
      throw error instanceof BuridanError ? new BuridanError(error.problem, running.place()) : error;
    }
  }

  timeOut(): void {
    for (const { timeout } of this.blocked) timeout.noteTime(this.clock.now);
    this.reviewBlocked();
  }

  private isEnabled(task: Task): boolean {
    const { op } = task.running;
    if ((op.kind === "lock" || isTimed(op)) && this.mutexes.obstacleTo(task)) return task.timeout.isDue;
    return op.enabled?.(task, task.running) ?? true;
  }

  private block(processor: Processor, task: Task): void {
    this.dispatcher.vacate(processor, "blocked", this.clock.now);
    task.stopSpinning();
    task.timeout.start(task.running, this.clock.now, tidy);
    this.blocked.push(task);
    this.reviewBlocked();
  }

  /** Wakes the threads that can go on, and works out afresh what the others lend to whom. */
  private reviewBlocked(): void {
    if (this.blocked.length > 0) this.wakeEnabled();
    if (this.mutexes.update(this.blocked, this.clock.now)) this.dispatcher.mustDecide = true;
  }

  private wakeEnabled(): void {
    this.blocked = this.blocked.filter((task) => {
      const isEnabled = this.isEnabled(task);
      const cause = isEnabled ? undefined : (this.mutexes.obstacleTo(task) ?? task.running.op.primitive)?.name;
      if (isEnabled) this.dispatcher.admit(task, this.clock.now);
      else if (cause !== task.waitsFor) this.ledger.charge(task, this.clock.now);
      task.waitsFor = cause;
      return !isEnabled;
    });
    this.nextTimeout = firstTimeout(this.blocked);
  }
}

/** Whether its access is in vain, and nothing else happens to it or to the next processor when that ends. */
function onlySpins({ task, busyWith, busyUntil, isWanted, next }: Processor): boolean {
  return busyWith === "access" && task!.isSpinning && task!.triesInVain() && !isWanted && next?.busyUntil !== busyUntil;
}
