/**
 * Decides a lock's or a program's properties over every schedule.
 *
 * What must never happen is caught on the way, by the first and so the shortest
 * path. What must happen in the end is refuted afterwards, by a fair cycle.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { OverLimit } from "../../core/limits.js";
import { checkOptions, listOf, oneOf } from "../../core/options.js";
import type { Condition } from "../threads/condition.js";
import { requireDefinition, type Definition } from "../threads/define.js";
import { MARK_KINDS, type MarkKind, type OperationKind } from "../threads/operations.js";
import { withEnoughRoom } from "./buffers.js";
import { conditionsOf } from "./conditions.js";
import { growthIn, isExhaustive, refuted, searched, titleOf, unrefuted, untested } from "./explain.js";
import { endlessWait, WAITS } from "./liveness.js";
import type { Model, Reader } from "./model.js";
import { brokenPromise, Ledger, progressOf } from "./progress.js";
import type { CheckResult, Finding, Property, Verdict } from "./results.js";
import { budgetRules, Search, type Budget } from "./search/search.js";
import { COLLIDES, FAILS_ASSERTION, type Turn } from "./search/system.js";
import { settingRules, type Setting } from "./setting.js";
import { byShortcut } from "./shortcuts.js";
import { unsetKeyIn } from "./unset-keys.js";
import { walk } from "./walk.js";

const PROPERTIES: Property[] = ["mutualExclusion", "assertions", "invariants", "final", ...WAITS, "progress"];

export interface CheckOptions extends Setting, Budget {
  /** Which properties to decide. The default is all. Leaving out those about waiting saves time and memory. */
  only?: Property | Property[];
}

export const checkRules = {
  ...settingRules,
  ...budgetRules,
  only: (value: unknown): string | undefined => listOf(oneOf(...PROPERTIES))([value].flat()),
};

/** What one finding is about. */
interface Question {
  property: Property;
  title: string;
  /** The reader's own conditions. */
  written?: Condition<never>[];
  isUntested?(): boolean;
  /** Why a condition could not be put to every state. */
  excuse?: string;
}

/** Something that must never happen, and the first schedule found in which it does. */
interface Hazard extends Question {
  flag?: number;
  brokenBy?(read: Reader): boolean;
  turns?: Turn[];
}

/** Tries every schedule, and gives each property a verdict. One that fails comes with a counterexample. */
export function check(definition: Definition, options: CheckOptions = {}): CheckResult {
  requireDefinition("check", definition);
  checkOptions("check", options, checkRules);
  return withEnoughRoom(definition, options, (whole, all, earlier) =>
    byShortcut(
      whole,
      all,
      (model, budget) => decide(model, options.only, budget, earlier),
      ({ verdict }) => verdict === "fails",
    ),
  );
}

/** What failed `earlier`, with smaller store buffers, still fails. */
export function decide(model: Model, only: CheckOptions["only"], budget: Budget, earlier?: CheckResult): CheckResult {
  const wanted = [only ?? PROPERTIES].flat();
  const hazards = hazardsOf(model).filter(({ property }) => wanted.includes(property));
  const waits = WAITS.filter((property) => wanted.includes(property) && (model.isLock || property !== "exits"));
  const ledgers = wanted.includes("progress") ? progressOf(model).map((promise) => new Ledger(promise)) : [];
  if (hazards.length + waits.length + ledgers.length === 0)
    throw new BuridanError(
      `"${model.definition.name}" states no ${wanted.join(" or ")} to check. Add that, or leave out only.`,
    );

  const search = watch(model, hazards, ledgers, waits.length + ledgers.length > 0, budget);

  function finding(question: Question, refute: () => Finding | undefined): Finding {
    const { property, title, written = [], excuse, isUntested } = question;
    const known = earlier?.findings.find((one) => one.property === property && one.title === title && one.trace);
    const failure = known ?? refute();
    if (failure) return failure;
    if (!isExhaustive(model, search)) return unrefuted(model, property, title, "unknown");
    const doubt = excuse ?? written.map((condition) => unsetKeyIn(model, search, condition)).find(Boolean);
    if (doubt) return { property, title, verdict: "unknown", explanation: doubt };
    return isUntested?.() ? untested(model, property, title) : unrefuted(model, property, title, "holds");
  }

  const findings = [
    ...hazards.map(({ turns, ...hazard }) =>
      finding(hazard, () => turns && refuted(hazard.property, hazard.title, walk(model, turns).trace())),
    ),
    ...waits.map((property) =>
      finding({ property, title: titleOf(model, property) }, () => endlessWait(model, search, property)),
    ),
    ...ledgers.map((ledger) =>
      finding({ ...ledger.promise, property: "progress", isUntested: () => !ledger.wasEverDue }, () =>
        brokenPromise(model, search, ledger),
      ),
    ),
  ];
  return summarise(model, search, findings, only !== undefined);
}

function mentions({ definition }: Model, words: RegExp): boolean {
  return definition.listings.some(({ source, node }) => words.test(source.js.slice(node.start, node.end)));
}

/** A cell or a method of the reader's that is called `critical` does not make one. */
const hasCriticalSection = (model: Model): boolean =>
  mentions(model, /\bt\s*\.critical\b/) || model.automata.some(({ kindsSeen }) => kindsSeen.has("enter"));

function hazardsOf(model: Model): Hazard[] {
  // A lock that lets nobody in does exclude. One that has no critical section is not yet a lock.
  const isUntested = (): boolean => model.isLock && !hasCriticalSection(model);
  return [
    { property: "mutualExclusion", title: titleOf(model, "mutualExclusion"), flag: COLLIDES, isUntested },
    { property: "assertions", title: titleOf(model, "assertions"), flag: FAILS_ASSERTION },
    ...conditionsOf(model),
  ];
}

/** Runs the search, and notes in each hazard the first schedule that brings it about. */
function watch(model: Model, hazards: Hazard[], ledgers: Ledger[], keepEdges: boolean, budget: Budget): Search {
  const search = new Search(model);
  const conditions = hazards.filter(({ brokenBy }) => brokenBy);
  let open = hazards.length;

  function found(hazard: Hazard, turns: Turn[]): void {
    hazard.turns = turns;
    open--;
  }

  /** One condition may count on another, as a walk along a list counts on "no cycle". Its error must not hide the cause. */
  function isBroken(hazard: Hazard, read: Reader): boolean {
    try {
      return hazard.brokenBy!(read);
    } catch (error) {
      if (!(error instanceof BuridanError) || error instanceof OverLimit) throw error;
      const cause = conditions.find((other) => other.turns && other.brokenBy!(read));
      if (!cause) throw error;
      hazard.excuse = `Where "${cause.title}" is false, ${error.problem}`;
      return false;
    }
  }

  return search.run(
    {
      keepEdges,
      advice: () => growthIn(model, search),
      satisfied: () => open === 0 && !keepEdges,
      alarm(flags, state, turn) {
        for (const hazard of hazards)
          if (!hazard.turns && flags & (hazard.flag ?? 0)) found(hazard, [...search.turnsTo(state), turn]);
      },
      state(state) {
        if (conditions.length + ledgers.length === 0) return;
        const read: Reader = (slot) => search.states.value(state, slot);
        for (const hazard of conditions)
          if (!hazard.turns && !hazard.excuse && isBroken(hazard, read)) found(hazard, search.turnsTo(state));
        for (const ledger of ledgers) ledger.noteNext(read);
      },
    },
    budget,
  );
}

/** "fails" if any verdict does, otherwise "unknown" if any is. */
export function worst(verdicts: Verdict[]): Verdict {
  return verdicts.includes("fails") ? "fails" : verdicts.includes("unknown") ? "unknown" : "holds";
}

function summarise(model: Model, search: Search, findings: Finding[], wereAskedFor: boolean): CheckResult {
  const kinds = new Set(model.automata.flatMap(({ kindsSeen }) => [...kindsSeen]));
  // These get a line of the report only if they fail.
  const isMinor = {
    exits: true,
    assertions: !mentions(model, /assert/),
    mutualExclusion: !model.isLock && !hasCriticalSection(model),
  };
  const isMoot = ({ property, verdict }: Finding): boolean =>
    !wereAskedFor && verdict !== "fails" && isMinor[property as keyof typeof isMinor];
  const result: CheckResult = {
    kind: "buridan/check",
    ...searched(
      model,
      search,
      findings.every(({ verdict }) => verdict === "fails"),
      findings,
    ),
    verdict: worst(findings.map(({ verdict }) => verdict)),
    findings: findings.filter((finding) => !isMoot(finding)),
    traces: {},
    operations: [...kinds].filter((kind) => !MARK_KINDS.includes(kind as MarkKind)).sort() as OperationKind[],
  };
  for (const { property, verdict, trace } of findings as (Finding & { property: Property })[]) {
    result[property] = worst([verdict, result[property] ?? "holds"]);
    if (trace) result.traces[property] ??= trace;
  }
  return result;
}
