use serde_json::json;

use crate::harness::*;

#[test]
fn a_save_keeps_the_files_form_and_never_overwrites_a_newer_change() {
    let berth = Berth::with_repository();
    let (work, api) = (berth.work("t"), berth.api());
    work.sh(r"printf 'caf\351 cr\350me\r\nold\r\n' > run; chmod +x run; ln -s run link; ln -s ~/repo/a outside; mkfifo pipe");
    let read = |path| api.attempt("document.read", json!({ "task": work.id, "path": path }));
    let opened = read("link").unwrap();
    assert_eq!(
        (&opened["text"], &opened["line_ending"]),
        (&json!("café crème\nold\n"), &json!("CRLF"))
    );
    let save = |text: &str, version| {
        api.attempt(
            "document.write",
            json!({ "task": work.id, "path": "link", "text": text, "version": version }),
        )
    };
    assert_contains(&save("日", &opened["version"]).unwrap_err().message, "has no `日`");
    let saved = save("café crème\nnew\n", &opened["version"]).unwrap();
    work.sh(r"printf 'caf\351 cr\350me\r\nnew\r\n' | cmp - run; test -x run; test -L link; echo agent >> run");
    for version in [&saved, &json!(null)] {
        assert_contains(&save("mine", version).unwrap_err().message, "changed on disk");
    }
    assert_eq!(work.sh("tail -n 1 run"), "agent");
    for path in ["outside", "../t/a", "/etc/hostname"] {
        assert_contains(&read(path).unwrap_err().message, "leads out of the worktree");
    }
    assert_eq!(
        ["pipe", "gone"].map(|path| text(&read(path).unwrap()["kind"])),
        ["binary", "missing"]
    );
}

#[test]
fn files_are_listed_and_searched_without_those_that_are_ignored() {
    let berth = Berth::with_repository();
    let (work, api) = (berth.work("t"), berth.api());
    work.sh(r"mkdir node_modules src; echo needle | tee node_modules/x .env; printf '\377\376n\0e\0e\0d\0l\0e\0' > src/wide; printf 'x\n😀 Needle\n' > src/b");
    assert_eq!(
        api.call("document.list_paths", json!({ "task": work.id })),
        json!([".gitignore", "a", "src/b", "src/wide"])
    );
    let top = api.call("document.list_folder", json!({ "task": work.id, "path": "" }));
    let entries: Vec<_> = top
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["name"].as_str().unwrap(), it["is_ignored"] == true))
        .collect();
    assert_eq!(
        entries,
        [
            ("node_modules", true),
            ("src", false),
            (".env", true),
            (".gitignore", false),
            ("a", false)
        ]
    );
    let found = api.call(
        "document.search",
        json!({ "task": work.id, "text": "needle", "regex": false, "match_case": false }),
    );
    assert_eq!(crate::work::paths(&found["matches"]), ["src/b", "src/wide"]);
    assert_eq!(
        (&found["matches"][0]["line"], &found["matches"][0]["column"]),
        (&json!(2), &json!(4))
    );
}
