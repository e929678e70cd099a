/**
 * Finds the threads that are interchangeable, so that a search need keep only one state of each class.
 *
 * Threads with one body form a team and share one automaton, whose `t` has no id to give. Every setting,
 * primitive and operation must be known to treat them alike. Anything else means a plain search.
 * @module
 */
import { assumingAlike, requireAlike, tellApart, type ThreadCell } from "../threads/alike.js";
import type { Scalar } from "../threads/layout.js";
import * as ops from "../threads/operations.js";
import { fix, PARTS, type Callable } from "../threads/run/values.js";
import { hasOwnNames } from "../threads/uses.js";
import { Automaton } from "./automaton.js";
import type { Event, Model } from "./model.js";
import type { Roll, Slots, Symmetry } from "./search/system.js";

const MOST_THREADS = 16;
const IMPARTIAL = new Set([
  ...[ops.read, ops.write, ops.exchange, ops.compareExchange, ops.add, ops.fence, ops.atomic],
  ...[ops.enter, ops.leave, ops.choose, ops.progress, ops.failedAssertion, ops.uncaught, ops.start, ops.end],
]);

/** The same model with a symmetry, which holds as long as nothing calls `tellApart`. Undefined if it has none. */
export function inTeams(model: Model): Model | undefined {
  if (!isUnderstood(model)) return undefined;
  const { layout, firstLocalSlot, definition } = model;
  const automata = [...model.automata];
  const teams = alikeThreads(model).flatMap((team) => {
    const shared = team.length > 1 && assumingAlike(() => nameless(automata[team[0]]));
    if (!shared) return team.map((thread) => [thread]);
    for (const thread of team) automata[thread] = shared.result;
    return [team];
  });
  if (teams.length === automata.length) return undefined;
  const symmetry: Symmetry = {
    teams,
    ownSlots: automata.map((_, thread) => [firstLocalSlot + thread, ...(definition.ownCells?.[thread] ?? [])]),
    rolls: layout.primitives.flatMap((one) => one.threadCells!()).map((cell) => rollOf(cell, model.threads)),
  };
  const initial = [...model.initial.slice(0, firstLocalSlot), ...automata.map((one) => one.initial)];

  function move(this: Model, thread: number, slots: Slots): Event | undefined {
    requireImpartial(this.local(thread, slots.get).request);
    const event = model.move.call(this, thread, slots);
    event?.deeds?.forEach(requireImpartial);
    if (layout.heap.isUsed) tellApart();
    requireAlike();
    return event;
  }

  return Object.assign(Object.create(model), { automata, initial, symmetry, move });
}

function isUnderstood({ isPlain, bounds, layout, threads, initial, firstLocalSlot }: Model): boolean {
  // After the cells come the failed cell, the store buffers and the two counts, and then only the local states.
  const hasKnownSlots =
    firstLocalSlot === layout.initial.length + threads.length + 3 && initial.length === firstLocalSlot + threads.length;
  return (
    isPlain &&
    hasKnownSlots &&
    !layout.heap.isUsed &&
    threads.length === bounds.threads &&
    threads.length <= MOST_THREADS &&
    layout.primitives.every((primitive) => primitive.threadCells)
  );
}

function requireImpartial({ op }: { op: ops.Operation }): void {
  if (!IMPARTIAL.has(op) && !op.primitive && !op.isImpartial) tellApart();
}

function alikeThreads({ automata }: Model): number[][] {
  const bodies = automata.map(({ thread }) => thread.body);
  const firsts = bodies.map((body) => bodies.findIndex((other) => isSameCode(body, other)));
  return [...new Set(firsts)].map((first) => [...firsts.keys()].filter((thread) => firsts[thread] === first));
}

/** A loop can make many functions of one text. They see the same names, unless they have one for themselves. */
function isSameCode(a: Callable, b: Callable): boolean {
  if (a === b) return true;
  const [one, other] = [a, b].map((body) => body[PARTS]?.code.listing);
  if (one && other && (hasOwnNames.has(one) || hasOwnNames.has(other))) return false;
  return !!one && one.source.js === other?.source.js && one.node.start === other.node.start && !one.node.id;
}

function nameless({ thread, rounds }: Automaton): Automaton {
  const [s, t] = thread.args;
  const handle = Object.defineProperty({ ...(t as object) }, "id", { get: () => (tellApart(), requireAlike()) });
  return new Automaton({ ...thread, args: [s, fix(handle)] }, rounds);
}

function rollOf({ cell: slot, holds, isSorted }: ThreadCell, names: string[]): Roll {
  if (holds === "name") {
    return {
      slot,
      says: (name, thread) => (name === names[thread] ? "holds" : ""),
      renamed: (name, places) => (name === null ? null : names[places[names.indexOf(name as string)]]),
    };
  }
  const width = holds === "notes" ? 2 : 1;
  return {
    slot,
    says(value, thread) {
      const list = value as Scalar[];
      let said = "";
      for (let at = 0; at < list.length; at += width)
        if (list[at] === thread) said += `${isSorted ? "" : at}:${width > 1 ? JSON.stringify(list[at + 1]) : ""};`;
      return said;
    },
    renamed(value, places) {
      const list = value as Scalar[];
      const entries: [number, ...Scalar[]][] = [];
      for (let at = 0; at < list.length; at += width)
        entries.push([places[list[at] as number], ...list.slice(at + 1, at + width)]);
      return (isSorted ? entries.sort(([a], [b]) => a - b) : entries).flat();
    },
  };
}
