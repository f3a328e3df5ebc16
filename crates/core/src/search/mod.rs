//! One search over the output of every session. It reads what hosts have saved, so it costs a
//! live session no more than an early save.

mod lines;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use berth_process::blocking;
use berth_protocol::api::{
    MatchedLine, SearchOutput, SearchResults, Session, SessionMatches, SessionScope, SessionView,
};
use berth_protocol::{Error, ErrorKind, Result};
use berth_terminal::SavedOutput;
use tokio::task::JoinSet;

pub use self::lines::Pattern;
use crate::store::tasks;
use crate::{Caller, Core, sessions};

const USUAL_LIMIT: usize = 200;
const MAX_LIMIT: usize = 100_000;

pub async fn search(
    core: &Arc<Core>,
    caller: &Caller,
    request: SearchOutput,
) -> Result<SearchResults> {
    let mut room = checked_limit(request.limit)?;
    let pattern = Pattern::new(&request.query, request.regex == Some(true), request.match_case)?;
    let sessions = in_search_order(core, request.session.as_deref()).await?;
    let mut results =
        SearchResults { errors: save_all(core, &sessions).await, ..Default::default() };
    for session in sessions.into_iter().take_while(|_| !caller.gone.is_cancelled()) {
        let most = room.min(request.limit_per_session.unwrap_or(room));
        match search_one(core, session, pattern.clone(), most).await {
            Err(error) => results.errors.push(error),
            Ok(found) if found.total == 0 => {}
            Ok(found) => {
                results.truncated = found.total > room && most == room;
                room -= found.lines.len();
                results.sessions.extend(Some(found).filter(|found| !found.lines.is_empty()));
            }
        }
        if results.truncated {
            break;
        }
    }
    Ok(results)
}

fn checked_limit(limit: Option<usize>) -> Result<usize> {
    match limit.unwrap_or(USUAL_LIMIT) {
        limit @ 1..=MAX_LIMIT => Ok(limit),
        limit => Err(Error::new(
            ErrorKind::Limit,
            format!("a search cannot list {limit} lines"),
            format!("Ask for 1 to {MAX_LIMIT}."),
        )),
    }
}

async fn in_search_order(core: &Core, only: Option<&str>) -> Result<Vec<Session>> {
    if let Some(wanted) = only {
        return Ok(vec![sessions::find(core, wanted).await?]);
    }
    let mut all = sessions::list(core, SessionScope::All).await?;
    all.sort_by_key(|session| (session.closed_at.is_some(), Reverse(session.created_at)));
    Ok(all)
}

async fn save_all(core: &Arc<Core>, sessions: &[Session]) -> Vec<Error> {
    let mut saves = JoinSet::new();
    for session in sessions.iter().filter(|session| session.host_pid.is_some()) {
        let (core, id) = (core.clone(), session.id.clone());
        saves.spawn(async move { sessions::save_output(&core, &id).await });
    }
    saves.join_all().await.into_iter().filter_map(Result::err).collect()
}

async fn search_one(
    core: &Core,
    session: Session,
    pattern: Pattern,
    most: usize,
) -> Result<SessionMatches> {
    let (folder, view) = (core.home.session(&session.id)?, session.view);
    let (lines, total) = blocking(move || match view {
        SessionView::Terminal => in_output(&folder.output(), &pattern, most),
        SessionView::Agent => in_conversation(&folder.conversation(), &pattern, most),
    })
    .await?;
    let task = match session.task.clone().filter(|_| total > 0) {
        Some(id) => core.store.call(move |db| tasks::get(db, &id)).await?,
        None => None,
    };
    Ok(SessionMatches { session, task_name: task.map(|task| task.name), lines, total })
}

fn in_output(path: &Path, pattern: &Pattern, most: usize) -> Result<(Vec<MatchedLine>, usize)> {
    let text = SavedOutput::read(path)?.map(|saved| saved.text(true)).unwrap_or_default();
    Ok(pattern.newest_matches(&text, most))
}

fn in_conversation(
    path: &Path,
    pattern: &Pattern,
    most: usize,
) -> Result<(Vec<MatchedLine>, usize)> {
    let (mut lines, mut total) = (Vec::new(), 0);
    let Some(conversation) = berth_acp::Reader::open(path)? else { return Ok((lines, total)) };
    conversation.each_text(|item, text| {
        let (found, count) = pattern.newest_matches(text, most - lines.len());
        lines.extend(found.into_iter().map(|line| MatchedLine { item: Some(item), ..line }));
        total += count;
    })?;
    Ok((lines, total))
}
