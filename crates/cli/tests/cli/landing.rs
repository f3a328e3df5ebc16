use berth_protocol::api::{AgentState, LandingState};
use serde_json::json;

use crate::harness::*;
use crate::work::*;

const TWO_COMMITS: &str = "sed -i s/^2$/two/ a; git commit -qam one --author 'Agent <agent@example.com>'; echo b > b; git add b; git commit -qm two";

#[test]
fn each_method_lands_around_the_users_own_changes_and_is_undone() {
    for (method, log) in [
        ("merge", "Merge: t\nmeanwhile\nfirst"),
        ("squash", "t\nmeanwhile\nfirst"),
        ("rebase", "two\none\nmeanwhile\nfirst"),
    ] {
        let berth = Berth::with_repository();
        let work = berth.work("t");
        work.sh(TWO_COMMITS);
        berth.in_repo("sed -i s/^19$/nineteen/ a; git commit -qam meanwhile; echo staged > s; git add s; echo mine >> .gitignore");
        let state = || berth.in_repo("git rev-parse HEAD; git status -s; cat a");
        let before = state();

        work.ok(&format!("task land --method {method}"));
        assert_eq!(berth.in_repo("git log --first-parent --format=%s"), log);
        assert_eq!(
            berth.in_repo("sed -n '2p;19p' a; cat b; git status -s"),
            "two\nnineteen\nb\n M .gitignore\nA  s"
        );
        assert_eq!(
            berth.in_repo("git log --author=Agent --format=%s"),
            if method == "squash" { "" } else { "one" }
        );
        assert_eq!(
            (
                work.until(|_| true).changes.unwrap().files,
                work.json("task status")["git"]["base"]["ahead"].clone()
            ),
            (0, json!(0))
        );
        assert_contains(&work.failure(&format!("task land --method {method}")), "already has all");

        // Only what is new lands the second time, though it changes the same line again.
        work.sh("sed -i s/^two$/TWO/ a");
        assert_eq!(paths(&work.json("task diff")["files"]), ["a"]);
        assert_contains(
            &work.ok(&format!("task land --method {method}")),
            "Committed the uncommitted",
        );
        assert_eq!(berth.in_repo("sed -n 2p a"), "TWO");
        work.ok("task close");
        berth.in_repo(COLLECT);
        work.ok("task land --undo");
        work.ok("task land --undo");
        assert_eq!(state(), before, "{method}");
    }
}

#[test]
fn a_landing_never_touches_what_the_user_has_not_committed() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    work.sh("echo theirs | tee -a a b .env; git add -f .; git commit -qm work");
    berth.in_repo("git config merge.autoStash true");
    for (mine, named) in [
        ("sed -i s/^1$/mine/ a", "same files: a"),
        ("echo mine > b", "same files: b"),
        ("echo mine > .env", "does not track: .env"),
    ] {
        berth.in_repo(mine);
        let before = (
            berth.in_repo("git rev-parse main; git stash list"),
            berth.in_repo("cat * .e* || true"),
        );
        assert_contains(&work.failure("task land"), named);
        assert_eq!(
            (
                berth.in_repo("git rev-parse main; git stash list"),
                berth.in_repo("cat * .e* || true")
            ),
            before
        );
        berth.in_repo("git checkout -q .; git clean -qfx");
    }
    berth.in_repo("git commit -q --allow-empty -m more; git rebase -q --exec false HEAD~ || true");
    assert_contains(&work.failure("task land"), "a rebase of `main` is in progress");

    berth.in_repo("git rebase --abort; git switch -qc elsewhere");
    work.ok("task land");
    assert_eq!(berth.in_repo("git show main:b; ls; git status -s"), "theirs\na");
}

#[test]
fn a_landing_that_others_may_have_is_undone_by_a_commit() {
    let berth = Berth::with_repository();
    berth.in_repo("git init -q --bare ../origin; git remote add origin ~/origin");
    for (name, after) in [
        ("followed", "git commit -q --allow-empty -m later"),
        ("pushed", "git push -qu origin main"),
    ] {
        let work = berth.work(name);
        work.sh("echo b > b");
        work.ok("task land");
        let tip = berth.in_repo(&format!("{after}; git rev-parse HEAD"));
        work.ok("task land --undo");
        assert_eq!(berth.in_repo("git rev-parse HEAD~; ls"), format!("{tip}\na"));
    }
}

#[test]
fn work_that_a_commit_took_back_is_the_tasks_again_and_lands_whole() {
    for method in ["merge", "squash", "rebase"] {
        for catch_up in ["true", "git merge -q --no-edit main"] {
            println!("{method}, {catch_up}");
            let berth = Berth::with_repository();
            let (work, land) = (berth.work("t"), format!("task land --method {method}"));
            for (round, added) in [(1, &["b"][..]), (2, &["b", "c"])] {
                work.sh(&format!("echo {round} > {}", added[round - 1]));
                work.ok(&land);
                berth.in_repo(&format!("echo {round} > x; git add x; git commit -qm x"));
                work.sh(catch_up);
                work.ok("task land --undo");
                assert_eq!(berth.in_repo("ls"), "a\nx");
                assert_eq!(paths(&work.json("task diff")["files"]), added);
            }
            work.sh("echo 3 >> b");
            assert_eq!(work.json("task conflicts"), json!([]));
            work.ok(&land);
            assert_eq!(berth.in_repo("cat b c x"), "1\n3\n2\n2");
            assert_eq!(work.json("task diff")["files"], json!([]));
        }
    }
}

#[test]
fn an_undone_landing_does_not_return_with_a_task_that_began_on_it() {
    let berth = Berth::with_repository();
    let first = berth.work("first");
    first.sh("echo b > b");
    first.ok("task land");
    let second = berth.work("second");
    first.ok("task land --undo");
    second.sh("echo c > c");
    second.ok("task land");
    assert_eq!(berth.in_repo("ls"), "a\nc");
}

#[test]
fn nothing_reaches_the_base_unchecked() {
    let berth = Berth::with_repository();
    berth.in_repo("git switch -qc other");
    // The first run passes only because the file goes while it runs.
    berth.approve_scripts("check = 'mkdir ~/ran && rm bad; test ! -e bad'");
    let (work, before) =
        (berth.work_with(&["--base", "main", "--", "true"]), berth.in_repo("git rev-parse main"));
    work.sh("git switch -q main; echo > bad");
    assert_contains(&work.failure("task land"), "has `main` itself checked out");
    work.sh("git switch -q -");
    assert_contains(&work.failure("task land"), "the check script exited with code 1");
    assert_eq!(berth.in_repo("git rev-parse main"), before);
}

#[test]
fn a_submodules_commit_lands_with_the_task_or_stops_it() {
    let berth = Berth::with_repository();
    berth.sh("git config --global protocol.file.allow always; git init -q lib; git -C lib commit -q --allow-empty -m lib");
    berth.in_repo("git submodule -q add ~/lib; git commit -qm lib");
    let work = berth.work("t");
    let commit = work.sh("cd lib; git commit -q --allow-empty -m new; git rev-parse HEAD");
    assert_eq!(paths(&work.json("turn restore 0 --dry-run")["left_out"]), ["lib"]);
    work.ok("task land");
    assert_eq!(berth.in_repo("git submodule -q update; git -C lib rev-parse HEAD"), commit);
    work.sh("git submodule -q add ~/lib more; git -C more commit -q --allow-empty -m unpushed");
    assert_contains(&work.failure("task land"), "more is at a commit that only this task has");
}

#[test]
fn queued_tasks_are_each_checked_on_top_of_the_last_and_a_failure_is_handed_back() {
    let berth = Berth::with_stand_in("");
    berth.numbered_repository("");
    berth.approve_scripts("setup = 'touch target'\ncheck = 'test -e target; echo $(ls) >> ~/checked; [ ! -e x ] || [ ! -e z ] || { echo x hates z; exit 1; }'");
    let works = ["x", "y", "z", "last"]
        .map(|name| berth.work_with(&["--name", name, "--agent", "stand-in"]));
    for (work, name) in works.iter().zip(["x", "y", "z", "last"]) {
        work.sh(&format!("echo {name} > {name}"));
    }
    let output = finish(berth.spawn(&["task", "land", "x", "y", "z", "last"]));
    assert_contains(
        &String::from_utf8_lossy(&output.stderr),
        "`z` did not land: the check script exited",
    );
    let states = works.each_ref().map(|work| work.until(|_| true).landing.unwrap().state);
    assert_eq!(
        states,
        [
            LandingState::Landed,
            LandingState::Landed,
            LandingState::CheckFailed,
            LandingState::Cancelled
        ]
    );
    assert_eq!(berth.lines_of("checked"), ["a target x", "a target x y", "a target x y z"]);
    assert_eq!(berth.in_repo("ls; ls -A ../berth/checks; git worktree list | wc -l"), "a\nx\ny\n5");
    assert_contains(&text(&works[2].json("task hand-back")["text"]), "x hates z\n");

    // A task can neither drop the check, nor swap it for one that nobody has read.
    works[3].sh("echo '[scripts]' > .berth/config.toml; echo z > z");
    assert_contains(&works[3].failure("task land"), "check script exited");
    works[3].sh("echo 'check = \"true\"' >> .berth/config.toml");
    assert_contains(&works[3].failure("task land"), "has not been approved");
    works[3].ok("task land --no-check");
}

#[test]
fn a_base_that_moves_during_the_check_is_merged_and_checked_again() {
    let berth = Berth::with_repository();
    berth.approve_scripts("check = 'echo $(ls) >> ~/checked; cd $BERTH_PROJECT; [ -e late ] || { touch late; git add late; git commit -qm late; }'");
    let work = berth.work("t");
    work.sh("echo b > b");
    work.ok("task land");
    assert_eq!(berth.lines_of("checked"), ["a b", "a b late"]);
    assert_eq!(berth.in_repo("ls"), "a\nb\nlate");
}

#[test]
fn a_landing_that_is_cancelled_or_cut_short_leaves_the_base_and_no_folder() {
    let berth = Berth::with_repository();
    berth.approve_scripts("check = 'echo checking; sleep 600'");
    let (work, api) = (berth.work("t"), berth.api());
    work.sh("echo b > b");
    let tip = berth.in_repo("touch c; git add c; git commit -qm c; git rev-parse HEAD");
    for expected in [LandingState::Cancelled, LandingState::Failed] {
        let landing = api.call("landing.start", json!({ "tasks": [work.id] }))[0]["id"].clone();
        let check = work
            .until(|task| task.landing.as_ref().is_some_and(|it| it.check.is_some()))
            .landing
            .unwrap()
            .check;
        berth.see(&check.unwrap(), "checking");
        assert_contains(&work.failure("task close"), "being landed");
        match expected {
            LandingState::Cancelled => {
                drop(api.call("landing.cancel", json!({ "landing": landing })))
            }
            _ => berth.kill_core_and_supervisor(),
        }
        berth.ok(&["status"]);
        work.until(|task| task.landing.as_ref().unwrap().state == expected);
        assert_eq!(
            (berth.in_repo("git rev-parse main; ls -A ../berth/checks"), berth.json(&["ls"])),
            (tip.clone(), json!([]))
        );
    }
}

#[test]
fn only_real_conflicts_are_warned_of_and_one_is_handed_back() {
    let berth = Berth::with_stand_in("");
    berth.numbered_repository("");
    let (one, far, near) =
        (berth.work("one"), berth.work("far"), berth.work_with(&["--agent", "stand-in"]));
    one.turn("sed -i s/^2$/one/ a");
    far.turn("sed -i s/^19$/far/ a");
    berth.reaches(&near.session, AgentState::Idle);
    berth.turn(&near.session, "sed -i s/^2$/near/ a");
    assert_eq!(one.until(|task| !task.clashes.is_empty()).clashes[0].task.as_ref(), Some(&near.id));
    assert_eq!(far.json("task conflicts"), json!([]));

    one.ok("task land");
    assert_eq!(near.json("task conflicts"), json!([{ "task": null, "files": ["a"] }]));
    assert_contains(&near.failure("task land"), "conflicts with `main` in a");
    assert_contains(&text(&near.json("task hand-back")["text"]), "merge `main` into this branch");
    assert_eq!(
        (berth.in_repo("git status -s; sed -n 2p a"), near.sh("sed -n 2p a")),
        ("one".to_owned(), "near".to_owned())
    );
}

#[test]
fn what_lands_goes_through_the_users_hooks_and_is_signed() {
    let berth = Berth::with_repository();
    berth.sh("ssh-keygen -q -t ed25519 -N '' -f key");
    berth.in_repo("git config gpg.format ssh; git config user.signingKey ~/key; git config commit.gpgSign true");
    berth.script("repo/.git/hooks/commit-msg", "echo 'Checked: yes' >> $1");
    let work = berth.work("t");
    work.sh("echo b > b");
    work.ok("task land --method squash");
    for commit in ["main", "berth/t"] {
        let raw = berth.in_repo(&format!("git cat-file commit {commit}"));
        assert!(raw.contains("SSH SIGNATURE") && raw.contains("Checked: yes"), "{raw}");
    }
}

#[test]
fn a_pull_request_is_opened_once_and_shows_its_checks() {
    let mut berth = Berth::with_repository();
    berth.spy_on_git("");
    berth.set("GH_TOKEN", "dummy");
    berth.in_repo("git init -q --bare ../origin; git remote add origin ~/origin");
    let checks = json!([
        { "__typename": "CheckRun", "name": "test", "status": "COMPLETED", "conclusion": "FAILURE", "detailsUrl": "https://example.com/1" },
        { "__typename": "CheckRun", "name": "lint", "status": "QUEUED", "conclusion": "", "detailsUrl": "" },
        { "__typename": "StatusContext", "context": "deploy", "state": "SUCCESS", "targetUrl": "" },
    ]);
    let viewed = json!({ "number": 7, "url": "https://example.com/7", "title": "T", "state": "OPEN", "isDraft": true, "statusCheckRollup": checks });
    berth.script(
        "spy/gh",
        &format!(r#"if [ $2 = create ]; then echo "$GH_TOKEN $* $(cat)" >> ~/created; elif [ -e ~/created ]; then echo '{viewed}'; else echo 'no pull requests found for branch' >&2; exit 1; fi"#),
    );
    let work = berth.work("t");
    assert_eq!(work.json("task pr"), json!(null));
    for _ in 0..2 {
        let tip = work.sh("git commit -q --allow-empty -m more; git rev-parse HEAD");
        assert_contains(
            &work.ok("task pr --open --draft --title -T --body why"),
            "test    failed\nlint    pending\ndeploy  passed",
        );
        assert_eq!(berth.sh("git -C origin rev-parse berth/t"), tip);
    }
    assert_eq!(
        berth.lines_of("created"),
        ["dummy pr create --body-file=- --title=-T --head=berth/t --base=main --draft why"]
    );
}
