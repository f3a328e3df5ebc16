//! `berth status` and `berth shutdown`.

use std::time::Duration;

use berth_client::Local;
use berth_process::tree;
use berth_protocol::api::{GetStatus, Shutdown};
use berth_protocol::{ProcessName, Result, StopReport};

use super::Berth;
use crate::print;

/// From the core's last answer to the end of its process.
const EXIT_LIMIT: Duration = Duration::from_secs(10);

pub async fn status(berth: &Berth) -> Result<()> {
    berth.printer.show(&berth.client.call(GetStatus {}).await?, |status| {
        let mut lines = vec![
            format!("Berth {}, core pid {}", status.release, status.core_pid),
            format!("Sessions  {}", status.sessions),
            format!("State     {}", status.home.display()),
            format!("Settings  {}", status.settings_file.display()),
        ];
        let waits =
            |build| format!("The newer build {build} takes over once the work under way is done.");
        lines.extend(status.next_build.as_ref().map(waits));
        lines.extend(
            status
                .settings_error
                .iter()
                .map(|error| format!("Nothing can be launched: {}", error.message)),
        );
        lines
    })
}

pub async fn shutdown(berth: &Berth, local: &Local) -> Result<()> {
    let mut report = StopReport::default();
    let is_here = berth.client.transport().machine().is_none();
    let was_running = !is_here || local.is_anything_running()?;
    if was_running {
        let status = berth.client.call(GetStatus {}).await?;
        report = berth.client.call(Shutdown {}).await?;
        for pid in [status.core_pid].into_iter().chain(status.supervisor_pid).filter(|_| is_here) {
            if !tree::wait_until_gone(pid, EXIT_LIMIT).await {
                report.survivors.push(ProcessName { pid, name: "berth".to_owned() });
            }
        }
    }
    let summary = if was_running { "Berth has shut down." } else { "Berth was not running." };
    berth
        .printer
        .show(&report, |report| [vec![summary.to_owned()], print::report(report)].concat())?;
    super::sessions::fail_on_survivors(&report)
}
