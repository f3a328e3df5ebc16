#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use berth_git::{Git, Head, Repository, Unsaved, Worktree};
use berth_protocol::Variables;
use tempfile::TempDir;

struct Fixture {
    _folder: TempDir,
    git: Git,
    main: PathBuf,
    linked: PathBuf,
}

fn environment() -> Variables {
    let path = std::env::var("PATH").expect("PATH is set");
    let fixed = [
        ("GIT_AUTHOR_NAME", "Test"),
        ("GIT_COMMITTER_NAME", "Test"),
        ("EMAIL", "test@example.com"),
    ];
    let variables = fixed.into_iter().chain([("PATH", &*path), ("GIT_CONFIG_NOSYSTEM", "1")]);
    variables.map(|(name, value)| (name.into(), value.into())).collect()
}

fn sh(cwd: &Path, script: &str) -> String {
    let mut command = Command::new("sh");
    let output =
        command.args(["-ec", script]).current_dir(cwd).env_clear().envs(environment()).output();
    let output = output.expect("sh starts");
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

impl Fixture {
    async fn new(init_options: &str) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let root = folder.path().canonicalize().expect("it exists");
        sh(&root, &format!("git init -q -b main {init_options} 'mäin repo'"));
        let (main, linked) = (root.join("mäin repo"), root.join("linked"));
        sh(
            &main,
            "mkdir src; echo a > src/a; echo .env > .gitignore; git add .; git commit -qm first",
        );
        let git = Git::new(environment(), Duration::from_secs(60));
        let fixture = Self { _folder: folder, git, main, linked };
        fixture.worktree().create(&fixture.first_commit()).await.expect("the worktree is made");
        fixture
    }

    fn first_commit(&self) -> String {
        sh(&self.main, "git rev-parse main")
    }

    async fn close(&self) -> Option<Unsaved> {
        let unsaved = self.worktree().unsaved(false).await.expect("it can be checked");
        if unsaved.is_none() {
            self.worktree().remove(false).await.expect("it can be removed");
        }
        unsaved
    }

    fn worktree(&self) -> Worktree<'_> {
        Worktree { git: &self.git, repository: &self.main, path: &self.linked, branch: "task" }
    }
}

#[tokio::test]
async fn repositories_are_read_alike_whether_or_not_libgit2_can_open_them() {
    for options in ["", "--object-format=sha256"] {
        let fixture = Fixture::new(options).await;
        let repository =
            Repository::find(&fixture.git, &fixture.linked.join("src")).await.unwrap().unwrap();
        assert_eq!(repository.root(), fixture.main);
        let head = Head { branch: Some("task".into()), commit: Some(fixture.first_commit()) };
        assert_eq!(repository.head().await.unwrap(), head);
        assert_eq!(repository.local_branches().await.unwrap(), ["main", "task"]);
        assert_eq!(repository.commit("--all").await.unwrap(), None);
        assert_eq!(repository.commit("nothing").await.unwrap(), None);
    }
}

#[tokio::test]
async fn a_worktree_with_nothing_to_lose_goes_and_its_branch_stays() {
    for script in [
        "true",
        "echo b > b; git add b; git commit -qm b; git commit -q --amend -m better",
        "mkdir empty; ln -s ../mäin\\ repo link; git add link; git commit -qm link",
        "cd ../m*; rm -r ../linked; git worktree prune",
    ] {
        let fixture = Fixture::new("").await;
        sh(&fixture.linked, script);
        assert_eq!(fixture.close().await, None, "{script}");
        assert!(!fixture.linked.exists() && fixture.main.join("src/a").exists());
        assert_eq!(sh(&fixture.main, "git branch --list task"), "task");
    }
}

#[tokio::test]
async fn a_worktree_with_anything_to_lose_stays() {
    for (script, reason) in [
        ("echo b >> src/a", "uncommitted changes: src/a"),
        ("echo b > b; git add b; rm b", "uncommitted changes: b"),
        ("git config status.showUntrackedFiles no; echo b > b", "does not track: b"),
        ("echo secret > .env", "does not track: .env"),
        ("git update-index --assume-unchanged src/a; echo b > src/a", "does not track: src/a"),
        ("git update-index --skip-worktree src/a; echo b > src/a", "does not track: src/a"),
        ("git init -q src", "does not track: src/.git/"),
        ("git switch -q --detach; git commit -q --allow-empty -m lost", "is on no branch"),
        (
            "git switch -qd; git commit -q --allow-empty -m lost; git switch -q task",
            "is on no branch",
        ),
        ("git bisect start", "a bisect is in progress"),
        ("rm .git", "no longer a worktree"),
        ("cd ..; mv linked moved; ln -s moved linked", "no longer a worktree"),
    ] {
        let fixture = Fixture::new("").await;
        sh(&fixture.linked, script);
        let unsaved = fixture.close().await;
        let said = unsaved.map(|unsaved| unsaved.to_string()).unwrap_or_default();
        assert!(said.contains(reason), "after `{script}`: {said:?}");
        assert!(fixture.linked.join("src/a").exists());
    }
}

#[tokio::test]
async fn abandoning_takes_back_the_folder_and_the_branch_and_can_be_repeated() {
    let fixture = Fixture::new("").await;
    for _ in 0..2 {
        fixture.worktree().abandon(&fixture.first_commit()).await.unwrap();
        assert!(!fixture.linked.exists());
        assert_eq!(sh(&fixture.main, "git branch --list task"), "");
    }
}

#[tokio::test]
async fn a_worktree_that_was_moved_keeps_its_index() {
    let fixture = Fixture::new("").await;
    sh(&fixture.linked, "echo b > b; git add b; cd ..; mv linked moved");
    assert_eq!(fixture.close().await, Some(Unsaved::Missing));
    assert_eq!(sh(&fixture.main, "git -C ../moved status --porcelain"), "A  b");
}

#[tokio::test]
async fn a_removal_that_was_cut_short_is_finished_unless_there_is_new_work() {
    let fixture = Fixture::new("").await;
    sh(&fixture.linked, "rm src/a; echo new > new");
    assert_eq!(fixture.close().await, Some(Unsaved::Changes(vec!["src/a".into()])));
    assert_eq!(
        fixture.worktree().unsaved(true).await.unwrap(),
        Some(Unsaved::Files(vec!["new".into()]))
    );
    sh(&fixture.linked, "rm new .git");
    assert_eq!(fixture.worktree().unsaved(true).await.unwrap(), None);
    fixture.worktree().remove(true).await.unwrap();
    assert!(!fixture.linked.exists());
}

#[tokio::test]
async fn abandoning_clears_up_after_a_git_that_was_ended() {
    let fixture = Fixture::new("").await;
    sh(&fixture.main, "rm -r .git/worktrees ../linked/.git");
    fixture.worktree().abandon(&fixture.first_commit()).await.unwrap();
    assert!(!fixture.worktree().is_taken().await.unwrap());
}

#[tokio::test]
async fn a_checkout_is_found_though_its_git_folder_is_elsewhere() {
    let fixture = Fixture::new("--separate-git-dir store.git").await;
    let repository =
        Repository::find(&fixture.git, &fixture.main.join("src")).await.unwrap().unwrap();
    assert_eq!(repository.root(), fixture.main);
}
