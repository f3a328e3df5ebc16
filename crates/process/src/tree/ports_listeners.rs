//! Listening TCP ports on macOS and Windows.

use std::collections::HashSet;

use listeners::{Listener, Protocol, SocketState};

fn listening() -> impl Iterator<Item = Listener> {
    let all = listeners::get_all().into_iter().flatten();
    all.filter(|it| it.protocol == Protocol::TCP && it.state == SocketState::Listen)
}

pub fn in_use() -> HashSet<u16> {
    listening().map(|it| it.socket.port()).collect()
}

pub fn of(pids: impl FnOnce() -> Vec<u32>) -> Vec<u16> {
    let pids = pids();
    listening().filter(|it| pids.contains(&it.process.pid)).map(|it| it.socket.port()).collect()
}
