// The parts that the forges' answers share.

import * as z from "zod/mini";

export const commitId = z.string().check(
  z.regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/, { error: "must be a commit's id" }),
);

export const nodesOf = <T>(node: z.ZodMiniType<T>) => z.object({ nodes: z.array(node) });

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** One page of a GraphQL list. */
export const pageOf = <T>(node: z.ZodMiniType<T>) =>
  z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.nullable(z.string()) }),
  });

interface GraphqlPage<T> {
  readonly nodes: readonly T[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

/** The nodes of `page`, and of those that follow it. */
export async function withLaterPages<T>(
  page: GraphqlPage<T>,
  pageAfter: (cursor: string | null) => Promise<GraphqlPage<T>>,
): Promise<T[]> {
  const { nodes, pageInfo: { hasNextPage, endCursor } } = page;
  return [...nodes, ...hasNextPage ? await withLaterPages(await pageAfter(endCursor), pageAfter) : []];
}
