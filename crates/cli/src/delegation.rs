//! A wait for children that keeps its deadline, for `berth child` and `berth mcp`.

use std::time::Duration;

use berth_client::Client;
use berth_protocol::Result;
use berth_protocol::api::{WaitForChildren, Waited};
use tokio::time::timeout;

/// For the core's own answer at the deadline.
const GRACE: Duration = Duration::from_secs(1);

/// A core that restarts is asked again, and would count the time afresh.
pub async fn wait(
    client: &Client,
    request: WaitForChildren,
    limit: Option<Duration>,
) -> Result<Waited> {
    let Some(limit) = limit else { return client.call(request).await };
    let within = |limit: Duration| {
        let timeout_ms = Some(u64::try_from(limit.as_millis()).unwrap_or(u64::MAX));
        client.call(WaitForChildren { timeout_ms, ..request.clone() })
    };
    match timeout(limit.saturating_add(GRACE), within(limit)).await {
        Ok(waited) => waited,
        Err(_) => within(Duration::ZERO).await,
    }
}
