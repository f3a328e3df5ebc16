use std::fs;
use std::os::unix::fs::PermissionsExt;

use berth_protocol::api::{LocateFiles, OpenFile, OpenSettings, SaveImage};

use crate::harness::*;

fn open(session: &str, name: &str) -> OpenFile {
    OpenFile { session: session.into(), name: name.into(), line: Some(12), column: Some(3) }
}

#[test]
fn a_name_is_found_from_where_the_program_is_now() {
    let berth = Berth::new();
    let (top, below) = (berth.write("top.rs", ""), berth.write("src/lib.rs", ""));
    let session = berth.start("cd src; echo there; exec sleep 600").id;
    berth.see(&session, "there");
    let names =
        ["./lib.rs", "top.rs", "~/top.rs", "src", "none.rs", "a\0b"].map(String::from).into();
    let found = block_on(berth.client().call(LocateFiles { session, names })).unwrap();
    assert_eq!(found, [Some(below), Some(top.clone()), Some(top), None, None, None]);
}

#[test]
fn a_file_opens_at_its_line_in_the_users_editor_and_its_name_stays_text() {
    let berth = Berth::new();
    let name = "-$(touch pwned) {line}.rs";
    let file = berth.write(name, "").display().to_string();
    let session = berth.start("mkfifo opened; echo ready; cat opened; sleep 600").id;
    berth.see(&session, "ready");

    let windowed = berth.script("windowed", "printf '[%s]' \"$@\" > opened");
    berth.configure(&format!("[editor]\ncommand = [{windowed:?}, '{{line}}:{{column}}']"));
    assert_eq!(block_on(berth.client().call(open(&session, name))), Ok(None));
    berth.see(&session, &format!("[12:3][{file}]"));

    let plain = berth.script("plain", "printf '[%s]' \"$@\"");
    berth.configure(&format!("[editor]\ncommand = [{plain:?}, '+{{line}}']\nin_terminal = true"));
    let editor = block_on(berth.client().call(open(&session, name))).unwrap().unwrap();
    assert_eq!(berth.final_output(&editor.id), format!("[+12][{file}]\n"));

    let refusal = block_on(berth.client().call(open(&session, "none.rs"))).unwrap_err();
    assert_contains(&refusal.message, "has no file `none.rs`");
}

#[test]
fn a_pasted_image_is_saved_for_its_owner_alone() {
    let berth = Berth::new();
    berth.start("sleep 600");
    let save = |png: String| block_on(berth.client().call(SaveImage { png }));
    let path = save("iVBORw0KGgph".into()).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"\x89PNG\r\n\x1a\na");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    assert_contains(&save("IyEvYmluL3No".into()).unwrap_err().message, "not a PNG");
    assert_contains(&save("A".repeat(56 << 20)).unwrap_err().message, "40 MiB");
}

#[test]
fn the_settings_open_in_the_editor_when_missing_and_when_broken() {
    let berth = Berth::new();
    let editor = berth.script("bin/edit", r#"echo "editing $(cat "$2")."; read -r _"#);
    berth.write(".profile", &format!("export VISUAL='{}'", editor.display()));
    berth.ok(&["agents"]);
    let open = || block_on(berth.client().call(OpenSettings {})).unwrap().unwrap().id;
    berth.see(&open(), "editing .");
    assert!(berth.home.join("config.toml").exists());
    berth.configure("not toml");
    berth.see(&open(), "editing not toml.");
}
