// A commit starts and loads little, and is checked all the same.

import assert from "node:assert/strict";
import manifest from "../../../deno.json" with { type: "json" };
import { defaultConfig } from "../../../lib/config/config.ts";
import { readConfig } from "../../../lib/config/schema.ts";
import { attest, BINARY, Project, ROOT, testBinary } from "../../support/project.ts";
import { ruleFiles } from "../../support/rules.ts";

/** With our hooks, and a `countersign` that notes each start. */
function hooked(files = { "a.txt": "1\n" }) {
  const project = Project.repo(files);
  project.ok("init", "--hooks", "--gate", "standards");
  const spy = new Project({ starts: "" });
  spy.write({ countersign: `#!/bin/sh\necho "$1 $2" >>${spy.path("starts")}\nexec ${BINARY} "$@"\n` });
  Deno.chmodSync(spy.path("countersign"), 0o755);
  project.env.PATH = `${spy.dir}:${Deno.env.get("PATH")}`;
  function commit(files, ...flags) {
    attest(project.stage(files));
    spy.write({ starts: "" });
    return {
      ...project.exec("git", "commit", "-m", "Change", ...flags),
      starts: spy.read("starts").trim().split("\n"),
    };
  }
  assert.equal(commit().code, 0);
  return { project, commit };
}

testBinary("the default config is what an empty file gives", () => {
  assert.deepEqual(readConfig("", "countersign.yaml"), defaultConfig());
});

testBinary("with gates alone, a commit starts one process, and is still refused without a verdict", () => {
  const { project, commit } = hooked();
  const { code, starts } = commit({ "a.txt": "2\n" });
  assert.deepEqual([code, starts], [0, ["trailers --check"]]);
  assert.match(project.stage({ "a.txt": "3\n" }).exec("git", "commit", "-m", "Unreviewed").stderr, /verdict_missing/);
});

testBinary("the commit that brings the first anchor, or a plan in an unusual place, has its index checked", () => {
  const { project, commit } = hooked();
  const config = project.read("countersign.yaml");
  for (
    const [files, code] of [
      [ruleFiles("a"), /validation_missing/],
      [{ "countersign.yaml": `${config}intents: { dir: plan }\n`, "plan/intents/a.yaml": "[\n" }, /plan\/intents\/a/],
    ]
  ) {
    const refused = commit(files);
    assert.equal(refused.code, 1);
    assert.match(refused.stderr, code);
    project.git("reset", "-q", "--hard");
  }
});

testBinary(
  "once a config has been read, a commit's hook loads no grammar, YAML parser, config schema or check of files",
  () => {
    const { project } = hooked();
    const home = new Project({ "loaded.js": 'throw new Error("a heavy module was loaded");\n' });
    // The diary is read with the first two, and a mistyped name is found with the third.
    const { zod, "jsonc-parser": json, "damerau-levenshtein": distance } = manifest.imports;
    const small = { "zod/mini": `${zod}/mini`, "jsonc-parser": json, "damerau-levenshtein": distance };
    const heavy = [
      ...Object.keys(manifest.imports),
      `file://${ROOT}lib/config/schema.ts`,
      ...["validations", "intents"].map((check) => `file://${ROOT}lib/checks/${check}/check.ts`),
    ];
    const standIns = heavy.map((name) => [name, "./loaded.js"]);
    home.write({ "deno.json": JSON.stringify({ imports: { ...Object.fromEntries(standIns), ...small } }) });
    attest(project.stage({ "a.txt": "2\n" }));
    function hook(config) {
      project.write({ ".git/message": "Change\n" });
      const source = ["run", "-A", "--no-check", "--no-lock", "--config", config, `${ROOT}main.ts`];
      return project.exec(Deno.execPath(), ...source, "trailers", "--check", ".git/message");
    }
    assert.notEqual(hook(home.path("deno.json")).code, 0, "the first run needs them");
    assert.equal(hook(`${ROOT}deno.json`).code, 0);
    const { code, stderr } = hook(home.path("deno.json"));
    assert.equal(code, 0, stderr);
    assert.match(stderr, /1 commit; no findings/);
  },
);
