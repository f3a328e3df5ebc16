//! Evidence about a session, from every source, in one vocabulary.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use berth_acp::Note;
pub use berth_protocol::brief::shortened;
use berth_protocol::host::{Entry, Event, Exit};
use serde::{Deserialize, Serialize};

use crate::agents::Manners;
use crate::agents::hooks::Report;

const STATUS_REPORT: u32 = 7501;

#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    /// What it says of itself, or with an `item`, of one part of itself such as a subagent.
    Says {
        voice: Voice,
        item: String,
        state: Said,
        message: Option<String>,
        /// It names itself as one of the agents that Berth has hooks for.
        is_known_agent: bool,
    },
    Hook {
        entry: u64,
        waits: bool,
        report: Report,
    },
    Note {
        entry: u64,
        waits: bool,
        note: Note,
    },
    HookLeft {
        entry: u64,
    },
    /// A bell, or a notification with its text.
    Notice(Option<String>),
    /// Output, or a progress bar, has begun or ended.
    Busy(bool),
    Typed {
        token: String,
    },
    LineCleared,
    /// Whether its title has a spinner.
    Spins(bool),
    /// What is on the screen of an agent that has had no prompt yet.
    Shows {
        dialog: Option<Need>,
        is_at_input: bool,
    },
    Exited(Exit),
    /// Its host is gone, with no word of an exit.
    Lost,
    /// A report that says nothing of its state. The host must still learn that it has been seen.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Voice {
    Report,
    Title,
    Hook,
    Screen,
    Acp,
}

impl Voice {
    pub fn words(self) -> &'static str {
        match self {
            Self::Report => "Its status report",
            Self::Title => "Its title",
            Self::Hook => "Its hook",
            Self::Screen => "Its screen",
            Self::Acp => "The agent",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Said {
    Idle,
    Working,
    Done,
    Error,
    /// It takes back what it has said.
    Clear,
    #[serde(untagged)]
    Blocked(Need),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    Approval,
    Answer,
    SignIn,
}

impl Signal {
    pub fn of(entry: &Entry, manners: Option<&Manners>) -> Option<Self> {
        Some(match &entry.event {
            Event::Report { code: STATUS_REPORT, text } => {
                status_report(text).unwrap_or(Self::Unknown)
            }
            Event::Report { code, text } => notification(*code, text).unwrap_or(Self::Unknown),
            Event::ReporterGone => says(Voice::Report, Said::Clear),
            Event::Title { text } if manners?.spins_while_loading => {
                Self::Spins(text.starts_with(|first| ('\u{2800}'..='\u{28ff}').contains(&first)))
            }
            Event::Title { text } => says(
                Voice::Title,
                *manners?.titles.iter().find(|(start, _)| text.starts_with(*start))?.1,
            ),
            Event::Hook { payload, waits } if payload.get("note").is_some() => {
                let note = Note::deserialize(payload).unwrap_or(Note::Unknown);
                Self::Note { entry: entry.number, waits: *waits, note }
            }
            Event::Hook { payload, waits } => {
                let report = Report::deserialize(payload).unwrap_or_default();
                Self::Hook { entry: entry.number, waits: *waits, report }
            }
            Event::HookLeft { entry } => Self::HookLeft { entry: *entry },
            Event::Shows { phrase, is_at_input } => {
                let dialogs = &manners?.dialogs;
                let dialog = phrase.as_ref().and_then(|phrase| dialogs.get(phrase)).copied();
                Self::Shows { dialog, is_at_input: *is_at_input }
            }
            Event::Bell => Self::Notice(None),
            Event::Active => Self::Busy(true),
            Event::Quiet => Self::Busy(false),
            Event::Submitted { token } => Self::Typed { token: token.clone() },
            Event::LineCleared => Self::LineCleared,
            Event::Exited(exit) => Self::Exited(*exit),
            Event::Closed { .. } | Event::Unknown => return None,
        })
    }
}

fn says(voice: Voice, state: Said) -> Signal {
    Signal::Says { voice, item: String::new(), state, message: None, is_known_agent: false }
}

/// `key=value` pairs between colons, with the message in base64.
fn status_report(text: &str) -> Option<Signal> {
    let field =
        |name: &str| text.split(':').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    let state = match (field("state")?, field("kind")) {
        ("idle", _) => Said::Idle,
        ("working", _) => Said::Working,
        ("done", _) => Said::Done,
        ("error", _) => Said::Error,
        ("clear", _) => Said::Clear,
        ("blocked", Some("permission")) => Said::Blocked(Need::Approval),
        ("blocked", Some("auth")) => Said::Blocked(Need::SignIn),
        ("blocked", _) => Said::Blocked(Need::Answer),
        _ => return None,
    };
    let message = field("msg")
        .and_then(|text| BASE64_STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok());
    Some(Signal::Says {
        voice: Voice::Report,
        item: shortened(field("id").unwrap_or("")),
        state,
        message: message.map(|bytes| shortened(&String::from_utf8_lossy(&bytes))),
        is_known_agent: matches!(field("app"), Some("claude-code" | "codex")),
    })
}

fn notification(code: u32, text: &str) -> Option<Signal> {
    let message = match (code, text.split_once(';')) {
        // With a number first, it is one of ConEmu's commands, of which 4 is a progress bar.
        (9, Some(("4", progress))) => return Some(Signal::Busy(progress.starts_with(['1', '3']))),
        (9, Some((number, _))) if number.parse::<u8>().is_ok() => return None,
        (9, _) => text.to_owned(),
        (777, Some(("notify", rest))) => rest.replacen(';', ": ", 1),
        // Kitty's also asks what is supported, and sends parts that are no text.
        (99, Some((options, _))) if options.contains("p=") && !options.contains("p=title") => {
            return None;
        }
        (99, Some((options, _))) if options.contains("e=1") => return Some(Signal::Notice(None)),
        (99, Some((_, title))) => title.to_owned(),
        _ => return None,
    };
    Some(Signal::Notice(Some(shortened(&message))))
}
