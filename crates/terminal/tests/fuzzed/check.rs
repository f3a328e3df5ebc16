//! What must hold for any output at all.

use berth_protocol::{Palette, Size};
use berth_terminal::{SavedOutput, Terminal, width};

/// No UTF-8 has these bytes. A pause may be followed by a size, or by a viewer joining.
const PAUSE: u8 = 0xff;
const JOIN: u8 = 0xfe;

fn joining(host: &Terminal) -> Terminal {
    let mut viewer = Terminal::new(host.size(), Palette::default());
    show(&mut viewer, &host.snapshot(true));
    viewer
}

fn show(viewer: &mut Terminal, output: &str) {
    let effects = viewer.feed(output.as_bytes());
    assert!(!effects.diverged && effects.replies.is_empty());
}

/// A snapshot writes an erased cell as a space. Only before a wrapped wide character does that show.
fn text(terminal: &Terminal) -> String {
    let mut text = String::new();
    for character in terminal.text(true).chars() {
        if width(character) == Some(2) {
            text.truncate(text.trim_end_matches(' ').len());
        }
        text.push(character);
    }
    text
}

pub fn check(input: &[u8]) {
    SavedOutput::decode(&[b"berth-output 1\n", input].concat());
    let mut host = Terminal::new(Size { cols: 8, rows: 4 }, Palette::default());
    let mut viewer = joining(&host);
    for mut piece in input.split(|&byte| byte == PAUSE) {
        match *piece {
            [cols @ 0..20, rows @ 0..9, ..] => {
                host.resize(Size { cols: cols.into(), rows: rows.into() });
                (viewer, piece) = (joining(&host), &piece[2..]);
            }
            [JOIN, ..] => (viewer, piece) = (joining(&host), &piece[1..]),
            _ => {}
        }
        let effects = host.feed(piece);
        assert!(!effects.diverged);
        show(&mut viewer, &effects.shown);
        assert_eq!(text(&viewer), text(&host));
    }
}
