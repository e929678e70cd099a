/**
 * The steps that only the heap needs. Each does what the same line of JavaScript does to an ordinary array.
 * @module
 */
import type { Group, List, SharedFunction } from "../group.js";
import { write, type Operation } from "../operations.js";

/** `list[i] = value`, which lengthens a list that is too short. `extra` is the list. */
export const writeItem: Operation = {
  ...write,
  perform(world, { cell, value, extra }) {
    const { items, lengthCell } = extra as List;
    const length = items.indexOf(cell) + 1;
    world.write(cell, value);
    if ((world.read(lengthCell) as number) < length) world.write(lengthCell, length);
    return undefined;
  },
};

/** `list.length = value`, which drops the items beyond. */
export const writeLength: Operation = {
  ...write,
  perform(world, { cell, value, extra }) {
    for (let index = (world.read(cell) as number) - 1; index >= (value as number); index--)
      world.write((extra as List).item(index), undefined);
    return world.write(cell, value);
  },
};

/**
 * Fetches what a shared function has captured, or the getter or setter that an object has under the key `extra`.
 * Those never change, so this is no step of its own.
 */
export const openFunction: Operation = {
  kind: "open",
  access: "none",
  perform: (world, { value, extra }) =>
    world.get(extra === null ? (value as SharedFunction).cell : ((value as Group).members[extra as string] as number)),
  describe: () => "",
};
