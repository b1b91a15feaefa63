// Calls to a forge. This is the only code that opens a connection, and it follows no redirect, so that the token goes
// to that forge alone.

import ky, { isHTTPError } from "ky";
import * as z from "zod/mini";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import { VERSION } from "../runtime/version.ts";
import { parseShape } from "../text/shape.ts";
import { clipped } from "../text/wording.ts";

/** `status` is null where the forge gave no answer that can be used. */
export class ForgeFailure extends Refusal {
  constructor(message: string, readonly status: number | null) {
    super(message);
  }
}

/** For `catch`: gives `value` where the forge answered with one of these statuses. */
export const onStatus = <T>(statuses: readonly number[], value: T) => (error: unknown): T => {
  if (error instanceof ForgeFailure && statuses.includes(error.status ?? 0)) return value;
  throw error;
};

export interface ForgeReply<T> {
  readonly value: T;
  readonly headers: Headers;
}

export interface Api {
  reply<T>(path: string, schema: z.ZodMiniType<T>): Promise<ForgeReply<T>>;
  get<T>(path: string, schema: z.ZodMiniType<T>): Promise<T>;
  /** Every page of a list. `path` has a query already, with the size of a page. */
  all<T>(path: string, item: z.ZodMiniType<T>): Promise<T[]>;
  send(method: "POST" | "PUT" | "PATCH" | "DELETE", path: string, json?: object): Promise<void>;
  create<T>(path: string, json: object, schema: z.ZodMiniType<T>): Promise<T>;
  graphql<T>(query: string, variables: object, schema: z.ZodMiniType<T>): Promise<T>;
}

const BUSY = [408, 409, 500, 502, 503, 504];

/** GitHub says it with 403 as well. */
const isRateLimit = ({ status, headers }: Response): boolean =>
  status === 429 || (status === 403 && (headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0"));

/** A call that adds something may have worked though it failed, so only a rate limit has it sent again. */
function retryFor(isRepeatable: boolean) {
  return {
    limit: 3,
    methods: ["get", "post", "put", "patch", "delete"],
    afterStatusCodes: [403, 429],
    maxRetryAfter: 60_000,
    shouldRetry({ error }: { error: Error }): boolean {
      if (!isHTTPError(error)) return isRepeatable;
      return isRateLimit(error.response) || (isRepeatable && BUSY.includes(error.response.status));
    },
  };
}

function failureOfCall(call: string, error: unknown): ForgeFailure {
  if (!isHTTPError(error)) return new ForgeFailure(`the forge did not answer ${call}: ${causeOf(error)}`, null);
  const { response, response: { status } } = error;
  const said = z.object({ message: z.string() }).safeParse(error.data).data?.message;
  const answer = `the forge answered ${call} with ${status}${said ? ` (${clipped(said, 200)})` : ""}`;
  if (isRateLimit(response)) return new ForgeFailure(`${answer}: its rate limit is reached; try again later`, null);
  if (status >= 500) return new ForgeFailure(`${answer}; try again later`, null);
  if (status < 400) return new ForgeFailure(`${answer}, a redirect; name its present URL and repository`, status);
  const hint = status <= 404 ? "; check the repository's name, and what the token may do" : "";
  return new ForgeFailure(answer + hint, status);
}

const graphqlReply = z.object({
  data: z.optional(z.unknown()),
  errors: z.optional(z.array(z.object({ message: z.string() }))),
});

export function openApi(restUrl: string, graphqlUrl: string | null, headers: Record<string, string>): Api {
  const client = ky.create({
    headers: { "user-agent": `countersign/${VERSION}`, accept: "application/json", ...headers },
    redirect: "manual",
    timeout: 60_000,
  });

  function shaped<T>(call: string, schema: z.ZodMiniType<T>, json: unknown): T {
    const parsed = parseShape(schema, json, "it");
    if ("value" in parsed) return parsed.value;
    throw new ForgeFailure(`cannot read the forge's answer to ${call}: ${parsed.fault}; is --forge right?`, null);
  }

  async function call<T>(method: string, url: string, json: object | undefined, schema: z.ZodMiniType<T>) {
    const name = `${method} ${new URL(url).pathname}`;
    const retry = retryFor(method !== "POST" || url === graphqlUrl);
    try {
      const response = await client(url, { method, json, retry });
      const text = await response.text();
      return { value: shaped(name, schema, text === "" ? null : JSON.parse(text)), headers: response.headers };
    } catch (error) {
      throw error instanceof ForgeFailure ? error : failureOfCall(name, error);
    }
  }

  const reply = <T>(path: string, schema: z.ZodMiniType<T>) => call("GET", `${restUrl}/${path}`, undefined, schema);
  return {
    reply,
    get: async (path, schema) => (await reply(path, schema)).value,
    async all<T>(path: string, item: z.ZodMiniType<T>) {
      const items: T[] = [];
      for (let page = 1;; page++) {
        const { value, headers } = await reply(`${path}&page=${page}`, z.array(item));
        items.push(...value);
        const total = headers.get("x-total-count");
        const hasMore = total === null ? headers.get("link")?.includes('rel="next"') : items.length < Number(total);
        if (!hasMore || value.length === 0) return items;
      }
    },
    async send(method, path, json) {
      await call(method, `${restUrl}/${path}`, json, z.unknown());
    },
    create: async (path, json, schema) => (await call("POST", `${restUrl}/${path}`, json, schema)).value,
    async graphql(query, variables, schema) {
      if (graphqlUrl === null) throw new Error("this forge has no GraphQL");
      const { value: { data, errors: [error] = [] } } = await call(
        "POST",
        graphqlUrl,
        { query, variables },
        graphqlReply,
      );
      if (error) throw new ForgeFailure(`the forge refused a query: ${clipped(error.message, 200)}`, null);
      return shaped("a query", schema, data);
    },
  };
}
