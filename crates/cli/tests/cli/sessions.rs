use berth_process::tree::is_running;
use serde_json::{Value, json};

use crate::harness::*;

fn outcome(ended: &Value) -> Value {
    json!([ended["exit_code"], ended["signal"], ended["timed_out"]])
}

#[test]
fn a_session_is_listed_typed_into_resized_and_captured() {
    let berth = Berth::new();
    let session = berth.start_with(
        &["--cols", "100", "--rows", "30"],
        "while read -r line; do echo \"$line $(stty size)\"; done",
    );
    let listed = &berth.json(&["ls"])[0];
    let fields =
        json!([listed["id"], listed["pid"], listed["host_pid"], listed["task"], listed["status"]]);
    assert_eq!(fields, json!([session.id, session.pid, session.host_pid, null, "running"]));

    succeeded(berth.send(&session.id, "før\n"));
    berth.see(&session.id, "før 30 100");
    berth.ok(&["resize", &session.id[..6], "211", "50"]);
    succeeded(berth.send(&session.id, "after\n"));
    berth.see(&session.id, "after 50 211");
    assert_eq!(berth.ok(&["capture", &session.id]), "før\nfør 30 100\nafter\nafter 50 211\n");
}

#[test]
fn an_ended_session_keeps_its_output_and_no_process() {
    let berth = Berth::new();
    let session = berth.start_with(&["--rows", "5"], "read -r _; seq 12000; exit 7");
    succeeded(berth.send(&session.id, "\n"));
    assert_eq!(outcome(&berth.json(&["wait", &session.id])), json!([7, null, false]));
    assert_eq!(berth.json(&["ls"]), json!([]));
    wait_until_gone(session.host_pid);

    assert_eq!(berth.ok(&["capture", &session.id]), "11997\n11998\n11999\n12000\n");
    let last_lines: String = (2001..=12000).map(|line| format!("{line}\n")).collect();
    assert!(berth.final_output(&session.id).ends_with(&last_lines));
    berth.see(&session.id, "12000");
    assert_contains(&refused(berth.send(&session.id, "late")), "has ended");
    assert_contains(&berth.refusal(&["resize", &session.id, "80", "24"]), "has ended");
    assert_eq!(outcome(&berth.json(&["stop", &session.id])), json!([7, null, false]));
}

#[test]
fn timeout_signal_and_exit_code_are_separate() {
    let berth = Berth::new();
    for (timeout, script, expected) in [
        ("3", "trap 'exit 0' TERM; while :; do sleep 1; done", json!([0, null, true])),
        ("0.1", "exec sleep 600", json!([null, 15, true])),
        ("600", "kill -KILL $$", json!([null, 9, false])),
        ("600", "exit 137", json!([137, null, false])),
    ] {
        let session = berth.start_with(&["--timeout", timeout], script);
        assert_eq!(outcome(&berth.json(&["wait", &session.id])), expected, "{script}");
    }
}

#[test]
fn input_of_any_size_arrives_byte_for_byte() {
    let berth = Berth::new();
    let input: Vec<u8> = (0..10_000_000u32).map(|index| (index % 257) as u8).collect();
    let session = berth.start("stty raw -echo; echo ready; head -c 10000000 > received");
    berth.see(&session.id, "ready");
    succeeded(berth.send(&session.id, input.clone()));
    berth.ok(&["wait", &session.id]);
    assert!(std::fs::read(berth.user.join("received")).unwrap() == input);
}

#[test]
fn blocked_input_never_delays_control() {
    let berth = Berth::new();
    let never_reads =
        "stty raw -echo; trap 'stty size' WINCH; echo ready; while :; do sleep 1; done";
    let (stopped, left) = (berth.start(never_reads), berth.start(never_reads));
    for session in [&stopped, &left] {
        berth.see(&session.id, "ready");
        let refusal = refused(berth.send(&session.id, vec![b'x'; 8_000_000]));
        assert_contains(&refusal, "not reading its input, and 4 MiB is waiting");
        let taken: usize = refusal.split(' ').filter_map(|word| word.parse().ok()).max().unwrap();
        assert!((4 << 20..5 << 20).contains(&taken), "{refusal}");
    }

    berth.ok(&["resize", &stopped.id, "99", "33"]);
    berth.see(&stopped.id, "33 99");
    assert_eq!(berth.json(&["stop", &stopped.id])["survivors"], json!([]));
    assert_eq!(berth.json(&["shutdown"])["survivors"], json!([]));
    assert!(![stopped.pid, stopped.host_pid, left.pid, left.host_pid].into_iter().any(is_running));
}

#[test]
fn the_host_answers_queries_with_nobody_watching() {
    let berth = Berth::new();
    let session =
        berth.start(r"stty raw -echo; printf 'ab\033[6n\033[c'; head -c 13 | tr '\033' E");
    assert_eq!(berth.final_output(&session.id), "abE[1;3RE[?1;2c\n");
}

#[test]
fn a_failed_launch_is_an_error_not_a_session() {
    let berth = Berth::new();
    berth.write("plain", "not executable");
    let script = berth.script("orphaned", "");
    berth.write(&script, "#!/no/such/interpreter\n");
    for (args, named) in [
        (&["--", "no-such-program"][..], "`no-such-program` was not found"),
        (&["--cwd", "no such folder", "--", "sh"], "no such folder does not exist"),
        (&["--cwd", "plain", "--", "sh"], "plain is not a folder"),
        (&["--", "./plain"], "plain is not an executable file"),
        (&["--", "./orphaned"], "Install the interpreter"),
        (&["--agent", "nobody"], "no agent `nobody`"),
        (&["--cols", "0", "--", "sh"], "cannot be 0 columns"),
    ] {
        assert_contains(&berth.refusal(&[&["run", "--detach"], args].concat()), named);
    }
    assert_eq!(berth.rows("sessions"), 0);
    assert_eq!(berth.sh("ls berth/sessions"), "");
    assert_eq!(berth.json(&["status"])["pids"].as_array().unwrap().len(), 2);
}

#[test]
fn a_restart_keeps_the_name_and_place_and_is_a_new_process() {
    let berth = Berth::new();
    let (first, second) = (berth.start("exec sleep 600"), berth.start("exec sleep 600"));
    berth.ok(&["rename", &first.id, "dev server"]);
    let restarted = berth.json(&["restart", &first.id]);

    assert!(!is_running(first.pid));
    let listed = berth.json(&["ls"]);
    assert_eq!(
        json!([listed[0]["id"], listed[0]["name"], listed[1]["id"]]),
        json!([restarted["id"], "dev server", second.id])
    );
}

#[test]
fn run_without_a_terminal_prints_plain_text_and_fails_with_its_program() {
    let berth = Berth::new();
    assert_eq!(berth.ok(&["run", "--", "printf", r"\033[1mbold\033[m\n"]), "bold\n");
    assert_contains(&berth.refusal(&["run", "--", "false"]), "false exited with code 1");
}

#[test]
fn input_that_ends_its_program_counts_as_sent() {
    let berth = Berth::new();
    let session = berth.start("read -r _");
    let mut sender =
        berth.command(&["send", &session.id]).stdin(std::process::Stdio::piped()).spawn().unwrap();
    std::io::Write::write_all(sender.stdin.as_mut().unwrap(), b"bye\n").unwrap();
    wait_until_gone(session.host_pid);
    succeeded(finish(sender));
}
