//! Which function answers which method.

use std::sync::Arc;

use berth_protocol::api::*;
use berth_protocol::{Error, ErrorKind, RELEASE, Result};
use serde_json::Value;

use crate::{
    Caller, Core, activity, agents, budgets, children, conversations, documents, files, health,
    incidents, instance, landing, launches, links, notifications, projects, prompts, providers,
    review, scripts, search, sessions, settings, tasks, turns, upkeep, usage, window, worktrees,
};

pub async fn route(
    core: &Arc<Core>,
    caller: &Caller,
    method: &str,
    params: Value,
) -> Result<Value> {
    // The first call after a long sleep is the first sign of it. Who asks for upkeep must see it run.
    if method != RunUpkeep::NAME {
        core.upkeep.glance();
    }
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

        ListProviderPresets _ => async { Ok::<_, Error>(berth_agent::presets()) },
        TestProvider request => providers::test(core, caller, request),
        SaveProvider request => providers::save(core, caller, request),
        RemoveProvider request => providers::remove(core, caller, request.name),

        ListProjects _ => projects::list(core),
        AddProject request => projects::add(core, caller, &request.path),
        RemoveProject request => projects::remove(core, request.project),
        MoveProject request => tasks::move_project(core, caller, request),
        InspectProject request => projects::inspect(core, caller, request.project),

        ListTasks request => tasks::list(core, request.closed),
        GetTask request => tasks::find(core, &request.task),
        CreateTask request => tasks::create(core, caller, request),
        RenameTask request => tasks::rename(core, request.task, &request.name),
        PlanRemoval request => tasks::plan_removal(core, caller, &request.task),
        CloseTask request => tasks::close(core, caller, request),
        RestoreTask request => tasks::restore(core, caller, &request.task),
        RepairTask request => tasks::repair(core, caller, &request.task),
        StartWaitingAgent request => scripts::start_agent(core, caller, &request.task),
        WaitForAgent request => scripts::wait_for_agent(core, caller, request.task),

        GetScripts request => scripts::get(core, caller, request),
        ApproveScripts request => scripts::approve(core, request),
        RunScript request => scripts::run(core, caller, request),

        WatchWorktrees request => worktrees::look_at(core, caller, request.tasks),
        GetWorktreeStatus request => worktrees::status(core, caller, &request.task),
        ChangeHunks request => review::change_hunks(core, caller, request),
        CommitChanges request => worktrees::commit(core, caller, request),
        PushBranch request => worktrees::push(core, caller, &request.task),
        PullBranch request => worktrees::pull(core, caller, &request.task),

        ListTurns request => turns::list(core, caller, &request.task),
        MarkTurn request => turns::mark(core, caller, &request.task),
        RewindTurn request => turns::rewind(core, caller, request),

        GetDiff request => review::diff(core, caller, &request.task, request.scope),
        GetFileDiff request => review::file_diff(core, caller, request),
        GetPatch request => review::patch(core, caller, &request.task, request.scope),
        MarkViewed request => review::mark_viewed(core, request),
        FinishReview request => review::finish(core, caller, request),
        ListComments request => review::comments(core, caller, request),
        AddComment request => review::add_comment(core, caller, request),
        EditComment request => review::edit_comment(core, request),
        SendComments request => review::send_comments(core, caller, request),

        ListFolder request => documents::list_folder(core, caller, request),
        ListPaths request => documents::list_paths(core, caller, &request.task),
        SearchFiles request => documents::search(core, caller, request),
        ReadDocument request => documents::read(core, caller, request),
        WriteDocument request => documents::write(core, caller, request),
        OpenDocument request => documents::open(core, caller, request),

        LandTasks request => landing::start(core, caller, request),
        ListLandings request => landing::list(core, &request.task),
        WaitForLanding request => landing::wait(core, caller, request.landing),
        CancelLanding request => landing::cancel(core, request.landing),
        UndoLanding request => landing::undo(core, caller, &request.task),
        HandBack request => landing::hand_back(core, request),
        FindClashes request => landing::find_clashes(core, caller, &request.task),
        OpenPullRequest request => landing::open_pull_request(core, caller, request),
        GetPullRequest request => landing::pull_request(core, caller, &request.task),

        ListSessions request => sessions::list(core, request.scope),
        GetSession request => sessions::find(core, &request.session),
        OpenInput request => sessions::open_input(core, &request.session),
        StartSession request => sessions::start(core, caller, request),
        RestartSession request => sessions::restart(core, caller, request),
        ResumeSession request => launches::resume(core, caller, request),
        ResumeAll _ => launches::resume_all(core, caller),
        RenameSession request => sessions::rename(core, request.session, &request.name),
        ResizeSession request => sessions::resize(core, &request.session, request.size),
        CaptureSession request => sessions::capture(core, &request.session, request.scrollback),
        WaitForSession request => sessions::wait(core, caller, &request.session),
        StopSession request => sessions::close(core, &request.session),
        SearchOutput request => search::search(core, caller, request),

        ReadConversation request => conversations::read(core, request),
        FollowConversation request => conversations::follow(core, caller, request),
        ReadText request => conversations::text(core, request),
        ChooseValue request => conversations::choose(core, request),

        StartChild request => children::start(core, caller, request),
        ListChildren request => children::list(core, caller, request.parent),
        WaitForChildren request => children::wait(core, caller, request),
        PromptChild request => children::prompt(core, request),
        ReadChild request => children::read(core, caller, request),
        StopChild request => children::stop(core, caller, &request.child),

        ExplainActivity request => activity::explain(core, &request.session),
        WatchSessions request => activity::watch(core, caller, request.sessions),
        Snooze request => activity::snooze(core, &request.session, request.seconds),
        Dismiss request => activity::dismiss(core, &request.session),
        InterruptSession request => activity::interrupt(core, &request.session),
        WaitUntilIdle request => activity::wait_until_idle(core, caller, &request.session),
        AnswerRequest request => activity::answer(core, request),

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

        ListLaunches _ => launches::list(core),
        StartLaunch request => launches::start_now(core, caller, &request.subject),
        CancelLaunch request => launches::cancel(core, request.subject),

        ListJobs _ => upkeep::list(core),
        RunUpkeep request => upkeep::run_now(core, caller, request),
        GetHealth _ => health::get(core, caller),
        MeasureDisk _ => health::measure_disk(core, caller),
        EndStray request => health::end_stray(core, request.pid),
        SaveDiagnostics _ => health::save_diagnostics(core, caller),
        ListIncidents _ => async { Ok::<_, Error>(incidents::list(core)) },
        SeeIncidents _ => incidents::see(core),

        LocateFiles request => files::locate(core, &request.session, request.names),
        OpenFile request => files::open(core, caller, request),
        SaveImage request => files::save_image(core, request.png),

        StartLink request => links::start(core, caller, request.machine),
        WaitForNotifications request => notifications::wait(core, caller, request.after),
        PostNotification request => async {
            core.notifier.tell(request.notification);
            Ok::<_, Error>(())
        },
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
        "If Berth was updated, try again once the new core has taken over, as `berth status` shows.",
    )
}
