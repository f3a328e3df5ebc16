use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use serde_json::json;

use crate::harness::*;

#[test]
fn a_very_long_home_with_spaces_and_accents_works() {
    let berth =
        Berth::with_home(&["ünï code ".repeat(15), "x".repeat(200), "home".into()].join("/"));
    let repository = berth.repository("repo");
    let task = berth.json(&["task", "new", "--repo", &repository, "--", "cat"]);
    let session = text(&task["session"]);
    kill(berth.status_pid("core_pid"));
    succeeded(berth.send(&session, "still here\n"));
    berth.see(&session, "still here");
    assert_eq!(berth.json(&["task", "close", &text(&task["id"])])["kept"], json!(null));
}

#[test]
fn broken_settings_name_their_line_and_stop_only_launches() {
    let berth = Berth::new();
    let session = berth.start("exec sleep 600");
    let broken = "# Settings\n[environment]\nallow = [\"A\" \"B\"]\n";
    berth.configure(broken);
    for args in [&["run", "--", "true"][..], &["task", "new"], &["env", "allow", "C"]] {
        assert_contains(&berth.refusal(args), "config.toml, line 3");
    }
    assert_contains(&berth.ok(&["status"]), "line 3");
    assert_eq!(std::fs::read_to_string(berth.home.join("config.toml")).unwrap(), broken);
    assert_eq!(berth.json(&["stop", &session.id])["signal"], 15);
}

#[test]
fn a_database_from_a_newer_release_is_refused_and_left_untouched() {
    let berth = Berth::new();
    berth.ok(&["status"]);
    berth.ok(&["shutdown"]);
    let path = berth.home.join("berth.db");
    let newer = rusqlite::Connection::open(&path).unwrap();
    newer.pragma_update(None, "user_version", 999).unwrap();
    let fingerprint = || berth.sh("cd berth; cksum $(ls berth.db* | grep -v shm)");
    let is_refused_untouched = || {
        let before = fingerprint();
        assert_contains(&berth.refusal(&["ls"]), "from a newer release");
        assert_eq!(fingerprint(), before);
    };
    // First with the new version only in the write-ahead log, as after a crash.
    is_refused_untouched();
    drop(newer);
    is_refused_untouched();
}

pub fn answer(socket: &Path, bytes: &[u8]) -> String {
    let mut stream = UnixStream::connect(socket).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    stream.write_all(bytes).unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();
    String::from_utf8_lossy(&answer).into_owned()
}

pub fn frame(json: &str) -> Vec<u8> {
    [&(json.len() as u32).to_be_bytes()[..], &[1], json.as_bytes()].concat()
}

#[test]
fn a_bad_frame_ends_only_its_own_connection() {
    let berth = Berth::new();
    let session = berth.start("exec cat");
    let core = berth.status_pid("core_pid");
    for (socket, hello) in [
        (berth.home.join("run/core.sock"), r#"{"version":1,"purpose":{"type":"api"}}"#),
        (
            berth.home.join("sessions").join(&session.id).join("host.sock"),
            r#"{"version":1,"channel":{"type":"control"}}"#,
        ),
    ] {
        for (bytes, named) in [
            (&b"\xff\xff\xff\xff\x01"[..], "limit of 64 MiB"),
            (b"\0\0\0\0\x07", "unknown frame kind"),
            (&frame("{nope"), "malformed"),
        ] {
            assert_contains(&answer(&socket, bytes), named);
            assert_contains(&answer(&socket, &[&frame(hello), bytes].concat()), named);
        }
    }
    succeeded(berth.send(&session.id, "alive\n"));
    berth.see(&session.id, "alive");
    assert_eq!(berth.status_pid("core_pid"), core);
}

#[test]
fn wrong_usage_exits_with_2_and_an_unknown_id_with_1() {
    let berth = Berth::new();
    for args in [
        &["stauts"][..],
        &["run"],
        &["resize", "s-1", "wide", "1"],
        &["run", "--env", "A", "--", "true"],
        &["run", "--timeout", "0", "--", "true"],
    ] {
        assert_eq!(finish(berth.spawn(args)).status.code(), Some(2), "{args:?}");
    }
    assert_contains(
        &String::from_utf8_lossy(&finish(berth.spawn(&["tsak", "ls"])).stderr),
        "'task'",
    );
    berth.start("exec sleep 600");
    for id in ["s-none", "", "s-", "../x", "%"] {
        assert_contains(&berth.refusal(&["stop", id]), "there is no session");
    }
    assert_contains(&berth.refusal(&["./nowhere"]), "does not exist");
}

#[test]
fn completions_are_scripts_that_their_shells_read() {
    let berth = Berth::new();
    for shell in ["bash", "zsh", "fish"] {
        berth.sh(&format!("{BERTH} completions {shell} > script; grep -q scrollback script"));
        let mut check = berth.program(shell, &["-n", "script"]);
        succeeded(finish(check.env("PATH", std::env::var("PATH").unwrap()).spawn().unwrap()));
    }
}
