//! Both ends of the one connection to another machine.
//!
//! Here, the link (`berth link NAME`) runs `ssh` and serves this machine's clients on a local
//! socket. There, the relay (`berth relay`) joins each stream to the core, a host or a port.
//! Neither knows what a stream says, and each runs on one thread.

mod askpass;
mod attempt;
mod failure;
mod install;
mod mux;
mod questions;
mod relay;
mod requests;
mod shell;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_process::locked;
use berth_protocol::api::{MachineState, Settings};
use berth_protocol::link::Record;
use berth_protocol::local::Listener;
use berth_protocol::{Error, Home, Lock, MachineFolder, RELEASE, Result};
use tokio::sync::{Notify, watch};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

pub use self::askpass::{answer_for_ssh, is_called_by_ssh};
pub use self::relay::relay;

pub type ReadSettings = fn(&Home) -> Result<Settings>;

struct Link {
    name: String,
    command: Vec<String>,
    home: Home,
    folder: MachineFolder,
    read_settings: ReadSettings,
    /// The last that could be read.
    settings: Mutex<Settings>,
    /// The socket of the ssh-agent that a client has last named.
    agent: Mutex<Option<String>>,
    state: watch::Sender<MachineState>,
    /// Set exactly while the state is `Connected`.
    mux: Mutex<Option<mux::Mux>>,
    questions: questions::Questions,
    installs: install::Orders,
    /// Ends a pause, or an attempt that nobody has asked for.
    try_now: Notify,
    /// For Berth, which the user may have put there by hand.
    look_again: Notify,
    stop: CancellationToken,
}

/// Holds the connection until it has had no client for a while. Returns at once if another does.
pub async fn run(home: Home, name: String, read_settings: ReadSettings) -> Result<()> {
    let folder = home.machine(&name)?;
    Home::create_private_folder(&folder.0)?;
    let Some(lock) = Lock::acquire(&folder.lock())? else { return Ok(()) };
    let settings = read_settings(&home)?;
    let command = settings
        .machines
        .get(&name)
        .map(|it| it.command.clone())
        .ok_or_else(|| Error::no_machine(&name))?;
    let record = Record { pid: std::process::id(), release: RELEASE.to_owned(), command };
    Home::write_private_file(
        &folder.record(),
        &serde_json::to_vec(&record).map_err(Error::protocol)?,
    )?;
    let listener = Listener::bind(&folder.socket(), &lock)?;
    let link = Arc::new(Link {
        name,
        home,
        folder,
        read_settings,
        command: record.command,
        settings: Mutex::new(settings),
        agent: Mutex::default(),
        state: watch::Sender::new(MachineState::Connecting),
        mux: Mutex::default(),
        questions: Default::default(),
        installs: Default::default(),
        try_now: Notify::new(),
        look_again: Notify::new(),
        stop: CancellationToken::new(),
    });
    tokio::join!(link.serve(listener), link.keep_connecting());
    Ok(())
}

impl Link {
    async fn serve(self: &Arc<Self>, listener: Listener) {
        let clients = watch::Sender::new(());
        let accept = async {
            loop {
                let (connection, link) = (listener.accept(drop).await, self.clone());
                let presence = clients.subscribe();
                clients.send_replace(());
                tokio::spawn(async move {
                    // A failure is that client's own, and it has been told if it could be.
                    link.answer(connection).await.unwrap_or_default();
                    drop(presence);
                });
            }
        };
        tokio::select! {
            () = accept => {}
            () = self.until_idle(&clients) => self.stop.cancel(),
            () = self.stop.cancelled() => {}
        }
    }

    async fn until_idle(&self, clients: &watch::Sender<()>) {
        loop {
            clients.closed().await;
            let seconds = locked(&self.settings).core.idle_exit_seconds.get().into();
            if timeout(Duration::from_secs(seconds), clients.subscribe().changed()).await.is_err() {
                return;
            }
        }
    }

    async fn settings(&self) -> Settings {
        let (home, read) = (self.home.clone(), self.read_settings);
        let read = berth_process::blocking(move || read(&home)).await;
        let mut last = locked(&self.settings);
        read.into_iter().for_each(|settings| *last = settings);
        last.clone()
    }

    fn set_state(&self, state: MachineState) {
        self.state.send_if_modified(|old| std::mem::replace(old, state) != *old);
    }
}
