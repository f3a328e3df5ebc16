//! One thread takes every event in turn. Others only read and write pipes.
//!
//! ACP's crate gives the messages. Its connection is not used, since that queues without bound, and
//! an agent that floods must be made to wait.

mod agent;
mod controls;
mod host;
mod mentions;
mod metering;
mod opening;
mod permissions;
mod spending;
mod turn;
mod updates;

use std::collections::VecDeque;
use std::process::ExitStatus;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use berth_protocol::api::NoticeLevel;
use berth_protocol::pipes::ToProgram;
use berth_protocol::{Error, Home, Outcome, Result};

use self::agent::{Agent, Line};
use self::host::Host;
use crate::record::Record;
use crate::store::Writer;
use crate::{CHARTER_VARIABLE, Charter, Note, Order};

/// From a change to its being saved, which is when the window can show it.
const SAVE_DELAY: Duration = Duration::from_millis(25);
const SAVE_AT_ONCE: usize = 4 << 20;
const SAVE_RETRY: Duration = Duration::from_secs(2);
/// From the agent's exit to the end of its output, which a child of its may hold open.
const LAST_WORDS: Duration = Duration::from_millis(300);
/// And from the end of its output to its exit.
const SILENCE_LIMIT: Duration = Duration::from_secs(5);

enum Event {
    Agent(Line),
    AgentSilent,
    Exited(Option<ExitStatus>),
    Host(ToProgram),
    HostGone,
}

struct Bridge {
    charter: Charter,
    home: Home,
    agent: Agent,
    host: Host,
    record: Record,
    opening: opening::Opening,
    controls: controls::Offered,
    meter: metering::Meter,
    turn: Option<turn::Turn>,
    /// The core sends one at a time, so there are hardly ever two.
    prompts: VecDeque<String>,
    asks: permissions::Asks,
    purse: spending::Purse,
    save_at: Option<Instant>,
    is_disk_refusing: bool,
    progress: turn::Progress,
    /// How the agent has ended, and until when its output is still read.
    exit: Option<(Option<ExitStatus>, Instant)>,
    /// When it closed its output.
    silent_since: Option<Instant>,
    /// The bridge is leaving, for a reason that it has given.
    has_given_up: bool,
}

/// Ends as the agent has, and returns only if that could not be started.
pub fn run(command: &[String]) -> Result<std::convert::Infallible> {
    let charter = std::env::var(CHARTER_VARIABLE).map_err(Error::protocol)?;
    let charter: Charter = serde_json::from_str(&charter).map_err(Error::protocol)?;
    // Nothing is queued, so whoever writes too fast waits.
    let (sender, events) = sync_channel(0);
    let mut host = Host::listen(sender.clone());
    let start = || {
        let earlier = charter.reopens.as_ref().map(|it| it.from.conversation());
        let store =
            Writer::create(&charter.folder.conversation(), earlier.as_deref(), charter.most_bytes)?;
        Ok::<_, Error>((Home::from_env()?, Record::new(store), Agent::start(command, sender)?))
    };
    let (home, record, agent) =
        start().inspect_err(|error| host.note(&Note::Unready { why: error.to_string() }))?;
    let mut bridge = Bridge::new(charter, home, agent, host, record);
    bridge.save();
    bridge.initialize();
    agent::exit_as(bridge.serve(&events))
}

impl Bridge {
    fn new(charter: Charter, home: Home, agent: Agent, host: Host, record: Record) -> Self {
        Self {
            charter,
            home,
            agent,
            host,
            record,
            opening: Default::default(),
            controls: Default::default(),
            meter: Default::default(),
            turn: None,
            prompts: VecDeque::new(),
            asks: Default::default(),
            purse: Default::default(),
            save_at: None,
            is_disk_refusing: false,
            progress: Default::default(),
            exit: None,
            silent_since: None,
            has_given_up: false,
        }
    }

    fn serve(mut self, events: &Receiver<Event>) -> Option<ExitStatus> {
        loop {
            let event = match self.next_deadline() {
                Some(at) => events.recv_timeout(at.saturating_duration_since(Instant::now())).ok(),
                None => events.recv().ok(),
            };
            event.into_iter().for_each(|event| self.take(event));
            self.meet_deadlines();
            if let Some((status, until)) = self.exit
                && (self.silent_since.is_some() || until <= Instant::now())
            {
                return self.finish(status);
            }
        }
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Agent(line) => self.take_line(line),
            Event::AgentSilent => self.silent_since = Some(Instant::now()),
            Event::Exited(status) => self.exit = Some((status, Instant::now() + LAST_WORDS)),
            Event::Host(ToProgram::Submit { text }) => self.prompts.push_back(text),
            Event::Host(ToProgram::Answer { id, reply }) => {
                self.release_prompt(id);
                self.answer_spending(id, &reply);
                self.answer(id, &reply);
            }
            Event::Host(ToProgram::Tell { message }) => match serde_json::from_value(message) {
                Ok(Order::Cancel) => self.cancel(),
                Ok(Order::Choose { picker, value }) => self.choose_or_say(&picker, &value),
                Ok(Order::Verdict { end }) => self.record.correct_end(end),
                Err(_) => self.notice(NoticeLevel::Warning, "Restart this session for that", None),
            },
            Event::HostGone => self.give_up("Its host was lost", None),
        }
        self.begin_next_turn();
    }

    fn next_deadline(&self) -> Option<Instant> {
        let exit = self.exit.map(|(_, until)| until);
        let cancel = self.turn.as_ref().and_then(|turn| turn.must_end_by);
        let silence = self.silent_since.map(|since| since + SILENCE_LIMIT);
        [self.save_at, exit, cancel, silence, self.progress.due, self.opening.overdue_at]
            .into_iter()
            .flatten()
            .min()
    }

    fn meet_deadlines(&mut self) {
        let now = Instant::now();
        let is_due = |deadline: Option<Instant>| deadline.is_some_and(|at| at <= now);
        if is_due(self.opening.overdue_at) {
            self.note_overdue();
        }
        if is_due(self.turn.as_ref().and_then(|turn| turn.must_end_by)) {
            self.enforce_cancel();
        }
        if is_due(self.silent_since.map(|since| since + SILENCE_LIMIT)) && self.exit.is_none() {
            self.give_up("The agent closed its output, so it was ended", None);
        }
        if is_due(self.progress.due) {
            self.report_progress();
        }
        let is_large = self.record.store.unsaved_bytes() > SAVE_AT_ONCE && !self.is_disk_refusing;
        if is_due(self.save_at) || is_large {
            self.save();
        } else if self.record.store.has_changes() {
            self.save_at.get_or_insert(now + SAVE_DELAY);
        }
    }

    fn save(&mut self) {
        let saved = self.record.store.save();
        self.save_at = saved.is_err().then(|| Instant::now() + SAVE_RETRY);
        let was_refusing = std::mem::replace(&mut self.is_disk_refusing, saved.is_err());
        match saved {
            Ok(revision) => self.host.announce(revision),
            Err(_) if was_refusing => {}
            Err(error) => {
                self.notice(NoticeLevel::Warning, "Saving was held up", Some(&error.message))
            }
        }
    }

    fn notice(&mut self, level: NoticeLevel, title: &str, text: Option<&str>) {
        self.host
            .show_line(&format!("[{title}]{}", text.map_or(String::new(), |it| format!(" {it}"))));
        self.record.notice(level, title, text);
    }

    /// Once the bridge has gone, its host ends the agent.
    fn give_up(&mut self, title: &str, text: Option<&str>) {
        self.notice(NoticeLevel::Error, title, text);
        (self.has_given_up, self.exit) = (true, Some((None, Instant::now())));
    }

    fn finish(mut self, status: Option<ExitStatus>) -> Option<ExitStatus> {
        let outcome = status.map(|status| Outcome::of(status, false)).unwrap_or_default();
        let errors = Some(self.agent.last_errors()).filter(|it| !it.trim().is_empty());
        if !self.has_given_up {
            let is_fine = outcome.succeeded() && self.turn.is_none() && self.opening.is_ready;
            let level = if is_fine { NoticeLevel::Info } else { NoticeLevel::Error };
            self.record.notice(level, &format!("The agent {outcome}"), errors.as_deref());
            if let Some(why) = errors.filter(|_| !self.opening.is_ready) {
                self.host.note(&Note::Unready { why });
            }
        }
        self.record.abandon_tools();
        self.save();
        status
    }
}
