//! The options of one launch, checked and made whole.

use berth_protocol::api::{AgentOptions, SessionView, Settings};
use berth_protocol::{Error, ErrorKind, Result};

use super::{Profile, SHELL};

const LONGEST_VALUE: usize = 200;

pub fn resolve(
    profile: Option<&Profile>,
    asked: AgentOptions,
    settings: &Settings,
) -> Result<AgentOptions> {
    let Some(profile) = profile.filter(|profile| profile.name != SHELL) else {
        let asks_much = asked.view == Some(SessionView::Agent)
            || asked.delegates == Some(true)
            || asked.model.or(asked.effort).or(asked.mode).is_some();
        let refusal =
            invalid("only an agent has a view, a model or children".into(), "Name an agent.");
        return if asks_much { Err(refusal) } else { Ok(AgentOptions::default()) };
    };
    [&asked.model, &asked.effort, &asked.mode]
        .into_iter()
        .flatten()
        .try_for_each(|it| check_value(it))?;
    let view = asked.view.unwrap_or(profile.view);
    match view {
        SessionView::Agent => check_agent_view(profile)?,
        SessionView::Terminal => check_terminal(profile, &asked)?,
    }
    let delegates = asked.delegates.or(Some(settings.delegation.by_default));
    Ok(AgentOptions { view: Some(view), delegates, ..asked })
}

fn check_value(value: &str) -> Result<()> {
    let is_odd = value.is_empty() || value.len() > LONGEST_VALUE || value.starts_with('-');
    match is_odd || value.contains(char::is_control) {
        true => Err(invalid(
            format!("{value:.40?} names no model, effort or mode"),
            "Give the agent's own word for it.",
        )),
        false => Ok(()),
    }
}

fn check_agent_view(Profile { name, label, acp_command, .. }: &Profile) -> Result<()> {
    let remedy = format!("Use its terminal, or set `agents.{name}.acp_command`.");
    acp_command
        .as_ref()
        .map(drop)
        .ok_or_else(|| invalid(format!("{label} has no Agent view"), &remedy))
}

fn check_terminal(profile: &Profile, asked: &AgentOptions) -> Result<()> {
    let (label, manners) = (&profile.label, profile.dialect.map(|dialect| dialect.manners()));
    if !profile.has_terminal {
        return Err(invalid(format!("{label} has no terminal"), "Use Agent view."));
    }
    let unknown = [
        ("a model", asked.model.is_some() && manners.is_none()),
        ("an effort", asked.effort.is_some() && manners.is_none_or(|it| it.effort.is_none())),
        ("a mode", asked.mode.is_some()),
    ];
    match unknown.into_iter().find(|(_, is_unknown)| *is_unknown) {
        Some((what, _)) => {
            let message = format!("Berth does not know how to give {label} {what} in a terminal");
            Err(invalid(message, "Leave it out, or give the agent's own argument."))
        }
        None => Ok(()),
    }
}

fn invalid(message: String, remedy: &str) -> Error {
    Error::new(ErrorKind::Invalid, message, remedy)
}
