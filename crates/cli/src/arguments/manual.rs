//! The man page: one for all commands, from the same text as `--help`.

use berth_protocol::RELEASE;
use clap::{Arg, Command, CommandFactory};
use roff::{Inline, Roff, bold, italic, roman};

use super::Arguments;

const CLOSING_SECTIONS: [(&str, &[(&str, &str)]); 3] = [
    (
        "EXIT STATUS",
        &[
            ("0", "Success."),
            ("1", "Failure or refusal, with its cause and remedy."),
            ("2", "Wrong usage."),
        ],
    ),
    (
        "ENVIRONMENT",
        &[("BERTH_HOME", "A folder for all state and config.toml. No other instance is touched.")],
    ),
    (
        "FILES",
        &[
            ("~/.config/berth/config.toml", "The settings, on Linux."),
            ("~/.local/share/berth/", "The database, worktrees and saved output, on Linux."),
        ],
    ),
];

pub fn manual() -> String {
    let (mut page, mut berth) = (Roff::new(), Arguments::command().disable_help_subcommand(true));
    berth.build();
    let about = berth.get_about().map(ToString::to_string).unwrap_or_default();
    page.control("TH", ["BERTH", "1", "\"\"", &format!("Berth {RELEASE}"), "User Commands"]);
    page.control("SH", ["NAME"]).text([roman(format!("berth - {about}"))]);
    page.control("SH", ["SYNOPSIS"]);
    usage(&mut page, &mut berth);
    page.control("SH", ["DESCRIPTION"]);
    describe(&mut page, &berth, |_| true);
    page.control("SH", ["COMMANDS"]);
    commands(&mut page, &mut berth);
    for (title, entries) in CLOSING_SECTIONS {
        page.control("SH", [title]);
        entries.iter().for_each(|(term, text)| entry(&mut page, vec![bold(*term)], text));
    }
    page.render()
}

fn commands(page: &mut Roff, parent: &mut Command) {
    for command in parent.get_subcommands_mut().filter(|command| !command.is_hide_set()) {
        page.control("SS", [command.get_bin_name().unwrap_or(command.get_name())]);
        usage(page, command);
        describe(page, command, |it| !it.is_global_set() && it.get_id() != "help");
        commands(page, command);
    }
}

fn usage(page: &mut Roff, command: &mut Command) {
    for form in command.render_usage().to_string().lines() {
        page.text([bold(form.trim_start_matches("Usage:").trim())]).control("br", []);
    }
}

fn describe(page: &mut Roff, command: &Command, is_own: impl Fn(&Arg) -> bool) {
    let about = command.get_long_about().or(command.get_about()).map(ToString::to_string);
    for paragraph in about.unwrap_or_default().split("\n\n") {
        page.control("PP", []).text([roman(paragraph)]);
    }
    for argument in command.get_arguments().filter(|it| !it.is_hide_set() && is_own(it)) {
        let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        let values = argument.get_possible_values();
        let values: Vec<_> = values.iter().map(|value| value.get_name()).collect();
        let choice =
            if values.is_empty() { String::new() } else { format!(" [{}]", values.join(", ")) };
        if !(help.is_empty() && choice.is_empty()) {
            entry(page, spelling(argument), format!("{help}{choice}").trim());
        }
    }
}

fn spelling(argument: &Arg) -> Vec<Inline> {
    let short = argument.get_short().map(|letter| bold(format!("-{letter}, ")));
    let name = argument.to_string();
    short
        .into_iter()
        .chain([if argument.is_positional() { italic(name) } else { bold(name) }])
        .collect()
}

fn entry(page: &mut Roff, term: Vec<Inline>, text: &str) {
    page.control("TP", []).text(term).text([roman(text)]);
}
