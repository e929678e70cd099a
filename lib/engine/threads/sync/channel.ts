/**
 * Channels and mailboxes. A cook puts plates on a hatch and a waiter takes them off.
 * With room for none, the two must meet. With room for two, the cook blocks at the third.
 * A mailbox has room for any number, and its reader may pick out a message by its shape.
 *
 * A thread that cannot go on leaves an offer on each channel that it could use.
 * Whoever takes one up does the work for both, and withdraws that thread's other offers.
 * Nothing is lost or reordered, and there is no closing.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { OverLimit } from "../../../core/limits.js";
import { checkNoMore, checkOptions, wholeNumber } from "../../../core/options.js";
import type { ThreadCell } from "../alike.js";
import { PENDING, type Operation, type Request, type Result, type World } from "../operations.js";
import type { Callable } from "../run/values.js";
import { matches, plain, unpack, written } from "./messages.js";
import type { Parcel } from "./parcel.js";
import { blueprint, Primitive, type Cells, type Home } from "./primitive.js";
import { CHANNEL_METHODS, outcome, readOutcome, readPlan, VERBS, type Manner, type Port, type Verb } from "./select.js";
import type * as select from "./select.js";
import { timed } from "./timed.js";
import { ThreadNotes } from "./wait-queue.js";

const MOST_MESSAGES = 2000;
const MOST_SHOWN = 4;
const WIDEST_LINE = 18;

export interface Channel<Message = unknown> {
  /** Blocks until there is room, or a receiver. */
  send(message: Message): void;
  /** Blocks until there is a message, and takes the oldest. */
  receive(): Message;
  /** Sends if that needs no waiting, and says whether it did. */
  trySend(message: Message): boolean;
  /** Undefined if it would have to wait. */
  tryReceive(): Message | undefined;
  /** For invariants: the buffered messages, oldest first. A thread cannot read them. */
  readonly messages: readonly Message[];
}

/** Part of a message: some of a record's fields, or the start of an array. */
export type Pattern<Message> = Message extends object ? { [Key in keyof Message]?: Pattern<Message[Key]> } : Message;

export interface Mailbox<Message = unknown> extends Channel<Message> {
  /** Takes the oldest message that matches one of the patterns, or with no pattern the oldest of all. */
  receive(...patterns: Pattern<Message>[]): Message;
  tryReceive(...patterns: Pattern<Message>[]): Message | undefined;
}

/** A channel with room for `capacity` messages. With none, sender and receiver meet. */
export function channel<Message = unknown>(capacity = 0, ...extra: never[]): Channel<Message> {
  checkNoMore("channel(capacity)", extra);
  checkOptions("channel", { capacity }, { capacity: wholeNumber(0, MOST_MESSAGES) });
  return blueprint((home) => new SharedChannel(home, capacity), ["channel", capacity]);
}

/** A channel with room for any number of messages, so sending to it never blocks. */
export function mailbox<Message = unknown>(...nothing: never[]): Mailbox<Message> {
  if (nothing.length > 0)
    throw new BuridanError("mailbox takes no arguments. For a bounded one, use channel(capacity).");
  return blueprint((home) => new SharedChannel(home, Infinity), ["mailbox"]);
}

type Case = select.Case<SharedChannel>;
type Plan = select.Plan<SharedChannel>;

/** A blocked thread's case that could be carried out now. */
interface Offer {
  thread: number;
  plan: Plan;
  case: Case;
}

export class SharedChannel extends Primitive implements Port {
  readonly noun: "channel" | "mailbox";
  readonly methods: Record<string, Callable> = CHANNEL_METHODS;
  private readonly capacity: number;
  private readonly bufferCell: number;
  /** The plan of each thread that is blocked on this channel, oldest first. */
  private readonly offers: ThreadNotes;
  /** The outcome for each thread whose offer was taken up, and that has not run since. */
  private readonly outcomes: ThreadNotes;
  private readonly operations = new Map<Verb, Record<Manner, Operation>>();

  constructor(home: Home, capacity: number) {
    super(home, 0);
    this.noun = capacity === Infinity ? "mailbox" : "channel";
    this.capacity = capacity;
    this.bufferCell = home.addCell([]);
    this.offers = new ThreadNotes(home);
    this.outcomes = new ThreadNotes(home);
    // All are made now, since the heap must know them to rename them.
    for (const kind of VERBS) {
      const atOnce = this.operation({
        kind,
        perform: (world, { value }) => this.follow(world, value as Parcel),
        describe: (_name, { value }, result) => describe(readPlan(value as Parcel, this.layout), result),
      });
      const blocking = this.operation({
        ...atOnce,
        queues: true,
        enabled: (world) => !this.offers.has(world, world.thread),
      });
      const inTime = timed(blocking, { giveUp: (world, { value }) => this.giveUp(world, value as Parcel) });
      this.operations.set(kind, { atOnce, blocking, inTime });
    }
  }

  /** The operation for plans whose first case is on this channel. A send or a receive is a plan of one case. */
  operationFor(kind: Verb, manner: Manner): Operation {
    return this.operations.get(kind)![manner];
  }

  private follow(world: World, parcel: Parcel): Result {
    const { cases, otherwise } = readPlan<SharedChannel>(parcel, this.layout);
    const done = this.outcomes.take(world, world.thread);
    if (done !== undefined) {
      if (readOutcome(done).message === undefined) world.say?.("goes on, its message taken");
      return done;
    }
    const ready = cases.filter((one) => one.channel.isReady(world, one));
    if (ready.length > 0) {
      const chosen = ready[ready.length > 1 ? world.choose(ready.length) : 0];
      if (chosen.message === undefined) return outcome(chosen.index, chosen.channel.receive(world, chosen));
      chosen.channel.send(world, chosen.message);
      return outcome(chosen.index);
    }
    if (otherwise !== undefined) return outcome(otherwise);
    for (const channel of channelsOf(cases)) channel.offers.append(world, world.thread, parcel);
    return PENDING;
  }

  private giveUp(world: World, parcel: Parcel): Result {
    const { cases, timeout } = readPlan<SharedChannel>(parcel, this.layout);
    for (const channel of channelsOf(cases)) channel.withdraw(world, world.thread);
    return outcome(timeout!);
  }

  private isReady(world: World, wanted: Case): boolean {
    if (wanted.message !== undefined)
      return this.buffer(world).length < this.capacity || this.receiverOf(world, wanted.message) !== undefined;
    return this.buffer(world).some((message) => this.suits(message, wanted)) || this.sender(world) !== undefined;
  }

  private send(world: World, message: Parcel): void {
    const receiver = this.receiverOf(world, message);
    if (!receiver) return this.setBuffer(world, [...this.buffer(world), message]);
    takeUp(world, receiver, message);
    world.say?.(`sends ${this.written(message)} on ${this.name}, straight to ${this.nameOf(receiver.thread)}`);
  }

  /** Taking a message makes room for the next blocked sender's. With no room at all, that is the one taken. */
  private receive(world: World, wanted: Case): Parcel {
    const sender = this.sender(world);
    if (sender) takeUp(world, sender);
    const messages = sender ? [...this.buffer(world), sender.case.message!] : this.buffer(world);
    const at = messages.findIndex((message) => this.suits(message, wanted));
    this.setBuffer(world, messages.toSpliced(at, 1));
    return messages[at];
  }

  private suits(message: Parcel, { patterns = [] }: Case): boolean {
    const fits = (pattern: Parcel): boolean => matches(unpack(message, this.layout), unpack(pattern, this.layout));
    return patterns.length === 0 || patterns.some(fits);
  }

  private sender(world: World): Offer | undefined {
    return this.offer(world, (one) => one.message !== undefined);
  }

  private receiverOf(world: World, message: Parcel): Offer | undefined {
    return this.offer(world, (one) => one.message === undefined && this.suits(message, one));
  }

  /** The oldest offer that passes the test, unless the world has a scheduler that prefers another. */
  private offer(world: World, test: (one: Case) => boolean): Offer | undefined {
    const offers = this.allOffers(world).filter((offer) => test(offer.case));
    if (offers.length < 2 || !world.pick) return offers.at(0);
    const picked = world.pick([...new Set(offers.map(({ thread }) => thread))]);
    return offers.find(({ thread }) => thread === picked);
  }

  private allOffers(cells: Cells): Offer[] {
    return this.offers.entries(cells).flatMap(([thread, parcel]) => {
      const plan = readPlan<SharedChannel>(parcel, this.layout);
      return plan.cases.filter(({ channel }) => channel === this).map((one) => ({ thread, plan, case: one }));
    });
  }

  /** Ends a blocked thread's offer here. */
  withdraw(world: World, thread: number): void {
    this.offers.take(world, thread);
  }

  /** Leaves word for a blocked thread of how its plan ended. */
  tell(world: World, thread: number, result: Parcel): void {
    this.outcomes.include(world, thread, result);
  }

  private buffer(cells: Cells): readonly Parcel[] {
    return cells.get(this.bufferCell) as readonly Parcel[];
  }

  private setBuffer(world: World, messages: Parcel[]): void {
    if (messages.length > MOST_MESSAGES) {
      throw new OverLimit(
        `${this.name} now holds over ${MOST_MESSAGES.toLocaleString("en")} messages, since nothing holds its senders back. ` +
          "Send fewer, wait for replies, or use channel(capacity).",
      );
    }
    world.set(this.bufferCell, messages);
    world.set(this.cell, messages.length);
  }

  written(message: Parcel): string {
    return written(unpack(message, this.layout));
  }

  override threadCells(): ThreadCell[] {
    return [
      { cell: this.offers.cell, holds: "notes" },
      { cell: this.outcomes.cell, holds: "notes", isSorted: true },
    ];
  }

  observe(cells: Cells): Record<string, unknown> {
    return { messages: this.buffer(cells).map((message) => plain(unpack(message, this.layout))) };
  }

  show(cells: Cells): string[] {
    const messages = this.buffer(cells);
    const shown = messages.slice(0, MOST_SHOWN).map((message) => this.written(message));
    if (messages.length > MOST_SHOWN) shown.push(`${messages.length - MOST_SHOWN} more`);
    const offers = this.allOffers(cells).map(({ thread, case: { message } }) =>
      message === undefined ? `${this.nameOf(thread)} waits` : `${this.nameOf(thread)} offers ${this.written(message)}`,
    );
    const inOneLine = `[${shown.join(", ")}]`;
    const buffered = inOneLine.length <= WIDEST_LINE ? [inOneLine] : [`${messages.length} buffered`, ...shown];
    return [...buffered, ...new Set(offers)];
  }

  override awaited(_cells: Cells, { value }: Request): string {
    return wantsOf(readPlan(value as Parcel, this.layout));
  }

  /** What a thread that is blocked on this case waits for. */
  wants({ message, patterns = [] }: Case): string {
    if (message !== undefined) return this.capacity === 0 ? `a receiver on ${this.name}` : `room in ${this.name}`;
    const shape = patterns.map((pattern) => this.written(pattern)).join(" or ");
    return `a message ${shape && `like ${shape} `}on ${this.name}`;
  }
}

function channelsOf(cases: Case[]): Set<SharedChannel> {
  return new Set(cases.map(({ channel }) => channel));
}

function takeUp(world: World, { thread, plan, case: taken }: Offer, message?: Parcel): void {
  for (const channel of channelsOf(plan.cases)) channel.withdraw(world, thread);
  plan.cases[0].channel.tell(world, thread, outcome(taken.index, message));
}

function wantsOf({ cases }: Plan): string {
  return cases.map((one) => one.channel.wants(one)).join(" or ");
}

function describe(plan: Plan, result: Result): string {
  if (result === PENDING) return `waits for ${wantsOf(plan)}`;
  const { index, message } = readOutcome(result as Parcel);
  const taken = plan.cases.find((one) => one.index === index);
  if (!taken) return `${index === plan.timeout ? "runs out of time waiting" : "does not wait"} for ${wantsOf(plan)}`;
  const { channel } = taken;
  if (message !== undefined) return `receives ${channel.written(message)} from ${channel.name}`;
  return `sends ${channel.written(taken.message!)} on ${channel.name}`;
}
