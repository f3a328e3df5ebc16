use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::harness::*;

#[test]
fn private_files_are_owner_only() {
    let berth = Berth::new();
    let repository = berth.repository("repo");
    fs::create_dir(&berth.home).unwrap();
    fs::set_permissions(&berth.home, Permissions::from_mode(0o755)).unwrap();
    berth.sh(&format!(
        "umask 0; {BERTH} task new --repo {repository} -- sleep 600; {BERTH} run -- echo ended; {BERTH} env allow A"
    ));

    let mut sockets = Vec::new();
    // What is inside a worktree is git's and the user's.
    let is_ours =
        |entry: &walkdir::DirEntry| !entry.path().join(".git").exists() && !entry.path_is_symlink();
    for entry in walkdir::WalkDir::new(&berth.home).into_iter().filter_entry(is_ours) {
        let path = entry.unwrap().into_path();
        let mode = fs::metadata(&path).map_or(0, |metadata| metadata.permissions().mode());
        assert_eq!(mode & 0o077, 0, "{} has mode {mode:o}", path.display());
        sockets.extend(Some(path).filter(|path| path.extension().is_some_and(|end| end == "sock")));
    }
    assert_eq!(sockets.len(), 2);
    #[cfg(target_os = "linux")]
    sockets.iter().for_each(|socket| another_user::is_turned_away(socket, &berth.user));
}

#[cfg(target_os = "linux")]
mod another_user {
    use std::io::{Read, Write};
    use std::os::unix::net::UnixStream;
    use std::path::Path;

    use super::*;

    const NOBODY: u32 = 65534;

    /// With the permissions thrown open, the check of who connected must hold alone. Only root
    /// can become another user; for anyone else the permissions are all there is to test.
    pub fn is_turned_away(socket: &Path, root: &Path) {
        if !rustix::process::geteuid().is_root() {
            return;
        }
        assert!(answer_to_nobody(socket).is_err());
        for path in socket.ancestors().take_while(|path| path.starts_with(root)) {
            fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap();
        }
        assert_eq!(answer_to_nobody(socket).unwrap(), b"");
        fs::set_permissions(root, Permissions::from_mode(0o700)).unwrap();
    }

    /// Anyone who is let in gets an error message for this frame.
    fn answer_to_nobody(socket: &Path) -> std::io::Result<Vec<u8>> {
        let socket = socket.to_owned();
        within_deadline(move || {
            // SAFETY: the call takes only numbers. Unlike libc's wrapper, it changes this thread alone.
            assert_eq!(unsafe { libc::syscall(libc::SYS_setresuid, -1, NOBODY, -1) }, 0);
            let (mut stream, mut answer) = (UnixStream::connect(socket)?, Vec::new());
            let was_cut_off = stream
                .write_all(b"\0\0\0\x02\x01{}")
                .and_then(|()| stream.read_to_end(&mut answer))
                .is_err();
            Ok(if was_cut_off { Vec::new() } else { answer })
        })
    }
}
