//! A session from its launch to the host's exit.
//!
//! The host stays for as long as any process of the session runs, since only it can still find
//! them all. When none does, it exits, so an ended session costs no memory.

use std::cell::RefCell;
use std::future::pending;
use std::rc::Rc;
use std::time::Duration;

use berth_process::tree::{Spare, Tree};
use berth_process::{LaunchError, check_folder};
use berth_protocol::host::{Event, Exit, Launch, Started};
use berth_protocol::{Outcome, Result, StopReport};
use berth_terminal::Terminal;
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_local};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::task::TaskTracker;

use crate::door::Door;
use crate::journal::Journal;
use crate::pipes::Pipes;
use crate::pty::{MendRequests, Program, Pty, asked_to_quit};
use crate::saver::Saver;
use crate::screen_watch::Watcher;
use crate::session::Session;
use crate::wire::Wire;
use crate::{connections, log};

/// How often to look for an exited program's descendants, where the system does not tell.
pub const LINGER_CHECK: Duration = Duration::from_secs(5);
/// For viewers and the core to hear of the end. One that misses it reads the files instead.
const FAREWELL: Duration = Duration::from_millis(250);
/// For the exit status to arrive once the process is gone.
const STATUS_WAIT: Duration = Duration::from_secs(1);

pub struct Host {
    session: Rc<Session>,
    program: Program,
    tree: Tree,
    deadline: Option<Instant>,
    accepting: JoinHandle<()>,
    reading: JoinHandle<()>,
    /// To the messages of a program on pipes.
    hearing: JoinHandle<()>,
    listening: TaskTracker,
    door: Rc<Door>,
}

/// Why the tree is to be ended.
struct Stop {
    spare: Vec<String>,
    timed_out: bool,
}

impl Host {
    /// All that can fail comes before the program starts.
    pub fn start(launch: Launch) -> Result<Self> {
        check_folder(&launch.cwd)?;
        let folder = launch.folder.clone();
        let door = Rc::new(Door::new(folder.clone()));
        let listener = door.open()?;
        let mending = MendRequests::new()
            .map_err(|cause| LaunchError::Spawn { program: launch.program.clone(), cause })?;
        let journal = Journal::create(folder.journal())?;
        // Before the tree, so that on Windows the console's own process is no member of it.
        let size = launch.size.checked()?;
        let pty = (!launch.on_pipes).then(|| Pty::open(size)).transpose()?;
        let mut tree = Tree::below_this_process()
            .map_err(|cause| LaunchError::Spawn { program: launch.program.clone(), cause })?;
        let (wire, program) = spawn(pty, &launch)?;
        tree.set_program(program.pid);

        let session = Rc::new(Session {
            started: Started { pid: program.pid, host_pid: std::process::id() },
            wire,
            terminal: RefCell::new(Terminal::new(launch.size, launch.palette)),
            input: Default::default(),
            viewers: Default::default(),
            loans: Default::default(),
            hooks: Default::default(),
            typing: Default::default(),
            submitter: Default::default(),
            activity: Default::default(),
            screen: Watcher::new(launch.watch),
            reporter: Default::default(),
            is_touched: Default::default(),
            is_quitting: Default::default(),
            journal,
            saver: Saver::new(folder.output()),
            spare: launch.spare,
            stop: watch::Sender::new(None),
        });
        log::failure(door.write_record(session.started));
        start_background_tasks(&session);
        let listening = TaskTracker::new();
        Ok(Self {
            accepting: spawn_local(connections::accept(
                listener,
                (door.clone(), mending),
                session.clone(),
                listening.clone(),
            )),
            reading: start_reading(&session),
            hearing: start_hearing(&session),
            deadline: launch
                .timeout_ms
                .and_then(|ms| Instant::now().checked_add(Duration::from_millis(ms))),
            session,
            program,
            tree,
            listening,
            door,
        })
    }

    pub fn started(&self) -> Started {
        self.session.started
    }

    pub fn request_stop(&self) {
        self.session.request_stop(None);
    }

    pub async fn live(mut self) {
        let stop = tokio::select! {
            biased;
            () = self.program_exits() => None,
            stop = self.stop_is_due() => Some(stop),
        };
        let report = match stop {
            Some(stop) => self.stop_running_program(&stop).await,
            None if self.session.wire.pipes().is_some() => self.end_with_program().await,
            None => self.outlast_program().await,
        };
        self.session.journal.append(Event::Closed { report });
        self.stop_accepting().await;
        self.listening.close();
        if timeout(FAREWELL, self.listening.wait()).await.is_err() {
            log::line("a viewer was too slow to see the end");
        }
        self.door.unlock();
    }

    async fn stop_running_program(&mut self, stop: &Stop) -> StopReport {
        let report = self.stop_tree(stop).await;
        log::failure(timeout(STATUS_WAIT, self.program_exits()).await);
        self.finish_output().await;
        self.record_exit(Exit {
            outcome: self.outcome(stop.timed_out),
            stopped: !stop.timed_out,
            lingering: false,
        });
        report
    }

    /// An agent that nobody can hear any more must not work on.
    async fn end_with_program(&mut self) -> StopReport {
        let stop = Stop { spare: self.session.spare.clone(), timed_out: false };
        self.finish_output().await;
        let lingering = !self.tree.is_empty();
        self.record_exit(Exit { outcome: self.outcome(false), stopped: false, lingering });
        self.stop_tree(&stop).await
    }

    async fn outlast_program(&mut self) -> StopReport {
        self.finish_output().await;
        let lingering = !self.tree.is_empty();
        self.record_exit(Exit { outcome: self.outcome(false), stopped: false, lingering });
        if !lingering {
            return StopReport::default();
        }
        self.reading = start_reading(&self.session);
        let report = loop {
            tokio::select! {
                stop = self.stop_is_due() => break self.stop_tree(&stop).await,
                () = self.program.descendants_may_have_ended() => if self.tree.is_empty() {
                    break StopReport::default();
                },
            }
        };
        self.finish_output().await;
        report
    }

    async fn program_exits(&self) {
        log::failure(self.program.status.clone().wait_for(Option::is_some).await);
    }

    async fn stop_is_due(&self) -> Stop {
        let mut requests = self.session.stop.subscribe();
        let deadline = async {
            match self.deadline {
                Some(deadline) => sleep_until(deadline).await,
                None => pending().await,
            }
        };
        tokio::select! {
            Ok(spare) = requests.wait_for(Option::is_some) => {
                Stop { spare: spare.clone().unwrap_or_default(), timed_out: false }
            }
            () = deadline => Stop { spare: self.session.spare.clone(), timed_out: true },
        }
    }

    /// The doors close before any signal goes out, so nothing new reaches a dying program. Its
    /// output is still read, or it could block on its last words.
    async fn stop_tree(&mut self, stop: &Stop) -> StopReport {
        self.stop_accepting().await;
        self.session.input.close();
        self.tree.stop(&Spare::new(&stop.spare)).await
    }

    async fn stop_accepting(&mut self) {
        end_task(&mut self.accepting).await;
    }

    async fn finish_output(&mut self) {
        self.session.input.close();
        if !self.hearing.is_finished() {
            log::failure(timeout(STATUS_WAIT, &mut self.hearing).await);
        }
        end_task(&mut self.reading).await;
        self.session.drain_output().await;
        self.session.saver.save_at_exit(&self.session.terminal).await;
    }

    fn outcome(&self, timed_out: bool) -> Outcome {
        let unknown = Outcome { timed_out, ..Outcome::default() };
        self.program.status.borrow().map_or(unknown, |status| Outcome::of(status, timed_out))
    }

    fn record_exit(&self, mut exit: Exit) {
        // A system that shuts down signals every process at once, so the program may go first.
        exit.stopped |= self.session.is_quitting.get();
        let effects = self.session.terminal.borrow_mut().release_modes();
        self.session.spread(effects);
        self.session.viewers.end();
        self.session.journal.append(Event::Exited(exit));
    }
}

fn spawn(pty: Option<Pty>, launch: &Launch) -> Result<(Wire, Program)> {
    match pty {
        Some(pty) => pty.spawn(launch).map(|program| (Wire::Terminal(pty), program)),
        None => Pipes::spawn(launch).map(|(pipes, program)| (Wire::Pipes(pipes.into()), program)),
    }
}

/// These end with the process.
fn start_background_tasks(session: &Rc<Session>) {
    let [writing, saving, reporting, watching, quitting] = [(); 5].map(|()| session.clone());
    spawn_local(async move { watching.screen.keep_reporting(&watching).await });
    spawn_local(async move { reporting.activity.keep_reporting(&reporting.journal).await });
    spawn_local(async move { saving.saver.keep_saving(&saving.terminal).await });
    spawn_local(async move {
        if let Some(pty) = writing.wire.terminal() {
            writing.input.write_to(pty).await
        }
    });
    spawn_local(async move {
        log::failure(asked_to_quit().await.map(|()| {
            quitting.is_quitting.set(true);
            quitting.request_stop(None);
        }));
    });
}

fn start_reading(session: &Rc<Session>) -> JoinHandle<()> {
    let session = session.clone();
    spawn_local(async move { session.read_output().await })
}

fn start_hearing(session: &Rc<Session>) -> JoinHandle<()> {
    let session = session.clone();
    spawn_local(async move {
        if let Some(pipes) = session.wire.pipes() {
            pipes.listen(&session).await
        }
    })
}

async fn end_task(task: &mut JoinHandle<()>) {
    if !task.is_finished() {
        task.abort();
        if let Err(failure) = task.await
            && failure.is_panic()
        {
            log::line(failure);
        }
    }
}
