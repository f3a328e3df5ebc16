use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::*;

/// Each session's id, with the numbers of its lines.
fn found(berth: &Berth, arguments: &[&str]) -> Value {
    let results = berth.json(&[&["search"], arguments].concat());
    let summary = |found: &Value| {
        let lines: Vec<_> = found["lines"].as_array().unwrap().iter().map(|l| &l["line"]).collect();
        json!([found["session"]["id"], lines])
    };
    results["sessions"].as_array().unwrap().iter().map(summary).collect()
}

#[test]
fn one_search_covers_live_ended_and_closed_sessions() {
    let berth = Berth::new();
    let ended = berth.start("seq 50; echo needle; seq 9000").id;
    let closed = berth.start("echo a needle; sleep 600").id;
    // Wrapped at the third letter, with a colour in the middle, and under the alternate screen.
    let script = r"printf '1234567nee\033[1mdle\n\033[?1049h\033[HNeedle'; sleep 600";
    let live = berth.start_with(&["--cols", "10"], script).id;
    berth.ok(&["wait", &ended]);
    berth.see(&closed, "needle");
    berth.ok(&["stop", &closed]);
    berth.see(&live, "Needle");

    assert_eq!(found(&berth, &["needle"]), json!([[live, [2, 1]], [ended, [51]], [closed, [1]]]));
    assert_eq!(found(&berth, &["Needle"]), json!([[live, [2]]]));
    assert_eq!(found(&berth, &["-s", "needle", "--session", &live]), json!([[live, [1]]]));
    assert_eq!(found(&berth, &["-i", "A NEEDLE"]), json!([[closed, [1]]]));
    assert_eq!(found(&berth, &["-e", r"^\d+n\S+$"]), json!([[live, [1]]]));
    assert_eq!(found(&berth, &["n.edle"]), json!([]));
    assert_eq!(found(&berth, &["a needle "]), json!([[closed, [1]]]));
    assert_eq!(berth.json(&["search", "needle", "--limit", "4"])["truncated"], false);
    assert_eq!(berth.json(&["search", "needle", "--limit", "3"])["truncated"], true);
    assert_eq!(berth.ok(&["capture", &ended, "--scrollback"]).lines().nth(50), Some("needle"));
    assert_contains(&berth.ok(&["search", "a needle"]), "sh (closed)\n      1  a needle\n");
}

#[test]
fn a_search_says_what_it_left_out() {
    let berth = Berth::new();
    let paused = berth.start("echo same; sleep 600");
    let busy = berth.start("yes same | head -n 300; printf '%09000dsame%09000d\n' 1 2").id;
    berth.ok(&["wait", &busy]);
    let results = berth.json(&["search", "same"]);
    let (matches, lines) = (&results["sessions"][0], &results["sessions"][0]["lines"]);
    assert_eq!((&results["truncated"], &matches["total"]), (&json!(true), &json!(301)));
    assert!(lines[0].to_string().len() < 1000);
    assert_eq!((&lines[3]["line"], &lines[3]["later_copies"]), (&json!(298), &json!(2)));

    signal(paused.host_pid, Signal::STOP);
    let results = berth.json(&["search", "same", "--limit", "1000"]);
    signal(paused.host_pid, Signal::CONT);
    assert_eq!(results["sessions"][0]["total"], 301);
    assert_contains(&text(&results["errors"][0]["message"]), &paused.id);

    assert_contains(&berth.refusal(&["search", "-e", "(a"]), "unclosed group");
    assert_contains(&berth.refusal(&["search", ""]), "one line of text");
    assert_contains(&berth.refusal(&["search", "a", "--limit", "0"]), "1 to 100000");
}
