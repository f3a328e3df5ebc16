//! After a landing: taking it back, or handing its failure to the agent.

use berth_git::{Merged, Place, paths};
use berth_protocol::api::{HandBack, Landing, LandingMethod, LandingState, Prompt, Task};
use berth_protocol::{Error, Result};

use super::{reassess_project, save};
use crate::store::landings::{self as rows, Move};
use crate::tasks::{self, Site};
use crate::{Caller, Core, prompts, sessions};

/// Of a check's output, the end.
const OUTPUT_BYTES: usize = 8 << 10;

pub async fn undo(core: &Core, caller: &Caller, task: &str) -> Result<Landing> {
    let site = Site::with_login(core, caller, task).await?;
    let (_work, _turn) =
        (core.work.token(), core.queues.turn(&format!("land {}", site.project.id)).await);
    let (repository, id) = (site.repository()?, site.task.id.clone());
    let last = core.store.call(move |db| rows::last_landed(db, &id)).await?;
    let (landing, moved) = last.ok_or_else(|| {
        Error::conflict(
            format!("the task `{}` has not landed", site.task.name),
            "There is nothing to undo.",
        )
    })?;
    let branch = &moved.branch;
    let gone = || {
        Error::conflict(
            format!("`{branch}` no longer has that landing"),
            "There is nothing to undo.",
        )
    };
    let tip = repository.branch_tip(branch).await?.ok_or_else(gone)?;
    if tip != moved.before {
        if !repository.contains(&tip, &moved.after).await? {
            return Err(gone());
        }
        let undone = without(&repository, &moved, &tip, &site.task).await?;
        let revert = Some(undone.clone()).filter(|commit| *commit != moved.before);
        if let Some(revert) = &revert {
            repository.pin(&site.pin(&format!("reverts/{}", landing.id)), revert).await?;
        }
        let (id, intent) = (landing.id.clone(), Move { revert, ..moved.clone() });
        core.store.call(move |db| rows::intend(db, &id, &intent)).await?;
        if !repository.move_branch(branch, &tip, &undone).await? {
            return Err(Error::conflict(format!("`{branch}` has just moved"), "Try again."));
        }
    }
    let landing = Landing { state: LandingState::Undone, ..landing };
    save(core, &landing).await?;
    reassess_project(core, caller, &site.project.id).await.map(|()| landing)
}

/// History that a remote or another branch has is never rewritten.
async fn without(
    repository: &Place,
    Move { branch, before, after, .. }: &Move,
    tip: &str,
    Task { name, branch: own, .. }: &Task,
) -> Result<String> {
    let is_own = |it: &String| own.as_ref().is_some_and(|own| it.ends_with(&format!("/{own}")));
    let is_another = |it: &String| !is_own(it) && *it != format!("refs/heads/{branch}");
    if tip == after && !repository.branches_with(after).await?.iter().any(is_another) {
        return Ok(before.clone());
    }
    match repository.reverting(before, after, tip, &format!("Revert \"{name}\"")).await? {
        Merged::Clean(commit) => Ok(commit),
        Merged::Conflicted(files) => Err(Error::conflict(
            format!("later commits on `{branch}` build on it in {}", paths::some_of(&files)),
            "Undo those first, or revert it by hand.",
        )),
    }
}

pub async fn hand_back(core: &Core, HandBack { task, session }: HandBack) -> Result<Prompt> {
    let task = tasks::find(core, &task).await?;
    let text = match &task.landing {
        Some(Landing {
            state: LandingState::Conflicted,
            into: Some(base),
            method,
            conflicts,
            ..
        }) => {
            let how = if *method == LandingMethod::Rebase {
                format!("rebase this branch onto `{base}`")
            } else {
                format!("merge `{base}` into this branch")
            };
            format!(
                "This branch conflicts with `{base}` in these files:\n{}\n\nPlease {how}, resolve the conflicts so that both sides keep their purpose, and commit.",
                Vec::from_iter(conflicts.iter().map(|path| paths::spelt(path))).join("\n")
            )
        }
        Some(Landing {
            state: LandingState::CheckFailed,
            into: Some(base),
            check: Some(check),
            ..
        }) => {
            let output = sessions::capture(core, check, true).await?;
            let end =
                &output[output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES))..];
            let command = sessions::find(core, check).await?.argv.pop().unwrap_or_default();
            format!(
                "With this branch on top of `{base}`, `{}` failed. Its output ends:\n\n{}\n\nPlease fix that. If it passes here, merge `{base}` first.",
                command.trim(),
                end.trim()
            )
        }
        _ => {
            return Err(Error::conflict(
                "the task's last landing met no conflict and failed no check",
                "There is nothing to hand back.",
            ));
        }
    };
    prompts::queue(core, &prompts::agent_of(core, &task, session).await?, text).await
}
