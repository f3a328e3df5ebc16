//! `berth resume`, and why a launch waits.

use std::time::Duration;

use berth_protocol::Result;
use berth_protocol::api::{ListLaunches, ResumeAll, ResumeSession};

use super::Berth;
use crate::print;

/// A launch that has room has started by then.
const NOTE_AFTER: Duration = Duration::from_millis(300);

/// Completes "it waits because ...". The subject may be the start of an id.
pub async fn reason(berth: &Berth, subject: &str) -> Result<Option<String>> {
    let launches = berth.client.call(ListLaunches {}).await?;
    Ok(launches.into_iter().find(|it| it.subject.starts_with(subject)).map(|it| it.because))
}

pub async fn resume(berth: &Berth, id: String) -> Result<()> {
    let mut resumed =
        std::pin::pin!(berth.client.call(ResumeSession { session: id.clone(), size: None }));
    let session = match tokio::time::timeout(NOTE_AFTER, &mut resumed).await {
        Ok(session) => session,
        Err(_) => {
            let note = async {
                reason(berth, &id)
                    .await
                    .ok()
                    .flatten()
                    .map(|it| print::note(&format!("It waits, because {it}.")))
            };
            tokio::join!(resumed, note).0
        }
    };
    berth.printer.show(&session?, |new| vec![new.id.clone()])
}

pub async fn resume_all(berth: &Berth) -> Result<()> {
    berth.printer.show(&berth.client.call(ResumeAll {}).await?, |queue| {
        vec![match queue.iter().filter(|launch| !launch.is_halted).count() {
            0 => "No agent is waiting to be resumed.".to_owned(),
            count => {
                format!("{count} to resume, a few at a time. `berth ls` shows them as they start.")
            }
        }]
    })
}
