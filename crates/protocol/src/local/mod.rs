//! Local sockets that only this user can reach. A socket is named by a path in a private folder.

#[cfg(unix)]
pub mod descriptor;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interprocess::local_socket::tokio::Listener as OsListener;
use interprocess::local_socket::tokio::prelude::*;

pub(crate) use self::os::create_private_folder;
pub use self::os::private_file;
use crate::frame::Connection;
use crate::{Error, Lock, Result};

/// After a failed accept, as when out of descriptors, which would otherwise spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(500);

/// Removes its socket when dropped.
pub struct Listener {
    inner: OsListener,
    path: PathBuf,
}

impl Listener {
    /// Holding the lock that guards `path` proves that a socket found there is stale.
    pub fn bind(path: &Path, _guard: &Lock) -> Result<Self> {
        let bind = || {
            remove_if_present(path)?;
            os::bind(path)
        };
        let inner = bind().map_err(|e| Error::file("listen at", path, e))?;
        Ok(Self { inner, path: path.to_owned() })
    }

    /// The next connection from this user. Anyone else's is closed unread. A failure is passed to
    /// `report`, and listening goes on.
    pub async fn accept(&self, report: impl Fn(io::Error)) -> Connection {
        loop {
            let accepted =
                self.inner.accept().await.map(|stream| Some(stream).filter(os::peer_is_this_user));
            match accepted.and_then(|stream| stream.map(os::connection).transpose()) {
                Ok(Some(connection)) => return connection,
                Ok(None) => {}
                Err(cause) => {
                    report(cause);
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Err(cause) = remove_if_present(&self.path) {
            eprintln!("could not remove {}: {cause}", self.path.display());
        }
    }
}

pub async fn connect(path: &Path) -> io::Result<Connection> {
    let stream = os::connect(path).await?;
    if !os::peer_is_this_user(&stream) {
        return Err(io::Error::new(io::ErrorKind::ConnectionRefused, "another user is listening"));
    }
    os::connection(stream)
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    match std::fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_socket_works_at_a_path_longer_than_the_system_allows() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("long ü".repeat(25));
        create_private_folder(&folder).unwrap();
        let (path, lock) = (folder.join("a.sock"), Lock::acquire(&folder.join("lock")).unwrap());
        let listener = Listener::bind(&path, &lock.unwrap()).unwrap();

        let accepting = listener.accept(|cause| panic!("{cause}"));
        let (client, mut server) = tokio::join!(connect(&path), accepting);
        client.unwrap().writer.message(&"hello").await.unwrap();
        assert_eq!(server.reader.expect_message::<String>().await.unwrap(), "hello");

        drop(listener);
        assert!(!path.exists());
    }
}
