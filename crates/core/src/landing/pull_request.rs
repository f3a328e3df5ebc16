//! Pull requests, through the user's own `gh`.

use std::time::Duration;

use berth_process::{Finished, LaunchError, Run};
use berth_protocol::api::{CheckState, OpenPullRequest, PullRequest, PullRequestCheck};
use berth_protocol::{Error, ErrorKind, Result};
use serde::Deserialize;

use crate::tasks::Site;
use crate::{Caller, Core, worktrees};

const LIMIT: Duration = Duration::from_secs(60);
const FIELDS: &str = "number,url,title,state,isDraft,statusCheckRollup";
/// Its own ways of signing in, which no session gets.
const SIGN_IN: [&str; 5] =
    ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GH_HOST", "GH_CONFIG_DIR"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Viewed {
    number: u32,
    url: String,
    title: String,
    state: String,
    is_draft: bool,
    status_check_rollup: Option<Vec<Check>>,
}

/// A check run, or a status with its own names for the same things.
#[derive(Deserialize)]
struct Check {
    #[serde(alias = "context")]
    name: String,
    #[serde(alias = "state")]
    conclusion: Option<String>,
    #[serde(rename = "detailsUrl", alias = "targetUrl")]
    url: Option<String>,
}

async fn gh(core: &Core, site: &Site, args: &[&str], input: &str) -> Result<Vec<u8>> {
    let mut env = site.context.filtered_with(&SIGN_IN);
    env.extend(
        ["GH_PROMPT_DISABLED", "GH_NO_UPDATE_NOTIFIER", "NO_COLOR"]
            .map(|name| (name.to_owned(), "1".to_owned())),
    );
    let (cwd, input, words) =
        (site.folder().await?, input.as_bytes(), args.iter().map(Into::into).collect());
    let run = Run {
        program: "gh",
        args: words,
        cwd,
        env: &env,
        input,
        timeout: LIMIT,
        cancel: &core.closing,
    };
    let Finished { outcome, stdout, stderr } = run.finish().await.map_err(|error| match error {
        LaunchError::NoProgram(_) => Error::new(
            ErrorKind::Launch,
            "`gh` is not installed",
            "Install GitHub's command line, and run `gh auth login`.",
        ),
        error => error.into(),
    })?;
    let failed = || {
        format!(
            "`gh {} {}` {outcome}: {}",
            args[0],
            args[1],
            String::from_utf8_lossy(&stderr).trim()
        )
    };
    if outcome.succeeded() {
        Ok(stdout)
    } else {
        Err(Error::new(
            ErrorKind::Git,
            failed(),
            "Mend what it reports; `gh auth status` checks the sign-in.",
        ))
    }
}

async fn branch_of(site: &Site) -> Result<String> {
    site.place()
        .await?
        .head()
        .await?
        .branch
        .ok_or_else(|| Error::conflict("the worktree is on no branch", "Switch to one there."))
}

pub async fn pull_request(core: &Core, caller: &Caller, task: &str) -> Result<Option<PullRequest>> {
    let site = Site::with_login(core, caller, task).await?;
    let branch = branch_of(&site).await?;
    let output = match gh(core, &site, &["pr", "view", &branch, "--json", FIELDS], "").await {
        Err(error) if error.message.contains("no pull requests found") => return Ok(None),
        output => output?,
    };
    let unreadable = |cause| {
        Error::new(
            ErrorKind::Git,
            format!("`gh` gave an answer that Berth cannot read: {cause}"),
            "Update `gh`.",
        )
    };
    let Viewed { number, url, title, state, is_draft, status_check_rollup } =
        serde_json::from_slice(&output).map_err(unreadable)?;
    let state = if is_draft && state == "OPEN" { "draft".to_owned() } else { state.to_lowercase() };
    Ok(Some(PullRequest {
        number,
        url,
        title,
        state,
        checks: status_check_rollup.into_iter().flatten().map(Into::into).collect(),
    }))
}

impl From<Check> for PullRequestCheck {
    fn from(Check { name, conclusion, url }: Check) -> Self {
        let state = match conclusion.as_deref().unwrap_or("") {
            "" | "PENDING" | "EXPECTED" => CheckState::Pending,
            "SUCCESS" => CheckState::Passed,
            "SKIPPED" | "NEUTRAL" => CheckState::Skipped,
            _ => CheckState::Failed,
        };
        Self { name, state, url: url.filter(|url| !url.is_empty()) }
    }
}

pub async fn open_pull_request(
    core: &Core,
    caller: &Caller,
    request: OpenPullRequest,
) -> Result<PullRequest> {
    let OpenPullRequest { task, title, body, draft } = request;
    // First, so that nothing is pushed if `gh` is missing or is not signed in.
    let existing = pull_request(core, caller, &task)
        .await?
        .filter(|it| ["open", "draft"].contains(&&*it.state));
    worktrees::push(core, caller, &task).await?;
    if existing.is_none() {
        let site = Site::with_login(core, caller, &task).await?;
        let named = [
            ("title", Some(title)),
            ("head", Some(branch_of(&site).await?)),
            ("base", site.base().await?.map(|it| it.branch)),
        ];
        let options: Vec<String> = named
            .into_iter()
            .filter_map(|(name, value)| Some(format!("--{name}={}", value?)))
            .collect();
        let args = ["pr", "create", "--body-file=-"]
            .into_iter()
            .chain(options.iter().map(String::as_str))
            .chain(draft.then_some("--draft"));
        gh(core, &site, &args.collect::<Vec<_>>(), &body).await?;
    }
    pull_request(core, caller, &task).await?.ok_or_else(|| {
        Error::conflict(
            "`gh` does not find the pull request that it has made",
            "Look for it on GitHub.",
        )
    })
}
