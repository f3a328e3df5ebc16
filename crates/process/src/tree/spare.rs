//! Programs that a stop leaves running, because others have come to rely on them.

use std::path::Path;

use wildmatch::WildMatch;

use super::{Process, table, with_descendants};

/// Whichever session first needs one of these starts it, and then everyone shares it.
pub const DEFAULT_SPARE: &[&str] = &[
    "ssh-agent",
    "gpg-agent",
    "keyboxd",
    "dirmngr",
    "ssh: *[mux]*",
    "tmux: server",
    // There the server keeps its client's name.
    #[cfg(target_os = "macos")]
    "tmux",
    "SCREEN *",
    "git credential-cache--daemon*",
    "git-credential-cache--daemon*",
    "java *GradleDaemon*",
    "java *KotlinCompileDaemon*",
    "bazel(*",
    "sccache",
    "watchman",
    "adb *fork-server*",
    "berth-desktop",
    "firefox",
    "firefox-bin",
    "firefox-esr",
    "chrome",
    "chromium",
    "msedge",
    "brave",
    // On macOS an app that `open` starts has the session's environment.
    "Google Chrome",
    "Chromium",
    "Microsoft Edge",
    "Brave Browser",
    // A browser that a test drives is the session's own, and so are its helpers.
    "!* *-headless*",
    "!* *-marionette*",
    "!* *--remote-debugging-*",
    "!* *--type=*",
    "!* *-contentproc*",
];

/// A pattern matches a process's name or its whole command line, in which the program stands
/// without its folder. `*` stands for any text, and a leading `!` excludes.
#[derive(Default)]
pub struct Spare {
    included: Vec<WildMatch>,
    excluded: Vec<WildMatch>,
}

impl Spare {
    pub fn new(patterns: &[impl AsRef<str>]) -> Self {
        let mut spare = Self::default();
        for pattern in patterns.iter().map(AsRef::as_ref) {
            match pattern.strip_prefix('!') {
                Some(excluded) => spare.excluded.push(WildMatch::new(excluded)),
                None => spare.included.push(WildMatch::new(pattern)),
            }
        }
        spare
    }

    /// The built-in patterns, and then the user's.
    pub fn with_defaults(own: &[String]) -> Self {
        Self::new(&Vec::from_iter(
            DEFAULT_SPARE.iter().copied().chain(own.iter().map(String::as_str)),
        ))
    }

    /// The spared processes with their descendants, and the rest.
    pub(super) fn partition(
        &self,
        processes: Vec<Process>,
        program: Option<u32>,
    ) -> (Vec<Process>, Vec<Process>) {
        with_descendants(processes, |process| {
            let may_match =
                !self.included.is_empty() && !process.zombie && Some(process.pid) != program;
            may_match && self.matches(&process.name, &table::arguments(process.pid))
        })
    }

    pub fn covers(&self, pid: u32, name: &str) -> bool {
        self.matches(name, &table::arguments(pid))
    }

    fn matches(&self, name: &str, arguments: &[String]) -> bool {
        let (name, line) = (without_exe(name), command_line(arguments));
        let any =
            |patterns: &[WildMatch]| patterns.iter().any(|p| p.matches(name) || p.matches(&line));
        any(&self.included) && !any(&self.excluded)
    }
}

fn command_line(arguments: &[String]) -> String {
    let Some((program, rest)) = arguments.split_first() else { return String::new() };
    // A program that rewrites its title, as ssh does, leaves text here that is not a path.
    let file_name = Path::new(program).file_name().filter(|_| Path::new(program).is_absolute());
    let program = without_exe(file_name.and_then(|name| name.to_str()).unwrap_or(program));
    rest.iter().fold(program.to_owned(), |line, argument| line + " " + argument)
}

fn without_exe(name: &str) -> &str {
    name.strip_suffix(".exe").unwrap_or(name)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn is_spared(name: &str, arguments: &[&str]) -> bool {
        let arguments: Vec<String> = arguments.iter().map(|&argument| argument.into()).collect();
        Spare::new(DEFAULT_SPARE).matches(name, &arguments)
    }

    #[test]
    fn shared_programs_are_spared_and_their_lookalikes_are_not() {
        assert!(is_spared("ssh", &["ssh: /run/user/1/control [mux]"]));
        assert!(is_spared("java", &["/opt/jdk/bin/java", "-Xmx2g", "org.gradle.GradleDaemon"]));
        assert!(is_spared("chrome", &["/opt/chrome/chrome", "https://example.com"]));
        assert!(!is_spared("ssh", &["ssh", "host"]));
        assert!(!is_spared("chrome", &["/opt/chrome/chrome", "--headless=new"]));
        assert!(!is_spared("claude", &["claude", "why does java start a GradleDaemon"]));
    }
}
