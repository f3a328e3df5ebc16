//! `berth [DIR]`.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use berth_process::{LaunchError, check_folder, detach};
use berth_protocol::{Error, ErrorKind, Home, Result, local};
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use crate::arguments::unknown_command;
use crate::print::Printer;

/// A window that takes longer is left to open in its own time.
const START_LIMIT: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(20);

pub async fn open(home: &Home, dir: Option<PathBuf>, printer: Printer) -> Result<()> {
    if let Some(word) = dir.as_ref().filter(|dir| dir.components().count() == 1 && !dir.exists()) {
        unknown_command(word);
    }
    let project = dir.as_deref().map(super::absolute_here).transpose()?;
    project.as_deref().map(check_folder).transpose()?;
    let program = berth_client::desktop_program()?;
    home.create()?;

    let was_open = local::connect(&home.window_socket()).await.is_ok();
    let log = home.window_log();
    let mut command = Command::new(&program);
    command.args(&project).stdin(Stdio::null()).stdout(Stdio::null());
    // Appended to, so that upkeep can empty it under the window.
    let open = |options: &mut std::fs::OpenOptions| options.create(true).open(&log);
    let errors = open(local::private_file().write(true).truncate(!was_open))
        .and_then(|_| open(local::private_file().append(true)));
    command.stderr(errors.map_err(|cause| Error::file("create", &log, cause))?);
    let mut window =
        detach::spawn(&mut command).map_err(|cause| LaunchError::Spawn { program, cause })?;
    if timeout(START_LIMIT, has_opened(home, &mut window, was_open)).await == Ok(false) {
        let said = std::fs::read_to_string(&log).unwrap_or_default();
        let message = format!("the window did not open: {}", said.trim());
        return Err(Error::new(
            ErrorKind::Launch,
            message,
            "It needs a display. `berth --help` shows what works without one.",
        ));
    }
    printer.show(&serde_json::json!({ "project": project }), |_| Vec::new())
}

/// A second launch passes its folder to the open window and exits. A first one starts to listen.
async fn has_opened(home: &Home, window: &mut Child, was_open: bool) -> bool {
    let listens = async {
        while local::connect(&home.window_socket()).await.is_err() {
            sleep(PAUSE).await;
        }
    };
    tokio::select! {
        status = window.wait() => status.is_ok_and(|status| status.success()),
        () = listens, if !was_open => true,
    }
}
