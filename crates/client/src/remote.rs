//! The core and hosts on another machine, through this machine's link to it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_protocol::api::{MachineState, StartLink};
use berth_protocol::frame::Connection;
use berth_protocol::link::{self, Request, Target};
use berth_protocol::{Backoff, Error, ErrorKind, Home, MachineFolder, Result, Variables, local};
use serde::de::DeserializeOwned;

use crate::Client;
use crate::transport::{Endpoint, Opening, Pending, Transport};

const FIRST_PAUSE: Duration = Duration::from_millis(10);
const MAX_RETRIES: u32 = 3;

pub struct Remote {
    name: String,
    folder: MachineFolder,
    /// Its core starts the link.
    local: Arc<Client>,
    may_start_core: AtomicBool,
    is_attended: bool,
}

/// A link's states, as they change.
pub struct States {
    pub current: MachineState,
    connection: Connection,
    ended: Error,
}

impl States {
    /// Cancel-safe.
    pub async fn changed(&mut self) -> Result<()> {
        self.current =
            self.connection.reader.expect_message().await.map_err(|_| self.ended.clone())?;
        Ok(())
    }
}

impl Remote {
    pub fn new(home: &Home, name: &str, local: Arc<Client>) -> Result<Self> {
        let (folder, name) = (home.machine(name)?, name.to_owned());
        Ok(Self { name, folder, local, may_start_core: true.into(), is_attended: false })
    }

    /// Someone sees its state and can mend a refusal, so waits outlast that too.
    pub fn attended(self) -> Self {
        Self { is_attended: true, ..self }
    }

    /// It tells the other machine nothing of this one's environment.
    pub fn client(self: &Arc<Self>) -> Client {
        Client::new(self.clone()).with_environment(Variables::new())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn folder(&self) -> &MachineFolder {
        &self.folder
    }

    /// Fails for a machine that has not been added, and for an agent.
    pub async fn start_link(&self) -> Result<()> {
        self.local.call(StartLink { machine: self.name.clone() }).await
    }

    /// Any request can be made twice, so one is made again if the link's process goes meanwhile.
    pub async fn ask<T: DeserializeOwned>(&self, request: Request) -> Result<(T, Connection)> {
        let mut backoff = Backoff::new(FIRST_PAUSE, FIRST_PAUSE * 8);
        loop {
            match self.ask_once(request.clone()).await {
                Err(error) if error.kind != ErrorKind::Disconnected => return Err(error),
                Err(_) if backoff.failures() < MAX_RETRIES => backoff.pause().await,
                answer => return answer.map_err(|_| self.link_has_gone()),
            }
        }
    }

    async fn ask_once<T: DeserializeOwned>(&self, request: Request) -> Result<(T, Connection)> {
        let mut connection = match local::connect(&self.folder.socket()).await {
            Ok(connection) => connection,
            Err(_) => {
                self.start_link().await?;
                local::connect(&self.folder.socket()).await.map_err(Error::disconnected)?
            }
        };
        Ok((link::ask(&mut connection, request).await?, connection))
    }

    fn link_has_gone(&self) -> Error {
        Error::unreachable(&self.name, "its link here has been ended")
    }

    pub async fn tell(&self, request: Request) -> Result<()> {
        self.ask::<()>(request).await.map(drop)
    }

    pub async fn connect_now(&self) -> Result<()> {
        self.tell(Request::Connect { agent: std::env::var(link::AGENT_VARIABLE).ok() }).await
    }

    /// Returns once it has gone, if it ran at all.
    pub async fn end_link(&self) {
        if let Ok(mut link) = local::connect(&self.folder.socket()).await
            && link::ask::<()>(&mut link, Request::Stop).await.is_ok()
        {
            drop(link.reader.next::<()>().await);
        }
    }

    pub async fn watch(&self) -> Result<States> {
        let (current, connection) = self.ask(Request::Watch).await?;
        Ok(States { current, connection, ended: self.link_has_gone() })
    }

    /// Also returns if the link's own process has gone, since the next open starts another.
    async fn until_connected(&self) -> Result<()> {
        let mut states = match self.watch().await {
            Err(error) if error.kind == ErrorKind::Unreachable => return Ok(()),
            states => states?,
        };
        while !matches!(states.current, MachineState::Connected { .. }) {
            if !self.is_attended && states.current.needs_the_user() {
                return Err(states.current.absence(&self.name));
            } else if states.changed().await.is_err() {
                break;
            }
        }
        Ok(())
    }
}

impl Transport for Remote {
    fn open<'a>(&'a self, endpoint: Endpoint<'a>) -> Opening<'a> {
        let target = match endpoint {
            Endpoint::Core => {
                Target::Core { may_start: self.may_start_core.load(Ordering::SeqCst) }
            }
            Endpoint::Host(id) => Target::Host { session: id.to_owned() },
        };
        Box::pin(async move { Ok(self.ask::<()>(Request::Open { target }).await?.1) })
    }

    fn allow_starting_core(&self, allowed: bool) {
        self.may_start_core.store(allowed, Ordering::SeqCst);
    }

    fn machine(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn serves_one_command(&self) -> bool {
        !self.is_attended
    }

    fn reachable(&self) -> Pending<'_, Result<()>> {
        Box::pin(self.until_connected())
    }
}
