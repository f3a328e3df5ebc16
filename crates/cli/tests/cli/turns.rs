use berth_protocol::api::{AgentState, ListTurns};
use serde_json::json;

use crate::harness::*;
use crate::work::*;

#[test]
fn turns_are_restored_and_reverted_and_either_can_be_taken_back() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    let beginning = work.files();
    assert_eq!(work.turn("sed -i s/^2$/two/ a; echo new > b; chmod +x b; ln -s a link")["turn"], 1);
    let first = work.files();
    work.turn(
        "sed -i s/^19$/nineteen/ a; mkdir c; echo deep > c/d; git add -A; git commit -qm work",
    );
    let (second, head) = (work.files(), work.sh("git rev-parse HEAD; git ls-files -s"));
    assert_contains(&work.ok("turn diff 2"), "-19\n+nineteen\n");
    berth.in_repo(COLLECT);

    assert_eq!(paths(&work.json("turn revert 1 --dry-run")["files"]), ["a", "b", "link"]);
    assert_eq!(work.files(), second);
    assert_eq!(work.json("turn revert 1")["turn"], 3);
    assert_eq!(work.sh("sed -n '2p;19p' a; ls"), "2\nnineteen\na\nc");
    work.ok("turn revert 3");
    assert_eq!(work.files(), second);
    for (turn, files) in [("1", first), ("0", beginning), ("2", second)] {
        work.ok(&format!("turn restore {turn}"));
        assert_eq!(work.files(), files);
    }
    assert_eq!(work.sh("git rev-parse HEAD; git ls-files -s"), head);
    assert_contains(&work.failure("turn restore 99"), "no turn 99");
}

#[test]
fn going_back_says_whose_work_it_takes_and_never_takes_what_it_cannot_save() {
    let berth = Berth::with_repository();
    let (work, api) = (berth.work("t"), berth.api());
    work.turn("sed -i s/^2$/two/ a; echo agent > secret");
    work.turn("sed -i s/^two$/TWO/ a; rm secret; echo secret >> .gitignore");
    assert_contains(&work.failure("turn revert 1"), "later changes build on turn 1 in a");

    work.sh("echo mine > secret; echo mine > notes");
    let before = work.files();
    assert_contains(&work.failure("turn restore 1"), "files that git does not track: secret");
    assert_eq!(work.files(), before);

    work.sh("rm secret");
    let mut request = json!({ "task": work.id, "turn": 1, "how": "restore", "preview": true });
    let preview = api.call("turn.rewind", request.clone());
    assert_eq!(preview["overwrites"], json!(["notes"]));
    work.sh("echo more >> notes");
    (request["preview"], request["expected"]) = (json!(false), preview["from"].clone());
    assert_contains(&api.refusal("turn.rewind", request), "changed since the preview");
    assert_contains(&work.ok("turn restore 1"), "a change to notes that was made outside any turn");
    work.ok("turn revert 3");
    assert_eq!(work.sh("cat notes"), "mine\nmore");
}

#[test]
fn going_back_never_lays_an_ignored_file_bare() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    work.turn("printf 'key\\nlogs/\\n' >> .gitignore; mkdir logs env target; echo '*' > env/.gitignore; for f in key logs/1 env/1 target/1; do echo secret > $f; done");
    for command in ["turn revert 1", "turn restore 0"] {
        assert_contains(&work.failure(command), "git would no longer ignore key, logs/\n");
    }
    work.sh("rm -r key logs");
    work.ok("turn revert 1");
    assert_eq!(work.sh("git status -s"), "");
}

#[test]
fn an_agents_turn_has_its_own_edits_its_prompt_and_its_cost() {
    let berth = Berth::with_stand_in("");
    berth.numbered_repository("");
    let work = berth.work_with(&["--agent", "stand-in"]);
    berth.reaches(&work.session, AgentState::Idle);
    berth.turn(&work.session, "echo one > b; spend a 1000000");
    work.sh("echo mine > notes");
    berth.hold_at(&work.session, "busy", "echo two >> b; spend b 2000000");
    assert_contains(&work.failure("turn restore 1"), "an agent is at work");

    // The turn ends while no core runs.
    berth.kill_core_and_supervisor();
    berth.open("busy");
    berth.ok(&["status"]);
    let ask = || ListTurns { task: work.id.clone() };
    let turns = berth.until(ask, |turns| turns.len() == 2 && turns[1].changes.is_some());
    assert_eq!(turns[0].prompt.as_deref(), Some("echo one > b; spend a 1000000"));
    assert_eq!(turns.iter().map(|turn| turn.cost_usd).collect::<Vec<_>>(), [Some(3.0), Some(6.0)]);
    // Only a snapshot that takes over a second may count the user's edit in, and then says so.
    let expected: &[&str] = if turns[1].caveat.is_none() { &["b"] } else { &["b", "notes"] };
    assert_eq!(paths(&work.json("turn diff 2")["files"]), expected);
}

#[test]
fn an_agent_waits_only_so_long_for_a_snapshot_and_no_edit_of_its_is_missed() {
    let mut berth = Berth::with_stand_in("");
    berth.numbered_repository("");
    berth.spy_on_git(
        r#"[ "$1" != status ] || [ ! -p ~/slow ] || { read -r _ < ~/slow; rm ~/slow; }"#,
    );
    let work = berth.work_with(&["--agent", "stand-in"]);
    berth.reaches(&work.session, AgentState::Idle);
    berth.sh("mkfifo slow");
    berth.hold_at(&work.session, "busy", "true");
    work.sh("echo early > b");
    berth.open("slow");
    assert_contains(&text(&work.json("turn ls")[0]["caveat"]), "before a snapshot could be taken");
    berth.open("busy");
    berth.ok(&["wait", "--idle", &work.session]);
    assert_eq!(paths(&work.json("turn diff 1")["files"]), ["b"]);
}

#[test]
fn snapshots_leave_index_stash_and_packs_alone() {
    let berth = Berth::with_repository();
    berth.in_repo(
        r#"blob=$(git rev-parse :a); mkdir in; echo in > in/b; echo in > in/c; git add in
        seq 100000 | awk -v blob=$blob '{ print "100644 " blob "\tout/" int($1 / 500) "/" $1 }' | git update-index --index-info
        git commit -qm many; git sparse-checkout set in; git config core.splitIndex true"#,
    );
    let work = berth.work("t");
    work.sh(
        "echo stashed >> a; git stash -q; echo staged >> in/b; git add in/b; echo unstaged >> in/b
        git update-index --assume-unchanged in/c; echo hidden >> in/c; echo secret > .env
        truncate -s 600M huge; git init -q nested; echo new > in/new",
    );
    let outside_objects = || {
        let mut files = files_in(&berth.user.join("repo/.git"));
        let is_ours = |path: &str| {
            path.starts_with("refs/berth/")
                || (path.starts_with("objects/") && path.as_bytes()[10] == b'/')
        };
        files.retain(|path, _| !is_ours(path.to_str().unwrap()));
        files
    };
    let before = outside_objects();
    let turn = work.turn("true");
    assert!(
        before == outside_objects(),
        "something beyond loose objects and Berth's refs has changed"
    );
    assert_eq!(berth.sh("ls -A berth/scratch"), "");
    assert_eq!(paths(&turn["left_out"]), ["huge", "nested"]);
    assert_eq!(paths(&work.json("turn diff 1")["files"]), ["in/b", "in/c", "in/new"]);
    assert_eq!(work.sh("git cat-file -e $(git hash-object .env) || echo absent"), "absent");

    work.ok("turn restore 0");
    assert_eq!(
        work.sh("ls; ls in; cat in/b in/c .env"),
        "a\nhuge\nin\nnested\nb\nc\nin\nin\nsecret"
    );
}

#[test]
fn a_task_in_place_begins_with_what_the_user_had_and_a_plain_folder_has_no_turns() {
    let berth = Berth::with_repository();
    berth.in_repo("echo mine >> a");
    let work = berth.work_with(&["--in-place", "--", "true"]);
    assert_eq!(work.json("turn ls"), json!([]));
    work.turn("echo new > b");
    work.ok("turn restore 0");
    assert_eq!(work.sh("git status --porcelain"), "M a");

    berth.sh("mkdir plain");
    let plain = text(&berth.json(&["task", "new", "--repo", "plain", "--", "true"])["id"]);
    assert_contains(&berth.refusal(&["turn", "mark", &plain]), "no git repository");
}
