//! `berth agent`, which needs no core.

use std::io::IsTerminal;

use berth_agent::{Errand, Setup};
use berth_protocol::{Error, Home, Result};

use crate::print;

pub async fn run(home: Home, is_errand: bool) -> Result<()> {
    if !is_errand {
        if std::io::stdin().is_terminal() {
            print::note(
                "This is for an editor that speaks ACP; Ctrl+C ends it. To give it a task: berth task new --agent berth",
            );
        }
        berth_agent::serve(Setup { home, read_settings: berth_core::read_settings }).await;
        return Ok(());
    }
    let errand: Errand =
        serde_json::from_reader(std::io::stdin().lock()).map_err(Error::protocol)?;
    print::text(&serde_json::to_string(&errand.run(&home).await).map_err(Error::protocol)?)
}
