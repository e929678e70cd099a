/**
 * The threads that wait on one condition, whether that is a monitor's or a mutex's.
 * @module
 */
import type { Operation, Request, World } from "../operations.js";
import type { Home } from "./primitive.js";
import { timed } from "./timed.js";
import { WaitQueue } from "./wait-queue.js";

export class ConditionQueue extends WaitQueue {
  private readonly name: string;

  constructor(home: Home, name: string) {
    super(home);
    this.name = name;
  }

  /** Wakes one waiter, if there is one. `effect` is how a trace leads up to its name. */
  signal(world: World, effect = "which wakes"): number | undefined {
    const waiter = this.wakeNext(world);
    world.say?.(
      `signals ${this.name}, ${waiter === undefined ? "but nobody waits" : `${effect} ${this.names[waiter]}`}`,
    );
    return waiter;
  }

  giveUp(world: World): false {
    this.remove(world);
    world.say?.(`runs out of time on ${this.name}`);
    return false;
  }
}

/** A waiter can run out of time only until a signal finds it, so that no signal is wasted. */
export const timedWaitOn = (wait: Operation, queueOf: (request: Request) => ConditionQueue): Operation =>
  timed(wait, {
    isOpen: (world, request) => queueOf(request).has(world),
    giveUp: (world, request) => queueOf(request).giveUp(world),
  });
