import { join } from "node:path";

import { query } from "../../e2e/harness/database.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";

/** The type of each column, by table. */
export type Schema = Record<string, Record<string, string>>;

const COLUMNS = `
  SELECT t.name AS "table", c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c
  WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite_%'`;

export function databaseOf(sandbox: Sandbox): string {
  return join(sandbox.berthHome, "berth.db");
}

export async function readSchema(sandbox: Sandbox): Promise<Schema> {
  const schema: Schema = {};
  type Column = Record<"table" | "name" | "type", string>;
  for (const { table, name, type } of await query<Column>(sandbox, databaseOf(sandbox), COLUMNS)) {
    (schema[table] ??= {})[name] = type;
  }
  return schema;
}

export async function countRows(sandbox: Sandbox): Promise<Record<string, number>> {
  const counts = Object.keys(await readSchema(sandbox)).map(
    (table) => `(SELECT count(*) FROM ${table}) AS ${table}`,
  );
  const sql = `SELECT ${counts.join(", ")}`;
  return (await query<Record<string, number>>(sandbox, databaseOf(sandbox), sql))[0] ?? {};
}
