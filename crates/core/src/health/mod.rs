//! What Berth and its tasks use. Nothing here runs unasked, but for one look an hour at Berth itself.

mod checks;
mod diagnostics;
mod disk;
mod gauges;
mod processes;

use berth_process::{blocking, load};
use berth_protocol::api::{ClosedTasks, Health, MachineLoad};
use berth_protocol::{RELEASE, Result, clock};

pub use self::diagnostics::save_diagnostics;
pub use self::disk::measure_disk;
pub use self::gauges::own_figures;
pub use self::processes::end_stray;
use crate::{Caller, Core, incidents, launches, tasks, upkeep};

pub async fn get(core: &Core, caller: &Caller) -> Result<Health> {
    let (kept, open): (Vec<_>, Vec<_>) = tasks::list(core, ClosedTasks::Kept)
        .await?
        .into_iter()
        .partition(|task| task.kept.is_some());
    let folder = launches::worktree_folder(&core.home, &core.settings.get());
    let (memory, free_disk) =
        blocking(move || (load::machine_memory(), load::free_disk(&folder))).await;
    let (memory, free_memory) = memory.unzip();
    let gauges = gauges::read(core, open.len()).await?;
    let (tasks, strays) = processes::read(core, &open).await?;
    let mut health = Health {
        release: RELEASE.to_owned(),
        started_at: core.started_at,
        measured_at: clock::now(),
        checks: Vec::new(),
        machine: MachineLoad { memory, free_memory, free_disk },
        tasks,
        gauges,
        jobs: upkeep::list(core).await?,
        strays,
        kept,
        incidents: incidents::list(core),
    };
    health.checks = checks::all(core, caller, &health).await?;
    Ok(health)
}
