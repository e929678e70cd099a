/**
 * What a channel carries: scalars, channels to reply on, and small arrays and records of those.
 *
 * A message travels as a parcel of text. So the receiver gets a copy that shares nothing with the
 * sender's but its channels, and the checker can tell two messages apart by comparing them.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { quote } from "../../../core/options.js";
import { Group } from "../group.js";
import { isRecord, isScalar } from "../operations.js";
import { dataIn, mentioned, wrap, type Mention, type Parcel } from "./parcel.js";
import { Primitive, type Neighbourhood } from "./primitive.js";

const MOST_PARTS = 256;

/** JSON would lose `undefined`, NaN, the infinities and -0, so whatever is not plain says what it is. */
type Packed =
  | string
  | number
  | boolean
  | null
  | { number: string }
  | { missing: true }
  | { primitive: Mention }
  | { list: Packed[] }
  | { record: [string, Packed][] };

export function pack(message: unknown): Parcel {
  if (message === undefined) throw new BuridanError("a message cannot be undefined. For an empty message, send null.");
  let parts = 0;

  function packed(value: unknown, mention: (primitive: Primitive) => Mention): Packed {
    if (++parts > MOST_PARTS || (Array.isArray(value) && value.length > MOST_PARTS))
      throw new BuridanError(`this message has over ${MOST_PARTS} parts, or contains itself. Send a smaller one.`);
    if (Object.is(value, -0)) return { number: "-0" };
    if (typeof value === "number" && !Number.isFinite(value)) return { number: String(value) };
    if (isScalar(value)) return value;
    if (value === undefined) return { missing: true };
    if (value instanceof Primitive) return { primitive: mention(value) };
    if (value instanceof Group) return value.refuse();
    if (Array.isArray(value)) return { list: Array.from(value, (item) => packed(item, mention)) };
    if (isRecord(value)) return { record: Object.entries(value).map(([key, inner]) => [key, packed(inner, mention)]) };
    throw new BuridanError(
      `a message or a pattern cannot hold ${quote(value)} like this. ` +
        'Make it of numbers, strings, booleans, null, channels, arrays and plain objects, as in { kind: "add", n: 1 }.',
    );
  }

  return wrap((mention) => packed(message, mention));
}

export function unpack(parcel: Parcel, layout: Neighbourhood): unknown {
  function unpacked(value: Packed): unknown {
    if (isScalar(value)) return value;
    if ("number" in value) return Number(value.number);
    if ("primitive" in value) return mentioned(parcel, value.primitive, layout);
    if ("list" in value) return value.list.map(unpacked);
    if ("record" in value) return Object.fromEntries(value.record.map(([key, inner]) => [key, unpacked(inner)]));
    return undefined;
  }

  return unpacked(dataIn(parcel) as Packed);
}

/** A record matches if it has at least the pattern's fields, and an array if it begins as the pattern does. */
export function matches(message: unknown, pattern: unknown): boolean {
  if (Array.isArray(pattern))
    return Array.isArray(message) && pattern.every((inner, index) => matches(message[index], inner));
  if (isRecord(pattern))
    return isRecord(message) && Object.entries(pattern).every(([key, inner]) => matches(message[key], inner));
  return message === pattern;
}

/** A message as a program would write it. */
export function written(message: unknown): string {
  if (message instanceof Primitive) return message.path;
  if (Array.isArray(message)) return `[${message.map(written).join(", ")}]`;
  if (!isRecord(message)) return quote(message);
  const fields = Object.entries(message).map(([key, inner]) => `${key}: ${written(inner)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

/** A message as plain data, with a channel's name in place of the channel. */
export function plain(message: unknown): unknown {
  if (message instanceof Primitive) return message.name;
  if (Array.isArray(message)) return message.map(plain);
  if (!isRecord(message)) return message;
  return Object.fromEntries(Object.entries(message).map(([key, inner]) => [key, plain(inner)]));
}
