//! Those who watch the session. Each gets a snapshot and then live output. One that falls behind
//! loses what was queued for it and gets a new snapshot, so none can slow the program down.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use berth_protocol::frame::{Connection, FrameReader, FrameWriter};
use berth_protocol::host::{View, ViewRequest, Viewer};
use berth_protocol::{Result, loan};
use berth_terminal::Terminal;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use crate::backlog::{Backlog, Step};
use crate::loans::Loans;
use crate::pty::Borrowed;
use crate::session::Session;

/// An echo fits. A flood goes through the relay, in fewer and larger writes.
const MAX_DIRECT: usize = 2048;

struct Watcher {
    backlog: RefCell<Backlog>,
    changed: Notify,
    /// The terminal that a relay has lent, and how many bytes the relay has written to it.
    lent: RefCell<(Weak<Borrowed>, u64)>,
}

impl Watcher {
    fn change(&self, change: impl FnOnce(&mut Backlog)) {
        change(&mut self.backlog.borrow_mut());
        self.changed.notify_one();
    }

    fn show(&self, output: &[u8]) {
        let rest = &output[self.write_directly(output)..];
        if !rest.is_empty() {
            self.change(|backlog| backlog.add_output(rest, Instant::now()));
        }
    }

    /// Returns how much a lent terminal took. It is offered nothing that would overtake the relay.
    fn write_directly(&self, output: &[u8]) -> usize {
        let (terminal, written) = &*self.lent.borrow();
        let Some(terminal) = terminal.upgrade() else { return 0 };
        let may_pass = output.len() <= MAX_DIRECT
            && self.backlog.borrow().is_done_after(*written)
            && !loan::concerns_lender(output);
        if may_pass { terminal.try_write(output) } else { 0 }
    }
}

#[derive(Default)]
pub struct Viewers {
    /// One for each output connection, pruned as they go.
    all: RefCell<Vec<Weak<Watcher>>>,
    ended: Cell<bool>,
}

impl Viewers {
    pub fn show(&self, output: &[u8]) {
        if !self.ended.get() {
            self.each_watcher(|watcher| watcher.show(output));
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
        self.each_watcher(|watcher| watcher.change(&change));
    }

    fn each_watcher(&self, visit: impl Fn(&Watcher)) {
        let is_there = |watcher: &Weak<Watcher>| watcher.upgrade().map(|w| visit(&w)).is_some();
        self.all.borrow_mut().retain(is_there);
    }

    pub async fn serve(
        &self,
        Connection { reader, writer }: Connection,
        session: &Session,
        viewer: Viewer,
    ) -> Result<()> {
        let backlog = RefCell::new(Backlog::new(viewer, Instant::now()));
        let watcher =
            Rc::new(Watcher { backlog, changed: Notify::new(), lent: RefCell::default() });
        self.all.borrow_mut().retain(|watcher| watcher.strong_count() > 0);
        self.all.borrow_mut().push(Rc::downgrade(&watcher));
        tokio::select! {
            sent = self.send(&watcher, &session.terminal, writer) => sent,
            left = listen(&watcher, &session.loans, reader) => left,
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
                Step::Output(output) => writer.bytes(&output).await?,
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
async fn listen(watcher: &Watcher, loans: &Loans, mut reader: FrameReader) -> Result<()> {
    while let Some(request) = reader.message().await? {
        match request {
            ViewRequest::Parsed { bytes } => watcher.change(|backlog| backlog.count_parsed(bytes)),
            ViewRequest::Scrollback => {
                watcher.change(|backlog| backlog.ask_for_scrollback(Instant::now()));
            }
            ViewRequest::Written { bytes, terminal } => {
                *watcher.lent.borrow_mut() = (loans.find(terminal), bytes);
            }
            ViewRequest::Unknown => {}
        }
    }
    Ok(())
}
