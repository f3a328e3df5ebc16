import "./welcome.css";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import icon from "../../../src-tauri/icons/icon.svg";
import { AgentList } from "../agents/AgentList";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { MachineEntry } from "../machines/MachineEntry";
import { addProject } from "../projects/actions";
import { PathField } from "../projects/PathField";
import { Page } from "../workspace/Page";

/** The first-run screen, shown while there is no project. */
export function Welcome() {
  const [path, setPath] = useState("");
  const add = useMutation({ mutationFn: (folder: string) => addProject(folder) });
  return (
    <Page
      mark={<img className="welcome-icon" src={icon} alt="" />}
      title="Welcome to Berth"
      lead="Coding agents work side by side here, each in its own terminal and git worktree, and carry on when you close the window. Add a project to begin."
    >
      <form
        className="page-section"
        aria-label="Add project"
        onSubmit={(event) => {
          event.preventDefault();
          if (path.trim()) add.mutate(path.trim());
        }}
      >
        <PathField path={path} onChange={setPath} onPick={add.mutate}>
          <Button type="submit" variant="primary" disabled={add.isPending}>
            Add project
          </Button>
        </PathField>
        {add.error && <ErrorNotice error={add.error} />}
        <MachineEntry />
      </form>
      <AgentList />
    </Page>
  );
}
