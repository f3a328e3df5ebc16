// Berth's plugin for opencode, which loads it as it is. It restates opencode's events as the hooks
// that Claude Code would send, one at a time and in order.
import { spawn } from "node:child_process";

/** Resolves with what `berth hook` prints. A failure is no answer, and never opencode's problem. */
function runHook(payload, signal) {
  return new Promise((resolve) => {
    const stdio = ["pipe", "pipe", "ignore"];
    const hook = spawn(process.env.BERTH_PROGRAM, ["hook", "opencode"], { stdio, signal });
    let output = "";
    hook.stdout.on("data", (data) => (output += data));
    hook.stdin.on("error", () => resolve(""));
    hook.on("error", () => resolve("")).on("close", () => resolve(output));
    hook.stdin.end(JSON.stringify(payload));
  })
    .then((output) => JSON.parse(output))
    .catch(() => ({}));
}

export const Berth = async ({ client }) => {
  /** The conversation that each subagent works for. */
  const roots = new Map();
  /** By request: what withdraws its waiting hook. */
  const waiting = new Map();
  /** The conversations that have a turn under way, each with whether its last step was denied. */
  const turns = new Map();
  let last = Promise.resolve();
  let lastText;

  const payloadOf = (hook_event_name, session, more) => ({
    hook_event_name,
    session_id: roots.get(session) ?? session,
    agent_id: roots.has(session) ? session : undefined,
    transcript_path: process.env.BERTH_TRANSCRIPT,
    ...more,
  });
  const report = (...parts) => {
    const payload = payloadOf(...parts);
    return (last = last.then(() => runHook(payload)));
  };

  async function ask({ id, sessionID, permission, patterns, metadata }) {
    const withdrawal = new AbortController();
    waiting.set(id, withdrawal);
    const tool_input = metadata?.command ? metadata : { patterns, ...metadata };
    const request = { request_id: id, tool_name: permission, tool_input };
    await last;
    if (!waiting.has(id)) return;
    const answer = await runHook(payloadOf("PermissionRequest", sessionID, request), withdrawal.signal);
    const behavior = answer.hookSpecificOutput?.decision?.behavior;
    if (!behavior) return;
    const body = { response: behavior === "allow" ? "once" : "reject" };
    await client.postSessionIdPermissionsPermissionId({ path: { id: sessionID, permissionID: id }, body });
  }

  function settle({ sessionID, requestID }, isDenied) {
    waiting.get(requestID)?.abort();
    waiting.delete(requestID);
    if (turns.has(sessionID)) turns.set(sessionID, isDenied);
    void report("Answered", sessionID, { request_id: requestID });
  }

  function end(session, event, more) {
    if (turns.delete(session)) void report(event, session, more);
  }

  const handlers = {
    "session.created": ({ info: { id, parentID } }) => {
      if (parentID) roots.set(id, roots.get(parentID) ?? parentID);
    },
    "session.status": ({ sessionID, status }) => {
      if (status.type === "retry") void report("Retry", sessionID, { message: status.message });
    },
    "session.error": ({ sessionID, error }) => {
      if (error?.name === "MessageAbortedError") return end(sessionID, "Interrupt");
      // It compacts the conversation, and goes on.
      if (error?.name === "ContextOverflowError") return;
      const code = `${error?.name} ${error?.data?.statusCode}`;
      end(sessionID, "StopFailure", { error: code, message: error?.data?.message });
    },
    "session.idle": ({ sessionID }) => end(sessionID, turns.get(sessionID) ? "Interrupt" : "Stop", { message: lastText }),
    "message.part.updated": ({ part }) => {
      if (part.type === "text" && part.time?.end && !roots.has(part.sessionID)) lastText = part.text;
    },
    "session.compacted": ({ sessionID }) => report("PostCompact", sessionID),
    "permission.asked": ask,
    "permission.replied": (reply) => settle(reply, reply.reply === "reject"),
    "question.asked": ({ id, ...asked }) => {
      const question = { request_id: id, tool_name: "AskUserQuestion", tool_input: asked };
      void report("PermissionRequest", asked.sessionID, question);
    },
    "question.replied": (reply) => settle(reply, false),
    "question.rejected": (reply) => settle(reply, true),
  };

  void report("SessionStart");
  return {
    event: async ({ event }) => {
      // A request waits for hours, and an event in a shape that has changed must not throw.
      void Promise.try(() => handlers[event.type]?.(event.properties)).catch(() => report("Unreadable"));
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const texts = parts?.filter((part) => part.type === "text" && !part.synthetic) ?? [];
      const prompt = texts.map((part) => part.text).join("\n");
      const { decision, reason } = await report("UserPromptSubmit", sessionID, { prompt });
      if (decision === "block") {
        // Its own message for what a plugin throws names no cause, and would replace an earlier one.
        setTimeout(() => client.tui.showToast({ body: { message: reason, variant: "error" } }), 300);
        throw new Error(reason);
      }
      turns.set(sessionID, false);
      lastText = undefined;
    },
    "tool.execute.before": async ({ sessionID, tool }) => {
      if (turns.has(sessionID)) turns.set(sessionID, false);
      void report("PreToolUse", sessionID, { tool_name: tool });
    },
    "tool.execute.after": async ({ sessionID }) => void report("PostToolUse", sessionID),
  };
};
