//! The far end, on standard input and output. It listens on nothing.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use berth_client::{Client, Endpoint, Local, Transport};
use berth_process::environment;
use berth_protocol::frame::Connection;
use berth_protocol::link::{RELAY_VARIABLE, Target};
use berth_protocol::{Error, ErrorKind, Home, RELEASE, Result};
use bytes::Bytes;
use serde_json::{Value, json};
use tokio::io::{self, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::OnceCell;

use crate::mux::{End, Ending, Mux, Stream};
use crate::shell::MARK;

/// Between a stream and what reads its first message.
const PIPE: usize = 64 << 10;

struct Relay {
    starting: Arc<Local>,
    not_starting: Local,
    /// Set once an older core has been asked to make way for this build.
    has_greeted: OnceCell<()>,
}

/// Returns when the near end has gone, or fallen silent.
pub async fn relay(home: Home) -> Result<()> {
    let not_starting = Local::new(home.clone());
    not_starting.allow_starting_core(false);
    let starting = Arc::new(Local::new(home));
    let relay = Arc::new(Relay { starting, not_starting, has_greeted: OnceCell::new() });
    let mut output = io::stdout();
    let ready = format!("\n{MARK} ready {RELEASE}\n");
    output.write_all(ready.as_bytes()).await.map_err(Error::disconnected)?;
    output.flush().await.map_err(Error::disconnected)?;
    let accept = |target, stream| drop(tokio::spawn(relay.clone().serve(target, stream)));
    match Mux::new().1.run(End::Far(&accept), io::stdin(), output).await {
        cause if cause.kind() == io::ErrorKind::InvalidData => Err(Error::protocol(cause)),
        _ => Ok(()),
    }
}

impl Relay {
    async fn serve(self: Arc<Self>, target: Bytes, stream: Stream) {
        let target = serde_json::from_slice(&target).map_err(Error::protocol);
        if let Ok(Target::Port { port }) = target {
            return join_port(port, stream).await;
        }
        let ((reader, writer), (client_reader, client_writer)) = pipe();
        let client = Connection::new(client_reader, client_writer);
        tokio::join!(stream.join(reader, writer, Ending::Whole), self.pass_on(target, client));
    }

    async fn pass_on(&self, target: Result<Target>, mut client: Connection) {
        let opened = async {
            let mut hello: Value = client.reader.expect_message().await?;
            let mut server = self.open(target?).await?;
            // The caller's own variables stay on its machine, and those of this login stand in.
            if let Some(env) = hello.pointer_mut("/purpose/env") {
                *env = json!(environment::current());
                env[RELAY_VARIABLE] = json!("1");
            }
            // If it has gone meanwhile, the client finds its stream closed.
            server.writer.message(&hello).await.unwrap_or_default();
            Ok::<_, Error>(server)
        };
        match opened.await {
            Ok(server) => splice(client, server).await,
            Err(error) => client.writer.message(&Err::<(), _>(error)).await.unwrap_or_default(),
        }
    }

    /// That its target has gone is said outright, since to the client silence means a cut link.
    async fn open(&self, target: Target) -> Result<Connection> {
        let (opened, gone) = match &target {
            Target::Host { session } => {
                (self.not_starting.open(Endpoint::Host(session)).await, Error::ended())
            }
            Target::Core { may_start: true } => return self.start_core().await,
            _ => {
                let stopped = Error::new(
                    ErrorKind::Ended,
                    "Berth has been shut down there",
                    "Connect again, which starts it.",
                );
                (self.not_starting.open(Endpoint::Core).await, stopped)
            }
        };
        opened.map_err(|error| if error.kind == ErrorKind::Disconnected { gone } else { error })
    }

    async fn start_core(&self) -> Result<Connection> {
        let greet = async || Client::new(self.starting.clone()).connection().await.map(drop);
        self.has_greeted.get_or_try_init(greet).await?;
        self.starting.open(Endpoint::Core).await
    }
}

type Halves = (io::ReadHalf<io::DuplexStream>, io::WriteHalf<io::DuplexStream>);

fn pipe() -> (Halves, Halves) {
    let (one, other) = io::duplex(PIPE);
    (io::split(one), io::split(other))
}

async fn splice(client: Connection, server: Connection) {
    let ((mut from_client, mut to_client), (mut from_server, mut to_server)) =
        (client.into_halves(), server.into_halves());
    let inwards = async {
        // A server that takes no more may still have its last words to be read.
        if io::copy(&mut from_client, &mut to_server).await.is_err() {
            std::future::pending().await
        }
    };
    tokio::select! {
        () = inwards => {}
        _ = io::copy(&mut from_server, &mut to_client) => {}
    }
}

async fn join_port(port: u16, stream: Stream) {
    let loopback =
        [SocketAddr::from((Ipv4Addr::LOCALHOST, port)), (Ipv6Addr::LOCALHOST, port).into()];
    match TcpStream::connect(&loopback[..]).await {
        Ok(socket) => join_socket(stream, socket).await,
        Err(_) => stream.join(io::empty(), io::sink(), Ending::Whole).await,
    }
}

pub async fn join_socket(stream: Stream, mut socket: TcpStream) {
    socket.set_nodelay(true).unwrap_or_default();
    let (reader, writer) = socket.split();
    stream.join(reader, writer, Ending::EachWay).await;
}
