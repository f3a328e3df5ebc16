//! Lets the tests in `conformance/` drive the model. Each line of input is a JSON list of steps for
//! a new terminal, and is answered by a line that has the outcome of each.

use std::io::{self, BufRead};

use berth_protocol::{Palette, Size};
use berth_terminal::Terminal;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Resize(Size),
    Feed(Vec<u8>),
    Snapshot { scrollback: bool },
}

/// What a viewer would be sent.
#[derive(Serialize)]
struct Sent(String);

fn take(step: Step, terminal: &mut Terminal) -> Sent {
    Sent(match step {
        Step::Resize(size) => {
            terminal.resize(size);
            terminal.snapshot(true)
        }
        Step::Feed(bytes) => terminal.feed(&bytes).shown,
        Step::Snapshot { scrollback } => terminal.snapshot(scrollback),
    })
}

fn main() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let steps: Vec<Step> = serde_json::from_str(&line?)?;
        let mut terminal = Terminal::new(Size::default(), Palette::default());
        let sent: Vec<Sent> = steps.into_iter().map(|step| take(step, &mut terminal)).collect();
        println!("{}", serde_json::to_string(&sent)?);
    }
    Ok(())
}
