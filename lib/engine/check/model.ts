/**
 * A lock or a program in its setting, as a system that can be searched or stepped.
 * Its actors are the threads, then their store buffers, then the faults.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { OverLimit, within } from "../../core/limits.js";
import type { Site } from "../threads/run/values.js";
import { instantiate, type Definition } from "../threads/define.js";
import { openFunction } from "../threads/heap/accesses.js";
import { addressesIn, renamed, type Address, type Renaming } from "../threads/heap/address.js";
import type { Heap } from "../threads/heap/heap.js";
import type { Layout } from "../threads/layout.js";
import * as ops from "../threads/operations.js";
import { refuseDictionary } from "../threads/run/dictionaries.js";
import { inspectShared } from "../threads/slips/inspect.js";
import { placeOf, tryToLocate } from "../threads/sources.js";
import type { Nursery } from "../threads/sync/nursery.js";
import type { Cells, Deed, Primitive } from "../threads/sync/primitive.js";
import type { Actor, Event, Reader } from "./actors.js";
import { Automaton, remarksAfter, type LocalState } from "./automaton.js";
import { drains, faults, type Surroundings } from "./environment.js";
import type { Pointing } from "./links.js";
import { Hardware, type Memory } from "./memory.js";
import { DEFAULT_SECONDS, MOST_ACTORS, type Budget } from "./search/search.js";
import type { StateSet } from "./search/state-set.js";
import {
  COLLIDES,
  ENTERS,
  FAILS_ASSERTION,
  OPTIONAL,
  PROGRESS,
  type Slots,
  type Symmetry,
  type System,
} from "./search/system.js";
import { boundsOf, LARGEST_BUFFER, type Bounds, type Setting } from "./setting.js";
import { HeapTidier } from "./tidy.js";
import type { StepKind } from "./trace.js";

export type { Event, Reader };

/** Where a thread's move leaves it, and what it did on the way. */
interface Outcome {
  next: LocalState;
  text: string;
  deeds: Deed[];
  remarks?: string[];
}

const MOST_ACCESSES_IN_ATOMIC = 10_000;
const PLAIN_BOUNDS = ["threads", "rounds", "memory"];

export class Model implements System<Event>, Surroundings, Pointing {
  readonly definition: Definition;
  readonly bounds: Bounds;
  readonly isLock: boolean;
  readonly layout: Layout;
  readonly nursery?: Nursery;
  readonly hardware: Hardware;
  readonly threads: string[];
  readonly automata: Automaton[];
  readonly initial: unknown[];
  readonly actors: string[];
  /** The slots that follow the hardware's: how many are inside, how many have crashed, and each thread's local state. */
  readonly insideSlot: number;
  readonly crashedSlot: number;
  readonly firstLocalSlot: number;
  /** Only a model that `inTeams` has made has one. */
  readonly symmetry?: Symmetry;
  private readonly setting: Setting;
  private readonly others: Actor[];
  private readonly interrupts?: Primitive;

  constructor(definition: Definition, setting: Setting & Budget, bufferSize = setting.bufferSize) {
    this.setting = setting;
    this.bounds = boundsOf(definition, { ...setting, bufferSize });
    this.isLock = definition.kind === "buridan/lock";
    const shared = tryToLocate(definition.shared, "shared");
    if (shared) inspectShared(shared);
    const { layout, listings, threads, nursery } = instantiate(definition, this.bounds.threads);
    this.definition = listings === definition.listings ? definition : { ...definition, listings };
    this.layout = layout;
    this.nursery = nursery;
    this.interrupts = layout.primitives.find((primitive) => primitive.suspender);
    this.hardware = new Hardware(layout, this.bounds);
    this.threads = threads.map(({ name }) => name);
    // The cells that the heap gains come after the model's own slots, and one more for an observer.
    layout.skipTo(this.hardware.initial.length + 2 + threads.length + 1);
    const memory = { heap: layout.heap, delaysWrites: this.bounds.memory === "pso" };
    const rounds = this.isLock ? (this.bounds.rounds ?? Infinity) : undefined;
    // Each thread runs up to its first step here, before any search is there to mind the time.
    this.automata = within(setting.maxSeconds ?? DEFAULT_SECONDS, () =>
      threads.map((one) => new Automaton({ ...one, ...memory }, rounds)),
    );
    [this.insideSlot, this.crashedSlot, this.firstLocalSlot] = [0, 1, 2].map(
      (offset) => this.hardware.initial.length + offset,
    );
    this.initial = [...this.hardware.initial, 0, 0, ...this.automata.map(({ initial }) => initial)];
    this.others = [...drains(this), ...faults(this)];
    this.actors = [...this.threads, ...this.others.map(({ name }) => name)];
    if (this.actors.length > MOST_ACTORS)
      throw new BuridanError(`This setting has over ${MOST_ACTORS} buffers and faults. Use fewer cells.`);
    if (this.isLock && this.automata.every(({ initial }) => initial.request.op === ops.end)) {
      const [{ source, node }] = definition.listings;
      throw new BuridanError(
        "the lock's body takes no step. Write a prologue, t.critical() and an epilogue.",
        placeOf(source, node),
      );
    }
  }

  get bytes(): number {
    return [...new Set(this.automata)].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Only threads move, on a memory with no buffers and no faults, and none interrupts another. */
  get isPlain(): boolean {
    const { bounds } = this;
    return bounds.memory === "sc" && Object.keys(bounds).every((key) => PLAIN_BOUNDS.includes(key)) && !this.interrupts;
  }

  /** A write has had to wait for room in a store buffer whose size the reader did not choose. */
  get isCramped(): boolean {
    return this.hardware.hasOverflowed && this.setting.bufferSize === undefined;
  }

  /** If it is cramped, the same model with buffers of twice the size, as long as that is allowed. */
  roomier(): Model | undefined {
    const size = 2 * this.bounds.bufferSize!;
    return this.isCramped && size <= LARGEST_BUFFER ? new Model(this.definition, this.setting, size) : undefined;
  }

  move(actor: number, slots: Slots): Event | undefined {
    return actor < this.threads.length
      ? this.stepThread(actor, slots)
      : this.others[actor - this.threads.length].move(slots);
  }

  get heap(): Heap {
    return this.layout.heap;
  }

  tidierFor(states: StateSet): HeapTidier {
    return new HeapTidier(this, states);
  }

  pointersIn(slot: number, value: unknown): Address[] {
    if (this.automata[slot - this.firstLocalSlot]) return (value as LocalState).held;
    if (!this.hardware.isBuffer(slot)) return addressesIn(value);
    return addressesIn(
      (value as unknown[]).map((one, at) => (at % 2 ? one : this.heap.ownerOf(one as number)?.object)),
    );
  }

  renamed(slot: number, value: unknown, to: Renaming): unknown {
    const automaton = this.automata[slot - this.firstLocalSlot];
    if (automaton) return automaton.renamed(value as LocalState, to);
    if (!this.hardware.isBuffer(slot)) return renamed(value, to);
    return (value as unknown[]).map((one, at) =>
      at % 2 ? renamed(one, to) : this.heap.renamedCell(one as number, to),
    );
  }

  local(thread: number, read: Reader): LocalState {
    return read(this.firstLocalSlot + thread) as LocalState;
  }

  /** Every thread has finished, or is blocked where it is meant to be, and every write has arrived. */
  isFinished(read: Reader): boolean {
    for (let thread = 0; thread < this.threads.length; thread++) {
      const { phase, isIdle } = this.local(thread, read);
      const isDone = phase === "finished" || (isIdle && this.isBlocked(thread, read));
      if (!isDone || this.hardware.unfinished(thread, { get: read }).length > 0) return false;
    }
    return true;
  }

  /** Its next operation is waiting for another thread. */
  isBlocked(thread: number, read: Reader): boolean {
    const local = this.local(thread, read);
    if (!local.request.op.enabled) return false;
    const trial = new Map<number, unknown>();
    const slots = {
      get: (slot) => trial.get(slot) ?? read(slot),
      set: (slot, value) => void trial.set(slot, value),
    } as Slots;
    const memory = this.hardware.memoryFor(thread, slots);
    const { request, phase } = this.automata[thread].delivered(local, memory);
    return phase !== "outside" && request.op.enabled?.(memory, request) === false;
  }

  /** The handler that has interrupted it and not yet returned. */
  suspender(thread: number, read: Reader): number | undefined {
    return this.interrupts?.suspender!({ get: read } as Cells, thread);
  }

  private stepThread(thread: number, slots: Slots): Event | undefined {
    if (this.suspender(thread, slots.get) !== undefined) return undefined;
    const waiting = this.local(thread, slots.get);
    const memory = this.hardware.memoryFor(thread, slots);
    if (this.requestOf(waiting).op === ops.end || !memory.admits(this.requestOf(waiting))) return undefined;
    if (waiting.births) atSite(waiting.site, () => this.hardware.requireHeap());
    const local = this.automata[thread].delivered(waiting, memory);
    const request = this.requestOf(local);
    const { op } = request;
    if (op.enabled?.(memory, request) === false) return undefined;
    if (this.bounds.memory !== "sc" || this.bounds.overlap)
      atSite(local.site, () => refuseDictionary(op, "a weak memory"));

    let outcome =
      op === ops.atomic ? this.runAtomic(thread, local, memory) : this.perform(thread, local, request, memory);
    if (!outcome) return undefined;
    for (let opened = 0; outcome.next.request.op === openFunction; opened++)
      outcome = this.open(thread, outcome, memory, opened);
    slots.set(this.firstLocalSlot + thread, outcome.next);

    let flags = local.phase === "outside" ? OPTIONAL : 0;
    if (op === ops.enter) flags |= ENTERS | PROGRESS | (slots.get(this.insideSlot) ? COLLIDES : 0);
    if (!this.isLock && outcome.deeds.some((deed) => deed.op.kind === "progress")) flags |= PROGRESS;
    if (outcome.next.phase === "halted" && local.phase !== "halted") flags |= FAILS_ASSERTION;
    this.countInside(slots, local, outcome.next);
    const isBuffered = op.kind === "write" && this.bounds.memory !== "sc";
    const deed = isBuffered ? outcome.text.replace("writes", "buffers") : outcome.text;
    const text = local.phase === "halted" ? `is cleared: ${deed}` : deed;
    const cell = this.layout.names[request.cell];
    const { deeds, remarks } = outcome;
    return { flags, kind: op.kind as StepKind, text, thread, cell, site: local.site, deeds, remarks };
  }

  countInside(slots: Slots, before: LocalState, after: LocalState): void {
    const change = Number(after.phase === "inside") - Number(before.phase === "inside");
    if (change !== 0) slots.set(this.insideSlot, (slots.get(this.insideSlot) as number) + change);
  }

  private requestOf(local: LocalState): ops.Request {
    return this.needsStart(local) ? { ...local.request, op: ops.start, cell: ops.NO_CELL } : local.request;
  }

  /** To call a shared function is no step, so it goes with the step before. */
  private open(thread: number, before: Outcome, memory: Memory, opened: number): Outcome {
    const local = this.automata[thread].delivered(before.next, memory);
    if (opened >= MOST_ACCESSES_IN_ATOMIC) {
      atSite(local.site, () => {
        throw new BuridanError("this loop goes on without ever taking a step. Read the shared cell inside the loop.");
      });
    }
    const { next, remarks = [] } = this.perform(thread, local, local.request, memory);
    return { ...before, next, remarks: [...(before.remarks ?? []), ...remarks] };
  }

  /**
   * Starting a round is normally folded into the round's first step, which saves states.
   * If that step may never happen, starting is a step of its own: the thread is then trying, and can be seen to starve.
   */
  private needsStart({ phase, request: { op } }: LocalState): boolean {
    if (phase !== "outside") return false;
    const { cellFailure } = this.bounds;
    const memoryMayHang = cellFailure !== undefined && cellFailure.stuckAt === undefined;
    return op === ops.end || (op.enabled !== undefined && !op.queues) || memoryMayHang;
  }

  private perform(thread: number, local: LocalState, request: ops.Request, world: ops.World): Outcome {
    const { op } = request;
    let said: string | undefined;
    world.say = (text) => (said = text);
    const result = atSite(local.site, () => op.perform(world, request));
    const text = said ?? op.describe(this.layout.names[request.cell] ?? "", request, result);
    const next = this.automata[thread].next(local, result);
    return { next, text, deeds: [{ thread, op, value: request.value, result }], remarks: remarksAfter(local, result) };
  }

  /** One move of many accesses, which go straight to memory. */
  private runAtomic(thread: number, from: LocalState, memory: Memory): Outcome | undefined {
    const automaton = this.automata[thread];
    const direct: ops.World = Object.assign(Object.create(memory), { read: memory.get, write: memory.set });
    const done: Outcome[] = [];
    let local = automaton.delivered(automaton.next(from, undefined), direct);
    while (local.request.op !== ops.endAtomic && local.phase !== "halted") {
      if (memory.isSilent(local.request.cell)) return undefined;
      if (done.length >= MOST_ACCESSES_IN_ATOMIC) {
        atSite(local.site, () => {
          throw new BuridanError(
            "this atomic block does not end, and no other thread can run until it does. Wait outside it.",
          );
        });
      }
      done.push(this.perform(thread, local, local.request, direct));
      local = automaton.delivered(done.at(-1)!.next, direct);
    }
    const texts = done.map(({ text }) => text).filter(Boolean);
    const shown = texts.length > 6 ? [...texts.slice(0, 5), `${texts.length - 5} more`] : texts;
    return {
      next: local.phase === "halted" ? local : automaton.next(local, undefined),
      text: `atomically ${shown.join(", ") || "does nothing"}`,
      deeds: done.flatMap(({ deeds }) => deeds),
      remarks: [
        remarksAfter(from, undefined),
        ...done.map(({ remarks }) => remarks),
        remarksAfter(local, undefined),
      ].flatMap((some) => some ?? []),
    };
  }
}

function atSite<T>(site: Site | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof BuridanError && !(error instanceof OverLimit) && site
      ? new BuridanError(error.problem, placeOf(site.listing.source, site.node))
      : error;
  }
}
