use std::os::unix::fs::symlink;

use super::*;

struct Place {
    folder: PathBuf,
    _root: tempfile::TempDir,
}

fn place() -> Place {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().canonicalize().unwrap().join("work");
    for inner in ["src", "../outside/deep", "secrets"] {
        std::fs::create_dir_all(folder.join(inner)).unwrap();
    }
    for (link, target) in [
        ("out", "../outside/deep"),
        ("dangling", "../outside/new"),
        ("docs", "../outside"),
        ("innocent", "secrets/key"),
        ("loop", "loop"),
    ] {
        symlink(target, folder.join(link)).unwrap();
    }
    Place { folder, _root: root }
}

impl Place {
    fn rules(&self, mode: BuiltinMode, allow: &[&str], ask: &[&str], deny: &[&str]) -> Permissions {
        let [allow, ask, deny] =
            [allow, ask, deny].map(|it| it.iter().map(|&it| it.into()).collect());
        let settings = BuiltinSettings { allow, ask, deny, ..Default::default() };
        Permissions::new(&settings, mode, &self.folder).unwrap()
    }
}

#[track_caller]
fn check(rules: &Permissions, need: impl Fn(&str) -> Need, expected: &str, cases: &[&str]) {
    let is_wrong = |case: &&&str| !format!("{:?}", rules.judge(&need(case))).starts_with(expected);
    assert_eq!(
        cases.iter().filter(is_wrong).collect::<Vec<_>>(),
        [] as [&&str; 0],
        "not {expected}"
    );
}

fn shell(script: &str) -> Need {
    Need::Shell(script.to_owned())
}

#[test]
fn a_write_outside_the_worktree_is_asked_about_by_whatever_way_it_goes() {
    let place = place();
    let rules = place.rules(BuiltinMode::Ask, &["write(docs)", "write(*.md)"], &[], &[]);
    let write = |path: &str| Need::Write(Target::named(path, &place.folder));
    check(&rules, write, "Allow", &["a", "new/folder/a", "src/../a", "out/../../work/a", "loop"]);
    let outside =
        ["../a", "/a.md", "~/a", "out/a", "out/../a", "dangling", "docs/a", "new/../out/a"];
    check(&rules, write, "Ask", &outside);
    check(&rules, write, "Ask", &[".git", "sub/.GIT/hooks/pre-commit", "../work2/a"]);
}

#[test]
fn a_rule_against_a_path_holds_under_all_its_names() {
    let place = place();
    let deny = ["read(secrets/)", "read(.env)", "read(out/*.pem)"];
    let rules = place.rules(BuiltinMode::Auto, &["read"], &["read(src/*.rs)"], &deny);
    let read = |path: &str| Need::Read(Target::named(path, &place.folder));
    let denied = [
        "secrets",
        "src/../secrets/a/b",
        "innocent",
        "src/.env",
        "/etc/.env",
        "../outside/deep/a.pem",
    ];
    check(&rules, read, "Deny", &denied);
    check(&rules, read, "Ask", &["src/a.rs"]);
    check(&rules, read, "Allow", &["src/deep/a.rs", ".envrc", "my-secrets", "/etc/hosts"]);
    check(&rules, shell, "Deny", &["cat < .env", "cd $A; cat < .env", "cd out && cat < a.pem"]);

    let rules = place.rules(BuiltinMode::Auto, &[], &[], &["write(.*)", "write(~/keys)"]);
    check(&rules, shell, "Deny", &["echo > src/.a", "echo > ~/keys/a"]);
    check(&rules, shell, "Allow", &["echo > src/a", "cd src && echo > a"]);
}

#[test]
fn a_compound_command_is_allowed_only_if_all_its_parts_are() {
    let place = place();
    let allow = ["shell(git status *)", "shell(echo *)", "shell(cd *)", "shell(ls)"];
    let rules = place.rules(BuiltinMode::Ask, &allow, &[], &[]);
    #[rustfmt::skip]
    check(&rules, shell, "Allow", &[
        "git status", "git  'status' -s && (ls | echo \"a; rm b\") # rm", "echo $(ls) $HOME > src/a 2>&1",
        "echo a 2>/dev/null", "echo a \\\n b", "echo '$(rm a)'", "echo <<'END'\n$(rm a)\nEND",
    ]);
    #[rustfmt::skip]
    check(&rules, shell, "Ask", &[
        "", "ls -l", "git statuses", "./ls", "ls; rm a", "ls & rm a", "ls || rm a", "ls\nrm a", "ls | rm a",
        "echo $(rm a)", "echo \"`rm a`\"", "echo <(rm a)", "echo ${a:-$(rm a)}", "echo `echo \\`rm a\\``",
        "PATH=. ls", "ls() { rm a; }; ls", "for PATH in .; do ls; done", "ls 'unclosed", "$PROGRAM",
        "echo > ../a", "echo >> out/a", "echo > ~/a", "echo > $FILE", "cd /etc && echo > a", "echo >& ../a",
        "echo > .git/config", "ls > a -l", "echo <<END\n`rm a`\nEND", "ls\\\nblk",
        "echo <<END\n  $(rm a)\nEND", "echo <<'END' | rm a\nEND", "cd src; cd ../..; echo > a",
    ]);
}

#[test]
fn a_denied_command_is_found_wherever_it_stands() {
    let place = place();
    let rules =
        place.rules(BuiltinMode::Auto, &["shell"], &[], &["shell(rm)", "shell(git push *)"]);
    #[rustfmt::skip]
    check(&rules, shell, "Deny", &[
        "rm", "rm -rf a", "ls && /bin/rm a", "r'm' a", "\\rm a", "echo $(git push)", "A=1 git push origin",
        "sudo -u me rm a", "ls | xargs rm", "find . -exec rm {} +", "bash -lc 'ls; rm a'", "eval rm a",
        "env sh -c \"sh -c 'rm a'\"", "if true; then rm a; fi", "cat <<END\n$(rm a)\nEND", "trap 'rm a' EXIT",
    ]);
    #[rustfmt::skip]
    check(&rules, shell, "Ask", &[
        "$A a", "git $A", "echo rm a | sh", "sh -c \"$A\"", "r\\\nm a", "git >/dev/null push", "{rm,a}",
        "/bin/r? a", "sudo $A", "cat <<END\n`rm a`\nEND", "$'rm' a",
    ]);
    #[rustfmt::skip]
    check(&rules, shell, "Allow", &[
        "echo rm a", "git rm a", "rmdir a", "for a in *; do echo $a; done", "sh build.sh",
        "git add *.rs", "git log $A", "find . -exec wc -l {} +", "xargs -I{} echo {}",
        "git commit -m \"$(cat <<'END'\nSay `why`\nEND\n)\"",
        "cat > a <<'END'\n`rm a`\nEND",
    ]);
}

#[test]
fn a_servers_tools_are_asked_about_unless_they_only_read() {
    let rules = place().rules(BuiltinMode::Ask, &["mcp(a)"], &[], &["mcp(a.drop_*)"]);
    let tool = |name: &str| Need::Mcp { name: name.into(), only_reads: name.ends_with("look") };
    check(&rules, tool, "Allow", &["a.add", "b.look"]);
    check(&rules, tool, "Ask", &["ab.add"]);
    check(&rules, tool, "Deny", &["a.drop_look"]);
}

#[test]
fn a_rule_that_could_never_apply_is_refused() {
    #[rustfmt::skip]
    let rules = [
        "", "Bash(rm *)", "edit(a)", "shell(rm *", "shell()", "shell(rm) x", "shell(git push:*)",
        "shell(curl * | sh)", "shell('rm)", "write([a)", "read(../a)", "read($HOME/.ssh)", "read('a')",
    ];
    let accepted: Vec<_> = rules.iter().filter(|it| Rule::parse(it).is_ok()).collect();
    assert!(accepted.is_empty(), "{accepted:?}");
}
