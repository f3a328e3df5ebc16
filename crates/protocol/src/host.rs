//! The protocol of a session's host.
//!
//! A connection starts with a [`Hello`] that names its [`Channel`], answered by a
//! `Result<Welcome>`. Control, input and output each have their own connection, so that a full
//! one holds up none of the others.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::frame::Connection;
use crate::loan::Identity;
use crate::{Error, Outcome, Palette, Result, SessionFolder, Size, StopReport, Variables};

pub const VERSION: u32 = 1;

/// The host's binary, without any `.exe`.
pub const PROGRAM: &str = "berth-pty-host";

/// The variable that tells a program which session it runs in.
pub const SESSION_VARIABLE: &str = "BERTH_SESSION";

/// What a new host reads from its standard input, so that no value of a variable touches the disk
/// or a command line. It answers with one line of JSON on standard output: a `Result<Started>`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub folder: SessionFolder,
    /// The absolute path of the program.
    pub program: PathBuf,
    /// The command line, starting with the name that the program was asked for by.
    pub argv: Vec<String>,
    pub cwd: PathBuf,
    pub env: Variables,
    pub size: Size,
    pub palette: Palette,
    pub timeout_ms: Option<u64>,
    /// Patterns for the shared programs that a timeout leaves running.
    pub spare: Vec<String>,
    #[serde(default)]
    pub watch: Option<ScreenWatch>,
    /// It gets no terminal, and speaks as [`crate::pipes`] says.
    #[serde(default)]
    pub on_pipes: bool,
}

/// What to report with [`Event::Shows`], until [`Control::StopWatching`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScreenWatch {
    pub phrases: Vec<String>,
    /// One of these characters stands before the cursor while the program's input is empty.
    pub input_marks: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Started {
    pub pid: u32,
    pub host_pid: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
    pub channel: Channel,
}

/// Opens a channel on a new connection to a host.
pub async fn greet(connection: &mut Connection, channel: Channel) -> Result<Welcome> {
    connection.ask(&Hello { version: VERSION, channel }).await
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Channel {
    /// One [`Control`] request at a time, each answered by a `Result` before the next.
    Control,
    /// The journal's entries after `after`, then each new one. The client sends [`Acknowledge`].
    Events { after: u64 },
    /// Raw bytes for the program, and [`Flush`]. The host sends [`InputReply`].
    Input,
    /// [`View`] messages and raw bytes from the host, and [`ViewRequest`]s to it.
    Output { viewer: Viewer },
    /// See [`crate::loan`].
    Loan,
    /// One [`Hook`], answered by a `Result` once it is in the journal, or once its wait is over.
    Hook,
}

/// For a hook's payload, as JSON.
pub const MAX_HOOK: usize = 128 << 10;

#[derive(Debug, Serialize, Deserialize)]
pub struct Hook {
    pub payload: Value,
    /// How long it waits for [`Control::Answer`]. A key in the terminal ends the wait too. Without
    /// an answer, the reply is null.
    pub wait_ms: Option<u64>,
    /// The program shows its own dialog only once the hook has left. So it waits only while a core
    /// listens and no terminal is attached.
    #[serde(default)]
    pub hides_dialog: bool,
    /// Only a core would answer, so with none listening it does not wait.
    #[serde(default)]
    pub needs_core: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Viewer {
    /// Passes the output on to a terminal whose scrollback it cannot replace. Only its first
    /// snapshot has the scrollback, and it acknowledges nothing.
    Relay,
    /// Draws the output itself. Its snapshots have the screen alone until it asks for more, and it
    /// is sent no output while [`MAX_UNPARSED`] bytes are unacknowledged.
    Pane,
}

/// Little enough for a pane to work through between two frames.
pub const MAX_UNPARSED: usize = 128 << 10;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ViewRequest {
    /// This many more bytes, of output or of a snapshot, have been parsed.
    Parsed { bytes: usize },
    /// Asks for a snapshot with the scrollback, and for later ones to have it too.
    Scrollback,
    /// A relay has written `bytes` in all to a terminal that it has lent. If those are all that it
    /// was sent, the host may write what follows to the terminal itself.
    Written { bytes: u64, terminal: Identity },
    /// A request from a newer release.
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Welcome {
    pub version: u32,
    pub started: Started,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Control {
    /// Answered with null.
    Resize { size: Size },
    /// Answered with null.
    SetPalette { palette: Palette },
    /// Answered with the text.
    Capture { scrollback: bool },
    /// Answered with null once all output so far is in the session's file.
    Save,
    /// Answered with null once the stop has begun. Its result is the journal's last entry.
    /// Without patterns, those of the launch apply.
    Stop { spare: Option<Vec<String>> },
    /// Replies to the hook of this entry. Answered with null, or a conflict if it no longer waits.
    Answer { entry: u64, reply: Value },
    /// Answered with a [`Submitted`].
    Submit(Submission),
    /// Sends keys that are not the user's. With `unless_touched`, only if the user has pressed none
    /// since the last such request. Answered with null.
    Press { keys: String, unless_touched: bool },
    /// Answered with null.
    StopWatching,
    /// Passes this to a program on pipes. Answered with null.
    Tell { message: Value },
    /// Answered with null once a program on pipes has passed this revision.
    AwaitChange { after: u64 },
}

/// Text to paste, followed by Enter.
#[derive(Debug, Serialize, Deserialize)]
pub struct Submission {
    /// Sending the latest token again does nothing more.
    pub token: String,
    pub text: String,
    /// The last entry that the sender knows of. A later report or hook may change its mind.
    pub after: u64,
    pub unless_typing: Option<LineTest>,
    /// Enter is left out if a key, a hook or a report follows the text, since a dialog may then have
    /// opened; but for a report that begins so.
    pub harmless_report: String,
    /// Between the text and Enter.
    pub pause_ms: u64,
}

/// How to tell that the user has a line half typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LineTest {
    /// Keys from before this entry went to a dialog.
    pub since: u64,
    /// A line feed is part of the text, and does not send it.
    pub is_multiline: bool,
    /// As in [`ScreenWatch`]. With these, the screen must show an empty input too.
    pub input_marks: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Submitted {
    Yes,
    /// After this and the next, [`Event::LineCleared`] says when to try again.
    UserIsTyping,
    /// The input holds text that was not typed, or something else has the keyboard.
    NotAtInput,
    Outdated,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Counts from 1. A gap means that the journal was full.
    pub number: u64,
    /// Milliseconds since 1970.
    pub at: u64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Title {
        text: String,
    },
    Bell,
    /// A notification or status report (OSC 9, 99, 777 or 7501), as the program wrote it.
    Report {
        code: u32,
        text: String,
    },
    /// The job that made the last report has ended, though the program, such as a shell, runs on.
    ReporterGone,
    Hook {
        payload: Value,
        waits: bool,
    },
    /// The hook of that entry waits no more.
    HookLeft {
        entry: u64,
    },
    Submitted {
        token: String,
    },
    LineCleared,
    Shows {
        phrase: Option<String>,
        is_at_input: bool,
    },
    /// Output has gone on for a while, and is no echo.
    Active,
    /// It has stopped.
    Quiet,
    /// The program ended, and its output is saved.
    Exited(Exit),
    /// The host's last entry.
    Closed {
        report: StopReport,
    },
    /// An event from a newer release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exit {
    pub outcome: Outcome,
    /// It ended because a stop was asked for.
    pub stopped: bool,
    /// Other processes of the session still run, so the host stays.
    pub lingering: bool,
}

/// The entries up to this number are safely recorded elsewhere, and the host may drop them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Acknowledge {
    pub through: u64,
}

/// Asks for [`InputReply::Accepted`] once the bytes before it are queued for the program.
#[derive(Debug, Serialize, Deserialize)]
pub struct Flush {}

/// `bytes` counts what the host has taken from this connection.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum InputReply {
    Accepted {
        bytes: u64,
    },
    /// Nothing further is taken from this connection, so the program never sees input with a hole.
    /// Also sent when the program ends, by when all that was sent may have been taken.
    Refused {
        bytes: u64,
        error: Error,
    },
}

/// What a viewer is told, in order with the raw bytes around it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum View {
    /// Reset the terminal and give it this size; the bytes up to `live` rebuild it. It comes
    /// first, and again whenever the viewer has fallen too far behind.
    Snapshot {
        size: Size,
        /// Whether it has the scrollback, or the screen alone.
        scrollback: bool,
    },
    /// The snapshot is complete.
    Live,
    /// The bytes that follow were written for this size.
    Resized { size: Size },
    /// The program has ended, and nothing follows.
    Ended,
    /// A message from a newer release.
    #[serde(other)]
    #[ts(skip)]
    Unknown,
}
