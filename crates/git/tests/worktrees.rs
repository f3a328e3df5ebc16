#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use berth_git::{Git, Head, Removal, Repository, Start, Worktree};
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
        let git = Git::new(environment(), Duration::from_secs(60), root);
        let fixture = Self { _folder: folder, git, main, linked };
        fixture
            .worktree()
            .create(Start::NewBranch(&fixture.first_commit()))
            .await
            .expect("the worktree is made");
        fixture
    }

    fn first_commit(&self) -> String {
        sh(&self.main, "git rev-parse main")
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
        let repository = repository.place();
        let head = Head { branch: Some("task".into()), commit: Some(fixture.first_commit()) };
        assert_eq!(repository.head().await.unwrap(), head);
        assert_eq!(repository.local_branches().await.unwrap(), ["main", "task"]);
        assert_eq!(repository.commit("--all").await.unwrap(), None);
        assert_eq!(repository.commit("nothing").await.unwrap(), None);
    }
}

#[tokio::test]
async fn discarding_clears_up_after_a_git_that_was_ended_and_can_be_repeated() {
    for damage in
        ["true", "rm -r .git/worktrees ../linked/.git", "touch .git/worktrees/linked/locked"]
    {
        let fixture = Fixture::new("").await;
        sh(&fixture.main, damage);
        let folder = fixture.linked.with_file_name("removed");
        for _ in 0..2 {
            Removal { worktree: fixture.worktree(), folder: &folder, name: "one" }
                .discard()
                .await
                .unwrap();
            fixture.worktree().delete_branch_at(&fixture.first_commit()).await.unwrap();
            assert!(!fixture.linked.exists() && !folder.exists());
            assert_eq!(sh(&fixture.main, "git branch --list task; git worktree list | sed 1d"), "");
        }
    }
}

#[tokio::test]
async fn a_checkout_is_found_though_its_git_folder_is_elsewhere() {
    let fixture = Fixture::new("--separate-git-dir store.git").await;
    let repository =
        Repository::find(&fixture.git, &fixture.main.join("src")).await.unwrap().unwrap();
    assert_eq!(repository.root(), fixture.main);
}
