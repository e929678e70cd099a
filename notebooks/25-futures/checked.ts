/**
 * The exercises on futures that the checker decides.
 * @module
 */
import { mailbox, program, simulate, type Definition, type Handle, type Mailbox, type Property } from "buridan";
import {
  aFunction,
  allPassed,
  anObject,
  blaming,
  criterion,
  given,
  holdsInEach,
  must,
  runOf,
  usesUpPermits,
  type Criterion,
  type Exercise,
} from "buridan/exercises";
import { crewOf, future, type SharedFuture } from "buridan/futures";

const PROPERTIES: Property[] = ["assertions", "final", "deadlockFree"];

interface Handmade<Box = object> {
  empty(): Box;
  resolve(box: Box, value: number, t: Handle): void;
  get(box: Box, t: Handle): number;
}

const CROWD = 120;
/** More than any stock of permits that somebody would take for enough. */
const READINGS = 1010;
/** In a timed run, long enough for the whole crowd to be waiting. */
const BEFORE_ANSWERING = 100 * CROWD;

/** Each mirror offers its own number. 0 is among them, since a future must be able to hold anything. */
function mirrors(
  { empty, resolve, get }: Handmade,
  offers: number[],
  readers = 2,
): Definition<{ got: (number | null)[] }> {
  function mirror(s: { box: object }, t: Handle): void {
    t.sleep(BEFORE_ANSWERING);
    resolve(s.box, offers[t.id], t);
  }
  function reader(s: { box: object; got: (number | null)[] }, t: Handle): void {
    const value = get(s.box, t);
    t.assert(offers.includes(value), `get returns ${value}, which nobody offered`);
    s.got[t.id - offers.length] = value;
  }
  const names = Array.from({ length: readers }, (_, i) => ["ann", "ben", "cat"][i] ?? `reader${i}`);
  return program({
    name: `Mirrors that offer ${offers.join(" and ")}`,
    shared: () => ({ box: empty(), got: names.map((): number | null => null) }),
    uses: { resolve, get, offers, BEFORE_ANSWERING },
    threads: {
      ...Object.fromEntries(offers.map((_, id) => [`mirror${id}`, mirror])),
      ...Object.fromEntries(names.map((name) => [name, reader])),
    },
    final: (s) => s.got.every((value) => Object.is(value, s.got[0])),
  });
}

function oneAfterAnother({ empty, resolve, get }: Handmade): Definition {
  function only(s: { box: object }, t: Handle): void {
    resolve(s.box, 0, t);
    resolve(s.box, 9, t);
    for (let again = 0; again < READINGS; again++)
      t.assert(get(s.box, t) === 0, "after resolving with 0 and then 9, get must return 0");
  }
  return program({
    name: "One thread alone",
    shared: () => ({ box: empty() }),
    uses: { resolve, get, READINGS },
    threads: { only },
  });
}

/** The second offer comes after a `resolve` has ended, so it cannot win, whatever the other mirror is in the middle of. */
function secondThoughts({ empty, resolve, get }: Handmade): Definition {
  function twice(s: { box: object }, t: Handle): void {
    resolve(s.box, 5, t);
    resolve(s.box, 9, t);
  }
  function once(s: { box: object }, t: Handle): void {
    resolve(s.box, 7, t);
  }
  function ann(s: { box: object }, t: Handle): void {
    const first = get(s.box, t);
    t.assert(first === 5 || first === 7, `get returns ${first}, which was not offered in time`);
    t.assert(get(s.box, t) === first, "a second get returns another value");
  }
  const threads = { twice, once, ann };
  return program({
    name: "A mirror that answers twice",
    shared: () => ({ box: empty() }),
    uses: { resolve, get },
    threads,
  });
}

/** An answer may take one of these to mean that the future is empty. */
function numbersIn(value: unknown): number[] {
  if (typeof value === "number") return [value];
  const isGroup = Array.isArray(value) || value?.constructor === Object;
  return isGroup ? Object.values(value).flatMap(numbersIn) : [];
}

function servesACrowd(made: Handmade): Criterion {
  const [one, crowd] = [1, CROWD].map(
    (readers) => simulate(mirrors(made, [5], readers), { until: 100 * BEFORE_ANSWERING }).shared,
  );
  const served = crowd.got.filter((value) => value === 5).length;
  return criterion(
    "Every reader of a crowd is served",
    served === CROWD && !usesUpPermits(one, crowd, CROWD - 1),
    served === CROWD
      ? "Each reader keeps a permit from a stock, which a larger crowd would empty."
      : `Of ${CROWD} early readers, ${served} get the value.`,
  );
}

export const firstAnswerWins: Exercise = {
  id: "first-answer-wins",
  kind: "build",
  title: "The first answer wins",
  hints: [
    "Only one of the calls of resolve may write the value. How can they decide which one?",
    'Add a flag to the box. `t.exchange(box, "taken", true)` sets it and returns its old value in one step, so only one caller ever gets false.',
  ],
  judge(answer) {
    const hasParts = (value: unknown): boolean =>
      !anObject(value) && (["empty", "resolve", "get"] as const).every((key) => !aFunction((value as Handmade)[key]));
    const made = given<Handmade>(answer, must("an object with the functions empty, resolve and get", hasParts));
    const awkward = new Set([0, -1, ...numbersIn(blaming(made.empty, "empty", made.empty))]);
    const scenes = [
      mirrors(made, [5, 7]),
      oneAfterAnother(made),
      secondThoughts(made),
      mirrors(made, [5], 3),
      ...[...awkward].map((offer) => mirrors(made, [offer, 8])),
    ];
    const checked = holdsInEach(scenes, PROPERTIES, {
      assertions: "get returns the value that was offered first",
      final: "The readers agree",
    });
    const unanswered = simulate(mirrors(made, []), { processors: 2, until: 10_000 });
    const sleeps = criterion(
      "A reader sleeps while it waits",
      unanswered.ended === "deadlock",
      "With no mirror to answer, the readers should block for ever. Yours spin, or return.",
    );
    const diagnosis = checked.failure("final")
      ? "The readers got different values, so a second resolve changed the first one's. Can both find the future empty?"
      : checked.failure("deadlockFree")
        ? "Somebody waits for ever. Does every reader get woken, and does a mirror that lost return?"
        : checked.failure("assertions") &&
          "Is the value written before any reader can pass the semaphore? It may be any number.";
    const criteria = [...checked.criteria, sleeps];
    return { criteria: allPassed(criteria) ? [...criteria, servesACrowd(made)] : criteria, diagnosis };
  },
};

interface Kitchen {
  queue: Mailbox<string>;
  dish: Record<string, SharedFuture>;
}

type Need = (s: Kitchen, part: string, make: (name: string) => void) => void;

function kitchen(need: Need, cooks: number, orders: string[], needs: Record<string, string>): Definition {
  const names = [...new Set([...orders, ...Object.values(needs)])];
  type Memory = Kitchen & { made: Record<string, boolean> };

  function customer(s: Memory): void {
    for (const order of orders) s.queue.send(order);
    for (const order of orders) s.dish[order].get();
  }
  function cook(s: Memory, t: Handle): void {
    function make(name: string): void {
      const part = needs[name];
      if (part) {
        s.queue.send(part);
        need({ queue: s.queue, dish: s.dish }, part, make);
        t.assert(s.made[part], `need returns before the ${part} is made`);
      }
      t.assert(!t.exchange(s.made, name, true), `the ${name} is made twice`);
      s.dish[name].resolve(1);
    }
    for (;;) {
      const name = t.idle(() => s.queue.receive());
      if (s.dish[name].start()) make(name);
    }
  }
  return program({
    name: "Kitchen",
    shared: (): Memory => ({
      queue: mailbox<string>(),
      dish: Object.fromEntries(names.map((name) => [name, future()])),
      made: Object.fromEntries(names.map((name) => [name, false])),
    }),
    uses: { need, needs, orders },
    threads: { customer, ...crewOf(cooks, cook) },
    final: (s) => names.every((name) => s.made[name]),
  });
}

export const unstickThePool: Exercise = {
  id: "unstick-the-pool",
  kind: "repair",
  title: "A pool without deadlock",
  hints: [
    "In the deadlock, a cook with nothing to do is waiting for a dish that nobody has started.",
    "The waiting cook can make the part itself. `s.dish[part].start()` returns true if nobody else has started it. If it returns false, you must still wait.",
  ],
  judge(answer) {
    const need = given<Need>(answer, aFunction);
    const scenes = [
      kitchen(need, 1, ["pie"], { pie: "pastry" }),
      kitchen(need, 1, ["pie", "feast"], { pie: "pastry", feast: "pie" }),
      kitchen(need, 2, ["pie", "stew"], { pie: "pastry", stew: "stock" }),
      kitchen(need, 2, ["soup", "stew"], { soup: "stock", stew: "stock", stock: "bones" }),
      kitchen(need, 2, ["pie", "feast"], { pie: "pastry", feast: "pie" }),
    ];
    const checked = holdsInEach(scenes, PROPERTIES, {
      assertions: "Each part is made once, and before it is used",
      final: "Every dish is made",
    });
    const isBuried = checked.failure("deadlockFree")?.trace?.waits?.some((wait) => wait.for.includes("itself"));
    const assertion = checked.failure("assertions")?.explanation ?? "";
    const diagnosis = isBuried
      ? "A cook paused one dish to make another, which needs the first. The first is below it on the same stack, so it cannot continue."
      : assertion.includes("twice")
        ? "Two cooks made one dish. A dish that is not done may still have been started."
        : assertion.includes("returns before")
          ? "If another cook has started the part, you must still wait for it."
          : undefined;
    return { criteria: checked.criteria, diagnosis };
  },
};

const rows = [1, 2, 4];
function worker(s: { next: number; total: number; report: number }, t: Handle): void {
  let mine = 0;
  for (let i; (i = t.add(s, "next", 1)) < rows.length;) mine += rows[i];
  t.add(s, "total", mine);
  if (t.id === 0) s.report = s.total;
}

const summing = program({
  name: "A sum without its barrier",
  shared: () => ({ next: 0, total: 0, report: 0 }),
  uses: { rows },
  threads: { ann: worker, ben: worker },
});

export const readTheTotalEarly: Exercise = {
  id: "read-the-total-early",
  kind: "break",
  title: "A report that comes too soon",
  hints: [
    "Which rows add up to 5? Ben must take the other one.",
    "Ann must take the first and third rows, and Ben the second. Ann then needs one more step to find that none is left, one step to add, and two to report.",
  ],
  stepper: { program: summing, goal: "The report is 5." },
  judge(answer) {
    const { shared, trace, ready } = runOf(summing, answer);
    const diagnosis = ready.includes("ann")
      ? "Ann has not written the report yet. Give her more steps."
      : shared.report === 7
        ? "That is the right total. Ben must still be holding a row when Ann reads it."
        : "The report is wrong, but Ann took the wrong rows for a 5.";
    return {
      criteria: [criterion("The report is 5", shared.report === 5, `It is ${shared.report}.`, trace)],
      diagnosis,
    };
  },
};
