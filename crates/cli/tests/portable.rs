//! Sessions and tasks on every system. The other tests of the command need a Unix shell, so on
//! Windows these stand alone. The program in each session is this executable, as `stand_in`.

#![cfg(test)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use serde_json::{Value, json};

/// Against hangs only.
const DEADLINE: Duration = Duration::from_secs(90);
const AS_STAND_IN: [&str; 5] = ["--ignored", "--exact", "--nocapture", "--", "stand_in"];
/// Where the stand-in reports, which needs no terminal.
const ADDRESS: &str = "STAND_IN_ADDRESS";
const AWKWARD: [&str; 5] = ["", r#"say "a & b" | c > d"#, r#"!OS! ^ \" é"#, r"end \", "k=v"];

/// Tells its arguments, and then does as it is told.
#[test]
#[ignore = "the other tests run it in their sessions"]
fn stand_in() {
    let Ok(address) = env::var(ADDRESS) else { return };
    let mut test = TcpStream::connect(address).unwrap();
    let arguments: Vec<String> = env::args().skip(1 + AS_STAND_IN.len()).collect();
    writeln!(test, "{}", json!(arguments)).unwrap();
    for order in BufReader::new(test).lines().map_while(Result::ok) {
        match &*order {
            "start a child" => drop(Command::new(this()).args(AS_STAND_IN).spawn()),
            "echo a line" => {
                let typed = std::io::stdin().lines().next().unwrap().unwrap();
                println!("\nread <{typed}> at {:?}", crossterm::terminal::size().unwrap());
            }
            code => std::process::exit(code.parse().unwrap()),
        }
    }
}

fn this() -> String {
    env::current_exe().unwrap().to_str().unwrap().to_owned()
}

struct StandIn {
    arguments: Vec<String>,
    line: BufReader<TcpStream>,
}

impl StandIn {
    fn tell(&mut self, order: &str) {
        writeln!(self.line.get_mut(), "{order}").unwrap();
    }

    fn assert_gone(mut self) {
        let ending = self.line.read(&mut [0]).map_err(|cause| cause.kind());
        assert!(matches!(ending, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{ending:?}");
    }
}

/// A Berth of its own, which is shut down when this is dropped.
struct Berth {
    folder: tempfile::TempDir,
    listener: TcpListener,
}

impl Berth {
    fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("a b&é").tempdir().unwrap();
        fs::write(folder.path().join("gitconfig"), "[user]\nname = T\nemail = t@example.com")
            .unwrap();
        Self { folder, listener: TcpListener::bind("127.0.0.1:0").unwrap() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn run(&self, program: &str, args: &[&str], input: &str) -> Result<String, String> {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.path("")).env("BERTH_HOME", self.path("state"));
        command.env("HOME", self.path("")).env("GIT_CONFIG_GLOBAL", self.path("gitconfig"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.env("GIT_CONFIG_NOSYSTEM", "1").spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = in_time(|| child.wait_with_output().unwrap());
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    fn ask(&self, args: &[&str], input: &str) -> Result<String, String> {
        self.run(env!("CARGO_BIN_EXE_berth"), args, input)
    }

    fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ask(&[&["--json"], args].concat(), "").unwrap()).unwrap()
    }

    /// `program` must lead to this executable. Returns the session's id.
    fn start(&self, program: &str, arguments: &[&str]) -> Result<String, String> {
        let address = format!("{ADDRESS}={}", self.listener.local_addr().unwrap());
        let run = ["run", "--detach", "--env", &address, "--", program];
        Ok(self.ask(&[&run[..], &AS_STAND_IN, arguments].concat(), "")?.trim().to_owned())
    }

    fn next_stand_in(&self) -> StandIn {
        let listener = self.listener.try_clone().unwrap();
        let (stream, _) = in_time(move || listener.accept().unwrap());
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        let (mut line, mut said) = (BufReader::new(stream), String::new());
        line.read_line(&mut said).unwrap();
        StandIn { arguments: serde_json::from_str(&said).unwrap(), line }
    }

    /// Of a repository that has these files.
    fn task(&self, files: &[(&str, &str)]) -> (String, PathBuf) {
        for (name, contents) in files {
            let file = self.path("repo").join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, contents).unwrap();
        }
        for step in ["init", "add .", "commit -m first"] {
            let git = format!("-C repo -c core.longpaths=true {step}");
            self.run("git", &git.split(' ').collect::<Vec<_>>(), "").unwrap();
        }
        self.json(&["script", "approve", "--repo", "repo"]);
        let made = self.json(&[
            "task",
            "new",
            "--repo",
            "repo",
            "--name",
            "com1",
            "--",
            &this(),
            "--list",
        ]);
        (made["id"].as_str().unwrap().to_owned(), made["worktree"].as_str().unwrap().into())
    }
}

impl Drop for Berth {
    fn drop(&mut self) {
        let ended = self.ask(&["shutdown"], "");
        assert!(ended.is_ok() || std::thread::panicking(), "{ended:?}");
    }
}

fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(work()).is_ok());
    receiver.recv_timeout(DEADLINE).expect("it finishes before the deadline")
}

#[test]
fn a_terminal_carries_keys_its_size_and_a_programs_last_words() {
    let berth = Berth::new();
    let session = berth.start(&this(), &[]).unwrap();
    let mut program = berth.next_stand_in();
    berth.ask(&["resize", &session, "91", "17"], "").unwrap();
    berth.ask(&["send", &session], "größe\r").unwrap();
    program.tell("echo a line\n0");
    berth.json(&["wait", &session]);
    let screen = berth.ask(&["capture", &session], "").unwrap();
    assert!(screen.contains("read <größe> at (91, 17)"), "{screen}");
}

#[test]
fn a_program_gets_its_arguments_whole_and_its_exit_code_is_kept() {
    let (berth, arguments) = (Berth::new(), [&AWKWARD[..], &["%OS%", "two\nlines"]].concat());
    let session = berth.start(&this(), &arguments).unwrap();
    let mut program = berth.next_stand_in();
    assert_eq!(program.arguments, arguments);
    program.tell("7");
    assert_eq!(berth.json(&["wait", &session])["exit_code"], 7);
}

#[test]
fn a_stop_ends_a_child_whose_parent_has_gone() {
    let berth = Berth::new();
    let session = berth.start(&this(), &[]).unwrap();
    let mut program = berth.next_stand_in();
    program.tell("start a child");
    let mut child = berth.next_stand_in();
    child.tell("start a child\n0");
    let orphan = berth.next_stand_in();
    child.assert_gone();
    assert_eq!(berth.json(&["stop", &session])["survivors"], json!([]));
    program.assert_gone();
    orphan.assert_gone();
}

#[test]
fn a_task_with_a_long_path_is_closed_and_comes_back_with_its_work() {
    let (berth, deep) = (Berth::new(), format!("{}file", "a long name/".repeat(22)));
    let (task, worktree) = berth.task(&[(&deep, "deep"), ("changed", "old")]);
    fs::write(worktree.join("changed"), "new").unwrap();
    assert_eq!(berth.json(&["task", "diff", &task])["files"][0]["path"], "changed");
    berth.json(&["task", "close", &task]);
    assert!(!worktree.exists());
    berth.json(&["task", "restore", &task]);
    assert_eq!([read(&worktree, &deep), read(&worktree, "changed")], ["deep", "new"]);
}

#[test]
fn a_script_is_run_by_sh_and_stops_at_its_first_failure() {
    let berth = Berth::new();
    let scripts =
        "[scripts]\ncheck = '''\nprintf %s 'a\\\\b \"*\"' | cat > said\nfalse\nrm said\n'''";
    let (task, worktree) = berth.task(&[(".berth/config.toml", scripts)]);
    let session = berth.json(&["script", "run", &task, "check"]);
    assert_eq!(berth.json(&["wait", session["id"].as_str().unwrap()])["exit_code"], 1);
    assert_eq!(read(&worktree, "said"), r#"a\\b "*""#);
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[cfg(windows)]
mod windows {
    use super::*;

    #[test]
    fn npms_shim_passes_on_any_text() {
        let (berth, arguments) = (Berth::new(), [&AWKWARD[..], &["%OS%", "two\nlines"]].concat());
        fs::copy(this(), berth.path("node.exe")).unwrap();
        let shim = include_str!("../../process/src/batch/npm.cmd");
        // The stand-in takes no script.
        let shim = shim.replace(r#""%dp0%\node_modules\agent\bin\agent.js""#, "");
        fs::write(berth.path("agent.cmd"), shim).unwrap();
        berth.start(r".\agent", &arguments).unwrap();
        assert_eq!(berth.next_stand_in().arguments, arguments);
    }

    fn with_batch_file() -> Berth {
        let berth = Berth::new();
        fs::copy(this(), berth.path("agent.exe")).unwrap();
        fs::write(berth.path("mine.cmd"), "@set MODE=mine\r\n@agent.exe %*\r\n").unwrap();
        berth
    }

    #[test]
    fn cmd_expands_no_variable_in_an_argument() {
        let berth = with_batch_file();
        berth.start(r".\mine", &["%OS%"]).unwrap();
        assert_eq!(berth.next_stand_in().arguments, ["%OS%"]);
    }

    #[test]
    fn any_other_batch_file_passes_on_any_one_line() {
        let berth = with_batch_file();
        let refusal = berth.start(r".\mine", &["two\nlines"]).unwrap_err();
        assert!(refusal.contains("cannot be given a line break"), "{refusal}");
        berth.start(r".\mine", &AWKWARD).unwrap();
        assert_eq!(berth.next_stand_in().arguments, AWKWARD);
    }

    #[test]
    fn closing_a_task_deletes_nothing_through_a_junction() {
        let berth = Berth::new();
        let (task, worktree) = berth.task(&[(".gitignore", "node_modules"), ("lib/kept", "kept")]);
        fs::create_dir(worktree.join("node_modules")).unwrap();
        let (link, target) = (worktree.join(r"node_modules\lib"), berth.path(r"repo\lib"));
        let (link, target) = (link.to_str().unwrap(), target.to_str().unwrap());
        berth.run("cmd", &["/c", "mklink", "/j", link, target], "").unwrap();
        assert_eq!(berth.json(&["task", "close", &task])["dropped"], json!(["node_modules"]));
        assert_eq!(read(&berth.path("repo"), "lib/kept"), "kept");
    }
}
