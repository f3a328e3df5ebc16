//! A task's name, and the branch and folder that follow from it.

use std::path::{Path, PathBuf};

use berth_git::Repository;
use berth_protocol::{Error, ErrorKind, Result};

use crate::ids;

const NAME_WORDS: usize = 6;
const LEADING_WORDS: [&str; 16] = [
    "a", "an", "the", "and", "or", "to", "of", "in", "on", "for", "with", "from", "by", "at",
    "that", "so",
];
const NAME_CHARACTERS: usize = 48;
/// Keeps a worktree's path short, and a branch's name far below any file system's limit.
const SLUG_BYTES: usize = 60;

pub struct Name {
    text: String,
    /// The user gave it, so a clash is an error and not a reason to add a number.
    pub is_chosen: bool,
}

impl Name {
    pub fn new(chosen: Option<&str>, prompt: Option<&str>) -> Result<Self> {
        if let Some(chosen) = chosen {
            return Ok(Self { text: ids::checked_name(chosen)?, is_chosen: true });
        }
        let line = prompt.unwrap_or_default().lines().find(|line| !slug(line).is_empty());
        let words = line.unwrap_or("Task").split(|c: char| c.is_whitespace() || c.is_control());
        let text: String = opening(words.filter(|word| !word.is_empty()))
            .join(" ")
            .chars()
            .take(NAME_CHARACTERS)
            .collect();
        Ok(Self {
            text: text.trim_end_matches([' ', ',', '.', ':', ';']).to_owned(),
            is_chosen: false,
        })
    }

    /// For a task that has no name of its own and is to work on this.
    pub fn of_subject(subject: &str) -> Self {
        Self {
            text: subject.replace(char::is_control, " ").chars().take(NAME_CHARACTERS).collect(),
            is_chosen: false,
        }
    }

    /// Attempts count from 1, which adds nothing.
    pub fn text(&self, attempt: usize) -> String {
        if attempt == 1 || self.is_chosen {
            self.text.clone()
        } else {
            format!("{} {attempt}", self.text)
        }
    }

    fn slug(&self, attempt: usize) -> String {
        let slug = Some(slug(&self.text))
            .filter(|slug| !slug.is_empty())
            .unwrap_or_else(|| "task".to_owned());
        if attempt == 1 && !names_a_device(&slug) { slug } else { format!("{slug}-{attempt}") }
    }
}

/// A sentence that is cut short does not end on a word that leads nowhere.
fn opening<'a>(mut words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut first = Vec::from_iter(words.by_ref().take(NAME_WORDS));
    let is_cut = words.next().is_some();
    while is_cut && first.len() > 1 && first.pop_if(|word| LEADING_WORDS.contains(word)).is_some() {
    }
    first
}

/// Where one repository's new branches and worktrees go.
pub struct Places {
    pub folder: PathBuf,
    pub prefix: String,
    pub branches: Vec<String>,
}

impl Places {
    pub fn free_folder(&self, name: &Name, attempt: usize) -> Option<PathBuf> {
        Some(self.folder.join(name.slug(attempt))).filter(|path| path.symlink_metadata().is_err())
    }

    /// The folder and branch for this attempt, unless something already has either.
    pub fn free(&self, name: &Name, attempt: usize) -> Result<Option<(PathBuf, String)>> {
        let slug = name.slug(attempt);
        let (path, branch) = (self.folder.join(&slug), format!("{}{slug}", self.prefix));
        let refuse = |fault: String| {
            let message = format!("git cannot make the branch `{branch}`: {fault}");
            Err(Error::new(
                ErrorKind::Invalid,
                message,
                "Set another `tasks.branch_prefix` in config.toml.",
            ))
        };
        if !Repository::is_valid_branch_name(&branch) {
            return refuse("that is not a valid name".to_owned());
        }
        let is_below = |upper: &str, lower: &str| {
            lower.strip_prefix(upper).is_some_and(|rest| rest.starts_with('/'))
        };
        if let Some(upper) = self.branches.iter().find(|other| is_below(other, &branch)) {
            return refuse(format!("the branch `{upper}` is in its way"));
        }
        // Case is ignored, as the file systems of macOS and Windows ignore it in refs.
        let clashes = |other: &String| {
            other.to_lowercase() == branch.to_lowercase() || is_below(&branch, other)
        };
        let is_taken = self.branches.iter().any(clashes) || path.symlink_metadata().is_ok();
        Ok((!is_taken).then_some((path, branch)))
    }
}

/// The folder that holds a project's worktrees, under `root`.
pub fn project_folder(root: &Path, project: &Path) -> PathBuf {
    let name = project.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let slug = Name { text: name, is_chosen: true }.slug(1);
    // Where the root is the folder that holds the project, that name is the project's own.
    let is_project = root.join(&slug).as_os_str().eq_ignore_ascii_case(project);
    root.join(if is_project { slug + "-worktrees" } else { slug })
}

/// Letters and digits of any script, with dashes between: a name that git and shells both take.
fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let slug = words.collect::<Vec<_>>().join("-");
    slug[..slug.floor_char_boundary(SLUG_BYTES)].trim_end_matches('-').to_owned()
}

/// On Windows no folder or branch can have such a name.
fn names_a_device(slug: &str) -> bool {
    let number = slug.strip_prefix("com").or(slug.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&slug)
        || number
            .and_then(|it| it.parse().ok())
            .is_some_and(|it: char| "0123456789¹²³".contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_a_branch_that_git_takes() {
        for (name, expected) in [
            ("Fix login", "fix-login"),
            ("../a..b~^:?*[.lock", "a-b-lock"),
            ("--force", "force"),
            ("Größe 日本語", "größe-日本語"),
            ("🎉", "task"),
            ("NUL", "nul-1"),
            ("COM1", "com1-1"),
            ("lpt10", "lpt10"),
        ] {
            let slug = Name::new(Some(name), None).unwrap().slug(1);
            assert_eq!(slug, expected);
            assert!(Repository::is_valid_branch_name(&slug));
        }
    }

    #[test]
    fn a_prompt_names_its_task_by_its_first_words() {
        let name =
            Name::new(None, Some("\n---\nAdd rate limits to the API, with tests.\nMore")).unwrap();
        assert_eq!(name.text(1), "Add rate limits to the API");
        let of = |prompt| Name::new(None, Some(prompt)).unwrap().text(1);
        assert_eq!(of("Move the login form to the top"), "Move the login form");
        assert_eq!(of("Turn it on"), "Turn it on");
        assert_eq!(
            (name.text(2), name.slug(2)),
            ("Add rate limits to the API 2".into(), "add-rate-limits-to-the-api-2".into())
        );
    }
}
