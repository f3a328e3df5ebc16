use std::fs;

use berth_protocol::api::{Event, GetSettings};
use tokio::sync::mpsc;

use crate::harness::*;

#[test]
fn config_changes_one_setting_and_keeps_the_rest() {
    let berth = Berth::new();
    let before = "# Mine\r\n[terminal]\r\nfont_size = 15 # for the sofa\r\n";
    berth.configure(before);
    let file = || fs::read_to_string(berth.home.join("config.toml")).unwrap();
    assert_eq!(berth.ok(&["config", "set", "terminal.font_size", "16.5"]), "16.5\n");
    assert_eq!(file(), before.replace("15", "16.5"));

    for (key, value, cause) in [
        ("terminal.font_size", "600", "from 6 to 72"),
        ("terminal.font_size", "large", "expected a number"),
        ("terminal.fontsize", "12", "font_size"),
        ("terminal.font_size.x", "1", "cannot hold"),
        ("environment.allow", "['TOKEN=secret']", "never values"),
    ] {
        assert_contains(&berth.refusal(&["config", "set", key, value]), cause);
    }
    assert_eq!(file(), before.replace("15", "16.5"));

    assert_eq!(berth.ok(&["config", "set", "tasks.branch_prefix", "2026"]), "2026\n");
    berth.ok(&["config", "set", "keys.'task.new'", "Ctrl+Alt+N"]);
    assert_eq!(berth.json(&["config"])["keys"]["task.new"][0], "Ctrl+Alt+N");
    assert_eq!(berth.json(&["config", "unset", "terminal.font_size"]), 13.0);
    assert_contains(&file(), "# for the sofa\r\n");
    berth.sh("echo '[git]\ntimeout = 1' >> berth/config.toml");
    berth.ok(&["config", "unset", "git.timeout"]);
    berth.sh("chmod 444 berth/config.toml");
    assert_contains(&berth.refusal(&["config", "unset", "tasks.branch_prefix"]), "read-only");
}

#[test]
fn edits_reach_a_subscriber_however_the_file_is_saved() {
    let berth = Berth::new();
    berth.start("sleep 600");
    let (sender, mut events) = mpsc::unbounded_channel();
    let client = berth.client().subscribed(move |event| sender.send(event).unwrap_or_default());
    let saves = [
        ("printf '[terminal]\\nfont_size = 20' > berth/config.toml", 20.0),
        ("sed s/20/21/ berth/config.toml > new; mv new berth/config.toml", 21.0),
        (
            "mkdir dots; sed s/21/22/ berth/config.toml > dots/b; ln -sf ../dots/b berth/config.toml",
            22.0,
        ),
        ("sed s/22/23/ dots/b > new; mv new dots/b", 23.0),
        // A mistake, or a link that leads nowhere, leaves the last settings in force.
        ("echo oops >> dots/b", 23.0),
        ("mv dots away # oops", 23.0),
        ("mkdir dots; sed 's/23.*/24/' away/b > dots/b", 24.0),
        ("rm berth/config.toml", 13.0),
    ];
    let follow = async {
        client.call(GetSettings {}).await.unwrap();
        for (script, size) in saves {
            berth.sh(script);
            loop {
                while events.recv().await != Some(Event::SettingsChanged) {}
                let now = client.call(GetSettings {}).await.unwrap();
                if (now.values.terminal.font_size, now.error.is_some())
                    == (size, script.contains("oops"))
                {
                    break;
                }
            }
        }
    };
    block_on(async { tokio::time::timeout(DEADLINE, follow).await })
        .expect("each edit is announced");
}
