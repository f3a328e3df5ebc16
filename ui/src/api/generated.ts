// Generated from crates/protocol by `npm run generate`. Do not edit.

/**
 * Adds the repository that holds `path`, or the folder itself if none does. Adding it again
 * returns the same project.
 */
export type AddProject = {
/**
 * Absolute, or starting with `~`.
 */
path: string, };

export type Agent = {
/**
 * As `--agent` takes it: `claude`.
 */
name: string,
/**
 * As people know it: `Claude Code`.
 */
label: string, takes_prompt: boolean, availability: Availability,
/**
 * A command that installs it.
 */
install: string | null, };

export type Agents = {
/**
 * The built-in profiles, the ones from the settings, and last `shell`.
 */
agents: Array<Agent>,
/**
 * The agent for a task that names none.
 */
default: string, login_shell: LoginShell, };

/**
 * Adds names to `environment.allow` in the settings. Sessions started afterwards get them.
 */
export type AllowVariables = { names: Array<string>, };

/**
 * A failure: `message` names the cause, and `remedy` says what to do about it.
 */
export type ApiError = { kind: ErrorKind, message: string, remedy: string, };

export type Availability = { "state": "installed", path: string, } | { "state": "not_installed" } | { "state": "unknown", error: ApiError, };

/**
 * The screen as plain text.
 */
export type CaptureSession = { session: string, scrollback: boolean, };

/**
 * Stops the task's sessions, then removes its worktree if nothing in it would be lost. The
 * branch stays. Closing again tries once more for a worktree that the user did not choose to keep.
 * Closing a task that is still being created cancels it.
 */
export type CloseTask = { task: string, keep: boolean, };

export type ClosedTask = { task: Task, report: StopReport, };

/**
 * Which closed tasks to list beside the open ones.
 */
export type ClosedTasks = "none" | "kept" | "all";

/**
 * Says what changed; the subscriber asks again for what it shows.
 */
export type CoreEvent = { "type": "projects_changed" } | { "type": "tasks_changed" } | { "type": "sessions_changed" } | { "type": "settings_changed" } | { "type": "lagged" } | { "type": "shutting_down" };

/**
 * Makes a branch, a worktree and a first session, or on failure none of them.
 */
export type CreateTask = {
/**
 * A project's path, or any folder in a repository. It becomes a project if it is not one.
 */
folder: string,
/**
 * Taken from the prompt if absent.
 */
name?: string,
/**
 * A branch, tag or commit; by default, what `folder` has checked out.
 */
base?: string,
/**
 * Run in the project's own folder, with no branch or worktree.
 */
in_place?: boolean, agent?: string, prompt?: string,
/**
 * With `agent`, further arguments for it. Without, the command to run.
 */
argv?: Array<string>, size?: Size, };

export type CreatedTask = { task: Task, session: Session, };

export type Environment = { passed: Array<string>, withheld: Array<string>, login_shell: LoginShell, };

export type ErrorKind = "not_found" | "invalid" | "conflict" | "limit" | "settings" | "launch" | "git" | "storage" | "ended" | "disconnected" | "protocol" | "other";

/**
 * The names that a session started by this caller would and would not get.
 */
export type GetEnvironment = {
/**
 * Adds what this agent needs to sign in.
 */
agent?: string, };

/**
 * The window's saved layout, which the core keeps without reading it.
 */
export type GetLayout = Record<symbol, never>;

export type GetSession = { session: string, };

export type GetStatus = Record<symbol, never>;

export type InspectProject = { project: string, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Kept = {
/**
 * The user chose to keep it. Otherwise removing it would have lost something.
 */
by_user: boolean,
/**
 * Completes "the worktree was kept because ...".
 */
reason: string, };

/**
 * The state of the window's connection to the core.
 */
export type Link = { "state": "connecting" } | { "state": "connected" } | { "state": "stopped" } | { "state": "failed", error: ApiError, };

/**
 * Waits for the login shell's environment, which can take seconds after the core has started.
 */
export type ListAgents = Record<symbol, never>;

/**
 * Oldest first.
 */
export type ListProjects = Record<symbol, never>;

/**
 * In order of position.
 */
export type ListSessions = { scope: SessionScope, };

/**
 * Oldest first.
 */
export type ListTasks = { closed?: ClosedTasks, };

export type LoginShell = { shell: string,
/**
 * Why its environment could not be read, such as a timeout.
 */
error: ApiError | null, };

/**
 * Every method by name, with its parameters and its reply.
 */
export type Methods = { "core.status": [GetStatus, Status], "core.shutdown": [Shutdown, StopReport], "layout.get": [GetLayout, JsonValue | null], "layout.set": [SetLayout, null], "palette.set": [SetPalette, null], "agent.list": [ListAgents, Agents], "environment.get": [GetEnvironment, Environment], "environment.allow": [AllowVariables, null], "environment.refresh": [RefreshEnvironment, LoginShell], "project.list": [ListProjects, Array<Project>], "project.add": [AddProject, Project], "project.remove": [RemoveProject, null], "project.inspect": [InspectProject, ProjectFolder], "task.list": [ListTasks, Array<Task>], "task.create": [CreateTask, CreatedTask], "task.rename": [RenameTask, Task], "task.close": [CloseTask, ClosedTask], "session.list": [ListSessions, Array<Session>], "session.get": [GetSession, Session], "session.start": [StartSession, Session], "session.restart": [RestartSession, Session], "session.rename": [RenameSession, Session], "session.resize": [ResizeSession, null], "session.capture": [CaptureSession, string], "session.wait": [WaitForSession, Session], "session.stop": [StopSession, StoppedSession], };

/**
 * Three separate facts: a program that was asked to stop at its deadline may still exit with 0.
 */
export type Outcome = {
/**
 * Null when a signal ended the program, or when nobody saw it end.
 */
exit_code: number | null,
/**
 * The number of the signal that ended the program.
 */
signal: number | null, timed_out: boolean, };

/**
 * The colours that the window draws with, each as `0xRRGGBB`. Hosts answer colour queries with
 * them, so that a program can tell a light theme from a dark one.
 */
export type Palette = { foreground: number, background: number, cursor: number,
/**
 * The eight normal colours, then the eight bright ones.
 */
ansi: Array<number>, };

export type ProcessName = { pid: number, name: string, };

export type Project = { id: string, name: string,
/**
 * On the core's machine.
 */
path: string,
/**
 * Milliseconds since 1970.
 */
created_at: number, };

/**
 * What a project's folder holds right now.
 */
export type ProjectFolder = { "kind": "repository",
/**
 * The branch that is checked out; null when `HEAD` is detached.
 */
current: string | null,
/**
 * Local branches, then remote ones, each in order of name.
 */
branches: Array<string>, } | { "kind": "no_commits" } | { "kind": "plain" };

/**
 * Reads the login shell's environment again, as after installing an agent.
 */
export type RefreshEnvironment = Record<symbol, never>;

/**
 * Takes a project off the list and touches none of its files. Refused while it has open tasks.
 */
export type RemoveProject = { project: string, };

export type RenameSession = { session: string, name: string, };

/**
 * Changes the name alone; the branch and folder keep theirs.
 */
export type RenameTask = {
/**
 * An id, a unique start of one, or a name.
 */
task: string, name: string, };

export type ResizeSession = { session: string, size: Size, };

/**
 * Closes a session and starts its program again as a new one, without the first prompt.
 */
export type RestartSession = { session: string, size?: Size, };

export type Session = { id: string, task: string | null, name: string,
/**
 * The profile that launched it; null for a plain command.
 */
agent: string | null,
/**
 * A plain command, or the arguments that were added to the profile's.
 */
argv: Array<string>, cwd: string, status: SessionStatus, pid: number | null,
/**
 * Null once the host has gone. It outlasts the program while that program's children run.
 */
host_pid: number | null,
/**
 * Set once the status is `exited`.
 */
outcome: Outcome | null,
/**
 * Berth ended the program on request, as at a shutdown, so the outcome is not its own doing.
 */
stopped: boolean,
/**
 * Names of the variables that the program was not given.
 */
withheld: Array<string>,
/**
 * Orders a task's sessions. A restarted session takes the position of the one it replaces.
 */
position: number,
/**
 * Milliseconds since 1970.
 */
created_at: number, ended_at: number | null, closed_at: number | null, };

export type SessionScope = "live" | "open" | "all";

export type SessionStatus = "running" | "exited" | "interrupted";

export type SetLayout = { layout: JsonValue, };

/**
 * Tells every session, present and future, which colours the window draws with.
 */
export type SetPalette = { palette: Palette, };

/**
 * Stops every session, then the core. Tasks stay open, and their sessions can be restarted.
 */
export type Shutdown = Record<symbol, never>;

export type Size = { cols: number, rows: number, };

export type StartSession = { task?: string,
/**
 * Needed without a task; with one, its worktree is the default.
 */
cwd?: string, agent?: string, prompt?: string,
/**
 * With `agent`, further arguments for it. Without, the command to run.
 */
argv?: Array<string>,
/**
 * Given to the program whatever the allow-list says.
 */
env?: Record<string, string>, size?: Size, timeout_ms?: number, };

export type Status = { release: string, core_pid: number,
/**
 * The parent that restarts the core after a crash.
 */
supervisor_pid: number | null,
/**
 * All of Berth's background processes: the core, its supervisor and the hosts.
 */
pids: Array<number>,
/**
 * How many sessions have a host.
 */
sessions: number, home: string, settings_file: string,
/**
 * Why the settings cannot be read. Nothing new is launched until they can.
 */
settings_error: ApiError | null, };

/**
 * What was still running when a stop finished.
 */
export type StopReport = {
/**
 * Processes that could not be ended.
 */
survivors: Array<ProcessName>,
/**
 * Shared programs that were left running on purpose.
 */
spared: Array<ProcessName>, };

/**
 * Ends the whole process tree and closes the session. Answers once the processes are gone.
 */
export type StopSession = { session: string, };

export type StoppedSession = { session: Session, report: StopReport, };

export type Task = { id: string, project: string, name: string, state: TaskState,
/**
 * The first prompt.
 */
prompt: string | null,
/**
 * Null for a task that runs in the project's own folder.
 */
branch: string | null,
/**
 * What the branch was started from.
 */
base: string | null,
/**
 * The folder in which its sessions start.
 */
worktree: string,
/**
 * The folder is the project's own, and Berth never removes it.
 */
in_place: boolean,
/**
 * Why the worktree of a closed task is still on disk.
 */
kept: Kept | null,
/**
 * Milliseconds since 1970.
 */
created_at: number, closed_at: number | null, };

export type TaskState = "creating" | "open" | "closing" | "closed";

/**
 * A message on a terminal's channel, between its raw bytes.
 */
export type TerminalEvent = { "type": "view", view: View, } | { "type": "input_refused", error: ApiError, } | { "type": "failed", error: ApiError, };

/**
 * What a viewer is told, in order with the raw bytes around it.
 */
export type View = { "type": "snapshot", size: Size, } | { "type": "live" } | { "type": "resized", size: Size, } | { "type": "ended" };

/**
 * Answers once the program has ended.
 */
export type WaitForSession = { session: string, };

export type WindowEvent = { "type": "link", link: Link, } | { "type": "core", event: CoreEvent, } | { "type": "open_project", path: string, };
