/**
 * One running thread: a stack of frames that runs until it needs the world.
 *
 * After `start` or `resume` the thread is itself a `Request`, which says what
 * it wants next. The engine performs that when it pleases, and resumes it.
 * @module
 */
import { BuridanError, type Place } from "../../../core/errors.js";
import { quote } from "../../../core/options.js";
import { count } from "../../../core/words.js";
import { tellApart } from "../alike.js";
import { Group, indexOf, List, SharedFunction } from "../group.js";
import { writeItem, writeLength } from "../heap/accesses.js";
import { addressOf } from "../heap/address.js";
import { isStorable, publish, type Allocator, type Moved } from "../heap/publish.js";
import {
  end,
  enter,
  exchange,
  isScalar,
  leave,
  NO_CELL,
  read,
  uncaught,
  write,
  type Operation,
  type Request,
  type Value,
} from "../operations.js";
import { placeOf } from "../sources.js";
import { hasMember, SYNTAX } from "./built-ins.js";
import type { Cursor } from "./cursors.js";
import { deleteKey, isDictionary, withKey } from "./dictionaries.js";
import { Accessor } from "./instances.js";
import { borrowedMethod, cellIn, inheritedBy, isShared, localMember, sharedMethod, writableLocal } from "./members.js";
import {
  INTRINSIC,
  PARTS,
  PAUSE,
  running,
  SIGNATURE,
  type Callable,
  type ClosureParts,
  type Frame,
  type Runner,
  type Signature,
  type Site,
} from "./values.js";

const MOST_TURNS_WITHOUT_A_STEP = 10_000_000;
const DEEPEST_CALL = 5_000;

/** The value of an `enter` with no work behind it. The request itself says what follows, so the call needs no frame. */
export const LEAVES_NEXT = "leaves next";

export class Thread implements Request, Runner {
  op: Operation = end;
  cell = NO_CELL;
  value: Value = null;
  extra: Value = null;
  /** Undefined in an engine that has no heap. */
  allocator: Allocator | undefined = undefined;

  frames: Frame[] = [];
  atomicDepth = 0;
  idleDepth = 0;
  hasEntered = false;
  isSettingUp = false;
  isGlancing = false;
  /** Whether a throw that nothing catches is its last step, which a trace can show. Otherwise that is an error. */
  haltsOnThrow = false;
  remarks: string[] | undefined = undefined;
  /** What was thrown, on its way to a `catch`. */
  caught: unknown;
  /** What the outermost function returned. */
  returned: unknown;

  private turns = 0;
  private spun = false;
  /** Whether the result `spinsOn` is known to leave the thread exactly as it is. */
  private isSpinning = false;
  private spinsOn: unknown = undefined;
  private paused = false;
  private insideBuiltIn = false;

  start(body: Callable, args: unknown[]): void {
    this.hasEntered = false;
    this.push(body, body[PARTS]!, undefined, args, false);
    this.run();
  }

  resume(result: unknown): void {
    if (this.op === enter && this.value === LEAVES_NEXT) {
      this.isSpinning = false;
      return void this.request(leave);
    }
    if (this.isSpinningOn(result)) return;
    const frame = this.frames[this.frames.length - 1];
    const { pc } = frame;
    this.deliver(result);
    this.run();
    // One turn of a spin, with no call on the way, has changed nothing. So the same result would do the same again.
    const isBack = this.spun && this.turns === 1 && this.frames[this.frames.length - 1] === frame && frame.pc === pc;
    if (!isBack) return;
    this.isSpinning = true;
    this.spinsOn = result;
  }

  /** Whether its access, on finding this in the cell, is known to leave both the cell and the thread as they are. */
  triesInVain(found: unknown): boolean {
    return this.isSpinningOn(found) && (this.op === read || (this.op === exchange && this.isSpinningOn(this.value)));
  }

  private isSpinningOn(result: unknown): boolean {
    // Like Object.is, it tells 0 from -0, and it is quicker.
    return this.isSpinning && result === this.spinsOn && (result !== 0 || 1 / result === 1 / (this.spinsOn as number));
  }

  /** Where it is in the reader's own code. */
  site(): Site | undefined {
    for (let i = this.frames.length - 1; i >= 0; i--) {
      const { code, pc } = this.frames[i];
      if (code.listing) return code.sites[pc];
    }
    return undefined;
  }

  place(): Place | undefined {
    const site = this.site();
    return site && placeOf(site.listing.source, site.node);
  }

  /** For a thread whose request is `uncaught`. */
  uncaughtError(): BuridanError {
    return new BuridanError(`the thread throws ${this.value}. Catch it, or fix its cause.`, this.place());
  }

  // Compiled code calls the methods from here on.

  request(op: Operation, cell = NO_CELL, value: Value = null, extra: Value = null): typeof PAUSE {
    if (this.insideBuiltIn || this.atomicDepth > 0) this.checkMayPause(op);
    this.op = op;
    this.cell = cell;
    this.value = value;
    this.extra = extra;
    this.paused = true;
    return PAUSE;
  }

  hand(op: Operation, cell: number, value: unknown, ...more: unknown[]): typeof PAUSE {
    const extra = more.length > 0 ? more[0] : null;
    // Interchangeable threads share one `t` and one body, which a pointer to either would give away.
    if (!isScalar(value) || !isScalar(extra)) tellApart();
    this.request(op, cell);
    if (isStorable(value) && isStorable(extra)) [this.value, this.extra] = [value, extra];
    else [this.value, this.extra] = this.share([value, extra]);
    return PAUSE;
  }

  share(values: unknown[], moved?: Moved): Value[] {
    if (!this.allocator)
      throw new BuridanError(
        "this shares an object, and there is no heap here, as on real threads. Use check or simulate.",
      );
    if (this.insideBuiltIn) this.checkMayPause(write);
    tellApart();
    // What it makes differs each time, so this turn is no spin.
    this.turns++;
    const shared = publish(this.allocator, this.frames, values, moved);
    this.allocator.rest?.(shared);
    return shared;
  }

  get(from: unknown, key: unknown): unknown {
    if (from instanceof Group) return this.fetch(from, key, from.members[key as string]);
    return localMember(from, key, (from as Record<string, unknown>)[key as string]);
  }

  /** `value` is what JavaScript finds under the key, in something that is not shared memory. */
  member(from: unknown, key: unknown, value: unknown): unknown {
    return localMember(from, key, value);
  }

  has(owner: unknown, key: unknown): unknown {
    return hasMember(this, owner, key);
  }

  delete(from: unknown, key: unknown): unknown {
    if (isDictionary(from)) return this.call(SYNTAX.chained, undefined, [deleteKey, true, [from, key]]);
    return delete writableLocal(from, key)[key as string];
  }

  /** The functions that stand behind some syntax, such as `new`. */
  get syntax(): typeof SYNTAX {
    return SYNTAX;
  }

  /** `found` is what lies under the key: for a cell, its number. */
  fetch(from: Group, key: unknown, found: unknown): unknown {
    if (typeof found === "number") return this.request(read, found);
    if (found !== undefined) return found;
    const index = from instanceof List ? indexOf(key) : undefined;
    return index === undefined ? sharedMethod(from, key) : this.request(read, (from as List).item(index));
  }

  /** As `fetch`, for a write. */
  store(into: Group, key: unknown, found: unknown, value: unknown): unknown {
    if (typeof found === "number" && into.isPlain && isScalar(value)) return this.request(write, found, value);
    const accessor = found === undefined && inheritedBy(into, key);
    if (accessor instanceof Accessor && (accessor.set || !into.type))
      return this.callSetter(accessor, into, key, value);
    const cell = cellIn(into, key);
    if (!(into instanceof List)) return this.hand(write, cell, storable(into, value));
    if (key !== "length") return this.hand(writeItem, cell, value, into);
    if (indexOf(value) !== value) throw new RangeError("Invalid array length");
    if ((value as number) > 0) into.item((value as number) - 1);
    return this.request(writeLength, cell, value as number, into);
  }

  set(into: unknown, key: unknown, value: unknown): unknown {
    if (into instanceof Group) return this.store(into, key, into.members[key as string], value);
    if (isDictionary(into)) return withKey(this, into, "set", key, value);
    const accessor = (into as Record<string, unknown> | undefined)?.[key as string];
    if (!(accessor instanceof Accessor)) return (writableLocal(into, key)[key as string] = value);
    return this.callSetter(accessor, into, key, value);
  }

  private callSetter(accessor: Accessor, into: unknown, key: unknown, value: unknown): unknown {
    if (accessor.set) return this.call(accessor.set, into, [value]);
    throw new TypeError(`Cannot set ${String(key)}, which has only a getter`);
  }

  call(fn: Callable, self: unknown, args: unknown[]): unknown {
    if (typeof fn !== "function") return this.callShared(fn, self, args);
    const own = fn[INTRINSIC];
    const signature = fn[SIGNATURE];
    if (signature !== undefined && args.length > signature.most) throw tooMany(signature, args);
    if (!own && fn[PARTS]) return this.enterFunction(fn, fn[PARTS], self, args);
    if (!own && isShared(self)) return this.call(borrowedMethod(self, fn), self, args);
    const result = own ? own(this, args, self) : Reflect.apply(fn, self, args);
    if (result !== PAUSE) this.turns++;
    return result;
  }

  private callShared(fn: unknown, self: unknown, args: unknown[]): unknown {
    if (fn instanceof SharedFunction) return this.call(SYNTAX.callShared, undefined, [fn, self, args]);
    throw new TypeError(`${quote(fn)} is not a function`);
  }

  private enterFunction(fn: Callable, parts: ClosureParts, self: unknown, args: unknown[]): typeof PAUSE {
    this.turn();
    // A caller with nothing left to do is dropped, so that retrying by recursion is a finite loop.
    const caller = parts.code.listing && this.frames.at(-1);
    const ending = caller?.code.tails[caller.pc];
    const tail = ending && !hasHandler(caller!) && ending;
    if (tail) this.frames.pop();
    this.push(fn, parts, self, args, tail ? caller!.discards || tail === "discarded" : false);
    return PAUSE;
  }

  return(value: unknown): void {
    this.deliver(this.frames.pop()!.discards ? undefined : value);
  }

  /** Marks the end of a turn of a loop that only watches memory. */
  spin(): void {
    this.spun = true;
  }

  /** Counts a turn of a loop, or a call. */
  turn(): void {
    if (++this.turns < MOST_TURNS_WITHOUT_A_STEP) return;
    throw new BuridanError(
      "this loop goes on without ever taking a step, so no other thread can end it. Read the shared cell inside the loop.",
    );
  }

  callWithoutSteps(fn: Callable, self: unknown, args: unknown[]): unknown {
    const { frames, insideBuiltIn } = this;
    this.frames = [];
    this.insideBuiltIn = true;
    try {
      const result = this.call(fn, self, args);
      if (result !== PAUSE) return result;
      this.runFrames();
      return this.returned;
    } finally {
      this.frames = frames;
      this.insideBuiltIn = insideBuiltIn;
    }
  }

  private checkMayPause(op: Operation): void {
    if (this.insideBuiltIn) {
      throw new BuridanError(
        "this takes a step inside a built-in that cannot pause, such as replace. Copy the shared values to locals first.",
      );
    }
    if (op.enabled) throw new BuridanError("an atomic block cannot wait. Wait before it.");
  }

  private push(
    fn: Callable,
    { code, boxes, self: lexical }: ClosureParts,
    self: unknown,
    args: unknown[],
    discards: boolean,
  ): void {
    if (this.frames.length >= DEEPEST_CALL)
      throw new BuridanError(`calls nest more than ${DEEPEST_CALL} deep here. Use a loop.`);
    const r = new Array<unknown>(code.registers);
    r[0] = code.isArrow ? lexical : self;
    r[1] = args;
    r[2] = fn;
    for (let index = 0; index < boxes.length; index++) r[3 + index] = boxes[index];
    this.frames.push({ code, pc: 0, r, discards });
  }

  private deliver(value: unknown): void {
    if (this.frames.length === 0) return void (this.returned = value);
    const frame = this.frames[this.frames.length - 1];
    frame.r[frame.code.targets[frame.pc++]] = value;
  }

  private run(): void {
    running.thread = this;
    this.turns = 0;
    this.spun = false;
    this.isSpinning = false;
    this.paused = false;
    try {
      this.runFrames();
    } catch (error) {
      if (error instanceof BuridanError) throw error;
      this.request(uncaught, NO_CELL, error instanceof Error ? `${error.name}: ${error.message}` : described(error));
      if (!this.haltsOnThrow) throw this.uncaughtError();
    }
    if (!this.paused) this.request(end);
  }

  private runFrames(): void {
    while (!this.paused && this.frames.length > 0) {
      const frame = this.frames[this.frames.length - 1];
      try {
        frame.code.run(this, frame);
      } catch (error) {
        this.unwind(error);
      }
    }
  }

  /** Goes to the nearest handler. Our own errors are about the program, so it cannot catch them. */
  private unwind(error: unknown): void {
    if (error instanceof BuridanError) throw error.place ? error : new BuridanError(error.problem, this.place());
    const depth = this.frames.findLastIndex(hasHandler);
    if (depth < 0) throw error;
    const frame = this.frames[depth];
    this.frames.length = depth + 1;
    frame.pc = frame.code.handlers[frame.pc]!;
    this.caught = error;
  }
}

/** One that would only close iterators does not count while none is open. */
function hasHandler({ code, pc, r }: Frame): boolean {
  if (code.handlers[pc] === undefined) return false;
  return code.closes[pc]?.some((register) => (r[register] as Cursor | undefined)?.source) ?? true;
}

/** An object of the heap goes by its class, since its number may change. */
const described = (thrown: unknown): string =>
  addressOf(thrown) ? `a shared ${addressOf(thrown)!.kind.pool.name}` : quote(thrown);

function tooMany({ name, most, remedy }: Signature, args: unknown[]): BuridanError {
  const takes = most === 0 ? "no arguments" : `only ${count(most, "argument")}`;
  return new BuridanError(`${name}() takes ${takes}, so ${quote(args[most])} would mean nothing. ${remedy}`);
}

/** In a cell that `shared` made, `undefined` is most likely a slip. */
export function storable(owner: Group, value: unknown): unknown {
  if (value !== undefined || owner.hasOptionalField || owner instanceof List || addressOf(owner)) return value;
  throw new BuridanError(
    "a cell holds a boolean, a number, a string, null or an object, not undefined. Use null for a missing value.",
  );
}
