// What the model says, in terms that belong to no provider.
import type { Usage } from "./ledger.ts";

export interface ToolCall {
  name: string;
  /** Only OpenAI's format has tools that take free text, and tools in groups. */
  input: Record<string, unknown> | string;
  namespace?: string;
}

export type ErrorStatus = 400 | 401 | 429 | 500;

export interface Reply {
  text?: string;
  tool?: ToolCall;
  /** Answers with this HTTP status instead. */
  error?: ErrorStatus;
  /** Drops the connection halfway through the stream. */
  cut?: boolean;
  /** Holds back the second half of the stream. */
  halfwayUntil?: Promise<unknown>;
  /** Holds the reply back, so that a test can act while the agent waits. */
  after?: Promise<unknown>;
  /** In place of counts that grow with the number of the call. */
  usage?: Usage;
}

export interface Turn {
  /** Plays when the user's latest message contains this. */
  prompt: string;
  /** One for each call that the agent makes: every reply but the last calls a tool. */
  replies: Reply[];
}

export interface Message {
  /** "tool" is also whatever else the agent adds by itself. */
  role: "user" | "assistant" | "tool";
  text: string;
  /** What a tool has returned. No script plays to it. */
  result?: string;
}

export interface ModelRequest {
  model: string;
  stream: boolean;
  /** False for an agent's side calls, such as asking for a title. */
  isTurn: boolean;
  /** The tools that it offers, in the provider's own form. */
  tools: unknown[];
  messages: Message[];
}

/** Makes up each reply in place of a script. What it throws is a refusal. */
export type Author = (call: ModelRequest, body: unknown) => Reply;

/** An agent may join a prompt that got no answer to the next one, so the last counts. */
function lastTurnIn(text: string, script: Turn[]): Turn | undefined {
  return script
    .filter(({ prompt }) => text.includes(prompt))
    .toSorted((a, b) => text.lastIndexOf(b.prompt) - text.lastIndexOf(a.prompt))[0];
}

/**
 * Depends on the conversation alone, so a retry gets the same reply and any number of agents can
 * share a script.
 */
export function nextReply(script: Turn[], messages: Message[]): Reply | undefined {
  let repliesGiven = 0;
  let laterRole: Message["role"] | undefined;
  for (const { role, text } of messages.toReversed()) {
    // One reply can come back as several messages.
    if (role === "assistant" && laterRole !== "assistant") repliesGiven += 1;
    const turn = role === "user" && lastTurnIn(text, script);
    if (turn) return turn.replies[repliesGiven];
    laterRole = role;
  }
  return undefined;
}
