#![cfg(test)]

use berth_protocol::host::Event;
use berth_protocol::{Palette, Size};
use berth_terminal::{SCROLLBACK_ROWS, SavedOutput, Terminal};

fn terminal(cols: u16, rows: u16) -> Terminal {
    Terminal::new(Size { cols, rows }, Palette::default())
}

fn after(output: &str) -> Terminal {
    let mut terminal = terminal(10, 3);
    terminal.feed(output.as_bytes());
    terminal
}

#[test]
fn the_screen_shows_what_was_written() {
    for (output, screen) in [
        ("one\r\ntwo", "one\ntwo\n"),
        ("0123456789wraps", "0123456789wraps\n"),
        ("012345678日本", "012345678日本\n"),
        ("e\u{301}\tx", "e\u{301}       x\n"),
        ("abcdef\x1b[3D\x1b[K", "abc\n"),
        ("abc\x1b[2;3Hx\x1b[1J", ""),
        ("a\r\nb\r\nc\x1b[2;1H\x1b[L", "a\n\nb\n"),
        ("a\r\nb\r\nc\x1b[H\x1b[M", "b\nc\n"),
        ("abcd\r\x1b[2P\x1b[@", " cd\n"),
        ("\x1b(0lqk\x1b(Bq\x1b[2b", "┌─┐qqq\n"),
        ("a\x1b7\r\nb\x1b8c", "ac\nb\n"),
        ("a\x1b[?1049hb\x1b[?1049lc", "ac\n"),
        ("\x1b[?7l0123456789abc", "012345678c\n"),
        ("top\x1b[2;3r\x1b[3Ha\r\nb\r\nc", "top\nb\nc\n"),
    ] {
        assert_eq!(after(output).text(false), screen, "after {output:?}");
    }
}

#[test]
fn scrollback_holds_ten_thousand_rows_and_little_more() {
    let mut terminal = terminal(20, 5);
    for line in 0..30_000 {
        terminal.feed(format!("\x1b[31m{line}\x1b[m\r\n").as_bytes());
    }
    let lines: Vec<usize> = terminal.text(true).lines().map(|line| line.parse().unwrap()).collect();
    assert!((SCROLLBACK_ROWS..SCROLLBACK_ROWS + 1100).contains(&lines.len()));
    assert_eq!(lines, (30_000 - lines.len()..30_000).collect::<Vec<_>>());
}

#[test]
fn shrinking_moves_text_into_the_scrollback() {
    let mut terminal = after("0123456789ab\r\ncd");
    terminal.resize(Size { cols: 4, rows: 2 });
    assert_eq!(terminal.text(true), "0123456789ab\ncd\n");
    assert_eq!(terminal.text(false), "89ab\ncd\n");
}

#[test]
fn queries_are_answered_and_never_shown() {
    let version = format!("\x1bP>|Berth {}\x1b\\", berth_protocol::RELEASE);
    for (query, reply) in [
        ("\x1b[c", "\x1b[?1;2c"),
        ("\x1b[>c", "\x1b[>0;276;0c"),
        ("\x1b[5n", "\x1b[0n"),
        ("\x1b[6n", "\x1b[2;3R"),
        ("\x1b[?2004$p", "\x1b[?2004;1$y"),
        ("\x1b[?2026$p", "\x1b[?2026;2$y"),
        ("\x1b[?2027$p", "\x1b[?2027;0$y"),
        ("\x1b[?u", "\x1b[?5u"),
        ("\x1b[18t", "\x1b[8;3;10t"),
        ("\x1b[>q", &version),
        ("\x1b]11;?\x07", "\x1b]11;rgb:0000/0000/0000\x07"),
        ("\x1b]4;196;?\x1b\\", "\x1b]4;196;rgb:ffff/0000/0000\x1b\\"),
        ("\x1b]7501;?\x1b\\", "\x1b]7501;?\x1b\\"),
        ("\x1bP+q544e\x1b\\", "\x1bP0+r\x1b\\"),
        ("\x1b]52;c;?\x07", ""),
        ("\x1b_Ga=q,t=f;L2V0Yy9wYXNzd2Q=\x1b\\", ""),
    ] {
        let mut terminal = after("\r\nab\x1b[?2004h\x1b[>5u");
        let effects: Vec<_> = query.bytes().map(|byte| terminal.feed(&[byte])).collect();
        assert_eq!(effects.iter().map(|effect| &*effect.replies).collect::<String>(), reply);
        assert!(effects.iter().all(|effect| effect.shown.is_empty()), "{query:?} was shown");
    }
}

#[test]
fn titles_bells_and_reports_become_events() {
    let output = "\x1b]0;one\x07\x1b]2;two\x07\x07\x07\x1b]7501;state=idle\x1b\\";
    let expected = [
        Event::Title { text: "two".into() },
        Event::Bell,
        Event::Report { code: 7501, text: "state=idle".into() },
    ];
    assert_eq!(terminal(10, 3).feed(output.as_bytes()).events, expected);
}

#[test]
fn endless_strings_and_marks_are_cut_off() {
    let mut terminal = after("\x1b]0;");
    for _ in 0..40 {
        assert!(terminal.feed(&[b'x'; 65536]).shown.is_empty());
    }
    assert_eq!(terminal.feed(b"\x07e").events, []);
    terminal.feed("\u{301}".repeat(20_000).as_bytes());
    assert_eq!(terminal.text(false), format!("e{}\n", "\u{301}".repeat(16)));
}

#[test]
fn saved_output_keeps_the_text_and_switches_on_no_mode() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("output");
    assert_eq!(SavedOutput::read(&path).unwrap(), None);
    after("1\r\n2\r\n3\r\n4\x1b[?1049;1000h\x1b[Hfull").saved().write(&path).unwrap();

    let saved = SavedOutput::read(&path).unwrap().unwrap();
    assert_eq!(saved.text(false), "full\n");
    assert_eq!(saved.text(true), "1\n2\n3\n4\nfull\n");
    assert!(!saved.picture.contains("\x1b[?"));

    std::fs::write(&path, b"berth-output 1\n\0\x0a\0\x03\xff\xff\xff\xffjunk").unwrap();
    assert!(SavedOutput::read(&path).unwrap_err().message.contains("damaged"));
}

fn random_output(random: &mut fastrand::Rng) -> String {
    const PIECES: &[&str] = &[
        "text ",
        "0123456789",
        "日本",
        "é",
        "e\u{301}",
        "\r\n",
        "\n",
        "\r",
        "\t",
        "\x08",
        "\x1bM",
        "\x1b7",
        "\x1b8",
        "\x1b[1;31m",
        "\x1b[44m",
        "\x1b[38;2;1;2;3m",
        "\x1b[4:3m",
        "\x1b[m",
        "\x1b[?1049h",
        "\x1b[?1049l",
        "\x1b[?1002;1006h",
        "\x1b[?25l",
        "\x1b[?7l",
        "\x1b[?7h",
        "\x1b[4h",
        "\x1b[4l",
        "\x1b[?6h",
        "\x1b[?6l",
        "\x1b[>1u",
        "\x1b[<u",
        "\x1b[2;4r",
        "\x1b[r",
        "\x1b]8;;http://a\x07",
        "\x1b]8;;\x07",
        "\x1b]2;title\x07",
        "\x1b(0",
        "\x1b(B",
        "\x1b[!p",
    ];
    let piece = |random: &mut fastrand::Rng| match random.u8(..4) {
        0 => {
            let action = random.choice("@ABCDEFGHJKLMPSTXZbd".chars().collect::<Vec<_>>()).unwrap();
            format!("\x1b[{}{action}", random.u8(..7))
        }
        _ => PIECES[random.usize(..PIECES.len())].to_owned(),
    };
    (0..random.usize(1..40)).map(|_| piece(random)).collect()
}

#[test]
fn a_viewer_that_joins_late_sees_the_same_text() {
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let output = random_output(&mut random) + &random_output(&mut random);
        let (early, late) = output.as_bytes().split_at(random.usize(..output.len()));
        let (mut host, mut viewer) = (terminal(12, 5), terminal(12, 5));
        assert!(!host.feed(early).diverged);
        viewer.feed(host.snapshot(true).as_bytes());
        viewer.feed(host.feed(late).shown.as_bytes());
        assert_eq!(viewer.text(true), host.text(true), "seed {seed}: {output:?}");
    }
}

#[test]
fn noise_and_resizes_never_break_the_model() {
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut terminal = terminal(12, 5);
        for _ in 0..10 {
            let mut output = random_output(&mut random).into_bytes();
            let damaged = random.usize(..output.len());
            output[damaged] = random.u8(..);
            assert!(!terminal.feed(&output).diverged, "seed {seed}");
            terminal.resize(Size { cols: random.u16(..30), rows: random.u16(..10) });
            assert!(!terminal.snapshot(true).is_empty());
        }
    }
}
