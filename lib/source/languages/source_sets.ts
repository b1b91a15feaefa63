// Where Gradle, Maven and sbt keep a package's files: under `src/SET/LANGUAGE/` in each module.

import { posix } from "node:path";
import { extensionOf, parentOf } from "../../text/paths.ts";
import { type Files, type Naming, nearestTo } from "../naming.ts";

const BUILD_FILES = ["build.gradle.kts", "build.gradle", "pom.xml", "build.sbt"];
const IN_SET = /^(.*?)(?<![^/])src\/([^/]+)\/([^/]+)(.*)$/;

/** Code in one set also sees these. `jvmTest` sees `jvmMain`. */
const setsSeenFrom = (set: string): string[] => [set, set.replace(/Test$/, "Main"), "main", "commonMain"];

/** The same directory in each source set that is in sight. */
function twinsOf(directory: string): string[] {
  const [, module, set = "", language, rest] = IN_SET.exec(directory) ?? [];
  if (module === undefined) return [directory];
  return setsSeenFrom(set).map((seen) => `${module}src/${seen}/${language}${rest}`);
}

/** Where a package would lie, if it is laid out as this file's is. The first folders of both may be left out. */
function besideOwn(wanted: readonly string[], from: string, text: string): string[] {
  const own = [...text.matchAll(/^package +([\w.]+)[ ;]*\r?$/gm)].flatMap(([, name = ""]) => name.split("."));
  const folders = parentOf(from).split("/");
  while (own.length > 0 && own.at(-1) === folders.at(-1)) {
    own.pop();
    folders.pop();
  }
  if (!own.every((part, index) => part === wanted[index])) return [];
  return twinsOf([...folders, ...wanted.slice(own.length)].filter((part) => part !== "").join("/"));
}

/** `language` is the folder's name, and `extension` its files'. */
export function sourceSets(language: string, extension: string): Pick<Naming, "locate" | "neighbours"> {
  const filesIn = (directories: readonly string[], from: string, files: Files): string[] =>
    [...new Set(directories)].flatMap((directory) => files.in(directory))
      .filter((path) => path !== from && extensionOf(path) === extension);
  const inModules = (wanted: readonly string[], files: Files): string[] =>
    BUILD_FILES.flatMap((name) => files.endingIn(name)).flatMap((build) =>
      [`main/${language}`, "main/java", `commonMain/${language}`]
        .map((set) => posix.join(parentOf(build), "src", set, ...wanted))
    );
  return {
    async locate(module, from, files) {
      const ofType = nearestTo(from, files.endingIn(`${module.join("/")}.${extension}`));
      if (ofType.length > 0) return ofType;
      return filesIn([...besideOwn(module, from, await files.text(from)), ...inModules(module, files)], from, files);
    },
    neighbours: (from, files) => filesIn(twinsOf(parentOf(from)), from, files),
  };
}
