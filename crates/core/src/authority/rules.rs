//! Which methods an agent may call, and on what. One that is not named here is refused.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Anyone,
    /// It sees only the entries within its reach.
    List,
    /// On its own session and task, and its descendants.
    Look(Subject),
    /// On its descendants alone.
    Direct(Subject),
    /// As the parent, and on its descendants.
    Parent,
    /// Completes "an agent may not ...".
    Never(&'static str),
}

/// The parameter that names what a call is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Session,
    Task,
    Child,
    Prompt,
    UsageFilter,
}

pub fn rule_for(method: &str) -> Rule {
    match method {
        "core.status" | "agent.list" => Rule::Anyone,
        "session.list" | "task.list" | "launch.list" | "budget.list" => Rule::List,

        "session.get"
        | "session.capture"
        | "activity.explain"
        | "prompt.list"
        | "conversation.read"
        | "conversation.follow"
        | "conversation.text" => Rule::Look(Subject::Session),
        "task.get" | "worktree.status" | "turn.list" | "turn.mark" | "diff.get" | "diff.patch" => {
            Rule::Look(Subject::Task)
        }
        "usage.get" => Rule::Look(Subject::UsageFilter),

        "session.stop" | "session.resume" | "session.wait" | "activity.wait"
        | "activity.interrupt" | "prompt.queue" => Rule::Direct(Subject::Session),
        "task.close" | "task.plan_removal" => Rule::Direct(Subject::Task),
        "prompt.wait" | "prompt.cancel" => Rule::Direct(Subject::Prompt),
        "child.prompt" | "child.read" | "child.stop" => Rule::Direct(Subject::Child),
        "child.start" | "child.list" | "child.wait" => Rule::Parent,

        // Nor a child's, which would do whatever its parent may not.
        "approval.answer" | "scripts.approve" => Rule::Never("approve or deny a request"),
        "session.open_input" => {
            Rule::Never("type in a terminal, where a key can approve a request")
        }
        "budget.set" => Rule::Never("change a budget"),
        "settings.change" | "provider.save" | "provider.remove" => {
            Rule::Never("change the settings")
        }
        "link.start" => Rule::Never("reach another machine"),
        "core.shutdown" => Rule::Never("stop Berth"),
        "task.create" | "session.start" => {
            Rule::Never("start anything but a child (`berth child new`)")
        }
        _ => Rule::Never("do that"),
    }
}

/// What it may not do, even where the rule lets it make the call.
pub fn objection(method: &str, params: &Value) -> Option<&'static str> {
    let prompt = match method {
        "child.start" => params["prompt"].as_str(),
        "child.prompt" | "prompt.queue" => params["text"].as_str(),
        _ => None,
    };
    let is_blank = |it: char| it.is_whitespace() || it.is_control();
    let objections = [
        // They would be read by their places, and not by the names that are checked.
        (params.is_array(), "leave its parameters unnamed"),
        (params["release"] == true, "remove a worktree that has been kept"),
        (
            prompt.is_some_and(|text| text.trim_start_matches(is_blank).starts_with(['!', '/'])),
            "begin a prompt with ! or /, which would be run as a command with no approval",
        ),
    ];
    objections.into_iter().find_map(|(applies, what)| applies.then_some(what))
}
