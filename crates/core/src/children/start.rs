//! Starting a child: what it inherits, and the limits on it.

use std::sync::Arc;

use berth_protocol::api::{
    AgentOptions, Child, CreateTask, DelegationSettings, Session, SessionView, Settings, StartChild,
};
use berth_protocol::{Error, ErrorKind, Result};
use rusqlite::Connection;

use crate::agents::{Context, Profile};
use crate::store::{self, Stored, family};
use crate::usage::from_usd;
use crate::{Caller, Core, budgets, prompts, sessions, tasks};

/// What makes a new task a child.
pub struct Birth {
    parent: Session,
    settings: Settings,
    budget_usd: f64,
}

pub async fn start(core: &Arc<Core>, caller: &Caller, request: StartChild) -> Result<Child> {
    let StartChild { parent, prompt, name, agent, model, effort, budget_usd } = request;
    prompts::check_text(&prompt)?;
    let parent = super::parent_of(core, caller, parent).await?;
    if caller.agent.is_some() && !parent.delegates {
        let remedy = "Ask the user to start you with delegation turned on.";
        return Err(Error::new(ErrorKind::Forbidden, "this agent may not start tasks", remedy));
    }
    let context = Context::new(core, caller).await?;
    let profiles = context.profiles();
    let profile = followable(Profile::find(
        &profiles,
        agent.as_ref().or(parent.agent.as_ref()).map_or("", |it| it),
    )?)?;
    let (argv, inherited) = inheritance(core, &parent, profile).await?;
    let options = AgentOptions {
        model: model.or(inherited.model),
        effort: effort.or(inherited.effort),
        ..inherited
    };
    let request = CreateTask {
        folder: parent.cwd.clone(),
        name,
        fetch: Some(false),
        agent: Some(profile.name.clone()),
        prompt: Some(prompt),
        argv: Some(argv),
        options: Some(options),
        ..CreateTask::default()
    };
    let budget_usd = allowance(&context.settings, budget_usd)?;
    let birth = Birth { parent, settings: context.settings, budget_usd };
    super::get(core, tasks::create_child(core, caller, request, birth).await?.task.id).await
}

/// Nothing would ever say that any other has finished.
fn followable(profile: &Profile) -> Result<&Profile> {
    if profile.acp_command.is_some() || (profile.dialect.is_some() && !profile.is_unhooked) {
        return Ok(profile);
    }
    let message =
        format!("Berth cannot tell when {} has finished, so it cannot be a child", profile.label);
    Err(Error::new(ErrorKind::Invalid, message, "Name another agent; `berth agents` lists them."))
}

async fn inheritance(
    core: &Core,
    parent: &Session,
    profile: &Profile,
) -> Result<(Vec<String>, AgentOptions)> {
    let has_hooks = profile.dialect.is_some() && !profile.is_unhooked && profile.has_terminal;
    let view = (!has_hooks).then_some(SessionView::Agent);
    let options =
        AgentOptions { view, delegates: Some(parent.delegates), ..AgentOptions::default() };
    if parent.agent.as_ref() != Some(&profile.name) || view.is_some_and(|it| it != parent.view) {
        return Ok((Vec::new(), options));
    }
    let argv = sessions::find_to_reopen(core, &parent.id).await?.argv;
    let argv = match profile.dialect.filter(|_| parent.view == SessionView::Terminal) {
        Some(dialect) => dialect.manners().without_conversation(&argv),
        None => argv,
    };
    Ok((argv, sessions::options_now(core, &parent.id).await?))
}

fn allowance(settings: &Settings, asked: Option<f64>) -> Result<f64> {
    let most = settings.delegation.child_usd.min(settings.budgets.task_usd.unwrap_or(f64::MAX));
    match asked {
        Some(asked) if !(asked > 0.0 && asked <= most) => {
            let message = format!("a child's budget cannot be ${asked}");
            let remedy =
                format!("Give more than 0, and at most {most}, which only the user can raise.");
            Err(Error::new(ErrorKind::Limit, message, remedy))
        }
        asked => Ok(asked.unwrap_or(most)),
    }
}

impl Birth {
    /// In the transaction that makes the task, so that children started at once pass no limit.
    pub fn record(&self, db: &Connection, task: &str) -> Stored<()> {
        let place = family::place_below(db, &self.parent)?;
        let DelegationSettings { depth, children, .. } = self.settings.delegation;
        let limit = |message, remedy| Err(Error::new(ErrorKind::Limit, message, remedy).into());
        if place.depth > depth.get() {
            let message =
                format!("children may go {depth} deep, which is the limit (`delegation.depth`)");
            return limit(message, "Do this work yourself.");
        }
        if family::count_open(db, &place.family)? >= children.get() {
            let message =
                format!("{children} children are open, which is the limit (`delegation.children`)");
            return limit(message, "Close some that have finished.");
        }
        if let Some(hold) = budgets::hold_on(db, &self.parent.id, &self.settings.budgets)? {
            return Err(budgets::refusal(&hold).into());
        }
        family::adopt(db, task, &place)?;
        store::budgets::set_limit(db, task, Some(from_usd(self.budget_usd)))
    }
}
