use berth_process::tree::is_running;
use serde_json::{Value, json};

use crate::harness::*;

fn new_task(berth: &Berth, repository: &str, options: &[&str], script: &str) -> Value {
    berth.json(
        &[&["task", "new", "--repo", repository], options, &["--", "sh", "-c", script]].concat(),
    )
}

/// Branches, worktrees that git knows, folders and rows.
fn traces(berth: &Berth) -> Value {
    let in_git = berth.sh(
        "cd repo; git branch --format='%(refname:short)'; git worktree list | wc -l | tr -d ' '",
    );
    let folders = berth.sh("mkdir -p berth/worktrees; find berth/worktrees -mindepth 1");
    json!([in_git, folders, berth.rows("tasks"), berth.rows("worktrees"), berth.rows("sessions")])
}

fn no_traces() -> Value {
    json!(["main\n1", "", 0, 0, 0])
}

#[test]
fn a_task_works_on_its_own_branch_in_its_own_folder() {
    let berth = Berth::new();
    let repository = berth.repository("my répo");
    berth.sh("cd 'my répo'; git tag old; mkdir src; echo new > src/new; git add .; git commit -qm second");
    let task = new_task(
        &berth,
        &format!("{repository}/src"),
        &["--name", "Fix Größe", "--base", "old"],
        "echo work > made; pwd; ls",
    );
    let worktree = text(&task["worktree"]);

    assert_eq!(berth.final_output(&text(&task["session"])), format!("{worktree}\nmade\n"));
    assert_eq!(berth.sh(&format!("git -C '{worktree}' branch --show-current")), "berth/fix-größe");
    assert_eq!(berth.sh("git -C 'my répo' status --porcelain"), "");
    let listed = &berth.json(&["task", "ls"])[0];
    let fields = json!([
        listed["id"],
        listed["name"],
        listed["state"],
        listed["branch"],
        listed["worktree"]
    ]);
    assert_eq!(fields, json!([task["id"], "Fix Größe", "open", "berth/fix-größe", worktree]));
    assert_eq!(berth.json(&["project", "ls"])[0]["path"], repository);
}

#[test]
fn a_profile_from_the_settings_gets_the_prompt_untouched() {
    let berth = Berth::new();
    berth.configure(
        "[agents.mine]\ncommand = ['printf', '%s|']\nprompt_args = ['--ask', '{prompt}']",
    );
    let prompt = "Don't run $(touch pwned) or `this`; \"ever\"";
    let task = berth.json(&["task", "new", "--agent", "mine", "--prompt", prompt, "--", "extra"]);
    assert_eq!(berth.final_output(&text(&task["session"])), format!("extra|--ask|{prompt}|\n"));
}

#[test]
fn a_plain_folder_a_repository_with_no_commit_and_in_place_use_the_folder_itself() {
    let berth = Berth::new();
    berth.repository("repo");
    berth.sh("mkdir plain; git init -q empty");
    for (folder, options) in [("plain", &[][..]), ("empty", &[]), ("repo", &["--in-place"])] {
        let task = new_task(&berth, folder, options, "echo work > made");
        assert_eq!(
            json!([task["branch"], task["worktree"]]),
            json!([null, berth.user.join(folder)])
        );
        berth.ok(&["wait", &text(&task["session"])]);
        berth.ok(&["task", "close", &text(&task["id"])]);
        assert!(berth.user.join(folder).join("made").exists());
    }
}

#[test]
fn tasks_made_at_once_get_different_names_branches_and_folders() {
    let berth = Berth::new();
    berth.repository("repo");
    berth.sh("git -C repo branch berth/same-prompt");
    let args = ["task", "new", "--repo", "repo", "--prompt", "Same prompt", "--", "true"];
    let clients: Vec<_> = (0..8).map(|_| berth.spawn(&args)).collect();
    clients.into_iter().for_each(|client| drop(succeeded(finish(client))));
    for field in ["name", "branch", "worktree"] {
        let tasks = berth.json(&["task", "ls"]);
        let values: std::collections::BTreeSet<_> =
            tasks.as_array().unwrap().iter().map(|task| text(&task[field])).collect();
        assert!(values.len() == 8 && !values.contains("berth/same-prompt"), "{values:?}");
    }
}

#[test]
fn a_name_in_use_is_refused_until_its_task_is_closed() {
    let berth = Berth::new();
    berth.repository("repo");
    new_task(&berth, "repo", &["--name", "one"], "true");
    new_task(&berth, "repo", &["--name", "two"], "true");
    let before = traces(&berth);
    assert_contains(
        &berth.refusal(&["task", "new", "--repo", "repo", "--name", "one"]),
        "already has a task named `one`",
    );
    assert_contains(
        &berth.refusal(&["task", "rename", "two", "one"]),
        "already has a task named `one`",
    );
    assert_contains(&berth.refusal(&["project", "remove", "repo"]), "has open tasks");
    assert_eq!(traces(&berth), before);

    berth.ok(&["task", "close", "one"]);
    assert_eq!(new_task(&berth, "repo", &["--name", "one"], "true")["branch"], "berth/one-2");
}

#[test]
fn a_task_that_cannot_be_made_leaves_nothing() {
    let berth = Berth::new();
    berth.repository("repo");
    let fails = |options: &[&str], named: &str| {
        assert_contains(
            &berth.refusal(&[&["task", "new", "--repo", "repo"], options].concat()),
            named,
        );
        assert_eq!((traces(&berth), berth.rows("projects")), (no_traces(), 0), "{options:?}");
    };
    assert_contains(
        &berth.refusal(&["task", "new", "--repo", "nowhere"]),
        "nowhere does not exist",
    );
    fails(&["--name", " "], "the name is empty");
    fails(&["--name", "a\nb"], "line break");
    fails(&["--base", "nothing"], "no base `nothing`");
    fails(&["--", "no-such-program"], "no-such-program");
    fails(&["--", "./not-in-the-worktree"], "not-in-the-worktree");
    fails(&["--agent", "shell", "--prompt", &"x".repeat(125_000)], "limit of 120 KiB");

    berth.configure("tasks.branch_prefix = 'a..b/'");
    fails(&[], "not a valid name");
    berth.configure("tasks.branch_prefix = 'main/'");
    fails(&[], "the branch `main` is in its way");
    berth.configure("git.timeout_seconds = 3");
    berth.script(
        "repo/.git/hooks/post-checkout",
        "echo litter > litter; echo the hook says no >&2; exit 1",
    );
    fails(&[], "the hook says no");
    berth.script("repo/.git/hooks/post-checkout", "echo $$ > ~/pids; exec sleep 600");
    fails(&[], "did not finish within 3 s");
    assert!(!is_running(pids_in(berth.user.join("pids"))[0]));
}

/// Returns the client, and the pid of the hook in which git is stuck.
fn start_task_that_hangs(berth: &Berth) -> (std::process::Child, u32) {
    berth.repository("repo");
    berth.sh("mkfifo entered");
    berth.script("repo/.git/hooks/post-checkout", "echo $$ > ~/entered; exec sleep 600");
    let client = berth.spawn(&["task", "new", "--repo", "repo", "--name", "stuck", "--", "true"]);
    (client, berth.sh("cat entered").parse().unwrap())
}

#[test]
fn closing_a_task_that_is_still_being_created_cancels_it() {
    let berth = Berth::new();
    let (client, hook) = start_task_that_hangs(&berth);
    assert_eq!(berth.json(&["task", "ls"])[0]["state"], "creating");
    berth.ok(&["task", "close", "stuck"]);
    assert_contains(&refused(finish(client)), "cancelled");
    assert!(!is_running(hook));
    assert_eq!(traces(&berth), no_traces());
}

#[test]
fn a_core_killed_while_creating_a_task_leaves_nothing_half_made() {
    let berth = Berth::new();
    let (client, hook) = start_task_that_hangs(&berth);
    kill(berth.status_pid("core_pid"));
    assert_contains(&refused(finish(client)), "went away");
    berth.ok(&["status"]);
    // It waits for what the new core has begun.
    berth.ok(&["shutdown"]);
    if is_running(hook) {
        kill(hook);
    }
    assert_eq!(traces(&berth), no_traces());
}

#[test]
fn no_session_starts_elsewhere_when_its_worktree_is_gone() {
    let berth = Berth::new();
    berth.repository("repo");
    let task = new_task(&berth, "repo", &["--name", "gone"], "true");
    std::fs::remove_dir_all(text(&task["worktree"])).unwrap();
    assert_contains(
        &berth.refusal(&["run", "--task", "gone", "--", "pwd"]),
        "does not exist\nPut the folder back",
    );
    assert_contains(&berth.refusal(&["restart", &text(&task["session"])]), "does not exist");
    assert_eq!(berth.json(&["task", "close", "gone"])["kept"], Value::Null);
}

#[test]
fn a_tasks_sessions_get_names_that_tell_them_apart() {
    let berth = Berth::new();
    berth.ok(&["task", "new", "--name", "work"]);
    let second = berth.json(&["run", "--detach", "--task", "work", "--agent", "shell"]);
    assert_eq!(second["name"], "Shell 2");
    assert_eq!(berth.json(&["restart", &text(&second["id"])])["name"], "Shell 2");
}

#[test]
fn a_worktree_stays_while_an_outside_session_runs_in_it() {
    let berth = Berth::new();
    berth.repository("repo");
    let worktree = text(&new_task(&berth, "repo", &["--name", "shared"], "true")["worktree"]);
    let outsider = berth.start_with(&["--cwd", &worktree], "exec sleep 600");
    assert_contains(
        &berth.refusal(&["task", "new", "--repo", &worktree, "--in-place"]),
        "linked worktree",
    );
    assert_contains(&berth.ok(&["task", "close", "shared"]), "still runs in it");
    berth.ok(&["stop", &outsider.id]);
    assert_contains(&berth.ok(&["task", "close", "shared"]), "was removed");
}

#[test]
fn a_branch_that_someone_else_makes_meanwhile_is_left_alone() {
    let berth = Berth::new();
    let (first, _) = start_task_that_hangs(&berth);
    let second = berth.spawn(&["task", "new", "--repo", "repo", "--name", "two", "--", "true"]);
    // It has chosen its branch once it is listed, and then waits behind the first.
    let deadline = std::time::Instant::now() + DEADLINE;
    while berth.json(&["task", "ls"]).get(1).is_none() {
        assert!(std::time::Instant::now() < deadline);
    }
    berth.sh("git -C repo branch berth/two");
    berth.ok(&["task", "close", "stuck"]);
    refused(finish(first));
    assert_contains(&refused(finish(second)), "has just made the branch");
    assert_eq!(berth.sh("git -C repo branch --list 'berth/*'"), "berth/two");
}

#[test]
fn worktrees_beside_a_project_never_land_inside_it() {
    let berth = Berth::new();
    berth.repository("repo");
    berth.configure("tasks.worktree_folder = '~'");
    let task = new_task(&berth, "repo", &["--name", "x"], "true");
    assert_eq!(task["worktree"], json!(berth.user.join("repo-worktrees/x")));
}
