//! What this machine's clients ask of the link.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use berth_protocol::api::MachineState;
use berth_protocol::frame::Connection;
use berth_protocol::link::{Hello, Request, Target};
use berth_protocol::{Error, ErrorKind, Result};
use serde::Serialize;
use tokio::net::TcpListener;
use tokio::time::sleep;

use crate::mux::{Ending, MAX_STREAMS, Stream};
use crate::relay::join_socket;
use crate::{Link, locked};

/// After a failed accept, as when out of descriptors, which would otherwise spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(500);

impl Link {
    pub async fn answer(self: Arc<Self>, mut client: Connection) -> Result<()> {
        let request = match client.reader.expect_message::<Hello>().await {
            Ok(hello) => hello.request,
            Err(error) => return reply::<()>(&mut client, Err(error)).await,
        };
        match request {
            Request::Watch => self.report_states(client).await,
            Request::Connect { agent } => {
                agent.into_iter().for_each(|agent| *locked(&self.agent) = Some(agent));
                self.connect_now();
                reply(&mut client, Ok(())).await
            }
            Request::Open { target } => self.join(client, target).await,
            Request::Forward { port, local } => self.forward(client, port, local).await,
            Request::Ask { text, kind } => {
                let answer = self.put_question(text, kind, client.reader.next::<()>()).await;
                reply(&mut client, Ok(answer)).await
            }
            Request::Answer { question, answer } => {
                reply(&mut client, self.take_answer(question, answer)).await
            }
            Request::Install { tarball } => {
                reply(&mut client, self.order_install(tarball).await).await
            }
            Request::Stop => {
                self.stop.cancel();
                reply(&mut client, Ok(())).await?;
                std::future::pending().await
            }
        }
    }

    async fn report_states(&self, mut client: Connection) -> Result<()> {
        let mut states = self.state.subscribe();
        let first = states.borrow_and_update().clone();
        reply(&mut client, Ok(first)).await?;
        loop {
            tokio::select! {
                _ = states.changed() => {}
                left = client.reader.next::<()>() => return left.map(drop),
            }
            let state = states.borrow_and_update().clone();
            client.writer.message(&state).await?;
        }
    }

    async fn join(&self, mut client: Connection, target: Target) -> Result<()> {
        let stream = match self.open(&target).await {
            Ok(stream) => stream,
            Err(error) => return reply::<()>(&mut client, Err(error)).await,
        };
        // The stream is joined whatever became of the client, so that the far end hears of it.
        let told = reply(&mut client, Ok(())).await;
        let (reader, writer) = client.into_halves();
        stream.join(reader, writer, Ending::Whole).await;
        told
    }

    /// The state, once it is not about to change by itself.
    pub async fn settled(&self) -> MachineState {
        let mut states = self.state.subscribe();
        let settled = states.wait_for(|state| *state != MachineState::Connecting).await;
        settled.map_or(MachineState::Connecting, |state| state.clone())
    }

    async fn open(&self, target: &Target) -> Result<Stream> {
        let state = match target {
            // Keys must not wait, and then reach a screen that the user has not seen.
            Target::Host { .. } => self.state.borrow().clone(),
            _ => self.settled().await,
        };
        let mux = locked(&self.mux).clone().ok_or_else(|| state.absence(&self.name))?;
        let target = serde_json::to_vec(target).map_err(Error::protocol)?;
        mux.open(target.into()).await.ok_or_else(|| {
            let message =
                format!("the link to {} is at the limit of {MAX_STREAMS} streams", self.name);
            Error::new(
                ErrorKind::Limit,
                message,
                "Close some terminals, or connections to its ports.",
            )
        })
    }

    async fn forward(
        self: &Arc<Self>,
        mut client: Connection,
        port: u16,
        local: Option<u16>,
    ) -> Result<()> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, local.unwrap_or(0))).await;
        let (listener, address) =
            match bound.and_then(|it| it.local_addr().map(|address| (it, address))) {
                Ok(bound) => bound,
                Err(cause) => {
                    let message = format!("could not listen on this machine: {cause}");
                    return reply::<()>(
                        &mut client,
                        Err(Error::new(ErrorKind::Conflict, message, "Choose another port.")),
                    )
                    .await;
                }
            };
        reply(&mut client, Ok(address.port())).await?;
        tokio::select! {
            left = client.reader.next::<()>() => left.map(drop),
            never = self.accept_for(port, listener) => never,
        }
    }

    async fn accept_for(self: &Arc<Self>, port: u16, listener: TcpListener) -> ! {
        loop {
            let Ok((socket, _)) = listener.accept().await else {
                sleep(ACCEPT_PAUSE).await;
                continue;
            };
            let link = self.clone();
            tokio::spawn(async move {
                if let Ok(stream) = link.open(&Target::Port { port }).await {
                    join_socket(stream, socket).await;
                }
            });
        }
    }
}

async fn reply<T: Serialize>(client: &mut Connection, result: Result<T>) -> Result<()> {
    client.writer.message(&result).await
}
