use berth_protocol::api::{Damage, TaskState};
use serde_json::json;

use crate::harness::*;
use crate::work::*;

const ODD_NAMES: &str = r#"for name in "$(printf 'new\nline')" -rf "$(printf 'caf\351')" '<img src=x>' ':(top)*' 'a"b\c'; do echo odd > "./$name"; done"#;

/// A turn, going back and forth, staging, closing, restoring and landing.
fn whole_round(berth: &Berth) {
    let (work, api) = (berth.work("t"), berth.api());
    // APFS refuses a name that is not UTF-8.
    let accent = if cfg!(target_os = "macos") { r"\303\251" } else { r"\351" };
    assert_eq!(work.turn(&ODD_NAMES.replace(r"\351", accent))["changes"]["files"], 6);
    let files = work.files();
    work.ok("turn restore 0");
    assert_eq!(work.sh("git status -s"), "");
    work.ok("turn revert 2");
    let diff = api.diff(&work, "unstaged");
    for file in diff["files"].as_array().unwrap() {
        assert_eq!(api.call("diff.file", json!({ "task": work.id, "file": file }))["new"], "odd\n");
        assert_eq!(
            api.call("document.read", json!({ "task": work.id, "path": file["path"] }))["text"],
            "odd\n"
        );
        api.call("comment.add", json!({ "task": work.id, "tree": diff["to"], "path": file["path"], "side": "new", "line": 1, "last_line": 1, "text": "x" }));
        api.call("worktree.change_hunks", json!({ "task": work.id, "action": "stage", "files": [{ "file": file, "hunks": null }] }));
    }
    assert_eq!(api.diff(&work, "staged")["files"], diff["files"]);
    work.ok("task close");
    work.ok("task restore");
    assert!(work.files() == files);
    work.ok("task land --method squash");
    assert_eq!(berth.in_repo("git rev-parse main^{tree}"), text(&diff["to"]));
}

#[test]
fn odd_file_names_work_in_every_kind_of_repository() {
    let mut kinds = vec![
        ("", "true"),
        ("--object-format=sha256", "true"),
        ("", "mv repo full; git clone -q --bare full repo"),
        (
            "",
            "git -C repo commit -q --allow-empty -m second; mv repo full; git clone -q --depth 1 file://$HOME/full repo",
        ),
    ];
    // Git has had these since 2.45.
    let has_reftable = !Berth::new().sh("git init -h 2>&1 | grep ref-format || true").is_empty();
    kinds.extend(has_reftable.then_some(("--ref-format=reftable", "true")));
    for (options, conversion) in kinds {
        println!("{options} {conversion}");
        let berth = Berth::new();
        berth.numbered_repository(options);
        berth.sh(conversion);
        whole_round(&berth);
    }
}

#[test]
fn each_obstacle_to_a_commit_or_a_landing_is_named_and_loses_nothing() {
    let mut berth = Berth::with_repository();
    berth.env.retain(|(name, _)| !name.contains("NAME") && name != "EMAIL");
    berth.sh("git config --global user.useConfigOnly true");
    let work = berth.work("t");
    work.turn("echo b > b; git add b; echo c > c");
    let before = work.sh("git status -s");
    for (obstacle, cause, mending) in [
        (
            "true",
            "Set `user.name`",
            "git config user.name Test; git config user.email test@example.com",
        ),
        (
            "touch -d '1 minute ago' $(git rev-parse --git-dir)/index.lock",
            "index.lock",
            "berth task repair t",
        ),
        (
            "touch -d '1 minute ago' $(git rev-parse --git-dir)/HEAD.lock ~/repo/.git/refs/heads/berth/t.lock",
            "berth task repair",
            "berth task repair t",
        ),
        (
            "printf 'echo no tabs >&2; exit 1' > ~/repo/.git/hooks/pre-commit; chmod +x ~/repo/.git/hooks/pre-commit",
            "no tabs",
            "rm ~/repo/.git/hooks/pre-commit",
        ),
        ("git bisect start", "unfinished bisect", "git bisect reset"),
        ("git -C ~/repo branch -m trunk", "no local branch `main`", "true"),
    ] {
        work.sh(obstacle);
        assert_contains(&work.failure("task land"), cause);
        assert_eq!(paths(&work.json("task diff")["files"]), ["b", "c"]);
        work.sh(&mending.replace("berth ", &format!("{BERTH} ")));
        assert_eq!(work.sh("git status -s"), before, "{obstacle}");
    }
    work.sh("git switch -q --detach");
    work.ok("task land --into trunk");
    assert_eq!(berth.in_repo("cat b c"), "b\nc");
}

#[test]
fn a_lock_that_is_left_on_berths_own_ref_stops_no_snapshot_once_it_is_stale() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    let turns = format!("~/repo/.git/refs/berth/tasks/{}/turns", work.id);
    work.sh(&format!("mkdir -p {turns}/1; cd {turns}; touch -d '1 minute ago' 1/end.lock"));
    work.sh(&format!("touch -d tomorrow {turns}/held.lock"));
    assert_eq!(work.turn("echo b > b")["changes"]["files"], 1);
    assert_eq!(work.sh(&format!("cd {turns}; find . -name '*.lock'")), "./held.lock");
}

#[test]
fn a_repair_follows_no_head_out_of_the_repository() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    work.sh("touch -d '1 minute ago' ~/repo/Cargo.lock");
    work.sh("echo 'ref: refs/heads/../../../Cargo' > $(git rev-parse --git-dir)/HEAD");
    finish(berth.spawn(&["task", "repair", "t"]));
    berth.sh("test -e repo/Cargo.lock");
}

#[test]
fn a_damaged_worktree_is_shown_as_that_and_can_be_repaired_or_closed() {
    for (harm, damage, status) in [
        ("rm .git", Damage::Unlinked, "A  b\n?? c"),
        ("rm -r ~/repo/.git/worktrees", Damage::Unlinked, "?? b\n?? c"),
        ("rm -r $PWD", Damage::FolderMissing, "A  b\n?? c"),
        ("find . -mindepth 1 -delete", Damage::Unlinked, "A  b\n?? c"),
        (
            "cd ~/repo; git worktree remove -f $OLDPWD; git branch -qD berth/t",
            Damage::FolderMissing,
            "?? b\n?? c",
        ),
        (
            "here=$PWD; cd ~/repo; rm -r $here; git worktree prune",
            Damage::FolderMissing,
            "?? b\n?? c",
        ),
    ] {
        let berth = Berth::with_repository();
        let work = berth.work("t");
        for closes_first in [false, true] {
            work.turn("echo b > b; git add b; echo c > c");
            work.sh(harm);
            work.until(|task| task.damage == Some(damage));
            work.failure("turn mark");
            if closes_first {
                work.ok("task close");
                work.ok("task restore");
            }
            assert_eq!(work.json("task repair")["damage"], json!(null));
            assert_eq!(work.sh("git status -s; cat b c"), format!("{status}\nb\nc"), "{harm}");
        }
    }
}

#[test]
fn a_repair_keeps_what_a_later_commit_left_out_and_gets_past_a_lost_submodule() {
    let berth = Berth::with_repository();
    berth.sh("git init -q lib; cd lib; echo lib > lib; git add .; git commit -qm lib");
    berth.in_repo("git -c protocol.file.allow=always submodule -q add ~/lib; git commit -qm lib");
    let work = berth.work("t");
    work.turn("echo b > b; echo c > c");
    for harm in ["git add b; git commit -qm b; rm -r $PWD", "rm -r ~/repo/.git/worktrees"] {
        work.sh(harm);
        work.ok("task repair");
        assert_eq!(work.sh("git status -s; cat b c lib/lib"), "?? c\nb\nc\nlib");
    }
}

#[test]
fn a_repository_or_a_worktree_that_is_moved_is_found_again() {
    let berth = Berth::with_repository();
    let (work, closed) = (berth.work("t"), berth.work("closed"));
    work.turn("echo b > b; git add b");
    closed.sh("echo c > c");
    closed.ok("task close");
    berth.sh("mv repo moved; git init -q other");
    assert_eq!(work.until(|task| task.damage.is_some()).damage, Some(Damage::RepositoryMissing));
    assert_contains(&work.failure("task repair"), "berth project move");
    assert_contains(&berth.refusal(&["project", "move", "repo", "other"]), "knows none");
    berth.ok(&["project", "move", "repo", "moved"]);
    closed.ok("task restore");
    assert_eq!(
        (work.sh("git status -s"), closed.sh("git status -s")),
        ("A  b".to_owned(), "?? c".to_owned())
    );

    work.sh("git worktree move $PWD ~/elsewhere");
    work.until(|task| task.state == TaskState::Missing);
    assert_eq!(work.json("task repair")["worktree"], json!(berth.user.join("elsewhere")));
    assert_contains(&work.ok("turn diff 1"), "+b");
}

#[test]
fn a_timeout_ends_the_work_it_guards() {
    const HANG: &str = "setsid sleep 600 & echo $! >> ~/pids; echo $$ >> ~/pids; exec sleep 600";
    let berth = Berth::with_repository();
    berth.approve_scripts(&format!("check = '{HANG}'\ntimeout_seconds = 1"));
    let (work, api) = (berth.work("t"), berth.api());
    work.sh("echo b > b; git add b; git commit -qm b; echo c > c");
    assert_contains(&work.failure("task land"), "timed out");

    let ssh = berth.script("ssh", HANG);
    berth.in_repo(&format!("git remote add origin host.invalid:repo; git config ssh.variant ssh; git config core.sshCommand {}", ssh.display()));
    berth.script("repo/.git/hooks/pre-commit", HANG);
    berth.configure("git.timeout_seconds = 5");
    work.sh("echo d > d");
    assert_contains(
        &api.refusal("worktree.push", json!({ "task": work.id })),
        "did not finish within 5 s",
    );
    assert_contains(
        &api.refusal("worktree.commit", json!({ "task": work.id, "message": "d", "all": true })),
        "did not finish",
    );
    let pids = pids_in(berth.user.join("pids"));
    assert_eq!(pids.len(), 6);
    assert!(!pids.into_iter().any(berth_process::tree::is_running));
}

#[test]
fn a_prompt_for_credentials_fails_at_once_and_says_so() {
    let berth = Berth::with_repository();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    berth.in_repo(&format!("git remote add origin http://{}/repo", server.local_addr().unwrap()));
    std::thread::spawn(move || {
        use std::io::{Read, Write};
        let mut client = server.accept().unwrap().0;
        assert!(client.read(&mut [0; 4096]).unwrap() > 0);
        client.write_all(b"HTTP/1.1 401 No\r\nWWW-Authenticate: Basic realm=\"x\"\r\nContent-Length: 0\r\n\r\n").unwrap();
    });
    let work = berth.work("t");
    assert_contains(
        &berth.api().refusal("worktree.push", json!({ "task": work.id })),
        "credential helper",
    );
}
