//! Those who watch the session. Each gets a snapshot and then live output. One that falls behind
//! loses what was queued for it and gets a new snapshot, so none can slow the program down.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use berth_protocol::Result;
use berth_protocol::frame::{Connection, FrameReader, FrameWriter};
use berth_protocol::host::{View, ViewRequest, Viewer};
use berth_terminal::Terminal;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use crate::backlog::{Backlog, Step};

struct Watcher {
    backlog: RefCell<Backlog>,
    changed: Notify,
}

impl Watcher {
    fn change(&self, change: impl FnOnce(&mut Backlog)) {
        change(&mut self.backlog.borrow_mut());
        self.changed.notify_one();
    }
}

#[derive(Default)]
pub struct Viewers {
    /// One for each output connection, pruned as they go.
    all: RefCell<Vec<Weak<Watcher>>>,
    ended: Cell<bool>,
}

impl Viewers {
    pub fn show(&self, output: &str) {
        if !self.ended.get() {
            self.each(|backlog| backlog.add_output(output, Instant::now()));
        }
    }

    pub fn tell(&self, message: &View) {
        self.each(|backlog| backlog.add_message(message.clone(), Instant::now()));
    }

    pub fn resync_soon(&self) {
        self.each(|backlog| backlog.resync_soon(Instant::now()));
    }

    pub fn leave_behind(&self) {
        self.each(|backlog| backlog.fall_behind(Instant::now()));
    }

    pub fn end(&self) {
        self.ended.set(true);
        self.each(|_| {});
    }

    fn each(&self, change: impl Fn(&mut Backlog)) {
        let is_there =
            |watcher: &Weak<Watcher>| watcher.upgrade().map(|w| w.change(&change)).is_some();
        self.all.borrow_mut().retain(is_there);
    }

    pub async fn serve(
        &self,
        Connection { reader, writer }: Connection,
        terminal: &RefCell<Terminal>,
        viewer: Viewer,
    ) -> Result<()> {
        let backlog = RefCell::new(Backlog::new(viewer, Instant::now()));
        let watcher = Rc::new(Watcher { backlog, changed: Notify::new() });
        self.all.borrow_mut().retain(|watcher| watcher.strong_count() > 0);
        self.all.borrow_mut().push(Rc::downgrade(&watcher));
        tokio::select! {
            sent = self.send(&watcher, terminal, writer) => sent,
            left = listen(&watcher, reader) => left,
        }
    }

    async fn send(
        &self,
        watcher: &Watcher,
        terminal: &RefCell<Terminal>,
        mut writer: FrameWriter,
    ) -> Result<()> {
        loop {
            let step = watcher.backlog.borrow_mut().next(Instant::now(), self.ended.get());
            match step {
                Step::Output(output) => writer.bytes(output.as_bytes()).await?,
                Step::Message(message) => writer.message(&message).await?,
                // Nothing has been awaited since, so the backlog starts exactly where this ends.
                Step::Snapshot { scrollback } => {
                    let size = terminal.borrow().size();
                    let snapshot = terminal.borrow().snapshot(scrollback);
                    watcher.backlog.borrow_mut().count_snapshot(snapshot.len());
                    writer.message(&View::Snapshot { size, scrollback }).await?;
                    writer.bytes(snapshot.as_bytes()).await?;
                    writer.message(&View::Live).await?;
                }
                Step::Wait(None) => watcher.changed.notified().await,
                Step::Wait(Some(due)) => tokio::select! {
                    () = watcher.changed.notified() => {}
                    () = sleep_until(due) => {}
                },
                Step::End => return writer.message(&View::Ended).await,
            }
        }
    }
}

/// Returns when the viewer hangs up.
async fn listen(watcher: &Watcher, mut reader: FrameReader) -> Result<()> {
    while let Some(request) = reader.message().await? {
        watcher.change(|backlog| match request {
            ViewRequest::Parsed { bytes } => backlog.count_parsed(bytes),
            ViewRequest::Scrollback => backlog.ask_for_scrollback(Instant::now()),
            ViewRequest::Unknown => {}
        });
    }
    Ok(())
}
