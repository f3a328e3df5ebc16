use berth_protocol::api::AgentState;
use serde_json::{Value, json};

use crate::harness::*;
use crate::work::*;

fn change(
    api: &Api,
    work: &Work,
    action: &str,
    file: &Value,
    hunks: Value,
) -> berth_protocol::Result<Value> {
    api.attempt(
        "worktree.change_hunks",
        json!({ "task": work.id, "action": action, "files": [{ "file": file, "hunks": hunks }] }),
    )
}

fn comment(api: &Api, work: &Work, line: u32, text: &str) {
    let tree = &api.diff(work, "base")["to"];
    api.call("comment.add", json!({ "task": work.id, "tree": tree, "path": "a", "side": "new", "line": line, "last_line": line, "text": text }));
}

fn comments(api: &Api, work: &Work) -> Value {
    let diff = api.diff(work, "base");
    api.call("comment.list", json!({ "task": work.id, "from": diff["from"], "to": diff["to"] }))
}

#[test]
fn a_diff_knows_renames_binaries_images_and_encodings() {
    let berth = Berth::with_repository();
    let (work, api) = (berth.work("t"), berth.api());
    work.sh(r"git mv a moved; git commit -qm move; echo 21 >> moved; printf '\0\1' > binary; printf '\211PNG\0' > image; printf 'caf\351 cr\350me\n' > latin; head -c 11M /dev/zero > large");
    berth.in_repo("echo other > other; git add other; git commit -qm other");
    let diff = api.diff(&work, "base");
    assert_eq!(paths(&diff["files"]), ["binary", "image", "large", "latin", "moved"]);
    let contents: Vec<Value> = diff["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| api.call("diff.file", json!({ "task": work.id, "file": file })))
        .collect();
    assert_eq!(
        contents.iter().map(|it| text(&it["kind"])).collect::<Vec<_>>(),
        ["binary", "image", "too_large", "text", "text"]
    );
    assert_eq!(contents[3]["new"], "café crème\n");
    assert_eq!(
        (&diff["files"][4]["old_path"], &diff["files"][4]["added"]),
        (&json!("a"), &json!(1))
    );
    assert_eq!(
        contents[4]["hunks"],
        json!([{ "old_start": 20, "old_count": 0, "new_start": 20, "new_count": 1 }])
    );
    let scope = json!({ "kind": "between", "from": "--output=x", "to": diff["to"] });
    assert_contains(
        &api.refusal("diff.get", json!({ "task": work.id, "scope": scope })),
        "not an object's id",
    );
}

#[test]
fn hunks_are_staged_unstaged_and_discarded_only_as_they_were_shown() {
    let berth = Berth::with_repository();
    let (work, api) = (berth.work("t"), berth.api());
    work.sh("sed -i 's/^2$/x/; s/^10$/y/; s/^19$/z/' a");
    let file = |kind| api.diff(&work, kind)["files"][0].clone();
    let letters = || work.sh("git show :a | tr -dc a-z; echo /; tr -dc a-z < a");
    let shown = file("unstaged");
    change(&api, &work, "stage", &shown, json!([0, 2])).unwrap();
    assert_contains(
        &change(&api, &work, "stage", &shown, json!([1])).unwrap_err().message,
        "a changed after",
    );
    change(&api, &work, "unstage", &file("staged"), json!([0])).unwrap();
    assert_eq!(letters(), "z/\nxyz");

    let shown = file("unstaged");
    work.sh("echo w >> a");
    assert_contains(
        &change(&api, &work, "discard", &shown, json!([0])).unwrap_err().message,
        "a changed after",
    );
    let turn = change(&api, &work, "discard", &file("unstaged"), json!([1])).unwrap();
    assert_eq!(letters(), "z/\nxzw");
    work.ok(&format!("turn revert {turn}"));
    assert_eq!(letters(), "z/\nxyzw");

    api.call("worktree.commit", json!({ "task": work.id, "message": "# Only z", "all": false }));
    assert_eq!(work.sh("git log -1 --format=%s; git status -s"), "# Only z\n M a");
    assert_contains(
        &api.refusal("worktree.commit", json!({ "task": work.id, "message": "x", "all": false })),
        "no changes added",
    );
    work.sh("truncate -s 65M huge");
    assert_contains(
        &api.refusal("worktree.commit", json!({ "task": work.id, "message": "x", "all": true })),
        "huge is not committed, and it is over the limit",
    );
}

#[test]
fn a_branch_is_pushed_under_its_own_name_and_pulled() {
    let berth = Berth::with_repository();
    berth.in_repo("git clone -q --bare . ../origin; git remote add origin ~/origin; git fetch -q; git clone -q ../origin ../other");
    let (work, api) = (berth.work("t"), berth.api());
    work.sh("git branch -qu origin/main; git commit -q --allow-empty -m mine");
    api.call("worktree.push", json!({ "task": work.id }));
    assert_eq!(berth.sh("git -C origin log --format=%s main"), "first");
    berth.sh("cd other; git pull -q origin berth/t; touch theirs; git add .; git commit -qm theirs; git push -q origin HEAD:berth/t");
    work.sh("git commit -q --allow-empty -m more");
    api.call("worktree.pull", json!({ "task": work.id }));
    assert!(work.folder.join("theirs").exists());
    assert_eq!(
        work.json("task status")["git"]["upstream"],
        json!({ "name": "origin/berth/t", "ahead": 2, "behind": 0 })
    );
}

#[test]
fn comments_follow_their_lines_and_go_once_with_a_receipt() {
    let berth = Berth::with_stand_in("");
    berth.numbered_repository("");
    let (work, api) = (berth.work_with(&["--agent", "stand-in"]), berth.api());
    berth.reaches(&work.session, AgentState::Idle);
    berth.hold_at(&work.session, "busy", "true");
    comment(&api, &work, 5, "Why five?");
    comment(&api, &work, 9, "Not nine.");
    work.sh("sed -i '1i new\n s/^9$/nine/' a; mv a moved");
    let placed = comments(&api, &work);
    let place =
        |it: &Value| (text(&it["path"]), it["line"].as_u64().unwrap(), it["is_outdated"] == true);
    assert_eq!(
        [place(&placed[0]), place(&placed[1])],
        [("moved".into(), 6, false), ("moved".into(), 10, true)]
    );

    let prompt = api.call("comment.send", json!({ "task": work.id }));
    assert_contains(
        &text(&prompt["text"]),
        "moved:6\n> 5\nWhy five?\n\nmoved:10 (changed since)\n> 9\nNot nine.",
    );
    assert_eq!(
        comments(&api, &work)[1]["receipt"],
        json!({ "prompt": prompt["id"], "state": "queued", "accepted_at": null })
    );
    assert_contains(&api.refusal("comment.send", json!({ "task": work.id })), "no comment to send");
    berth.ok(&["queue", "cancel", &text(&prompt["id"])]);
    assert_eq!(comments(&api, &work)[1]["receipt"], json!(null));
    // As when a thousand later prompts have ended.
    berth.db().execute("DELETE FROM prompts WHERE state = 'cancelled'", []).unwrap();
    assert_eq!(comments(&api, &work)[1]["receipt"], json!(null));
}

#[test]
fn review_state_goes_with_its_task() {
    let berth = Berth::with_repository();
    let (work, api) = (berth.work("t"), berth.api());
    work.sh("echo 21 >> a; echo b > b");
    let diff = api.diff(&work, "base");
    let view = |file: &Value| json!({ "task": work.id, "path": file["path"], "blob": file["new"]["id"], "viewed": true });
    for file in diff["files"].as_array().unwrap() {
        api.call("review.mark_viewed", view(file));
    }
    work.sh("echo unseen >> b");
    api.call("review.finish", json!({ "task": work.id, "tree": diff["to"] }));
    comment(&api, &work, 1, "A draft");
    berth.ok(&["shutdown"]);
    berth.in_repo(COLLECT);

    let api = berth.api();
    let files = &api.diff(&work, "base")["files"];
    assert_eq!((&files[0]["viewed"], &files[1]["viewed"]), (&json!(true), &json!(false)));
    assert_contains(&work.ok("task diff --since-review"), "@@ -1 +1,2 @@\n b\n+unseen\n");

    let db = berth.db();
    db.execute_batch(
        "CREATE TRIGGER full BEFORE INSERT ON viewed BEGIN SELECT raise(FAIL, 'disk is full'); END",
    )
    .unwrap();
    assert_contains(&api.refusal("review.mark_viewed", view(&files[1])), "disk is full");

    work.ok("task close");
    assert_eq!(["viewed", "reviews", "surveys"].map(|table| berth.rows(table)), [0; 3]);
    work.ok("task restore");
    assert_eq!(comments(&api, &work)[0]["text"], "A draft");
}
