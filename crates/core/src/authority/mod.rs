//! What an agent may ask for. This guards against mistakes and is no sandbox: an agent runs as the
//! user, and it is its own `berth` that says which session it is in.

mod pace;
mod rules;

use berth_protocol::{Error, ErrorKind, Result};
use rusqlite::Connection;
use serde_json::Value;

pub use self::pace::Paces;
use self::rules::{Rule, Subject, objection, rule_for};
use crate::agents::SHELL;
use crate::store::{self, Stored, family};
use crate::{Caller, Core};

const BEYOND_REACH: &str = "reach what is neither its own nor its descendants'";

/// The session that a call acts as.
#[derive(Clone)]
pub struct Agent {
    session: String,
    task: Option<String>,
}

/// `None` for a shell or a plain command, which act as the user who started them.
pub async fn agent_in(core: &Core, session: Option<String>) -> Result<Option<Agent>> {
    let Some(id) = session else { return Ok(None) };
    let find = move |db: &_| {
        let found = store::sessions::exists(db, &id)?
            .then(|| store::sessions::get_even_if_starting(db, &id));
        let agent = found.transpose()?.filter(|session| is_agent(session.agent.as_deref()));
        Ok(agent.map(|session| Agent { session: session.id, task: session.task }))
    };
    core.store.call(find).await
}

fn is_agent(profile: Option<&str>) -> bool {
    profile.is_some_and(|name| name != SHELL)
}

/// Returns the parameters, in which a name means the agent's own descendant before any other task.
pub async fn admit(core: &Core, caller: &Caller, method: &str, mut params: Value) -> Result<Value> {
    let Some(agent) = caller.agent.clone() else { return Ok(params) };
    core.paces.admit(&agent.session, method).await?;
    let rule = objection(method, &params).map_or(rule_for(method), Rule::Never);
    let check = move |db: &_| {
        let reach = Reach::of(db, agent)?;
        reach.resolve_names(&mut params);
        reach.check(db, rule, &params).map(|()| params)
    };
    core.store.call(check).await
}

/// Takes out of a list what is beyond the caller's reach.
pub async fn narrow(core: &Core, caller: &Caller, method: &str, mut reply: Value) -> Result<Value> {
    let (Some(agent), Rule::List) = (caller.agent.clone(), rule_for(method)) else {
        return Ok(reply);
    };
    let reach = core.store.call(move |db| Reach::of(db, agent)).await?;
    if let Value::Array(entries) = &mut reply {
        entries.retain(|entry| reach.sees(entry));
    }
    Ok(reply)
}

struct Reach {
    agent: Agent,
    /// Their ids and names, the open ones first.
    descendants: Vec<(String, String)>,
}

impl Reach {
    fn of(db: &Connection, agent: Agent) -> Stored<Self> {
        Ok(Self { descendants: family::descendants_of_session(db, &agent.session)?, agent })
    }

    fn has_descendant(&self, task: Option<&str>) -> bool {
        self.descendants.iter().any(|(id, _)| Some(id.as_str()) == task)
    }

    fn resolve_names(&self, params: &mut Value) {
        let fields = params.as_object_mut().into_iter().flatten();
        let naming =
            fields.filter(|(key, _)| ["task", "child", "children"].contains(&key.as_str()));
        let names = naming.flat_map(|(_, value)| match value {
            Value::Array(names) => names.as_mut_slice(),
            name => std::slice::from_mut(name),
        });
        for name in names {
            let found = self.descendants.iter().find(|(_, own)| name == own);
            found.inspect(|(id, _)| *name = id.as_str().into());
        }
    }

    fn is_own(&self, id: &str) -> bool {
        id == self.agent.session || Some(id) == self.agent.task.as_deref()
    }

    /// A task, a session, a launch or a budget.
    fn sees(&self, entry: &Value) -> bool {
        let id = entry["id"].as_str().or(entry["subject"].as_str());
        let is_shared_budget = entry["scope"].as_str().is_some_and(|scope| scope != "task");
        id.is_some_and(|id| self.is_own(id))
            || self.has_descendant(id)
            || (self.has_descendant(entry["task"].as_str()) && is_agent(entry["agent"].as_str()))
            || is_shared_budget
    }

    fn check(&self, db: &Connection, rule: Rule, params: &Value) -> Stored<()> {
        match rule {
            Rule::Anyone | Rule::List => Ok(()),
            Rule::Never(what) => Err(forbidden(what)),
            Rule::Look(subject) | Rule::Direct(subject) => match self.find(db, subject, params)? {
                (_, true) => Ok(()),
                (id, _) if !self.is_own(&id) => Err(forbidden(BEYOND_REACH)),
                _ if matches!(rule, Rule::Look(_)) => Ok(()),
                _ => Err(forbidden("do that to its own session or task")),
            },
            Rule::Parent => {
                let parent = params["parent"].as_str().unwrap_or(&self.agent.session);
                let mut is_within = self.session(db, parent)?.0 == self.agent.session;
                for child in params["children"].as_array().into_iter().flatten() {
                    is_within &= self.task(db, child.as_str().unwrap_or(""))?.1;
                }
                is_within.then_some(()).ok_or_else(|| forbidden(BEYOND_REACH))
            }
        }
    }

    /// The id of what the call names, and whether that is a descendant.
    fn find(&self, db: &Connection, subject: Subject, params: &Value) -> Stored<(String, bool)> {
        let named = |key: &str| params[key].as_str().unwrap_or("");
        match (subject, params["filter"]["task"].as_str(), params["filter"]["session"].as_str()) {
            (Subject::Session, ..) => self.session(db, named("session")),
            (Subject::Task, ..) => self.task(db, named("task")),
            (Subject::Child, ..) => self.task(db, named("child")),
            (Subject::Prompt, ..) => {
                self.session(db, &store::prompts::find(db, named("prompt"))?.session)
            }
            (Subject::UsageFilter, Some(task), _) => self.task(db, task),
            (Subject::UsageFilter, _, Some(session)) => self.session(db, session),
            (Subject::UsageFilter, ..) => Err(forbidden("see all usage, only a task's (`--task`)")),
        }
    }

    fn task(&self, db: &Connection, wanted: &str) -> Stored<(String, bool)> {
        let id = store::tasks::find(db, wanted)?.id;
        Ok((id.clone(), self.has_descendant(Some(&id))))
    }

    /// A shell in a child's task is the user's, and no descendant.
    fn session(&self, db: &Connection, wanted: &str) -> Stored<(String, bool)> {
        let session = store::sessions::find_even_if_starting(db, wanted)?;
        let is_below =
            self.has_descendant(session.task.as_deref()) && is_agent(session.agent.as_deref());
        Ok((session.id, is_below))
    }
}

fn forbidden(what: &str) -> store::Failure {
    let remedy = "Ask the user, who can do it in the window or in a shell of their own.";
    Error::new(ErrorKind::Forbidden, format!("an agent may not {what}"), remedy).into()
}
