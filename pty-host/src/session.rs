//! What the host's tasks share, and the path of output from the PTY to everyone who wants it.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use berth_protocol::frame::CHUNK;
use berth_protocol::host::{Event, Started, View};
use berth_protocol::{Result, Size};
use berth_terminal::{Effects, Terminal};
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

use crate::activity::Activity;
use crate::hooks::Hooks;
use crate::input::Input;
use crate::journal::Journal;
use crate::loans::Loans;
use crate::log;
use crate::pace::Pace;
use crate::pty::{self, Pty};
use crate::saver::Saver;
use crate::screen_watch::Watcher;
use crate::submit::Submitter;
use crate::typing::Typing;
use crate::viewers::Viewers;
use crate::wire::Wire;

/// After the exit, output is read until it ends, pauses for this long, or reaches the limit. The
/// end alone would not do: it never comes while some child holds the terminal.
const DRAIN_PAUSE: Duration = Duration::from_millis(100);
const DRAIN_LIMIT: Duration = Duration::from_millis(500);

pub struct Session {
    pub started: Started,
    pub wire: Wire,
    pub terminal: RefCell<Terminal>,
    pub input: Input,
    pub viewers: Viewers,
    pub loans: Loans,
    pub hooks: Hooks,
    pub typing: RefCell<Typing>,
    pub submitter: Submitter,
    pub activity: Activity,
    pub screen: Watcher,
    /// The user has pressed a key since the core last did.
    pub is_touched: Cell<bool>,
    /// The system has asked the host to quit, as at a logout or a reboot.
    pub is_quitting: Cell<bool>,
    /// The job that made the last report, if that was not the program itself.
    pub reporter: Cell<Option<u32>>,
    pub journal: Journal,
    pub saver: Saver,
    /// The patterns of the launch.
    pub spare: Vec<String>,
    /// Set, to the patterns of what to spare, once a stop has been asked for.
    pub stop: watch::Sender<Option<Vec<String>>>,
}

impl Session {
    /// Reads whatever the program writes, whoever is or is not watching. Cancel-safe.
    pub async fn read_output(&self) {
        let mut buffer = Vec::with_capacity(CHUNK);
        let mut pace = Pace::new();
        while self.read_once(&mut buffer).await {
            pace.after_reading(buffer.len()).await;
        }
    }

    /// Reads what an exited program has left behind.
    pub async fn drain_output(&self) {
        self.wire.terminal().inspect(|pty| pty.expect_end_of_output());
        let (mut buffer, limit) = (Vec::with_capacity(CHUNK), Instant::now() + DRAIN_LIMIT);
        while timeout(DRAIN_PAUSE, self.read_once(&mut buffer)).await == Ok(true)
            && Instant::now() < limit
        {}
    }

    /// False at the end of the output.
    async fn read_once(&self, buffer: &mut Vec<u8>) -> bool {
        buffer.clear();
        log::failure(self.wire.read(buffer).await);
        let effects = self.terminal.borrow_mut().feed(buffer);
        if self.reporter.get().is_some_and(pty::has_job_ended) {
            self.reporter.set(None);
            self.journal.append(Event::ReporterGone);
        }
        self.spread(effects);
        self.activity.note_output();
        self.screen.note_output();
        self.submitter.check_line(self);
        !buffer.is_empty()
    }

    /// The user's input. `accepted` counts what was taken, also when the rest is refused.
    pub async fn take_keys(&self, keys: &[u8], accepted: &mut u64) -> Result<()> {
        let pty = self.wire.for_keys()?;
        if self.typing.borrow_mut().note(keys, self.journal.last_number()) {
            self.activity.note_key();
            self.is_touched.set(true);
            self.submitter.disturb(None);
            self.hooks.leave_all_to_terminal();
            self.submitter.check_line(self);
        }
        self.input.take(keys, pty, accepted).await
    }

    pub async fn press(&self, keys: &[u8]) -> Result<()> {
        self.input.take(keys, self.wire.for_keys()?, &mut 0).await
    }

    pub fn spread(&self, effects: Effects) {
        self.input.reply(effects.replies.as_bytes());
        match (effects.diverged, &*effects.shown) {
            (true, _) => self.viewers.leave_behind(),
            (false, "") => {}
            (false, shown) => self.viewers.show(shown.as_bytes()),
        }
        if effects.diverged || !effects.shown.is_empty() {
            self.saver.note_change();
        }
        effects.events.into_iter().for_each(|event| self.record(event));
    }

    fn record(&self, event: Event) {
        match &event {
            Event::Bell if self.activity.follows_key() => return,
            Event::Report { text, .. } => {
                self.submitter.disturb(Some(text));
                let job = self.wire.terminal().and_then(Pty::foreground_job);
                self.reporter.set(job.filter(|&job| job != self.started.pid));
            }
            _ => {}
        }
        self.journal.append(event);
    }

    pub fn resize(&self, size: Size) -> Result<()> {
        if size.checked()? != self.terminal.borrow().size() {
            self.wire.terminal().map_or(Ok(()), |pty| pty.resize(size))?;
            self.terminal.borrow_mut().resize(size);
            self.saver.note_change();
            self.viewers.tell(&View::Resized { size });
            self.viewers.resync_soon();
        }
        Ok(())
    }

    pub fn request_stop(&self, spare: Option<Vec<String>>) {
        self.stop.send_replace(spare.or_else(|| Some(self.spare.clone())));
    }
}
