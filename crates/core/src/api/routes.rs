//! Which function answers which method.

use std::sync::Arc;

use berth_protocol::api::*;
use berth_protocol::{Error, ErrorKind, RELEASE, Result};
use serde_json::Value;

use crate::{
    Caller, Core, activity, agents, budgets, files, instance, projects, prompts, search, sessions,
    settings, tasks, usage, window,
};

pub async fn route(
    core: &Arc<Core>,
    caller: &Caller,
    method: &str,
    params: Value,
) -> Result<Value> {
    macro_rules! routes {
        ($($method:ident $request:pat => $answer:expr,)*) => {
            match method {
                $($method::NAME => {
                    let $request: $method = parse(method, params)?;
                    let reply: <$method as Method>::Reply = $answer.await?;
                    serde_json::to_value(reply).map_err(Error::protocol)
                })*
                _ => Err(unknown(method)),
            }
        };
    }
    routes! {
        GetStatus _ => instance::status(core),
        Shutdown _ => instance::shutdown(core),
        GetLayout _ => window::layout(core),
        SetLayout request => window::set_layout(core, request.layout),
        SetPalette request => window::set_palette(core, request.palette),
        GetSettings _ => settings::current(core),
        ChangeSetting request => settings::change(core, request.key, request.value),
        OpenSettings _ => files::open_settings(core, caller),

        ListAgents _ => agents::list(core, caller),
        GetEnvironment request => agents::environment(core, caller, request.agent),
        AllowVariables request => settings::allow_variables(core, request.names),
        RefreshEnvironment _ => agents::refresh_environment(core),

        ListProjects _ => projects::list(core),
        AddProject request => projects::add(core, caller, &request.path),
        RemoveProject request => projects::remove(core, request.project),
        InspectProject request => projects::inspect(core, caller, request.project),

        ListTasks request => tasks::list(core, request.closed),
        CreateTask request => tasks::create(core, caller, request),
        RenameTask request => tasks::rename(core, request.task, &request.name),
        CloseTask request => tasks::close(core, caller, &request.task, request.keep),

        ListSessions request => sessions::list(core, request.scope),
        GetSession request => sessions::find(core, &request.session),
        StartSession request => sessions::start(core, caller, request),
        RestartSession request => sessions::restart(core, caller, request),
        ResumeSession request => sessions::resume(core, caller, request),
        RenameSession request => sessions::rename(core, request.session, &request.name),
        ResizeSession request => sessions::resize(core, &request.session, request.size),
        CaptureSession request => sessions::capture(core, &request.session, request.scrollback),
        WaitForSession request => sessions::wait(core, caller, &request.session),
        StopSession request => sessions::close(core, &request.session),
        SearchOutput request => search::search(core, caller, request),

        ExplainActivity request => activity::explain(core, &request.session),
        WatchSessions request => activity::watch(core, caller, request.sessions),
        Snooze request => activity::snooze(core, &request.session, request.seconds),
        Dismiss request => activity::dismiss(core, &request.session),
        InterruptSession request => activity::interrupt(core, &request.session),
        WaitUntilIdle request => activity::wait_until_idle(core, caller, &request.session),
        AnswerRequest request => activity::answer(core, &request.request, request.allow),

        QueuePrompt request => prompts::queue(core, &request.session, request.text),
        ListPrompts request => prompts::list(core, &request.session),
        EditPrompt request => prompts::edit(core, request),
        CancelPrompt request => prompts::cancel(core, request.prompt),
        SendPromptNext request => prompts::send_next(core, request.prompt),
        WaitForPrompt request => prompts::wait(core, caller, request.prompt),
        PromptHistory _ => prompts::history(core),

        GetUsage request => usage::report(core, request.filter),
        ExportUsage request => usage::export(core, request),
        ImportUsage request => usage::import(core, caller, request),
        ListBudgets _ => budgets::list(core),
        SetBudget request => budgets::set(core, request),

        LocateFiles request => files::locate(core, &request.session, request.names),
        OpenFile request => files::open(core, caller, request),
        SaveImage request => files::save_image(core, request.png),
    }
}

/// A method with no parameters may leave them out.
fn parse<M: Method>(method: &str, params: Value) -> Result<M> {
    let params = if params.is_null() { Value::Object(Default::default()) } else { params };
    serde_json::from_value(params).map_err(|cause| {
        let message = format!("the parameters of `{method}` are wrong: {cause}");
        Error::new(ErrorKind::Invalid, message, "Compare them with the API's types.")
    })
}

fn unknown(method: &str) -> Error {
    let message = format!("the core, Berth {RELEASE}, has no method `{method}`");
    Error::new(
        ErrorKind::NotFound,
        message,
        "If Berth was updated, the new core starts once `berth shutdown` has stopped this one and its sessions.",
    )
}
