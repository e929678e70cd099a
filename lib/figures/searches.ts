/**
 * The checker's answers: what was searched, what was found, and whether the search was cut short.
 * @module
 */
import type { CheckResult, Outcomes, OvertakingResult, PossibleResult, Searched } from "../engine/check/results.js";
import { describeBounds } from "../engine/check/setting.js";
import { count } from "../core/words.js";
import { callout } from "./badges.js";
import type { Drawing } from "./bundle.js";
import { drawFindings, itemOf } from "./findings.js";
import { grey, fold, heading, html, MONO, paragraph, prose, quiet, type Html } from "./html.js";
import { columns, indented, paragraphs, wrapped } from "./text.js";
import { drawTrace } from "./trace/index.js";
import { ending, memoryOf } from "./trace/story.js";

const MOST_OUTCOMES = 200;
const MOST_OUTCOME_TRACES = 24;

export function report({ name, bounds, states, stopped }: Searched, body: Drawing): Drawing {
  const detail = `${describeBounds(bounds)}; ${count(states, "state")}`;
  return {
    text: paragraphs(`${name}: ${detail}`, stopped && wrapped(`Stopped early. ${stopped}`).join("\n"), body.text),
    html: html`${heading(name, detail)}
      ${stopped && callout("unknown", html`<b>Stopped early.</b> ${prose(stopped)}`)}${body.html}`,
  };
}

export function drawCheck(result: CheckResult): Drawing {
  return report(result, drawFindings(result.findings.map(itemOf)));
}

const POSSIBILITIES = {
  yes: { title: "It can happen", explanation: "" },
  no: { title: "It cannot happen", explanation: "No schedule reaches such a state." },
  unknown: { title: "Not decided", explanation: "No such state was found before the search stopped." },
};

export function drawPossible(result: PossibleResult): Drawing {
  const { answer, trace, explanation = POSSIBILITIES[answer].explanation } = result;
  const found = trace && {
    explanation: `The shortest way takes ${count(trace.steps.length, "step")}.`,
    evidence: drawTrace(trace),
    label: "A run that gets there",
  };
  return report(result, drawFindings([{ status: answer, ...POSSIBILITIES[answer], explanation, ...found }]));
}

export function drawOvertaking(result: OvertakingResult): Drawing {
  const { bound, from, trace, order } = result;
  const waits = `while one thread waits, counting from its ${from}`;
  const explanation =
    bound === "unbounded"
      ? `Others can enter any number of times ${waits}.`
      : bound === "unknown"
        ? "The search stopped before it found a bound."
        : bound === 0
          ? `Nobody else can enter ${waits}.`
          : `Others can enter at most ${["once", "twice"][bound - 1] ?? `${bound} times`} ${waits}.`;
  return report(
    result,
    drawFindings([
      {
        title: typeof bound === "number" ? `Overtaking bound of ${bound}` : "Bounded overtaking",
        status: bound === "unbounded" ? "fails" : bound === "unknown" ? "unknown" : "holds",
        explanation,
        evidence: trace && drawTrace(trace),
        label: bound === "unknown" ? "The worst run found" : "The worst run",
      },
      itemOf(order),
    ]),
  );
}

export function drawOutcomes(result: Outcomes): Drawing {
  const { outcomes } = result;
  const total = outcomes.reduce((sum, { schedules = 0 }) => sum + schedules, 0);
  const shown = outcomes.slice(0, MOST_OUTCOMES);
  const summary =
    `${count(outcomes.length, "outcome")}${total > 0 ? ` of ${count(total, "schedule")}` : ""}` +
    (shown.length < outcomes.length ? `; the first ${shown.length} are shown.` : ".");
  const rows = shown.map(({ trace, schedules }) => [
    memoryOf(ending(trace)).join(", "),
    schedules === undefined ? "" : count(schedules, "schedule"),
  ]);
  const lines = shown.map(({ schedules = 0, trace }, i) => {
    const line = outcomeHtml(rows[i][0], rows[i][1], total > 0 ? schedules / total : undefined);
    if (i < MOST_OUTCOME_TRACES) return fold(line, drawTrace(trace).html);
    return html`<div style="margin:4px 0 4px 14px">${line}</div>`;
  });
  return report(result, {
    text: paragraphs(summary, indented(columns(rows, (i) => i === 1))),
    html: html`${paragraph([summary, lines.length > 0 && quiet(" Open one to see a run that ends so.")])}${lines}`,
  });
}

/** The bar and the count have fixed widths, so that the lines read as a table and each can still open to full width. */
function outcomeHtml(memory: string, schedules: string, share?: number): Html {
  const tally =
    share !== undefined &&
    html`<span style="display:inline-block;width:100px;height:10px;
      background:${grey(0.15)}"><span style="display:block;height:10px;width:${Math.max(1, Math.round(100 * share))}px;
      background:${grey(0.9)}"></span></span>
    <span style="display:inline-block;min-width:120px;margin-right:14px;text-align:right">${schedules}</span>`;
  return html`${tally}<b style="${MONO};font-size:13px">${memory}</b>`;
}
