//! Calls that are sent again because a link lost their reply.

use std::sync::{Arc, Mutex};

use berth_protocol::api::TOKEN_MINUTES;
use berth_protocol::{Error, ErrorKind, Result};
use hashlink::LinkedHashMap;
use serde_json::Value;
use tokio::sync::OnceCell;
use tokio::time::{Duration, Instant};

use crate::locked;

const KEPT_FOR: Duration = Duration::from_secs(TOKEN_MINUTES * 60);
/// Past this a call is refused, since forgetting a token early could have a call done twice.
const MAX_TOKENS: usize = 10_000;

type Reply = Arc<OnceCell<Result<Value>>>;

/// Oldest first.
#[derive(Default)]
pub struct Tokens(Mutex<LinkedHashMap<String, (Instant, Reply)>>);

impl Tokens {
    pub async fn once(
        &self,
        token: Option<String>,
        call: impl Future<Output = Result<Value>>,
    ) -> Result<Value> {
        let Some(token) = token else { return call.await };
        self.reply_to(token)?.get_or_init(|| call).await.clone()
    }

    fn reply_to(&self, token: String) -> Result<Reply> {
        let mut replies = locked(&self.0);
        while replies.front().is_some_and(|(_, (at, _))| at.elapsed() > KEPT_FOR) {
            replies.pop_front();
        }
        if let Some((_, reply)) = replies.get(&token) {
            return Ok(reply.clone());
        }
        if replies.len() >= MAX_TOKENS {
            let message = format!(
                "other machines have made {MAX_TOKENS} changes within {TOKEN_MINUTES} minutes, which is the limit"
            );
            return Err(Error::new(ErrorKind::Limit, message, "Wait a little, and try again."));
        }
        let reply = Reply::default();
        replies.insert(token, (Instant::now(), reply.clone()));
        Ok(reply)
    }
}
