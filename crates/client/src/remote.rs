//! The core and hosts on another machine, through this machine's link to it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use berth_protocol::api::{MachineState, StartLink};
use berth_protocol::frame::Connection;
use berth_protocol::link::{self, Request, Target};
use berth_protocol::{Error, ErrorKind, Home, MachineFolder, Result, Variables, local};
use serde::de::DeserializeOwned;

use crate::Client;
use crate::transport::{Endpoint, Opening, Pending, Transport};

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
}

impl States {
    /// Cancel-safe.
    pub async fn changed(&mut self) -> Result<()> {
        self.current = self.connection.reader.expect_message().await?;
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

    pub async fn ask<T: DeserializeOwned>(&self, request: Request) -> Result<(T, Connection)> {
        let mut connection = match local::connect(&self.folder.socket()).await {
            Ok(connection) => connection,
            Err(_) => {
                self.start_link().await?;
                local::connect(&self.folder.socket()).await.map_err(Error::disconnected)?
            }
        };
        Ok((link::ask(&mut connection, request).await?, connection))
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
        self.ask(Request::Watch).await.map(|(current, connection)| States { current, connection })
    }

    async fn until_connected(&self) -> Result<()> {
        let mut states = self.watch().await?;
        loop {
            match &states.current {
                MachineState::Connected { .. } => return Ok(()),
                MachineState::Refused { error } if !self.is_attended => return Err(error.clone()),
                _ => states.changed().await?,
            }
        }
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

    fn reachable(&self) -> Pending<'_, Result<()>> {
        Box::pin(async move {
            match self.until_connected().await {
                // The link's own process has gone, and the next open starts another.
                Err(error) if error.kind == ErrorKind::Disconnected => Ok(()),
                waited => waited,
            }
        })
    }
}
