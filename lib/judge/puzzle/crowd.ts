/**
 * Lets in a crowd that is far too large to search, under one schedule: its members come one after another, and
 * nobody's act ends. A solution that rations its threads runs out of room.
 * @module
 */
import type { Criterion } from "../../core/feedback.js";
import { sum } from "../../core/statistics.js";
import { listed } from "../../core/words.js";
import { simulate } from "../../engine/simulate/simulate.js";
import { program } from "../../engine/threads/define.js";
import type { Handle } from "../../engine/threads/run/handle.js";
import type { Solution } from "../../engine/threads/solution.js";
import { criterion, usesUpPermits } from "../criteria.js";
import type { Crowd } from "./puzzle.js";

/** Far more than any solution needs for one member. It ends the run of one that spins. */
const STEPS_EACH = 1000;
/** Between arrivals. Long enough that members seldom queue, since a long queue is slow to simulate. */
const GAP = 100;
/** A crowd larger than this stands for any number. */
const ANY_NUMBER = 1000;

interface Hall {
  own: object;
  acting: Record<string, number>;
}

function hallAfter({ n, threads }: Crowd, solution: Solution): Hall {
  const parts = Object.keys(threads);
  const members = parts.flatMap((part) => Array.from({ length: threads[part] }, (_, place) => ({ part, place })));
  const until = STEPS_EACH * members.length;
  // One name for all that the judge adds to `uses`, so that it hides none of the reader's helpers.
  const judgesCrowd = { code: solution.parts, members, n: n ?? 1, gap: GAP, until };
  function member(s: Hall, t: Handle): void {
    const { part, place } = judgesCrowd.members[t.id];
    function act(): void {
      t.add(s.acting, part, 1);
      t.sleep(2 * judgesCrowd.until);
    }
    t.sleep(t.id * judgesCrowd.gap);
    judgesCrowd.code[part](s.own, act, judgesCrowd.n, place);
  }
  const hall = program<Hall>({
    shared: () => ({ own: solution.shared(judgesCrowd.n), acting: Object.fromEntries(parts.map((part) => [part, 0])) }),
    uses: { ...solution.uses, judgesCrowd },
    threads: Object.fromEntries(members.map(({ part, place }) => [`${part}${place}`, member])),
  });
  return simulate(hall, { until }).shared;
}

/** Passes if the whole crowd can act at once. */
export function roomFor({ n, threads }: Crowd, solution: Solution, title: string): Criterion {
  const parts = Object.keys(threads);
  const { acting, own } = hallAfter({ n, threads }, solution);
  const calls = (counts: Crowd["threads"]): string =>
    listed(
      parts.map(
        (part) => `${counts[part].toLocaleString("en")} ${counts[part] === 1 ? "call" : "calls"} of \`${part}\``,
      ),
    );
  const hasRoom = parts.every((part) => acting[part] === threads[part]);
  const scene = `With ${calls(threads)}${n ? `, where n = ${n}` : ""}`;
  if (!hasRoom)
    return criterion(
      title,
      false,
      `${scene}: the judge keeps ${calls(acting)} in the act, and the others can never join in.`,
    );
  const size = sum(Object.values(threads));
  const oneEach = { n, threads: Object.fromEntries(parts.map((part) => [part, 1])) };
  const isRationed = size > ANY_NUMBER && usesUpPermits(hallAfter(oneEach, solution).own, own, size - parts.length);
  return criterion(title, !isRationed, `${scene}: each keeps a permit from a stock, which a larger crowd would empty.`);
}
