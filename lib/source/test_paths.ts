// What a file's path says about whether a test runner collects it.

import { nameOf, parentOf } from "../text/paths.ts";

const TEST_NAMES = [/^test_/, /_test\.\w+$/, /\.(?:test|spec)\.\w+$/, /_spec\.\w+$/, /(?:Tests?|Spec|IT)\.\w+$|^Test/];
const TEST_FOLDER = /(?:^|\/)(?:tests?|spec|__tests__|e2e|\w*[._]?Tests)(?:\/|$)/;
const SUPPORT = /(?:^|\/)(?:conftest\.py$|test_?(?:utils?|helpers?|support)\b|__mocks__\/|__fixtures__\/)/i;
/** Runners and compilers pass over these. */
const PASSED_OVER = /(?:^|\/)(?:\.[^/]+|node_modules|testdata|vendor|build|dist|venv|_(?!_)[^/]*)(?=\/|$)/g;

/** Whether a file holds tests, or what they share. */
export const isTestCode = (path: string): boolean =>
  TEST_NAMES.some((pattern) => pattern.test(nameOf(path))) || TEST_FOLDER.test(parentOf(path)) || SUPPORT.test(path);

/** Two paths with the same answer are taken to be collected alike. */
export function collectedAs(path: string): string {
  const isNamedSo = TEST_NAMES.some((pattern) => pattern.test(nameOf(path)));
  const byFolder = TEST_FOLDER.test(parentOf(path)) ? "in a test folder" : "";
  return [isNamedSo ? "named as a test" : byFolder, ...parentOf(path).match(PASSED_OVER) ?? []].join(" ")
    .replaceAll("/", "");
}
