//! Unix domain sockets in owner-only folders.

use std::fs::{self, DirBuilder, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener, Stream};
use interprocess::local_socket::traits::StreamCommon;
use interprocess::local_socket::{GenericFilePath, ListenerOptions};
use tempfile::TempDir;

use super::descriptor;
use crate::frame::Connection;

/// `sun_path` holds 104 bytes on macOS and 108 on Linux, with the final zero.
const MAX_SOCKET_PATH: usize = 103;

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    let metadata = fs::metadata(path)?;
    if metadata.uid() != rustix::process::geteuid().as_raw() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it belongs to another user"));
    }
    if metadata.mode() & 0o077 != 0 {
        fs::set_permissions(path, Permissions::from_mode(0o700))?;
    }
    Ok(())
}

/// Options under which a new file is readable by its owner alone.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}

pub fn bind(path: &Path) -> io::Result<Listener> {
    let short = ShortPath::to(path)?;
    let name = short.path.as_path().to_fs_name::<GenericFilePath>()?;
    let listener = ListenerOptions::new().name(name).reclaim_name(false).create_tokio()?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    Ok(listener)
}

pub async fn connect(path: &Path) -> io::Result<Stream> {
    let short = ShortPath::to(path)?;
    Stream::connect(short.path.as_path().to_fs_name::<GenericFilePath>()?).await
}

pub fn connection(Stream::UdSocket(socket): Stream) -> io::Result<Connection> {
    let (reader, writer) = descriptor::split(socket.try_into()?)?;
    Ok(Connection::new(reader, writer))
}

pub fn peer_is_this_user(stream: &Stream) -> bool {
    let this_user = rustix::process::geteuid().as_raw();
    stream.peer_creds().is_ok_and(|peer| peer.euid() == Some(this_user))
}

/// A name for a socket that fits `sun_path`. A long path is reached through a link that lasts
/// only for the call, so the socket itself never lives where a cleaner of `/tmp` could remove it.
struct ShortPath {
    path: PathBuf,
    _link_folder: Option<TempDir>,
}

impl ShortPath {
    fn to(path: &Path) -> io::Result<Self> {
        let too_long = path.as_os_str().len() > MAX_SOCKET_PATH;
        let (true, Some(folder), Some(name)) = (too_long, path.parent(), path.file_name()) else {
            return Ok(Self { path: path.to_owned(), _link_folder: None });
        };
        // Not `TMPDIR`, which can itself be too long.
        let link_folder = tempfile::Builder::new()
            .prefix("berth-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in("/tmp")?;
        let link = link_folder.path().join("to");
        std::os::unix::fs::symlink(folder, &link)?;
        Ok(Self { path: link.join(name), _link_folder: Some(link_folder) })
    }
}
