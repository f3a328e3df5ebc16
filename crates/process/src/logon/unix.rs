use std::io;

use berth_protocol::Variables;

/// The system keeps none: only a login shell can tell.
pub fn logon_environment() -> io::Result<Variables> {
    Err(io::ErrorKind::Unsupported.into())
}
