// An answer about a rule, kept with every question that it asked of the tree: the files that it read, and the names that
// it looked for, found or not. While each of those has the same answer, so has it.

import { memoized } from "../../../runtime/memoized.ts";
import type { Comparison } from "../../../source/structure.ts";
import { sha256 } from "../../../text/digest.ts";
import type { FileNames } from "../../../tree/file_names.ts";
import type { Anchor } from "../anchor.ts";
import type { Inventory } from "../inventory.ts";
import { codebaseIn, modulesOf, type Sources } from "../sources.ts";
import { digestOfBytes } from "../records/skim.ts";

export interface Remembered<T> {
  readonly value: T;
  /** Each is a word, a space and a name, such as `read src/a.ts`. */
  readonly questions: readonly string[];
  /** A digest of their answers. */
  readonly answers: string;
}

const LOOK_UPS = ["has", "endingIn", "in", "under", "namedAfter"] as const;

function answererOf({ tree, view }: Inventory): (question: string) => Promise<string> {
  async function versionOf(path: string): Promise<string> {
    const version = await tree.versionOf?.(path);
    if (version !== undefined) return version;
    const bytes = await tree.read(path);
    return "fault" in bytes ? bytes.fault : digestOfBytes(bytes);
  }
  return memoized(async (question: string) => {
    const space = question.indexOf(" ");
    const [word, name] = [question.slice(0, space), question.slice(space + 1)];
    const lookUp = LOOK_UPS.find((one) => one === word);
    if (lookUp) return sha256(JSON.stringify((await tree.names())[lookUp](name)));
    if (word === "files") return sha256([view.languages, ...await tree.files()].join("\0"));
    // The settings say how a file is read.
    return [await versionOf(name), view.languageOf(name)?.grammar, ...view.formats.map(({ isCode }) => isCode(name))]
      .join(" ");
  });
}

const ANSWERERS = new WeakMap<Inventory, ReturnType<typeof answererOf>>();

async function answersTo(questions: readonly string[], inventory: Inventory): Promise<string> {
  const answer = ANSWERERS.get(inventory) ?? answererOf(inventory);
  ANSWERERS.set(inventory, answer);
  return sha256((await Promise.all(questions.map(answer))).join("\0"), "base64url");
}

interface Noting {
  readonly inventory: Inventory;
  /** All that has been asked of it so far. */
  readonly asked: Set<string>;
}

function noting(inventory: Inventory): Noting {
  const asked = new Set<string>();
  const noted = <T>(word: string, ask: (name: string) => T) => (name: string): T => {
    asked.add(`${word} ${name}`);
    return ask(name);
  };
  const sources: Sources = noted("read", inventory.sources);
  async function names(): Promise<FileNames> {
    const all = await inventory.tree.names();
    return {
      has(path) {
        // An import is tried in hundreds of places, most of them deep in one folder.
        const folder = /^[^/]+\/[^/]+(?=\/)/.exec(path)?.[0];
        asked.add(folder === undefined ? `has ${path}` : `under ${folder}`);
        return all.has(path);
      },
      endingIn: noted("endingIn", all.endingIn),
      in: noted("in", all.in),
      under: noted("under", all.under),
      namedAfter: noted("namedAfter", all.namedAfter),
    };
  }
  const files = () => noted("files", inventory.tree.files)("");
  const code = memoized(async (compare: Comparison) => codebaseIn(await names(), sources, modulesOf(sources, compare)));
  return { inventory: { ...inventory, tree: { ...inventory.tree, files, names }, sources, code }, asked };
}

const NOTINGS = new WeakMap<Inventory, Map<string, Noting>>();
const MOST_NOTINGS = 64;

/**
 * A name that is resolved already asks nothing, so whoever shares a resolver must share its questions. The rules of one
 * file do, since they use much the same names.
 */
function notingFor({ sites: [first], file }: Anchor, inventory: Inventory): Noting {
  const byFile = NOTINGS.get(inventory) ?? new Map<string, Noting>();
  const { path } = first?.file ?? file;
  const shared = byFile.get(path) ?? noting(inventory);
  NOTINGS.set(inventory, byFile.set(path, shared));
  for (const oldest of [...byFile.keys()].slice(0, -MOST_NOTINGS)) byFile.delete(oldest);
  return shared;
}

/** `about` names all else that the work depends on. It may use the inventory's `sources`, `code` and listing, and no more. */
export function rememberedAbout<T>(
  anchor: Anchor,
  about: string,
  inventory: Inventory,
  work: (inventory: Inventory) => Promise<T>,
): Promise<Remembered<T>> {
  const marks = [...anchor.sites, ...anchor.tests];
  const places = marks.map(({ file, offset, role }) => [file.path, offset, role]);
  const formats = inventory.view.formats.map(({ format }) => format.name);
  const isQuoted = anchor.file.lines.placeAt(anchor.offset).source.trimStart().startsWith(">");

  async function compute(): Promise<Remembered<T>> {
    const shared = notingFor(anchor, inventory);
    const value = await work(shared.inventory);
    const questions = [...new Set([...marks.map(({ file }) => `read ${file.path}`), ...shared.asked])];
    return { value, questions, answers: await answersTo(questions, inventory) };
  }
  return inventory.cache.through(
    "freshness",
    `${anchor.id} ${about} ${inventory.tree.versionOf ? "versions" : "bytes"}`,
    JSON.stringify([anchor.claim, isQuoted, places, formats]),
    compute,
    async ({ questions, answers }) => await answersTo(questions, inventory) === answers,
  );
}
