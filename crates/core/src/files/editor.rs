//! Opening a file at a line in the user's editor. Never in the system's default program: that
//! would run a script that an agent had only named.

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use berth_process::{LaunchError, blocking, detach, environment, find_program};
use berth_protocol::api::{EditorSettings, OpenFile, Session, StartSession};
use berth_protocol::{Error, ErrorKind, Result, Variables};

use crate::agents::Context;
use crate::{Caller, Core, paths, sessions};

const FILE: &str = "{file}";

struct Family {
    programs: &'static str,
    arguments: &'static str,
    in_terminal: bool,
}

/// In the order in which they are looked for.
const FAMILIES: [Family; 7] = [
    windowed("code cursor windsurf codium code-insiders", "--goto {file}:{line}:{column}"),
    windowed("zed zeditor subl", "{file}:{line}:{column}"),
    windowed("idea webstorm pycharm rustrover goland clion kate mate", "--line {line} {file}"),
    windowed("bbedit gedit gvim mvim", "+{line} {file}"),
    windowed("notepad", "{file}"),
    in_terminal("hx helix", "{file}:{line}:{column}"),
    USUAL,
];
/// How vi takes a line, as do most editors that `EDITOR` may name.
const USUAL: Family = in_terminal("nano nvim vim vi", "+{line} {file}");

const fn windowed(programs: &'static str, arguments: &'static str) -> Family {
    Family { programs, arguments, in_terminal: false }
}

const fn in_terminal(programs: &'static str, arguments: &'static str) -> Family {
    Family { programs, arguments, in_terminal: true }
}

pub async fn open(core: &Arc<Core>, caller: &Caller, request: OpenFile) -> Result<Option<Session>> {
    let session = sessions::find(core, &request.session).await?;
    let context = Context::new(core, caller).await?;
    let (env, chosen) = (context.filtered(None).passed, context.settings.editor);
    let (task, id) = (session.task.clone(), session.id.clone());
    let (editor, folder, env) = blocking(move || {
        let file = super::find_file(&session, &request.name).ok_or_else(|| {
            let message = format!("session {id} has no file `{}`", request.name);
            Error::new(ErrorKind::NotFound, message, "It may have been moved or deleted.")
        })?;
        let mut editor = if chosen.command.is_empty() { usual_editor(&env)? } else { chosen };
        editor.command = filled_in(&editor.command, &paths::text(&file)?, &request);
        let folder = Some(&*session.cwd).filter(|cwd| cwd.is_dir()).or(file.parent());
        Ok::<_, Error>((editor, folder.unwrap_or(&file).to_owned(), env))
    })
    .await?;
    if !editor.in_terminal {
        return launch_windowed(editor.command, &folder, env).await.map(|()| None);
    }
    let start =
        StartSession { task, cwd: Some(folder), argv: Some(editor.command), ..Default::default() };
    sessions::start(core, caller, start).await.map(Some)
}

fn usual_editor(env: &Variables) -> Result<EditorSettings> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| environment::get(env, name));
    let known = FAMILIES.iter().flat_map(|family| family.programs.split(' '));
    let is_installed = |program: &str| find_program(program, env, Path::new("/")).is_ok();
    let split = |command: &str| match is_installed(command) {
        true => vec![command.to_owned()],
        false => words(command),
    };
    let mut commands = named.chain(known).map(split);
    let found = commands.find(|words| words.first().is_some_and(|program| is_installed(program)));
    found.map(with_arguments).ok_or_else(|| {
        let remedy = "Set `editor.command` in the settings, or EDITOR in your shell's profile.";
        Error::new(ErrorKind::NotFound, "no editor was found", remedy)
    })
}

/// Quotes keep a word together. A backslash is an ordinary character, as in Windows' paths.
fn words(command: &str) -> Vec<String> {
    let mut quote = None;
    let is_gap = |character: char| {
        if matches!(character, '"' | '\'') && quote.is_none_or(|open| open == character) {
            quote = quote.xor(Some(character));
        }
        quote.is_none() && character.is_whitespace()
    };
    let words = command.split(is_gap).filter(|word| !word.is_empty());
    words.map(|word| word.trim_matches(['"', '\'']).to_owned()).collect()
}

fn with_arguments(mut command: Vec<String>) -> EditorSettings {
    let program = command.first().and_then(|program| Path::new(program).file_stem()?.to_str());
    let has_it = |family: &&Family| {
        family
            .programs
            .split(' ')
            .any(|known| program.is_some_and(|name| name.eq_ignore_ascii_case(known)))
    };
    let family = FAMILIES.iter().find(has_it).unwrap_or(&USUAL);
    // `EDITOR` is written for git, which must know when the file has been closed.
    command.retain(|word| family.in_terminal || !["-w", "--wait"].contains(&word.as_str()));
    command.extend(family.arguments.split(' ').map(str::to_owned));
    EditorSettings { command, in_terminal: family.in_terminal }
}

/// The file is a full path, so it is never taken for an option. No shell reads it.
fn filled_in(command: &[String], file: &str, at: &OpenFile) -> Vec<String> {
    let [line, column] = [at.line, at.column].map(|number| number.unwrap_or(1).max(1).to_string());
    let fill =
        |word: &str| word.replace("{line}", &line).replace("{column}", &column).replace(FILE, file);
    let implied = command.iter().all(|word| !word.contains(FILE)).then_some(FILE);
    command.iter().map(String::as_str).chain(implied).map(fill).collect()
}

async fn launch_windowed(command: Vec<String>, folder: &Path, env: Variables) -> Result<()> {
    let (folder, name) = (folder.to_owned(), command.first().cloned().unwrap_or_default());
    blocking(move || {
        let program = find_program(&name, &env, &folder)?;
        let mut launch = tokio::process::Command::new(&program);
        launch.args(command.iter().skip(1)).current_dir(folder).env_clear().envs(env);
        launch.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        detach::spawn(&mut launch).map(drop).map_err(|cause| LaunchError::Spawn { program, cause })
    })
    .await
    .map_err(Error::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_given_the_line_as_it_expects() {
        let at = OpenFile { session: "s".into(), name: "a".into(), line: Some(7), column: None };
        for (named, expected, in_terminal) in [
            ("'/my apps/Code.exe' --wait", "/my apps/Code.exe --goto /a:7:1", false),
            ("subl -n -w", "subl -n /a:7:1", false),
            ("hx", "hx /a:7:1", true),
            ("emacs -nw", "emacs -nw +7 /a", true),
        ] {
            let editor = with_arguments(words(named));
            let command = filled_in(&editor.command, "/a", &at).join(" ");
            assert_eq!((&*command, editor.in_terminal), (expected, in_terminal));
        }
    }
}
