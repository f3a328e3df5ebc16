import { call } from "../../api/call";
import type { Receipt } from "../../api/generated";
import type { Status } from "../../design/Status";
import { receiptOf } from "../../prompts/queue";
import { dismissToast, showFailure } from "../../toasts/show";
import { renewReview } from "../queries";

const NOT_SENT = "Could not send the comments";

/** The tasks whose comments are on the way, so that a second press sends nothing. */
const sending = new Set<string>();

export async function sendComments(task: string): Promise<void> {
  if (sending.has(task)) return;
  sending.add(task);
  try {
    await call("comment.send", { task });
    dismissToast(NOT_SENT);
    await renewReview();
  } catch (thrown) {
    showFailure(NOT_SENT, thrown);
  }
  sending.delete(task);
}

export function describeReceipt(receipt: Receipt): Status {
  const status = receiptOf({ ...receipt, end: null });
  if (receipt.state !== "finished") return status;
  return {
    tone: "finished",
    word: [status.word, "The turn has ended"].filter(Boolean).join(" · "),
  };
}
