//! The user's own shell.

use berth_protocol::Variables;

use crate::environment;

#[cfg(unix)]
pub fn user_shell(env: &Variables) -> String {
    let from_env = environment::get(env, "SHELL").map(str::to_owned);
    from_env.or_else(account_shell).unwrap_or_else(|| "/bin/sh".to_owned())
}

/// A desktop launcher may not set `SHELL`.
#[cfg(unix)]
fn account_shell() -> Option<String> {
    let (mut account, mut found) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut());
    let mut strings = vec![0; 16 << 10];
    // SAFETY: the buffers are as large as we say. `found` is null unless the call has filled
    // `account`, whose strings are zero-terminated and live in `strings`.
    let shell = unsafe {
        let (user, length) = (libc::geteuid(), strings.len());
        libc::getpwuid_r(user, account.as_mut_ptr(), strings.as_mut_ptr(), length, &mut found);
        std::ffi::CStr::from_ptr(found.as_ref()?.pw_shell.as_ref()?)
    };
    shell.to_str().ok().filter(|shell| !shell.is_empty()).map(str::to_owned)
}

#[cfg(windows)]
pub fn user_shell(env: &Variables) -> String {
    let is_installed =
        |name: &&str| which::which_in(name, environment::get(env, "PATH"), ".").is_ok();
    let power_shell = ["pwsh", "powershell"].into_iter().find(is_installed);
    power_shell.or(environment::get(env, "ComSpec")).unwrap_or("cmd.exe").to_owned()
}
