import * as z from "zod/mini";

/**
 * The JSON Schema of a zod schema's tidy form. A field whose absence the schema fills in is not required, so that
 * editors do not flag what countersign accepts.
 */
export function jsonSchemaOf(schema: z.ZodMiniType, target: "draft-2020-12" | "draft-7" = "draft-2020-12"): unknown {
  return z.toJSONSchema(schema, {
    target,
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (!(zodSchema instanceof z.ZodMiniObject)) return;
      const { shape, catchall } = zodSchema.def;
      const isNeeded = (key: string): boolean => {
        const field = shape[key];
        return !field || !z.safeParse(field, undefined).success;
      };
      jsonSchema.required = jsonSchema.required?.filter(isNeeded);
      if (!catchall) delete jsonSchema.additionalProperties;
    },
  });
}

/** The form that strict structured output takes: every object closed, and every key required. */
export function closedSchemaOf(schema: z.ZodMiniType): unknown {
  const { $schema: _dialect, ...closed } = z.toJSONSchema(schema, {
    unrepresentable: "any",
    override({ jsonSchema }) {
      if (!jsonSchema.properties) return;
      jsonSchema.required = Object.keys(jsonSchema.properties);
      jsonSchema.additionalProperties = false;
    },
  });
  return closed;
}
