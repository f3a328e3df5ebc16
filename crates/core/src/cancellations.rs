//! Work that can be cancelled by its id.

use std::collections::HashMap;
use std::sync::Mutex;

use tokio_util::sync::CancellationToken;

use crate::{Core, locked};

/// An entry goes with its [`Cancellable`].
#[derive(Default)]
pub struct Cancellations(Mutex<HashMap<String, CancellationToken>>);

pub struct Cancellable {
    /// Fires at a shutdown too.
    pub token: CancellationToken,
    id: String,
    core: std::sync::Weak<Core>,
}

impl Cancellations {
    pub fn cancel(&self, id: &str) {
        locked(&self.0).get(id).inspect(|work| work.cancel());
    }
}

impl Cancellable {
    pub fn new(core: &Core, id: &str) -> Self {
        let token = core.closing.child_token();
        locked(&core.cancellations.0).insert(id.to_owned(), token.clone());
        Self { token, id: id.to_owned(), core: core.itself.clone() }
    }
}

impl Drop for Cancellable {
    fn drop(&mut self) {
        self.core.upgrade().inspect(|core| drop(locked(&core.cancellations.0).remove(&self.id)));
    }
}
