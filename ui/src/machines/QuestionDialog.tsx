import "../scripts/verbatim.css";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Question } from "../api/generated";
import { TextField } from "../design/Form";
import { spell } from "../design/unseen";
import { Dialog } from "../dialogs/Dialog";
import { answerQuestion } from "./actions";

/** What ssh would have asked in a terminal. Give it a new `key` for each question. */
export function QuestionDialog({ machine, question }: { machine: string; question: Question }) {
  const { id, kind, text } = question;
  const [secret, setSecret] = useState("");
  // No cache may outlive the dialog with a password in it.
  const { mutate, isPending, error } = useMutation({
    mutationFn: (answer: string | null) => answerQuestion(machine, id, answer),
    gcTime: 0,
  });
  const answer = { label: "Continue", run: () => mutate(secret), disabled: isPending };
  const agree = { label: "Yes", run: () => mutate("yes"), disabled: isPending };
  return (
    <Dialog
      wide
      title={`Connecting to ${machine}`}
      description={kind === "notice" ? "ssh says:" : "ssh asks:"}
      error={error}
      submit={{ secret: answer, confirm: agree, notice: undefined }[kind]}
      onDismiss={() => kind !== "notice" && !isPending && mutate(null)}
    >
      {/* The keyboard starts here, where a second Enter trusts no host key. */}
      <pre
        className="verbatim selectable machine-question"
        tabIndex={-1}
        data-default={kind === "confirm" || undefined}
      >
        {text.trimEnd().split(/\r?\n/).map(spell).join("\n")}
      </pre>
      {kind === "secret" && (
        <TextField
          label="Answer"
          type="password"
          data-default
          value={secret}
          onChange={setSecret}
        />
      )}
    </Dialog>
  );
}
