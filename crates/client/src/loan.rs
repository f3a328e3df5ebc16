//! The lender's side of [`berth_protocol::loan`].

use std::time::Duration;

use berth_protocol::Result;
use berth_protocol::frame::Connection;
use berth_protocol::host::Channel;
use berth_protocol::loan::Device;
use tokio::time::timeout;

use crate::transport::{Transport, host_has_gone, open_host};

/// A paused host must not keep the user from their own terminal.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Loan(Connection);

impl Loan {
    /// `None` if the host cannot use the terminal, as after `su` or on another machine.
    pub async fn offer(transport: &dyn Transport, session: &str, device: &Device) -> Option<Self> {
        if transport.machine().is_some() {
            return None;
        }
        let mut connection = open_host(transport, session, Channel::Loan).await.ok()?;
        connection.ask::<()>(device).await.ok()?;
        Some(Self(connection))
    }

    /// Returns when the user detaches. Cancel-safe.
    pub async fn detached(&mut self) -> Result<()> {
        self.0.reader.expect_message().await.map_err(host_has_gone)?
    }

    /// Returns once the host neither reads nor writes the terminal.
    pub async fn take_back(mut self) {
        let hand_over = async {
            if self.0.writer.message(&()).await.is_ok() {
                while let Ok(Some(_)) = self.0.reader.next::<Result<()>>().await {}
            }
        };
        timeout(PATIENCE, hand_over).await.unwrap_or_default();
    }
}
