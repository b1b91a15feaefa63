// What has changed since one of SAGE's records was written.

import type { Definition, Status } from "../../../source/outline.ts";
import type { Fault } from "../../../text/encoding.ts";
import type { Anchor, Evidence } from "../anchor.ts";
import type { SageInput } from "../records/sage.ts";
import { savedText } from "../records/version_1.ts";
import type { SourceFile } from "../sources.ts";
import { differences, type Drift, type Seen } from "./evidence_drift.ts";
import { GONE, type Selection } from "./select.ts";

/** SAGE names a test by its path from the crate; a file shows only the end of that. The longest match wins. */
function rustDefinitions(definitions: readonly Definition[], rustPath: string): Definition[] {
  const path = `.${rustPath.replaceAll("::", ".")}`;
  const matching = definitions.filter(({ name }) => path.endsWith(`.${name}`));
  const longest = matching.reduce((most, { name }) => Math.max(most, name.length), 0);
  return matching.filter(({ name }) => name.length === longest);
}

/** `saved` is the text it selected before, which shows whether SAGE's parser counted doc comments as attributes. */
export async function selectSageTest(file: SourceFile, rustPath: string, saved: string): Promise<Selection | Fault> {
  const [test, twin] = rustDefinitions((await file.outline()).definitions, rustPath);
  if (!test) return GONE;
  if (twin) return { fault: "it is now defined twice" };
  const [attributes, docs, end] = test.exact;
  const offset = saved.startsWith("/") ? docs : attributes;
  return { text: file.text.slice(offset, end), offset };
}

/** To SAGE, `todo.rs` is `mod todo` as well. */
function sageStatus({ file, status }: Evidence): Status {
  const module = /(?:^|\/)(todo|not_applicable)(?:\.rs$|\/)/.exec(file.path)?.[1];
  return module === "todo" || module === "not_applicable" ? module : status;
}

/** SAGE's excerpt is the region, or the marker's line and the next five. */
function excerptOf({ file, offset, region, to }: Evidence): string {
  const first = file.lines.lineAt(offset);
  return file.text.slice(file.lines.startOf(first), file.lines.startOf(region ? file.lines.lineAt(to) + 1 : first + 6));
}

function seen(path: string, name: string, status: Status, text: string, evidence?: Evidence): Seen {
  return { path, name, status, text, evidence, conditions: "" };
}

function siteDrift({ implementations }: SageInput, anchor: Anchor): Drift[] {
  const nameOf = ({ region }: { region: boolean }): string => region ? "a region" : "";
  const before = implementations.map((site) => seen(site.file, nameOf(site), site.status, savedText(site.excerpt)));
  const now = anchor.sites.map((site) => seen(site.file.path, nameOf(site), sageStatus(site), excerptOf(site), site));
  const drifts = differences("site", anchor, before, now);
  const regions = (sites: readonly { region: boolean }[]): number => sites.filter(({ region }) => region).length;
  if (drifts.length > 0 || regions(implementations) === regions(anchor.sites)) return drifts;
  const { file, offset } = anchor;
  const what = "a site's region flag changed";
  return [{ what, path: file.path, before: null, after: null, place: file.placeAt(offset) }];
}

/** A test's text is a fragment of its own, so only names are compared here, and there is nothing to diff. */
async function testDrift({ tests }: SageInput, anchor: Anchor): Promise<Drift[]> {
  const before = await Promise.all(tests.map(async ({ file, rust_path, status }) => {
    const source = [...anchor.tests, ...anchor.idle].find((test) => test.file.path === file)?.file;
    const name = rustDefinitions((await source?.outline())?.definitions ?? [], rust_path)[0]?.name ?? rust_path;
    return seen(file, name, status, name);
  }));
  const now = anchor.tests.map((test) => seen(test.file.path, test.name, sageStatus(test), test.name, test));
  return differences("test", anchor, before, now).map((drift) => ({ ...drift, before: null, after: null }));
}

/** SAGE also lists conditions from other files, which are not seen here. So only one that it lacks is a change. */
function conditionDrift({ implementations, tests }: SageInput, anchor: Anchor): Drift[] {
  const bare = (text: string): string => text.replace(/[\s\\]/g, "");
  return [...anchor.sites, ...anchor.tests].flatMap(({ file, role, offset, conditions }) => {
    const saved = (role === "site" ? implementations : tests).filter((entry) => entry.file === file.path);
    const known = bare(JSON.stringify(saved.map(({ cfg }) => cfg)));
    const added = conditions.filter((condition) => {
      const predicate = /^#!?\[cfg\(([^]*)\)\s*\]/.exec(condition)?.[1];
      return saved.length > 0 && predicate !== undefined && !known.includes(bare(predicate));
    });
    const what = `the ${role} in ${file.path} now stands under ${added.join(" ")}`;
    return added.length === 0
      ? []
      : [{ what, path: file.path, before: null, after: null, place: file.placeAt(offset) }];
  });
}

export async function sageDrift(input: SageInput, anchor: Anchor): Promise<Drift[]> {
  return [...siteDrift(input, anchor), ...await testDrift(input, anchor), ...conditionDrift(input, anchor)];
}
