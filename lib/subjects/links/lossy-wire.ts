/**
 * A wire for the checker. A simulation loses packets at random; here every send is a fork, and both ways are tried.
 *
 * The wire keeps order and never duplicates. It holds only a few messages, so that a search can end, and one that is
 * sent to a full wire is lost. There is no clock: a timeout is a `tryReceive` that finds nothing, and so it may come
 * however early.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { checkOptions, wholeNumber } from "../../core/options.js";
import { identity } from "../../engine/check/search/system.js";
import { compileLibraryCode } from "../../engine/threads/compile/functions.js";
import type { Operation, Result, World } from "../../engine/threads/operations.js";
import { intrinsic, operation, type Callable } from "../../engine/threads/run/values.js";
import { pack, plain, unpack, written } from "../../engine/threads/sync/messages.js";
import type { Parcel } from "../../engine/threads/sync/parcel.js";
import { blueprint, Primitive, type Cells, type Home } from "../../engine/threads/sync/primitive.js";

export interface LossyWire<Message = unknown> {
  /** Never blocks, and does not say whether the message was lost. */
  send(message: Message): void;
  /** Blocks until there is a message. */
  receive(): Message;
  /** Waits for a while, and returns undefined if nothing has come. */
  tryReceive(): Message | undefined;
  /** For invariants: the messages on their way, oldest first. A thread cannot read them. */
  readonly messages: readonly Message[];
}

export interface LossyWireOptions {
  /** After losing this many in a row, the wire must carry one. By default it may lose them all. */
  lossesInARow?: number;
  /** How many messages can be on their way. Default 2. */
  capacity?: number;
}

/** A wire for a program's `shared`. */
export function lossyWire<Message = unknown>(options: LossyWireOptions = {}): LossyWire<Message> {
  checkOptions("lossyWire", options, { lossesInARow: wholeNumber(0), capacity: wholeNumber(1, 100) });
  return blueprint((home) => new SharedWire(home, options));
}

const CAPACITY = 2;

function wireOf(self: unknown): SharedWire {
  if (self instanceof SharedWire) return self;
  throw new BuridanError("call send, receive and tryReceive on a wire, as in s.data.send(1).");
}

const hidden = {
  put: intrinsic((thread, [wire, message]) => thread.request(wireOf(wire).sending, wireOf(wire).cell, pack(message))),
  take: intrinsic((thread, [wire]) => thread.request(wireOf(wire).receiving, wireOf(wire).cell)),
  poll: intrinsic((thread, [wire]) => thread.request(wireOf(wire).polling, wireOf(wire).cell)),
  open: intrinsic((_thread, [wire, message]) => (message ? unpack(message as Parcel, wireOf(wire).layout) : undefined)),
};

const METHODS = {
  send: operation("send", 1, compileLibraryCode("function (message) { put(this, message); }", hidden)),
  receive: operation("receive", 0, compileLibraryCode("function () { return open(this, take(this)); }", hidden)),
  tryReceive: operation("tryReceive", 0, compileLibraryCode("function () { return open(this, poll(this)); }", hidden)),
};

class SharedWire extends Primitive {
  readonly noun = "wire";
  readonly methods: Record<string, Callable> = METHODS;
  readonly sending: Operation;
  readonly receiving: Operation;
  readonly polling: Operation;
  private readonly options: LossyWireOptions;
  private readonly messagesCell: number;
  private readonly lossesCell: number;
  /** A primitive is frozen, all but a field of this kind. */
  #hasOverflowed = false;

  constructor(home: Home, options: LossyWireOptions) {
    super(home, 0);
    this.options = options;
    this.messagesCell = home.addCell([]);
    this.lossesCell = home.addCell(0);
    this.sending = this.operation({
      kind: "send",
      perform: (world, { value }) => this.send(world, value as Parcel),
      describe: (name, { value }) => `sends ${this.written(value as Parcel)} on ${name}`,
    });
    const taking = {
      kind: "receive",
      perform: (world: World) => this.take(world),
      describe: (name: string, _request: unknown, result: Result) =>
        result ? `receives ${this.written(result as Parcel)} from ${name}` : `times out on ${name}`,
    } as const;
    this.polling = this.operation(taking);
    this.receiving = this.operation({ ...taking, enabled: (world) => this.messages(world).length > 0 });
  }

  private send(world: World, message: Parcel): undefined {
    const { lossesInARow, capacity = CAPACITY } = this.options;
    const messages = this.messages(world);
    const losses = world.get(this.lossesCell) as number;
    const sends = `sends ${this.written(message)} on ${this.name}`;
    if (messages.length === capacity) {
      world.say?.(`${sends}, which is full and loses it`);
      // One more copy of the last message shows the receiver nothing new, and any protocol that repeats would send it.
      if (this.options.capacity === undefined && identity(message) !== identity(messages.at(-1)))
        this.#hasOverflowed = true;
    } else if (losses !== lossesInARow && world.choose(2) === 1) {
      // Without a limit there is nothing to count, and a count that grew for ever would never let the search end.
      if (lossesInARow !== undefined) world.set(this.lossesCell, losses + 1);
      world.say?.(`${sends}, which loses it`);
    } else {
      world.set(this.lossesCell, 0);
      this.setMessages(world, [...messages, message]);
    }
  }

  override shortfall(): string | undefined {
    if (!this.#hasOverflowed) return undefined;
    return (
      `The wire ${this.name} was full, so runs with more messages on their way were not tried. ` +
      `Give it a capacity, as in lossyWire({ capacity: ${CAPACITY} }), to accept a bound.`
    );
  }

  private take(world: World): Parcel | undefined {
    const [oldest, ...rest] = this.messages(world);
    this.setMessages(world, rest);
    return oldest;
  }

  private messages(cells: Cells): readonly Parcel[] {
    return cells.get(this.messagesCell) as readonly Parcel[];
  }

  private setMessages(world: World, messages: Parcel[]): void {
    world.set(this.messagesCell, messages);
    world.set(this.cell, messages.length);
  }

  private written(message: Parcel): string {
    return written(unpack(message, this.layout));
  }

  observe(cells: Cells): Record<string, unknown> {
    return { messages: this.messages(cells).map((message) => plain(unpack(message, this.layout))) };
  }

  show(cells: Cells): string[] {
    const messages = this.messages(cells).map((message) => this.written(message));
    return messages.length > 0 ? messages : ["empty"];
  }

  override awaited(): string {
    return `a message on ${this.name}`;
  }
}
