use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use berth_client::{Client, Local};
use berth_process::tree;
use berth_protocol::Home;
use berth_protocol::api::Method;
use berth_protocol::frame::Frame;
use berth_protocol::host::{View, Viewer};
use rustix::process::{Pid, Signal};
use serde_json::Value;
use tempfile::TempDir;

/// Against hangs only.
pub const DEADLINE: Duration = Duration::from_secs(90);
pub const BERTH: &str = env!("CARGO_BIN_EXE_berth");
const BARE_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// The scripts here are written for GNU's tools. Unlike Apple's, those also show their environment.
const HOMEBREW_FOLDERS: [&str; 4] =
    ["opt/coreutils/libexec/gnubin", "opt/gnu-sed/libexec/gnubin", "bin", "opt/util-linux/bin"];

fn tools_path() -> String {
    if !cfg!(target_os = "macos") {
        return BARE_PATH.to_owned();
    }
    let prefix = if cfg!(target_arch = "aarch64") { "/opt/homebrew" } else { "/usr/local" };
    let folders = HOMEBREW_FOLDERS.map(|folder| format!("{prefix}/{folder}"));
    assert!(
        folders.iter().all(|folder| Path::new(folder).is_dir()),
        "run `brew install bash coreutils fish git-lfs gnu-sed util-linux`"
    );
    format!("{}:{BARE_PATH}", folders.join(":"))
}

/// One user with a Berth of their own, which is shut down when this is dropped.
pub struct Berth {
    pub user: PathBuf,
    pub home: PathBuf,
    pub env: Vec<(String, String)>,
    _root: TempDir,
}

impl Berth {
    pub fn new() -> Self {
        Self::with_home("berth")
    }

    pub fn with_home(folder: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let user = root.path().canonicalize().unwrap();
        let home = user.join(folder);
        let path = tools_path();
        let env = [
            ("HOME", user.to_str().unwrap()),
            ("BERTH_HOME", home.to_str().unwrap()),
            ("PATH", path.as_str()),
            ("SHELL", "/bin/sh"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_AUTHOR_NAME", "Test"),
            ("GIT_COMMITTER_NAME", "Test"),
            ("EMAIL", "test@example.com"),
        ];
        let env = env.map(|(name, value)| (name.to_owned(), value.to_owned())).to_vec();
        Self { user, home, env, _root: root }
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.env.push((name.to_owned(), value.to_owned()));
    }

    pub fn program(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.user).env_clear().envs(self.env.clone());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.program(BERTH, args)
    }

    pub fn spawn(&self, args: &[&str]) -> Child {
        self.command(args).spawn().unwrap()
    }

    pub fn ok(&self, args: &[&str]) -> String {
        succeeded(finish(self.spawn(args)))
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[&["--json"], args].concat())).unwrap()
    }

    /// The error that a command must fail with.
    pub fn refusal(&self, args: &[&str]) -> String {
        refused(finish(self.spawn(args)))
    }

    pub fn send(&self, session: &str, input: impl Into<Vec<u8>>) -> Output {
        let mut child = self.command(&["send", session]).stdin(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
        // A sender that is refused stops reading.
        std::thread::spawn(move || stdin.write_all(&input).is_ok());
        finish(child)
    }

    /// Starts a shell script in a session.
    pub fn start(&self, script: &str) -> Started {
        self.start_with(&[], script)
    }

    pub fn start_with(&self, options: &[&str], script: &str) -> Started {
        let session =
            self.json(&[&["run", "--detach"], options, &["--", "sh", "-c", script]].concat());
        let pid = |field: &str| session[field].as_u64().unwrap_or(0) as u32;
        Started { id: text(&session["id"]), pid: pid("pid"), host_pid: pid("host_pid") }
    }

    /// Everything that a session printed, once it has ended.
    pub fn final_output(&self, session: &str) -> String {
        self.ok(&["wait", session]);
        self.ok(&["capture", session, "--scrollback"])
    }

    pub fn transport(&self) -> Local {
        let transport = Local::new(Home::at(self.home.clone()));
        berth_client::Transport::allow_starting_core(&transport, false);
        transport
    }

    /// For a core that is running, within one `block_on`.
    pub fn client(&self) -> Client {
        Client::new(Arc::new(self.transport())).with_environment(self.env.iter().cloned().collect())
    }

    /// Asks at each of the core's events, until the answer is as wanted.
    pub fn until<M: Method>(
        &self,
        ask: impl Fn() -> M,
        is_wanted: impl Fn(&M::Reply) -> bool,
    ) -> M::Reply {
        let changed = Arc::new(tokio::sync::Notify::new());
        let notifier = changed.clone();
        let client = self.client().subscribed(move |_| notifier.notify_one());
        block_on(async {
            loop {
                let reply = client.call(ask()).await.unwrap();
                if is_wanted(&reply) {
                    return reply;
                }
                let waited = tokio::time::timeout(DEADLINE, changed.notified()).await;
                assert!(waited.is_ok(), "still {}", serde_json::to_string(&reply).unwrap());
            }
        })
    }

    /// Watches the session's host until it has shown this text. A live session needs no core.
    pub fn see(&self, session: &str, wanted: &str) {
        self.see_times(session, wanted, 1);
    }

    /// Within one line, since a snapshot may put a cursor move in place of a line break.
    pub fn see_times(&self, session: &str, wanted: &str, times: usize) {
        let is_in = |shown: &[u8]| String::from_utf8_lossy(shown).matches(wanted).count() >= times;
        let transport = self.transport();
        let mut shown = Vec::new();
        let watch = async {
            let mut output = berth_client::Output::follow(&transport, session, Viewer::Relay).await;
            while !is_in(&shown) {
                match output.next().await.unwrap() {
                    Frame::Bytes(bytes) => shown.extend(bytes),
                    Frame::Message(View::Ended) => break,
                    Frame::Message(_) => {}
                }
            }
        };
        let in_time = block_on(async { tokio::time::timeout(DEADLINE, watch).await.is_ok() });
        let text = String::from_utf8_lossy(&shown);
        assert!(in_time && is_in(&shown), "never saw {wanted:?} in {text:?}");
    }

    pub fn sh(&self, script: &str) -> String {
        succeeded(finish(self.program("sh", &["-ec", script]).spawn().unwrap())).trim().to_owned()
    }

    /// A repository with one commit, in a folder of this name.
    pub fn repository(&self, name: &str) -> String {
        self.sh(&format!(
            "git init -q -b main '{name}'; cd '{name}'; echo .env > .gitignore; git add .; git commit -qm first; pwd"
        ))
    }

    /// An executable shell script under the user's home.
    pub fn script(&self, path: &str, body: &str) -> PathBuf {
        let path = self.write(path, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: &str) -> PathBuf {
        let path = self.user.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // By another process, or a sibling test's fork could hold a script open while it is run.
        let written = self
            .program("sh", &["-c", "printf %s \"$1\" > \"$0\""])
            .arg(&path)
            .arg(contents)
            .spawn();
        succeeded(finish(written.unwrap()));
        path
    }

    pub fn configure(&self, settings: &str) {
        self.write(self.home.join("config.toml"), settings);
    }

    pub fn status_pid(&self, field: &str) -> u32 {
        self.json(&["status"])[field].as_u64().unwrap() as u32
    }

    /// Leaves nothing that could start it again.
    pub fn kill_core_and_supervisor(&self) {
        for pid in [self.status_pid("supervisor_pid"), self.status_pid("core_pid")] {
            kill(pid);
        }
    }

    pub fn rows(&self, table: &str) -> u32 {
        self.db().query_one(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }
}

impl Drop for Berth {
    fn drop(&mut self) {
        let output = finish(self.spawn(&["shutdown"]));
        assert!(output.status.success() || std::thread::panicking(), "{output:?}");
    }
}

pub struct Started {
    pub id: String,
    pub pid: u32,
    pub host_pid: u32,
}

pub fn within_deadline<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()).is_ok());
    receiver.recv_timeout(DEADLINE).expect("it finishes before the deadline")
}

pub fn finish(child: Child) -> Output {
    within_deadline(|| child.wait_with_output().unwrap())
}

pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn refused(output: Output) -> String {
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]), "{output:?}");
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.lines().count() >= 2, "a cause and a remedy: {error}");
    error
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string")).to_owned()
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
}

pub fn signal(pid: u32, signal: Signal) {
    rustix::process::kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

pub fn kill(pid: u32) {
    signal(pid, Signal::KILL);
    wait_until_gone(pid);
}

pub fn wait_until_gone(pid: u32) {
    assert!(block_on(tree::wait_until_gone(pid, DEADLINE)), "process {pid} is still running");
}

/// The pids in a file that a script has written, one a line.
pub fn pids_in(path: PathBuf) -> Vec<u32> {
    fs::read_to_string(path).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

pub fn type_without_core(berth: &Berth, session: &str, keys: &'static str) {
    let transport = berth.transport();
    let keys = futures_util::stream::iter([keys.into()]);
    block_on(berth_client::send_input(&transport, session, keys)).unwrap();
}
