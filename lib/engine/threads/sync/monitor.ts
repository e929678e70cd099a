/**
 * A monitor: a room that holds one thread, with a side room for each condition to wait in.
 *
 * A consumer finds the buffer empty and waits, which lets a producer in. The producer
 * signals, and now two threads have a claim on the room. The discipline settles it:
 *
 * - signal and continue (Mesa, Java, pthreads): the signaller stays. The waiter competes with newcomers to get back in.
 * - signal and urgent wait (Hoare): the waiter takes over. The signaller is next, ahead of newcomers.
 * - signal and wait: the waiter takes over. The signaller queues behind the newcomers.
 * - signal and exit (Brinch Hansen): the waiter takes over. The signaller has left.
 *
 * Nothing ties a cell to it: a thread outside can still touch what it guards.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { didYouMean } from "../../../core/nearest.js";
import { aBoolean, aString, checkNoMore, checkOptions, listOf, oneOf, quote } from "../../../core/options.js";
import type { ThreadCell } from "../alike.js";
import { compileLibraryCode } from "../compile/functions.js";
import { PENDING, type Operation, type Request, type Result, type World } from "../operations.js";
import { intrinsic, type Callable } from "../run/values.js";
import { ConditionQueue, timedWaitOn } from "./condition-queue.js";
import { blueprint, Primitive, type Cells, type Home } from "./primitive.js";
import { timeFor } from "./timed.js";
import { Reentries, ThreadList, WaitQueue } from "./wait-queue.js";

const DISCIPLINES = ["signal and continue", "signal and urgent wait", "signal and wait", "signal and exit"] as const;
export type Discipline = (typeof DISCIPLINES)[number];

export interface Monitor<Condition extends string = string> {
  /** Blocks until this thread is the one inside. */
  enter(): void;
  leave(): void;
  /** Enters, runs `block`, and leaves however that ends. */
  synchronized<T>(block: () => T): T;
  /** Leaves and sleeps, in one step. When it returns, the thread is inside again. */
  wait(condition?: Condition): void;
  /** Sleeps for at most `time`, and says false if that ran out. Either way the thread is inside again. */
  wait(condition: Condition, time: number): boolean;
  wait(time: number): boolean;
  /** Wakes the thread that has waited longest. If none waits, the signal is lost. */
  signal(condition?: Condition): void;
  /** Wakes every waiter. Only under signal and continue. */
  broadcast(condition?: Condition): void;
  hasWaiters(condition?: Condition): boolean;
  /** For invariants: the name of the thread inside. A thread cannot read it. */
  readonly holder: string | null;
  /** For invariants: the names of the threads that wait on each condition, oldest first. */
  readonly waiting: Readonly<Record<Condition, readonly string[]>>;
}

export interface MonitorOptions<Condition extends string = string> {
  /** The default is one, called "changed". If there is only one, calls may leave its name out, as in Java. */
  conditions?: readonly Condition[];
  /** The default is "signal and continue". */
  discipline?: Discipline;
  /** A waiter may wake with no signal, as POSIX and Java allow. Only under signal and continue. */
  spurious?: boolean;
  /** The thread inside may enter again, as in Java, and must then leave as often. A wait lets go of all its entries. */
  reentrant?: boolean;
}

/** A monitor for `shared`, as in `monitor({ conditions: ["notFull", "notEmpty"] })`. */
export function monitor<const Condition extends string>(
  options: MonitorOptions<Condition> = {},
  ...extra: never[]
): Monitor<Condition> {
  checkNoMore("monitor(options)", extra);
  const rules = {
    conditions: listOf(aString),
    discipline: oneOf(...DISCIPLINES),
    spurious: aBoolean,
    reentrant: aBoolean,
  };
  checkOptions("monitor", options, rules);
  const { conditions = ["changed"], discipline = "signal and continue", spurious = false, reentrant = false } = options;
  if (spurious && discipline !== "signal and continue") {
    throw new BuridanError(
      `Under "${discipline}" a waiter wakes only when it is handed the monitor. Leave out spurious, or the discipline.`,
    );
  }
  if (reentrant && discipline === "signal and exit") {
    throw new BuridanError(
      'Under "signal and exit" a signal would take a thread out of its outer calls too. Leave out reentrant, or the discipline.',
    );
  }
  return blueprint(
    (home) => new SharedMonitor(home, { conditions, discipline, spurious, reentrant }),
    ["monitor", options],
  );
}

/** A thread that has run out of time comes back in by the door, like any newcomer. */
const waitInTime = compileLibraryCode(
  "function (op, condition, time) { if (ask(this, op, condition, time)) return true; this.enter(); return false; }",
  {
    ask: intrinsic((thread, [monitor, op, condition, time]) =>
      thread.request(op as Operation, (monitor as Primitive).cell, condition as string, time as number),
    ),
  },
);

const runInside = compileLibraryCode(
  "function (block) { this.enter(); try { return block(); } finally { this.leave(); } }",
);

class SharedMonitor extends Primitive {
  readonly noun = "monitor";
  readonly methods: Record<string, Callable>;
  private readonly discipline: Discipline;
  private readonly spurious: boolean;
  private readonly entry: WaitQueue;
  private readonly urgent: WaitQueue;
  private readonly conditions: Map<unknown, ConditionQueue>;
  /** Waiters that will wake by themselves unless a signal comes first. Choosing them as they wait keeps a lost wake-up a deadlock. */
  private readonly restless: ThreadList;
  /** Those that signal and exit has taken out. Their `leave` does nothing, so one body suits every discipline. */
  private readonly exited: ThreadList;
  /** A waiter's stay in here, so it comes back as deep as it was. */
  private readonly reentries?: Reentries;

  constructor(home: Home, { conditions, discipline, spurious, reentrant }: Required<MonitorOptions>) {
    super(home, null);
    this.discipline = discipline;
    this.spurious = spurious;
    this.entry = new WaitQueue(home);
    this.urgent = new WaitQueue(home);
    this.conditions = new Map(conditions.map((name) => [name, new ConditionQueue(home, name)]));
    this.restless = new ThreadList(home);
    this.exited = new ThreadList(home);
    this.reentries = reentrant ? new Reentries(home) : undefined;
    this.methods = { ...this.doorMethods(), ...this.conditionMethods() };
  }

  private doorMethods(): Record<string, Callable> {
    const enter = this.operation({
      kind: "enterMonitor",
      queues: true,
      enabled: (world) => !this.entry.has(world),
      perform: (world) => (this.entry.resumes(world) ? undefined : this.enter(world)),
      describe: (name, _request, result) => (result === PENDING ? `queues to enter ${name}` : `enters ${name}`),
    });
    const leave = this.operation({
      kind: "leaveMonitor",
      perform: (world) => this.leave(world),
      describe: (name) => `leaves ${name}`,
    });
    const synchronized = this.method("synchronized", (thread, [block]) => thread.call(runInside, this, [block]));
    return { enter: this.step("enter", enter), leave: this.step("leave", leave), synchronized };
  }

  private conditionMethods(): Record<string, Callable> {
    const wait = this.operation({
      kind: "waitCondition",
      queues: true,
      enabled: (world, { value }) => this.isAwake(world, this.conditions.get(value)!),
      perform: (world, { value }) => this.wait(world, value as string),
      describe: (name, { value }, result) =>
        result === PENDING ? `waits on ${value}, leaving ${name}` : `is back inside ${name}`,
    });
    const signallerWaits = this.discipline === "signal and urgent wait" || this.discipline === "signal and wait";
    const signal = this.operation({
      kind: "signalCondition",
      ...(signallerWaits && { queues: true, enabled: (world) => !this.entry.has(world) && !this.urgent.has(world) }),
      perform: (world, { value }) => this.signal(world, value as string),
      describe: (name) => `is back inside ${name}`,
    });
    const broadcast = this.operation({
      kind: "broadcast",
      perform: (world, { value }) => this.broadcast(world, value as string),
      describe: (_name, { value }) => `wakes all who wait on ${value}`,
    });
    const hasWaiters = this.operation({
      kind: "hasWaiters",
      perform: (world, { value }) => this.queueFor(world, value as string, "asks about").threads(world).length > 0,
      describe: (_name, { value }, some) => `finds ${some ? "someone" : "nobody"} waiting on ${value}`,
    });
    const others = Object.entries({ signal, broadcast, hasWaiters }).map(([name, op]) => [
      name,
      this.method(name, (thread, [condition]) => thread.request(op, this.cell, this.known(condition))),
    ]);
    return { wait: this.waitMethod(wait), ...Object.fromEntries(others) };
  }

  private waitMethod(wait: Operation): Callable {
    const inTime = timedWaitOn(wait, ({ value }) => this.conditions.get(value)!);
    return this.method(
      "wait",
      (thread, args) => {
        const [condition, ...time] = args.length === 1 && typeof args[0] === "number" ? [undefined, ...args] : args;
        if (time.length === 0) return thread.request(wait, this.cell, this.known(condition));
        return thread.call(waitInTime, this, [inTime, this.known(condition), timeFor(`${this.path}.wait`, time[0])]);
      },
      2,
    );
  }

  private known(condition: unknown): string {
    if (this.conditions.has(condition)) return condition as string;
    const names = [...this.conditions.keys()] as string[];
    if (condition === undefined && names.length === 1) return names[0];
    const known = names.map(quote).join(", ") || "none";
    if (condition === undefined) throw new BuridanError(`name the condition of ${this.path} here. It has ${known}.`);
    throw new BuridanError(
      `${this.path} has no condition ${quote(condition)}. It has ${known}: list each in monitor({ conditions: […] }).` +
        didYouMean(String(condition), names),
    );
  }

  private holder(cells: Cells): number | undefined {
    return this.layout.threadCalled(cells.get(this.cell));
  }

  private handTo(world: World, thread: number | undefined): void {
    world.set(this.cell, thread === undefined ? null : this.nameOf(thread));
  }

  private release(world: World): void {
    this.handTo(world, this.urgent.wakeNext(world) ?? this.entry.wakeNext(world));
  }

  private enter(world: World): Result {
    const holder = this.holder(world);
    if (holder === world.thread && this.reentries) {
      this.reentries.add(world, this.name);
      return void world.say?.(`enters ${this.name} again`);
    }
    if (holder === world.thread) {
      throw new BuridanError(
        `${this.nameOf(holder)} enters ${this.name} while already inside, and would wait for itself. Leave it first, or use monitor({ reentrant: true }).`,
      );
    }
    this.exited.remove(world, world.thread);
    return holder === undefined ? void this.handTo(world, world.thread) : this.entry.join(world);
  }

  private leave(world: World): undefined {
    if (this.exited.remove(world, world.thread)) return void world.say?.(`has already left ${this.name}`);
    this.requireInside(world, `leaves ${this.name}`);
    if (this.reentries?.remove(world, world.thread))
      return void world.say?.(`leaves ${this.name} once, and is still inside`);
    this.release(world);
  }

  private isAwake(world: World, queue: WaitQueue): boolean {
    return queue.has(world) ? this.restless.threads(world).includes(world.thread) : !this.entry.has(world);
  }

  private wait(world: World, condition: string): Result {
    const queue = this.conditions.get(condition)!;
    if (this.entry.resumes(world)) return undefined;
    if (queue.resumes(world))
      return this.discipline === "signal and continue" ? this.comeBack(world, "wakes") : undefined;
    if (queue.remove(world)) return this.comeBack(world, "wakes with no signal");

    this.requireInside(world, `waits on ${condition}`);
    if (this.spurious && world.choose(2) === 1) this.restless.include(world, world.thread);
    this.release(world);
    return queue.join(world);
  }

  private comeBack(world: World, how: string): Result {
    this.restless.remove(world, world.thread);
    const result = this.enter(world);
    world.say?.(`${how}, and ${result === PENDING ? "queues to re-enter" : "re-enters"} ${this.name}`);
    return result;
  }

  private signal(world: World, condition: string): Result {
    if (this.urgent.resumes(world) || this.entry.resumes(world)) return undefined;
    const effect = this.discipline === "signal and continue" ? undefined : `and hands ${this.name} to`;
    const waiter = this.queueFor(world, condition, "signals").signal(world, effect);

    if (this.discipline === "signal and exit") {
      this.exited.include(world, world.thread);
      return void (waiter === undefined ? this.release(world) : this.handTo(world, waiter));
    }
    if (this.discipline === "signal and continue" || waiter === undefined) return undefined;
    this.handTo(world, waiter);
    return (this.discipline === "signal and urgent wait" ? this.urgent : this.entry).join(world);
  }

  private broadcast(world: World, condition: string): undefined {
    if (this.discipline !== "signal and continue") {
      throw new BuridanError(
        `under "${this.discipline}" a signal hands the monitor over, and only one thread can have it. ` +
          "In place of broadcast, let each woken thread signal the next.",
      );
    }
    this.queueFor(world, condition, "broadcasts").wakeAll(world);
  }

  private queueFor(world: World, condition: string, verb: string): ConditionQueue {
    this.requireInside(world, `${verb} ${condition}`);
    return this.conditions.get(condition)!;
  }

  private requireInside(world: World, deed: string): void {
    if (this.holder(world) === world.thread) return;
    const remedy = this.exited.threads(world).includes(world.thread)
      ? 'Under "signal and exit" a signal is the last thing that a thread does inside.'
      : `Call ${this.path}.enter() first.`;
    throw new BuridanError(`${this.nameOf(world.thread)} ${deed} while outside the monitor. ${remedy}`);
  }

  override threadCells(): ThreadCell[] {
    const queues = [this.entry, this.urgent, ...this.conditions.values()].flatMap((queue) => queue.threadCells());
    const sets = [this.restless, this.exited, this.reentries].flatMap((list) => list?.asSet() ?? []);
    return [{ cell: this.cell, holds: "name" }, ...queues, ...sets];
  }

  observe(cells: Cells): Record<string, unknown> {
    const waiting = [...this.conditions].map(([name, queue]) => [name, queue.waiting(cells)]);
    return { holder: cells.get(this.cell), waiting: Object.fromEntries(waiting) };
  }

  show(cells: Cells): string[] {
    return [
      String(cells.get(this.cell) ?? "free") + (this.reentries?.show(cells, this.holder(cells)) ?? ""),
      ...this.urgent.show(cells, "urgent"),
      ...this.entry.show(cells, "entry"),
      ...[...this.conditions].flatMap(([name, queue]) => queue.show(cells, name as string)),
    ];
  }

  override holders(cells: Cells): number[] {
    const holder = this.holder(cells);
    return holder === undefined ? [] : [holder];
  }

  override awaited(cells: Cells, { value }: Request, thread: number): string | undefined {
    const isOnCondition = this.conditions.get(value)?.threads(cells).includes(thread);
    return isOnCondition ? `a signal on ${this.name}.${value}` : undefined;
  }
}
