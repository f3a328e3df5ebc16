//! `berth attach` is run in a second session, whose host stands in for the user's terminal.

use berth_process::tree::is_running;
use rustix::process::Signal;

use crate::harness::*;

fn terminal(berth: &Berth, command: &str) -> String {
    let script = format!(
        "before=$(stty -g); {command}; echo \"left with $?\"; [ \"$before\" = \"$(stty -g)\" ] && echo cooked; read -r _"
    );
    berth.start_with(&["--cols", "90", "--rows", "20"], &script).id
}

#[test]
fn attach_shows_history_follows_the_size_and_detaches() {
    let berth = Berth::new();
    let session = berth.start("seq 100; while read -r line; do echo \"$line: $(stty size)\"; done");
    berth.see(&session.id, "100");
    let (first, second) = (
        terminal(&berth, &format!("berth attach {}", session.id)),
        terminal(&berth, &format!("berth attach {}", session.id)),
    );
    [&first, &second].into_iter().for_each(|viewer| berth.see(viewer, "100"));
    assert!(berth.ok(&["capture", &first, "--scrollback"]).trim_start().starts_with("1\n2\n3\n"));

    succeeded(berth.send(&first, "typed\r"));
    [&first, &second].into_iter().for_each(|viewer| berth.see(viewer, "typed: 20 90"));

    succeeded(berth.send(&first, "\x1d"));
    berth.see(&first, "cooked");
    assert_contains(&berth.ok(&["capture", &first]), "left with 0");
    assert!(is_running(session.pid));
}

#[test]
fn a_resized_terminal_resizes_the_session_shown_in_it() {
    let berth = Berth::new();
    let viewer = terminal(
        &berth,
        "berth run -- sh -c 'trap \"stty size\" WINCH; echo ready; while :; do sleep 1; done'",
    );
    berth.see(&viewer, "ready");
    berth.ok(&["resize", &viewer, "77", "17"]);
    berth.see(&viewer, "17 77");
}

#[test]
fn the_terminal_is_given_back_when_the_program_ends() {
    let berth = Berth::new();
    let program = r#"printf "\033[?1049;1000;2004h\033[>1ufull screen"; read -r _; exit 3"#;
    let viewer = terminal(&berth, &format!("berth run -- sh -c '{program}'"));
    berth.see(&viewer, "full screen");
    succeeded(berth.send(&viewer, "\r"));
    berth.see(&viewer, "cooked");
    let screen = berth.ok(&["capture", &viewer]);
    assert!(
        screen.contains("exited with code 3")
            && screen.contains("left with 1")
            && !screen.contains("full screen"),
        "{screen}"
    );
}

#[test]
fn a_screen_that_is_switched_after_attaching_is_switched_back() {
    let berth = Berth::new();
    let session = berth.start(r"stty -echo; echo ready; read -r _; printf '\033[?1049hfull'; cat");
    let viewer = terminal(&berth, &format!("berth attach {}", session.id));
    berth.see(&viewer, "ready");
    succeeded(berth.send(&viewer, "\r"));
    berth.see(&viewer, "full");
    succeeded(berth.send(&viewer, "\x1d"));
    berth.see(&viewer, "cooked");
    assert_contains(&berth.ok(&["capture", &viewer]), "ready");
}

#[test]
fn the_host_reads_a_lent_terminal_only_while_the_lender_lives() {
    let berth = Berth::new();
    let session = berth.start("echo ready; sed 's/^/session got /'");
    let lender = format!("sh -c 'echo $$ > pid; exec berth attach {}'", session.id);
    let viewer = berth.start(&format!("{lender}; stty sane; echo back; sed 's/^/shell got /'")).id;
    berth.see(&viewer, "ready");
    let lender = pids_in(berth.user.join("pid"))[0];

    signal(lender, Signal::STOP);
    succeeded(berth.send(&viewer, "one\r"));
    berth.see(&session.id, "session got one");

    kill(lender);
    berth.see(&viewer, "back");
    succeeded(berth.send(&viewer, "two\r"));
    berth.see(&viewer, "shell got two");
}

#[test]
fn short_output_never_overtakes_what_the_lender_has_yet_to_write() {
    let berth = Berth::new();
    let script =
        r"stty -echo; echo ready; read -r _; printf '\033[>1ufirst\n'; read -r _; echo second; cat";
    let session = berth.start(script);
    let viewer =
        terminal(&berth, &format!("sh -c 'echo $$ > pid; exec berth attach {}'", session.id));
    berth.see(&viewer, "ready");
    let lender = pids_in(berth.user.join("pid"))[0];

    signal(lender, Signal::STOP);
    for line in ["first", "second"] {
        succeeded(berth.send(&session.id, "\r"));
        berth.see(&session.id, line);
    }
    signal(lender, Signal::CONT);
    ["first", "second"].into_iter().for_each(|line| berth.see(&viewer, line));
    assert_contains(&berth.ok(&["capture", &viewer]), "first\nsecond");
}
