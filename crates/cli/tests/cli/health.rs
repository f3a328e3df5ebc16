//! `berth doctor`, and a connection that keeps dropping.

use std::os::unix::net::UnixListener;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use berth_protocol::window::Link;
use serde_json::json;

use crate::bad_input::frame;
use crate::harness::*;
use crate::upkept::*;

#[test]
fn doctor_shows_what_each_task_uses_and_what_has_strayed() {
    let berth = Berth::with_repository();
    berth.configure("stop.spare = [\"sleep 601\"]");
    let script = "head -c 3000000 /dev/zero > file; perl -e '$x = q(x); $x x= 50_000_000; print qq(ready\n); 1 while 1'";
    let (busy, kept) =
        (berth.work_with(&["--name", "busy", "--", "sh", "-c", script]), berth.work("kept"));
    kept.ok("task close --keep");
    let spared =
        berth.start("setsid sh -c 'echo $$ > stray; echo ready; exec sleep 601' & exec cat");
    [&busy.session, &spared.id].into_iter().for_each(|id| berth.see(id, "ready"));
    let stray = pids_in(berth.user.join("stray"))[0];
    settles_at(true, || berth_process::tree::arguments(stray) == ["sleep", "601"]);
    berth.ok(&["stop", &spared.id]);

    let report = berth.json(&["doctor"]);
    let load = &report["tasks"][0];
    assert!(
        load["memory"].as_u64() > Some(50_000_000) && load["cpu_percent"].as_f64() > Some(0.0),
        "{load}"
    );
    assert!(report["disk"]["tasks"][0]["bytes"].as_u64() > Some(3_000_000));
    assert_eq!(
        (&report["kept"][0]["id"], &report["strays"][0]["pid"]),
        (&json!(kept.id), &json!(stray))
    );
    assert_contains(&berth.ok(&["doctor"]), &format!("(pid {stray})"));

    let api = berth.api();
    assert_contains(
        &api.refusal("health.end_stray", json!({ "pid": std::process::id() })),
        "no stray",
    );
    api.call("health.end_stray", json!({ "pid": stray }));
    wait_until_gone(stray);

    berth.configure("limits.task_memory_mb = 0");
    let failed = finish(berth.spawn(&["doctor"]));
    assert_eq!(failed.status.code(), Some(1));
    assert_contains(&String::from_utf8_lossy(&failed.stdout), "FAILED   Settings");
}

#[test]
fn the_diagnostics_hold_no_secret_name_or_terminal_text() {
    let mut berth = Berth::with_home("private-home");
    berth.set("PRIVATE_TOKEN", "private-value");
    berth.numbered_repository("");
    berth.configure("upkeep.turn_days = 0\nagents.private = { command = [\"private\"] }\nnotifications.command = [\"private\"]");
    let work = berth.work_with(&[
        "--name",
        "private",
        "--prompt",
        "private",
        "--",
        "sh",
        "-c",
        "echo private; exec cat",
    ]);
    work.turn("echo private > private");
    kill(berth.json(&["ls"])[0]["host_pid"].as_u64().unwrap() as u32);
    berth.api().incident("host_lost");
    work.ok("task close --keep");
    berth.sh("mv repo private-repo");
    berth.gc("turns");

    let bundle =
        std::fs::read_to_string(text(&berth.json(&["doctor", "--bundle"])["path"])).unwrap();
    assert!(
        !bundle.contains("private") && !bundle.contains(berth.user.to_str().unwrap()),
        "{bundle}"
    );
    for wanted in ["host_lost", "WARN HostLost", "core_memory", r#""result": "failed""#] {
        assert_contains(&bundle, wanted);
    }
}

#[test]
fn reconnects_back_off() {
    let berth = Berth::new();
    berth_protocol::Home::at(berth.home.clone()).create().unwrap();
    let (listener, (arrive, arrivals)) =
        (UnixListener::bind(berth.home.join("run/core.sock")).unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in
            listener.incoming().flatten().take_while(|_| arrive.send(Instant::now()).is_ok())
        {
            assert!(std::io::Read::read(&mut stream, &mut [0; 65_536]).unwrap() > 0);
            let welcome = frame(r#"{"Ok":{"version":1,"release":"0","pid":1}}"#);
            std::io::Write::write_all(&mut stream, &welcome).unwrap();
        }
    });
    let (told, client) = (Arc::new(Mutex::new(Vec::new())), berth.client());
    let telling = told.clone();
    let times = block_on(async {
        let nine = berth_process::blocking(move || arrivals.iter().take(9).collect::<Vec<_>>());
        let never = tokio::sync::Notify::new();
        tokio::select! {
            () = client.stay_connected(&never, |link| telling.lock().unwrap().push(link)) => unreachable!(),
            times = nine => times,
        }
    });
    for (step, pair) in times.windows(2).enumerate() {
        assert!(pair[1] - pair[0] >= Duration::from_millis(10 << step), "{step}: {times:?}");
    }
    let told = told.lock().unwrap();
    let mut since_failing =
        told.iter().skip_while(|link| !matches!(link, Link::Failed { .. })).peekable();
    assert!(
        since_failing.peek().is_some()
            && since_failing.all(|link| matches!(link, Link::Failed { .. })),
        "{told:?}"
    );

    let first_pause =
        |_| berth_protocol::Backoff::new(Duration::from_secs(1), Duration::MAX).fail();
    assert!(
        (0..20).map(first_pause).collect::<std::collections::HashSet<_>>().len() > 10,
        "they are jittered"
    );
}
