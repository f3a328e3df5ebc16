//! `berth run`.

use std::io::{self, IsTerminal};
use std::path::Path;

use berth_protocol::api::{CaptureSession, Session, SessionView, StartSession};
use berth_protocol::{Error, ErrorKind, Result, Size};

use super::sessions::Ended;
use super::{Berth, absolute};
use crate::arguments::RunArguments;
use crate::{attach, print};

pub async fn run(berth: &Berth, arguments: RunArguments) -> Result<()> {
    let RunArguments { detach, cwd, cols, rows, timeout, env, task, agent, argv, options } =
        arguments;
    let is_shown = !detach && !berth.printer.json && io::stdout().is_terminal();
    let own = attach::terminal_size().filter(|_| is_shown).unwrap_or_default();
    let request = StartSession {
        cwd: cwd
            .as_deref()
            .or(task.is_none().then_some(Path::new(".")))
            .map(|path| absolute(&berth.client, path))
            .transpose()?,
        task,
        agent,
        prompt: None,
        options: Some(options.into()),
        argv: Some(argv),
        env: Some(env.into_iter().collect()),
        size: Some(Size { cols: cols.unwrap_or(own.cols), rows: rows.unwrap_or(own.rows) }),
        timeout_ms: timeout
            .map(|timeout| u64::try_from(timeout.as_millis()).unwrap_or(u64::MAX).max(1)),
    };
    let session = berth.client.call(request).await?;
    if detach || session.view == SessionView::Agent {
        return berth.printer.show(&session, |session| vec![session.id.clone()]);
    }
    let ended = match is_shown {
        true => {
            attach::attach(&berth.client, &session.id, cols.is_none() && rows.is_none()).await?
        }
        false => Some(wait_and_print(berth, &session.id).await?),
    };
    match ended.map(|session| Ended::new(session, None)) {
        Some(ended) if !ended.outcome.succeeded() => {
            let remedy =
                format!("`berth capture {} --scrollback` shows its output again.", session.id);
            Err(Error::new(ErrorKind::Ended, ended.summary(), remedy))
        }
        _ => Ok(()),
    }
}

async fn wait_and_print(Berth { client, printer }: &Berth, id: &str) -> Result<Session> {
    let session = attach::feed_until_ended(client, id).await?;
    if printer.json {
        printer.show(&Ended::new(session.clone(), None), Ended::describe)?;
    } else {
        print::file_text(
            &client.call(CaptureSession { session: id.to_owned(), scrollback: true }).await?,
        )?;
    }
    Ok(session)
}
