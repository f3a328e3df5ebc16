//! What a program can and cannot do to its terminal.

use std::fs;

use berth_process::tree::is_running;
use berth_protocol::Size;
use berth_protocol::api::ResizeSession;
use berth_terminal::SavedOutput;

use crate::harness::*;

/// A host needs a few megabytes. Each test sends it several times this much.
const MEMORY_BOUND_KIB: u32 = 64 << 10;

fn assert_alive_and_bounded(berth: &Berth, session: &Started) {
    assert!(is_running(session.pid) && is_running(session.host_pid));
    let log = berth.home.join("sessions").join(&session.id).join("host.log");
    assert_eq!(fs::read_to_string(log).unwrap_or_default(), "");
    if cfg!(target_os = "linux") {
        let peak =
            berth.sh(&format!("awk '/VmHWM/ {{ print $2 }}' /proc/{}/status", session.host_pid));
        assert!(peak.parse::<u32>().unwrap() < MEMORY_BOUND_KIB, "the host grew to {peak} KiB");
    }
}

/// Each viewer is `berth attach` in another session, whose host answers any query that reaches it.
#[test]
fn each_query_gets_exactly_one_reply() {
    const QUERIES: &str = r"\033[c\033[>c\033[5n\033[?u\033[?2026$p\033]11;?\007\033P$qm\033\\";
    const REPLIES: &str = "\x1b[?1;2c\x1b[>0;276;0c\x1b[0n\x1b[?0u\x1b[?2026;2$y\
                           \x1b]11;rgb:0000/0000/0000\x07\x1bP1$r0m\x1b\\";
    let berth = Berth::new();
    let session = berth.start(&format!(
        r#"stty -echo; echo ready; n=0; while IFS= read -r got; do
           printf '%s\n' "$got" >> heard; n=$((n + 1)); printf '{QUERIES}asked %s\n' $n; done"#
    ));
    let attach = |seeing: &str| {
        let viewer = berth.start(&format!("berth attach {}", session.id)).id;
        berth.see(&viewer, seeing);
        viewer
    };
    // A key goes through each viewer after it has shown the queries, and so after any reply of its own.
    let mut asked = 0;
    let mut ask = |through: &str, viewers: &[&String]| {
        succeeded(berth.send(through, "\r"));
        asked += 1;
        for shown in viewers.iter().copied().chain([&session.id]) {
            berth.see(shown, &format!("asked {asked}"));
        }
    };
    berth.see(&session.id, "ready");
    ask(&session.id, &[]);
    let first = attach("asked 1");
    ask(&first, &[&first]);
    let second = attach("asked 2");
    ask(&first, &[&first, &second]);
    ask(&second, &[&first, &second]);
    berth.ok(&["stop", &first]);
    let again = attach("asked 4");
    ask(&again, &[&again, &second]);
    ask(&second, &[&again, &second]);
    let heard = fs::read_to_string(berth.user.join("heard")).unwrap();
    assert_eq!(heard, format!("\n{}", format!("{REPLIES}\n").repeat(5)));
}

#[test]
fn terminal_output_cannot_touch_files_or_exhaust_memory() {
    let berth = Berth::new();
    let secret = berth.write("tty-graphics-protocol-secret", "kept");
    let name = berth.sh(&format!("printf %s '{}' | base64 | tr -d '\\n'", secret.display()));
    berth.write(
        "hostile.pl",
        &format!(
            r#"
        my $mb = 'x' x (1 << 20);
        for my $start ("\e]0;", "\e]52;c;", "\e]8;;", "\eP", "\e_G", "\e[") {{
            print $start; print $mb for 1..70; print "\x18";
        }}
        print "e"; print "\xcc\x81" x (1 << 19) for 1..70;
        print "\e[H"; print "\e]8;;http://$_", 'x' x 4000, "\aL" for 1..30000;
        print "\e[2J\e]8;;http://", 'x' x 4000, "\a\e[300GL\e7", "\e8" x 100000;
        print "\e]8;;\a\e[22t\e]2;$_", 'x' x 900, "\a" for 1..90000;
        print "\e_Ga=T,f=24,s=1,v=1,t=$_;{name}\e\\" for qw(f t s);
        print "\e]1337;File=name={name}:AAAA\a\e]52;c;?\a\e[21t\e[2J\e[H";
    "#
        ),
    );
    let script = "stty -echo; read -r _; perl hostile.pl; echo done; read -r heard; echo \"[$heard]\"; read -r _";
    let session = berth.start_with(&["--cols", "300", "--rows", "100"], script);
    succeeded(berth.send(&session.id, "\r"));
    berth.see(&session.id, "done");
    succeeded(berth.send(&session.id, "\r"));
    berth.see(&session.id, "[]");
    assert_eq!(fs::read_to_string(secret).unwrap(), "kept");
    assert_alive_and_bounded(&berth, &session);
}

#[test]
fn binaries_broken_text_and_an_endless_line_leave_the_host_alive_and_small() {
    let berth = Berth::new();
    let session = berth.start(&format!(
        r"stty -echo; head -c 20000000 '{BERTH}'; printf '\030\033c'
          head -c 100000000 /dev/zero | tr '\0' x; printf '\na\377\303(\342\202b\n'; exec sleep 600"
    ));
    berth.see(&session.id, "a\u{fffd}\u{fffd}(\u{fffd}b");
    assert!(berth.ok(&["capture", &session.id, "--scrollback"]).len() > 10_000 * 120);
    assert_alive_and_bounded(&berth, &session);
}

#[test]
fn a_storm_of_resizes_loses_no_line() {
    let berth = Berth::new();
    let session = berth.start("seq 3000; while :; do read -r _; stty size; done");
    berth.see(&session.id, "3000");
    for size in [["0", "10"], ["10", "0"], ["65535", "65535"]] {
        assert_contains(
            &berth.refusal(&[&["resize", &session.id], &size[..]].concat()),
            "2 to 2000",
        );
    }
    let client = berth.client();
    block_on(async {
        for step in 0..1000 {
            let size = match step % 100 {
                0 => Size::MAX,
                1 => Size::MIN,
                _ => Size { cols: 2 + step * 37 % 300, rows: 1 + step * 11 % 90 },
            };
            client.call(ResizeSession { session: session.id.clone(), size }).await.unwrap();
        }
    });
    assert_eq!(berth.ok(&["capture", &session.id, "--scrollback"]), berth.sh("seq 3000") + "\n");
    assert_alive_and_bounded(&berth, &session);
}

#[test]
fn a_killed_host_has_saved_its_output_unasked() {
    let berth = Berth::new();
    let session =
        berth.start(r"seq 5000; read -r _; printf '\033[?1049;1000;2004hlast words'; sleep 600");
    let file = berth.home.join("sessions").join(&session.id).join("output.lz4");
    let until_saved = |text: &'static str| {
        let file = file.clone();
        let is_saved =
            move || SavedOutput::read(&file).unwrap().is_some_and(|s| s.picture.contains(text));
        within_deadline(move || {
            while !is_saved() {
                std::thread::yield_now()
            }
        });
    };
    until_saved("5000");
    succeeded(berth.send(&session.id, "\r"));
    until_saved("last words");
    kill(session.host_pid);

    assert_eq!(berth.json(&["wait", &session.id])["status"], "interrupted");
    let output = berth.ok(&["capture", &session.id, "--scrollback"]);
    assert!(output.starts_with(&berth.sh("seq 5000")) && output.ends_with("last words\n"));
    assert!(fs::metadata(file).unwrap().len() < output.len() as u64);
    berth.ok(&["stop", &session.id]);
}

#[test]
fn a_wrapped_command_line_is_redrawn_once_after_a_resize() {
    let berth = Berth::new();
    let session = berth.start_with(&["--cols", "60"], "seq 3; PS1='$ ' exec bash --norc").id;
    let mut typed = "word ".repeat(30);
    berth.see(&session, "$ ");
    succeeded(berth.send(&session, typed.clone() + "first"));
    berth.see(&session, "first");
    typed += "first";
    for cols in ["25", "100"] {
        berth.ok(&["resize", &session, cols, "36"]);
        // The signal is handled before these keys, or with the first of them.
        succeeded(berth.send(&session, format!("-{cols}")));
        typed += &format!("-{cols}");
        berth.see(&session, &format!("-{cols}"));
        let screen = berth.ok(&["capture", &session]).replace(['\n', ' '], "");
        assert_eq!(screen, format!("123${}", typed.replace(' ', "")));
    }
}
