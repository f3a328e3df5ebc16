//! The commands that act on one session, and `berth ls`.

use berth_protocol::api::{
    AgentState, CaptureSession, ListSessions, OpenInput, RenameSession, ResizeSession,
    RestartSession, Session, SessionScope, StopSession, StoppedSession, WaitForSession,
    WaitUntilIdle,
};
use berth_protocol::{Error, ErrorKind, Outcome, Result, Size, StopReport};
use serde::Serialize;
use serde_json::json;

use super::Berth;
use crate::arguments::SessionCommand;
use crate::{attach, print};

/// The outcome's three fields stand at the top, and are there even when it is unknown.
#[derive(Serialize)]
pub struct Ended {
    #[serde(flatten)]
    pub session: Session,
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(flatten)]
    report: Option<StopReport>,
}

impl Ended {
    pub fn new(session: Session, report: Option<StopReport>) -> Self {
        Self { outcome: session.outcome.unwrap_or_default(), session, report }
    }

    pub fn summary(&self) -> String {
        match self.session.outcome {
            Some(outcome) if self.session.stopped => {
                format!("{} was stopped, and {outcome}", self.session.name)
            }
            Some(outcome) => format!("{} {outcome}", self.session.name),
            None => format!("{} was interrupted: its host was lost", self.session.name),
        }
    }

    pub fn describe(&self) -> Vec<String> {
        [vec![self.summary() + "."], self.report.as_ref().map(print::report).unwrap_or_default()]
            .concat()
    }
}

pub async fn run(berth: &Berth, command: SessionCommand) -> Result<()> {
    let Berth { client, printer } = berth;
    match command {
        SessionCommand::Run(arguments) => super::run::run(berth, arguments).await,
        SessionCommand::Attach { id } => {
            let id = client.call(OpenInput { session: id }).await?.id;
            let ended = attach::attach(client, &id, true).await?;
            ended.into_iter().for_each(|session| {
                print::note(&format!("[{}]", Ended::new(session, None).summary()))
            });
            Ok(())
        }
        SessionCommand::Ls { all } => {
            list(berth, if all { SessionScope::All } else { SessionScope::Live }).await
        }
        SessionCommand::Send { id } => send(berth, id).await,
        SessionCommand::Capture { id, scrollback } => {
            let text = client.call(CaptureSession { session: id, scrollback }).await?;
            printer.show(&json!({ "text": text }), |_| text.lines().map(str::to_owned).collect())
        }
        SessionCommand::Resize { id, cols, rows } => {
            let size = Size { cols, rows };
            client.call(ResizeSession { session: id, size }).await?;
            printer.show(&size, |_| Vec::new())
        }
        SessionCommand::Wait { id, idle: true } => printer
            .show(&client.call(WaitUntilIdle { session: id }).await?, |session| {
                vec![session.activity.reason.clone()]
            }),
        SessionCommand::Wait { id, idle: false } => printer.show(
            &Ended::new(client.call(WaitForSession { session: id }).await?, None),
            Ended::describe,
        ),
        SessionCommand::Stop { id } => {
            let StoppedSession { session, report } =
                client.call(StopSession { session: id }).await?;
            super::children::name_those_at_work(berth, &session).await;
            printer.show(&Ended::new(session, Some(report.clone())), Ended::describe)?;
            fail_on_survivors(&report)
        }
        SessionCommand::Restart { id } => printer
            .show(&client.call(RestartSession { session: id, size: None }).await?, |new| {
                vec![new.id.clone()]
            }),
        SessionCommand::Resume { id: Some(id), .. } => super::launches::resume(berth, id).await,
        SessionCommand::Resume { id: None, .. } => super::launches::resume_all(berth).await,
        SessionCommand::Rename { id, name } => {
            printer.show(&client.call(RenameSession { session: id, name }).await?, |_| Vec::new())
        }
    }
}

async fn list(Berth { client, printer }: &Berth, scope: SessionScope) -> Result<()> {
    let row = |session: &Session| {
        let status = match (session.outcome, session.activity.state) {
            (Some(outcome), _) => outcome.to_string(),
            (None, AgentState::Unknown | AgentState::Exited) => session.status.as_str().to_owned(),
            (None, state) => state.words().to_owned(),
        };
        let status =
            if session.activity.degraded.is_empty() { status } else { status + " (degraded)" };
        let pid = session.pid.map_or("-".to_owned(), |pid| pid.to_string());
        let task = session.task.clone().unwrap_or("-".into());
        [
            session.id.clone(),
            session.name.clone(),
            status,
            pid,
            task,
            session.cwd.display().to_string(),
        ]
    };
    printer.show(&client.call(ListSessions { scope }).await?, |sessions| {
        print::table(
            ["ID", "NAME", "STATUS", "PID", "TASK", "FOLDER"],
            sessions.iter().map(row),
            "No sessions.",
        )
    })
}

async fn send(Berth { client, printer }: &Berth, wanted: String) -> Result<()> {
    let id = client.call(OpenInput { session: wanted }).await?.id;
    let bytes = attach::send_standard_input(client, &id).await?;
    printer.show(&json!({ "bytes": bytes }), |_| Vec::new())
}

pub fn fail_on_survivors(report: &StopReport) -> Result<()> {
    match report.survivors.len() {
        0 => Ok(()),
        count => Err(Error::new(
            ErrorKind::Conflict,
            format!("{count} of the processes could not be ended"),
            "They may belong to another user, or be stuck in the kernel. End them by pid.",
        )),
    }
}
