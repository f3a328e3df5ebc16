//! A child's result or diff, in parts that fit an agent's limit on a tool's answer.

use berth_protocol::api::{ChildPart, ChildText, DiffScope, Passage, ReadChild};
use berth_protocol::{Error, ErrorKind, Result};

use crate::{Caller, Core, review, tasks};

const PART_BYTES: usize = 24 << 10;

pub async fn read(core: &Core, caller: &Caller, request: ReadChild) -> Result<ChildPart> {
    let task = tasks::find(core, &request.child).await?.id;
    let whole = match request.what {
        ChildText::Diff => Some(review::patch(core, caller, &task, DiffScope::Base).await?),
        ChildText::Result => result(core, task).await?,
    };
    let Some(whole) = whole else { return Ok(ChildPart { text: None, bytes: 0, next: None }) };
    let most = if request.whole == Some(true) { usize::MAX } else { PART_BYTES };
    part(&whole, request.from.unwrap_or(0), most).ok_or_else(|| {
        let remedy = "Read it again from the start: it may have changed.";
        Error::new(ErrorKind::Invalid, "no part of the text begins there", remedy)
    })
}

async fn result(core: &Core, task: String) -> Result<Option<String>> {
    let child = super::get(core, task).await?;
    let end = child.end.ok_or_else(|| {
        let message = format!("the child `{}` has not ended. {}", child.name, child.reason);
        Error::new(ErrorKind::Conflict, message, "Wait for it first.")
    })?;
    match end.result {
        None => Ok(None),
        Some(Passage::Whole { text }) => Ok(Some(text)),
        Some(Passage::Long { path: Some(path), .. }) => tokio::fs::read_to_string(&path)
            .await
            .map(Some)
            .map_err(|it| Error::file("read", &path, it)),
        Some(_) => {
            let message = "only the beginning of that result has been kept";
            Err(Error::new(ErrorKind::NotFound, message, "`berth child ls` gives that much."))
        }
    }
}

fn part(whole: &str, from: u64, most: usize) -> Option<ChildPart> {
    let rest = whole.get(usize::try_from(from).ok()?..)?;
    let fitting = &rest[..rest.floor_char_boundary(most)];
    let lines = fitting.rfind('\n').filter(|_| fitting.len() < rest.len());
    let text = lines.map_or(fitting, |last| &fitting[..=last]);
    let next = (text.len() < rest.len()).then_some(from + text.len() as u64);
    Some(ChildPart { text: Some(text.to_owned()), bytes: whole.len() as u64, next })
}
