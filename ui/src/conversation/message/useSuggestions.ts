import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Session, SlashCommand } from "../../api/generated";
import { pathFinder } from "../../files/find";
import { folderOf, shownName, shownPath } from "../../files/paths";
import { pathsQuery } from "../../files/queries";
import { rank } from "../../palette/rank";
import { currentFacts } from "../../workspace/current";
import { mentionsOf, type Trigger } from "./mentions";

const MOST_COMMANDS = 100;

export interface Suggestion {
  /** What it puts in the message. */
  words: string;
  label: string;
  detail: string;
}

/** The best first. A task's files are listed only while one is being named. */
export function useSuggestions(
  session: Session,
  commands: SlashCommand[] | undefined,
  trigger: Trigger | undefined,
): Suggestion[] {
  const { kind, query = "" } = trigger ?? {};
  const enabled = kind === "file" && session.task !== null;
  const { data } = useQuery({ ...pathsQuery(session.task ?? ""), enabled });
  const paths = enabled ? data : undefined;
  const find = useMemo(() => pathFinder(paths ?? []), [paths]);
  const found = useMemo(() => find(query.toLowerCase().split(" ").filter(Boolean)), [find, query]);
  if (kind === "command") return commandsFor(commands ?? [], query);
  return found.map((path) => ({
    words: mentionsOf([asSeenFrom(session, path)]),
    label: shownName(path),
    detail: shownPath(folderOf(path)),
  }));
}

function commandsFor(commands: SlashCommand[], query: string): Suggestion[] {
  const all = commands.map((command) => ({
    id: command.name,
    section: "",
    label: command.name,
    command,
  }));
  const matches = query ? rank(all, query, []) : all.slice(0, MOST_COMMANDS);
  return matches.map(({ command: { name, description, hint } }) => ({
    words: `/${name}`,
    label: hint ? `/${name} ${hint}` : `/${name}`,
    detail: description,
  }));
}

/** A session may run in another folder than its task's. */
function asSeenFrom({ task, cwd }: Session, path: string): string {
  const worktree = currentFacts()?.tasks.find(({ id }) => id === task)?.worktree ?? cwd;
  return worktree === cwd ? path : `${worktree}/${path}`;
}
