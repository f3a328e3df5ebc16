import "./files.css";
import { CaseSensitive, FileSearch, Regex, SquareArrowOutUpRight } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { Task } from "../api/generated";
import { queryClient } from "../api/queries";
import { runCommand } from "../commands/run";
import { IconButton } from "../design/Button";
import { FilterField } from "../design/Form";
import { switchPressed } from "../search/switches";
import { openInOwnEditor } from "./actions";
import { FileTree } from "./FileTree";
import { MatchList } from "./MatchList";
import { browse, type Question, useBrowsing, useSearchWanted } from "./store";

export function FilesPanel({ task: { id: task } }: { task: Task }) {
  const question = useBrowsing(task, "question");
  return (
    <>
      <div className="side-tools">
        <SearchField task={task} question={question} />
        <IconButton
          label="Go to file"
          icon={FileSearch}
          command="file.go"
          onClick={() => runCommand("file.go")}
        />
        <IconButton
          label="Open the worktree in my editor"
          icon={SquareArrowOutUpRight}
          onClick={() => void openInOwnEditor(task, "")}
        />
      </div>
      {question.text ? <MatchList task={task} question={question} /> : <FileTree task={task} />}
    </>
  );
}

function SearchField({ task, question }: { task: string; question: Question }) {
  const field = useRef<HTMLInputElement>(null);
  const wanted = useSearchWanted();
  useEffect(() => {
    if (!wanted) return;
    field.current?.focus();
    field.current?.select();
    useSearchWanted.setState(false, true);
  }, [wanted]);
  const ask = (change: Partial<Question>) => browse(task, { question: { ...question, ...change } });
  const toggle = (option: "regex" | "match_case") => ask({ [option]: !question[option] });
  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    const pressed = switchPressed(event.nativeEvent);
    const list = event.currentTarget
      .closest(".side-body")
      ?.querySelector<HTMLElement>(".cursor-list");
    if (pressed) toggle(pressed === "regex" ? "regex" : "match_case");
    else if (event.key === "ArrowDown") list?.focus();
    else if (event.key === "Enter") void queryClient.invalidateQueries({ queryKey: ["matches"] });
    else if (event.key === "Escape" && question.text) ask({ text: "" });
    else return;
    event.preventDefault();
  };
  return (
    <div className="file-search grow">
      <FilterField
        ref={field}
        label="Search in files"
        value={question.text}
        onChange={(text) => ask({ text })}
        onKeyDown={onKeyDown}
      />
      <IconButton
        label="Match case"
        icon={CaseSensitive}
        aria-pressed={question.match_case}
        onClick={() => toggle("match_case")}
      />
      <IconButton
        label="Regular expression"
        icon={Regex}
        aria-pressed={question.regex}
        onClick={() => toggle("regex")}
      />
    </div>
  );
}
