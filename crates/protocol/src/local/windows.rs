//! Named pipes for the current user. Pipes have a namespace of their own, which every user can
//! write to, so each listener takes a random name and leaves it in the file at the socket's path.

use std::fs::{self, OpenOptions};
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener, Stream};
use interprocess::local_socket::traits::StreamCommon;
use interprocess::local_socket::{GenericNamespaced, ListenerOptions};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::{AsSecurityDescriptor, SecurityDescriptor};
use widestring::{U16CStr, U16CString};
use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::ConvertSidToStringSidW;
use windows_sys::Win32::Security::{
    GetTokenInformation, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::CreateDirectoryW;
use windows_sys::Win32::System::Threading::{
    OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION,
};

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let (Some(parent), Some(name), false) = (path.parent(), path.file_name(), path.is_dir()) else {
        return Ok(());
    };
    fs::create_dir_all(parent)?;
    // The canonical form starts with `\\?\`, which lifts the limit of 260 characters.
    let wide = U16CString::from_os_str(fs::canonicalize(parent)?.join(name));
    let wide = wide.map_err(io::Error::other)?;
    let descriptor = owner_only("OICI")?;
    let attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor.as_sd().cast_mut().cast(),
        bInheritHandle: 0,
    };
    // SAFETY: the path is zero-terminated, and it and the descriptor outlive the call.
    match check(unsafe { CreateDirectoryW(wide.as_ptr(), &attributes) }) {
        Err(_) if path.is_dir() => Ok(()),
        created => created,
    }
}

/// A new file inherits the access list of its private folder.
pub fn private_file() -> OpenOptions {
    OpenOptions::new()
}

pub fn bind(path: &Path) -> io::Result<Listener> {
    let pipe = format!("berth-{:032x}", fastrand::u128(..));
    let listener = ListenerOptions::new()
        .name(pipe.as_str().to_ns_name::<GenericNamespaced>()?)
        .security_descriptor(owner_only("")?)
        .create_tokio()?;
    fs::write(path, &pipe)?;
    Ok(listener)
}

pub fn connection(stream: Stream) -> io::Result<crate::frame::Connection> {
    let (reader, writer) = tokio::io::split(stream);
    Ok(crate::frame::Connection::new(reader, writer))
}

pub async fn connect(path: &Path) -> io::Result<Stream> {
    Stream::connect(fs::read_to_string(path)?.to_ns_name::<GenericNamespaced>()?).await
}

pub fn peer_is_this_user(stream: &Stream) -> bool {
    let peer = stream.peer_creds().ok().and_then(|peer| peer.pid());
    let users = (peer.map(user_of), user_of(std::process::id()));
    matches!(users, (Some(Ok(theirs)), Ok(ours)) if theirs == ours)
}

/// Full access for this user and none for anyone else. The default lets everyone read a pipe.
fn owner_only(inheritance: &str) -> io::Result<SecurityDescriptor> {
    let text = format!("D:P(A;{inheritance};FA;;;{})", user_of(std::process::id())?);
    SecurityDescriptor::deserialize(&U16CString::from_str(text).map_err(io::Error::other)?)
}

/// The security identifier, as text, of the user that a process runs as.
fn user_of(pid: u32) -> io::Result<String> {
    let token = token_of(pid)?;
    // Aligned for `TOKEN_USER`, with room for the largest identifier (68 bytes) behind it.
    let mut buffer = [0usize; 32];
    let (mut length, mut text) = (size_of_val(&buffer) as u32, null_mut());
    let (token, user) = (token.as_raw_handle(), buffer.as_mut_ptr());
    // SAFETY: the buffer is as long as we say. Once the first call has succeeded it starts with a
    // `TOKEN_USER`; once the second has, `text` is a zero-terminated string that is ours to free.
    unsafe {
        check(GetTokenInformation(token, TokenUser, user.cast(), length, &mut length))?;
        check(ConvertSidToStringSidW((*user.cast::<TOKEN_USER>()).User.Sid, &mut text))?;
        let identifier = U16CStr::from_ptr_str(text).to_string_lossy();
        LocalFree(text.cast());
        Ok(identifier)
    }
}

fn token_of(pid: u32) -> io::Result<OwnedHandle> {
    // SAFETY: each handle is wrapped only after the call that made it has succeeded, and nothing
    // else owns it.
    unsafe {
        let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
        check(i32::from(!process.is_null()))?;
        let process = OwnedHandle::from_raw_handle(process);
        let mut token = null_mut();
        check(OpenProcessToken(process.as_raw_handle(), TOKEN_QUERY, &mut token))?;
        Ok(OwnedHandle::from_raw_handle(token))
    }
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use interprocess::os::windows::security_descriptor::{
        AsSecurityDescriptorExt, BorrowedSecurityDescriptor,
    };
    use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, GetKernelObjectSecurity};

    use super::*;

    /// The entries alone, without the list's own flags.
    fn entries(descriptor: &impl AsSecurityDescriptor) -> String {
        let text = descriptor.serialize(DACL_SECURITY_INFORMATION, U16CStr::to_string_lossy);
        text.unwrap().trim_start_matches(|it| it != '(').to_owned()
    }

    #[tokio::test]
    async fn a_pipe_admits_its_owner_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.sock");
        let _listener = bind(&path).unwrap();
        let name = format!(r"\\.\pipe\{}", fs::read_to_string(&path).unwrap());
        let pipe = fs::File::open(name).unwrap();
        let mut buffer = [0usize; 128];
        let (mut length, found) = (size_of_val(&buffer) as u32, buffer.as_mut_ptr().cast());
        let (handle, wanted) = (pipe.as_raw_handle(), DACL_SECURITY_INFORMATION);
        // SAFETY: the handle is open, and the buffer is as long as we say. Once the call has
        // succeeded it holds a descriptor, and it outlives the borrow.
        let found = unsafe {
            check(GetKernelObjectSecurity(handle, wanted, found, length, &mut length)).unwrap();
            BorrowedSecurityDescriptor::from_ptr(found)
        };
        assert_eq!(entries(&found), entries(&owner_only("").unwrap()));
        assert_eq!(entries(&found).matches('(').count(), 1);
    }
}
