//! Another machine's notifications, on this one's desktop.

use std::time::Duration;

use berth_protocol::api::{Notification, Notified, PostNotification, WaitForNotifications};
use tokio::time::sleep;

use crate::locked;
use crate::peer::Peer;

/// More at once, as after a night's sleep, become one.
const MOST_AT_ONCE: usize = 3;
const REST: Duration = Duration::from_secs(1);

impl Peer {
    pub async fn pass_on_notifications(&self) -> ! {
        loop {
            let after = *locked(&self.mark);
            match self.client.call(WaitForNotifications { after }).await {
                Ok(Notified { notifications, mark }) => {
                    *locked(&self.mark) = Some(mark);
                    self.post(notifications).await;
                }
                // The inbox has them all the same, and the next connection tries again.
                Err(_) => std::future::pending().await,
            }
            sleep(REST).await;
        }
    }

    async fn post(&self, mut notifications: Vec<Notification>) {
        let Some(fleet) = self.fleet.upgrade() else { return };
        if notifications.len() > MOST_AT_ONCE {
            let title = format!("{} notifications", notifications.len());
            let body = Vec::from_iter(notifications.iter().map(|it| it.title.as_str())).join("; ");
            notifications = vec![Notification { title, body, session: None }];
        }
        for Notification { title, body, .. } in notifications {
            // The user's command would take its session for one of this machine's.
            let notification =
                Notification { title: format!("{}: {title}", self.name()), body, session: None };
            fleet.local.call(PostNotification { notification }).await.unwrap_or_default();
        }
    }
}
