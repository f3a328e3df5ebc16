// What Berth stores, without what it keeps for good.
import { lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

import { query } from "../../harness/database.ts";
import type { Sandbox } from "../../harness/sandbox.ts";
import { eventually } from "../../harness/waiting.ts";
import { CAPPED } from "../judge.ts";
import { sum, totalOf, type Values } from "../sample.ts";

const LIVE_SESSIONS = "SELECT id FROM sessions WHERE has_host";
const OF_A_CLOSED_TASK = "task IN (SELECT id FROM tasks WHERE state = 'closed')";

/** By table, the rows that are usage history or a closed task's summary. */
const HISTORY: Record<string, string> = {
  usage: "true",
  counted: "true",
  conversations: "true",
  transcripts: "true",
  tasks: "state = 'closed'",
  worktrees: OF_A_CLOSED_TASK,
  landings: OF_A_CLOSED_TASK,
  turns: `number = 0 AND ${OF_A_CLOSED_TASK}`,
};

interface Table {
  name: string;
  /** With its indexes. */
  bytes: number;
  rows: number;
  history: number;
}

async function tablesOf(sandbox: Sandbox, file: string): Promise<Table[]> {
  const sizes = await query<Pick<Table, "name" | "bytes">>(
    sandbox,
    file,
    `SELECT tbl_name AS name, sum(pgsize) AS bytes
     FROM dbstat('main', 1) JOIN sqlite_schema USING (name) GROUP BY tbl_name`,
  );
  const counts = sizes.map(
    ({ name, bytes }) =>
      `SELECT '${name}' AS name, ${bytes} AS bytes, count(*) AS rows,
       count(*) FILTER (WHERE ${HISTORY[name] ?? "false"}) AS history FROM ${name}`,
  );
  return query(sandbox, file, counts.join(" UNION ALL "));
}

/** A table with a cap is judged by its rows. */
function exemptBytes(tables: Table[]): number {
  const share = ({ name, rows, history }: Table) =>
    `rows/${name}` in CAPPED ? 1 : history / Math.max(rows, 1);
  return Math.round(sum(tables.map((table) => table.bytes * share(table))));
}

/** The size of everything there. A folder's is 0. */
function sizesUnder(path: string): number[] {
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return [stats.size];
  return [0, ...readdirSync(path).flatMap((name) => sizesUnder(join(path, name)))];
}

/** By entry of the state folder. The count shows a leak of small files, which bytes would hide. */
function measureFolder(folder: string): Values {
  const values: Values = {};
  for (const name of readdirSync(folder)) {
    const sizes = sizesUnder(join(folder, name));
    values[`disk/${name}`] = sum(sizes);
    values[`files/${name}`] = sizes.length;
  }
  return values;
}

/** Which of these a session has is a matter of timing, as of when its host was killed. */
const ONE_FOR_A_SESSION =
  /^(host\.(sock|lock|json|log)|journal\.jsonl|output\.lz4|usage\.jsonl|hold|conversation\.db(-wal|-shm)?)$/;

/** The folders, and in them whatever could multiply. */
function countSessionFiles(sessions: string): number {
  const othersIn = (id: string) =>
    readdirSync(join(sessions, id)).filter((name) => !ONE_FOR_A_SESSION.test(name)).length;
  return sum(readdirSync(sessions).map((id) => 1 + othersIn(id)));
}

/** An open conversation is the user's record, and grows with each turn until its own limit. */
function setLiveApart(values: Values, home: string, live: string[], conversation: string) {
  const folders = live.map((id) => join(home, "sessions", id));
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const bytesOf = (paths: string[]) => sum(paths.flatMap(sizesUnder));
  const shown = bytesOf(files.filter((file) => basename(file).startsWith("conversation.db")));
  const own = (name: string) => bytesOf([join(home, "conversations", conversation, name)]);
  const [all, history, usage] = [bytesOf(folders), own("history.jsonl"), own("usage.jsonl")];
  values["disk/live sessions"] = all - shown;
  values["disk/sessions"] = (values["disk/sessions"] ?? NaN) - all;
  values["disk/live history"] = history;
  values["disk/conversations"] = (values["disk/conversations"] ?? NaN) - history - usage;
  return { "Open conversations, bytes": shown, "The built-in agent's usage, bytes": usage };
}

/** `conversation` is that of the built-in agent which stays open. */
export async function sampleState(sandbox: Sandbox, conversation: string) {
  const home = sandbox.berthHome;
  const values = await eventually(() => measureFolder(home));
  const whole = totalOf({ values }, "disk");
  const database = join(home, "berth.db");
  const live = await query<{ id: string }>(sandbox, database, LIVE_SESSIONS);
  const kept = setLiveApart(
    values,
    home,
    live.map(({ id }) => id),
    conversation,
  );
  values["files/sessions"] = await eventually(() => countSessionFiles(join(home, "sessions")));
  const tables = await tablesOf(sandbox, database);
  for (const { name, rows, history } of tables) values[`rows/${name}`] = rows - history;
  const backup = `file:${join(home, "backups", "latest.db")}?immutable=1`;
  values["disk/berth.db"] = (values["disk/berth.db"] ?? NaN) - exemptBytes(tables);
  values["disk/backups"] =
    (values["disk/backups"] ?? NaN) - exemptBytes(await tablesOf(sandbox, backup));
  const aside = {
    ...kept,
    "State folder with history, bytes": whole,
    "Rows of history": sum(tables.map(({ history }) => history)),
  };
  return { values, aside };
}

/** A turn's two refs count as one. Objects that no ref keeps are git's to free. */
export async function sampleRepositories(sandbox: Sandbox, repositories: string[]) {
  const values = { "refs/berth": 0, "refs/branches": 0, "refs/records of worktrees": 0 };
  for (const repository of repositories) {
    const refs = (await sandbox.git(repository, "for-each-ref", "--format=%(refname)")).split("\n");
    const branches = refs.filter((ref) => ref.startsWith("refs/heads/")).length;
    values["refs/branches"] += branches;
    // A turn has no ref for its start if a busy machine made that snapshot late.
    const places = new Set(refs.map((ref) => ref.replace(/\/(start|end)$/, "")));
    values["refs/berth"] += places.size - branches;
    for (const folder of ["worktrees", "berth"].map((name) => join(repository, ".git", name))) {
      const isThere = lstatSync(folder, { throwIfNoEntry: false });
      values["refs/records of worktrees"] += isThere ? readdirSync(folder).length : 0;
    }
  }
  return values;
}
