import "./search.css";
import { Command } from "cmdk";
import { CaseSensitive, Regex, X } from "lucide-react";
import { type KeyboardEvent, memo } from "react";
import type { MatchedLine, SessionMatches } from "../api/generated";
import { Button, IconButton } from "../design/Button";
import { ErrorNotice, Notice } from "../design/Notice";
import { StatusMark, StatusWord } from "../design/Status";
import { describeError } from "../design/wording";
import { Picker } from "../palette/Picker";
import { jumpTo } from "./jump";
import { type Answer, ask, type Question, useSearch } from "./store";
import { switchPressed } from "./switches";
import { sessionTitle, shortenLead, stateOf, summarise } from "./wording";

/** What precedes a match is cut to this many characters, so that the match stays in view. */
const LONGEST_LEAD = 48;

const rowId = ({ session }: SessionMatches, line?: MatchedLine) =>
  `${session.id}:${line ? `${line.item}:${line.line}` : "more"}`;

function toggle(option: "matchCase" | "regex"): void {
  ask({ [option]: !useSearch.getState().question[option] });
}

function onKeyDown(event: KeyboardEvent): void {
  const option = switchPressed(event.nativeEvent);
  if (!option) return;
  event.preventDefault();
  toggle(option);
}

export function SearchDialog() {
  const { question, answer, selected } = useSearch();
  const current = answer?.question === question ? answer : undefined;
  const sessions = answer && "results" in answer ? answer.results.sessions : [];
  const first = sessions[0] ? rowId(sessions[0], sessions[0].lines[0]) : "";
  return (
    <Picker
      wide
      label="Search all sessions"
      placeholder="Search the output of every session"
      query={question.query}
      onQuery={(query) => ask({ query })}
      selected={current ? selected || first : ""}
      onSelected={(row) => useSearch.setState({ selected: row })}
      onKeyDown={onKeyDown}
      tools={<Switches {...question} />}
    >
      {current && <Trouble answer={current} />}
      <Command.List className="search-results" label="Matches" aria-busy={!current}>
        {sessions.map((matches) => (
          <SessionGroup
            key={matches.session.id}
            matches={matches}
            stale={!current}
            narrowed={Boolean(answer?.question.only)}
          />
        ))}
      </Command.List>
      <output className="search-summary">{describeProgress(question, current)}</output>
    </Picker>
  );
}

function describeProgress({ query }: Question, answer: Answer | undefined): string {
  if (!query) return "Open and closed sessions are searched, with their scrollback.";
  if (!answer) return "Searching…";
  return "results" in answer ? summarise(answer.results) : "Nothing was searched";
}

function Switches({ matchCase, regex, only }: Question) {
  return (
    <>
      {only && (
        <Button variant="quiet" onClick={() => ask({ only: undefined })}>
          <span className="search-scope truncate">Only in {only.name}</span>
          <X />
        </Button>
      )}
      <IconButton
        label="Match case"
        icon={CaseSensitive}
        aria-pressed={matchCase}
        onClick={() => toggle("matchCase")}
      />
      <IconButton
        label="Regular expression"
        icon={Regex}
        aria-pressed={regex}
        onClick={() => toggle("regex")}
      />
    </>
  );
}

function Trouble({ answer }: { answer: Answer }) {
  if ("error" in answer) return <ErrorNotice banner error={answer.error} />;
  const lines = answer.results.errors.map((error) => describeError(error).join(" "));
  if (lines.length === 0) return null;
  return (
    <Notice
      banner
      tone="warning"
      title="Some output could not be searched"
      lines={[lines.join("\n")]}
    />
  );
}

interface GroupProps {
  matches: SessionMatches;
  /** It answers an earlier question, and stays only so that the list does not flicker. */
  stale: boolean;
  narrowed: boolean;
}

const SessionGroup = memo(function SessionGroup({ matches, stale, narrowed }: GroupProps) {
  const { session, lines, total } = matches;
  const state = stateOf(session);
  const heading = (
    <div className="picker-heading">
      <StatusMark tone={state.tone} />
      <span className="truncate">{sessionTitle(matches)}</span>
      <StatusWord {...state} />
    </div>
  );
  return (
    <Command.Group value={session.id} heading={heading}>
      {lines.map((line) => (
        <Command.Item
          key={rowId(matches, line)}
          className="picker-item search-line"
          value={rowId(matches, line)}
          disabled={stale}
          onSelect={() => void jumpTo(matches, line)}
        >
          <code className="grow truncate">
            {shortenLead(line.before, LONGEST_LEAD)}
            <mark>{line.matched}</mark>
            {line.after}
          </code>
          {line.item === null && <small>{line.line}</small>}
        </Command.Item>
      ))}
      {total > lines.length && !narrowed && (
        <Command.Item
          className="picker-item search-line"
          value={rowId(matches)}
          disabled={stale}
          onSelect={() => ask({ only: session })}
        >
          <small>Show {(total - lines.length).toLocaleString("en")} more in this session</small>
        </Command.Item>
      )}
    </Command.Group>
  );
});
