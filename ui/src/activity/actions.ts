import { call } from "../api/call";
import type { Session } from "../api/generated";
import { showFailure } from "../toasts/show";

export async function interrupt({ id, name }: Session): Promise<void> {
  try {
    await call("activity.interrupt", { session: id });
  } catch (error) {
    showFailure(`Could not interrupt “${name}”`, error);
  }
}
