import "./verbatim.css";
import "./scripts.css";
import type { Script } from "../api/generated";
import { reveal } from "../inbox/request";
import { KINDS } from "./kinds";

/** Each command whole, with its invisible characters spelt out. */
export function ScriptList({ scripts, marked }: { scripts: Script[]; marked?: boolean }) {
  return (
    <ul className="scripts" aria-label="Scripts">
      {scripts.map(({ kind, command, is_approved }) => (
        <li key={kind}>
          <div className="script-heading">
            <strong>{KINDS[kind].name}</strong>
            <span className="hint grow truncate">{KINDS[kind].runs}</span>
            {marked && (
              <span className="status-word" data-tone={is_approved ? "quiet" : "approval"}>
                {is_approved ? "Approved" : "Not approved"}
              </span>
            )}
          </div>
          <pre className="verbatim selectable">{reveal(command)}</pre>
        </li>
      ))}
    </ul>
  );
}
