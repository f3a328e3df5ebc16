import { appKey, defineCommands } from "../commands/command";
import { currentFacts } from "../workspace/current";
import {
  canDismiss,
  dismiss,
  endSnoozes,
  goToNextWaiting,
  review,
  SNOOZE,
  snooze,
} from "./actions";
import { isSnoozed, needsUser, waitingOf } from "./waiting";

const sessions = () => currentFacts()?.sessions ?? [];

export const INBOX_COMMANDS = defineCommands({
  "inbox.next": {
    name: "Go to whoever has waited longest",
    group: "Agents",
    keys: appKey("I"),
    action: () => goToNextWaiting,
  },
  "inbox.review": {
    name: "Review requests for approval",
    group: "Agents",
    keys: appKey("Y"),
    action: ({ session }) => {
      const asking = [session, ...waitingOf(sessions())].find((one) => one?.activity.request);
      return asking && (() => review(asking));
    },
  },
  "inbox.snooze": {
    name: SNOOZE.label,
    group: "Agents",
    action: ({ session }) =>
      session && needsUser(session) && (() => snooze(session, SNOOZE.seconds)),
  },
  "inbox.end_snoozes": {
    name: "End every snooze",
    group: "Agents",
    action: () => sessions().some(isSnoozed) && (() => endSnoozes(sessions().filter(isSnoozed))),
  },
  "inbox.dismiss_all": {
    name: "Dismiss every result in the inbox",
    group: "Agents",
    action: () => {
      const results = waitingOf(sessions()).filter(canDismiss);
      return results.length > 0 && (() => Promise.all(results.map(dismiss)));
    },
  },
});
