// Generated from crates/protocol by `npm run generate`. Do not edit.

/**
 * The window's own build.
 */
export type About = { release: string,
/**
 * The host that is asked for updates. Null in a build that has none.
 */
updates_from: string | null,
/**
 * Another program has been installed in its place, which a restart would run.
 */
is_replaced: boolean, };

export type AcpProgram = { availability: Availability, install: string | null, };

export type Activity = { state: AgentState,
/**
 * When that state began, in milliseconds since 1970.
 */
since: number,
/**
 * Why Berth believes it, as a sentence: "Its status report says that it is working."
 */
reason: string,
/**
 * The agent's own words: its question, its last message or its error. Untrusted text.
 */
detail: string | null,
/**
 * The request that it is waiting on, if `approval.answer` can answer it.
 */
request: Request | null,
/**
 * Since when it has been in the inbox. A finished turn leaves it once it has been seen.
 */
needs_user_since: number | null,
/**
 * While this is set, it is left out of the inbox and its counts. The core clears it.
 */
snoozed_until: number | null, last_turn: TurnEnd | null,
/**
 * When the rate limit resets, if the agent said.
 */
resets_at: number | null,
/**
 * When Berth will tell a rate-limited agent to go on, if the settings ask for that.
 */
continues_at: number | null,
/**
 * Sentences on what Berth cannot know of this session, though it should be able to.
 */
degraded: Array<string>,
/**
 * The agent's id for its conversation, once there is one that `session.resume` can reopen.
 */
conversation: string | null,
/**
 * How many prompts wait in its queue.
 */
queued: number,
/**
 * Why the first of them has not been sent, as a sentence.
 */
queue_waits_because: string | null, };

/**
 * Answers with its id.
 */
export type AddComment = { task: string,
/**
 * The diff's `from` for the old side, and its `to` for the new.
 */
tree: string,
/**
 * The file's path in that tree.
 */
path: string, side: Side, line: number, last_line: number, text: string, };

/**
 * Puts it in the settings. Connecting begins, and is not waited for.
 */
export type AddMachine = { name: string,
/**
 * In place of `ssh NAME`, with its words split as a shell would split them.
 */
command?: string, };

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
label: string,
/**
 * It is not one that only the settings define.
 */
built_in: boolean, takes_prompt: boolean,
/**
 * Berth starts it, and knows no more of it than of any program: no usage, receipts or resume.
 */
launch_only: boolean,
/**
 * Whether a conversation of its can be forked into a new task.
 */
forks: boolean, availability: Availability,
/**
 * A command that installs it.
 */
install: string | null,
/**
 * The one that it gets unless another is asked for.
 */
view: SessionView, has_terminal: boolean,
/**
 * Null if it has no ACP command.
 */
agent_view: AcpProgram | null, };

/**
 * What the agent offers the user.
 */
export type AgentControls = { pickers: Array<AgentPicker>, commands: Array<SlashCommand>,
/**
 * An image that a prompt mentions with `@` is sent as one.
 */
takes_images: boolean, };

/**
 * How to run an agent. What is left out is as the settings, or else the agent itself, have it.
 */
export type AgentOptions = { view?: SessionView,
/**
 * Offer it `berth mcp`, and let it start child tasks.
 */
delegates?: boolean, model?: string, effort?: string,
/**
 * Only in Agent view.
 */
mode?: string, };

export type AgentPicker = { id: string, name: string,
/**
 * `mode`, `model`, `thought_level` or another word.
 */
category: string | null, current: string, values: Array<PickerValue>, };

/**
 * Defines an agent, or changes the built-in one of the same name.
 */
export type AgentSettings = { label: string | null, command: Array<string> | null, args: Array<string>, prompt_args: Array<string> | null, allow: Array<string>, install: string | null,
/**
 * The built-in agent that this one is a copy of, as for a second account or a wrapper script.
 */
like: string | null,
/**
 * False launches it without Berth's hooks.
 */
hooks: boolean | null,
/**
 * Speaks ACP, for Agent view. A new agent with only this has no terminal.
 */
acp_command: Array<string> | null, view: SessionView | null, };

export type AgentState = "starting" | "idle" | "working" | "needs_approval" | "has_question" | "needs_sign_in" | "done" | "failed" | "rate_limited" | "stalled" | "exited" | "unknown";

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

export type AnswerQuestion = { machine: string, question: number,
/**
 * Null declines, and ends this attempt to connect.
 */
answer: string | null, };

/**
 * Fails with a conflict if the request has been answered, here or in the terminal.
 */
export type AnswerRequest = { request: string, allow: boolean,
/**
 * One of the request's options, which must agree with `allow`. By default, the one for this
 * request alone.
 */
option?: string, };

/**
 * A failure: `message` names the cause, and `remedy` says what to do about it.
 */
export type ApiError = { kind: ErrorKind, message: string, remedy: string, };

export type AppearanceMode = "system" | "light" | "dark";

export type AppearanceSettings = { mode: AppearanceMode,
/**
 * The window knows the themes' names.
 */
light_theme: string, dark_theme: string, };

/**
 * Gives back what `scripts.get` answered, so that only what was shown is approved.
 */
export type ApproveScripts = { project: string, scripts: Array<Script>, };

export type Availability = { "state": "installed", path: string, } | { "state": "not_installed" } | { "state": "needs_provider" } | { "state": "unknown", error: ApiError, };

export type BackgroundProcess = { pid: number,
/**
 * Untrusted text.
 */
command: string, };

export type Blob = { id: string,
/**
 * As git writes it: `100644`, `100755`, `120000` for a link, `160000` for a submodule.
 */
mode: string, };

export type Budget = { scope: BudgetScope,
/**
 * The project or the task; null for the day.
 */
id: string | null, name: string,
/**
 * Today; by a project this month; by a task in all.
 */
spent_usd: number,
/**
 * These count for nothing against the limit.
 */
unpriced_calls: number, limit_usd: number | null,
/**
 * The limit is this one's own, and not the default from the settings.
 */
is_own_limit: boolean, state: BudgetState,
/**
 * Set by a client, if this is on another machine.
 */
machine?: string, };

export type BudgetScope = "day" | "project" | "task";

/**
 * In US dollars. A task or a project can be given a limit of its own with `budget.set`.
 */
export type BudgetSettings = { day_usd: number | null,
/**
 * For each project, in a calendar month.
 */
project_usd: number | null,
/**
 * For each task, in all.
 */
task_usd: number | null,
/**
 * From 1 to 100.
 */
warn_percent: number, };

export type BudgetState = "within" | "warning" | "spent";

/**
 * What happens to a call that no rule covers.
 */
export type BuiltinMode = "ask" | "auto";

export type BuiltinSettings = {
/**
 * As `provider/model`. By default, the first that a provider lists.
 */
model: string | null,
/**
 * By default, the model's own.
 */
effort: string | null, mode: BuiltinMode,
/**
 * Rules such as `shell(git status *)`. A stricter list beats a laxer.
 */
allow: Array<string>, ask: Array<string>, deny: Array<string>, mcp: { [key in string]: McpServerSettings },
/**
 * Answers of the model's in one turn.
 */
steps: number,
/**
 * For each of them.
 */
retries: number, connect_seconds: number,
/**
 * Until an answer begins. A local model may read a long prompt for minutes.
 */
first_byte_seconds: number,
/**
 * Between its parts. Some models think in silence.
 */
idle_seconds: number, };

export type CancelLanding = { landing: string, };

/**
 * Takes a session out of the queue. A task leaves it when it is closed.
 */
export type CancelLaunch = { subject: string, };

/**
 * For one that is queued or in doubt.
 */
export type CancelPrompt = { prompt: string, };

/**
 * The screen as plain text.
 */
export type CaptureSession = { session: string, scrollback: boolean, };

export type ChangeCount = { files: number, added: number, removed: number, };

/**
 * Refused if a file is no longer as the diff showed it. A discard is an entry in the task's
 * turns, which is the answer, so reverting that turn takes it back.
 */
export type ChangeHunks = { task: string, action: HunkAction, files: Array<Selection>, };

/**
 * Changes one setting in the file, and keeps its comments. A wrong value changes nothing.
 */
export type ChangeSetting = {
/**
 * Such as `["terminal", "font_size"]` or `["keys", "task.new"]`.
 */
key: Array<string>,
/**
 * Null takes the setting out of the file, so that its default applies.
 */
value: JsonValue, };

export type ChangedFile = { path: string,
/**
 * If it was renamed.
 */
old_path: string | null,
/**
 * Null for a file that was added.
 */
old: Blob | null,
/**
 * Null for a file that was deleted.
 */
new: Blob | null, is_binary: boolean,
/**
 * Lines.
 */
added: number, removed: number,
/**
 * It was marked as viewed with this very content.
 */
viewed: boolean, };

/**
 * One thing about the set-up.
 */
export type Check = {
/**
 * Such as "Git".
 */
name: string, verdict: Verdict, detail: string, remedy: string | null, };

export type CheckState = "pending" | "passed" | "failed" | "skipped";

export type ChildEnd = { outcome: TurnOutcome, by: Party | null,
/**
 * Set if its program has ended.
 */
process: Outcome | null,
/**
 * Its last message, or the error. Null if it gave none. Untrusted text.
 */
result: Passage | null, };

/**
 * At most 24 KiB. It ends with a line wherever it has one.
 */
export type ChildPart = {
/**
 * Null if there is no such text, which an empty one is not.
 */
text: string | null,
/**
 * Of the whole.
 */
bytes: number,
/**
 * Null in the last part.
 */
next: number | null, };

export type ChildTask = {
/**
 * The task's.
 */
id: string, name: string, branch: string | null, worktree: string,
/**
 * Its agent's. Null until that has started.
 */
session: string | null, state: AgentState,
/**
 * Why it is in that state, as a sentence.
 */
reason: string,
/**
 * Null while it has work to do or under way.
 */
end: ChildEnd | null,
/**
 * With its descendants'. Null if some call has no price.
 */
cost_usd: number | null, };

export type ChildText = "result" | "diff";

/**
 * Asks the agent to change a picker. The controls follow once it has; if it will not, a notice does.
 */
export type ChooseValue = { session: string,
/**
 * Its id, or its category.
 */
picker: string, value: string, };

/**
 * Files that git cannot merge, counting uncommitted changes.
 */
export type Clash = {
/**
 * Another open task, or null for the base branch.
 */
task: string | null, files: Array<string>, };

/**
 * What the clipboard holds.
 */
export type Clipping = { "type": "text", text: string, } | { "type": "files", paths: Array<string>, } | { "type": "image", png: string, } | { "type": "empty" };

/**
 * Stops the task's sessions, runs its teardown script, and removes its worktree so that it can be
 * restored. If that cannot be done, it is refused and the task stays open. Closing a task that is
 * queued or still being created cancels it.
 */
export type CloseTask = { task: string,
/**
 * Leave the worktree where it is, until it is released.
 */
keep: boolean,
/**
 * Remove a worktree that the user has kept. Nothing else does.
 */
release?: boolean,
/**
 * Restoring the task brings the branch back.
 */
delete_branch?: boolean, skip_teardown?: boolean,
/**
 * Whether its open descendants are closed too, in the same way, or left to run. With any,
 * a request that does not say is refused.
 */
close_children?: boolean, };

export type ClosedTask = { task: Task, report: StopReport,
/**
 * As in `RemovalPlan`.
 */
dropped: Array<string>, };

/**
 * Which closed tasks to list beside the open ones.
 */
export type ClosedTasks = "none" | "kept" | "restorable" | "all";

export type Comment = { id: string,
/**
 * Where its lines are in the diff that was asked about. They count from 1.
 */
path: string, side: Side, line: number, last_line: number,
/**
 * Its lines have been changed or removed, and `line` is where they were.
 */
is_outdated: boolean,
/**
 * Its lines when it was written.
 */
excerpt: string, text: string,
/**
 * Null for a draft. A comment whose prompt is cancelled is a draft again.
 */
receipt: Receipt | null, };

/**
 * With the user's hooks and signing. Answers with the commit's id.
 */
export type CommitChanges = { task: string, message: string,
/**
 * Stage everything first, untracked files too.
 */
all: boolean, };

/**
 * Tries now, and does not wait.
 */
export type ConnectMachine = { machine: string, };

/**
 * In tokens.
 */
export type ContextUse = { used: number, size: number, };

export type ConversationImage = { mime_type: string,
/**
 * In base64.
 */
data: Excerpt, is_users: boolean, };

export type ConversationItem = { number: number,
/**
 * When it began, in milliseconds since 1970.
 */
at: number, body: ItemBody, };

export type ConversationPage = { revision: number,
/**
 * Items are numbered without gaps from `first`, which is 0 until the oldest have had to go.
 */
first: number,
/**
 * One more than the last item's number.
 */
end: number, items: Array<ConversationItem>,
/**
 * Null if they have not changed, or the agent has offered none yet.
 */
controls: AgentControls | null, context: ContextUse | null,
/**
 * False once nothing more will change.
 */
is_live: boolean, };

/**
 * Says what changed; the subscriber asks again for what it shows.
 */
export type CoreEvent = { "type": "projects_changed" } | { "type": "tasks_changed" } | { "type": "sessions_changed" } | { "type": "prompts_changed" } | { "type": "turns_changed" } | { "type": "worktree_changed" } | { "type": "review_changed" } | { "type": "usage_changed" } | { "type": "settings_changed" } | { "type": "upkeep_changed" } | { "type": "incidents_changed" } | { "type": "launches_changed" } | { "type": "machines_changed" } | { "type": "lagged" } | { "type": "shutting_down" };

export type CoreNotification = { title: string, body: string, session: string | null, };

export type CoreSettings = { idle_exit_seconds: number, };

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
 * Fetch the base's upstream first, and start from that if it is ahead. By default,
 * `tasks.fetch` of the settings.
 */
fetch?: boolean,
/**
 * Work on this branch, local or remote, instead of a new one.
 */
branch?: string,
/**
 * Fetch this pull request from the remote, and work on a branch of it.
 */
pull_request?: number,
/**
 * Run in the project's own folder, with no branch or worktree.
 */
in_place?: boolean, agent?: string, prompt?: string,
/**
 * With `agent`, further arguments for it. Without, the command to run.
 */
argv?: Array<string>,
/**
 * A session whose conversation the task's agent goes on with, as a copy. It gives the agent,
 * the arguments, and the commit to start from; uncommitted changes stay where they are.
 */
fork?: string, options?: AgentOptions, size?: Size, };

export type CreatedTask = { task: Task,
/**
 * The setup's, if the agent waits for one. Null if the task is queued.
 */
session: Session | null, };

export type CurrentSettings = { file: string,
/**
 * While there is an error, the last ones that could be read.
 */
values: Settings, defaults: Settings,
/**
 * Why the file cannot be read.
 */
error: ApiError | null, };

export type Damage = "folder_missing" | "repository_missing" | "unlinked";

export type DelegationSettings = {
/**
 * Whether an agent may start child tasks, unless its launch says otherwise.
 */
by_default: boolean,
/**
 * How many generations of children there may be.
 */
depth: number,
/**
 * How many may be open below one task of the user's, in all generations.
 */
children: number,
/**
 * The budget of each child, with its own descendants.
 */
child_usd: number, };

export type Diff = { from: string, to: string,
/**
 * In order of path.
 */
files: Array<ChangedFile>, left_out: Array<LeftOut>,
/**
 * When the last review was finished.
 */
reviewed_at: number | null, };

export type DiffScope = { "kind": "base" } | { "kind": "reviewed" } | { "kind": "turn", number: number, } | { "kind": "staged" } | { "kind": "unstaged" } | { "kind": "between", from: string, to: string, };

export type DiskUse = {
/**
 * Open and kept worktrees. A task in its project's own folder has none.
 */
tasks: Array<TaskDisk>,
/**
 * The saved state of removed worktrees.
 */
removed: number, };

/**
 * Counts a session's result as seen.
 */
export type Dismiss = { session: string, };

/**
 * In commits.
 */
export type Distance = { name: string, ahead: number, behind: number, };

export type Document = { "kind": "text",
/**
 * With `\n` for every line ending.
 */
text: string,
/**
 * Stands for the file's bytes.
 */
version: string,
/**
 * Such as `UTF-8`, `UTF-8 with BOM` or `windows-1252`.
 */
encoding: string,
/**
 * `LF`, `CRLF`, `CR` or `mixed`.
 */
line_ending: string, is_read_only: boolean, } | { "kind": "image", url: string, size: number, } | { "kind": "binary", size: number, } | { "kind": "too_large", size: number, limit: number, } | { "kind": "missing" };

export type EditComment = { comment: string,
/**
 * Null deletes it.
 */
text: string | null, };

/**
 * Fails with a conflict once the prompt has been sent.
 */
export type EditPrompt = { prompt: string, text?: string,
/**
 * Its new place among those that are queued, from 0.
 */
position?: number, };

export type EditorSettings = {
/**
 * Opens a `file:line` link. `{file}`, `{line}` and `{column}` are filled in. If it is empty,
 * `VISUAL` or `EDITOR` decides, or else which editors are installed.
 */
command: Array<string>,
/**
 * Whether `command` needs a terminal, and so runs as a session.
 */
in_terminal: boolean, };

/**
 * Ends one stray process, shared or not, and what it has started.
 */
export type EndStray = { pid: number, };

export type Environment = { passed: Array<string>, withheld: Array<string>, login_shell: LoginShell, };

export type EnvironmentSettings = { allow: Array<string>, login_timeout_seconds: number, };

export type ErrorKind = "not_found" | "invalid" | "conflict" | "limit" | "forbidden" | "settings" | "launch" | "git" | "timed_out" | "storage" | "ended" | "disconnected" | "unreachable" | "protocol" | "other";

/**
 * A text of any length. Only its beginning is here if `conversation.text` has the whole.
 */
export type Excerpt = { text: string,
/**
 * Of the whole.
 */
bytes: number, whole: number | null, };

/**
 * The evidence behind a session's activity, and what it has left running.
 */
export type ExplainActivity = { session: string, };

export type Explanation = { activity: Activity,
/**
 * The latest changes of state, the oldest first.
 */
changes: Array<StateChange>,
/**
 * What its tools started and still runs, such as a development server. Read when asked for.
 */
background: Array<BackgroundProcess>, };

/**
 * CSV, with a row for each day, session, provider and model. With `file` it is written there, and
 * the answer is empty.
 */
export type ExportUsage = { filter: UsageFilter, file?: string, };

/**
 * A side on which there is no file is null.
 */
export type FileDiff = { "kind": "text", old: string | null, new: string | null, hunks: Array<Hunk>, } | { "kind": "image", old: string | null, new: string | null, } | { "kind": "binary", old: number | null, new: number | null, } | { "kind": "too_large", old: number | null, new: number | null, limit: number, } | { "kind": "submodule", old: string | null, new: string | null, };

/**
 * A line, cut to about 200 characters around its first match.
 */
export type FileMatch = { path: string,
/**
 * From 1, as is the column, which counts UTF-16 units.
 */
line: number, column: number, before: string, matched: string, after: string, };

export type FileMatches = {
/**
 * In order of path and line.
 */
matches: Array<FileMatch>,
/**
 * It stopped at the limit of 2,000 lines.
 */
has_more: boolean,
/**
 * Files that could not be read, or are too large.
 */
skipped: number, };

/**
 * Brings `changes` and `clashes` of the project's open tasks up to date, and answers with this
 * one's. They are also renewed after each turn and landing, and while a task is watched.
 */
export type FindClashes = { task: string, };

/**
 * From now on the `reviewed` diff starts here.
 */
export type FinishReview = { task: string,
/**
 * The `to` of the diff that was reviewed, so that a later change is not taken as seen.
 */
tree: string, };

export type FolderEntry = { name: string, is_folder: boolean, is_ignored: boolean, };

/**
 * Waits until the conversation has passed a revision or its session has ended. Of the same run as
 * `conversation.read` would give, it gives only what has changed.
 */
export type FollowConversation = { session: string, after: number, from?: number, limit?: number, };

/**
 * Answers with a port on this machine's loopback that leads to this one on the other's, for as
 * long as the client lasts. The system picks it, since the same number may be a local task's.
 */
export type ForwardPort = { machine: string, port: number, };

export type Gauge = { resource: Resource, title: string, is_bytes: boolean,
/**
 * Null where the system does not tell, and for a window that is closed.
 */
value: number | null,
/**
 * What it should stay under with the sessions and tasks that are open now.
 */
bound: number,
/**
 * Time and value, oldest first: one an hour for two days, and before that one a day.
 */
trend: Array<[number, number]>, };

export type GetDiff = { task: string, scope: DiffScope, };

/**
 * The names that a session started by this caller would and would not get.
 */
export type GetEnvironment = {
/**
 * Adds what this agent needs to sign in.
 */
agent?: string, };

/**
 * What one file of a diff holds. The answer for the same blobs never changes.
 */
export type GetFileDiff = { task: string, file: ChangedFile, };

/**
 * Reads the process table twice, a quarter of a second apart. Nothing is measured between calls, so
 * a view asks again every few seconds for as long as it can be seen.
 */
export type GetHealth = Record<symbol, never>;

/**
 * The window's saved layout, which the core keeps without reading it.
 */
export type GetLayout = Record<symbol, never>;

/**
 * The diff as `git diff` prints it.
 */
export type GetPatch = { task: string, scope: DiffScope, };

/**
 * Asks GitHub through `gh`, each time. Null if the branch has none. An error of the kind `launch`
 * means that `gh` is not installed.
 */
export type GetPullRequest = { task: string, };

/**
 * A task's own file counts, and without one the project's.
 */
export type GetScripts = { task?: string,
/**
 * Without a task: any folder of the project.
 */
folder?: string, };

export type GetSession = { session: string, };

export type GetSettings = Record<symbol, never>;

export type GetStatus = Record<symbol, never>;

export type GetTask = { task: string, };

/**
 * With no period and no days, covers all time.
 */
export type GetUsage = { filter: UsageFilter, };

/**
 * Costs nothing for a task that this client watches.
 */
export type GetWorktreeStatus = { task: string, };

export type GitSettings = { timeout_seconds: number, };

export type GitStatus = {
/**
 * Null when `HEAD` is detached.
 */
branch: string | null,
/**
 * Null before the first commit.
 */
head: string | null, upstream: Distance | null,
/**
 * The branch that it would land on. Null for a task in place, and if that branch has gone.
 */
base: Distance | null,
/**
 * `rebase`, `merge`, `cherry-pick`, `revert` or `bisect`, if one is in progress.
 */
operation: string | null,
/**
 * Since when the index, `HEAD` or the branch has been locked, if that is over ten seconds.
 * `task.repair` removes the locks.
 */
locked_since: number | null, staged: number,
/**
 * With the untracked files.
 */
unstaged: number, conflicted: Array<string>, };

/**
 * Queues a prompt with the conflict or the check's output of the task's last landing.
 */
export type HandBack = { task: string,
/**
 * By default, the task's agent that last had a turn.
 */
session?: string, };

export type Health = { release: string, started_at: number, measured_at: number, checks: Array<Check>, machine: MachineLoad,
/**
 * Each open task, and last, with no task, the sessions that have none.
 */
tasks: Array<TaskLoad>, gauges: Array<Gauge>, jobs: Array<Job>, strays: Array<Stray>,
/**
 * Closed tasks whose worktree is on disk.
 */
kept: Array<Task>,
/**
 * Newest first.
 */
incidents: Array<Incident>, };

/**
 * Lines that were replaced, with no context. Starts count from 0, so the hunk covers
 * `lines[start..start + count]`.
 */
export type Hunk = { old_start: number, old_count: number, new_start: number, new_count: number, };

export type HunkAction = "stage" | "unstage" | "discard";

/**
 * Reads an agent's past transcripts. Nothing is counted twice.
 */
export type ImportUsage = { agent: string,
/**
 * A folder or one file. By default, where the agent keeps them.
 */
path?: string, };

export type Imported = { path: string, files: number,
/**
 * Calls that had not been counted before.
 */
new_calls: number,
/**
 * At most 100.
 */
skipped: Array<Skipped>, };

/**
 * Something that happened unasked, and that the user should know of. The newest 100 are kept.
 */
export type Incident = { kind: IncidentKind,
/**
 * Whole sentences: what happened, and what Berth did about it.
 */
text: string, task: string | null, session: string | null,
/**
 * When it last happened.
 */
at: number,
/**
 * How often it has happened since it was last seen.
 */
count: number, is_seen: boolean,
/**
 * Set by a client, if this is on another machine.
 */
machine?: string, };

export type IncidentKind = "core_restarted" | "host_lost" | "session_recovered" | "storage_failed" | "database_restored" | "message_set_aside" | "task_stopped" | "launches_halted" | "job_parked";

export type InspectProject = { project: string, };

/**
 * Installs or upgrades Berth there, and answers when that is done. No session is stopped.
 */
export type InstallOnMachine = { machine: string,
/**
 * A headless tarball on this machine.
 */
tarball?: string, };

export type InstallSource = { "kind": "own" } | { "kind": "download", address: string, } | { "kind": "missing", tarball: string, };

/**
 * Ends the agent's turn, as its own key for that would. Does nothing between turns.
 */
export type InterruptSession = { session: string, };

export type ItemBody = { "type": "prompt", text: Excerpt, } | { "type": "message" } & Speech | { "type": "thought" } & Speech | { "type": "image" } & ConversationImage | { "type": "tool" } & ToolUse | { "type": "plan", steps: Array<PlanStep>, } | { "type": "notice", level: NoticeLevel, title: string, text: Excerpt | null, } | { "type": "end", end: TurnEnd,
/**
 * What its calls have used. Only Berth's own agent says.
 */
tokens: TokenCounts | null, } | { "type": "unknown" };

export type Job = { name: JobName,
/**
 * Such as "Closed scrollback".
 */
title: string,
/**
 * Its rule as the settings have it, in a sentence.
 */
rule: string, last: JobRun | null, due_at: number, is_running: boolean, };

/**
 * In the order in which they run.
 */
export type JobName = "worktrees" | "removed" | "turns" | "scrollback" | "files" | "logs" | "database" | "trends";

export type JobResult = "done" | "nothing_to_do" | "failed" | "timed_out";

export type JobRun = { job: JobName, result: JobResult,
/**
 * Nothing was changed, and `removed` says what would go.
 */
dry_run: boolean, started_at: number, took_ms: number,
/**
 * The first 1,000 in a reply, and the first 20 in a job's record.
 */
removed: Array<Removed>,
/**
 * Of all that was removed.
 */
count: number, bytes: number,
/**
 * What it will not touch, bounded as `removed` is.
 */
left_alone: Array<LeftAlone>,
/**
 * Also those of earlier runs that are not due to be tried again. Bounded as `removed` is.
 */
failures: Array<Setback>, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Kept = {
/**
 * The user chose to keep it. Otherwise upkeep removes it once nothing stands in the way, and
 * it has no uncommitted file or commit of its own.
 */
by_user: boolean,
/**
 * Completes "the worktree was kept because ...".
 */
reason: string, };

export type KeySource = "given" | "environment" | "keychain";

/**
 * Queues the tasks, and answers at once. Each is checked on top of the one before, and one that
 * fails cancels those after it. Uncommitted changes are committed first, with the user's hooks.
 */
export type LandTasks = { tasks: Array<string>,
/**
 * By default, `tasks.landing` of the settings.
 */
method?: LandingMethod,
/**
 * For the commits that it makes; by default the task's name.
 */
message?: string,
/**
 * A local branch, in place of the task's base.
 */
into?: string, skip_checks?: boolean, };

export type Landing = { id: string, task: string, method: LandingMethod, state: LandingState,
/**
 * Null until its turn has come.
 */
into: string | null,
/**
 * The branch's tip once it has landed.
 */
commit: string | null,
/**
 * It committed changes that were uncommitted.
 */
has_committed: boolean,
/**
 * The session that runs its checks.
 */
check: string | null, conflicts: Array<string>,
/**
 * Why it did not land.
 */
error: ApiError | null, created_at: number, };

export type LandingMethod = "merge" | "squash" | "rebase";

export type LandingState = "queued" | "merging" | "checking" | "landed" | "conflicted" | "check_failed" | "failed" | "cancelled" | "undone";

export type LeftAlone = { subject: string, what: string,
/**
 * Completes "it stays because ...".
 */
because: string, };

/**
 * A change that no snapshot holds. Ignored files are never held, and are not listed.
 */
export type LeftOut = { path: string,
/**
 * Completes "it was left out because ...".
 */
reason: string, };

/**
 * A megabyte is a million bytes.
 */
export type LimitSettings = {
/**
 * A task that passes this, or the next, has its sessions stopped.
 */
task_memory_mb: number | null, task_processes: number | null,
/**
 * New and resumed tasks wait while this many are at work.
 */
working_tasks: number | null,
/**
 * And while less than this is free. With 0 they never do.
 */
free_memory_mb: number, free_disk_mb: number, };

/**
 * The state of the window's connection to the core.
 */
export type Link = { "state": "connecting" } | { "state": "connected" } | { "state": "stopped" } | { "state": "failed", error: ApiError, };

/**
 * Waits for the login shell's environment, which can take seconds after the core has started.
 */
export type ListAgents = Record<symbol, never>;

/**
 * The day's budget, and that of each project and open task, whether or not it has a limit.
 */
export type ListBudgets = Record<symbol, never>;

/**
 * Those that are open, the oldest first.
 */
export type ListChildren = { parent?: string, };

/**
 * Oldest first, placed in the diff between these trees.
 */
export type ListComments = { task: string, from: string, to: string, };

/**
 * Folders first, each in order of name, without `.git`.
 */
export type ListFolder = { task: string,
/**
 * Empty for the top.
 */
path: string, };

/**
 * Newest first. It costs nothing, so a window asks at each `incidents_changed`.
 */
export type ListIncidents = Record<symbol, never>;

export type ListJobs = Record<symbol, never>;

/**
 * Oldest first.
 */
export type ListLandings = { task: string, };

/**
 * In the order in which they will start.
 */
export type ListLaunches = Record<symbol, never>;

/**
 * In order of name.
 */
export type ListMachines = Record<symbol, never>;

/**
 * The path of every file that is not ignored.
 */
export type ListPaths = { task: string, };

/**
 * Oldest first.
 */
export type ListProjects = Record<symbol, never>;

/**
 * Those that wait or run, in their order, after the session's 20 latest others.
 */
export type ListPrompts = { session: string, };

/**
 * The providers that Berth knows by name. The user's own are in the settings.
 */
export type ListProviderPresets = Record<symbol, never>;

/**
 * In order of position.
 */
export type ListSessions = { scope: SessionScope, };

/**
 * Oldest first.
 */
export type ListTasks = { closed?: ClosedTasks, };

/**
 * Oldest first. A plain folder has none.
 */
export type ListTurns = { task: string, };

/**
 * Answers with the full path of each name that is a file, and null for each that is not. A
 * relative name is tried from the folder that the program is in now, then from the one it began in.
 */
export type LocateFiles = { session: string,
/**
 * At most 256.
 */
names: Array<string>, };

export type LoginShell = { shell: string,
/**
 * Why its environment could not be read, such as a timeout.
 */
error: ApiError | null, };

export type Machine = { name: string,
/**
 * Empty for `ssh NAME`.
 */
command: Array<string>, } & ({ "state": "connecting" } | { "state": "asking", question: Question, } | { "state": "needs_install", offer: Offer, } | { "state": "installing", sent: number, total: number, } | { "state": "connected",
/**
 * Of the programs there.
 */
release: string,
/**
 * Set if they are older than this machine's.
 */
upgrade: Offer | null, } | { "state": "unreachable", error: ApiError,
/**
 * Milliseconds since 1970.
 */
since: number, } | { "state": "refused", error: ApiError, } | { "state": "stopped" });

/**
 * In bytes. What the system does not tell is null.
 */
export type MachineLoad = { memory: number | null, free_memory: number | null,
/**
 * Where worktrees are made.
 */
free_disk: number | null, };

/**
 * Every method by name, with its parameters and its reply.
 */
export type MachineMethods = { "machine.list": [ListMachines, Array<Machine>], "machine.suggest": [SuggestMachines, Array<string>], "machine.add": [AddMachine, null], "machine.remove": [RemoveMachine, null], "machine.connect": [ConnectMachine, null], "machine.answer": [AnswerQuestion, null], "machine.install": [InstallOnMachine, null], "machine.forward": [ForwardPort, number], };

export type MachineSettings = {
/**
 * In place of `ssh NAME`. It is given `sh` as its last argument, and must run that there.
 */
command: Array<string>, };

export type MachineUsage = { machine: string, usage: Usage,
/**
 * Otherwise it has not answered, and its part is as last seen, or else nothing.
 */
is_current: boolean, };

/**
 * Makes a turn of all that has changed since the last one.
 */
export type MarkTurn = { task: string, };

export type MarkViewed = { task: string, path: string,
/**
 * The id of the file's `new` blob; null for a deleted file.
 */
blob: string | null, viewed: boolean, };

/**
 * `before`, `matched` and `after` join to the line, or to the part around its first match.
 */
export type MatchedLine = {
/**
 * From 1, in the text that `session.capture` gives with scrollback.
 */
line: number, before: string, matched: string, after: string,
/**
 * How many later matches have the same joined text. Counting them from the end finds the line
 * in a viewer that has kept less scrollback.
 */
later_copies: number,
/**
 * In a conversation, the item that has it. `line` then counts within that item.
 */
item: number | null, };

export type McpServerSettings = { command: Array<string>,
/**
 * The names of variables that it gets beyond those that a command does.
 */
allow: Array<string>, };

/**
 * Walks every worktree, which can take many seconds.
 */
export type MeasureDisk = Record<symbol, never>;

/**
 * Every method by name, with its parameters and its reply.
 */
export type Methods = { "core.status": [GetStatus, Status], "core.shutdown": [Shutdown, StopReport], "layout.get": [GetLayout, JsonValue | null], "layout.set": [SetLayout, null], "palette.set": [SetPalette, null], "settings.get": [GetSettings, CurrentSettings], "settings.change": [ChangeSetting, CurrentSettings], "settings.open": [OpenSettings, Session | null], "agent.list": [ListAgents, Agents], "environment.get": [GetEnvironment, Environment], "environment.allow": [AllowVariables, null], "environment.refresh": [RefreshEnvironment, LoginShell], "provider.presets": [ListProviderPresets, Array<ProviderPreset>], "provider.test": [TestProvider, ProviderTest], "provider.save": [SaveProvider, CurrentSettings], "provider.remove": [RemoveProvider, CurrentSettings], "project.list": [ListProjects, Array<Project>], "project.add": [AddProject, Project], "project.remove": [RemoveProject, null], "project.move": [MoveProject, Project], "project.inspect": [InspectProject, ProjectFolder], "task.list": [ListTasks, Array<Task>], "task.get": [GetTask, Task], "task.create": [CreateTask, CreatedTask], "task.rename": [RenameTask, Task], "task.plan_removal": [PlanRemoval, RemovalPlan], "task.close": [CloseTask, ClosedTask], "task.restore": [RestoreTask, Task], "task.repair": [RepairTask, Task], "task.start_agent": [StartWaitingAgent, Session], "task.wait_for_agent": [WaitForAgent, Session], "scripts.get": [GetScripts, Scripts], "scripts.approve": [ApproveScripts, null], "scripts.run": [RunScript, Session], "worktree.watch": [WatchWorktrees, null], "worktree.status": [GetWorktreeStatus, WorktreeStatus], "worktree.change_hunks": [ChangeHunks, number | null], "worktree.commit": [CommitChanges, string], "worktree.push": [PushBranch, null], "worktree.pull": [PullBranch, null], "turn.list": [ListTurns, Array<Turn>], "turn.mark": [MarkTurn, Turn], "turn.rewind": [RewindTurn, Rewound], "diff.get": [GetDiff, Diff], "diff.file": [GetFileDiff, FileDiff], "diff.patch": [GetPatch, string], "review.mark_viewed": [MarkViewed, null], "review.finish": [FinishReview, null], "comment.list": [ListComments, Array<Comment>], "comment.add": [AddComment, string], "comment.edit": [EditComment, null], "comment.send": [SendComments, Prompt], "document.list_folder": [ListFolder, Array<FolderEntry>], "document.list_paths": [ListPaths, Array<string>], "document.search": [SearchFiles, FileMatches], "document.read": [ReadDocument, Document], "document.write": [WriteDocument, string], "document.open": [OpenDocument, Session | null], "landing.start": [LandTasks, Array<Landing>], "landing.list": [ListLandings, Array<Landing>], "landing.wait": [WaitForLanding, Landing], "landing.cancel": [CancelLanding, Landing], "landing.undo": [UndoLanding, Landing], "landing.hand_back": [HandBack, Prompt], "landing.clashes": [FindClashes, Array<Clash>], "pull_request.open": [OpenPullRequest, PullRequest], "pull_request.get": [GetPullRequest, PullRequest | null], "session.list": [ListSessions, Array<Session>], "session.get": [GetSession, Session], "session.open_input": [OpenInput, Session], "session.start": [StartSession, Session], "session.restart": [RestartSession, Session], "session.resume": [ResumeSession, Session], "session.resume_all": [ResumeAll, Array<QueuedLaunch>], "session.rename": [RenameSession, Session], "session.resize": [ResizeSession, null], "session.capture": [CaptureSession, string], "session.wait": [WaitForSession, Session], "session.stop": [StopSession, StoppedSession], "output.search": [SearchOutput, SearchResults], "conversation.read": [ReadConversation, ConversationPage], "conversation.follow": [FollowConversation, ConversationPage], "conversation.text": [ReadText, TextPart], "conversation.choose": [ChooseValue, null], "child.start": [StartChild, ChildTask], "child.list": [ListChildren, Array<ChildTask>], "child.wait": [WaitForChildren, Waited], "child.prompt": [PromptChild, Prompt], "child.read": [ReadChild, ChildPart], "child.stop": [StopChild, ChildTask], "activity.explain": [ExplainActivity, Explanation], "activity.watch": [WatchSessions, null], "activity.snooze": [Snooze, null], "activity.dismiss": [Dismiss, null], "activity.interrupt": [InterruptSession, null], "activity.wait": [WaitUntilIdle, Session], "approval.answer": [AnswerRequest, null], "prompt.queue": [QueuePrompt, Prompt], "prompt.list": [ListPrompts, Array<Prompt>], "prompt.edit": [EditPrompt, Prompt], "prompt.cancel": [CancelPrompt, Prompt], "prompt.send_next": [SendPromptNext, Prompt], "prompt.wait": [WaitForPrompt, Prompt], "prompt.history": [PromptHistory, Array<string>], "usage.get": [GetUsage, UsageReport], "usage.export": [ExportUsage, string], "usage.import": [ImportUsage, Imported], "budget.list": [ListBudgets, Array<Budget>], "budget.set": [SetBudget, null], "launch.list": [ListLaunches, Array<QueuedLaunch>], "launch.start": [StartLaunch, Session], "launch.cancel": [CancelLaunch, null], "upkeep.list": [ListJobs, Array<Job>], "upkeep.run": [RunUpkeep, Array<JobRun>], "health.get": [GetHealth, Health], "health.disk": [MeasureDisk, DiskUse], "health.end_stray": [EndStray, StopReport], "health.save_diagnostics": [SaveDiagnostics, string], "incident.list": [ListIncidents, Array<Incident>], "incident.see": [SeeIncidents, null], "file.locate": [LocateFiles, Array<string | null>], "file.open": [OpenFile, Session | null], "image.save": [SaveImage, string], "link.start": [StartLink, null], "notification.wait": [WaitForNotifications, Notified], "notification.post": [PostNotification, null], };

/**
 * Says where a project's folder has been moved to, and links its worktrees to it again.
 */
export type MoveProject = { project: string, path: string, };

export type NamedUsage = {
/**
 * Both are null for usage outside any project, or any task.
 */
id: string | null, name: string | null, usage: Usage, };

export type NewRelease = { release: string, notes: string | null, };

export type NoticeLevel = "warning" | "error" | "info";

export type NotificationSettings = { desktop: boolean,
/**
 * Whether a turn that completes is worth one.
 */
when_done: boolean,
/**
 * Also run for each. `{title}`, `{body}` and `{session}` are filled in.
 */
command: Array<string>, };

export type Notified = {
/**
 * The latest 64 at most, oldest first.
 */
notifications: Array<CoreNotification>,
/**
 * For the next wait.
 */
mark: number, };

/**
 * What an install would do.
 */
export type Offer = {
/**
 * Such as `Linux x86_64`.
 */
platform: string, folder: string, release: string,
/**
 * Where the programs come from unless a tarball is named.
 */
source: InstallSource, };

/**
 * In the user's own editor. Answers as `file.open`.
 */
export type OpenDocument = { task: string,
/**
 * Empty for the worktree itself.
 */
path: string, line?: number, };

/**
 * Opens a file in the user's editor. One that needs a terminal runs as a new session in the same
 * task, which is the answer.
 */
export type OpenFile = { session: string,
/**
 * As for `file.locate`.
 */
name: string, line?: number, column?: number, };

/**
 * As `session.get`, for a caller who is about to type in its terminal. Refused if it has none.
 */
export type OpenInput = { session: string, };

/**
 * Pushes the branch, and opens a pull request through `gh`.
 */
export type OpenPullRequest = { task: string, title: string, body: string, draft: boolean, };

/**
 * Opens the file in the user's editor, and first makes it if there is none. Answers as `file.open`.
 */
export type OpenSettings = Record<symbol, never>;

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

export type Party = "user" | "budget" | "agent" | "provider" | "system";

export type Passage = { "type": "whole", text: string, } | { "type": "long", path: string | null, bytes: number, } | { "type": "beginning", text: string, };

/**
 * Each ends today.
 */
export type Period = "today" | "week" | "month" | "year";

export type PickerValue = { value: string, name: string, description: string | null, };

/**
 * What removing the task's worktree would save, and what it would drop.
 */
export type PlanRemoval = { task: string, };

export type PlanStep = { text: string, status: PlanStepStatus, };

export type PlanStepStatus = "in_progress" | "completed" | "pending";

/**
 * In CSS pixels from the page's top left corner.
 */
export type Point = { x: number, y: number, };

/**
 * Tells the user as this core's settings say.
 */
export type PostNotification = { notification: CoreNotification, };

/**
 * In US dollars for a million tokens. A cache price that is left out is that of input.
 */
export type PriceSettings = { input: number, output: number, cache_read: number | null, cache_write: number | null,
/**
 * For a cache that lasts an hour.
 */
cache_write_1h: number | null, };

export type PriceSource = { name: string, date: string, };

export type ProcessName = { pid: number, name: string, };

export type Project = { id: string, name: string,
/**
 * On the core's machine.
 */
path: string,
/**
 * Milliseconds since 1970.
 */
created_at: number,
/**
 * Set by a client, if this is on another machine.
 */
machine?: string, };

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

export type Prompt = { id: string, session: string, text: string, state: PromptState, created_at: number,
/**
 * The receipt: when the agent itself said that it had the prompt.
 */
accepted_at: number | null,
/**
 * How its turn ended.
 */
end: TurnEnd | null, };

/**
 * Queues a prompt, which follows any turn that is under way.
 */
export type PromptChild = { child: string, text: string, };

/**
 * The 100 latest different texts that were given to any session, the newest first.
 */
export type PromptHistory = Record<symbol, never>;

export type PromptState = "queued" | "sent" | "running" | "finished" | "cancelled" | "in_doubt";

export type ProviderFormat = "anthropic" | "responses" | "chat" | "gemini";

export type ProviderPreset = { name: string, label: string, format: ProviderFormat, url: string,
/**
 * Null for a server that usually needs no key.
 */
key_variable: string | null, };

/**
 * With a preset's name, the first three may be left out.
 */
export type ProviderSettings = { format: ProviderFormat | null, url: string | null,
/**
 * If it is set, it comes before the keychain.
 */
key_variable: string | null,
/**
 * Those that the picker offers.
 */
models: Array<string>,
/**
 * In tokens, by model. It comes before what the server says.
 */
context_windows: Record<string, number>, max_output_tokens: number | null, };

export type ProviderTest = {
/**
 * Null if it needed none.
 */
key_source: KeySource | null,
/**
 * Untrusted text.
 */
offered: Array<string>,
/**
 * What the server says of each model in the settings. Null if it does not say.
 */
windows: Record<string, number | null>, };

/**
 * Merges or rebases as the user's git is set to.
 */
export type PullBranch = { task: string, };

export type PullRequest = { number: number, url: string, title: string,
/**
 * `open`, `draft`, `merged` or `closed`.
 */
state: string, checks: Array<PullRequestCheck>, };

export type PullRequestCheck = { name: string, state: CheckState, url: string | null, };

/**
 * To a remote branch of the same name, which becomes its upstream. Never forced.
 */
export type PushBranch = { task: string, };

/**
 * What `ssh` would have asked in a terminal.
 */
export type Question = { id: number,
/**
 * Several lines, perhaps of the other machine's choosing.
 */
text: string, kind: QuestionKind, };

export type QuestionKind = "secret" | "confirm" | "notice";

/**
 * Refused while a budget is spent, and for a session that has ended and cannot be resumed.
 */
export type QueuePrompt = { session: string, text: string, };

export type QueuedLaunch = {
/**
 * The id of a `queued` task, or of a session that is to be resumed.
 */
subject: string,
/**
 * Completes "it waits because ...".
 */
because: string,
/**
 * It will not start by itself, as after a crash. `launch.start` starts it, and for sessions
 * `session.resume_all` goes on.
 */
is_halted: boolean, queued_at: number, };

export type ReadChild = { child: string, what: ChildText,
/**
 * The `next` of the part before.
 */
from?: number,
/**
 * All of it, in one part.
 */
whole?: boolean, };

/**
 * A run of items, of which there are at most `limit`.
 */
export type ReadConversation = { session: string,
/**
 * The number of the first. By default they are the last.
 */
from?: number,
/**
 * By default 50, and at most 500.
 */
limit?: number, };

export type ReadDocument = { task: string, path: string, };

/**
 * About 256 KiB of an excerpt's whole text. It is not found once the agent has replaced that text.
 */
export type ReadText = { session: string, whole: number,
/**
 * The `next` of the part before.
 */
from?: number, };

export type Receipt = { prompt: string, state: PromptState, accepted_at: number | null, };

/**
 * Reads the login shell's environment again, as after installing an agent.
 */
export type RefreshEnvironment = Record<symbol, never>;

export type RemovalPlan = {
/**
 * Folders that can be built again, which a restore does not bring back.
 */
dropped: Array<string>,
/**
 * Files that are changed or untracked.
 */
uncommitted: number,
/**
 * Commits that the base lacks, and that have not been landed.
 */
unlanded: number, };

/**
 * Forgets it here. Nothing there is stopped or deleted.
 */
export type RemoveMachine = { machine: string, };

/**
 * Takes a project off the list and touches none of its files. Refused while it has open tasks.
 */
export type RemoveProject = { project: string, };

/**
 * With its key in the keychain.
 */
export type RemoveProvider = { name: string, };

export type Removed = {
/**
 * The id of a task or session, or a path.
 */
subject: string,
/**
 * Such as "12 turns of fix-login".
 */
what: string,
/**
 * In the state folder. What refs keep in a repository is git's to free, and is not counted.
 */
bytes: number, };

export type RenameSession = { session: string, name: string, };

/**
 * Changes the name alone; the branch and folder keep theirs.
 */
export type RenameTask = {
/**
 * An id, a unique start of one, or a name.
 */
task: string, name: string, };

export type Renderer = "auto" | "dom" | "webgl";

/**
 * Mends a task's `damage`, or removes the locks that git has left in it. A missing folder
 * is made again from the branch, the index and the last snapshot.
 */
export type RepairTask = { task: string, };

export type Request = {
/**
 * Names this one request, in any session.
 */
id: string,
/**
 * Such as `Bash`.
 */
tool: string,
/**
 * What it would do, whole: the command, or the file and the change. Untrusted text.
 */
action: string,
/**
 * The action is too long to be here whole, so only one of `options` can allow it.
 */
is_cut: boolean,
/**
 * In Agent view, the agent's own answers, and the item that shows the whole request.
 */
options: Array<RequestOption>, item: number | null, };

export type RequestOption = { id: string,
/**
 * Untrusted text.
 */
name: string, allows: boolean,
/**
 * It also answers later requests.
 */
is_lasting: boolean, };

export type ResizeSession = { session: string, size: Size, };

/**
 * Something that Berth itself uses. Sizes are in bytes.
 */
export type Resource = "core_memory" | "host_memory" | "window_memory" | "descriptors" | "threads" | "watches" | "timers" | "rows" | "database" | "disk" | "logs";

/**
 * Closes a session and starts its program again as a new one, without the first prompt.
 */
export type RestartSession = { session: string, size?: Size, };

/**
 * Opens a closed task again, with its worktree as it was. It starts no session.
 */
export type RestoreTask = { task: string, };

/**
 * Queues every agent that a reboot, a lost host or a shutdown has ended and that has a conversation
 * to go on with. They start a few at a time. Answers at once, with the whole queue.
 */
export type ResumeAll = Record<symbol, never>;

/**
 * Closes a session, and reopens its conversation in a new one with the same folder, arguments and
 * queue. With no room it is listed by `launch.list`, and answers once it has started.
 */
export type ResumeSession = { session: string, size?: Size, };

export type Rewind = "restore" | "revert";

/**
 * Changes the worktree's files alone: commits and the index stay. It is a turn itself, so
 * reverting that turn takes it back.
 */
export type RewindTurn = { task: string, turn: number, how: Rewind,
/**
 * Only say what it would do.
 */
preview: boolean,
/**
 * The preview's `from`. If the files have changed since, it is refused.
 */
expected?: string, };

export type Rewound = {
/**
 * The turn that records it. Null for a preview, and if there was nothing to change.
 */
turn: number | null,
/**
 * The trees before and after, for a `between` diff.
 */
from: string, to: string, files: Array<ChangedFile>,
/**
 * Those of `files` in which it takes back a change that was made outside any turn.
 */
overwrites: Array<string>, left_out: Array<LeftOut>,
/**
 * Why it cannot be done, as when a later change conflicts. Only a preview has one.
 */
obstacle: ApiError | null, };

/**
 * Starts it as a session of the task, in place of an earlier one that has ended; one that still runs
 * is the answer. A setup that succeeds starts the agent that waits for it.
 */
export type RunScript = { task: string, kind: ScriptKind, };

/**
 * Runs jobs now, with what is parked, and answers when they have ended.
 */
export type RunUpkeep = {
/**
 * By default, all.
 */
job?: JobName, dry_run?: boolean, };

/**
 * Writes a file for a bug report, and answers with its path. It has figures, ids and kinds of
 * error, and no name, path, prompt, variable or terminal text.
 */
export type SaveDiagnostics = Record<symbol, never>;

/**
 * Saves a pasted image where only the user can read it, and answers with its path.
 */
export type SaveImage = {
/**
 * A PNG file of at most 40 MiB, in base64.
 */
png: string, };

/**
 * Adds a provider, or replaces its settings.
 */
export type SaveProvider = { name: string, settings: ProviderSettings,
/**
 * Goes to the keychain, and nowhere else. If it cannot, nothing is saved.
 */
key?: string, };

export type Script = { kind: ScriptKind, command: string,
/**
 * The user has approved this very command, of this kind, in this project.
 */
is_approved: boolean, };

export type ScriptKind = "setup" | "run" | "check" | "teardown";

export type Scripts = { project: string,
/**
 * Where they are, or would be.
 */
file: string, scripts: Array<Script>, };

/**
 * In the text files that are not ignored. This client's next search ends this one.
 */
export type SearchFiles = { task: string, text: string, regex: boolean, match_case: boolean, };

export type SearchOutput = {
/**
 * Looked for within each line. A wrapped line counts as one.
 */
query: string, regex?: boolean,
/**
 * By default, case matters only if the query has a capital letter.
 */
match_case?: boolean,
/**
 * Only this session.
 */
session?: string,
/**
 * The most lines in all: by default 200, and at most 100,000.
 */
limit?: number,
/**
 * The most lines from one session, so that a noisy one cannot crowd the others out.
 */
limit_per_session?: number, };

export type SearchResults = {
/**
 * Open sessions come before closed ones, and newer before older.
 */
sessions: Array<SessionMatches>,
/**
 * More lines match than `limit` allows.
 */
truncated: boolean,
/**
 * Why some sessions could not be searched whole.
 */
errors: Array<ApiError>, };

/**
 * Marks them all as seen.
 */
export type SeeIncidents = Record<symbol, never>;

export type Selection = { file: ChangedFile,
/**
 * Places in `FileDiff.hunks`. Null for the whole file.
 */
hunks: Array<number> | null, };

/**
 * Queues every draft as one prompt.
 */
export type SendComments = { task: string,
/**
 * By default, the task's agent that last had a turn.
 */
session?: string, };

/**
 * Puts a prompt that is queued or in doubt first. It then waits neither for a half-typed line nor
 * for a rate limit, and still waits for a turn or a dialog to end.
 */
export type SendPromptNext = { prompt: string, };

export type Session = { id: string, task: string | null, name: string,
/**
 * The profile that launched it; null for a plain command.
 */
agent: string | null,
/**
 * A plain command, or the arguments that were added to the profile's.
 */
argv: Array<string>, cwd: string, view: SessionView,
/**
 * It may start child tasks.
 */
delegates: boolean, status: SessionStatus, activity: Activity, pid: number | null,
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
created_at: number, ended_at: number | null, closed_at: number | null,
/**
 * Set by a client, if this is on another machine.
 */
machine?: string, };

export type SessionMatches = { session: Session,
/**
 * Its task may be closed, and so in no list that the caller has.
 */
task_name: string | null,
/**
 * The newest first.
 */
lines: Array<MatchedLine>,
/**
 * How many lines match, listed or not.
 */
total: number, };

export type SessionScope = "live" | "open" | "all";

export type SessionStatus = "running" | "exited" | "interrupted";

export type SessionView = "terminal" | "agent";

/**
 * The day's limit is kept in the settings, as `budgets.day_usd`.
 */
export type SetBudget = { scope: BudgetScope,
/**
 * The project or the task.
 */
id?: string,
/**
 * Null takes the limit away, so that the default from the settings applies.
 */
limit_usd: number | null, };

export type SetLayout = { layout: JsonValue, };

/**
 * Tells every session, present and future, which colours the window draws with.
 */
export type SetPalette = { palette: Palette, };

/**
 * One part of a job that has failed. It holds up none of the others.
 */
export type Setback = { subject: string, what: string, error: ApiError,
/**
 * In a row.
 */
attempts: number, failed_at: number,
/**
 * Null once it is parked: then only `upkeep.run` tries it.
 */
retry_at: number | null, };

export type Settings = { default_agent: string | null, appearance: AppearanceSettings, terminal: TerminalSettings,
/**
 * By command: its shortcuts, in place of the usual ones. The window knows both kinds of name.
 */
keys: Record<string, Array<string>>, editor: EditorSettings, agents: { [key in string]: AgentSettings }, builtin: BuiltinSettings, providers: { [key in string]: ProviderSettings }, supervision: SupervisionSettings, notifications: NotificationSettings, budgets: BudgetSettings, delegation: DelegationSettings,
/**
 * By model, in place of the built-in table's.
 */
prices: { [key in string]: PriceSettings }, environment: EnvironmentSettings, tasks: TaskSettings, git: GitSettings, stop: StopSettings, core: CoreSettings, upkeep: UpkeepSettings, limits: LimitSettings, updates: UpdateSettings, machines: { [key in string]: MachineSettings }, };

export type Setup = { state: SetupState, session: string | null,
/**
 * The task's agent has not been started. `task.start_agent` starts it regardless.
 */
agent_waits: boolean, };

export type SetupState = "unapproved" | "running" | "succeeded" | "failed";

/**
 * Stops every session, then the core. Tasks stay open, and their sessions can be restarted.
 */
export type Shutdown = Record<symbol, never>;

export type Side = "old" | "new";

export type Size = { cols: number, rows: number, };

export type Skipped = {
/**
 * The first in which it was met.
 */
file: string,
/**
 * Such as "a line that is not JSON".
 */
what: string, count: number, };

/**
 * It is run by a prompt that begins with `/` and its name.
 */
export type SlashCommand = { name: string, description: string,
/**
 * What may follow it.
 */
hint: string | null, };

/**
 * Takes a session out of the inbox for a while, or until it next needs the user.
 */
export type Snooze = { session: string,
/**
 * 0 ends a snooze.
 */
seconds: number, };

/**
 * Markdown. A long message is several items, whose texts join to the whole.
 */
export type Speech = { text: string,
/**
 * It goes on from the item before.
 */
continues: boolean,
/**
 * The line that opened the block of code in which it begins.
 */
fence: string | null, };

/**
 * Starts from the parent's last commit. With the parent's own agent, it also has the parent's
 * arguments, model, effort and mode.
 */
export type StartChild = { parent?: string, prompt: string, name?: string, agent?: string, model?: string, effort?: string,
/**
 * It can only be less than what the settings give a child.
 */
budget_usd?: number, };

/**
 * Starts it now, whatever the limits say, and answers with its session.
 */
export type StartLaunch = { subject: string, };

/**
 * Has this core start the process that holds the connection to a machine, unless it runs.
 */
export type StartLink = { machine: string, };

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
env?: Record<string, string>, size?: Size, timeout_ms?: number, options?: AgentOptions, };

/**
 * Starts the agent that waits for a setup, without waiting any longer.
 */
export type StartWaitingAgent = { task: string, };

export type StateChange = { at: number, state: AgentState, reason: string, };

export type Status = { release: string,
/**
 * The name of the folder that the core runs from, which is different for each build.
 */
build: string | null,
/**
 * A newer one, which takes over once the work that is under way is done.
 */
next_build: string | null, core_pid: number,
/**
 * The parent that restarts the core after a crash.
 */
supervisor_pid: number | null,
/**
 * All of Berth's background processes: the core, its supervisor, the hosts and the links.
 */
pids: Array<number>,
/**
 * How many sessions have a host.
 */
sessions: number,
/**
 * How many folders of worktrees are watched, and how many tasks have events yet to be handled.
 */
watches: number, debounced: number,
/**
 * How many transactions have changed the database since the core started.
 */
writes: number, home: string, settings_file: string,
/**
 * Why the settings cannot be read. Nothing new is launched until they can.
 */
settings_error: ApiError | null, };

/**
 * Stops its agent and those of its descendants. The tasks stay open, with their work.
 */
export type StopChild = { child: string, };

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

export type StopSettings = {
/**
 * Added to the built-in patterns.
 */
spare: Array<string>, };

export type StoppedSession = { session: Session, report: StopReport, };

/**
 * A process that has outlived the session that started it.
 */
export type Stray = { pid: number, name: string, session: string, memory: number,
/**
 * It is on the list of programs that a stop spares.
 */
is_shared: boolean, };

/**
 * The hosts in `~/.ssh/config` that have not been added.
 */
export type SuggestMachines = Record<symbol, never>;

export type SupervisionSettings = {
/**
 * A turn that makes no progress for this long is reported as stalled.
 */
stall_seconds: number, continue_after_rate_limit: boolean,
/**
 * Keeps the machine from sleeping while an agent works.
 */
keep_awake: boolean, };

export type Task = { id: string, project: string, name: string, state: TaskState,
/**
 * Set if an agent has started it.
 */
parent: TaskParent | null,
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
 * Until when `task.restore` can bring back the worktree that was removed.
 */
restorable_until: number | null,
/**
 * What is wrong with the folder of a task that is not closed. `task.repair` mends it.
 */
damage: Damage | null,
/**
 * What did not go as asked when it was last made, closed, restored or repaired.
 */
notes: Array<string>,
/**
 * Null if the project has no setup script.
 */
setup: Setup | null,
/**
 * The first and the last of the ports that are its own, while it is open.
 */
ports: [number, number] | null,
/**
 * Against its base, when that was last looked at.
 */
changes: ChangeCount | null, clashes: Array<Clash>,
/**
 * Its last one.
 */
landing: Landing | null,
/**
 * Milliseconds since 1970.
 */
created_at: number, closed_at: number | null,
/**
 * Set by a client, if this is on another machine.
 */
machine?: string, };

export type TaskDisk = { task: string, bytes: number, };

export type TaskLoad = { task: string | null, name: string, processes: number,
/**
 * In bytes. On Linux, shared pages are divided among those who share them.
 */
memory: number,
/**
 * 100 is one core.
 */
cpu_percent: number, };

export type TaskParent = {
/**
 * The agent's, or the one that has since taken its place.
 */
session: string,
/**
 * Null if that runs outside any task.
 */
task: string | null, };

export type TaskSettings = { branch_prefix: string, worktree_folder: string | null,
/**
 * Whether to fetch the base's upstream before each new task.
 */
fetch: boolean, landing: LandingMethod, };

export type TaskState = "queued" | "creating" | "open" | "missing" | "closing" | "closed";

/**
 * A message on a terminal's channel, between its raw bytes.
 */
export type TerminalEvent = { "type": "view", view: View, } | { "type": "input_refused", error: ApiError, } | { "type": "failed", error: ApiError, };

export type TerminalSettings = {
/**
 * An installed font, used before the bundled one.
 */
font_family: string | null,
/**
 * In pixels, from 6 to 72.
 */
font_size: number, renderer: Renderer, copy_on_select: boolean,
/**
 * Whether programs may write the clipboard, with OSC 52. None may read it.
 */
clipboard_writes: boolean,
/**
 * Whether to ask before pasting lines that a program would run at once.
 */
confirm_multiline_paste: boolean,
/**
 * On macOS, whether Option is Alt instead of composing characters.
 */
option_as_alt: boolean, };

/**
 * What a terminal in the page shows of its session.
 */
export type TerminalSource = "live" | "transcript";

/**
 * Asks a provider, saved or not, for its models. It costs no tokens.
 */
export type TestProvider = { name: string, settings: ProviderSettings,
/**
 * In place of the one that the agent would find. It is not saved.
 */
key?: string, };

export type TextPart = { text: string,
/**
 * Null in the last part.
 */
next: number | null, };

/**
 * The first four are disjoint. Reasoning is part of `output`.
 */
export type TokenCounts = { input: number, cache_read: number, cache_write: number, output: number,
/**
 * The part of `cache_write` that lasts an hour.
 */
cache_write_1h: number, };

export type ToolOutput = { "type": "text", text: Excerpt, } | { "type": "diff", path: string, added: number, removed: number,
/**
 * Unified hunks, with no header.
 */
patch: Excerpt, } | { "type": "image" } & ConversationImage | { "type": "unknown" };

export type ToolStatus = "pending" | "asking" | "running" | "completed" | "failed" | "unfinished";

export type ToolUse = { title: string,
/**
 * `read`, `edit`, `delete`, `move`, `search`, `execute`, `think`, `fetch` or another word.
 */
kind: string, status: ToolStatus,
/**
 * The files that it concerns.
 */
paths: Array<string>,
/**
 * Its arguments. Null if the agent gave none.
 */
input: Excerpt | null, output: Array<ToolOutput>,
/**
 * What a command has printed, if the agent streams that.
 */
printed: Excerpt | null,
/**
 * What it returned: a text as it is, and any other value as JSON. Null if the agent did not
 * say, which a result of `null` is not.
 */
result: Excerpt | null, };

export type Turn = {
/**
 * From 1. As a place to restore to, 0 is the task's beginning.
 */
turn: number, kind: TurnKind, session: string | null,
/**
 * The start of the prompt, or what Berth did.
 */
prompt: string | null,
/**
 * How an agent's turn ended.
 */
end: TurnEnd | null,
/**
 * Null if no call was counted, or one has no price.
 */
cost_usd: number | null,
/**
 * Null while it is under way, and if a snapshot failed.
 */
changes: ChangeCount | null, left_out: Array<LeftOut>,
/**
 * Why its diff is missing, or may hold more or less than it did.
 */
caveat: string | null, started_at: number,
/**
 * Null while it is under way.
 */
ended_at: number | null, };

/**
 * How a turn ended. Every kind of failure has this one shape.
 */
export type TurnEnd = { outcome: TurnOutcome,
/**
 * Whose failure it was, or who interrupted. Null if it completed, or if nobody knows.
 */
by: Party | null,
/**
 * The agent's last message, or the error. Untrusted text.
 */
message: string | null,
/**
 * Has the whole of a message that was too long to be here.
 */
message_file: string | null,
/**
 * Set if the program ended during the turn.
 */
process: Outcome | null, ended_at: number, };

export type TurnKind = "agent" | "marked" | "restore" | "revert" | "discard";

export type TurnOutcome = "completed" | "interrupted" | "failed" | "rate_limited" | "over_budget" | "token_limit" | "turn_limit" | "refused" | "cancelled" | "unknown";

export type Unattributed = { tokens: number, cost_usd: number, };

/**
 * Takes back the task's last landing. The branch moves back if nothing has followed and it has
 * not been pushed; otherwise it gets a commit that reverts the landing.
 */
export type UndoLanding = { task: string, };

export type UpdateProgress = { "type": "downloading", bytes: number, total: number | null, } | { "type": "installing" };

export type UpdateSettings = {
/**
 * Whether an open window asks for a newer release once a day. It installs none unasked.
 */
check_daily: boolean,
/**
 * Where this release's headless tarballs and `SHA256SUMS` are, in place of the build's own address.
 */
release_address: string | null, };

export type UpkeepSettings = {
/**
 * Between runs of the jobs that are not hourly.
 */
every_hours: number,
/**
 * After their task has closed; and in an open task, beyond `turns_kept`.
 */
turn_days: number, turns_kept: number, scrollback_days: number,
/**
 * The most recently closed sessions, which stay whatever their age.
 */
scrollbacks_kept: number,
/**
 * For how long a removed worktree can be restored.
 */
removed_days: number,
/**
 * For pasted images, and long results of turns.
 */
pasted_days: number,
/**
 * Past this, a conversation loses its oldest items. A session follows it from its start.
 */
conversation_mb: number,
/**
 * Whether failed removals are tried again, and orphaned worktrees removed.
 */
retry_removals: boolean,
/**
 * For the database as it was before a migration, or when it was found damaged.
 */
backup_days: number,
/**
 * For the ids by which a call is counted once. An import skips calls from before those.
 */
call_days: number,
/**
 * The core's own log follows it from its next start.
 */
log_mb: number,
/**
 * For each thing that a job removes.
 */
timeout_seconds: number, };

/**
 * The four buckets are disjoint, and reasoning is part of `output`.
 */
export type Usage = { input: number, cache_read: number, cache_write: number, output: number, calls: number,
/**
 * Of the calls that have a price, at list prices. Null if there are calls and none has one.
 */
cost_usd: number | null,
/**
 * Above 0, the cost is a lower bound.
 */
unpriced_calls: number, };

export type UsageFilter = { period?: Period,
/**
 * The first and the last day, in place of the period's.
 */
since?: string, until?: string, project?: string, task?: string, session?: string, agent?: string, };

export type UsageReport = {
/**
 * Null for all time.
 */
since: string | null, until: string, totals: Usage, by_model: Record<string, Usage>, by_agent: Record<string, Usage>,
/**
 * Only the days that have any.
 */
by_day: Record<string, Usage>,
/**
 * The dearest first.
 */
by_project: Array<NamedUsage>,
/**
 * The 200 dearest, first to last.
 */
by_task: Array<NamedUsage>,
/**
 * What agents report beyond the calls in their transcripts. It is no part of the totals.
 */
unattributed: Unattributed, prices: PriceSource,
/**
 * Set by a client: the other machines whose usage the figures include.
 */
machines?: Array<MachineUsage>, };

export type Verdict = "passed" | "warning" | "failed";

/**
 * What a viewer is told, in order with the raw bytes around it.
 */
export type View = { "type": "snapshot", size: Size,
/**
 * Whether it has the scrollback, or the screen alone.
 */
scrollback: boolean, } | { "type": "live" } | { "type": "resized", size: Size, } | { "type": "ended" };

/**
 * Answers with the agent's session once the queue and the setup have let it start, and fails if it does not.
 */
export type WaitForAgent = { task: string, };

export type WaitForChildren = { parent?: string,
/**
 * By default, all that are open.
 */
children?: Array<string>,
/**
 * Answer once one has ended, and not only once all have.
 */
any?: boolean, timeout_ms?: number, };

/**
 * Answers once it is no longer under way.
 */
export type WaitForLanding = { landing: string, };

/**
 * Answers once there is one after this mark. Without a mark it answers at once, with none.
 */
export type WaitForNotifications = { after?: number, };

/**
 * Answers once the prompt has an `end`.
 */
export type WaitForPrompt = { prompt: string, };

/**
 * Answers once the program has ended.
 */
export type WaitForSession = { session: string, };

/**
 * Answers once no turn is under way: at once if none is.
 */
export type WaitUntilIdle = { session: string, };

export type Waited = {
/**
 * Every one that was waited for.
 */
children: Array<ChildTask>, timed_out: boolean, };

/**
 * Says which sessions the user is looking at, in place of those that this connection last named.
 * They raise no notification, and their results count as seen. It ends with the connection.
 */
export type WatchSessions = {
/**
 * Whole ids.
 */
sessions: Array<string>, };

/**
 * Names the tasks that are on this client's screen, in place of the last list, and looks at each
 * at once. Only those are kept fresh, with a `worktree_changed` event for each change. A hidden
 * window names none.
 */
export type WatchWorktrees = { tasks: Array<string>, };

export type WindowEvent = { "type": "link", link: Link, } | { "type": "core", event: CoreEvent, } | { "type": "open_project", path: string, } | { "type": "command", id: string, } | { "type": "dragging", at: Point | null, } | { "type": "dropped", at: Point, paths: Array<string>, };

export type WorktreeStatus = {
/**
 * Differs whenever a file that git does not ignore, the index, `HEAD` or the base has changed.
 */
revision: string,
/**
 * Null in a plain folder, and when there is an `error`.
 */
git: GitStatus | null, error: ApiError | null,
/**
 * The TCP ports on which the task's processes listen.
 */
ports: Array<number>, };

/**
 * Saves in the file's own encoding, and each line that is unchanged keeps its ending. Answers with
 * the new version. An error of the kind `conflict` means that the file is no longer `version`.
 */
export type WriteDocument = { task: string, path: string, text: string,
/**
 * Null to make a file that is not there.
 */
version: string | null, };

export const DEFAULT_SETTINGS: Settings = {
  "default_agent": null,
  "appearance": {
    "mode": "system",
    "light_theme": "berth-light",
    "dark_theme": "berth-dark"
  },
  "terminal": {
    "font_family": null,
    "font_size": 13.0,
    "renderer": "auto",
    "copy_on_select": false,
    "clipboard_writes": true,
    "confirm_multiline_paste": true,
    "option_as_alt": false
  },
  "keys": {},
  "editor": {
    "command": [],
    "in_terminal": false
  },
  "agents": {},
  "builtin": {
    "model": null,
    "effort": null,
    "mode": "ask",
    "allow": [],
    "ask": [],
    "deny": [],
    "mcp": {},
    "steps": 1000,
    "retries": 10,
    "connect_seconds": 20,
    "first_byte_seconds": 500,
    "idle_seconds": 300
  },
  "providers": {},
  "supervision": {
    "stall_seconds": 600,
    "continue_after_rate_limit": false,
    "keep_awake": false
  },
  "notifications": {
    "desktop": true,
    "when_done": true,
    "command": []
  },
  "budgets": {
    "day_usd": null,
    "project_usd": null,
    "task_usd": null,
    "warn_percent": 80
  },
  "delegation": {
    "by_default": false,
    "depth": 3,
    "children": 50,
    "child_usd": 100.0
  },
  "prices": {},
  "environment": {
    "allow": [],
    "login_timeout_seconds": 20
  },
  "tasks": {
    "branch_prefix": "berth/",
    "worktree_folder": null,
    "fetch": false,
    "landing": "merge"
  },
  "git": {
    "timeout_seconds": 600
  },
  "stop": {
    "spare": []
  },
  "core": {
    "idle_exit_seconds": 300
  },
  "upkeep": {
    "every_hours": 24,
    "turn_days": 14,
    "turns_kept": 200,
    "scrollback_days": 30,
    "scrollbacks_kept": 20,
    "removed_days": 14,
    "pasted_days": 1,
    "conversation_mb": 1000,
    "retry_removals": true,
    "backup_days": 30,
    "call_days": 400,
    "log_mb": 1,
    "timeout_seconds": 300
  },
  "limits": {
    "task_memory_mb": null,
    "task_processes": null,
    "working_tasks": null,
    "free_memory_mb": 300,
    "free_disk_mb": 100
  },
  "updates": {
    "check_daily": false,
    "release_address": null
  },
  "machines": {}
};
