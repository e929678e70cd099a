/**
 * A program with interrupt handlers, or with signal handlers, for the checker and the stepper.
 * A handler is not one more thread: it borrows a thread's processor, and that thread stands still until it returns.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { didYouMean } from "../../core/nearest.js";
import {
  aBoolean,
  aFunction,
  aNumber,
  anObject,
  checkOptions,
  listOf,
  oneOf,
  wholeNumber,
} from "../../core/options.js";
import { fieldsOf } from "../../engine/threads/classes.js";
import { compileLibraryCode } from "../../engine/threads/compile/functions.js";
import { functionsByName, program, type Body, type Definition, type ProgramSpec } from "../../engine/threads/define.js";
import { plainShared, type Group } from "../../engine/threads/layout.js";
import { intrinsic, type Callable } from "../../engine/threads/run/values.js";
import { blueprint } from "../../engine/threads/sync/primitive.js";
import { Controller, type Line } from "./controller.js";

/** What a body finds at `s.interrupts`. Each call is one step, and a sleep is two. */
export interface Interrupts {
  /** Holds these handlers off this thread, or all if none is named. Says whether they were masked already. */
  mask(...handlers: string[]): boolean;
  /** Lets these handlers interrupt this thread again, or all if none is named. */
  unmask(...handlers: string[]): void;
  /** Makes a handler pending. Raising one that is pending already changes nothing. */
  raise(handler: string): void;
  /** Blocks until a handler has run on this thread. */
  sleep(): void;
  /** Unmasks everything and falls asleep in one step. The old mask is back when it returns. */
  unmaskAndSleep(): void;
  /** For conditions: the handlers that are under way, and those that have been raised and have not begun. */
  readonly running: readonly string[];
  readonly pending: readonly string[];
}

/** When one handler may begin, and on which threads. */
export interface InterruptOptions {
  /** How often it comes by itself, at moments that the checker picks. The default is once. */
  times?: number;
  /** It comes only when a thread raises it. */
  raised?: boolean;
  /** The threads that it may interrupt. The default is the first. */
  threads?: string[];
  /** The threads in which it starts out masked. */
  maskedIn?: string[];
  /** Of two handlers that have priorities, only the higher can interrupt the other. Otherwise either can. */
  priority?: number;
}

/** Shared memory as a body sees it, with the controller added. */
export type WithInterrupts<Shared> = Shared & { interrupts: Interrupts };

/** What `program` takes, and the handlers besides. */
export interface InterruptibleSpec<Shared> extends Omit<ProgramSpec<WithInterrupts<NoInfer<Shared>>>, "shared"> {
  shared: () => Shared;
  /** Bodies that run on a thread's processor, between any two of its steps. */
  handlers: Record<string, Body<WithInterrupts<NoInfer<Shared>>>>;
  /** By the handlers' names. */
  interrupts?: Record<string, InterruptOptions>;
}

const MOST_BODIES = 16;

/** Makes a program with handlers, for `check`, `step` and the other searches. `simulate` refuses it. */
export function interruptible<Shared extends object>(
  spec: InterruptibleSpec<Shared>,
): Definition<WithInterrupts<Shared>> {
  const anything = (): undefined => undefined;
  const passedOn = { name: anything, uses: anything, invariants: anything, final: anything, progress: anything };
  checkOptions(
    "interruptible",
    spec,
    { ...passedOn, shared: aFunction, threads: functionsByName, handlers: functionsByName, interrupts: anObject },
    ["shared", "threads", "handlers"],
  );
  const { handlers, interrupts = {}, ...rest } = spec;
  const threads = Object.keys(spec.threads);
  const definition = program({ ...rest, threads: { ...spec.threads, ...handlers } } as unknown as ProgramSpec<object>);
  const names = definition.bodies.map(({ name }) => name);
  const settings = settingsOf(threads, Object.keys(handlers), interrupts);

  refuseStrangers([spec.invariants, spec.final, spec.progress], Object.keys(handlers));

  const numbers = (chosen: string[]): number[] => [...new Set(chosen)].map((thread) => names.indexOf(thread));
  const lines = [...settings].map(([name, own]): Line => ({
    handler: names.indexOf(name),
    hosts: numbers(own.threads ?? [threads[0]]),
    maskedIn: numbers(own.maskedIn ?? []),
    priority: own.priority,
    isRaised: own.raised ?? false,
  }));
  return {
    ...definition,
    shared: () => withController(plainShared(spec.shared()), lines) as WithInterrupts<Shared>,
    bodies: definition.bodies.map(({ name, body }) => ({
      name,
      body: settings.has(name) ? asHandler(body, settings.get(name)!) : body,
    })),
  };
}

function settingsOf(
  threads: string[],
  handlers: string[],
  given: Record<string, InterruptOptions>,
): Map<string, InterruptOptions> {
  if (threads.length === 0 || handlers.length === 0 || threads.length + handlers.length > MOST_BODIES)
    throw new BuridanError(`interruptible needs a thread and a handler at least, and ${MOST_BODIES} of them at most.`);
  const twin = handlers.find((name) => threads.includes(name));
  if (twin !== undefined) throw new BuridanError(`interruptible: ${twin} is both a thread and a handler. Rename one.`);
  checkOptions("interrupts", given, Object.fromEntries(handlers.map((name) => [name, anObject])));

  const someThreads = listOf(oneOf(...threads));
  const rules = {
    times: wholeNumber(1),
    raised: aBoolean,
    threads: someThreads,
    maskedIn: someThreads,
    priority: aNumber,
  };
  return new Map(
    handlers.map((name) => {
      const own = (Object.hasOwn(given, name) && given[name]) || {};
      checkOptions(`interrupts, ${name}`, own, rules);
      if (own.raised && own.times) throw new BuridanError(`interrupts, ${name}: give times or raised, not both.`);
      return [name, own];
    }),
  );
}

/** `running.includes("tikc")` is never true, and no view of the state can see why. The conditions' text shows it. */
function refuseStrangers(conditions: unknown, handlers: string[]): void {
  if (typeof conditions === "object")
    return Object.values(conditions ?? {}).forEach((one) => refuseStrangers(one, handlers));
  for (const [, , name] of String(conditions).matchAll(
    /\binterrupts\.(?:running|pending)\.includes\((["'])([^"']*)\1\)/g,
  )) {
    if (!handlers.includes(name))
      throw new BuridanError(
        `A condition asks about "${name}", but the handlers are ${handlers.join(", ")}.${didYouMean(name, handlers)}`,
      );
  }
}

function withController(shared: object, lines: Line[]): unknown {
  if ("interrupts" in shared) throw new BuridanError("s.interrupts is the controller. Give your cell another name.");
  return { ...Object.fromEntries(fieldsOf(shared, "s")), interrupts: blueprint((home) => new Controller(home, lines)) };
}

const controllerStep = (which: "entry" | "exit"): Callable =>
  intrinsic((thread, [s]) => {
    const controller = (s as Group).members.interrupts as Controller;
    return thread.request(controller[which], controller.cell);
  });

/** A handler that is raised may be waiting for good when the run ends, which is why it is idle. */
function asHandler(body: Callable, { times = 1, raised }: InterruptOptions): Callable {
  const code = raised
    ? "(s, t) => { for (;;) { t.idle(() => enter(s)); body(s, t); leave(s); } }"
    : "(s, t) => { for (let n = 0; n < times; n++) { enter(s); body(s, t); leave(s); } }";
  return compileLibraryCode(code, { body, times, enter: controllerStep("entry"), leave: controllerStep("exit") });
}
