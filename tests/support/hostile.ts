// A repository with findings of all three kinds, whose every text tries to be something else.

import { Project } from "./project.ts";

export const HOSTILE =
  '</script><img src=x onerror="window.hit=1"> [go](javascript:window.hit=1) ]]> & @team | 100%0A' +
  " \x1b[2J\x9b\u202e ##[error]x\r\n::set-output name=a::b";
export const HOSTILE_FILE = 'spec/<img src=x onerror="window.hit=1">, 50%::a #1.md';

export function hostileProject() {
  const [quoted, oneLine] = [JSON.stringify(HOSTILE).replace("\x9b", "\\x9b"), HOSTILE.replace(/\s+/g, " ")];
  const dir = ".ai/repo/project";
  const project = Project.repo({
    "README.md": `# A ${oneLine.slice(0, 50)}\n`,
    "countersign.yaml": "verdicts: { gates: [standards] }\n",
    [HOSTILE_FILE]: `{anchor}\`rule\` ${HOSTILE} ![x](https://example.com/x.png) <https://example.com>\n\n` +
      `<script>window.hit=1</script>\n\n{anchor}\`other\` Unmarked.\n`,
    "src/a.sql": `-- {anchor}\`rule\`\n${HOSTILE}\n-- {test}\`rule\` todo: ${oneLine}\n`,
    [`${dir}/intents/x.yaml`]:
      `id: x\ntitle: ${quoted}\nstatement: ${quoted}\nsatisfaction: [{ id: a, criterion: ${quoted} }]\n`,
    [`${dir}/critiques/x.yaml`]: `intent: x\nreviewed_by: ${quoted}\nfindings:\n` +
      `  - { id: f, class: ${quoted}, finding: ${quoted}, blocking: true, resolution: open }\n`,
  });
  const answer = new Project({
    answer: JSON.stringify({ reviewer: HOSTILE, report: HOSTILE, requested_edits: [HOSTILE] }),
  });
  project.ok("review", "start", "rule");
  project.ok("review", "record", "rule", answer.path("answer"));
  project.commit(
    `${HOSTILE}\n\nReviewed-standards: reviewer=<img/src=x/onerror=window.hit=1>\x1b[2J major=1 moderate=0 minor=0 token=t\n`,
  );
  return project;
}
