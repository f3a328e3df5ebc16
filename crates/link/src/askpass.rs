//! `berth` as the program through which `ssh` asks its questions.

use std::path::PathBuf;

use berth_process::environment;
use berth_protocol::api::QuestionKind;
use berth_protocol::link::{self, Request};
use berth_protocol::{Error, Home, MachineFolder, Result, Variables, local};

/// Holds the link's socket. `ssh` gives its program no argument but the question.
pub const VARIABLE: &str = "BERTH_ASKPASS";

/// For `ssh`, or the command in its place.
pub fn environment(home: &Home, folder: &MachineFolder) -> Variables {
    let text = |path: PathBuf| path.to_string_lossy().into_owned();
    let mut env = environment::current();
    env.remove(Home::VARIABLE);
    env.insert("SSH_ASKPASS".into(), text(home.current_berth()));
    env.insert("SSH_ASKPASS_REQUIRE".into(), "force".into());
    env.insert(VARIABLE.into(), text(folder.socket()));
    // Before 8.4, OpenSSH asks through a program only if there is a display.
    env.entry("DISPLAY".into()).or_insert_with(|| ":none".into());
    env
}

pub fn is_called_by_ssh() -> bool {
    std::env::var_os(VARIABLE).is_some() && std::env::args_os().len() == 2
}

/// `None` if the user declines.
pub async fn answer_for_ssh() -> Result<Option<String>> {
    let text = std::env::args_os().nth(1).unwrap_or_default().to_string_lossy().into_owned();
    let kind = match std::env::var("SSH_ASKPASS_PROMPT").as_deref() {
        Ok("none") => QuestionKind::Notice,
        Ok("confirm") => QuestionKind::Confirm,
        _ if text.contains("(yes/no") => QuestionKind::Confirm,
        _ => QuestionKind::Secret,
    };
    let socket = PathBuf::from(std::env::var_os(VARIABLE).unwrap_or_default());
    let mut connection = local::connect(&socket).await.map_err(Error::disconnected)?;
    link::ask(&mut connection, Request::Ask { text, kind }).await
}
