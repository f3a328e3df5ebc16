//! Those who watch the session. Each gets a snapshot and then live output. One that falls behind
//! loses what was queued for it and gets a new snapshot, so none can slow the program down.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::Duration;

use berth_protocol::Result;
use berth_protocol::frame::{Connection, FrameWriter};
use berth_protocol::host::View;
use berth_terminal::Terminal;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

/// The most that waits for one viewer: about the size of a snapshot.
const MAX_BACKLOG: usize = 1 << 20;
/// A snapshot waits this long, so that a flood or a run of resizes costs a few each second.
const RESYNC_DELAY: Duration = Duration::from_millis(150);

enum Piece {
    Output(String),
    Message(View),
}

#[derive(Default)]
struct Backlog {
    pieces: VecDeque<Piece>,
    bytes: usize,
    /// Something was dropped, so nothing more is of use until the snapshot.
    behind: bool,
    resync_at: Option<Instant>,
}

impl Backlog {
    /// Whether there is room for this many more bytes. If not, the viewer has fallen behind.
    fn make_room(&mut self, bytes: usize) -> bool {
        self.bytes += bytes;
        if !self.behind && self.bytes > MAX_BACKLOG {
            *self = Self {
                behind: true,
                resync_at: Some(Instant::now() + RESYNC_DELAY),
                ..Self::default()
            };
        }
        !self.behind
    }

    fn pop(&mut self) -> Option<Piece> {
        let piece = self.pieces.pop_front()?;
        self.bytes -= match &piece {
            Piece::Output(output) => output.len(),
            Piece::Message(_) => size_of::<Piece>(),
        };
        Some(piece)
    }
}

#[derive(Default)]
struct Viewer {
    backlog: RefCell<Backlog>,
    changed: Notify,
}

#[derive(Default)]
pub struct Viewers {
    /// One for each output connection, pruned as they go.
    all: RefCell<Vec<Weak<Viewer>>>,
    ended: Cell<bool>,
}

impl Viewers {
    pub fn show(&self, output: &str) {
        if output.is_empty() || self.ended.get() {
            return;
        }
        self.each(|backlog| {
            if backlog.make_room(output.len()) {
                match backlog.pieces.back_mut() {
                    Some(Piece::Output(waiting)) => waiting.push_str(output),
                    _ => backlog.pieces.push_back(Piece::Output(output.to_owned())),
                }
            }
        });
    }

    pub fn tell(&self, message: &View) {
        self.each(|backlog| {
            if backlog.make_room(size_of::<Piece>()) {
                backlog.pieces.push_back(Piece::Message(message.clone()));
            }
        });
    }

    pub fn resync_soon(&self) {
        self.each(|backlog| backlog.resync_at = Some(Instant::now() + RESYNC_DELAY));
    }

    pub fn end(&self) {
        self.ended.set(true);
        self.each(|backlog| backlog.resync_at = backlog.resync_at.map(|_| Instant::now()));
    }

    fn each(&self, change: impl Fn(&mut Backlog)) {
        self.all.borrow_mut().retain(|viewer| {
            let Some(viewer) = viewer.upgrade() else { return false };
            change(&mut viewer.backlog.borrow_mut());
            viewer.changed.notify_one();
            true
        });
    }

    pub async fn serve(
        &self,
        Connection { mut reader, mut writer }: Connection,
        terminal: &RefCell<Terminal>,
        repeat_history: bool,
    ) -> Result<()> {
        let viewer = Rc::new(Viewer::default());
        self.all.borrow_mut().retain(|viewer| viewer.strong_count() > 0);
        self.all.borrow_mut().push(Rc::downgrade(&viewer));
        let send = async {
            send_snapshot(&viewer, terminal, true, &mut writer).await?;
            while self.send_until_resync(&viewer, &mut writer).await? {
                send_snapshot(&viewer, terminal, repeat_history, &mut writer).await?;
            }
            writer.message(&View::Ended).await
        };
        tokio::select! {
            sent = send => sent,
            // A viewer says nothing, so this is its hanging up.
            left = reader.next::<()>() => left.map(drop),
        }
    }

    /// True when a snapshot is due, and false when the viewer has seen the end.
    async fn send_until_resync(&self, viewer: &Viewer, writer: &mut FrameWriter) -> Result<bool> {
        loop {
            let resync_at = viewer.backlog.borrow().resync_at;
            if resync_at.is_some_and(|due| due <= Instant::now()) {
                return Ok(true);
            }
            let piece = viewer.backlog.borrow_mut().pop();
            match (piece, resync_at) {
                (Some(Piece::Output(output)), _) => writer.bytes(output.as_bytes()).await?,
                (Some(Piece::Message(message)), _) => writer.message(&message).await?,
                (None, None) if self.ended.get() => return Ok(false),
                (None, None) => viewer.changed.notified().await,
                (None, Some(due)) => tokio::select! {
                    () = viewer.changed.notified() => {}
                    () = sleep_until(due) => {}
                },
            }
        }
    }
}

async fn send_snapshot(
    viewer: &Viewer,
    terminal: &RefCell<Terminal>,
    scrollback: bool,
    writer: &mut FrameWriter,
) -> Result<()> {
    // No await parts these two lines, so the backlog starts exactly where the snapshot ends.
    let (size, snapshot) = (terminal.borrow().size(), terminal.borrow().snapshot(scrollback));
    viewer.backlog.take();
    writer.message(&View::Snapshot { size, scrollback }).await?;
    writer.bytes(snapshot.as_bytes()).await?;
    writer.message(&View::Live).await
}
