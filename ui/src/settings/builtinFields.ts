// The settings of Berth's own agent. Its MCP servers are only in the file.

import type { BuiltinSettings } from "../api/generated";
import type { Control, Field } from "./fields";

function field(
  name: Exclude<keyof BuiltinSettings, "mcp">,
  label: string,
  hint: string,
  control: Control = { kind: "number" },
): Field {
  const section = name === "model" ? "Providers" : "Berth's agent";
  return {
    key: ["builtin", name],
    read: ({ builtin }) => builtin[name],
    section,
    label,
    hint,
    control,
  };
}

const EFFORTS = [
  { value: "", label: "The model's own" },
  { value: "low", label: "Low" },
  { value: "medium", label: "Medium" },
  { value: "high", label: "High" },
  { value: "xhigh", label: "Extra high" },
  { value: "max", label: "Maximum" },
];

const MODES = [
  { value: "ask", label: "Ask" },
  { value: "auto", label: "Auto" },
];

export const BUILTIN_FIELDS: Field[] = [
  field("model", "Default model", "The one that a new conversation starts with.", {
    kind: "model",
  }),
  field("effort", "Reasoning effort", "How hard a model thinks, if it can be told.", {
    kind: "choice",
    options: EFFORTS,
  }),
  field(
    "mode",
    "Permission mode",
    "Where no rule applies, Ask asks before a command, a write outside the task's folder, or a server's tool that changes things. Auto does not.",
    { kind: "choice", options: MODES },
  ),
  field(
    "allow",
    "Allow rules",
    "Done without asking. A rule is about `shell`, `read`, `write` or `mcp`; Enter adds it.",
    {
      kind: "rules",
      placeholder: "shell(git status *)",
    },
  ),
  field("ask", "Ask rules", "Asked about in either mode, even if an allow rule fits.", {
    kind: "rules",
    placeholder: "mcp(server.tool)",
  }),
  field("deny", "Deny rules", "Refused, whatever else fits.", {
    kind: "rules",
    placeholder: "read(.env)",
  }),
  field(
    "steps",
    "Steps in a turn",
    "How many answers the model may give before the turn is stopped.",
  ),
  field("retries", "Retries", "How often a request that failed is tried again."),
  field("connect_seconds", "Connection timeout", "Seconds to reach the provider."),
  field(
    "first_byte_seconds",
    "First byte timeout",
    "Seconds until an answer begins. A local model may read a long prompt for minutes.",
  ),
  field("idle_seconds", "Silence timeout", "Seconds between the parts of an answer."),
];
