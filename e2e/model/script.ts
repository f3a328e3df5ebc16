// What the model says, in terms that belong to no provider.

export interface Reply {
  text?: string;
  tool?: { name: string; input: Record<string, unknown> };
  /** Holds the reply back, so that a test can act while the agent waits. */
  after?: Promise<unknown>;
}

export interface Turn {
  /** Plays when the user's latest message contains this. */
  prompt: string;
  /** One for each call that the agent makes: every reply but the last calls a tool. */
  replies: Reply[];
}

export interface Message {
  role: "user" | "assistant" | "tool";
  text: string;
}

export interface ModelRequest {
  model: string;
  stream: boolean;
  /** False for an agent's side calls, such as asking for a title. */
  offersTools: boolean;
  messages: Message[];
}

/**
 * Depends on the conversation alone, so a retry gets the same reply and any number of agents can
 * share a script.
 */
export function nextReply(script: Turn[], messages: Message[]): Reply | undefined {
  let repliesGiven = 0;
  for (const { role, text } of messages.toReversed()) {
    if (role === "assistant") repliesGiven += 1;
    const turn = role === "user" && script.find(({ prompt }) => text.includes(prompt));
    if (turn) return turn.replies[repliesGiven];
  }
  return undefined;
}
