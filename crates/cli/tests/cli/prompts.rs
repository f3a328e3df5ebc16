use berth_protocol::api::{AgentState, ListPrompts, PromptState, WaitForPrompt};
use berth_protocol::host::{self, Channel, Control, LineTest, Submission, Submitted};
use berth_protocol::{Home, local};
use rustix::process::Signal;

use crate::harness::*;

fn states(berth: &Berth, session: &str) -> Vec<String> {
    let state =
        |prompt: &serde_json::Value| text(prompt["end"].get("outcome").unwrap_or(&prompt["state"]));
    berth.json(&["queue", session]).as_array().unwrap().iter().map(state).collect()
}

fn until_all_ended(berth: &Berth, session: &str) {
    berth.until(
        || ListPrompts { session: session.to_owned() },
        |all| all.iter().all(|it| it.end.is_some()),
    );
}

#[test]
fn queued_prompts_survive_a_crash_and_run_once() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    berth.hold_at(&id, "first", "ran 0");
    (1..=12).for_each(|number| drop(berth.prompt(&id, &format!("ran {number}"))));
    berth.open("first");
    for done in 1..=10 {
        // Sent and not yet typed, typed and not yet acknowledged, or running.
        let wanted = [PromptState::Sent, PromptState::Running][done % 2];
        berth.until(
            || ListPrompts { session: id.clone() },
            |all| {
                all.iter().filter(|it| it.end.is_some()).count() > done
                    || all.iter().any(|it| it.state == wanted)
            },
        );
        berth.kill_core_and_supervisor();
        berth.ok(&["status"]);
    }
    until_all_ended(&berth, &id);
    assert_eq!(berth.lines_of("ran"), Vec::from_iter((0..=12).map(|number| number.to_string())));
    assert_eq!(states(&berth, &id), ["completed"; 13]);

    // A reboot takes the host too.
    let running = berth.hold_at(&id, "second", "ran never");
    berth.prompt(&id, "ran afterwards");
    let session = &berth.json(&["ls"])[0];
    berth.kill_core_and_supervisor();
    kill(session["host_pid"].as_u64().unwrap() as u32);
    let resumed = text(&berth.json(&["resume", &id])["id"]);
    let end =
        block_on(berth.client().call(WaitForPrompt { prompt: running })).unwrap().end.unwrap();
    assert_eq!(
        serde_json::to_value((end.outcome, end.by)).unwrap().to_string(),
        r#"["interrupted","system"]"#
    );
    until_all_ended(&berth, &resumed);
    assert_eq!(berth.lines_of("ran")[13..], ["afterwards"]);
}

#[test]
fn a_prompt_that_may_have_arrived_is_in_doubt_and_is_not_sent_again() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    berth.turn(&id, "true");
    let session = berth.json(&["ls"])[0].clone();
    signal(session["pid"].as_u64().unwrap() as u32, Signal::STOP);
    let doubtful = berth.prompt(&id, "ran doubtful");
    berth.see(&id, "ran doubtful");
    berth.kill_core_and_supervisor();
    kill(session["pid"].as_u64().unwrap() as u32);

    let resumed = text(&berth.json(&["resume", &id])["id"]);
    berth.turn(&resumed, "ran next");
    assert_eq!(berth.json(&["queue", &resumed])[0]["state"], "in_doubt");
    berth.ok(&["queue", "next", &doubtful]);
    until_all_ended(&berth, &resumed);
    assert_eq!(berth.lines_of("ran"), ["next", "doubtful"]);
}

#[test]
fn waiting_covers_my_prompt_not_someone_elses() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    berth.ok(&["wait", &id, "--idle"]);
    berth.sh("mkfifo theirs mine");
    succeeded(berth.send(&id, "gate theirs; fails theirs\r"));
    berth.see(&id, "at theirs");
    let mut waiter = berth.spawn(&["prompt", &id, "gate mine", "--wait", "--json"]);
    berth.activity_until(&id, |activity| activity.queued == 1);
    berth.open("theirs");
    berth.see(&id, "at mine");
    assert!(waiter.try_wait().unwrap().is_none());
    berth.prompt(&id, "fails later");
    berth.open("mine");
    let mine: serde_json::Value = serde_json::from_str(&succeeded(finish(waiter))).unwrap();
    assert!(mine["outcome"] == "completed" && mine["accepted_at"].is_u64(), "{mine}");

    berth.reaches(&id, AgentState::Failed);
    let again = block_on(berth.client().call(WaitForPrompt { prompt: text(&mine["id"]) })).unwrap();
    assert_eq!(again.end.unwrap().message.as_deref(), Some("over"));
}

#[test]
fn a_queued_prompt_can_be_changed_until_it_is_sent() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    let running = berth.hold_at(&id, "first", "true");
    let [a, b, c] = ["ran a", "ran b", "ran c"].map(|text| berth.prompt(&id, text));
    berth.ok(&["queue", "edit", &a, "ran edited"]);
    berth.ok(&["queue", "cancel", &b]);
    berth.ok(&["queue", "next", &c]);
    assert_contains(&berth.refusal(&["queue", "edit", &running, "late"]), "no longer in the queue");
    assert_contains(&berth.refusal(&["prompt", &id, " "]), "empty");
    berth.open("first");
    until_all_ended(&berth, &id);
    assert_eq!(berth.lines_of("ran"), ["c", "edited"]);

    berth.hold_at(&id, "second", "true");
    berth.prompt(&id, "ran never");
    berth.ok(&["stop", &id]);
    assert_eq!(states(&berth, &id)[4..], ["interrupted", "cancelled"]);
}

#[test]
fn a_prompt_is_text_and_cannot_press_keys() {
    let berth = Berth::new();
    let id = berth.start(r"printf '\033[?2004h'; stty -echo; echo ready; cat -v").id;
    berth.see(&id, "ready");
    assert_eq!(berth.turn(&id, "a\x1b[201~\x03b")["state"], "in_doubt");
    berth.see(&id, "^[[200~a[201~b^[[201~");
}

#[test]
fn a_rate_limit_holds_the_queue_until_it_resets_and_the_agent_is_told_to_go_on() {
    let berth = Berth::with_stand_in("supervision.continue_after_rate_limit = true");
    let id = berth.stand_in();
    berth.hold_at(&id, "limit", "The() { ran continued; }; fails '429: try again in 1 second'");
    berth.prompt(&id, "ran queued");
    berth.open("limit");
    let limited = berth.activity_until(&id, |activity| activity.continues_at.is_some());
    assert_eq!(limited.state, AgentState::RateLimited);
    assert_eq!(limited.queue_waits_because.as_deref(), Some("The agent is rate-limited."));
    berth.activity_until(&id, |activity| activity.queued == 0);
    until_all_ended(&berth, &id);
    assert_eq!(berth.lines_of("ran"), ["continued", "queued"]);
}

#[test]
fn similar_ids_never_collide() {
    let berth = Berth::with_stand_in("");
    let repository = berth.repository("project");
    let names = ["fix-login", "Fix-Login", "fix_login", "fix.login", "fix-logim"];
    let new = |name| {
        berth.json(&["task", "new", "--repo", &repository, "--name", name, "--agent", "stand-in"])
    };
    let tasks = names.map(new);
    for (index, task) in tasks.iter().enumerate() {
        // The same for the ids of conversations and of calls.
        let call = ["a-b", "A-B", "a_b", "a.b", "a-c"][index];
        berth.turn(
            &text(&task["session"]),
            &format!("conversation=same; spend {call} {}", index + 1),
        );
    }
    berth.usage_until(|usage| usage.calls == 5);
    assert_eq!(berth.json(&["usage"])["totals"]["input"], 15);
    for field in ["worktree", "branch"] {
        let distinct: std::collections::HashSet<_> =
            tasks.iter().map(|task| text(&task[field]).to_lowercase()).collect();
        assert_eq!(distinct.len(), names.len());
    }
    berth.ok(&["budget", "set", "--task", "Fix-Login", "0"]);
    assert_contains(&berth.refusal(&["prompt", &text(&tasks[1]["session"]), "true"]), "Fix-Login");
    berth.turn(&text(&tasks[0]["session"]), "true");

    let session = text(&tasks[0]["session"]);
    berth.hold_at(&session, "busy", "true");
    let mut ids: Vec<String> = (0..33).map(|_| berth.prompt(&session, "true")).collect();
    ids.sort();
    let pair = ids.windows(2).find(|pair| pair[0][..3] == pair[1][..3]).unwrap();
    assert_contains(&berth.refusal(&["queue", "cancel", &pair[0][..3]]), "more than one");
    assert_contains(&berth.refusal(&["queue", "cancel", &pair[0].to_uppercase()]), "there is no");
    assert_eq!(berth.json(&["queue", "cancel", &pair[0]])["id"], *pair[0]);
    assert_eq!(berth.json(&["why", &session])["activity"]["queued"], 32);
}

#[test]
fn one_prompt_goes_to_each_agent_in_a_task_of_its_own() {
    let berth = Berth::with_stand_in("");
    let repository = berth.repository("project");
    let tasks = berth.json(&[
        "task",
        "new",
        "--repo",
        &repository,
        "--each",
        "stand-in,stand-in",
        "--prompt",
        "ran $PWD",
    ]);
    let tasks = tasks.as_array().unwrap();
    tasks.iter().for_each(|task| until_all_ended(&berth, &text(&task["session"])));
    let mut ran = berth.lines_of("ran");
    ran.sort();
    assert_eq!(ran, Vec::from_iter(tasks.iter().map(|task| text(&task["worktree"]))));
}

#[test]
fn a_launch_only_agent_is_typed_to_only_when_the_user_says_so() {
    let berth = Berth::with_stand_in("agents.plain.command = ['sh', '-c', 'echo Run it?; cat']");
    let id = text(&berth.json(&["run", "--detach", "--agent", "plain"])["id"]);
    let prompt = berth.prompt(&id, "yes");
    let why = berth.activity_until(&id, |it| it.queued == 1).queue_waits_because.unwrap();
    assert_contains(&why, "only Send next");
    berth.ok(&["queue", "next", &prompt]);
    berth.see(&id, "yes");
}

#[test]
fn enter_is_left_out_if_a_dialog_opens_as_the_prompt_is_pasted() {
    let berth = Berth::new();
    let asks = r"head -c 1 > /dev/null; printf '\033]7501;state=blocked\007dialog '; exec cat -v";
    let id = berth.start(&format!(r"stty raw -echo; printf '\033[?2004h> '; {asks}")).id;
    berth.see(&id, ">");
    let unless_typing =
        Some(LineTest { since: 0, is_multiline: true, input_marks: Some(">".into()) });
    let (token, text, harmless_report) = ("1".into(), "hello".into(), "state=idle".into());
    let submission =
        Submission { token, text, after: 0, unless_typing, harmless_report, pause_ms: 0 };
    let socket = Home::at(berth.home.clone()).session(&id).unwrap().socket();
    block_on(async {
        let mut host = local::connect(&socket).await.unwrap();
        host::greet(&mut host, Channel::Control).await.unwrap();
        assert_eq!(host.ask(&Control::Submit(submission)).await, Ok(Submitted::Yes));
    });
    succeeded(berth.send(&id, "."));
    berth.see(&id, "hello^[[201~.");
}
