//! The environment that Windows would give a program started now. An installer changes `PATH` in
//! the registry, and no running process sees that.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;

use berth_protocol::Variables;
use widestring::U16CStr;
use windows_sys::Win32::Security::{TOKEN_DUPLICATE, TOKEN_IMPERSONATE, TOKEN_QUERY};
use windows_sys::Win32::System::Environment::{CreateEnvironmentBlock, DestroyEnvironmentBlock};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use crate::environment::canonical;
use crate::job::{check, own};

pub fn logon_environment() -> io::Result<Variables> {
    let (mut token, mut block) = (null_mut(), null_mut());
    let rights = TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE;
    // SAFETY: the process's own handle needs no closing, and `token` is a live pointer's place.
    check(unsafe { OpenProcessToken(GetCurrentProcess(), rights, &mut token) })?;
    let token = own(token)?;
    // SAFETY: the token is open. Once the call has succeeded `block` is an environment block, which
    // is ours to free and is not used afterwards.
    unsafe {
        check(CreateEnvironmentBlock(&mut block, token.as_raw_handle(), 0))?;
        let variables = read(block.cast_const().cast());
        DestroyEnvironmentBlock(block);
        Ok(variables)
    }
}

/// # Safety
/// `next` must point at zero-terminated strings, the last of which is empty.
unsafe fn read(mut next: *const u16) -> Variables {
    let mut variables = Variables::new();
    loop {
        // SAFETY: no empty string has come yet, so another starts here.
        let entry = unsafe { U16CStr::from_ptr_str(next) };
        if entry.is_empty() {
            return variables;
        }
        let text = entry.to_string_lossy();
        let pair = text.split_once('=').filter(|(name, _)| !name.is_empty());
        variables.extend(pair.map(|(name, value)| (canonical(name), value.to_owned())));
        next = next.wrapping_add(entry.len() + 1);
    }
}
