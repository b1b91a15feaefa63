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
    if (lookUp) return JSON.stringify((await tree.names())[lookUp](name));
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

/** It resolves every name afresh, since one that another rule has resolved would ask nothing. */
function noting(inventory: Inventory, asked: Set<string>): Inventory {
  const noted = <T>(word: string, ask: (name: string) => T) => (name: string): T => {
    asked.add(`${word} ${name}`);
    return ask(name);
  };
  const sources: Sources = noted("read", inventory.sources);
  async function names(): Promise<FileNames> {
    const all = await inventory.tree.names();
    return {
      has: noted("has", all.has),
      endingIn: noted("endingIn", all.endingIn),
      in: noted("in", all.in),
      under: noted("under", all.under),
      namedAfter: noted("namedAfter", all.namedAfter),
    };
  }
  const files = () => noted("files", inventory.tree.files)("");
  const code = memoized(async (compare: Comparison) => codebaseIn(await names(), sources, modulesOf(sources, compare)));
  return { ...inventory, tree: { ...inventory.tree, files, names }, sources, code };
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
    const asked = new Set(marks.map(({ file }) => `read ${file.path}`));
    const value = await work(noting(inventory, asked));
    return { value, questions: [...asked], answers: await answersTo([...asked], inventory) };
  }
  return inventory.cache.through(
    "freshness",
    `${anchor.id} ${about}`,
    JSON.stringify([anchor.claim, isQuoted, places, formats]),
    compute,
    async ({ questions, answers }) => await answersTo(questions, inventory) === answers,
  );
}
