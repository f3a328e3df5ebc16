use berth_protocol::api::TaskState;
use serde_json::{Value, json};

use crate::harness::*;
use crate::work::*;

const GIT_STATE: &str = "git status --porcelain=v2 --branch --ignored; git ls-files -sv; git diff --cached; git log --format=%H";

#[test]
fn whatever_a_removed_worktree_held_comes_back() {
    let berth = Berth::with_repository();
    berth.sh("git init -q lib; cd lib; echo lib > lib; git add .; git commit -qm lib");
    for (number, (work_done, proof)) in [
        ("echo s >> a; git add a; echo u >> a; echo n > n; echo only-staged > o; git add o; rm o; echo secret > .env; chmod 600 .gitignore; mkdir empty", "git show :o; ls -d empty"),
        ("git update-index --assume-unchanged a; echo hidden >> a; git init -q nested; git -C nested commit -q --allow-empty -m inner", "git -C nested log"),
        ("git switch -qd; git commit -q --allow-empty -m lost; git rev-parse HEAD > ~/lost; git switch -q -", "git show $(cat ~/lost)"),
        ("echo x > a; git commit -qam x; echo y > a; git commit -qam y; echo dirty >> .gitignore; git rebase -q --autostash --onto HEAD~2 HEAD~ || true", "git show :2:a :3:a $(cat $(git rev-parse --git-dir)/rebase-merge/autostash)"),
        ("git -c protocol.file.allow=always submodule -q add ~/lib; cd lib; git commit -q --allow-empty -m unpushed; echo dirty >> lib", "git -C lib log; git -C lib status -s"),
        ("git config filter.strip.clean 'head -n 1'; echo 'book filter=strip' > .gitattributes; printf 'code\\noutput\\n' > book; git add .; git commit -qm book", "cat book"),
    ]
    .into_iter()
    .enumerate()
    {
        let work = berth.work(&format!("t{number}"));
        work.sh(work_done);
        let state = || (work.sh(GIT_STATE), work.sh(proof));
        let (before, files) = (state(), work.files());
        assert_eq!(work.json("task close --delete-branch")["kept"], Value::Null);
        assert!(!work.folder.exists());
        assert_eq!(berth.in_repo("git worktree list | sed 1d; git branch --list 'berth/*'"), "");
        berth.in_repo(COLLECT);

        assert_eq!(work.json("task restore")["worktree"], json!(work.folder));
        assert!(work.files() == files, "the files differ after `{work_done}`");
        assert_eq!(state(), before, "{work_done}");
        work.ok("task close --delete-branch");
    }
    assert_eq!(
        berth.in_repo(
            "echo secret | git hash-object --stdin | git cat-file --batch-check | cut -d ' ' -f 2"
        ),
        "missing"
    );
}

#[test]
fn only_what_can_be_built_again_is_dropped_and_each_is_named() {
    let berth = Berth::with_repository();
    let work = berth.work_with(&[
        "--",
        "sh",
        "-c",
        "trap 'echo late > late; exit' TERM; echo ready; sleep 600 & wait",
    ]);
    berth.see(&work.session, "ready");
    work.sh(
        "for f in node_modules web/node_modules tracked/target forked/node_modules/pkg .venv build; do mkdir -p $f; echo x > $f/x; done
        git add -f tracked/target/x; git init -q forked/node_modules/pkg; echo build >> .gitignore",
    );
    let dropped = json!(["node_modules", "web/node_modules"]);
    assert_eq!(
        berth.api().call("task.plan_removal", json!({ "task": work.id }))["dropped"],
        dropped
    );
    assert_eq!(work.json("task close")["dropped"], dropped);
    assert_eq!(berth.sh("find berth/removed -name a"), "", "an unchanged file needs no copy");
    work.ok("task restore");
    assert_eq!(
        work.sh("cat late; find * .venv -name x"),
        "late\nbuild/x\nforked/node_modules/pkg/x\ntracked/target/x\n.venv/x"
    );
}

#[test]
fn cleanup_unlinks_links_and_never_follows_them() {
    let berth = Berth::with_repository();
    berth.sh("mkdir -p precious/node_modules precious/target; seq 20 > precious/a; echo x > precious/node_modules/x");
    berth.in_repo("mkdir src; seq 20 > src/a; git add src; git commit -qm src");
    let precious = files_in(&berth.user.join("precious"));
    for (number, links) in [
        "mkdir node_modules; ln -s ~/precious node_modules/pkg; ln -s ~/precious target; ln -s ~/precious web",
        "rm -r src; ln -s ~/precious src",
        "here=$PWD; cd ..; rm -r $here; ln -s ~/precious $here",
    ]
    .into_iter()
    .enumerate()
    {
        let work = berth.work(&format!("t{number}"));
        work.sh(links);
        for (command, is_there) in [("task close", false), ("task restore", true)] {
            work.ok(command);
            assert_eq!(work.folder.symlink_metadata().is_ok(), is_there);
            assert!(files_in(&berth.user.join("precious")) == precious, "{command}: {links}");
        }
    }
    // Nor does taking back a task that could not be made.
    berth.script("repo/.git/hooks/post-checkout", "ln -s ~/precious link; exit 1");
    berth.refusal(&["task", "new", "--repo", "repo", "--", "true"]);
    assert!(files_in(&berth.user.join("precious")) == precious);
}

#[test]
fn closing_a_task_never_loses_its_branch() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    let tip = work.sh("git commit -q --allow-empty -m work; git rev-parse HEAD");
    work.ok("task close");
    assert_eq!(berth.in_repo("git rev-parse berth/t"), tip);

    berth.in_repo(&format!("git branch -qD berth/t; {COLLECT}"));
    work.ok("task restore");
    assert_eq!(work.sh("git rev-parse berth/t; echo draft >> a"), tip);

    // A branch that has moved on is the user's, and stays where it is.
    work.ok("task close");
    let later = berth.in_repo(
        "git switch -q berth/t; echo b > b; git add b; git commit -qm later; git rev-parse HEAD",
    );
    assert_eq!(work.json("task restore")["branch"], "berth/t-restored-1");
    assert_eq!(
        work.sh("git rev-parse HEAD berth/t; git status -s"),
        format!("{tip}\n{later}\n M a")
    );
}

#[test]
fn kept_worktrees_survive_every_automatic_cleanup() {
    let berth = Berth::with_repository().with_clock();
    berth.in_repo("git init -q --bare ../origin; git remote add origin ~/origin");
    let work = berth.work("t");
    assert_eq!(work.json("task close --keep")["kept"]["by_user"], true);
    work.sh("echo secret > .env; mkdir node_modules; echo x > node_modules/x; echo b > b; git add b; git commit -qm b; git push -q origin HEAD");
    let files = work.files();

    // As a core leaves it that is killed just as a release begins.
    berth.kill_core_and_supervisor();
    let db = berth.db();
    db.execute("UPDATE worktrees SET set_aside = ?1", [berth.home.join("removed/x").to_str()])
        .unwrap();
    work.ok("task close");
    berth.ok(&["project", "remove", "repo"]);
    // With its commit on the base, nothing but the user's choice keeps it.
    berth.in_repo("git merge -q berth/t");
    berth.pass_days(400);
    berth.ok(&["gc"]);
    berth.ok(&["shutdown"]);
    berth.in_repo(COLLECT);
    assert_contains(&berth.ok(&["task", "ls", "--all"]), "closed, kept");
    assert!(work.files() == files);

    assert_eq!(work.json("task release")["dropped"], json!(["node_modules"]));
    assert_eq!(work.json("task restore")["state"], "open");
    assert_eq!(work.sh("cat .env; git status -s"), "secret");
}

#[test]
fn a_worktree_that_cannot_be_saved_stays_and_so_does_a_locked_one() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    work.sh("echo secret > .env; touch ~/berth/removed");
    assert_contains(&work.failure("task close"), "could not be saved");
    assert_eq!(
        (work.until(|_| true).state, work.sh("cat .env")),
        (TaskState::Open, "secret".to_owned())
    );
    work.sh("rm ~/berth/removed; git worktree lock .");
    assert_contains(&work.ok("task close"), "it is locked");
    work.sh("git worktree unlock .");
    work.ok("task close");
    berth.sh(&format!("mkdir -p '{0}'; echo other > '{0}/x'", work.folder.display()));
    assert_contains(&work.failure("task restore"), "something else is now at");
}

#[test]
fn a_core_that_is_killed_at_any_git_command_of_a_close_or_a_restore_loses_nothing() {
    let mut berth = Berth::with_repository();
    berth.spy_on_git(
        r#"if [ -e ~/countdown ] && [ "$PPID" = "$(cat ~/core)" ]; then
             left=$(cat ~/countdown); echo $((left - 1)) > ~/countdown
             [ "$left" != 0 ] || { rm ~/countdown; kill -9 $PPID; exit 1; }
           fi"#,
    );
    let work = berth.work("t");
    work.sh("echo s > b; git add b; echo u >> b; echo secret > .env");
    let (state, files) = (work.sh(GIT_STATE), work.files());
    for commands in 0.. {
        let mut was_killed = false;
        for command in ["task close --delete-branch", "task restore"] {
            berth.write("core", &berth.status_pid("core_pid").to_string());
            berth.write("countdown", &commands.to_string());
            work.ok(command);
            was_killed |= std::fs::remove_file(berth.user.join("countdown")).is_err();
        }
        assert!(
            work.files() == files && work.sh(GIT_STATE) == state,
            "killed after {commands} commands"
        );
        if !was_killed {
            return assert!(commands > 10);
        }
        // The supervisor gives up on a core that keeps crashing.
        berth.ok(&["shutdown"]);
    }
}
