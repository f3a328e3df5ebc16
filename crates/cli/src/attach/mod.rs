//! Showing a session in the terminal that `berth` runs in.

mod keys;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod screen;

use std::future::pending;
use std::io::{self, IsTerminal};

use berth_client::{Client, Loan, Output};
use berth_protocol::api::{ResizeSession, Session, WaitForSession};
use berth_protocol::frame::Frame;
use berth_protocol::host::{SESSION_VARIABLE, View, ViewRequest, Viewer};
use berth_protocol::loan::Identity;
use berth_protocol::{Error, ErrorKind, Result, Size};
use tokio::sync::Notify;

pub use self::keys::send_standard_input;
use self::screen::Screen;
use crate::print::{self, stream_error};

pub fn terminal_size() -> Option<Size> {
    let (cols, rows) = crossterm::terminal::size().ok().filter(|_| io::stdout().is_terminal())?;
    (cols > 0 && rows > 0).then(|| Size { cols, rows }.clamped())
}

/// Returns the session if it ended, and `None` if the user detached.
pub async fn attach(client: &Client, id: &str, follow_size: bool) -> Result<Option<Session>> {
    if std::env::var(SESSION_VARIABLE).is_ok_and(|own| own == id) {
        let message = "this terminal is that session, and would show itself without end";
        return Err(Error::new(ErrorKind::Conflict, message, "Attach from another terminal."));
    }
    let mut signals = os::Signals::listen().map_err(|cause| stream_error("input", cause))?;
    if follow_size {
        // Before the snapshot, so that it fits.
        resize(client, id).await?;
    }
    let mut screen = Screen::take_over()?;
    let device = os::device();
    let mut loan = match &device {
        Some(device) => Loan::offer(client.transport(), id, device).await,
        None => None,
    };
    let lent = loan.as_ref().and(device).map(|device| device.identity);
    let watch = async {
        tokio::try_join!(
            client.call(WaitForSession { session: id.to_owned() }),
            show(client, id, &mut screen, lent)
        )
    };
    let ended = tokio::select! {
        watched = watch => watched.map(|(session, ())| Some(session)),
        detached = type_until_detached(client, id, loan.as_mut()) => detached.map(|()| None),
        hung_up = until_hang_up(client, id, &mut signals, follow_size) => hung_up.map(|()| None),
    };
    if let Some(loan) = loan {
        loan.take_back().await;
    }
    drop(screen);
    if ended == Ok(None) {
        print::note(&format!("[detached; `berth attach {id}` returns to it]"));
    }
    ended
}

/// Passes standard input on without showing anything.
pub async fn feed_until_ended(client: &Client, id: &str) -> Result<Session> {
    tokio::select! {
        ended = client.call(WaitForSession { session: id.to_owned() }) => ended,
        refusal = feed(client, id) => Err(refusal),
    }
}

/// Signals are heard also while a resize waits for another machine.
async fn until_hang_up(
    client: &Client,
    id: &str,
    signals: &mut os::Signals,
    follow_size: bool,
) -> Result<()> {
    let resized = Notify::new();
    let listen = async {
        while signals.resized_before_hang_up().await {
            resized.notify_one();
        }
    };
    let follow = async {
        loop {
            resized.notified().await;
            resize(client, id).await?;
        }
    };
    tokio::select! {
        () = listen => Ok(()),
        failed = follow, if follow_size => failed,
    }
}

async fn resize(client: &Client, id: &str) -> Result<()> {
    while let Some(size) = terminal_size() {
        match client.call(ResizeSession { session: id.to_owned(), size }).await {
            Err(error) if error.kind == ErrorKind::Unreachable => {
                client.transport().reachable().await?
            }
            Err(error) if error.kind == ErrorKind::Ended => break,
            resized => return resized,
        }
    }
    Ok(())
}

async fn show(
    client: &Client,
    id: &str,
    screen: &mut Screen,
    lent: Option<Identity>,
) -> Result<()> {
    let mut output = Output::follow(client.transport(), id, Viewer::Relay).await;
    let (mut written, mut is_live) = (0, false);
    loop {
        match output.next().await? {
            Frame::Bytes(bytes) => {
                screen.write(&bytes)?;
                written += bytes.len() as u64;
            }
            Frame::Message(View::Snapshot { .. }) => {
                is_live = false;
                screen.clear()?;
            }
            Frame::Message(View::Live) => is_live = true,
            Frame::Message(View::Ended) => return Ok(()),
            Frame::Message(_) => {}
        }
        if let Some(terminal) = lent.filter(|_| is_live) {
            output.request(&ViewRequest::Written { bytes: written, terminal }).await;
        }
    }
}

/// Returns only when the user detaches, or input is refused while the program runs.
async fn type_until_detached(client: &Client, id: &str, loan: Option<&mut Loan>) -> Result<()> {
    let typed = match loan {
        Some(loan) => loan.detached().await,
        None if io::stdin().is_terminal() => keys::send_keys(client, id).await,
        None => Err(feed(client, id).await),
    };
    match typed {
        Err(error) if error.kind == ErrorKind::Ended => pending().await,
        typed => typed,
    }
}

/// Returns only if input is refused while the program runs.
async fn feed(client: &Client, id: &str) -> Error {
    match send_standard_input(client, id).await {
        Err(error) if error.kind != ErrorKind::Ended => client.cut_short(error),
        _ => pending().await,
    }
}
