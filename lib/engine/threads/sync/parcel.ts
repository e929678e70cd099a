/**
 * Data that mentions channels, in a form that a cell or a request can hold: as text.
 *
 * A primitive that keeps its place is a number in the text. One of the heap may be renamed or collected,
 * so it lies beside the text, where the heap finds it like any other pointer.
 * @module
 */
import { addressOf } from "../heap/address.js";
import { Primitive, type Neighbourhood } from "./primitive.js";

/** The text alone, or if it mentions things of the heap, a list of the text and then those. */
export type Parcel = string | Content[];
type Content = Primitive | Parcel;

/** How the text names a primitive, or another parcel. Those that lie beside it count down from -1. */
export type Mention = number | string;

export function wrap(write: (mention: (content: Content) => Mention) => unknown): Parcel {
  const enclosed: Content[] = [];
  const data = write((content) => {
    if (typeof content === "string") return content;
    const isFixed = content instanceof Primitive && !addressOf(content);
    return isFixed ? content.layout.primitives.indexOf(content) : -enclosed.push(content);
  });
  return enclosed.length > 0 ? [JSON.stringify(data), ...enclosed] : JSON.stringify(data);
}

export const dataIn = (parcel: Parcel): unknown =>
  JSON.parse(typeof parcel === "string" ? parcel : (parcel[0] as string));

export function mentioned<Kind extends Content>(parcel: Parcel, mention: Mention, layout?: Neighbourhood): Kind {
  if (typeof mention === "string") return mention as Kind;
  return (mention < 0 ? parcel[-mention] : layout!.primitives[mention]) as Kind;
}
