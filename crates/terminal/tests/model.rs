#![cfg(test)]

use berth_protocol::host::Event;
use berth_protocol::{Palette, Size};
use berth_terminal::{MAX_SCROLLBACK_ROWS, SCROLLBACK_ROWS, Terminal};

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
    assert!((SCROLLBACK_ROWS..MAX_SCROLLBACK_ROWS).contains(&lines.len()));
    assert_eq!(lines, (30_000 - lines.len()..30_000).collect::<Vec<_>>());
}

#[test]
fn a_resize_keeps_every_line_and_the_cursor_on_its_character() {
    let grown = if cfg!(windows) { "3\n4\n5_\n" } else { "2\n3\n4\n5_\n" };
    for (output, (cols, rows), all, screen) in [
        // Shrinking moves text into the scrollback. Growing brings it down, except under ConPTY.
        ("0123456789ab\r\ncd", (4, 2), "0123456789ab\ncd_\n", "89ab\ncd_\n"),
        ("1\r\n2\r\n3\r\n4\r\n5", (10, 4), "1\n2\n3\n4\n5_\n", grown),
        // Unless the screen had been cleared.
        ("1\r\n2\r\n3\r\n4\x1b[H\x1b[J$", (10, 9), "1\n$_\n", "$_\n"),
        ("0123456789ab\x1b[1;5H", (4, 3), "0123_56789ab\n", "0123_56789ab\n"),
        ("012345678日本", (20, 3), "012345678日本_\n", "012345678日本_\n"),
        ("0123456789", (20, 3), "0123456789_\n", "0123456789_\n"),
        ("0123456789ab\x1b[?1049hfull", (4, 3), "0123456789ab_\n", "456789ab_\n"),
    ] {
        let mut terminal = after(output);
        terminal.resize(Size { cols, rows });
        terminal.feed(if output.contains("1049") { b"\x1b[?1049l_" } else { b"_" });
        assert_eq!((&*terminal.text(true), &*terminal.text(false)), (all, screen), "{output:?}");
    }
}

#[test]
fn many_resizes_change_no_text() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut terminal = terminal(80, 24);
    for line in 0..4000 {
        let words = "\x1b[44m日本\x1b[m word e\u{301} ".repeat(random.usize(..12));
        terminal.feed(format!("{line} {words}\r\n").as_bytes());
    }
    let before = terminal.text(true);
    for _ in 0..300 {
        terminal
            .resize(Size { cols: random.u16(..200) / random.u16(1..9), rows: random.u16(1..60) });
        terminal.compress();
    }
    assert_eq!(terminal.text(true), before);
}

#[test]
fn a_moment_at_two_columns_pushes_out_no_scrollback() {
    let mut terminal = terminal(120, 40);
    terminal.feed(format!("{:0100}\r\n", 1).repeat(9000).as_bytes());
    terminal.resize(Size::MIN);
    terminal.resize(Size { cols: 120, rows: 40 });
    assert_eq!(terminal.text(true).lines().count(), 9000);
}

#[test]
fn output_that_would_restate_megabytes_calls_for_a_snapshot() {
    let mut terminal = after(&format!("\x1b]8;;http://{}\x070123456789\x1b7", "x".repeat(4000)));
    let effects = terminal.feed("\x1b8".repeat(2000).as_bytes());
    assert!(effects.diverged && effects.shown.len() <= 2 << 20);
}

#[test]
fn a_program_that_asks_is_told_when_the_theme_changes() {
    let light = Palette { foreground: 0, background: 0xffffff, ..Palette::default() };
    assert_eq!(after("").set_palette(light).replies, "");
    assert_eq!(after("\x1b[?2031h").set_palette(Palette::default()).replies, "");
    assert_eq!(after("\x1b[?2031h").set_palette(light).replies, "\x1b[?997;2n");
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
        ("\x1b[?996n", "\x1b[?997;1n"),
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
