//! Notifications, on their way from the core that has no desktop to the one that has.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "CoreNotification")]
pub struct Notification {
    pub title: String,
    pub body: String,
    pub session: Option<String>,
}

/// Answers once there is one after this mark. Without a mark it answers at once, with none.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct WaitForNotifications {
    pub after: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Notified {
    /// The latest 64 at most, oldest first.
    pub notifications: Vec<Notification>,
    /// For the next wait.
    pub mark: u64,
}

/// Tells the user as this core's settings say.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PostNotification {
    pub notification: Notification,
}
