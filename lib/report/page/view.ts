// What every page of the report has.

import type { CheckName } from "../../findings/codes.ts";
import type { Report } from "../model.ts";
import { type Child, h, withCode } from "./dom.ts";

export interface Screen {
  readonly title: string;
  readonly lead?: Child;
  readonly body: Child;
}

export const PARTS: Record<CheckName, { readonly route: string; readonly title: string; readonly start: string }> = {
  validations: {
    route: "spec",
    title: "Specification",
    start:
      "No rules yet. Start a Markdown paragraph with {anchor}`name`, mark its code and tests in comments, then run `countersign run validations`.",
  },
  intents: {
    route: "plans",
    title: "Plans",
    start:
      "No plans yet. Run `countersign intent new ID`, describe what must become true, then run `countersign run intents`.",
  },
  verdicts: {
    route: "commits",
    title: "Commits",
    start:
      "No verdicts to show. Declare a gate with `countersign init --hooks --gate standards`, and pass `--range HEAD` to see all history.",
  },
};

export const howToStart = (report: Report, check: CheckName): Child =>
  report.included.includes(check)
    ? withCode(PARTS[check].start)
    : "This check was left out: by the flags, or because the root is not a repository.";

export const emptyView = (report: Report, check: CheckName): Screen => ({
  title: PARTS[check].title,
  body: h("p", { class: "card empty" }, howToStart(report, check)),
});

export const NOT_FOUND: Screen = {
  title: "Not in this report",
  body: h("p", {}, h("a", { href: "#/" }, "Go to the overview")),
};
