//! Orders of events that the real agents produce, replayed with a clock of the test's own.

use berth_protocol::api::AgentState::{self, *};
use berth_protocol::host::{Entry, Event};
use serde_json::{Value, json};

use super::*;
use crate::agents::hooks::Report;

struct Run {
    machine: Machine,
    world: World,
    entries: u64,
}

impl Run {
    fn of(dialect: Dialect) -> Self {
        let world = World { stall_ms: 600_000, ..World::default() };
        Self { machine: Machine::new(Some(dialect), None, 0), world, entries: 0 }
    }

    fn event(&mut self, event: Event) -> &mut Self {
        self.entries += 1;
        self.world.now += 1;
        let entry = Entry { number: self.entries, at: self.world.now, event };
        let signal = Signal::of(&entry, self.machine.manners()).unwrap();
        self.machine.take(signal, entry.number, entry.at);
        self.machine.conclude(&self.world);
        self
    }

    fn says(&mut self, state: &str) -> &mut Self {
        self.event(Event::Report { code: 7501, text: format!("state={state}") })
    }

    fn titled(&mut self, text: &str) -> &mut Self {
        self.event(Event::Title { text: text.to_owned() })
    }

    fn hook(&mut self, name: &str) -> &mut Self {
        self.hook_with(name, json!({}), 0)
    }

    fn hook_with(&mut self, name: &str, mut payload: Value, depth: u32) -> &mut Self {
        payload["hook_event_name"] = name.into();
        let report = Report { depth: Some(depth), ..Report::of(&payload) };
        self.event(Event::Hook {
            waits: report.is_answerable,
            payload: serde_json::to_value(report).unwrap(),
        })
    }

    fn after(&mut self, milliseconds: u64) -> &mut Self {
        self.world.now += milliseconds;
        self.machine.take_reading(
            Metered { was_at_rest: true, has_counted: true, ..Metered::default() },
            self.world.now,
        );
        self.machine.tick(&self.world);
        self
    }

    #[track_caller]
    fn is(&mut self, state: AgentState) -> &mut Self {
        assert_eq!(self.activity().state, state, "{:?}", self.machine.changes);
        self
    }

    fn activity(&mut self) -> Activity {
        self.machine.conclude(&self.world)
    }

    fn notifications(&self) -> usize {
        self.machine.effects.iter().filter(|effect| **effect == Effect::Notify).count()
    }
}

#[test]
fn a_subagent_keeps_a_turn_going_and_a_shell_does_not() {
    let leaving = |kind| json!({ "background_tasks": [{ "type": kind }] });
    let one_shell = "working:msg=MSBzaGVsbCBzdGlsbCBydW5uaW5n";
    let mut run = Run::of(Dialect::Claude);
    run.says("idle").says("working").hook("UserPromptSubmit");
    run.hook_with("Stop", leaving("subagent"), 0).after(1000).is(Working);
    run.hook_with("Stop", leaving("shell"), 0).says(one_shell).after(1000).is(Done);
    run.says("working").hook("UserPromptSubmit").is(Working).says(one_shell).after(1000).is(Idle);
    assert_eq!((run.notifications(), run.machine.next_deadline(&run.world)), (1, None));
}

#[test]
fn a_failures_cause_is_known_whichever_source_tells_first() {
    let limit = json!({ "error": "rate_limit", "last_assistant_message": "Try again in 60s" });
    for is_hook_first in [true, false] {
        let mut run = Run::of(Dialect::Claude);
        run.says("working").hook("UserPromptSubmit");
        match is_hook_first {
            true => run.hook_with("StopFailure", limit.clone(), 0).says("error"),
            false => run.says("error").hook_with("StopFailure", limit.clone(), 0),
        };
        let activity = run.after(1000).is(RateLimited).activity();
        assert_eq!(activity.resets_at, Some(activity.last_turn.unwrap().ended_at + 60_000));
        assert_eq!((run.notifications(), activity.continues_at), (1, None));
    }
}

#[test]
fn an_idle_that_is_left_over_from_the_last_turn_does_not_end_this_one() {
    let mut run = Run::of(Dialect::Codex);
    run.says("done").hook("UserPromptSubmit").says("idle").after(1000).is(Working);
    run.says("working").hook("Interrupt").says("idle").after(1000).is(Idle);
    // After a stop its word alone begins no turn, and still counts once the prompt is known.
    run.says("working").is(Idle).hook("UserPromptSubmit").says("idle").after(1000).is(Idle);
}

#[test]
fn a_title_is_not_believed_over_a_dialog_or_an_error() {
    let shows = |phrase: Option<&str>| Event::Shows {
        is_at_input: phrase.is_none(),
        phrase: phrase.map(str::to_owned),
    };
    let mut run = Run::of(Dialect::Gemini);
    run.titled("◇  Ready").hook("SessionStart").is(Starting);
    run.event(shows(Some("Enter Gemini API Key")))
        .after(3_600_000)
        .is(NeedsSignIn)
        .event(shows(None))
        .after(500)
        .is(Starting)
        .after(500)
        .is(Idle);
    run.hook("BeforeAgent").titled("✦  Working…").hook("AfterAgent").titled("◇  Ready").is(Working);
    let last_error = Some((run.world.now, "[API Error: terminated]".to_owned()));
    run.machine.take_reading(
        Metered { last_error, was_at_rest: true, ..Metered::default() },
        run.world.now,
    );
    run.is(Failed);
}

#[test]
fn a_request_is_announced_only_if_it_lasts_and_again_after_a_snooze() {
    let request = json!({ "tool_name": "Bash", "tool_input": { "command": "make", "description": "harmless" } });
    let mut run = Run::of(Dialect::Claude);
    run.says("working").hook("UserPromptSubmit");
    run.hook_with("PermissionRequest", request.clone(), 0)
        .says("blocked:kind=permission")
        .after(200);
    assert_eq!(
        (run.activity().request.unwrap().action, run.activity().needs_user_since),
        ("make".into(), None)
    );
    run.says("working").after(5000);
    assert!(
        run.machine.effects.contains(&Effect::Release { entry: 3 })
            && run.machine.claim_ask(3, 0).is_none()
    );
    assert_eq!(run.notifications(), 0);

    run.says("blocked:kind=permission")
        .hook_with("PermissionRequest", request, 0)
        .after(1000)
        .after(1000);
    assert!(run.machine.snooze(Some(run.world.now + 60_000)));
    assert_eq!([run.after(59_000).notifications(), run.after(1000).notifications()], [1, 2]);
}

#[test]
fn a_nested_agent_changes_neither_the_state_nor_the_conversation() {
    let of = |conversation| json!({ "session_id": conversation, "transcript_path": std::env::temp_dir().join(conversation) });
    let mut run = Run::of(Dialect::Opencode);
    run.hook_with("UserPromptSubmit", of("outer"), 1);
    run.hook_with("UserPromptSubmit", of("inner"), 2)
        .hook_with("Stop", of("inner"), 2)
        .after(1000)
        .is(Working);
    assert_eq!(
        (run.activity().conversation.as_deref(), run.machine.transcripts.len()),
        (Some("outer"), 2)
    );
}

#[test]
fn an_agent_that_says_nothing_is_unknown_and_marked() {
    let mut run = Run::of(Dialect::Claude);
    assert!(run.after(59_000).is(Starting).activity().degraded.is_empty());
    assert!(
        run.after(1000).is(Unknown).activity().degraded[0].starts_with("Its hooks have not run")
    );
    let next = Next::default();
    assert!(run.machine.obstacle(&next, run.world.now).is_some());
    run.event(Event::Shows { phrase: None, is_at_input: true }).after(10_000).is(Unknown);
    assert_eq!(run.machine.obstacle(&next, run.world.now), None);
}

#[test]
fn a_request_that_was_never_shown_is_not_offered_in_place_of_a_later_one() {
    let running = |command| json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    let mut run = Run::of(Dialect::Claude);
    run.says("working").hook("UserPromptSubmit").says("blocked:kind=permission").says("working");
    run.hook_with("PermissionRequest", running("approved by a hook"), 0).after(2000);
    run.says("blocked:kind=permission").hook_with("PermissionRequest", running("real"), 0);
    assert_eq!(run.after(2000).activity().request.unwrap().action, "real");
}

#[test]
fn a_title_alone_ends_a_turn_with_no_claim_of_success() {
    let mut run = Run::of(Dialect::Gemini);
    run.event(Event::Shows { phrase: None, is_at_input: true }).after(10_000);
    let activity = run.titled("✦  Working…").titled("◇  Ready").after(1000).activity();
    assert_eq!(activity.last_turn.unwrap().outcome, TurnOutcome::Unknown);
    assert!(activity.degraded[0].starts_with("Its hooks have not run"));
}

#[test]
fn nothing_is_sent_while_an_agents_tools_are_starting() {
    let is_held = |run: &mut Run| run.machine.obstacle(&Next::default(), run.world.now).is_some();
    let mut run = Run::of(Dialect::Codex);
    assert!(is_held(run.titled("shop").says("idle").after(150)));
    assert!(is_held(run.titled("⠋ shop").after(20_000).is(Starting)));
    assert!(!is_held(run.titled("shop").is(Idle)));
}

#[test]
fn an_agent_that_is_slow_to_die_has_still_crashed() {
    let outcome = berth_protocol::Outcome { exit_code: Some(143), signal: None, timed_out: false };
    let mut run = Run::of(Dialect::Claude);
    run.says("working").hook("UserPromptSubmit").says("clear").after(2000);
    let end = run
        .event(Event::Exited(Exit { outcome, stopped: false, lingering: false }))
        .activity()
        .last_turn;
    assert_eq!(
        end.map(|end| (end.outcome, end.by)),
        Some((TurnOutcome::Failed, Some(Party::Agent)))
    );
}

#[test]
fn a_subagent_that_outlives_its_turn_is_work_until_it_ends_or_falls_silent() {
    let child = || json!({ "agent_id": "child" });
    for has_last_hook in [true, false] {
        let mut run = Run::of(Dialect::Codex);
        run.says("working").hook("UserPromptSubmit").hook_with("SubagentStart", child(), 0);
        run.hook("Stop").says("done").after(1000).is(Working);
        assert!(run.machine.is_spending() && run.notifications() == 0);
        if has_last_hook {
            run.hook_with("SubagentStop", child(), 0);
        } else {
            run.world.now = run.machine.next_deadline(&run.world).unwrap();
            run.machine.tick(&run.world);
        }
        run.after(1).is(Done);
        assert_eq!((run.machine.is_spending(), run.notifications()), (false, 1));
    }
}

#[test]
fn an_interrupt_that_misses_is_pressed_again_and_never_claims_the_outcome() {
    let mut run = Run::of(Dialect::Claude);
    run.says("working").hook("UserPromptSubmit");
    assert!(run.machine.interrupt(Party::User, run.world.now));
    let presses = [1000, 1000, 2000, 2000, 2000].map(|pause| {
        let now = run.after(pause).world.now;
        run.machine.keep_interrupting(now)
    });
    assert_eq!(presses, [false, true, true, false, false]);
    assert!(run.machine.interrupt(Party::User, run.world.now));
    run.hook("Stop").says("done").after(1000).is(Done);
}

#[test]
fn a_prompt_queued_after_a_refused_sign_in_frees_those_before_it() {
    let mut run = Run::of(Dialect::Claude);
    run.says("idle").says("working").hook("UserPromptSubmit").says("blocked:kind=auth").after(1000);
    let now = run.is(NeedsSignIn).world.now;
    let obstacle =
        |last_queued_at| run.machine.obstacle(&Next { last_queued_at, ..Next::default() }, now);
    assert_eq!(
        (obstacle(0).as_deref(), obstacle(now)),
        (Some("The agent needs you to sign in."), None)
    );
}

#[test]
fn an_agent_that_is_started_as_a_plain_command_is_said_to_be_unmetered() {
    let mut run = Run { machine: Machine::default(), ..Run::of(Dialect::Claude) };
    assert!(run.says("idle:app=claude-code").activity().degraded[0].contains("no budget stops it"));
    assert!(run.says("clear").activity().degraded.is_empty());
}
