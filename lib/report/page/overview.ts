// The first screen: after the answer, whether all is well, the exceptions, and who could sign.

import type { CheckName } from "../../findings/codes.ts";
import { grouped } from "../../runtime/grouped.ts";
import { counted, shortId } from "../../text/wording.ts";
import type { Mark } from "../../trail/marks.ts";
import type { FindingRow, Report } from "../model.ts";
import { exceptionList } from "./answer.ts";
import { marksCounted, symbolOf } from "./badge.ts";
import { address, type Child, h, section, withCode } from "./dom.ts";
import { errorsFirst, findingItem } from "./findings.ts";
import { howToCheck, whoCouldSign } from "./ledger.ts";
import { howToStart, PARTS, type Screen } from "./view.ts";

const FIRST_STEPS = 5;

function card(
  report: Report,
  check: CheckName,
  noun: string,
  things: readonly { readonly marks: readonly Mark[] }[],
): HTMLElement {
  const { route, title } = PARTS[check];
  const own = report.findings.filter((found) => found.check === check && !found.by);
  const open = [...grouped(own, ({ level }) => [level])].sort().map(([level, all]) => counted(all.length, level)).join(
    ", ",
  );
  const meter = marksCounted(things.map(({ marks }) => marks.slice(0, 1))).map(([{ tone }, count]) => {
    const part = h("span", { class: tone });
    part.style.flexGrow = String(count);
    return part;
  });
  const lines = marksCounted(things.map(({ marks }) => marks)).map(([{ word, tone }, count]) =>
    h(
      "li",
      { class: tone },
      symbolOf(tone),
      h("a", { href: `${address(route)}?status=${encodeURIComponent(word)}` }, word),
      h("span", {}, count.toLocaleString("en")),
    )
  );
  return h(
    "section",
    { class: "card summary" },
    h(
      "h2",
      {},
      h("a", { href: address(route) }, title),
      h("span", { class: "muted" }, open || (things.length ? "no findings" : "")),
    ),
    things.length === 0 ? h("p", { class: "muted" }, howToStart(report, check)) : [
      h(
        "p",
        { class: "figure" },
        things.length.toLocaleString("en"),
        h("span", {}, ` ${noun}${things.length === 1 ? "" : "s"}`),
      ),
      h("div", { class: "meter", "aria-hidden": "true" }, meter),
      h("ul", {}, lines),
    ],
  );
}

function firstSteps(report: Report): Child {
  const ranked = errorsFirst(report.findings.filter(({ by }) => !by));
  // One of each kind says more than five alike.
  const firstOfCode = new Map<string, FindingRow>();
  for (const found of ranked) if (!firstOfCode.has(found.code)) firstOfCode.set(found.code, found);
  const steps = [...firstOfCode.values()].slice(0, FIRST_STEPS);
  return steps.length > 0 && section(
    "What to do first",
    h("ol", { class: "card rows" }, steps.map((found) => findingItem(report, found, { brief: true }))),
    ranked.length > steps.length &&
      h("p", {}, h("a", { href: "#/findings" }, `All ${ranked.length.toLocaleString("en")} findings`)),
  );
}

export function overview(report: Report): Screen {
  const tone = report.ok ? "good" : "bad";
  const parts = [["validations", "anchor", report.anchors], ["intents", "intent", report.plans], [
    "verdicts",
    "commit",
    report.commits,
  ]] as const;
  const used = parts.filter(([, , things]) => things.length > 0);
  const fact = (name: string, value: Child): Child => value && h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return {
    title: report.name ? `Review audit of ${report.name}` : "Review audit",
    body: [
      h(
        "div",
        { class: `verdict ${tone}` },
        symbolOf(tone),
        h(
          "div",
          {},
          h(
            "p",
            { class: "headline" },
            report.ok
              ? "Passing today: no review is missing, and nothing blocks"
              : "Failing today: reviews need attention",
          ),
          h("p", {}, report.summary),
          report.findings.some(({ by }) => by) &&
            h("p", {}, h("a", { href: "#/findings?status=set+aside" }, "What is set aside, and why")),
        ),
        h(
          "dl",
          {},
          fact("Judged", report.source),
          fact("Revision", report.commit && h("code", { title: report.commit }, shortId(report.commit))),
          fact("Range", report.range && h("code", {}, report.range.replace(/\b[0-9a-f]{40,}\b/g, shortId))),
          fact("From", report.from),
          fact("To", report.to),
        ),
      ),
      exceptionList(report, false),
      whoCouldSign(report),
      h(
        "div",
        { class: "cards" },
        (used.length > 0 || report.hasGates ? used : parts).map(([check, noun, things]) =>
          card(report, check, noun, things)
        ),
      ),
      firstSteps(report),
      report.notes.length > 0 &&
      section(
        "Notes",
        h(
          "ul",
          { class: "card rows" },
          report.notes.map((note) => h("li", {}, withCode(`${note.charAt(0).toUpperCase()}${note.slice(1)}.`))),
        ),
      ),
      howToCheck(report),
    ],
  };
}
