use berth_protocol::api::SetupState;
use serde_json::json;

use crate::harness::*;
use crate::work::*;

#[test]
fn a_task_starts_from_a_fresh_base_a_branch_or_a_pull_request() {
    let berth = Berth::with_repository();
    berth.sh(
        "mv repo origin; git clone -q origin repo; cd origin; add() { touch $1; git add .; git commit -qm $1; }
        git switch -qc feature; add feature; git switch -qd main; add proposed; git update-ref refs/pull/7/head HEAD; git switch -q main; add fresh",
    );
    berth.in_repo("git branch mine");
    for (options, files, branch, changed) in [
        (&["--name", "stale"][..], "a", "berth/stale", &[][..]),
        (&["--name", "fresh", "--fetch"], "a\nfresh", "berth/fresh", &[]),
        (&["--branch", "mine"], "a", "mine", &[]),
        (&["--branch", "feature", "--fetch"], "a\nfeature", "feature", &["feature"]),
        (&["--pr", "7"], "a\nproposed", "berth/pr-7", &["proposed"]),
    ] {
        let work = berth.work_with(&[options, &["--", "true"]].concat());
        assert_eq!(work.sh("ls; git branch --show-current"), format!("{files}\n{branch}"));
        assert_eq!(paths(&work.json("task diff")["files"]), changed);
    }
    assert_eq!(
        berth.in_repo("git rev-parse --abbrev-ref feature@{u}; git log --format=%s"),
        "origin/feature\nfirst"
    );
    for (option, value, cause) in [
        ("--pr", "8", "no pull request 8"),
        ("--branch", "none", "no branch `none`"),
        ("--branch", "mine", "checked out in one place"),
    ] {
        assert_contains(
            &berth.refusal(&["task", "new", "--repo", "repo", option, value, "--", "true"]),
            cause,
        );
    }
    assert_eq!(berth.in_repo("git branch --list mine"), "+ mine");
}

#[test]
fn a_worktree_gets_its_submodules_large_files_and_included_files() {
    let berth = Berth::with_repository();
    berth.sh("git init -q lib; cd lib; echo lib > lib; git add .; git commit -qm lib");
    berth.in_repo(
        r"git -c protocol.file.allow=always submodule -q add ~/lib; git lfs install --local; git lfs track '*.bin'; echo large > data.bin
        printf '\357\273\277# Mine\r\n.env\r\nnotes\r\n' > .worktreeinclude; git add .; git commit -qm more; mv ~/lib ~/unreachable
        mkdir web node_modules; echo secret | tee .env web/.env node_modules/x notes",
    );
    let work = berth.work("t");
    assert_eq!(
        work.sh("cat lib/lib data.bin .env web/.env; ls; git status -s"),
        "lib\nlarge\nsecret\nsecret\na\ndata.bin\nlib\nweb"
    );
    assert_eq!(
        work.sh("git -C lib remote get-url origin"),
        berth.in_repo("git -C lib remote get-url origin")
    );
    work.turn("echo larger > data.bin");
    assert_eq!(
        paths(&work.turn("echo largest > data.bin; echo x >> lib/lib")["left_out"]),
        ["lib"]
    );
    work.ok("turn restore 1");
    assert_eq!(work.sh("cat data.bin"), "larger");
}

#[test]
fn a_script_runs_only_as_it_was_approved_and_the_agent_waits_for_setup() {
    let berth = Berth::with_repository();
    berth.write("repo/.berth/config.toml", "\u{feff}[scripts]\r\nsetup = '''\r\ntest ! -e ~/broken\r\necho $BERTH_PORT > port\r\n'''\r\n");
    let agent = ["--", "sh", "-c", "cat port; echo $BERTH_PORT $BERTH_LAST_PORT"];
    let unapproved = berth.work_with(&agent);
    assert_eq!(unapproved.until(|_| true).setup.unwrap().state, SetupState::Unapproved);
    assert_contains(&berth.final_output(&unapproved.session), "No such file");
    assert_contains(&unapproved.failure("script run setup"), "has not been approved");

    berth.ok(&["script", "approve", "--repo", "repo"]);
    let work = berth.work_with(&agent);
    let (first, last) = work.until(|_| true).ports.unwrap();
    assert_eq!(berth.final_output(&work.session), format!("{first}\n{first} {last}\n"));
    assert!(unapproved.until(|_| true).ports.unwrap().0.abs_diff(first) > last - first);

    berth.sh("touch broken");
    let failed = berth
        .refusal(&[&["task", "new", "--repo", "repo", "--name", "waits"], &agent[..]].concat());
    assert_contains(&failed, "the setup script failed");
    berth.sh("rm broken");
    let setup =
        || text(&berth.api().call("task.get", json!({ "task": "waits" }))["setup"]["session"]);
    let first_setup = setup();
    berth.ok(&["restart", &first_setup]);
    assert!(
        berth.api().call("session.get", json!({ "session": first_setup }))["closed_at"].is_u64()
    );
    let started = berth.api().call("task.wait_for_agent", json!({ "task": "waits" }));
    assert_eq!(berth.final_output(&text(&started["id"])).lines().count(), 2);
    assert_contains(&berth.refusal(&["task", "start", "waits"]), "no agent is waiting");

    berth.in_repo("sed -i s/port/other/ .berth/config.toml");
    assert_contains(&work.failure("script run setup"), "has not been approved");
    berth.write("repo/.berth/config.toml", "[scripts]\nsetpu = 'x'");
    assert_contains(&berth.work("typo").until(|_| true).notes[0], "line 2: unknown field `setpu`");
}

#[test]
fn an_agent_starts_after_a_setup_that_outlasts_the_core() {
    let berth = Berth::with_repository();
    berth.sh("mkfifo installed");
    berth.approve_scripts("setup = 'read -r _ < ~/installed'");
    let created = berth.api().call(
        "task.create",
        json!({ "folder": berth.user.join("repo"), "argv": ["echo", "started"] }),
    );
    berth.kill_core_and_supervisor();
    berth.open("installed");
    let started = berth.api().call("task.wait_for_agent", json!({ "task": created["task"]["id"] }));
    assert_eq!(berth.final_output(&text(&started["id"])), "started\n");
}

#[test]
fn a_run_scripts_port_is_listed_and_a_failed_teardown_keeps_the_task_open() {
    let berth = Berth::with_repository();
    let serve = r#"perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(LocalAddr => "127.0.0.1:$ENV{PORT}", Listen => 1) or die; print "up\n"; sleep'"#;
    berth.approve_scripts(&format!(
        "run = '''{serve} '''\nteardown = 'test ! -e ~/broken; echo $BERTH_CHECKOUT > ~/torn'"
    ));
    let (work, other) = (berth.work("t"), berth.work("other"));
    let server = work.json("script run run")["id"].clone();
    berth.see(&text(&server), "up");
    assert_eq!(work.json("script run run")["id"], server);
    assert_eq!(work.json("task status")["ports"], json!([work.until(|_| true).ports.unwrap().0]));
    assert_eq!(other.json("task status")["ports"], json!([]));

    berth.sh("touch broken");
    assert_contains(&work.failure("task close"), "the teardown script exited");
    assert!(work.folder.exists());
    other.ok("task close --no-teardown");
    berth.sh("rm broken; test ! -e torn");
    work.ok("task close --keep");
    work.ok("task release");
    assert_eq!(berth.sh("cat torn"), work.id);
}
