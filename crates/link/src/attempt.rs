//! Connecting, again and again.

use std::convert::Infallible;
use std::io;
use std::time::Duration;

use berth_protocol::api::MachineState;
use berth_protocol::link::AGENT_VARIABLE;
use berth_protocol::{Backoff, clock};
use tokio::time::{Instant, sleep, timeout};

use crate::failure::Failure;
use crate::install::{self, Found};
use crate::mux::{End, Mux};
use crate::shell::Shell;
use crate::{Link, askpass, locked};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A connection that lasted this long was sound, so its end begins a new count.
const SOUND_AFTER: Duration = Duration::from_secs(10);
/// For each answer of the shell. The time that the user takes over a question is not counted.
const PATIENCE: Duration = Duration::from_secs(20);

/// `Ok` to begin again at once.
type Attempt = Result<(), Failure>;

impl Link {
    pub async fn keep_connecting(&self) {
        let mut backoff = Backoff::new(FIRST_PAUSE, LONGEST_PAUSE);
        let mut lost_at = None;
        while !self.stop.is_cancelled() {
            let mut connected_at = None;
            let Err(failure) = self.attempt(&mut connected_at).await else { continue };
            if connected_at.is_some_and(|at| at.elapsed() >= SOUND_AFTER) {
                backoff.reset();
            }
            lost_at = lost_at.filter(|_| connected_at.is_none());
            self.installs.fail(failure.error());
            let (state, pause) = match failure {
                Failure::Lasting(error) => (MachineState::Refused { error }, Duration::MAX),
                Failure::Passing(error) => {
                    let since = *lost_at.get_or_insert_with(clock::now);
                    (MachineState::Unreachable { error, since }, backoff.fail())
                }
            };
            self.set_state(state);
            self.stop.run_until_cancelled(timeout(pause, self.try_now.notified())).await;
        }
    }

    pub fn connect_now(&self) {
        let wake = match *self.state.borrow() {
            MachineState::Unreachable { .. } | MachineState::Refused { .. } => &self.try_now,
            MachineState::NeedsInstall { .. } => &self.look_again,
            _ => return,
        };
        self.set_state(MachineState::Connecting);
        wake.notify_one();
    }

    async fn attempt(&self, connected_at: &mut Option<Instant>) -> Attempt {
        let mut env = askpass::environment(&self.home, &self.folder);
        env.extend(locked(&self.agent).clone().map(|socket| (AGENT_VARIABLE.to_owned(), socket)));
        let started = Shell::start(&self.name, &self.command, self.home.state(), &env).await;
        let mut shell = started.map_err(|error| Failure::lasting(error.message, error.remedy))?;
        let outcome = tokio::select! {
            biased;
            () = self.stop.cancelled() => Ok(()),
            () = self.try_now.notified() => Ok(()),
            () = self.questions.declined.notified() => Err(Failure::lasting(
                format!("a question from {} was not answered", self.name),
                "Connect again, in the window or a terminal, and answer it.",
            )),
            outcome = self.use_shell(&mut shell, connected_at) => outcome,
        };
        // Ending it can take seconds, which the next attempt need not wait for.
        let ending = tokio::spawn(shell.end());
        if self.stop.is_cancelled() {
            ending.await.unwrap_or_default();
        }
        outcome
    }

    async fn use_shell(&self, shell: &mut Shell, connected_at: &mut Option<Instant>) -> Attempt {
        loop {
            let found = Found::parse(&self.ask(shell, &install::probe()).await?);
            self.installs.note(&found);
            if let Some(order) = self.installs.take() {
                self.install(shell, &found, order).await?;
            } else if found.release.is_some() {
                return self.run_relay(shell, &found, connected_at).await;
            } else {
                self.set_state(MachineState::NeedsInstall { offer: self.offer(&found).await });
                tokio::select! {
                    () = self.installs.ordered() => {}
                    () = self.look_again.notified() => {}
                    _ = shell.answer() => return Err(self.failure_of(shell).await),
                }
            }
        }
    }

    async fn run_relay(
        &self,
        shell: &mut Shell,
        found: &Found,
        connected_at: &mut Option<Instant>,
    ) -> Attempt {
        let offer = self.offer(found).await;
        let ready = self.ask(shell, r#"exec "$berth" relay"#).await?;
        let release = ready.trim_start_matches("ready ").to_owned();
        let upgrade = install::is_older(&release).then_some(offer);
        let (mux, mut carrier) = Mux::new();
        let connected = Connected::new(self, mux);
        self.set_state(MachineState::Connected { release, upgrade });
        *connected_at = Some(Instant::now());
        let cause = tokio::select! {
            cause = carrier.run(End::Near, &mut shell.output, &mut shell.input) => cause,
            () = self.installs.ordered() => return Ok(()),
        };
        drop((connected, carrier));
        Err(match cause.kind() {
            io::ErrorKind::TimedOut | io::ErrorKind::InvalidData => {
                Failure::passing(&self.name, cause)
            }
            _ => Failure::passing(&self.name, "the connection was lost"),
        })
    }

    pub async fn ask(&self, shell: &mut Shell, script: &str) -> Result<String, Failure> {
        let answer = self.patiently(shell.ask(script)).await?;
        self.or_failure(answer, shell).await
    }

    pub async fn or_failure<T>(&self, answer: Option<T>, shell: &mut Shell) -> Result<T, Failure> {
        match answer {
            Some(answer) => Ok(answer),
            None => Err(self.failure_of(shell).await),
        }
    }

    async fn failure_of(&self, shell: &mut Shell) -> Failure {
        Failure::from_complaints(&self.name, &shell.complaints().await)
    }

    pub async fn patiently<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::select! {
            done = work => Ok(done),
            Err(failure) = self.lose_patience() => Err(failure),
        }
    }

    async fn lose_patience(&self) -> Result<Infallible, Failure> {
        let mut states = self.state.subscribe();
        loop {
            let is_asking = matches!(*states.borrow_and_update(), MachineState::Asking { .. });
            tokio::select! {
                _ = states.changed() => {}
                () = sleep(PATIENCE), if !is_asking => break,
            }
        }
        Err(Failure::passing(
            &self.name,
            format!("it has not answered for {} s", PATIENCE.as_secs()),
        ))
    }
}

/// However the connection ends, clients stop being given streams on it.
struct Connected<'a>(&'a Link);

impl<'a> Connected<'a> {
    fn new(link: &'a Link, mux: Mux) -> Self {
        *locked(&link.mux) = Some(mux);
        Self(link)
    }
}

impl Drop for Connected<'_> {
    fn drop(&mut self) {
        *locked(&self.0.mux) = None;
        self.0.set_state(MachineState::Connecting);
    }
}
