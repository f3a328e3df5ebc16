//! Its tools, and what it may do with them.

use std::os::unix::fs::{PermissionsExt, symlink};

use berth_process::tree::is_running;
use serde_json::{Value, json};

use super::editor::{Desk, Editor};
use super::model::*;
use super::wire::*;
use crate::harness::*;

/// Returns what the model is told.
fn result_of(desk: &Desk, editor: &mut Editor, tool: &str, input: Value) -> String {
    desk.model.play([calls(tool, input)]);
    editor.completes("Go");
    desk.model.last().last_result().to_owned()
}

fn utf_16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_file_is_read_searched_and_edited_however_it_was_saved() {
    let desk = Desk::new(Anthropic, "");
    let mut editor = desk.open();
    let mut tool = |name, input| result_of(&desk, &mut editor, name, input);
    for (before, after) in [
        (&b"caf\xc3\xa9 cr\xc3\xa8me\nold"[..], &b"caf\xc3\xa9 cr\xc3\xa8me\nnew\nline"[..]),
        (
            b"\xef\xbb\xbfcaf\xc3\xa9 cr\xc3\xa8me\rold\r",
            b"\xef\xbb\xbfcaf\xc3\xa9 cr\xc3\xa8me\rnew\rline\r",
        ),
        (b"caf\xe9 cr\xe8me\r\nold\r\n", b"caf\xe9 cr\xe8me\r\nnew\r\nline\r\n"),
        (
            &utf_16("\u{feff}café crème\r\nold\r\n"),
            &utf_16("\u{feff}café crème\r\nnew\r\nline\r\n"),
        ),
    ] {
        desk.write("menu", before);
        std::fs::set_permissions(desk.folder.join("menu"), PermissionsExt::from_mode(0o750))
            .unwrap();
        assert_eq!(tool("read", json!({ "path": "menu", "limit": null })), "café crème\nold\n");
        assert_eq!(
            tool("search", json!({ "pattern": "^old$|é" })),
            "menu:1:café crème\nmenu:2:old\n"
        );
        assert_eq!(
            tool("edit", json!({ "path": "menu", "old": "crème\nold", "new": "crème\nnew\nline" })),
            "Changed."
        );
        assert_eq!(std::fs::read(desk.folder.join("menu")).unwrap(), after);
        assert_eq!(
            desk.folder.join("menu").metadata().unwrap().permissions().mode() & 0o777,
            0o750
        );
    }
}

#[test]
fn a_call_that_cannot_work_says_why_and_changes_nothing() {
    let desk = Desk::new(Anthropic, "");
    desk.write("twice", "a a");
    desk.write("binary", "a\0");
    desk.berth.sh("mkfifo work/pipe");
    let mut editor = desk.open();
    for (tool, input, expected) in [
        ("edit", json!({ "path": "twice", "old": "a", "new": "b" }), "2 times"),
        ("edit", json!({ "path": "twice", "old": "c", "new": "b" }), "is not in it"),
        ("edit", json!({ "path": "twice", "old": "", "new": "b", "all": true }), "is empty"),
        ("edit", json!({ "path": "twice", "old": "a a" }), "missing field `new`"),
        ("write", json!({ "path": "twice", "content": null }), "missing field `content`"),
        (
            "write",
            json!({ "path": "twice", "content": "b", "apend": true }),
            "unknown field `apend`",
        ),
        ("write", json!({ "path": "binary", "content": "b" }), "not text"),
        ("write", json!({ "path": "pipe", "content": "b" }), "no regular file"),
        ("read", json!({ "path": "pipe" }), "no regular file"),
        ("read", json!({ "path": "." }), "list it"),
        ("read", json!({ "path": "none" }), "No such file"),
        ("search", json!({ "pattern": "(" }), "unclosed group"),
        ("job", json!({ "id": 7 }), "never ran"),
        ("fly", json!({}), "no tool `fly`"),
    ] {
        assert_contains(&result_of(&desk, &mut editor, tool, input), expected);
        assert_eq!(editor.of_kind("tool_call_update").last().unwrap()["status"], "failed");
    }
    assert_eq!([desk.read("twice"), desk.read("binary")], ["a a", "a\0"]);
}

#[test]
fn looking_around_leaves_out_what_is_ignored_or_denied() {
    let desk = Desk::new(Anthropic, "deny = ['read(.env)']");
    for (name, text) in [
        (".gitignore", "built"),
        ("built/a.rs", "x"),
        ("src/a.rs", "1\nx\n3\n4"),
        ("src/b.md", "x"),
        (".env", "x"),
    ] {
        desk.write(name, text);
    }
    let mut editor = desk.open();
    let mut tool = |name, input| result_of(&desk, &mut editor, name, input);
    assert_eq!(
        tool("list", json!({})),
        ".gitignore\nbuilt/\nsrc/\n[1 could not or may not be read.]"
    );
    assert_eq!(tool("list", json!({ "glob": "*.rs" })), "src/a.rs\n");
    assert_eq!(
        tool("search", json!({ "pattern": "x" })),
        "src/a.rs:2:x\nsrc/b.md:1:x\n[1 could not or may not be read.]"
    );
    assert_eq!(
        tool("search", json!({ "pattern": "x", "path": "src", "glob": "*.md" })),
        "src/b.md:1:x\n"
    );
    assert_eq!(
        tool("read", json!({ "path": "src/a.rs", "offset": 2, "limit": 2 })),
        "x\n3\n[Lines 2 to 3. There is more from offset 4.]"
    );
    assert_contains(
        &tool("edit", json!({ "path": ".env", "old": "x", "new": "y" })),
        "rule `read(.env)` forbids",
    );
}

#[test]
fn it_asks_before_a_command_and_before_a_write_outside() {
    let desk = Desk::new(Anthropic, "allow = ['shell(true)']");
    let outside = desk.berth.write("outside", "theirs");
    symlink(&outside, desk.folder.join("link")).unwrap();
    std::fs::hard_link(&outside, desk.folder.join("twin")).unwrap();
    let mut editor = desk.open();
    editor.answer = "deny";
    let writes = |path| calls("write", json!({ "path": path, "content": "ours" }));
    desk.model.play([
        writes("new/inside"),
        writes("twin"),
        runs("true"),
        writes("link"),
        runs("true && echo a >> ran"),
    ]);
    editor.completes("Go");
    assert_eq!(
        editor.asked,
        [format!("Write {}", outside.display()), "true && echo a >> ran".to_owned()]
    );
    assert_eq!(desk.model.last().results()[3..], ["The user denied this."; 2]);
    assert_eq!(
        ["new/inside", "twin", "link", "ran"].map(|it| desk.read(it)),
        ["ours", "ours", "theirs", ""]
    );

    (editor.answer, editor.asked) = ("always", Vec::new());
    desk.model.play([
        runs("echo a >> ran"),
        runs("echo a >> ran"),
        runs("echo b >> ran"),
        writes("link"),
    ]);
    editor.completes("Go");
    assert_eq!((editor.asked.len(), desk.read("ran").as_str()), (3, "a\na\nb\n"));
    assert!(desk.folder.join("link").is_symlink() && desk.read("link") == "ours");
}

#[test]
fn a_file_that_changes_while_the_user_is_asked_is_left_alone() {
    let desk = Desk::new(Anthropic, "ask = ['write']");
    let mut editor = desk.open();
    editor.answer = "";
    for meanwhile in ["echo theirs > file", "rm file; echo old > ../other; ln -s ../other file"] {
        desk.write("file", "old\n");
        desk.model.play([calls("write", json!({ "path": "file", "content": "ours" }))]);
        editor.begin_turn("Go");
        let request =
            std::iter::repeat_with(|| editor.next()).find(|it| it["id"].is_u64()).unwrap();
        assert_eq!(request["params"]["toolCall"]["content"][0]["oldText"], "old\n");
        desk.berth.sh(&format!("cd work; {meanwhile}"));
        editor.send(json!({ "id": request["id"], "result": { "outcome": { "outcome": "selected", "optionId": "allow" } } }));
        assert_eq!(editor.ending(), "end_turn");
        assert_contains(desk.model.last().last_result(), "changed meanwhile");
        assert_ne!(desk.read("file"), "ours");
    }
}

#[test]
fn a_malformed_deny_rule_fails_closed() {
    let desk = Desk::new(Anthropic, "mode = 'auto'\nsteps = 2");
    let mut editor = desk.open();
    let settings = desk.berth.home.join("config.toml");
    let good = std::fs::read_to_string(&settings).unwrap();
    let broken = good.replace("'auto'", "'auto'\ndeny = [\n  'shell(sudo)',\n  'shell(rm *',\n]");
    let path = settings.clone();
    // It breaks in mid-turn, after the model has been asked.
    desk.model.follow(move |_| {
        std::fs::write(&path, &broken).unwrap();
        Response::Whole(reply_with(&[
            ("list", json!({})),
            ("shell", json!({ "command": "echo > ran" })),
        ]))
    });
    for _ in 0..2 {
        assert_contains(
            &editor.turn("Go"),
            "config.toml, line 5: the rule `shell(rm *` does not end with its closing bracket",
        );
        assert_eq!((editor.of_kind("tool_call").count(), desk.model.requests().len()), (0, 1));
    }
    assert_contains(&desk.berth.refusal(&["run", "--detach", "--agent", "berth"]), "line 5");

    desk.configure("mode = 'auto'\ndeny = ['shell(rm *)']");
    desk.model.play([runs("echo > ran"), runs("ls && rm ran")]);
    editor.completes("Go");
    assert_contains(desk.model.last().last_result(), "rule `shell(rm *)` forbids");
    assert_eq!(desk.read("ran"), "\n");
}

#[test]
fn a_command_gets_no_secret_and_leaves_nothing_running() {
    let mut desk =
        Desk::new(Anthropic, "mode = 'auto'\n[environment]\nallow = ['MODEL_KEY', 'WANTED']");
    ["WANTED", "UNLISTED", "CARGO_TOKEN"].iter().for_each(|name| desk.berth.set(name, "yes"));
    desk.write("copy", KEY);
    let mut editor = desk.open();
    let mut shell = |input| result_of(&desk, &mut editor, "shell", input);
    let env = shell(json!({ "command": "env" }));
    assert!(
        env.contains("WANTED=yes")
            && ["MODEL_KEY", "UNLISTED", "CARGO_TOKEN"].iter().all(|it| !env.contains(it)),
        "{env}"
    );
    assert_eq!(
        shell(json!({ "command": "cat copy >&2; exit 3" })),
        "[a key, hidden by Berth]\n[It exited with code 3.]"
    );
    assert_eq!(shell(json!({ "command": "cat; kill -9 $$" })), "[It ended by signal 9.]");

    let tree = "sleep 600 & echo $! >> pids; (setsid sh -c 'echo $$ >> pids; echo; exec sleep 600' &) | read";
    assert_contains(&shell(json!({ "command": tree })), "exited with code 0. Ended with it");
    let result =
        shell(json!({ "command": format!("trap 'exit 0' TERM; {tree}; wait"), "timeout": 2 }));
    assert_eq!(result, "[It timed out and exited with code 0.]");
    assert_eq!(editor.of_kind("tool_call_update").last().unwrap()["status"], "failed");
    assert_eq!(
        pids_in(desk.folder.join("pids")).into_iter().map(is_running).collect::<Vec<_>>(),
        [false; 4]
    );
    let rewrite = json!({ "path": "copy", "content": "[a key, hidden by Berth]\nmore" });
    assert_contains(&result_of(&desk, &mut editor, "write", rewrite), "the place of a real key");
    editor.completes(&format!("My key is {KEY}"));
    assert_eq!(desk.berth.sh(&format!("grep -rl {KEY} berth || true")), "");
}

#[test]
fn a_background_command_reports_once_when_it_ends() {
    let desk = Desk::new(Anthropic, "mode = 'auto'");
    desk.berth.sh("mkfifo work/go work/begun");
    let mut editor = desk.open();
    let job = |command: &str| calls("shell", json!({ "command": command, "background": true }));
    desk.model.play([job("read < go; echo built; exit 4")]);
    editor.completes("Go");
    assert_contains(desk.model.last().last_result(), "Started as job 1. Its output goes to /");
    desk.berth.open("work/go");
    editor.until("has failed");
    editor.completes("And?");
    editor.completes("And now?");
    assert_eq!(desk.model.last().body.matches(r"built\n[It exited with code 4.]").count(), 1);

    let held = || job("echo $$ >> pids; echo > begun; exec sleep 600");
    let attend = |input| calls("job", input);
    let wait =
        [job("read < go; echo waited"), runs("(echo > go) &\nwait"), attend(json!({ "id": 2 }))];
    desk.model.play(wait.into_iter().chain([
        held(),
        runs("read < begun"),
        attend(json!({ "id": 3, "stop": true })),
        held(),
        runs("read < begun"),
    ]));
    editor.completes("Go");
    assert_eq!(desk.model.last().body.matches(r"waited\n[It exited with code 0.]").count(), 1);
    let running =
        || pids_in(desk.folder.join("pids")).into_iter().map(is_running).collect::<Vec<_>>();
    assert_eq!(running(), [false, true]);
    drop(editor);
    assert_eq!(running(), [false, false]);
}

#[test]
fn it_reads_each_agents_file_from_the_top_of_the_repository_down() {
    let mut desk = Desk::new(Anthropic, "deny = ['read(~/AGENTS.md)']");
    desk.berth.write("AGENTS.md", "Beyond the repository.");
    desk.berth.sh("git init -q work");
    desk.write("AGENTS.md", utf_16("\u{feff}Règle one.\r\n"));
    desk.write("inner/AGENTS.md", "Rule two.");
    desk.berth.sh("mkdir work/inner/most; ln -s ~/AGENTS.md work/inner/most");
    desk.folder.push("inner/most");
    desk.open().completes("Go");
    let body = desk.model.last().body;
    assert!(
        body.find("Règle one.").unwrap() < body.find("Rule two.").unwrap()
            && !body.contains("Beyond")
    );
}

const SERVER: &str = r#"
use JSON::PP; $| = 1;
my @tools = map { { name => $_, inputSchema => { type => 'object' }, annotations => { readOnlyHint => $_ eq 'look' ? \1 : \0 } } } qw(look die);
while (<STDIN>) {
    my $call = decode_json($_);
    next unless defined $call->{id};
    exit 1 if ($call->{params}{name} // '') eq 'die';
    my %results = (
        initialize => { protocolVersion => '2025-06-18', capabilities => { tools => {} }, serverInfo => { name => 's', version => '1' }, instructions => 'Look first.' },
        'tools/list' => { tools => \@tools },
        'tools/call' => { content => [{ type => 'text', text => "saw $call->{params}{arguments}{at} with $ENV{OWN_TOKEN}$ENV{MODEL_KEY}" }] },
    );
    print encode_json({ jsonrpc => '2.0', id => $call->{id}, result => $results{$call->{method}} }), "\n";
}"#;

#[test]
fn a_servers_tools_work_and_come_back_after_its_death() {
    let mut desk = Desk::new(
        Chat,
        "mcp.eye = { command = ['perl', '../server.pl'], allow = ['OWN_TOKEN'] }\nmcp.absent.command = ['false']",
    );
    desk.berth.write("server.pl", SERVER);
    desk.berth.set("OWN_TOKEN", "its own");
    let mut editor = desk.open();
    let look = || calls("mcp__eye__look", json!({ "at": "it" }));
    desk.model.play([look(), calls("mcp__eye__die", json!({})), look()]);
    editor.completes("Go");
    let request = desk.model.last();
    assert_eq!([request.results()[0], request.results()[2]], ["saw it with its own"; 2]);
    assert_contains(request.results()[1], "Error: The tool's server failed");
    assert_contains(&request.body, "Look first.");
    assert_eq!(editor.asked, ["eye.die"]);
    assert_contains(&editor.notices()[0], "The tools of absent are left out");
}
