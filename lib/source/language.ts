// What a language's file under languages/ says about its grammar. It is data and small functions: nothing is loaded
// until a file is parsed.

import type { Node } from "web-tree-sitter";
import type { Layout } from "./layout.ts";
import type { Naming } from "./naming.ts";
import type { Status } from "./outline.ts";

type Types = readonly string[];

/** The grammar's node types, by what they mean here. */
export interface NodeTypes {
  readonly comments: Types;
  /** Text that the grammar does not look into, though it may end in a comment. */
  readonly unparsed?: Types;
  /** What a function, class, module or loop holds. Their children are items. */
  readonly bodies: Types;
  /** Other nodes whose children are items. */
  readonly lists?: Types;
  /** Children of a body that are no items, as a `case` is not: it may fall through to the next. */
  readonly nonItems?: Types;
  /** Nodes that stand between a body and its statements. */
  readonly sequences?: Types;
  /** These belong to the sibling after them. */
  readonly attributes?: Types;
  /** These belong to the sibling before them. */
  readonly tails?: Types;
  /** Named things whose members are named after them. */
  readonly scopes?: Types;
  /** Other named things. */
  readonly definitions: Types;
  /** These only wrap a definition, which is captured with them. */
  readonly wrappers?: Types;
  /** These hold definitions, and add nothing to their names. */
  readonly groups?: Types;
  /** A marker above one of these speaks of the file, not of that line. */
  readonly preamble?: Types;
}

/** These see code with comments blanked and strings emptied. A head is an item with its attributes, less its bodies. */
export interface TestPatterns {
  /** The head of a test, or of a group of tests. */
  readonly test: RegExp;
  /** The head of a group, other than a class, that may also hold helpers. */
  readonly group?: RegExp;
  /** The head of a test or group that is switched off, on any condition. */
  readonly skipped?: RegExp;
  /** A statement that switches off the test or group it stands directly in. */
  readonly skips?: RegExp;
  /** One that does so on a condition, and means that only inside a test. */
  readonly skipsIf?: RegExp;
  /** The head of a test or group that switches off the others in its file, and a global pattern that finds them. */
  readonly only?: { readonly head: RegExp; readonly hint: RegExp };
}

export interface Language {
  /** As in `tree-sitter-NAME.wasm`. */
  readonly grammar: string;
  /** The npm package, and the folder in it, that holds that file. By default it is among VS Code's. */
  readonly package?: string;
  readonly extensions: readonly string[];
  readonly nodes: NodeTypes;
  readonly tests: TestPatterns;
  /** The text, at the same length, with what the grammar is known to stumble on spelled so that it does not. */
  parsable?(text: string): string;
  readonly layout?: Layout;
  readonly naming?: Naming;
  /** Whether indentation ends a block. */
  readonly indented?: boolean;
  /** Whether a node may run on over the white space and comments after its code. */
  readonly looseEnds?: boolean;
  /** Whether a node only announces the sibling after it. `start` is the beginning of its code. */
  announces?(node: Node, start: string): boolean;
  /** Whether a node is part of its parent's first line, and so no item of its own. */
  isHeading?(node: Node, parent: Node): boolean;
  /** Whether a node is an item, where the types above do not tell; undefined to go by them. */
  isItem?(node: Node): boolean | undefined;
  /** Whether a definition is a scope, where its type does not tell. */
  isScope?(node: Node): boolean;
  /** Whether a node is an instruction to the compiler, whose first line is a condition on what it holds. */
  isDirective?(node: Node): boolean;
  /** A global pattern for the lines that put a condition on the whole file. */
  readonly fileConditions?: RegExp;
  /** A global pattern for the conditions among an item's attributes. */
  readonly attributeConditions?: RegExp;
  /** The next node towards a definition's name; null when this is the name, undefined to go by the usual fields. */
  namePart?(node: Node): Node | null | undefined;
  /** The type that a definition belongs to, though it stands outside it. */
  ownerOf?(definition: Node): string | undefined;
  /** The strings that document the item around them. */
  docstrings?(root: Node): Node[];
  /** The attributes that mark a test, each with the anchor id as it is written. */
  testAttributes?(root: Node, code: string): { readonly id: string; readonly offset: number }[];
  /** Whether the items around a marker make it a placeholder. */
  statusWithin?(around: readonly Node[]): Status;
  /** Why such a placeholder is one, from the text of its item. */
  explanationIn?(text: string): string;
}
