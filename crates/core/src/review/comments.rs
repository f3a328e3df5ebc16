//! Comments on lines. Each remembers the blob that it was written on, and is placed in any later
//! one by the diff between the two.

use berth_git::{Place, hunks, paths};
use berth_protocol::api::{
    AddComment, Comment, EditComment, Event, ListComments, Prompt, SendComments, Side,
};
use berth_protocol::{Error, ErrorKind, Result};
use berth_text::Text;

use super::{MAX_TEXT, checked_id};
use crate::store::review::{self as rows, Anchor, Written};
use crate::tasks::Site;
use crate::{Caller, Core, prompts, turns};

const MAX_COMMENT: usize = 64 << 10;
const EXCERPT_LINES: usize = 12;
const EXCERPT_COLUMNS: usize = 240;

fn invalid(message: impl Into<String>, remedy: &str) -> Error {
    Error::new(ErrorKind::Invalid, message, remedy)
}

fn check_text(text: &str) -> Result<()> {
    match text.trim().len() {
        0 => Err(invalid("the comment is empty", "Write what the agent is to change.")),
        1..=MAX_COMMENT => Ok(()),
        _ => Err(Error::new(
            ErrorKind::Limit,
            format!("the comment is over the limit of {} KiB", MAX_COMMENT >> 10),
            "Shorten it.",
        )),
    }
}

async fn text_of(repository: &Place, blob: &str) -> Result<String> {
    Ok(Text::decode(repository.contents(blob, MAX_TEXT).await?.bytes())
        .map(|text| text.raw)
        .unwrap_or_default())
}

pub async fn add_comment(core: &Core, caller: &Caller, request: AddComment) -> Result<String> {
    let AddComment { task, tree, path, side, line, last_line, text } = request;
    check_text(&text)?;
    let site = Site::of(core, caller, &task).await?;
    let repository = site.repository()?;
    let no_lines = || {
        invalid(
            format!("{path} has no lines {line} to {last_line} there"),
            "Look at the diff again.",
        )
    };
    let blob = repository.blob_at(checked_id(&tree)?, &path).await?.ok_or_else(no_lines)?;
    let contents = text_of(&repository, &blob).await?;
    let lines: Vec<&str> = contents.lines().collect();
    let quoted = lines
        .get((line as usize).wrapping_sub(1)..last_line as usize)
        .filter(|it| !it.is_empty())
        .ok_or_else(no_lines)?;
    let cut = |line: &&str| line.chars().take(EXCERPT_COLUMNS).collect::<String>();
    let excerpt = quoted.iter().take(EXCERPT_LINES).map(cut).collect::<Vec<_>>().join("\n");
    let anchor = Anchor { tree, path, blob, side, line, last_line, excerpt };
    let add = move |db: &_| rows::add_comment(db, &site.task.id, &anchor, &text);
    core.store.call(add).await.inspect(|_| core.announce(Event::ReviewChanged))
}

pub async fn edit_comment(core: &Core, EditComment { comment, text }: EditComment) -> Result<()> {
    text.as_deref().map_or(Ok(()), check_text)?;
    let edit = move |db: &_| rows::edit_comment(db, &comment, text.as_deref());
    core.store.call(edit).await.inspect(|()| core.announce(Event::ReviewChanged))
}

pub async fn comments(
    core: &Core,
    caller: &Caller,
    ListComments { task, from, to }: ListComments,
) -> Result<Vec<Comment>> {
    placed(core, &Site::of(core, caller, &task).await?, Some(checked_id(&from)?), checked_id(&to)?)
        .await
}

/// With no old side to place them in, comments on that side stay where they were written.
async fn placed(core: &Core, site: &Site, from: Option<&str>, to: &str) -> Result<Vec<Comment>> {
    let (repository, id, mut comments) = (site.repository()?, site.task.id.clone(), Vec::new());
    for Written { id, anchor, text, receipt } in
        core.store.call(move |db| rows::comments(db, &id)).await?
    {
        let tree = if anchor.side == Side::Old { from.unwrap_or(&anchor.tree) } else { to };
        // Git may have collected what it was written on.
        let found = follow(&repository, &anchor, tree).await.unwrap_or_default();
        let Anchor { path, side, line, last_line, excerpt, .. } = anchor;
        let (path, line, last_line, is_outdated) = found.unwrap_or((path, line, last_line, true));
        comments.push(Comment {
            id,
            path,
            side,
            line,
            last_line,
            is_outdated,
            excerpt,
            text,
            receipt,
        });
    }
    Ok(comments)
}

/// Its path, its first and last line, and whether they have changed. `None` if its file has gone.
async fn follow(
    repository: &Place,
    anchor: &Anchor,
    tree: &str,
) -> Result<Option<(String, u32, u32, bool)>> {
    let same = if tree == anchor.tree {
        Some(anchor.blob.clone())
    } else {
        repository.blob_at(tree, &anchor.path).await?
    };
    let found = match same {
        Some(blob) => Some((anchor.path.clone(), blob)),
        None => {
            let mut files = repository.changed_files(&anchor.tree, tree).await?.into_iter();
            files
                .find(|it| it.old_path.as_ref() == Some(&anchor.path))
                .and_then(|it| Some((it.path, it.new?.id)))
        }
    };
    let Some((path, blob)) = found else { return Ok(None) };
    if blob == anchor.blob {
        return Ok(Some((path, anchor.line, anchor.last_line, false)));
    }
    let (then, now) = (text_of(repository, &anchor.blob).await?, text_of(repository, &blob).await?);
    let (lines, is_changed) = hunks::follow(
        &hunks::between(then.as_bytes(), now.as_bytes()),
        anchor.line - 1..anchor.last_line,
    );
    let last = (now.lines().count() as u32).max(1);
    Ok(Some((path, (lines.start + 1).min(last), lines.end.min(last), is_changed)))
}

pub async fn send_comments(
    core: &Core,
    caller: &Caller,
    SendComments { task, session }: SendComments,
) -> Result<Prompt> {
    let site = Site::of(core, caller, &task).await?;
    let session = prompts::agent_of(core, &site.task, session).await?;
    let now = turns::snapshot(core, &site).await?.snapshot.tree;
    let mut drafts = placed(core, &site, None, &now).await?;
    drafts.retain(|comment| comment.receipt.is_none());
    if drafts.is_empty() {
        return Err(invalid("there is no comment to send", "Comment on a line of the diff first."));
    }
    drafts.sort_by(|one, other| (&one.path, one.line).cmp(&(&other.path, other.line)));
    let text = ["Please address these review comments.".to_owned()]
        .into_iter()
        .chain(drafts.iter().map(describe))
        .collect::<Vec<_>>()
        .join("\n\n");
    let mark = move |db: &_, prompt: &str| {
        drafts.iter().try_for_each(|it| rows::mark_sent(db, &it.id, &it.text, prompt))
    };
    prompts::queue_and(core, &session, text, mark)
        .await
        .inspect(|_| core.announce(Event::ReviewChanged))
}

fn describe(
    Comment { path, side, line, last_line, is_outdated, excerpt, text, .. }: &Comment,
) -> String {
    let lines = if line == last_line { line.to_string() } else { format!("{line}-{last_line}") };
    let remark = match side {
        Side::Old => " (as it was before your change)",
        Side::New if *is_outdated => " (changed since)",
        Side::New => "",
    };
    let quoted: String = excerpt.split('\n').map(|line| format!("> {line}\n")).collect();
    format!("{}:{lines}{remark}\n{quoted}{}", paths::spelt(path), text.trim())
}
