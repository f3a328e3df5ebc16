use serde_json::{Value, json};

use crate::harness::*;

fn agent<'a>(agents: &'a Value, name: &str) -> &'a Value {
    &agents["agents"].as_array().unwrap().iter().find(|agent| agent["name"] == name).unwrap()["availability"]
}

#[test]
fn children_get_only_allowed_environment() {
    let mut berth = Berth::new();
    berth.configure("# Mine.\n[environment]\nallow = [\"APP_*\"] # ours\n\n[agents.claude]\ncommand = [\"sh\", \"-c\", \"env\", \"sh\"]\n");
    berth.write(".profile", "export FROM_LOGIN_TOKEN=hidden-login GOPATH=/from/login LANG=login");
    let secrets = [
        "AWS_SECRET_ACCESS_KEY",
        "APP_PASSWORD",
        "CARGO_REGISTRY_TOKEN",
        "ANTHROPIC_API_KEY",
        "DATABASE_URL",
        "GIT_DIR",
    ];
    secrets.into_iter().for_each(|name| berth.set(name, &format!("hidden-{name}")));
    let ordinary = ["SSH_AUTH_SOCK", "https_proxy", "DISPLAY", "CARGO_HOME", "APP_MODE", "LANG"];
    ordinary.into_iter().for_each(|name| berth.set(name, "C"));
    let environment_of = |args: &[&str]| {
        let session = berth.json(&[&["run", "--detach"], args].concat());
        (berth.final_output(&text(&session["id"])), session["withheld"].to_string())
    };

    let (plain, withheld) = environment_of(&["--env", "GIVEN_TOKEN=by-hand", "--", "env"]);
    assert!(!plain.contains("hidden-"), "{plain}");
    ordinary.into_iter().for_each(|name| assert_contains(&plain, &format!("{name}=C\n")));
    ["GIVEN_TOKEN=by-hand", "GOPATH=/from/login"]
        .into_iter()
        .for_each(|line| assert_contains(&plain, line));
    secrets
        .into_iter()
        .chain(["FROM_LOGIN_TOKEN"])
        .for_each(|name| assert_contains(&withheld, name));

    let (signed_in, _) = environment_of(&["--agent", "claude"]);
    assert_eq!(signed_in.matches("hidden-").count(), 1);
    assert_contains(&signed_in, "hidden-ANTHROPIC_API_KEY");

    berth.ok(&["env", "allow", "DATABASE_URL"]);
    assert_contains(&environment_of(&["--", "env"]).0, "hidden-DATABASE_URL");
    assert_contains(
        &berth.sh("cat berth/config.toml"),
        "# Mine.\n[environment]\nallow = [\"APP_*\", \"DATABASE_URL\"] # ours",
    );
    assert_eq!(
        berth
            .sh("grep -rlE 'hidden-|by-hand' berth --exclude=output.lz4 --exclude-dir=bin || true"),
        ""
    );
}

#[test]
fn git_hooks_get_no_secrets_and_no_caller_inherits_anothers_variables() {
    let mut berth = Berth::new();
    let repository = berth.repository("repo");
    berth.script("repo/.git/hooks/post-checkout", "env > ~/hook-env");
    berth.set("NPM_TOKEN", "hidden");
    berth.set("VIRTUAL_ENV", "/first/caller");
    berth.ok(&["task", "new", "--repo", &repository, "--", "true"]);
    let hook = berth.sh("cat hook-env");
    assert!(hook.contains("/first/caller") && !hook.contains("hidden"), "{hook}");

    berth.env.retain(|(name, _)| name != "VIRTUAL_ENV");
    assert!(!berth.ok(&["run", "--", "env"]).contains("/first/caller"));
}

#[test]
fn agents_are_found_on_the_login_path() {
    let posix = "echo 'Welcome! PATH=/wrong'; sleep 7; export PATH=\"$HOME/my tools:$PATH\"";
    let fish = "echo 'Welcome! PATH=/wrong'; sleep 7; set -gx PATH \"$HOME/my tools\" $PATH";
    std::thread::scope(|scope| {
        for (shell, rc_file, rc) in [
            ("bash", ".bashrc", posix),
            ("zsh", ".zshrc", posix),
            ("fish", ".config/fish/config.fish", fish),
        ] {
            scope.spawn(move || {
                let mut berth = Berth::new();
                berth.set("SHELL", &berth_shell(shell));
                berth.write(rc_file, rc);
                let claude = berth.script("my tools/claude", "shift 2; echo \"claude got $*\"");
                let task = berth.json(&["task", "new", "--agent", "claude", "--prompt", "hello"]);
                assert_eq!(
                    berth.final_output(&text(&task["session"])),
                    "claude got -- hello\n",
                    "{shell}"
                );
                assert_eq!(
                    agent(&berth.json(&["agents"]), "claude"),
                    &json!({ "state": "installed", "path": claude })
                );
            });
        }
        scope.spawn(a_login_timeout_is_named_and_a_refresh_mends_it);
    });
}

fn berth_shell(name: &str) -> String {
    let (env, cwd) = (berth_process::environment::current(), std::path::Path::new("/"));
    berth_process::find_program(name, &env, cwd).unwrap().to_str().unwrap().to_owned()
}

fn a_login_timeout_is_named_and_a_refresh_mends_it() {
    let berth = Berth::new();
    berth.configure("environment.login_timeout_seconds = 1\nagents.mine.command = ['my-agent']");
    berth.write(".profile", "sleep 600");
    let found = berth.json(&["agents"]);
    assert_eq!(agent(&found, "mine")["state"], "unknown");
    assert_contains(&text(&agent(&found, "mine")["error"]["message"]), "timed out after 1 s");
    assert_contains(&berth.refusal(&["run", "--agent", "mine"]), "timed out after 1 s");

    berth.configure("agents.mine.command = ['my-agent']");
    berth.write(".profile", "");
    berth.ok(&["env", "refresh"]);
    assert_eq!(agent(&berth.json(&["agents"]), "mine")["state"], "not_installed");
}

/// What the image's runtime, its GTK hook and `AppRun` do, in that order, as Tauri bundles them.
#[cfg(target_os = "linux")]
const APP_RUN: &str = r#"
export APPIMAGE="$HOME/Berth.AppImage" ARGV0=Berth.AppImage OWD="$PWD" APPDIR="${0%/*}"
export GTK_DATA_PREFIX="$APPDIR" GTK_THEME=Adwaita:dark GIO_MODULE_DIR="$APPDIR//usr/lib/gio/modules"
export XDG_DATA_DIRS="$APPDIR/usr/share:/usr/share:$XDG_DATA_DIRS"
export GSETTINGS_SCHEMA_DIR="$APPDIR//usr/share/glib-2.0/schemas"
export GDK_PIXBUF_MODULE_FILE="$APPDIR//usr/lib/gdk-pixbuf-2.0/2.10.0/loaders.cache"
cd "$APPDIR/usr"
export PYTHONHOME="$APPDIR/usr/" PYTHONDONTWRITEBYTECODE=1
export PATH="$APPDIR/usr/bin/:$APPDIR/usr/sbin/:$PATH"
export LD_LIBRARY_PATH="$APPDIR/usr/lib/:$APPDIR/lib64/:$LD_LIBRARY_PATH"
export PYTHONPATH="$APPDIR/usr/share/pyshared/:$PYTHONPATH"
export XDG_DATA_DIRS="$APPDIR/usr/share/:$XDG_DATA_DIRS"
export PERLLIB="$APPDIR/usr/share/perl5/:$APPDIR/usr/lib/perl5/:$PERLLIB"
export GST_PLUGIN_SYSTEM_PATH_1_0="$APPDIR/usr/lib/gstreamer-1.0:"
exec berth "$@""#;

/// `berth` stands in for the window, which starts the core and its sessions by the same code.
#[test]
#[cfg(target_os = "linux")]
fn nothing_of_an_appimage_reaches_a_session_or_outlives_its_mount() {
    let mut berth = Berth::new();
    berth.configure("environment.allow = ['*']");
    berth.repository("repo");
    berth.script("repo/.git/hooks/post-checkout", "env > ~/hook-env");
    berth.write(".profile", "export PATH=\"$HOME/tools:$PATH\" PYTHONHOME=/my/python");
    berth.set("XDG_DATA_DIRS", "/my/share");
    berth.set("PYTHONPATH", "/tmp/.mount_BerthOLD/usr/share/pyshared/:/my/modules");
    berth.set("GDK_BACKEND", "wayland");
    let app_run = berth.script("image/AppRun", APP_RUN);
    berth.sh(&format!(
        "mkdir -p image/usr/bin; for file in '{BERTH}' '{BERTH}-pty-host'; do
           ln \"$file\" image/usr/bin || cp \"$file\" image/usr/bin
         done"
    ));
    let new_task = ["--json", "task", "new", "--repo", "repo", "--", "sh", "-c", "env > ~/env"];
    let task = succeeded(finish(berth.program(app_run, &new_task).spawn().unwrap()));
    berth.ok(&["wait", &text(&serde_json::from_str::<Value>(&task).unwrap()["session"])]);

    let (core, user) = (berth.status_pid("core_pid"), berth.user.display());
    let of_core = berth.sh(&format!("tr '\\0' '\\n' < /proc/{core}/environ"));
    let (of_session, of_hook) = (berth.sh("cat env"), berth.sh("cat hook-env"));
    for env in [&of_session, &of_hook, &of_core] {
        let brought = "/image .mount_ AppImage OWD= GTK_ BYTECODE LD_LIBRARY_PATH PERLLIB GST_";
        assert!(!brought.split(' ').any(|trace| env.contains(trace)), "{env}");
        for own in ["XDG_DATA_DIRS=/my/share", "PYTHONPATH=/my/modules"] {
            assert!(env.lines().any(|line| line == own), "{own} is not in {env}");
        }
    }
    for own in [&*format!("PATH={user}/tools:"), "PYTHONHOME=/my/python", "GDK_BACKEND=wayland"] {
        assert_contains(&of_session, own);
    }

    berth.sh("rm -r image");
    kill(core);
    assert_contains(&berth.ok(&["run", "--", "berth", "project", "ls"]), "repo");
    berth.script("Berth.AppImage", "echo \"$1\" > ~/opened");
    berth.ok(&["run", "--", "berth", "repo"]);
    assert_eq!(berth.sh("cat opened"), format!("{user}/repo"));
}

#[test]
fn the_variables_of_another_programs_appimage_are_the_users_own() {
    let mut berth = Berth::new();
    let folder = berth.script("terminal/AppRun", "").with_file_name("usr");
    berth.set("APPDIR", folder.parent().unwrap().to_str().unwrap());
    berth.set("PYTHONPATH", folder.to_str().unwrap());
    assert_contains(
        &berth.ok(&["run", "--", "sh", "-c", "echo ${PYTHONPATH#$HOME}"]),
        "/terminal/usr",
    );
}
