import type { ConversationItem } from "../../api/generated";

/** Whether it ends a turn with an error that the agent has just given as a message too. */
export function repeatsMessage(
  { number, body }: ConversationItem,
  items: ConversationItem[],
): boolean {
  if (body.type !== "end" || !body.end.message) return false;
  const before = items.find((item) => item.number === number - 1)?.body;
  return before?.type === "message" && before.text.trimEnd().endsWith(body.end.message);
}
