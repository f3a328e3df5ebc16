//! The core's API, shared by the window and the command line.
//!
//! A connection starts with a [`Hello`], answered by a `Result<Welcome>`. The client then sends
//! [`Call`]s, and the core sends [`Incoming`] messages. Calls run side by side, so their replies
//! come in any order.

/// Ties each method's parameters to its name and its reply.
macro_rules! table {
    ($table:ident: $($name:literal $params:ident -> $reply:ty;)*) => {
        $(impl Method for $params {
            const NAME: &str = $name;
            type Reply = $reply;
        })*

        /// Every method by name, with its parameters and its reply.
        #[derive(TS)]
        #[expect(non_snake_case, reason = "the fields only give TypeScript its table of methods")]
        pub struct $table {
            $(#[ts(rename = $name)] pub $params: ($params, $reply),)*
        }
    };
}

mod activity;
mod agents;
mod children;
mod conversations;
mod diffs;
mod documents;
mod files;
mod health;
mod instance;
mod landing;
mod launches;
mod machines;
mod notifications;
mod projects;
mod prompts;
mod providers;
mod scripts;
mod search;
mod sessions;
mod settings;
mod tasks;
mod turns;
mod upkeep;
mod usage;
mod worktrees;

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

pub use self::activity::*;
pub use self::agents::*;
pub use self::children::*;
pub use self::conversations::*;
pub use self::diffs::*;
pub use self::documents::*;
pub use self::files::*;
pub use self::health::*;
pub use self::instance::*;
pub use self::landing::*;
pub use self::launches::*;
pub use self::machines::*;
pub use self::notifications::*;
pub use self::projects::*;
pub use self::prompts::*;
pub use self::providers::*;
pub use self::scripts::*;
pub use self::search::*;
pub use self::sessions::*;
pub use self::settings::*;
pub use self::tasks::*;
pub use self::turns::*;
pub use self::upkeep::*;
pub use self::usage::*;
pub use self::worktrees::*;
use crate::{Result, Variables};

pub const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
    pub purpose: Purpose,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Purpose {
    Api {
        /// The caller's environment, from which its sessions take the allowed variables.
        #[serde(default)]
        env: Variables,
        /// Whether to send [`Event`]s.
        #[serde(default)]
        subscribe: bool,
        /// The session that the caller runs in. If that is an agent's, the caller acts as it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        session: Option<String>,
    },
    /// A session's output so far, sent as the output channel of an ended one would send it.
    Replay { session: String },
    /// Asks the core to make way for the copy of this name under the home's `bin`. After the
    /// welcome comes a `Result<bool>`: whether it is leaving now, and not once its work is done.
    Replace { build: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Welcome {
    pub version: u32,
    pub release: String,
    pub pid: u32,
    /// When its program was made, in milliseconds since 1970. It orders the builds of one release.
    #[serde(default)]
    pub built_at: u64,
    /// With the pid, it tells this core from any other.
    #[serde(default)]
    pub started_at: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub id: u64,
    pub method: String,
    #[serde(default)]
    pub params: Value,
    /// Chosen at random. A core that is sent the same one again within [`TOKEN_MINUTES`] does
    /// nothing more, and gives the first call's reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

pub const TOKEN_MINUTES: u64 = 10;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Incoming {
    Reply {
        id: u64,
        result: Result<Value>,
    },
    Event {
        event: Event,
    },
    /// The connection is closing because of what the client sent.
    Fault {
        error: crate::Error,
    },
    /// The connection is closing because a newer core takes over. Every call that has no reply has
    /// changed nothing, and can be sent again.
    Replaced,
    #[serde(other)]
    Unknown,
}

/// Says what changed; the subscriber asks again for what it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(rename = "CoreEvent")]
pub enum Event {
    ProjectsChanged,
    /// Also for a change in a landing, or an approval of scripts.
    TasksChanged,
    /// Also for a change in a session's activity.
    SessionsChanged,
    PromptsChanged,
    TurnsChanged,
    /// The status of a task that some client watches.
    WorktreeChanged,
    /// What has been viewed, reviewed or commented on.
    ReviewChanged,
    /// Usage, or a budget.
    UsageChanged,
    /// The settings, or the login shell's environment.
    SettingsChanged,
    /// A job has begun or ended.
    UpkeepChanged,
    IncidentsChanged,
    /// What waits for room to start, or why.
    LaunchesChanged,
    /// Another machine's state. No core sends this: the client that reaches that machine does.
    MachinesChanged,
    /// The subscriber fell behind, so anything may have changed.
    Lagged,
    /// The user asked the core to exit. Clients do not start it again by themselves.
    ShuttingDown,
    #[serde(other)]
    #[ts(skip)]
    Unknown,
}

/// The parameters of one call.
pub trait Method: Serialize + DeserializeOwned {
    const NAME: &str;
    type Reply: Serialize + DeserializeOwned;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resend {
    /// Sending it twice would do more than sending it once.
    Never,
    AFewTimes,
    /// It only waits, perhaps for longer than any core lives.
    Always,
}

macro_rules! methods {
    ($($name:literal $params:ident -> $reply:ty, $repeat:ident;)*) => {
        table! { Methods: $($name $params -> $reply;)* }

        /// How a client may treat a call when the core restarts before it has answered.
        pub fn resend(method: &str) -> Resend {
            match method {
                $($name => methods!(@ $repeat),)*
                _ => Resend::Never,
            }
        }
    };
    (@ once) => { Resend::Never };
    (@ repeatable) => { Resend::AFewTimes };
    (@ waiting) => { Resend::Always };
}

methods! {
    "core.status" GetStatus -> Status, repeatable;
    "core.shutdown" Shutdown -> crate::StopReport, repeatable;
    "layout.get" GetLayout -> Option<Value>, repeatable;
    "layout.set" SetLayout -> (), repeatable;
    "palette.set" SetPalette -> (), repeatable;
    "settings.get" GetSettings -> CurrentSettings, repeatable;
    "settings.change" ChangeSetting -> CurrentSettings, repeatable;
    "settings.open" OpenSettings -> Option<Session>, once;

    "agent.list" ListAgents -> Agents, repeatable;
    "environment.get" GetEnvironment -> Environment, repeatable;
    "environment.allow" AllowVariables -> (), repeatable;
    "environment.refresh" RefreshEnvironment -> LoginShell, repeatable;

    "provider.presets" ListProviderPresets -> Vec<ProviderPreset>, repeatable;
    "provider.test" TestProvider -> ProviderTest, repeatable;
    "provider.save" SaveProvider -> CurrentSettings, repeatable;
    "provider.remove" RemoveProvider -> CurrentSettings, once;

    "project.list" ListProjects -> Vec<Project>, repeatable;
    "project.add" AddProject -> Project, repeatable;
    "project.remove" RemoveProject -> (), once;
    "project.move" MoveProject -> Project, repeatable;
    "project.inspect" InspectProject -> ProjectFolder, repeatable;

    "task.list" ListTasks -> Vec<Task>, repeatable;
    "task.get" GetTask -> Task, repeatable;
    "task.create" CreateTask -> CreatedTask, once;
    "task.rename" RenameTask -> Task, once;
    "task.plan_removal" PlanRemoval -> RemovalPlan, repeatable;
    "task.close" CloseTask -> ClosedTask, repeatable;
    "task.restore" RestoreTask -> Task, repeatable;
    "task.repair" RepairTask -> Task, repeatable;
    "task.start_agent" StartWaitingAgent -> Session, once;
    "task.wait_for_agent" WaitForAgent -> Session, waiting;

    "scripts.get" GetScripts -> Scripts, repeatable;
    "scripts.approve" ApproveScripts -> (), repeatable;
    "scripts.run" RunScript -> Session, once;

    "worktree.watch" WatchWorktrees -> (), repeatable;
    "worktree.status" GetWorktreeStatus -> WorktreeStatus, repeatable;
    "worktree.change_hunks" ChangeHunks -> Option<u32>, once;
    "worktree.commit" CommitChanges -> String, once;
    "worktree.push" PushBranch -> (), repeatable;
    "worktree.pull" PullBranch -> (), once;

    "turn.list" ListTurns -> Vec<Turn>, repeatable;
    "turn.mark" MarkTurn -> Turn, once;
    "turn.rewind" RewindTurn -> Rewound, once;

    "diff.get" GetDiff -> Diff, repeatable;
    "diff.file" GetFileDiff -> FileDiff, repeatable;
    "diff.patch" GetPatch -> String, repeatable;
    "review.mark_viewed" MarkViewed -> (), repeatable;
    "review.finish" FinishReview -> (), repeatable;
    "comment.list" ListComments -> Vec<Comment>, repeatable;
    "comment.add" AddComment -> String, once;
    "comment.edit" EditComment -> (), repeatable;
    "comment.send" SendComments -> Prompt, once;

    "document.list_folder" ListFolder -> Vec<FolderEntry>, repeatable;
    "document.list_paths" ListPaths -> Vec<String>, repeatable;
    "document.search" SearchFiles -> FileMatches, repeatable;
    "document.read" ReadDocument -> Document, repeatable;
    "document.write" WriteDocument -> String, once;
    "document.open" OpenDocument -> Option<Session>, once;

    "landing.start" LandTasks -> Vec<Landing>, once;
    "landing.list" ListLandings -> Vec<Landing>, repeatable;
    "landing.wait" WaitForLanding -> Landing, waiting;
    "landing.cancel" CancelLanding -> Landing, repeatable;
    "landing.undo" UndoLanding -> Landing, once;
    "landing.hand_back" HandBack -> Prompt, once;
    "landing.clashes" FindClashes -> Vec<Clash>, repeatable;
    "pull_request.open" OpenPullRequest -> PullRequest, once;
    "pull_request.get" GetPullRequest -> Option<PullRequest>, repeatable;

    "session.list" ListSessions -> Vec<Session>, repeatable;
    "session.get" GetSession -> Session, repeatable;
    "session.open_input" OpenInput -> Session, repeatable;
    "session.start" StartSession -> Session, once;
    "session.restart" RestartSession -> Session, once;
    "session.resume" ResumeSession -> Session, once;
    "session.resume_all" ResumeAll -> Vec<QueuedLaunch>, once;
    "session.rename" RenameSession -> Session, repeatable;
    "session.resize" ResizeSession -> (), repeatable;
    "session.capture" CaptureSession -> String, repeatable;
    "session.wait" WaitForSession -> Session, waiting;
    "session.stop" StopSession -> StoppedSession, repeatable;
    "output.search" SearchOutput -> SearchResults, repeatable;

    "conversation.read" ReadConversation -> ConversationPage, repeatable;
    "conversation.follow" FollowConversation -> ConversationPage, waiting;
    "conversation.text" ReadText -> TextPart, repeatable;
    "conversation.choose" ChooseValue -> (), repeatable;

    "child.start" StartChild -> Child, once;
    "child.list" ListChildren -> Vec<Child>, repeatable;
    "child.wait" WaitForChildren -> Waited, waiting;
    "child.prompt" PromptChild -> Prompt, once;
    "child.read" ReadChild -> ChildPart, repeatable;
    "child.stop" StopChild -> Child, repeatable;

    "activity.explain" ExplainActivity -> Explanation, repeatable;
    "activity.watch" WatchSessions -> (), repeatable;
    "activity.snooze" Snooze -> (), repeatable;
    "activity.dismiss" Dismiss -> (), repeatable;
    "activity.interrupt" InterruptSession -> (), once;
    "activity.wait" WaitUntilIdle -> Session, waiting;
    "approval.answer" AnswerRequest -> (), once;

    "prompt.queue" QueuePrompt -> Prompt, once;
    "prompt.list" ListPrompts -> Vec<Prompt>, repeatable;
    "prompt.edit" EditPrompt -> Prompt, repeatable;
    "prompt.cancel" CancelPrompt -> Prompt, repeatable;
    "prompt.send_next" SendPromptNext -> Prompt, once;
    "prompt.wait" WaitForPrompt -> Prompt, waiting;
    "prompt.history" PromptHistory -> Vec<String>, repeatable;

    "usage.get" GetUsage -> UsageReport, repeatable;
    "usage.export" ExportUsage -> String, repeatable;
    "usage.import" ImportUsage -> Imported, repeatable;
    "budget.list" ListBudgets -> Vec<Budget>, repeatable;
    "budget.set" SetBudget -> (), repeatable;

    "launch.list" ListLaunches -> Vec<QueuedLaunch>, repeatable;
    "launch.start" StartLaunch -> Session, once;
    "launch.cancel" CancelLaunch -> (), repeatable;

    "upkeep.list" ListJobs -> Vec<Job>, repeatable;
    "upkeep.run" RunUpkeep -> Vec<JobRun>, repeatable;
    "health.get" GetHealth -> Health, repeatable;
    "health.disk" MeasureDisk -> DiskUse, repeatable;
    "health.end_stray" EndStray -> crate::StopReport, repeatable;
    "health.save_diagnostics" SaveDiagnostics -> PathBuf, repeatable;
    "incident.list" ListIncidents -> Vec<Incident>, repeatable;
    "incident.see" SeeIncidents -> (), repeatable;

    "file.locate" LocateFiles -> Vec<Option<PathBuf>>, repeatable;
    "file.open" OpenFile -> Option<Session>, once;
    "image.save" SaveImage -> PathBuf, repeatable;

    "link.start" StartLink -> (), repeatable;
    "notification.wait" WaitForNotifications -> Notified, waiting;
    "notification.post" PostNotification -> (), once;
}
