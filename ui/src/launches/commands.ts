import { defineCommands } from "../commands/command";
import { currentResumable, resumeAll } from "../sessions/resumeAll";
import { cancelQueuedTask, startTaskNow } from "./actions";
import { currentLaunches } from "./queue";
import { cancelResumes } from "./resumes";
import { launchOf } from "./status";

export const LAUNCH_COMMANDS = defineCommands({
  "task.start_now": {
    name: "Start the queued task now",
    group: "Tasks",
    action: ({ task }) => task?.state === "queued" && (() => startTaskNow(task)),
  },
  "task.cancel": {
    name: "Cancel the queued task",
    group: "Tasks",
    action: ({ task }) => task?.state === "queued" && (() => cancelQueuedTask(task)),
  },
  "session.resume_all": {
    name: "Resume all interrupted agents",
    group: "Sessions",
    action: () => {
      const { offered, halted } = currentResumable();
      return offered.length + halted.length > 0 && resumeAll;
    },
  },
  "session.cancel_resume": {
    name: "Cancel the queued resume",
    group: "Sessions",
    action: ({ session }) =>
      session && launchOf(currentLaunches(), session) && (() => cancelResumes([session])),
  },
  "session.cancel_resumes": {
    name: "Cancel every queued resume",
    group: "Sessions",
    action: () => {
      const { waiting, halted } = currentResumable();
      return waiting.length + halted.length > 0 && (() => cancelResumes([...waiting, ...halted]));
    },
  },
});
