import * as z from "zod/mini";

/**
 * The JSON Schema of a zod schema's tidy form. A field whose absence the schema fills in is not required, so that
 * editors do not flag what countersign accepts.
 */
export function jsonSchemaOf(schema: z.ZodMiniType): unknown {
  return z.toJSONSchema(schema, {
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
