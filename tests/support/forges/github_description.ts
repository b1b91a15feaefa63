// GitHub's own description of its API, against which its stand-in holds each request and each reply.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Ajv } from "ajv";
import { buildClientSchema } from "graphql";
import { memoized, once } from "../../../lib/runtime/memoized.ts";
import { programPath } from "../project.ts";

export const DESCRIPTIONS = ["octokit-openapi", "octokit-graphql-schema", "octokit-webhooks-examples"];

const jsonIn = (name, path) => JSON.parse(Deno.readTextFileSync(join(programPath(name), path)));

const rest = once(() => jsonIn("octokit-openapi", "generated/api.github.com.json"));

export const graphqlSchema = once(() => {
  const json = jsonIn("octokit-graphql-schema", "schema.json");
  return buildClientSchema(json.data ?? json, { assumeValid: true });
});

export const exampleEvents = (name) =>
  jsonIn("octokit-webhooks-examples", "api.github.com/index.json").find((event) => event.name === name).examples;

const resolved = (node) =>
  node?.$ref ? resolved(node.$ref.split("/").slice(1).reduce((at, key) => at[key], rest())) : node;

/** As plain JSON Schema. */
function inlined(node, depth = 0) {
  if (Array.isArray(node)) return node.map((one) => inlined(one, depth));
  if (typeof node !== "object" || node === null) return node;
  if (depth > 14) return {};
  const { nullable, example: _example, examples: _examples, ...schema } = resolved(node);
  const plain = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, inlined(value, depth + 1)]));
  return nullable ? { anyOf: [plain, { type: "null" }] } : plain;
}

const validatorOf = memoized((schema) => new Ajv({ strict: false, validateFormats: false }).compile(inlined(schema)));

function assertFits(schema, value, what) {
  const validate = validatorOf(schema);
  assert.ok(validate(value), `${what}: ${JSON.stringify(validate.errors)}`);
}

/** `value`, with whatever else the schema requires. Each of its own keys must be one that the schema has. */
function completed(node, value, what) {
  const schema = resolved(node);
  if (value === null || (value === undefined && schema.nullable)) return null;
  const choices = schema.anyOf ?? schema.oneOf ?? [];
  const isOfType = (one) => JSON.stringify(inlined(one)).includes(`"enum":["${value?.type}"]`);
  const choice = choices.find(isOfType) ?? choices[0];
  if (choice && !schema.properties) return completed(choice, value, what);
  if (schema.allOf) return completed(merged(schema), value, what);
  if (schema.type === "array") return (value ?? []).map((one) => completed(schema.items, one, what));
  if (!schema.properties) {
    return value ?? schema.enum?.[0] ?? { string: "", boolean: false, object: {} }[schema.type] ?? 0;
  }
  return Object.fromEntries([...new Set([...schema.required ?? [], ...Object.keys(value ?? {})])].map((key) => {
    assert.ok(schema.properties[key], `${what} has no ${key}`);
    return [key, completed(schema.properties[key], value?.[key], `${what}.${key}`)];
  }));
}

function merged({ allOf }) {
  const parts = allOf.map(resolved);
  return {
    properties: Object.assign({}, ...parts.map((part) => part.properties)),
    required: parts.flatMap((part) => part.required ?? []),
  };
}

/** Gives the reply in full. */
export function heldToDescription({ name, url, json, reply: [status, value] }) {
  const [method, path] = name.split(" ");
  const operation = rest().paths[path]?.[method.toLowerCase()];
  assert.ok(operation, `GitHub has no ${name}`);
  const parameters = operation.parameters?.map(resolved).map((parameter) => parameter.name) ?? [];
  assert.deepEqual([...url.searchParams.keys()].filter((key) => !parameters.includes(key)), [], name);
  if (json) {
    const { schema } = resolved(operation.requestBody).content["application/json"];
    assertFits(schema, json, name);
    assert.deepEqual(Object.keys(json).filter((key) => !resolved(schema).properties[key]), [], name);
  }
  if (status >= 400) return value;
  assert.ok(operation.responses[status], `${name} never gives ${status}`);
  const schema = resolved(operation.responses[status]).content?.["application/json"].schema;
  const whole = schema && completed(schema, value, name);
  if (schema) assertFits(schema, whole, `the reply to ${name}`);
  return whole;
}
