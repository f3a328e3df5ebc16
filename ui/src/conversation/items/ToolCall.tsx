import {
  Brain,
  FileText,
  FolderInput,
  Globe,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  Trash2,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ToolOutput, ToolStatus, ToolUse } from "../../api/generated";
import { type Status, StatusMark, StatusWord } from "../../design/Status";
import { shownName, shownPath } from "../../files/paths";
import { reveal } from "../../inbox/request";
import { LineCounts } from "../../tasks/LineCounts";
import { asPrinted, withoutResultJson } from "../printed";
import { Disclosure } from "./Disclosure";
import { LongText } from "./LongText";
import { Picture } from "./Picture";
import { isResultRepeated, patchRuns, unfenced } from "./toolText";

const KINDS = new Map<string, LucideIcon>([
  ["read", FileText],
  ["edit", Pencil],
  ["delete", Trash2],
  ["move", FolderInput],
  ["search", Search],
  ["execute", SquareTerminal],
  ["think", Brain],
  ["fetch", Globe],
]);

/** One that has completed says nothing. */
const STATUSES: Record<ToolStatus, Status | undefined> = {
  pending: { tone: "changing", word: "Pending" },
  asking: { tone: "approval", word: "Needs approval" },
  running: { tone: "working", word: "Running" },
  completed: undefined,
  failed: { tone: "failed", word: "Failed" },
  unfinished: { tone: "interrupted", word: "Unfinished" },
};

export function ToolCall({ number, tool }: { number: number; tool: ToolUse }) {
  const status = STATUSES[tool.status];
  const hasDiff = tool.output.some(({ type }) => type === "diff");
  const heading = (
    <>
      <span className="truncate tool-title" data-kind={tool.kind}>
        {reveal(tool.title) || "A tool"}
      </span>
      {status && (
        <span className="tool-status">
          <StatusMark tone={status.tone} />
          <StatusWord {...status} />
        </span>
      )}
    </>
  );
  return (
    <Disclosure
      {...{ number, heading }}
      icon={KINDS.get(tool.kind) ?? Wrench}
      startsOpen={hasDiff || tool.status === "asking"}
    >
      <Details tool={tool} />
    </Disclosure>
  );
}

function Details({ tool }: { tool: ToolUse }) {
  const { input, output, printed, result, status } = tool;
  const changed = output.flatMap((each) => (each.type === "diff" ? each.path : []));
  const paths = tool.paths.filter((path) => !changed.includes(path));
  const isSilent = output.length === 0 && !printed && !result;
  return (
    <div className="tool-details card">
      {paths.length > 0 && (
        <Part label="Files">
          <pre className="long-text">{paths.map(shownPath).join("\n")}</pre>
        </Part>
      )}
      {input && (
        <Part label="Input">
          <LongText excerpt={input} draw={reveal} />
        </Part>
      )}
      {output.map((each, index) => (
        <Output key={index} output={each} />
      ))}
      {printed && (
        <Part label="Printed">
          <LongText excerpt={printed} />
        </Part>
      )}
      {result && !isResultRepeated(tool) && (
        <Part label="Result">
          <LongText excerpt={result} draw={drawResult} />
        </Part>
      )}
      {isSilent && status !== "asking" && (
        <p className="tool-silent">
          {status === "pending" || status === "running" ? "No result yet" : "It gave no result"}
        </p>
      )}
    </div>
  );
}

function Output({ output }: { output: ToolOutput }) {
  switch (output.type) {
    case "text":
      return (
        <Part label="Output">
          <LongText excerpt={output.text} draw={(text) => drawResult(unfenced(text))} />
        </Part>
      );
    case "diff":
      return (
        <div className="tool-diff">
          <div className="tool-label" title={shownPath(output.path)}>
            <span className="grow truncate">{shownName(output.path)}</span>
            <LineCounts {...output} />
          </div>
          <LongText excerpt={output.patch} draw={drawPatch} />
        </div>
      );
    case "image":
      return <Picture image={output} />;
    default:
      return <p className="tool-silent">Output that only a newer Berth can show</p>;
  }
}

function Part({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <div className="tool-label">{label}</div>
      {children}
    </div>
  );
}

const drawResult = (text: string) => asPrinted(withoutResultJson(text));

function drawPatch(patch: string): ReactNode {
  return patchRuns(patch).map(({ kind, text }, index) => (
    <span key={index} data-line={kind}>
      {reveal(text)}
    </span>
  ));
}
