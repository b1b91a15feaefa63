// `countersign dispute` and `countersign overrule`.

import { resolve } from "node:path";
import { whyMissing } from "../../checks/verdicts/ledger/ledger_rules.ts";
import { requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { remarkLine } from "../../checks/verdicts/records/remarks.ts";
import { blockingIn } from "../../coverage/cover.ts";
import { oneLine } from "../../output/inert.ts";
import { Project, withProject } from "../../project/project.ts";
import { FINDING_ID, type OpenFinding, openFinding, recordAnswer } from "../../recording/signed/answers.ts";
import { dispute } from "../../recording/signed/disputes.ts";
import { overruleObjection } from "../../recording/signed/rule_overruling.ts";
import { subjectOf } from "../../recording/signed/subject.ts";
import { tipForRules } from "../../recording/signed/tip.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { clipped } from "../../text/wording.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { spanChoiceOf } from "../span_choice.ts";
import { reasonOf } from "./attest.ts";
import { reviewerKeyOf, running } from "./run.ts";

async function findingNamed(project: Project, args: Arguments): Promise<OpenFinding> {
  return openFinding(await subjectOf(project, spanChoiceOf(args)), args.operands[0] ?? "", args.get("gate"));
}

export function disputeCommand(args: Arguments, io: Io): Promise<number> {
  const reason = reasonOf(args);
  return running(args, io, async (run) =>
    dispute(run, await findingNamed(run.project, args), reason, {
      isolated: true,
      keyOf: (config) => reviewerKeyOf(args, io, run.project.root, config),
    }));
}

export function overrule(args: Arguments, io: Io): Promise<number> {
  const answer = {
    kind: "overruling",
    by: "person",
    reviewer: requireReviewerName(args.required("reviewer")),
    reason: reasonOf(args),
  } as const;
  const key = resolve(io.cwd, args.required("key"));
  return withProject(io, async (project) => {
    const [rule = ""] = args.operands;
    if (!FINDING_ID.test(rule)) {
      const said = { rule, signer: answer.reviewer, keyFile: key, at: Date.now(), reason: answer.reason };
      const done = await overruleObjection(
        await tipForRules(project, { ...spanChoiceOf(args), range: args.required("range") }),
        said,
      );
      if (!done) {
        throw new Refusal(`'${clipped(rule)}' is no finding's id, and no rule whose signed review requests edits`);
      }
      io.stdout(`added ${done.file}; \`countersign ledger push\` shares it\n`);
      return 0;
    }
    const open = await findingNamed(project, args);
    const { file, cover } = await recordAnswer(open, answer, key);
    io.stderr(`${oneLine(`overruled: ${remarkLine(open.finding)}`)}\n`);
    io.stdout(`added ${file}; \`countersign ledger push\` shares it\n`);
    for (const found of blockingIn(cover)) {
      io.stderr(`${oneLine(`still open: ${remarkLine(found)}`)}\n`);
    }
    if (cover.state === "missing") io.stderr(`${oneLine(`note: it is not green yet: ${whyMissing(cover)}`)}\n`);
    return cover.state === "blocked" ? 1 : 0;
  });
}
