//! `tests/transcripts` holds what the real agents wrote, with its long texts trimmed.

use std::fs;

use serde_json::{Value, json};

use crate::harness::*;
use crate::stand_in::{append, reply};

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/transcripts");
const BUCKETS: [&str; 4] = ["input", "cache_read", "cache_write", "output"];

fn import(berth: &Berth, agent: &str, path: &str) -> Value {
    berth.json(&["usage", "import", "--agent", agent, path])
}

fn buckets(usage: &Value) -> [u64; 4] {
    BUCKETS.map(|bucket| usage[bucket].as_u64().unwrap())
}

fn skipped(imported: &Value) -> Vec<String> {
    let line = |skipped: &Value| format!("{} x {}", skipped["count"], text(&skipped["what"]));
    imported["skipped"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn recorded_transcripts_give_their_totals_however_often_they_are_read() {
    let expected: Value =
        serde_json::from_str(include_str!("../transcripts/expected.json")).unwrap();
    for (agent, expected) in expected.as_object().unwrap() {
        let berth = Berth::new();
        berth.sh(&format!("cp -r '{RECORDED}/{agent}' copy"));
        let mistaken = if agent == "claude" { "codex" } else { "claude" };
        finish(berth.spawn(&[
            "usage",
            "import",
            "--agent",
            mistaken,
            &format!("{RECORDED}/{agent}"),
        ]));
        assert_contains(&berth.refusal(&["usage", "--agent", "cluade"]), "cluade");
        for (folder, new_calls) in [(&*format!("{RECORDED}/{agent}"), 4), ("copy", 0), ("copy", 0)]
        {
            let imported = import(&berth, agent, folder);
            assert_eq!(
                (&imported["new_calls"], skipped(&imported)),
                (&json!(new_calls), vec![]),
                "{agent}"
            );
            let report = berth.json(&["usage"]);
            assert_eq!(buckets(&report["totals"]), buckets(&expected["totals"]), "{agent}");
            for (model, usage) in expected["by_model"].as_object().unwrap() {
                assert_eq!(buckets(&report["by_model"][model]), buckets(usage));
            }
            // Claude Code's own total includes the call for a title.
            assert_eq!(report["unattributed"]["tokens"], if agent == "claude" { 2762 } else { 0 });
        }
    }
}

#[test]
fn cached_tokens_are_billed_once() {
    let berth = Berth::new();
    // Each bucket has a digit of the cost to itself.
    berth.configure("prices.m = { input = 1, cache_read = 10, cache_write = 100, cache_write_1h = 1000, output = 10000 }");
    let claude = json!({ "type": "assistant", "message": { "id": "1", "model": "m", "usage": {
        "input_tokens": 1, "cache_read_input_tokens": 2, "cache_creation_input_tokens": 7, "output_tokens": 5,
        "cache_creation": { "ephemeral_1h_input_tokens": 4 }, "output_tokens_details": { "thinking_tokens": 2 } } } });
    let codex = json!({ "type": "token_usage_record", "payload": { "response_id": "1", "model": "m", "usage": {
        "input_tokens": 6, "cached_input_tokens": 2, "cache_write_input_tokens": 3, "output_tokens": 5,
        "reasoning_output_tokens": 2 } } });
    let gemini = json!({ "type": "gemini", "id": "1", "model": "m", "tokens": { "input": 3, "cached": 2, "output": 3, "thoughts": 2 } });
    let opencode = json!({ "role": "assistant", "modelID": "m", "tokens": {
        "total": 11, "input": 1, "output": 3, "reasoning": 2, "cache": { "read": 2, "write": 3 } } });
    for (agent, line) in [("claude", claude), ("codex", codex), ("gemini", gemini)] {
        berth.write(format!("{agent}/one.jsonl"), &format!("{line}\n{line}\n"));
    }
    berth.sh(&format!(
        "mkdir opencode; cp '{RECORDED}/opencode/opencode.db' opencode; chmod u+w opencode/*"
    ));
    let db = rusqlite::Connection::open(berth.user.join("opencode/opencode.db")).unwrap();
    // The second is a fork's copy, from before its session began.
    let sql = "INSERT INTO message SELECT ?1, id, time_created + ?2, time_created, ?3 FROM session";
    db.execute("DELETE FROM message", []).unwrap();
    for (id, age) in [("own", 1), ("copied", -1)] {
        db.execute(sql, (id, age, opencode.to_string())).unwrap();
    }
    drop(db);

    for (agent, millionths) in
        [("claude", 54321), ("codex", 50321), ("gemini", 50021), ("opencode", 50321)]
    {
        import(&berth, agent, agent);
        let cost = berth.json(&["usage", "--agent", agent])["totals"]["cost_usd"].as_f64().unwrap();
        assert_eq!((cost * 1e9).round() as u64, millionths * 1000, "{agent}");
    }
}

#[test]
fn a_model_without_a_price_is_unpriced_until_it_is_given_one() {
    let berth = Berth::new();
    berth.write(
        "past/a.jsonl",
        &(reply("a", 1_000_000).replace("claude-sonnet-4-6", "new-1.5") + &reply("b", 999_995)),
    );
    import(&berth, "claude", "past");
    let report = berth.json(&["usage"]);
    assert_eq!(
        (&report["by_model"]["new-1.5"]["cost_usd"], &report["totals"]["unpriced_calls"]),
        (&Value::Null, &json!(1))
    );
    assert_contains(&berth.ok(&["usage"]), "at least $3.00");

    berth.configure("[prices.\"new-1.5\"]\ninput = 2\noutput = 0\n[prices.claude-sonnet-4-6]\ninput = 9\noutput = 9");
    assert_eq!(berth.usage_until(|usage| usage.unpriced_calls == 0).cost_usd, Some(5.0));
    berth.configure("[prices.new]\ninput = -2\noutput = 0");
    assert_contains(&berth.refusal(&["usage", "import", "--agent", "claude", "past"]), "line 2");
}

#[test]
fn what_is_damaged_is_reported_and_the_rest_is_counted() {
    let berth = Berth::new();
    let long = |id, megabytes: usize| {
        reply(id, 100).replacen('{', &format!(r#"{{"text":"{}","#, "x".repeat(megabytes << 20)), 1)
    };
    let last = reply("last", 1000);
    let lines = [
        "\u{feff}".to_owned() + &reply("marked", 1).replace('\n', "\r\n"),
        "{\"type\":\"novelty\"}\n\nnot json\n{\"type\":\"assistant\",\"message\":7}\n".to_owned(),
        reply("absurd", u64::MAX),
        long("long", 50),
        long("too long", 70),
        reply("after", 10),
        last[..30].to_owned(),
    ];
    let file = berth.write("past/a.jsonl", "");
    append(&file, &lines.concat());
    let mut expected = vec![
        "1 x a call with no id or an impossible number of tokens",
        "1 x a line over the limit of 64 MiB",
        "1 x a line that is not JSON",
        "1 x a record of an unexpected shape",
        "1 x a record of an unknown type, `novelty`",
        "1 x an unfinished last line",
    ];
    assert_eq!(skipped(&import(&berth, "claude", "past")), expected);
    assert_eq!(berth.json(&["usage"])["totals"]["input"], 111);

    append(&file, last[30..].trim_end());
    expected.pop();
    assert_eq!(skipped(&import(&berth, "claude", "past")), expected);
    assert_eq!(berth.json(&["usage"])["totals"]["input"], 1111);
    assert_contains(
        &berth.refusal(&["usage", "import", "--agent", "claude", "nowhere"]),
        "nowhere",
    );
}

#[test]
fn a_transcript_that_is_truncated_replaced_or_deleted_loses_and_doubles_nothing() {
    let berth = Berth::new();
    let file = berth.write("past/a.jsonl", "");
    let utf_16 = |text: String| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let versions: [(Vec<u8>, u64); 5] = [
        ((reply("a", 1) + &reply("b", 2)).into(), 3),
        (reply("a", 1).into(), 3),
        ((reply("c", 4) + &reply("b", 2)).into(), 7),
        ((reply("d", 8) + &reply("c", 4) + &reply("a", 1)).into(), 15),
        (utf_16(reply("e", 16) + &reply("a", 1)), 31),
    ];
    for (contents, input) in versions {
        fs::write(&file, contents).unwrap();
        assert_eq!(skipped(&import(&berth, "claude", "past")), [""; 0]);
        assert_eq!(berth.json(&["usage"])["totals"]["input"], input);
    }
    fs::remove_file(file).unwrap();
    assert_eq!(import(&berth, "claude", "past")["files"], 0);
    assert_eq!(berth.json(&["usage"])["totals"]["input"], 31);
}

#[test]
fn calls_whose_ids_have_been_forgotten_are_not_counted_again() {
    let berth = Berth::new();
    let dated =
        |id, day| reply(id, 1).replacen('{', &format!(r#"{{"timestamp":"{day}T12:00:00Z","#), 1);
    let file = berth.write("past/a.jsonl", &dated("old", "2020-01-01"));
    import(&berth, "claude", "past");
    let db = berth.db();
    db.execute_batch("UPDATE counted SET counted_at = made_at; UPDATE transcripts SET read_at = 0")
        .unwrap();
    berth.gc("database");

    append(&file, &dated("new", "2020-01-02"));
    assert_eq!(
        skipped(&import(&berth, "claude", "past")),
        ["1 x a call too old to tell from those counted before"]
    );
    assert_eq!((berth.rows("counted"), &berth.json(&["usage"])["totals"]["calls"]), (1, &json!(2)));
    assert_eq!(
        berth.json(&["usage", "--since", "2020-01-02", "--until", "2020/1/2"])["totals"]["calls"],
        1
    );
}
