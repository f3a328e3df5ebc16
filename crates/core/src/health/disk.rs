//! What the worktrees take on disk.

use std::path::PathBuf;

use berth_process::{blocking, files};
use berth_protocol::api::{ClosedTasks, DiskUse, TaskDisk};
use berth_protocol::{Error, Result};

use crate::{Caller, Core, store, tasks};

/// One walk at a time, and none goes on once its caller has gone.
pub async fn measure_disk(core: &Core, caller: &Caller) -> Result<DiskUse> {
    let _turn = core.queues.turn("measuring the disk").await;
    let size = async |folder: PathBuf| {
        let gone = caller.gone.clone();
        blocking(move || files::sizes(&folder).take_while(|_| !gone.is_cancelled()).sum::<u64>())
            .await
    };
    let mut disk = DiskUse { tasks: Vec::new(), removed: 0 };
    for task in
        tasks::list(core, ClosedTasks::Kept).await?.into_iter().filter(|task| !task.in_place)
    {
        disk.tasks.push(TaskDisk { task: task.id, bytes: size(task.worktree).await });
    }
    for (_, folder) in core.store.call(|db| store::expiry::removed(db, i64::MAX)).await? {
        disk.removed += size(folder.into()).await;
    }
    if caller.gone.is_cancelled() {
        Err(Error::disconnected("the walk was abandoned"))
    } else {
        Ok(disk)
    }
}
