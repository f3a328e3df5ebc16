//! Opening a file at a line in the user's editor. Never in the system's default program: that
//! would run a script that an agent had only named.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use berth_process::{LaunchError, blocking, detach, environment, find_program};
use berth_protocol::api::{EditorSettings, OpenFile, Session, StartSession, Task};
use berth_protocol::{Error, ErrorKind, Result, Variables};

use crate::agents::Context;
use crate::{Caller, Core, paths, sessions, settings};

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

/// What to open, and for whom.
struct Target {
    file: PathBuf,
    /// The line and the column.
    place: [Option<u32>; 2],
    task: Option<String>,
    folder: Option<PathBuf>,
}

pub async fn open(core: &Arc<Core>, caller: &Caller, request: OpenFile) -> Result<Option<Session>> {
    let OpenFile { session, name, line, column } = request;
    let session = sessions::find(core, &session).await?;
    let target = blocking(move || {
        let file = super::Folders::of(&session).find(&name).ok_or_else(|| {
            let message = format!("session {} has no file `{name}`", session.id);
            Error::new(ErrorKind::NotFound, message, "It may have been moved or deleted.")
        })?;
        let folder = Some(session.cwd).filter(|cwd| cwd.is_dir());
        Ok::<_, Error>(Target { file, place: [line, column], task: session.task, folder })
    });
    edit(core, &Context::new(core, caller).await?, target.await?).await
}

pub async fn open_in_task(
    core: &Arc<Core>,
    caller: &Caller,
    task: Task,
    file: PathBuf,
    line: Option<u32>,
) -> Result<Option<Session>> {
    let target =
        Target { file, place: [line, None], task: Some(task.id), folder: Some(task.worktree) };
    edit(core, &Context::new(core, caller).await?, target).await
}

/// Works while the file has a mistake in it, since that is when it is most wanted.
pub async fn open_settings(core: &Arc<Core>, caller: &Caller) -> Result<Option<Session>> {
    settings::create_if_missing(core).await?;
    let file = core.home.settings().to_owned();
    let target = Target { file, place: [None; 2], task: None, folder: None };
    edit(core, &Context::without_waiting(core, caller).await, target).await
}

async fn edit(core: &Arc<Core>, context: &Context, target: Target) -> Result<Option<Session>> {
    let Target { file, place, task, folder } = target;
    let (env, chosen) = (context.filtered(None).passed, context.settings.editor.clone());
    let folder = folder.unwrap_or_else(|| file.parent().unwrap_or(&file).to_owned());
    let (editor, env) = blocking(move || {
        (if chosen.command.is_empty() { usual_editor(&env) } else { Ok(chosen) }, env)
    })
    .await;
    let EditorSettings { command, in_terminal } = editor?;
    let command = filled_in(
        &if file.is_dir() { for_folder(command) } else { command },
        &paths::text(&file)?,
        place,
    );
    if !in_terminal {
        return launch_windowed(command, &folder, env).await.map(|()| None);
    }
    let start = StartSession { task, cwd: Some(folder), argv: Some(command), ..Default::default() };
    sessions::start_in(core, context, start).await.map(Some)
}

fn usual_editor(env: &Variables) -> Result<EditorSettings> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| environment::get(env, name));
    // As on a server, where `code` may be installed and could show nothing.
    let has_desktop = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|it| env.contains_key(*it));
    let usable = FAMILIES.iter().filter(|family| family.in_terminal || has_desktop);
    let known = usable.flat_map(|family| family.programs.split(' '));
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

/// A folder has no line, so what speaks of one is left out.
fn for_folder(mut command: Vec<String>) -> Vec<String> {
    command
        .retain(|word| !word.contains("{line}") && !["--goto", "--line"].contains(&word.as_str()));
    command
}

/// The file is a full path, so it is never taken for an option. No shell reads it.
fn filled_in(command: &[String], file: &str, place: [Option<u32>; 2]) -> Vec<String> {
    let [line, column] = place.map(|number| number.unwrap_or(1).max(1).to_string());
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
    #[cfg(target_os = "linux")]
    fn an_editor_with_a_window_is_picked_only_where_there_is_a_desktop() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["code", "vi"] {
            std::os::unix::fs::symlink("/bin/sh", folder.path().join(name)).unwrap();
        }
        let mut env = Variables::from([("PATH".into(), folder.path().display().to_string())]);
        assert_eq!(usual_editor(&env).unwrap().command[0], "vi");
        env.insert("DISPLAY".into(), ":0".into());
        assert_eq!(usual_editor(&env).unwrap().command[0], "code");
    }

    #[test]
    fn each_editor_is_given_the_line_as_it_expects() {
        for (named, expected, in_terminal) in [
            ("'/my apps/Code.exe' --wait", "/my apps/Code.exe --goto /a:7:1", false),
            ("subl -n -w", "subl -n /a:7:1", false),
            ("hx", "hx /a:7:1", true),
            ("emacs -nw", "emacs -nw +7 /a", true),
        ] {
            let editor = with_arguments(words(named));
            let command = filled_in(&editor.command, "/a", [Some(7), None]).join(" ");
            assert_eq!((&*command, editor.in_terminal), (expected, in_terminal));
        }
    }
}
