// What JUnit calls the methods of a class, going by their annotations.

import { grouped } from "../../../runtime/grouped.ts";
import type { Definition } from "../../../source/outline.ts";
import { patternOf } from "./sought.ts";

export interface Member {
  readonly definition: Definition;
  readonly name: string;
  readonly isTest: boolean;
  /** Its `@DisplayName`. */
  readonly shown: string | undefined;
  /** What Gradle calls each of its cases, in the notation of `@ParameterizedTest`. */
  readonly template: string | undefined;
}

const STRING = String.raw`"((?:[^"\\\n]|\\.)*)"`;
const COMMENT = new RegExp(String.raw`(${STRING})|//.*|/\*[^]*?\*/`, "g");
/** A constant or a sum of strings is only known when it runs. */
const VALUE = String.raw`\s*(?:${STRING}(?=\s*[,)]))?`;
const SHOWN = new RegExp(String.raw`@(?:[\w.]+\.)?DisplayName\s*\((?:\s*value\s*=)?${VALUE}`);
const REPEATS = new RegExp(
  String.raw`@(?:[\w.]+\.)?(Parameterized|Repeated)Test\b(?:\s*\([^()"]*?\b(name)\s*=${VALUE})?`,
);
const PLACEHOLDER = /\{[^{}]*\}/;

function unescaped(literal: string): string {
  return literal.replace(
    /\\(?:u([\da-f]{4})|(.))/gi,
    (_, code: string | undefined, char: string) => code ? String.fromCharCode(parseInt(code, 16)) : char,
  );
}

function templateIn(head: string): string | undefined {
  const [, kind, isNamed, written = "{}"] = REPEATS.exec(head) ?? [];
  if (kind === undefined) return /@(?:[\w.]+\.)?Test(?:Factory|Template)\b/.test(head) ? "{}" : undefined;
  if (isNamed) return kind === "Repeated" ? unescaped(written) : unescaped(written).replace(/'('?)/g, "$1");
  return kind === "Repeated" ? "repetition {currentRepetition} of {}" : "[{index}] {}";
}

export function memberOf(definition: Definition, text: string): Member {
  const name = definition.name.slice(definition.name.lastIndexOf(".") + 1);
  const code = text.slice(definition.exact[0], definition.exact[2]).replace(COMMENT, "$1");
  const bare = code.replace(new RegExp(STRING, "g"), (string) => " ".repeat(string.length));
  const end = bare.search(/(?<![.:\w])(?:class|interface|object|record|enum|void|fun)\s/);
  const head = end < 0 ? code : code.slice(0, end);
  const display = SHOWN.exec(head);
  const shown = display?.[1] === undefined ? undefined : unescaped(display[1]).trim();
  const template = (templateIn(head) ?? (display && shown === undefined ? "{}" : undefined))
    ?.replaceAll("{displayName}", () => shown ?? `${name}({})`);
  return {
    definition,
    name,
    isTest: /@[\w.]*(?:Test(?:Factory|Template)?|Property|Theory)\b/.test(head),
    shown,
    template,
  };
}

export const literalsOf = (template: string): string[] => template.split(PLACEHOLDER);

const expressionOf = (template: string): RegExp => new RegExp(`^${patternOf(literalsOf(template))}$`, "su");

/** Fits only the first case of a test, where the template counts them. */
export function firstCaseOf(template: string): RegExp | null {
  const first = template.replace(/\{(?:index|currentRepetition)\}/, "1");
  return first === template ? null : expressionOf(first);
}

/** Tells which members of a class a case could be of. A name counts before a template that fits it too. */
export function ownersAmong(members: readonly Member[]): (reported: string) => readonly Member[] {
  const byName = grouped(members, ({ name, shown = name }) => [name, name.replaceAll("_", " "), shown]);
  const templates = [...grouped(members, ({ template }) => template === undefined ? [] : [template])]
    .map(([template, owners]) => ({ owners, fits: expressionOf(template), isOpen: !literalsOf(template).join("") }));

  function named(name: string): Member[] | undefined {
    const found = byName.get(name);
    return found?.some(({ isTest }) => isTest) ? found.filter(({ isTest }) => isTest) : undefined;
  }

  return (reported) => {
    const exact = named(reported);
    if (exact) return exact;
    // Kotlin adds its module to an internal name, and Surefire 2 has braces for brackets.
    const stems = [/ ?\[\d+\].*/s, /(?:\$\w+)?(?:\([^()]*\)|\{[^{}]*\})?(?: ?\[.*)?$/s, /(?:\$\w+| )?[({[].*/s]
      .map((rest) => reported.replace(rest, ""));
    const fitting = templates.filter(({ fits }) => fits.test(reported));
    const spelled = fitting.filter(({ isOpen }) => !isOpen).flatMap(({ owners }) => owners);
    const stemmed = stems.map(named).find(Boolean) ?? [];
    if (spelled.length + stemmed.length > 0) return [...new Set([...stemmed, ...spelled])];
    // JUnit 3 and composed annotations leave a test unrecognised, and one that is inherited is not here at all.
    return stems.map((stem) => byName.get(stem)).find(Boolean) ??
      (/^\w+\(\)$/.test(reported) ? [] : fitting.flatMap(({ owners }) => owners));
  };
}
