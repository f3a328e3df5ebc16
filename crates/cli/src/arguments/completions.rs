use clap::CommandFactory;
use clap_complete::Shell;

use super::Arguments;

pub fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "berth", &mut script);
    let script = String::from_utf8_lossy(&script);
    if shell == Shell::Zsh { with_commands_first(&script) } else { script.into_owned() }
}

/// Where a command or a value may stand, as in `berth [DIR]`, clap tells zsh that the value comes
/// first. zsh then takes the command for it, and completes nothing further.
fn with_commands_first(script: &str) -> String {
    let lines: Vec<&str> = script.split_inclusive('\n').collect();
    let precedes_commands =
        |at: usize| lines.get(at + 1).is_some_and(|it| it.starts_with("\":: :_"));
    let kept = lines
        .iter()
        .enumerate()
        .filter(|(at, it)| !(it.starts_with("':") && precedes_commands(*at)));
    kept.map(|(_, line)| line.replace("$line[2]", "$line[1]")).collect()
}
