/**
 * Runs a lock or a program on real threads, and counts what goes wrong.
 *
 * The checker says what can happen, and a race says what did, on one machine on one day. Seeing nothing proves nothing.
 * Each step passes through the library, at some tens of nanoseconds a step, so this is slower than the same lock in C.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { jainIndex, sum } from "../../core/statistics.js";
import { testOf } from "../threads/condition.js";
import { instantiate, requireDefinition, type Definition } from "../threads/define.js";
import { isScalar, type Layout, type Stored } from "../threads/layout.js";
import { refuseClasses } from "../threads/usage.js";
import { supervising } from "../threads/native.js";
import { Control, COUNTER, HALTED, RUNNING, WINDING_DOWN } from "./control.js";
import { currentHost } from "./find-host.js";
import type { Host, RealThread } from "./host.js";
import { entrantOf, type Job, type Report, type Tally } from "./job.js";
import { RealMemory } from "./memory.js";
import { settingsOf, type RaceOptions } from "./options.js";
import { prediction } from "./prediction.js";
import type { Race, RaceOutcome } from "./results.js";

const SECONDS_TO_START = 60;
/** A thread looks at the stage every thousand steps, so only one that is lost in a single step takes this long. */
const SECONDS_TO_HALT = 10;

/** A lock's threads run rounds until the time is up. A program's threads run once for each trial. */
export async function race<Shared>(definition: Definition<Shared>, options: RaceOptions = {}): Promise<Race<Shared>> {
  requireDefinition("race", definition);
  const settings = settingsOf(definition, options);
  const host = currentHost();
  // `shared` is called once, so that every thread has the same layout whatever it does.
  const start = supervising(definition.shared, "shared", () => definition.shared(settings.threads));
  const { layout, nursery } = instantiate({ ...definition, shared: () => start }, settings.threads);
  if (nursery)
    throw new BuridanError(
      `"${definition.name}" spawns threads, and a race has a fixed number. Use check or simulate.`,
    );
  if (layout.objects.length > 0) refuseClasses(layout.objects[0].path, "a race on real threads");
  const condition = layout.primitives.find(({ noun }) => noun === "condition");
  if (condition)
    throw new BuridanError(
      `${condition.path} is made by newCondition(), which a race on real threads cannot take. Use a monitor, or check or simulate.`,
    );
  if (layout.heap.isUsed || layout.initial.some((value) => [value].flat().some((one) => !isScalar(one))))
    throw new BuridanError(
      `"${definition.name}" has a heap, with pointers or arrays that grow, and real threads have none. Use check or simulate.`,
    );
  const buffers = { control: Control.bufferFor(settings.threads), ...RealMemory.buffersFor(layout, settings.padded) };
  const [control, memory] = [new Control(buffers.control), new RealMemory(layout, settings, buffers)];
  const serialised = definition.listings.some(({ source, node }) =>
    /\batomic\s*[(,}]/.test(source.js.slice(node.start, node.end)),
  );
  const entrant = entrantOf(definition, start);
  memory.reset();

  const tallies = await runThreads(host, control, {
    entrant,
    settings,
    buffers,
    serialised,
    cores: host.machine.cores,
  });

  const entriesByThread = tallies.map(({ entries }) => entries);
  const seconds = Math.max(...tallies.map((tally) => tally.seconds));
  const [{ trials, endings }] = tallies;
  const last = memory.all();
  const ended = endingOf(tallies);
  const culprits = ended === "assertion" ? tallies.filter(({ failedAssertion }) => failedAssertion) : tallies;
  const predicted = prediction(definition, settings);
  return {
    kind: "buridan/race",
    name: definition.name,
    machine: host.machine,
    settings,
    ended,
    stragglers: culprits.flatMap(({ straggler }) => straggler ?? []),
    seconds,
    entries: sum(entriesByThread),
    entriesByThread,
    throughput: seconds > 0 ? sum(entriesByThread) / seconds : 0,
    fairness: jainIndex(entriesByThread),
    violations: sum(tallies.map(({ violations }) => violations)),
    // The counter has 32 bits, and so has the difference.
    lostUpdates: (sum(tallies.map(({ updates }) => updates)) - control.words[COUNTER]) >>> 0,
    ...(predicted && { predicted }),
    trials,
    outcomes: outcomesOf(definition, layout, endings),
    unlisted: trials - sum(endings.map(({ count }) => count)),
    shared: layout.snapshot((cell) => last[cell]) as Shared,
    serialised,
  };
}

/** However it ends, every thread has been stopped by the time it does. */
async function runThreads(host: Host, control: Control, job: Omit<Job, "thread">): Promise<Tally[]> {
  const { threads: count, seconds, graceSeconds } = job.settings;
  const threads: RealThread[] = [];
  const tallies = new Map<number, Tally>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function after(wait: number, action: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(action, 1000 * wait);
  }

  try {
    await new Promise<void>((resolve, reject) => {
      const fail = (problem: string): void => reject(new BuridanError(problem));
      let ready = 0;

      function begin(): void {
        control.advanceTo(RUNNING);
        after(seconds, windDown);
      }

      function windDown(): void {
        control.advanceTo(WINDING_DOWN);
        after(graceSeconds, halt);
      }

      function halt(): void {
        control.advanceTo(HALTED);
        after(SECONDS_TO_HALT, () =>
          fail("A thread computed without taking a step, and was stopped. Look for a slow loop."),
        );
      }

      function hear(thread: number, report: Report): void {
        if (report.is === "error") reject(new BuridanError(report.problem, report.place));
        if (report.is === "ready" && ++ready === count) begin();
        if (report.is === "done" && tallies.set(thread, report.tally).size === count) resolve();
      }

      after(SECONDS_TO_START, () => fail(`The ${count} threads did not all start in time. Try fewer.`));
      for (let thread = 0; thread < count; thread++) {
        const crashed = (problem: string): void => fail(`A real thread broke down: ${problem}`);
        threads.push(host.start((report) => hear(thread, report as Report), crashed));
        threads[thread].send({ ...job, thread });
      }
    });
  } finally {
    control.advanceTo(HALTED);
    await Promise.all(threads.map((thread) => thread.stop()));
    clearTimeout(timer);
  }
  return threads.map((_thread, id) => tallies.get(id)!);
}

function endingOf(tallies: Tally[]): Race["ended"] {
  if (tallies.some(({ failedAssertion }) => failedAssertion)) return "assertion";
  if (tallies.some(({ straggler }) => straggler)) return "stuck";
  return tallies.some(({ ranOutOfTime }) => ranOutOfTime) ? "time" : "finished";
}

function outcomesOf<Shared>(
  definition: Definition<Shared>,
  layout: Layout,
  endings: Tally["endings"],
): RaceOutcome<Shared>[] {
  const { invariants, final } = definition;
  const conditions = [...invariants, ...(final ? [{ name: "the final condition", holds: final }] : [])];
  const tests = conditions.map(({ name, holds }) => ({ name, isTrue: testOf(layout, holds, name) }));
  const outcomes = endings.map(({ cells, count }) => {
    const read = (cell: number): Stored => cells[cell];
    const shared = layout.snapshot(read) as Shared;
    const broken = tests.filter(({ isTrue }) => !isTrue(read));
    return { shared, cells: layout.named(read), count, broken: broken.map(({ name }) => name) };
  });
  return outcomes.sort((a, b) => b.count - a.count);
}
