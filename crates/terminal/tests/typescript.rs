//! Keeps the window's idea of a terminal equal to the model's.

#![cfg(test)]

use berth_terminal::{MAX_SCROLLBACK_ROWS, width};

const PATH: &str = "../../ui/src/terminal/model.generated.ts";

/// The first and last code point of each run that has this width.
fn ranges(wanted: usize) -> String {
    let has_it = |code: &u32| char::from_u32(*code).and_then(width) == Some(wanted);
    let codes: Vec<u32> = (0..=char::MAX.into()).filter(has_it).collect();
    let runs = codes.chunk_by(|a, b| a + 1 == *b);
    let runs: Vec<_> =
        runs.map(|run| format!("{:#x}, {:#x},", run[0], run[run.len() - 1])).collect();
    runs.chunks(5).map(|line| format!("  {}\n", line.join(" "))).collect()
}

#[test]
fn the_windows_tables_are_current() {
    let expected = format!(
        "// Generated from crates/terminal by `npm run generate`. Do not edit.\n\n\
         /** The most rows of scrollback that a host keeps. */\n\
         export const MAX_SCROLLBACK_ROWS = {MAX_SCROLLBACK_ROWS};\n\n\
         /** Pairs of the first and last code point of a range, in order. */\n\
         export const ZERO_WIDTH = [\n{}];\n\n\
         export const DOUBLE_WIDTH = [\n{}];\n",
        ranges(0),
        ranges(2)
    );
    if std::env::var_os("BERTH_GENERATE").is_some() {
        std::fs::write(PATH, &expected).unwrap();
    }
    let actual = std::fs::read_to_string(PATH).unwrap();
    assert!(actual == expected, "{PATH} is out of date: run `npm run generate`");
}
