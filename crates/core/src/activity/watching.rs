//! Which sessions the user is looking at.

use std::sync::{Arc, Mutex, Weak};

use berth_protocol::{Error, ErrorKind, Result};

use crate::{Caller, Core, locked};

/// A grid shows a few dozen.
const MAX_WATCHED: usize = 1000;

/// Each connection's own list, pruned as they go.
#[derive(Default)]
pub struct Watched(Mutex<Vec<Weak<Mutex<Vec<String>>>>>);

impl Watched {
    pub fn has(&self, id: &str) -> bool {
        let has_it =
            |list: Arc<Mutex<Vec<String>>>| locked(&list).iter().any(|watched| watched == id);
        locked(&self.0).iter().filter_map(Weak::upgrade).any(has_it)
    }
}

pub async fn watch(core: &Core, caller: &Caller, sessions: Vec<String>) -> Result<()> {
    if sessions.len() > MAX_WATCHED {
        let message = format!("{} sessions are over the limit of {MAX_WATCHED}", sessions.len());
        return Err(Error::new(ErrorKind::Limit, message, "Name those that are in view."));
    }
    let own = Arc::downgrade(&caller.watching);
    let mut lists = locked(&core.watched.0);
    lists.retain(|list| list.strong_count() > 0 && !list.ptr_eq(&own));
    lists.push(own);
    sessions.iter().for_each(|id| core.attendants.wake(id));
    *locked(&caller.watching) = sessions;
    Ok(())
}
