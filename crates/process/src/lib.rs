//! Running a child: what it may see, how it ended, and ending everything that it started.

pub mod appimage;
pub mod batch;
pub mod ceiling;
pub mod detach;
pub mod environment;
pub mod files;
#[cfg(windows)]
mod job;
pub mod load;
#[cfg_attr(unix, path = "logon/unix.rs")]
#[cfg_attr(windows, path = "logon/windows.rs")]
mod logon;
pub mod memory;
mod program;
mod run;
pub mod script;
mod shell;
pub mod tree;

pub use logon::logon_environment;
pub use program::{LaunchError, check_folder, find_program};
pub use run::{Finished, Run, Started, Streamed};
pub use shell::user_shell;

/// Runs file work away from the async workers, where a slow disk would hold everything up.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(|failure| failure.try_into_panic()) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and is about to drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}

/// Berth's locks guard plain values, which a panic cannot leave half changed.
pub fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
