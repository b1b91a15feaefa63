import assert from "node:assert/strict";
import { startEditor } from "../../scripts/lsp_client.ts";
import { BINARY, Project, ROOT, testBinary, testWith } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";
import { until } from "../support/reviewer.ts";
import { EDITS, FILES, ruledProject } from "../support/ruled.ts";

async function withEditor(project, work) {
  const editor = await startEditor(BINARY, project.dir);
  try {
    await work(editor);
  } finally {
    await editor.quit();
  }
}

const shownIn = ({ shown }) =>
  [...shown].flatMap(([uri, all]) =>
    all.map(({ code, range: { start } }) => `${code} ${uri.split("/").at(-1)}:${start.line + 1}:${start.character + 1}`)
  ).sort();

testBinary("unsaved text gives the findings that check gives once it is saved", async () => {
  const project = ruledProject();
  const saved = project.clone();
  await withEditor(project, async (editor) => {
    for (const [path, from, to] of await fc.sample(fc.constantFrom(...EDITS), runs(25))) {
      saved.write({ [path]: saved.read(path).replace(from, to) });
      await editor.type(path, saved.read(path));
      await editor.ask("textDocument/hover", {
        textDocument: { uri: editor.uriOf(path) },
        position: { line: 0, character: 0 },
      });
      const { findings } = saved.check("--no-cache", "--only", "validations");
      const expected = findings.map(({ code, file, line, column }) => `${code} ${file}:${line ?? 1}:${column ?? 1}`);
      assert.deepEqual(shownIn(editor), expected.sort());
    }
  });
});

testBinary("hover, definition, references and completion lead between a rule, its code and its tests", async () => {
  await withEditor(ruledProject(), async (editor) => {
    const ask = (method, path, line, character) =>
      editor.ask(`textDocument/${method}`, {
        textDocument: { uri: editor.uriOf(path) },
        position: { line, character },
      });
    const places = (all) =>
      all.map(({ uri, range: { start } }) => [uri.split("/").at(-1), start.line, start.character]);
    assert.match((await ask("hover", "queue.py", 6, 12)).contents.value, /order: accepted[^]*leave in order/);
    assert.equal(await ask("hover", "queue.py", 8, 5), null);
    assert.deepEqual(places(await ask("definition", "queue.py", 6, 12)), [["spec.md", 6, "| 😀 é | ".length]]);
    assert.deepEqual(places(await ask("references", "spec.md", 6, 20)).slice(1), [["queue.py", 6, 2], [
      "test_queue.py",
      4,
      2,
    ]]);
    await editor.type("new.py", "# 😀\n# {test}`or");
    const offered = await ask("completion", "new.py", 1, 11);
    assert.deepEqual(offered.map(({ label, textEdit }) => [label, textEdit.range.start.character]), [["limit", 9], [
      "order",
      9,
    ]]);
  });
});

testBinary("the language server notices a checkout and a broken config, and outlives malformed requests", async () => {
  const project = ruledProject();
  project.edit("limits.py", "100", "7").commit("Lower");
  await withEditor(project, async (editor) => {
    await until(() => shownIn(editor).length === 1);
    editor.child.stdin.write("Content-Length: 3\r\n\r\n{,}");
    await assert.rejects(editor.ask("textDocument/hover", {}));
    await assert.rejects(editor.ask("no/such", {}));
    project.git("checkout", "-q", "HEAD^");
    await until(() => shownIn(editor).length === 0);
    project.write({ "countersign.yaml": "validations: [\n" });
    await until(() => editor.shown.get(editor.uriOf("countersign.yaml"))?.length === 1);
  });
});

testWith(["binary", "nvim"], "Neovim, set up as the manual says, shows a finding in unsaved text", () => {
  const home = new Project({
    "init.lua": /```lua\n([^]*?)```/.exec(Deno.readTextFileSync(`${ROOT}docs/agents.md`))[1],
    "drive.lua": `vim.cmd("edit spec.md")
      vim.api.nvim_buf_set_lines(0, -1, -1, false, { "| 😀 é | {anchor}\`new\` A new rule. |" })
      vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end)
      local last = table.remove(vim.diagnostic.get(0))
      io.write(last and vim.fn.getline(last.lnum + 1):sub(last.col + 1) or "none")
      vim.cmd("qall!")`,
  });
  const project = ruledProject();
  project.env = { HOME: home.dir };
  const drive = ["-u", home.path("init.lua"), "-c", `luafile ${home.path("drive.lua")}`];
  assert.equal(project.must("nvim", "--headless", "-n", "-i", "NONE", ...drive), "{anchor}`new` A new rule. |");
  assert.equal(project.read("spec.md"), FILES["spec.md"]);
});

testBinary("the language server ends at a header that it cannot read, and reads no ignored file", async () => {
  const project = ruledProject().write({ ".gitignore": "dist/\n" });
  assert.equal(project.sh("(printf 'Content-Length: x\\r\\n\\r\\n{}'; sleep 1) | countersign lsp").code, 1);
  await withEditor(project, async (editor) => {
    await editor.type("dist/copy.py", FILES["queue.py"]);
    assert.deepEqual(shownIn(editor), []);
  });
});
