//! The agents that Berth understands, and the ways of each.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::activity::{Need, Said};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Claude,
    Codex,
    Gemini,
    Opencode,
}

/// `manners.toml` says what each field means.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manners {
    pub tells_state: bool,
    #[serde(default)]
    pub titles: BTreeMap<String, Said>,
    #[serde(default)]
    pub hides_errors: bool,
    pub ready_by: ReadyBy,
    #[serde(default)]
    pub spins_while_loading: bool,
    #[serde(default)]
    pub dialogs: BTreeMap<String, Need>,
    pub input_marks: String,
    pub enter_pause_ms: u64,
    #[serde(default)]
    pub queues_first_prompt: bool,
    pub interrupt: Vec<String>,
    pub clear_input: Option<String>,
    #[serde(default)]
    pub hook_hides_dialog: bool,
    pub resume: Vec<String>,
    pub fork: Option<Vec<String>>,
    pub conversation_flags: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadyBy {
    Report,
    HookAndScreen,
    Screen,
}

static MANNERS: LazyLock<BTreeMap<Dialect, Manners>> =
    LazyLock::new(|| toml::from_str(include_str!("manners.toml")).expect("a test reads it too"));

impl Dialect {
    const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Gemini, Self::Opencode];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Opencode => "opencode",
        }
    }

    pub fn manners(self) -> &'static Manners {
        &MANNERS[&self]
    }
}

impl Manners {
    /// The arguments of an earlier launch, less those that chose its conversation.
    pub fn without_conversation(&self, arguments: &[String]) -> Vec<String> {
        let mut arguments = arguments.iter().take_while(|argument| *argument != "--").peekable();
        let mut kept = Vec::new();
        while let Some(argument) = arguments.next() {
            let name = argument.split('=').next().unwrap_or(argument);
            let is_listed =
                |ending: &str| self.conversation_flags.contains(&format!("{name}{ending}"));
            if is_listed(" ID") && name == argument {
                arguments.next_if(|value| !value.starts_with('-'));
            } else if !is_listed("") && !is_listed(" ID") {
                kept.push(argument.clone());
            }
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resume_keeps_every_flag_but_those_that_chose_a_conversation() {
        for (dialect, before, after) in [
            (Dialect::Claude, "--resume a --model b -c --session-id=c -- hello", "--model b"),
            (Dialect::Codex, "-c x=1 resume --last", "-c x=1"),
            (Dialect::Gemini, "-r latest --yolo", "--yolo"),
            (Dialect::Opencode, "-s ses_1 --fork --agent plan", "--agent plan"),
        ] {
            let before: Vec<String> = before.split(' ').map(str::to_owned).collect();
            assert_eq!(dialect.manners().without_conversation(&before).join(" "), after);
        }
    }
}
