import { findProgram, type Sandbox } from "./sandbox.ts";

/** Runs SQL in a database that a core may have open, and answers with the rows. */
export async function query<Row>(
  sandbox: Sandbox,
  file: string,
  sql: string,
  mode: "read" | "write" = "read",
): Promise<Row[]> {
  const options = ["-json", "-bail", "-cmd", ".timeout 10000"];
  if (mode === "read") options.push("-readonly");
  const rows = await sandbox.run(findProgram("sqlite3"), [...options, file, sql]);
  return rows ? (JSON.parse(rows) as Row[]) : [];
}
