//! The agents that Berth understands, and the ways of each.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use berth_protocol::api::AgentOptions;
use serde::{Deserialize, Serialize};

use crate::activity::{Need, Said};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Berth,
    /// Any other that speaks ACP. Its manners are also those of all in Agent view.
    Acp,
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
    pub effort: Option<Vec<String>>,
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
            Self::Berth => "berth",
            Self::Acp => "acp",
        }
    }

    pub fn manners(self) -> &'static Manners {
        &MANNERS[&if self == Self::Berth { Self::Acp } else { self }]
    }
}

impl Manners {
    /// The arguments of an earlier launch, less those that chose its conversation.
    pub fn without_conversation(&self, arguments: &[String]) -> Vec<String> {
        without(
            &self.conversation_flags,
            arguments.split(|it| it == "--").next().unwrap_or_default(),
        )
    }

    /// In place of those that the arguments choose.
    pub fn with_choices(&self, mut arguments: Vec<String>, options: &AgentOptions) -> Vec<String> {
        if let Some(model) = &options.model {
            arguments = without(&["--model ID", "-m ID"], &arguments);
            add_options(&mut arguments, ["--model".to_owned(), model.clone()]);
        }
        if let Some((words, effort)) = self.effort.as_ref().zip(options.effort.as_ref()) {
            arguments = without(&["--effort ID"], &arguments);
            add_options(&mut arguments, words.iter().map(|word| word.replace("{effort}", effort)));
        }
        arguments
    }
}

/// Before a `--` of the user's, after which nothing is an option.
pub fn add_options(command: &mut Vec<String>, options: impl IntoIterator<Item = String>) {
    let end = command.iter().position(|word| word == "--").unwrap_or(command.len());
    command.splice(end..end, options);
}

/// A flag that is listed with ` ID` takes a value.
fn without(flags: &[impl AsRef<str>], arguments: &[String]) -> Vec<String> {
    let (mut arguments, mut kept) = (arguments.iter().peekable(), Vec::new());
    while let Some(argument) = arguments.next() {
        let name = argument.split('=').next().unwrap_or(argument);
        let is_listed =
            |ending: &str| flags.iter().any(|it| it.as_ref().strip_suffix(ending) == Some(name));
        if is_listed(" ID") && name == argument {
            arguments.next_if(|value| !value.starts_with('-'));
        } else if !is_listed("") && !is_listed(" ID") {
            kept.push(argument.clone());
        }
    }
    kept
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
