/**
 * `mutex()` and its like, when a thread calls them, as it does when it makes a node that has a lock of its own.
 * @module
 */
import { contentsOf } from "../likeness.js";
import { barrier } from "../sync/barrier.js";
import { channel, mailbox } from "../sync/channel.js";
import { monitor } from "../sync/monitor.js";
import { mutex } from "../sync/mutex.js";
import type { Blueprint } from "../sync/primitive.js";
import { semaphore } from "../sync/semaphore.js";
import { intrinsic, type Callable } from "./values.js";

const BY_NAME = { mutex, semaphore, monitor, barrier, channel, mailbox };

/** What a body gets in place of each. Making a primitive is no step, and it is shared from the start. */
export const MAKERS = new Map<unknown, Callable>(
  Object.values(BY_NAME).map((maker) => [
    maker,
    intrinsic((thread, args) => {
      const made = Reflect.apply(maker, undefined, args) as Blueprint;
      return thread.isSettingUp ? made : thread.share([made])[0];
    }),
  ]),
);

/** What code can make that sees these outside names, such as "mutex". */
export function makersAmong(names: Record<string, unknown>): string[] {
  const contents = contentsOf(names);
  return Object.entries(BY_NAME).flatMap(([name, maker]) => (contents.includes(MAKERS.get(maker)) ? [name] : []));
}
