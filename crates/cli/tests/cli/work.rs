//! Tasks whose files a test edits by hand, and the API as the window uses it.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use berth_client::Client;
use berth_protocol::api::{Event, GetTask, Task};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio::sync::Notify;

use crate::harness::*;

pub struct Work<'a> {
    pub berth: &'a Berth,
    pub id: String,
    pub session: String,
    pub folder: PathBuf,
}

impl Berth {
    /// With the repository `repo`, whose file `a` has the lines 1 to 20.
    pub fn with_repository() -> Self {
        let berth = Self::new();
        berth.numbered_repository("");
        berth
    }

    pub fn numbered_repository(&self, init_options: &str) {
        self.sh(&format!(
            "git init -q -b main {init_options} repo; cd repo; printf '.env\\nnode_modules\\ntarget\\n' > .gitignore; seq 20 > a; git add .; git commit -qm first"
        ));
    }

    pub fn work(&self, name: &str) -> Work<'_> {
        self.work_with(&["--name", name, "--", "true"])
    }

    pub fn work_with(&self, options: &[&str]) -> Work<'_> {
        let task = self.json(&[&["task", "new", "--repo", "repo"], options].concat());
        Work {
            berth: self,
            id: text(&task["id"]),
            session: text(&task["session"]),
            folder: text(&task["worktree"]).into(),
        }
    }

    /// Runs a script in the project's own folder.
    pub fn in_repo(&self, script: &str) -> String {
        self.sh(&format!("cd repo; {script}"))
    }

    pub fn approve_scripts(&self, table: &str) {
        self.write("repo/.berth/config.toml", &format!("[scripts]\n{table}"));
        self.in_repo("git add .berth; git commit -qm scripts");
        self.ok(&["script", "approve", "--repo", "repo"]);
    }

    /// Puts a `git` first on the `PATH` that runs this script before the real one.
    pub fn spy_on_git(&mut self, script: &str) {
        let real = self.sh("command -v git");
        let spy = self.script("spy/git", &format!("{script}\nexec {real} \"$@\""));
        let path = format!("{}:{}", spy.parent().unwrap().display(), self.sh("echo $PATH"));
        self.write(".profile", &format!("export PATH='{path}'"));
        self.set("PATH", &path);
    }

    /// One connection, which stays open.
    pub fn api(&self) -> Api {
        self.ok(&["status"]);
        let events = Arc::new(Mutex::new(Vec::new()));
        let stirred = Arc::new(Notify::new());
        let (heard, notifier) = (events.clone(), stirred.clone());
        let client = self.client().subscribed(move |event| {
            heard.lock().unwrap().push(event);
            notifier.notify_one();
        });
        Api {
            client,
            events,
            stirred,
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap(),
        }
    }
}

pub struct Api {
    client: Client,
    events: Arc<Mutex<Vec<Event>>>,
    stirred: Arc<Notify>,
    runtime: Runtime,
}

impl Api {
    pub fn attempt(&self, method: &str, params: Value) -> berth_protocol::Result<Value> {
        self.runtime.block_on(async {
            tokio::time::timeout(DEADLINE, self.client.call_by_name(method, params)).await.unwrap()
        })
    }

    #[track_caller]
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.attempt(method, params).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self, method: &str, params: Value) -> String {
        self.attempt(method, params).unwrap_err().to_string()
    }

    /// Asks at each of the core's events, until the answer is as wanted.
    pub fn until(&self, method: &str, params: Value, is_wanted: impl Fn(&Value) -> bool) {
        while !is_wanted(&self.call(method, params.clone())) {
            let stirred = async { tokio::time::timeout(DEADLINE, self.stirred.notified()).await };
            assert!(self.runtime.block_on(stirred).is_ok(), "still {}", self.call(method, params));
        }
    }

    /// How many have come since this was last asked.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub fn heard(&self, event: Event) -> usize {
        self.call("core.status", json!({}));
        self.events.lock().unwrap().drain(..).filter(|heard| *heard == event).count()
    }

    pub fn diff(&self, work: &Work, kind: &str) -> Value {
        self.call("diff.get", json!({ "task": work.id, "scope": { "kind": kind } }))
    }
}

impl Work<'_> {
    pub fn sh(&self, script: &str) -> String {
        self.berth.sh(&format!("cd '{}'; {script}", self.folder.display()))
    }

    /// Runs a script there as a turn, and gives that turn.
    pub fn turn(&self, script: &str) -> Value {
        self.sh(script);
        self.berth.json(&["turn", "mark", &self.id])
    }

    /// Such as `task close --keep`, with the task's id as its third word.
    pub fn words<'a>(&'a self, command: &'a str) -> Vec<&'a str> {
        let mut words: Vec<&str> = command.split(' ').collect();
        words.insert(2, &self.id);
        words
    }

    pub fn ok(&self, command: &str) -> String {
        self.berth.ok(&self.words(command))
    }

    pub fn json(&self, command: &str) -> Value {
        self.berth.json(&self.words(command))
    }

    /// What a command that fails says on standard error.
    pub fn failure(&self, command: &str) -> String {
        let output = finish(self.berth.spawn(&self.words(command)));
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn until(&self, is_wanted: impl Fn(&Task) -> bool) -> Task {
        self.berth.until(|| GetTask { task: self.id.clone() }, is_wanted)
    }

    pub fn files(&self) -> Files {
        files_in(&self.folder)
    }
}

/// The mode and the bytes of each file, or where a link leads.
pub type Files = BTreeMap<PathBuf, (u32, Vec<u8>)>;

pub fn files_in(folder: &Path) -> Files {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let (path, mode) = (entry.path(), entry.metadata().unwrap().permissions().mode());
        let bytes = match path.read_link() {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) => std::fs::read(path).unwrap(),
        };
        (path.strip_prefix(folder).unwrap().to_owned(), (mode, bytes))
    };
    entries.filter(|it| it.file_type().is_file() || it.file_type().is_symlink()).map(read).collect()
}

/// The `path` of each.
pub fn paths(files: &Value) -> Vec<&str> {
    files.as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap()).collect()
}

/// Has git delete at once every object that nothing leads to.
pub const COLLECT: &str =
    "git worktree prune; git reflog expire --expire=now --all; git gc -q --prune=now";
