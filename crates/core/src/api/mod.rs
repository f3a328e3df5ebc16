//! Serving the API on the core's socket.

mod connection;
mod routes;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use berth_protocol::api::Hello;
use berth_protocol::frame::Connection;
use berth_protocol::local::Listener;
use berth_protocol::{Error, Result};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

pub use self::tokens::Tokens;
use crate::Core;

/// For the last replies to go out.
const FAREWELL: Duration = Duration::from_secs(1);
/// For the client that started a core to arrive, and hear why it cannot run.
const REFUSAL_WAIT: Duration = Duration::from_secs(5);

/// Returns when the core has finished. Each client holds a receiver of `clients`.
pub async fn serve(core: &Arc<Core>, listener: Listener, clients: &watch::Sender<()>) {
    let connections = TaskTracker::new();
    // One that arrives as the core goes idle is left unanswered, and starts a new core.
    while let Some(connection) = core.finished.run_until_cancelled(accept(&listener)).await
        && !core.finished.is_cancelled()
    {
        let (core, presence) = (core.clone(), clients.subscribe());
        clients.send_replace(());
        connections.spawn(async move {
            connection::serve(&core, connection).await;
            drop(presence);
        });
    }
    drop(listener);
    connections.close();
    if timeout(FAREWELL, connections.wait()).await.is_err() {
        tracing::info!("a client did not wait for its last replies");
    }
}

/// How a core that cannot start tells the user. Any other client starts a core, and hears the same.
pub async fn refuse_next_client(listener: &Listener, error: &Error) -> Result<()> {
    let refuse = async {
        let mut connection = accept(listener).await;
        connection.reader.expect_message::<Hello>().await?;
        connection.writer.message(&Err::<(), _>(error)).await
    };
    crate::logging::failure("saying so", timeout(REFUSAL_WAIT, refuse).await.unwrap_or(Ok(())));
    Ok(())
}

async fn accept(listener: &Listener) -> Connection {
    listener.accept(|cause| tracing::warn!("accepting a connection: {cause}")).await
}
