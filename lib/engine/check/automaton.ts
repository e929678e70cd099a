/**
 * Learns a thread's automaton as the search goes.
 *
 * A thread is a pure function of the results that it has been given. So the body
 * runs only for a pair (local state, result) that is new, and a spin loop, which
 * comes back to a local state that it has been in, closes into a cycle.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import type { Frame, Site } from "../threads/run/values.js";
import type { Instance } from "../threads/define.js";
import { addressesIn, renamed, type Address, type Renaming } from "../threads/heap/address.js";
import type { Heap } from "../threads/heap/heap.js";
import * as ops from "../threads/operations.js";
import { Freezer, type Frozen } from "../threads/run/freeze.js";
import { Thread } from "../threads/run/thread.js";
import { Births } from "./births.js";
import { identity } from "./search/system.js";
import type { Phase } from "./trace.js";

interface Status {
  phase: Phase;
  /** It is owed an entry. A lock's body that returns without entering leaves this set. */
  trying: boolean;
  pastDoorway: boolean;
  round: number;
}

/** A thread between two steps. */
export interface LocalState extends Status {
  /** What it does next. `end` if it will never do anything again. */
  request: ops.Request;
  site?: Site;
  /** Its next operation can block, and it has said with `t.idle` that it may stay blocked. */
  isIdle: boolean;
  frozen: Frozen;
  /** The objects that it has shared on its way here, which get their places as its step begins. */
  births?: Births;
  /** The objects of the heap that it points at. */
  held: Address[];
  edges: Map<unknown, LocalState>;
  /** What the thread logs on its way along an edge. That is no part of any state. */
  remarks?: Map<unknown, string[]>;
}

type Stance = Omit<LocalState, "held" | "edges" | "remarks">;

/** A thread's code, and the memory that it runs on. */
type Subject = Instance["threads"][number] & { heap: Heap; delaysWrites: boolean };

const MOST_MARKS_IN_A_ROW = 100_000;
const BYTES_PER_STATE = 500;
const IGNORED = [ops.doorway, ops.delay, ops.work, ops.sleep, ops.sleepUntil, ops.yieldProcessor, ops.preemptible];
const NOTHING: ops.Request = { op: ops.end, cell: ops.NO_CELL, value: null, extra: null };

export class Automaton {
  readonly initial: LocalState;
  readonly kindsSeen = new Set<ops.Operation["kind"]>();
  /** Some local state is idle. */
  idles = false;
  /** Set once the body has been seen to throw, for a question that does not look at failed assertions. */
  uncaught?: BuridanError;
  bytes = 0;
  /** What the body logs before its first step. */
  opening: string[] = [];
  readonly thread: Subject;
  /** Undefined for a program's thread. */
  readonly rounds?: number;
  private readonly freezer = new Freezer();
  private readonly known = new Map<string, LocalState>();
  /** Two operations can be of one kind, so a state's key has the operation's own number. */
  private readonly opNumbers = new Map<ops.Operation, number>();

  constructor(thread: Subject, rounds: number | undefined) {
    this.thread = thread;
    this.rounds = rounds;
    this.initial = this.begin({ phase: rounds ? "outside" : "trying", trying: !rounds, pastDoorway: false, round: 0 });
  }

  next(local: LocalState, result: ops.Result): LocalState {
    const key = identity(result);
    if (!local.edges.has(key)) local.edges.set(key, this.learn(local, result));
    return local.edges.get(key)!;
  }

  /** The same state with other names for the objects. It has no births if they are being given their places. */
  renamed(local: LocalState, to: Renaming, births = local.births?.renamed(to)): LocalState {
    if (local.held.length === 0 && !local.births) return local;
    const { op, cell, value, extra } = local.request;
    const { phase, trying, pastDoorway, round, site, isIdle, frozen } = local;
    return this.stateFor({
      ...{ phase, trying, pastDoorway, round, site, isIdle },
      request: {
        op: renamed(op, to),
        cell: this.thread.heap.renamedCell(cell, to),
        value: renamed(value, to),
        extra: renamed(extra, to),
      },
      frozen: { text: frozen.text, pointers: renamed(frozen.pointers, to) },
      births: births?.isEmpty ? undefined : births,
    });
  }

  /** Gives its new objects their places. */
  delivered(local: LocalState, world: ops.World): LocalState {
    const { cell, extra: expected } = local.request;
    if (!local.births || (local.births.isLoan && world.get(cell) !== expected)) return local;
    const to = local.births.deliver(world, local.request.op.access === "write");
    return this.renamed(local, to, this.newBirths());
  }

  framesOf({ frozen, phase }: LocalState): Frame[] {
    return phase === "halted" ? [] : this.freezer.thaw(frozen).frames;
  }

  private newBirths(): Births {
    return new Births(this.thread.heap, this.thread.delaysWrites);
  }

  private learn(local: LocalState, result: ops.Result): LocalState {
    if (local.request.op.kind === "assert") return HALTED;
    const { op } = local.request;
    const passesFence = this.thread.delaysWrites && (op.access === "exclusive" || op === ops.endAtomic);
    const thread = Object.assign(this.freezer.thaw(local.frozen, passesFence), local.request);
    thread.haltsOnThrow = true;
    thread.allocator = this.newBirths();
    const { phase, trying, pastDoorway, round } = local;
    const status = { phase, trying, pastDoorway, round };
    if (phase === "outside") Object.assign(status, { phase: "trying", trying: true });
    if (thread.op === ops.enter) {
      if (phase === "inside")
        throw new BuridanError(
          "the thread is already in the critical section. Do not nest t.critical.",
          thread.place(),
        );
      Object.assign(status, { phase: "inside", trying: !this.rounds, pastDoorway: false });
    }
    if (thread.op === ops.leave) status.phase = this.rounds ? "leaving" : "trying";
    const remarks: string[] = (thread.remarks = []);
    if (result !== ops.PENDING) thread.resume(result);
    const next = this.settle(thread, status);
    if (remarks.length > 0) {
      (local.remarks ??= new Map()).set(identity(result), remarks);
      this.bytes += BYTES_PER_STATE + 2 * remarks.join().length;
    }
    return next;
  }

  private begin(status: Status): LocalState {
    const thread = new Thread();
    thread.haltsOnThrow = true;
    thread.allocator = this.newBirths();
    this.opening = thread.remarks = [];
    thread.start(this.thread.body, this.thread.args);
    return this.settle(thread, status);
  }

  /** Runs on to the next real step, which may be the first of the next round. */
  private settle(thread: Thread, status: Status): LocalState {
    for (let marks = 0; IGNORED.includes(thread.op); marks++) {
      if (marks > MOST_MARKS_IN_A_ROW) {
        throw new BuridanError(
          "this loop goes on without ever taking a step. Read the shared cell inside the loop.",
          thread.place(),
        );
      }
      this.kindsSeen.add(thread.op.kind);
      if (thread.op === ops.doorway && status.phase !== "inside" && status.phase !== "leaving")
        status.pastDoorway = true;
      thread.resume(undefined);
    }
    if (thread.op === ops.now) throw new BuridanError(ops.NO_CLOCK, thread.place());
    if (thread.op !== ops.end || status.phase === "outside") return this.intern(thread, status);
    const trying = status.trying && this.rounds !== undefined;
    const round = this.rounds === Infinity ? 0 : status.round + 1;
    if (round < (this.rounds ?? 0)) return this.begin({ phase: "outside", trying, pastDoorway: false, round });
    return this.intern(thread, { phase: "finished", trying, pastDoorway: false, round });
  }

  private intern(thread: Thread, status: Status): LocalState {
    const { op, cell, value, extra } = thread;
    const births = thread.allocator as Births;
    this.kindsSeen.add(op.kind);
    if (op === ops.uncaught) this.uncaught ??= thread.uncaughtError();
    this.idles ||= thread.idleDepth > 0;
    return this.stateFor({
      ...status,
      request: { op, cell, value, extra },
      site: thread.site(),
      isIdle: thread.idleDepth > 0 && op.enabled !== undefined && this.rounds === undefined,
      frozen: this.freezer.freeze(thread),
      births: births.isEmpty || op === ops.end ? undefined : births,
    });
  }

  private stateFor(stance: Stance): LocalState {
    const { phase, trying, pastDoorway, round, request, frozen, births } = stance;
    const { op, cell, value, extra } = request;
    if (!this.opNumbers.has(op)) this.opNumbers.set(op, this.opNumbers.size);
    const facts = [phase, trying, pastDoorway, round, this.opNumbers.get(op), cell, value, extra, ...frozen.pointers];
    const key = `${identity(births ? [facts, births.contents] : facts)}${frozen.text}`;
    if (!this.known.has(key)) {
      this.known.set(key, { ...stance, held: this.thread.heap.isUsed ? this.heldIn(stance) : [], edges: new Map() });
      this.bytes += BYTES_PER_STATE + 2 * key.length;
    }
    return this.known.get(key)!;
  }

  private heldIn({ request: { op, cell, value, extra }, frozen, births }: Stance): Address[] {
    const owner = this.thread.heap.ownerOf(cell)?.object;
    const all = [...addressesIn([...frozen.pointers, op, owner, value, extra]), ...(births?.pointers ?? [])];
    return [...new Set(all)].filter(({ index }) => index >= 0);
  }
}

/** Ask only once `next` has been asked. */
export function remarksAfter(local: LocalState, result: ops.Result): string[] | undefined {
  return local.remarks?.get(identity(result));
}

/** A thread that has stopped for good, and whose last writes are still to come. */
export function halted(writes: ops.Request[]): LocalState {
  const [request = NOTHING, ...rest] = writes;
  const local: LocalState = {
    phase: "halted",
    trying: false,
    pastDoorway: false,
    round: 0,
    request,
    isIdle: false,
    frozen: { text: "", pointers: [] },
    held: [],
    edges: new Map(),
  };
  if (writes.length > 0) local.edges.set(undefined, halted(rest)).set(ops.PENDING, local);
  return local;
}

const HALTED = halted([]);
