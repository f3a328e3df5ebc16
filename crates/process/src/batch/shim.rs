//! The batch files that npm, pnpm and Yarn write to start a package's program.

/// Lines that change nothing for the program, in lower case.
#[rustfmt::skip]
const IDLE_LINES: [&str; 14] = [
    "", "echo off", "goto start", ":find_dp0", "set dp0=%~dp0", "exit /b", ":start", "setlocal",
    "call :find_dp0", "if not defined node_path (", ") else (", ")", "endlocal",
    "exit /b %errorlevel%",
];
const IDLE_STARTS: [&str; 2] = ["set pathext=", "if exist \""];
/// npm's way round the question "Terminate batch job?".
const PREAMBLE: &str = "endlocal & goto #_undefined_# 2>nul || title %comspec% & ";
/// Follows it in the shims of later versions.
const WITHOUT_JS: &str = "set pathext=%pathext:;.js;=;% & ";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Shim {
    /// Each a program and its first arguments. The first whose program exists is the one to run.
    pub commands: Vec<Vec<String>>,
    /// Goes in front of `NODE_PATH`.
    pub node_path: Option<String>,
}

impl Shim {
    /// `None` if the file does anything else, as one that somebody has written or edited may.
    pub fn read(text: &str, folder: &str) -> Option<Self> {
        let (mut shim, mut interpreters) = (Self::default(), Vec::new());
        for line in text.lines().map(|line| line.trim().trim_start_matches('@')) {
            if let Some(value) = after(line, "set \"_prog=") {
                interpreters.push(value.strip_suffix('"')?);
            } else if let Some(value) = after(line, "set \"node_path=") {
                let value = value.strip_suffix('"')?;
                shim.node_path = Some(expanded(value.trim_end_matches(";%NODE_PATH%"), folder)?);
            } else if let Some(command) = line.strip_suffix(" %*") {
                let command = after(command, PREAMBLE).unwrap_or(command);
                let command = after(command, WITHOUT_JS).unwrap_or(command);
                for command in with_each(command, &interpreters) {
                    shim.commands.push(words(&command, folder)?);
                }
            } else if !is_idle(line) {
                return None;
            }
        }
        Some(shim)
    }
}

/// Whatever the case of its start.
fn after<'a>(line: &'a str, start: &str) -> Option<&'a str> {
    let (head, rest) = line.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}

fn is_idle(line: &str) -> bool {
    let is_so = |start: &&str| after(line, start).is_some_and(|rest| rest.ends_with(['%', '(']));
    IDLE_LINES.contains(&&*line.to_ascii_lowercase()) || IDLE_STARTS.iter().any(is_so)
}

fn with_each(command: &str, interpreters: &[&str]) -> Vec<String> {
    match interpreters {
        [] => vec![command.to_owned()],
        named => named.iter().map(|program| command.replace("%_prog%", program)).collect(),
    }
}

/// `None` if it names any variable but the shim's own folder.
fn expanded(text: &str, folder: &str) -> Option<String> {
    let inside = text.strip_prefix("%dp0%").or(text.strip_prefix("%~dp0"));
    match inside.map(|rest| rest.trim_start_matches('\\')) {
        Some(rest) => (!rest.contains('%')).then(|| format!(r"{folder}\{rest}")),
        None => (!text.contains('%')).then(|| text.to_owned()),
    }
}

/// `None` unless it is one plain command, with quotes only around whole words.
fn words(command: &str, folder: &str) -> Option<Vec<String>> {
    let (mut words, mut rest) = (Vec::new(), command.trim());
    while !rest.is_empty() {
        let (word, later) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once("\" ").or(quoted.strip_suffix('"').zip(Some("")))?,
            None => Some(rest.split_once(' ').unwrap_or((rest, "")))
                .filter(|(word, _)| !word.contains(['&', '|', '<', '>', '^']))?,
        };
        words.push(expanded(word, folder).filter(|word| !word.contains('"'))?);
        rest = later.trim_start();
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NPM: &str = include_str!("npm.cmd");
    const PNPM: &str = include_str!("pnpm.cmd");

    fn commands(text: &str) -> Option<Vec<String>> {
        let shim = Shim::read(text, r"C:\100% a&b")?;
        Some(shim.commands.iter().map(|words| words.join("|")).collect())
    }

    #[test]
    fn a_shim_gives_its_script_to_the_node_beside_it_or_else_to_any() {
        let script = r"C:\100% a&b\node_modules\agent\bin\agent.js";
        let expected = vec![format!(r"C:\100% a&b\node.exe|{script}"), format!("node|{script}")];
        assert_eq!(commands(NPM).unwrap(), expected);
        let later = NPM.replace("%COMSPEC% & ", "%COMSPEC% & set PATHEXT=%PATHEXT:;.JS;=;% & ");
        assert_eq!(commands(&later).unwrap(), expected);
        assert_eq!(commands(PNPM).unwrap(), expected);
        assert_eq!(Shim::read(PNPM, "").unwrap().node_path.unwrap(), r"C:\store\node_modules");
        assert_eq!(commands("@\"%~dp0\\..\\a.cmd\"   %*\r\n").unwrap(), [r"C:\100% a&b\..\a.cmd"]);
    }

    #[test]
    fn a_file_that_does_more_is_no_shim() {
        assert_eq!(commands(&format!("set MODE=work\r\n{NPM}")), None);
        for line in ["a.exe %MODE% %*", "cd x & a.exe %*", "a.exe --x=\"1 2\" %*", "a.exe %* >log"]
        {
            assert_eq!(commands(line), None, "{line}");
        }
    }
}
