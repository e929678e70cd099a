/**
 * The reader writes a function that uses locks, and the judge owns the threads that call it.
 * @module
 */
import { program, semaphore, type Definition, type Handle, type Property, type Semaphore } from "buridan";
import { aFunction, given, holdsInEach, type Checked, type Exercise } from "buridan/exercises";

const KEYS_BACK = "Each key ends on its hook, returned once";
const PROPERTIES: Property[] = ["invariants", "final", "deadlockFree", "progress"];
const RETURNED_TWICE =
  "A key that is returned twice lets two threads in at once next time. Count the signals on each path.";

/** A key that is missing, or one too many, harms only whoever comes after the judge's threads. */
function keyDiagnosis({ failure }: Checked): string | undefined {
  const trace = failure("progress")?.trace;
  if (!trace) return undefined;
  const { cells } = trace.steps.at(-1)!.after;
  return Object.entries(cells).some(([name, count]) => name.startsWith("key") && (count as number) > 1)
    ? RETURNED_TWICE
    : "A key never comes back. Is the key released before every `return`?";
}

type Withdraw = (s: { key: Semaphore; balance: number }, amount: number) => boolean;

function queueAtCashMachines(withdraw: Withdraw, amounts: number[]): Definition {
  function customer(s: Parameters<Withdraw>[0] & { paid: boolean[] }, t: Handle): void {
    const paid = withdraw(s, amounts[t.id]);
    t.assert(typeof paid === "boolean", "withdraw must return true or false");
    s.paid[t.id] = paid;
  }

  return program({
    name: `Withdrawals of ${amounts.join(" and ")}`,
    shared: () => ({ key: semaphore(1), balance: 100, paid: amounts.map(() => false) }),
    uses: { withdraw, amounts },
    threads: Object.fromEntries(["alice", "bob", "carol"].slice(0, amounts.length).map((name) => [name, customer])),
    invariants: { "Never overdrawn": (s) => s.balance >= 0 },
    final: (s) =>
      s.balance === amounts.reduce((left, amount, i) => (s.paid[i] ? left - amount : left), 100) &&
      amounts.every((amount, i) => s.paid[i] || amount > s.balance),
    progress: { [KEYS_BACK]: { eventually: (s) => s.key.count === 1 } },
  });
}

export const cashMachine: Exercise = {
  id: "cash-machine",
  kind: "repair",
  title: "The cash machine",
  hints: [
    "Two customers each want 70. Which read decides whether to pay, and who holds the key at that moment?",
    "Take the key before you read the balance, and keep it until after the write. Then check every `return`: the key must be given back exactly once before it, also when you refuse.",
  ],
  judge(answer) {
    const withdraw = given<Withdraw>(answer, aFunction);
    const queues = [
      [70, 70],
      [30, 70],
      [120, 15],
      [60, 50, 45],
      [80, 80, 80],
      [101, 100, 1],
    ];
    const checked = holdsInEach(
      queues.map((amounts) => queueAtCashMachines(withdraw, amounts)),
      PROPERTIES,
      {
        invariants: "The balance is never below zero",
        final: "The final balance is right, and nobody is refused money that is there",
        deadlockFree: "Every call returns",
      },
    );
    const { criteria, failure } = checked;
    const diagnosis =
      (failure("deadlockFree") &&
        "Somebody waits for a key that never comes back. Is the key released before every `return`?") ??
      (failure("invariants") &&
        "Look at the balance before you change it. The key must be held from that read to the write that depends on it.") ??
      (failure("final") &&
        "Compare what each call returned, in `paid`, with the balance that it read and the balance that it left.") ??
      keyDiagnosis(checked);
    return { criteria, diagnosis };
  },
};

type Transfer = (s: { key: Semaphore[]; balance: number[] }, from: number, to: number, amount: number) => void;
type Route = [from: number, to: number];

const ACCOUNTS = [0, 1, 2];
const ROUTES = ACCOUNTS.flatMap((from) => ACCOUNTS.filter((to) => to !== from).map((to): Route => [from, to]));

function auditedBank(transfer: Transfer, [a, b]: Route, [c, d]: Route): Definition {
  const change = (account: number, from: number, to: number): number =>
    Number(account === to) - Number(account === from);
  return program({
    name: `Alice moves 10 from account ${a} to ${b}, and Bob 25 from ${c} to ${d}`,
    shared: () => ({ key: ACCOUNTS.map(() => semaphore(1)), balance: [100, 100, 100], counted: 300 }),
    uses: { transfer, a, b, c, d },
    threads: {
      alice: (s) => transfer(s, a, b, 10),
      bob: (s) => transfer(s, c, d, 25),
      auditor(s) {
        for (const key of s.key) key.wait();
        s.counted = s.balance[0] + s.balance[1] + s.balance[2];
        for (const key of s.key) key.signal();
      },
    },
    invariants: { "The audit": (s) => s.counted === 300 },
    final: (s) => ACCOUNTS.every((i) => s.balance[i] === 100 + 10 * change(i, a, b) + 25 * change(i, c, d)),
    progress: { [KEYS_BACK]: { eventually: (s) => s.key.every(({ count }) => count === 1) } },
  });
}

function bankWithThirdKeyTaken(transfer: Transfer, [from, to]: Route): Definition {
  return program({
    name: `Alice moves 10 from account ${from} to ${to}, while the third key is taken`,
    shared: () => ({ key: ACCOUNTS.map((i) => semaphore(i === from || i === to ? 1 : 0)), balance: [100, 100, 100] }),
    uses: { transfer, from, to },
    threads: { alice: (s) => transfer(s, from, to, 10) },
  });
}

export const auditedTransfer: Exercise = {
  id: "audited-transfer",
  kind: "build",
  title: "A transfer that survives an audit",
  hints: [
    "Between the two writes the money is in neither account. What keeps the auditor out just then?",
    "Alice moves money from 0 to 1 while Bob moves it from 1 to 0. Give each of them one step.",
    "Hold both keys while you move the money. To avoid deadlock, take them in the same order as the auditor does, whichever way the money goes.",
  ],
  judge(answer) {
    const transfer = given<Transfer>(answer, aFunction);
    const together = holdsInEach(
      ROUTES.flatMap((first, i) => ROUTES.slice(i).map((second) => auditedBank(transfer, first, second))),
      PROPERTIES,
      {
        invariants: "The auditor counts 300",
        final: "Each account ends with the right balance",
        deadlockFree: "Everybody finishes",
      },
    );
    const alone = holdsInEach(
      ROUTES.map((route) => bankWithThirdKeyTaken(transfer, route)),
      ["deadlockFree"],
      { deadlockFree: "A transfer does not need the third key" },
    );
    const diagnosis =
      (together.failure("deadlockFree") &&
        "This is a deadlock. At the end of the trace, see who holds each key, and which key each thread wants.") ??
      (together.failure("invariants") && "The auditor can get in while the money is on its way.") ??
      (alone.failure("deadlockFree") && "This transfer waits for the key of an account that it does not use.") ??
      keyDiagnosis(together);
    return { criteria: [...together.criteria, ...alone.criteria], diagnosis };
  },
};
