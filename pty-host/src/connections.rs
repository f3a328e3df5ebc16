//! Accepting connections, and serving each by its channel.

use std::rc::Rc;

use berth_protocol::frame::{Connection, FrameWriter};
use berth_protocol::host::{Channel, Control, Hello, VERSION, Viewer, Welcome};
use berth_protocol::local::Listener;
use berth_protocol::pipes::ToProgram;
use berth_protocol::{Error, ErrorKind, Result};
use serde_json::Value;
use tokio_util::task::TaskTracker;

use crate::door::Door;
use crate::log;
use crate::pty::MendRequests;
use crate::session::Session;

/// `listening` tracks the connections that have the session's end still to hear.
pub async fn accept(
    listener: Listener,
    (door, mut mending): (Rc<Door>, MendRequests),
    session: Rc<Session>,
    listening: TaskTracker,
) {
    let mut listener = Ok(listener);
    loop {
        match listener {
            Ok(listener) => tokio::select! {
                () = accept_each(&listener, &session, &listening) => {}
                () = door.until_deleted(&mut mending) => {}
            },
            Err(error) => {
                log::line(error);
                mending.next().await;
            }
        }
        listener = door.mend(&session).await;
    }
}

async fn accept_each(listener: &Listener, session: &Rc<Session>, listening: &TaskTracker) {
    loop {
        let connection = listener.accept(log::line).await;
        let (session, listening) = (session.clone(), listening.clone());
        tokio::task::spawn_local(async move {
            if let Err(error) = serve(connection, &session, &listening).await
                && error.kind != ErrorKind::Disconnected
            {
                log::line(error.message);
            }
        });
    }
}

async fn serve(
    mut connection: Connection,
    session: &Session,
    listening: &TaskTracker,
) -> Result<()> {
    let hello: Hello = match connection.reader.expect_message().await {
        Ok(hello) => hello,
        Err(error) => return refuse(&mut connection.writer, error).await,
    };
    let welcome = Welcome { version: VERSION, started: session.started };
    connection.writer.message(&Ok::<_, Error>(welcome)).await?;
    match hello.channel {
        Channel::Control => control(connection, session).await,
        Channel::Input => listening.track_future(session.input.serve(connection, session)).await,
        Channel::Events { after } => {
            let serving = session.journal.serve(connection, after);
            listening.track_future(session.hooks.while_core_listens(serving)).await
        }
        Channel::Output { viewer } => {
            let serving =
                listening.track_future(session.viewers.serve(connection, session, viewer));
            match viewer {
                Viewer::Relay => session.hooks.while_attached(serving).await,
                Viewer::Pane => serving.await,
            }
        }
        Channel::Hook => {
            session.submitter.disturb(None);
            session.hooks.serve(connection, &session.journal).await
        }
        Channel::Loan => session.loans.serve(connection, session).await,
    }
}

async fn control(
    Connection { mut reader, mut writer }: Connection,
    session: &Session,
) -> Result<()> {
    loop {
        let reply = match reader.message().await {
            Ok(Some(request @ Control::AwaitChange { .. })) => tokio::select! {
                reply = answer(request, session) => reply,
                left = reader.next::<()>() => return left.map(drop),
            },
            Ok(Some(request)) => answer(request, session).await,
            Ok(None) => return Ok(()),
            Err(error) => return refuse(&mut writer, error).await,
        };
        writer.message(&reply).await?;
    }
}

async fn answer(request: Control, session: &Session) -> Result<Value> {
    match request {
        Control::Resize { size } => session.resize(size)?,
        Control::SetPalette { palette } => {
            let effects = session.terminal.borrow_mut().set_palette(palette);
            session.spread(effects);
        }
        Control::Capture { scrollback } => {
            return Ok(session.terminal.borrow().text(scrollback).into());
        }
        Control::Save => session.saver.save(&session.terminal).await?,
        Control::Stop { spare } => session.request_stop(spare),
        Control::Answer { entry, reply } => session.hooks.answer(entry, reply)?,
        Control::Submit(submission) => {
            let submitted = session.submitter.submit(session, submission).await?;
            return serde_json::to_value(submitted).map_err(Error::protocol);
        }
        Control::Tell { message } => {
            session.wire.for_messages()?.send(&ToProgram::Tell { message }).await?
        }
        Control::AwaitChange { after } => session.wire.for_messages()?.changed(after).await,
        Control::StopWatching => session.screen.stop(),
        Control::Press { unless_touched: true, .. } if session.is_touched.get() => {}
        Control::Press { keys, .. } => {
            session.is_touched.set(false);
            session.press(keys.as_bytes()).await?;
        }
    }
    Ok(Value::Null)
}

async fn refuse(writer: &mut FrameWriter, error: Error) -> Result<()> {
    writer.message(&Err::<(), _>(&error)).await?;
    Err(error)
}
