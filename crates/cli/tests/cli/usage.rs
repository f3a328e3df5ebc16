use std::path::PathBuf;
use std::sync::Arc;

use berth_process::tree::is_running;
use berth_protocol::api::{self, AgentState, GetUsage, Hello, Purpose, WatchSessions};
use berth_protocol::frame::Connection;
use berth_protocol::{Home, local};
use tokio::sync::Notify;

use crate::harness::*;
use crate::stand_in::{append, reply};

/// An agent in the middle of a turn, and its transcript.
fn busy_agent(berth: &Berth, name: &str) -> (String, PathBuf) {
    let variable = format!("CONVERSATION={name}");
    let id =
        text(&berth.json(&["run", "--detach", "--agent", "stand-in", "--env", &variable])["id"]);
    berth.hold_at(&id, name, "true");
    berth.reaches(&id, AgentState::Working);
    (id, berth.user.join(format!("transcripts/{name}.jsonl")))
}

/// In each round every agent makes a call, and every call is saved before the next round.
fn save_rounds(berth: &Berth, agents: &[(String, PathBuf)], rounds: u64) {
    let changed = Arc::new(Notify::new());
    let notifier = changed.clone();
    let client = berth.client().subscribed(move |_| notifier.notify_one());
    let save_all = async {
        for round in 1..=rounds {
            agents
                .iter()
                .for_each(|(id, file)| append(file, &reply(&format!("{id}-{round}"), round)));
            // Looking at a session reads its transcript at once.
            let sessions = agents.iter().map(|(id, _)| id.clone()).collect();
            client.call(WatchSessions { sessions }).await.unwrap();
            while client.call(GetUsage::default()).await.unwrap().totals.calls
                < round * agents.len() as u64
            {
                tokio::time::timeout(DEADLINE, changed.notified()).await.unwrap();
            }
        }
    };
    block_on(save_all);
}

#[test]
fn usage_rows_do_not_multiply() {
    let berth = Berth::with_stand_in("");
    let agents = ["a", "b", "c", "d", "e"].map(|name| busy_agent(&berth, name));
    save_rounds(&berth, &agents, 600);
    let report = berth.json(&["usage"]);
    assert_eq!(
        (&report["totals"]["input"], &report["totals"]["output"]),
        (&(5 * 600 * 601 / 2).into(), &3000.into())
    );
    let days = report["by_day"].as_object().unwrap().len() as u32;
    assert_eq!((berth.rows("usage"), berth.rows("transcripts")), (5 * days, 5));
    assert_eq!(berth.json(&["usage", "--session", &agents[0].0])["totals"]["calls"], 600);
}

#[test]
fn usage_survives_a_crash_between_saves() {
    let berth = Berth::with_stand_in("");
    let (id, transcript) = busy_agent(&berth, "busy");
    let mut calls = 0;
    for _ in 0..25 {
        let (supervisor, core) = (berth.status_pid("supervisor_pid"), berth.status_pid("core_pid"));
        // Each call is recorded as it begins, and again when it has ended.
        let lines = (calls..calls + 400)
            .map(|call| reply(&format!("m{call}"), 1) + &reply(&format!("m{call}"), 3));
        let lines: String = lines.collect();
        let cut = fastrand::usize(..lines.len());
        calls += 400;
        append(&transcript, &lines[..cut]);
        block_on(berth.client().call(WatchSessions { sessions: vec![id.clone()] })).unwrap();
        // The fault's timing, and no wait for anything.
        std::thread::sleep(std::time::Duration::from_micros(fastrand::u64(..20_000)));
        [supervisor, core].into_iter().for_each(kill);
        append(&transcript, &lines[cut..]);
    }
    // The last of it is read after the agent has gone too.
    berth.ok(&["stop", &id]);
    let totals = berth.usage_until(|_| true);
    assert_eq!((totals.calls, totals.input, totals.output), (calls, 3 * calls, calls));
}

#[test]
fn a_failing_subscriber_starves_nobody() {
    let berth = Berth::with_stand_in("");
    berth.sh("mkfifo hang");
    let agents = [busy_agent(&berth, "busy")];
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let subscribe = async || -> Connection {
        let mut connection =
            local::connect(&Home::at(berth.home.clone()).core_socket()).await.unwrap();
        let purpose = Purpose::Api { env: Default::default(), subscribe: true, session: None };
        connection.ask::<api::Welcome>(&Hello { version: api::VERSION, purpose }).await.unwrap();
        connection
    };
    // One never reads, one dies in the middle of a frame, and the command for notifications hangs.
    let _stalled = runtime.block_on(subscribe());
    runtime.block_on(async { subscribe().await.writer.bytes(b"not a call").await.unwrap() });
    let other = berth.stand_in();
    for (count, prompt) in [(1, "fails first"), (2, "fails second")] {
        berth.turn(&other, prompt);
        berth.notified(count);
    }
    assert!(
        is_running(pids_in(berth.user.join("notifiers"))[0]),
        "the second waited for the first"
    );

    // Far more events than its socket and its backlog hold.
    save_rounds(&berth, &agents, 1500);
}

#[test]
fn a_resumed_conversation_is_counted_once_and_goes_on_under_its_new_session() {
    let berth = Berth::with_stand_in("");
    let old = berth.stand_in();
    berth.turn(&old, "spend a 10");
    let new = text(&berth.json(&["resume", &old])["id"]);
    berth.turn(&new, "spend b 5");
    berth.ok(&["usage", "import", "--agent", "claude", "transcripts"]);
    let input =
        |session: &str| berth.json(&["usage", "--session", session])["totals"]["input"].clone();
    assert_eq!(
        [input(&old), input(&new), berth.json(&["usage"])["totals"]["input"].clone()],
        [10, 5, 15]
    );
    assert_contains(&berth.refusal(&["resume", &old]), "already open");
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let berth = Berth::with_stand_in("");
    let repository = berth.repository("1-2");
    let task = berth.json(&[
        "task",
        "new",
        "--repo",
        &repository,
        "--name",
        "=SUM(A1,\"x\")",
        "--agent",
        "stand-in",
    ]);
    berth.turn(&text(&task["session"]), "spend a 1000");
    let csv = berth.ok(&["usage", "--today", "--csv"]);
    assert_contains(&csv, r#",'1-2,"'=SUM(A1,""x"")",s-"#);
    assert!(csv.ends_with(",1000,0,0,0,1,0,0.003000000\n"), "{csv}");
}
