/**
 * A thread's side of a channel. A server wants a job or the order to stop, whichever comes first:
 *
 *     const { index, message } = t.select([{ receive: s.jobs }, { receive: s.stop }]);
 *
 * The cases become a plan, which goes to the engine as a parcel. A plain `send` is a
 * plan of one case, and `trySend` is the same plan with a default.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { quote } from "../../../core/options.js";
import { compileLibraryCode } from "../compile/functions.js";
import { isRecord, NO_CELL, sleep, type Operation } from "../operations.js";
import { intrinsic, operation, type Callable } from "../run/values.js";
import { pack, unpack } from "./messages.js";
import { dataIn, mentioned, wrap, type Mention, type Parcel } from "./parcel.js";
import { Primitive, type Neighbourhood } from "./primitive.js";
import { timeFor } from "./timed.js";

/** A case whose `when` is false is left out. "default" is taken if no other case is ready, and `after` if none is in that time. */
export type SelectCase =
  | { receive: { receive(): unknown }; matching?: readonly unknown[]; when?: boolean }
  | { send: { receive(): unknown }; message: unknown; when?: boolean }
  | { after: number; when?: boolean }
  | "default";

/** Which case was taken, and what it received. Testing `index` tells the type of `message`. */
export type Selected<Cases extends readonly SelectCase[]> = {
  [Key in keyof Cases]: {
    index: Key extends `${infer Index extends number}` ? Index : number;
    message: Received<Cases[Key]>;
  };
}[number];

type Received<One> = One extends { receive: { readonly messages: readonly (infer Message)[] } } ? Message : undefined;

export const VERBS = ["send", "receive", "select"] as const;
export type Verb = (typeof VERBS)[number];
export type Manner = "atOnce" | "blocking" | "inTime";

/** What a thread needs of a channel. */
export interface Port extends Primitive {
  operationFor(verb: Verb, manner: Manner): Operation;
}

/** A send if it has a message, and otherwise a receive. Messages and patterns are packed. */
export interface Case<Channel = Port, Message = Parcel> {
  index: number;
  channel: Channel;
  message?: Message;
  patterns?: Message[];
}

export interface Plan<Channel = Port, Message = Parcel> {
  cases: Case<Channel, Message>[];
  /** The index of the default. */
  otherwise?: number;
  /** The index of the case that is taken when the time is up. */
  timeout?: number;
}

/** The same cases, with something else in place of each channel, message and pattern. */
function converted<From, To>(cases: Case<From, From>[], convert: (part: From) => To): Case<To, To>[] {
  return cases.map(({ index, channel, message, patterns }) => ({
    index,
    channel: convert(channel),
    message: message === undefined ? undefined : convert(message),
    patterns: patterns?.map(convert),
  }));
}

export function readPlan<Channel>(parcel: Parcel, layout: Neighbourhood): Plan<Channel> {
  const { cases, otherwise, timeout } = dataIn(parcel) as Plan<Mention, Mention>;
  return { cases: converted(cases, (part) => mentioned(parcel, part, layout)), otherwise, timeout } as Plan<Channel>;
}

function writePlan({ cases, otherwise, timeout }: Plan): Parcel {
  return wrap((mention) => ({ cases: converted<Port | Parcel, Mention>(cases, mention), otherwise, timeout }));
}

export function outcome(index: number, message?: Parcel): Parcel {
  return wrap((mention) => ({ index, message: message && mention(message) }));
}

export function readOutcome(parcel: Parcel): { index: number; message?: Parcel } {
  const { index, message } = dataIn(parcel) as { index: number; message?: Mention };
  return { index, message: message === undefined ? undefined : mentioned<Parcel>(parcel, message) };
}

const FORMS = 'Each case is { receive: s.jobs }, { send: s.results, message: 1 }, { after: 50 } or "default".';

const isTimeout = (given: unknown): boolean => isRecord(given) && "after" in given;
const isOn = (given: Record<string, unknown>): boolean => !("when" in given) || Boolean(given.when);

function planOf(given: unknown): Plan {
  if (!Array.isArray(given) || given.length === 0) throw new BuridanError(`t.select needs a list of cases. ${FORMS}`);
  const defaults = given.flatMap((one, index) => (one === "default" ? [index] : []));
  if (defaults.length > 1) throw new BuridanError('t.select has more than one "default". Keep one.');
  const cases = [...given].flatMap((one, index) => (one === "default" ? [] : caseOf(one, index)));
  const timeouts = given.flatMap((one, index) => (isTimeout(one) && isOn(one) ? [index] : []));
  if (defaults.length + timeouts.length > 1)
    throw new BuridanError('t.select can give up in only one way. Keep one { after: … }, or "default".');
  if (cases.length + defaults.length + timeouts.length === 0)
    throw new BuridanError('every case of this select is switched off, so it would wait for ever. Add "default".');
  return { cases, otherwise: defaults.at(0), timeout: timeouts.at(0) };
}

function caseOf(given: unknown, index: number): Case[] {
  const usual = isRecord(given) && "send" in given ? ["send", "message", "when"] : ["receive", "matching", "when"];
  const fields = isTimeout(given) ? ["after", "when"] : usual;
  if (!isRecord(given) || !(fields[0] in given) || Object.keys(given).some((key) => !fields.includes(key)))
    throw new BuridanError(`case ${index} of this select is not a send or a receive. ${FORMS}`);
  if (Object(given.when) === given.when)
    throw new BuridanError(
      `when must be true or false, and in case ${index} of this select it is ${quote(given.when)}.`,
    );
  if (!isOn(given) || isTimeout(given)) return [];
  const channel = channelOf(given[fields[0]], fields[0]);
  if ("send" in given) return [{ index, channel, message: pack(given.message) }];
  const { matching = [] } = given;
  if (!Array.isArray(matching))
    throw new BuridanError('matching is a list of patterns, as in matching: [{ kind: "reply" }].');
  if (matching.length > 0 && channel.noun !== "mailbox")
    throw new BuridanError(`${channel.path} is a channel, which gives its messages in order. To pick, use mailbox().`);
  return [{ index, channel, patterns: matching.map(pack) }];
}

function channelOf(value: unknown, verb: string): Port {
  if (value instanceof Primitive && value.methods === CHANNEL_METHODS) return value as Port;
  const what = value instanceof Primitive ? `the ${value.noun} ${value.path}` : quote(value);
  throw new BuridanError(`${verb} needs a channel or a mailbox, and here it has ${what}.`);
}

const hidden = {
  ask: intrinsic((thread, [verb, given]) => {
    const plan = planOf(given);
    const time =
      plan.timeout === undefined ? null : timeFor("after", (given as { after: unknown }[])[plan.timeout].after);
    if (plan.cases.length === 0)
      return time === null ? outcome(plan.otherwise!) : thread.request(sleep, NO_CELL, time, "fixed");
    const { channel } = plan.cases[0];
    const posts = plan.cases.some((one) => one.message !== undefined && one.channel.noun === "mailbox");
    const mayBlock = plan.otherwise === undefined && !posts;
    const op = channel.operationFor(verb as Verb, !mayBlock ? "atOnce" : time === null ? "blocking" : "inTime");
    return thread.request(op, channel.cell, writePlan(plan), time);
  }),
  /** Each case's channel, if it receives: all that opening the outcome needs, so the rest can be forgotten. */
  sources: intrinsic((_thread, [given]) =>
    Array.isArray(given)
      ? given.map((one) => (isTimeout(one) && isOn(one) ? "after" : isRecord(one) ? one.receive : undefined))
      : [],
  ),
  open: intrinsic((_thread, [result, sources]) => {
    // A select that had only its time to wait for has slept.
    const { index, message } = readOutcome((result as Parcel) ?? outcome((sources as unknown[]).indexOf("after")));
    const source = (sources as Port[])[index];
    return { index, message: message === undefined ? undefined : unpack(message, source.layout) };
  }),
};

const library = (text: string): Callable => compileLibraryCode(text, hidden);

export const select = library('(cases) => { const from = sources(cases); return open(ask("select", cases), from); }');

export const CHANNEL_METHODS: Record<string, Callable> = {
  send: operation("send", 1, library('function (message) { ask("send", [{ send: this, message }]); }')),
  receive: operation(
    "receive",
    Infinity,
    library(`function (...matching) {
    return open(ask("receive", [{ receive: this, matching }]), [this]).message;
  }`),
  ),
  trySend: operation(
    "trySend",
    1,
    library(`function (message) {
    return open(ask("send", [{ send: this, message }, "default"]), []).index === 0;
  }`),
  ),
  tryReceive: operation(
    "tryReceive",
    Infinity,
    library(`function (...matching) {
    return open(ask("receive", [{ receive: this, matching }, "default"]), [this]).message;
  }`),
  ),
};
