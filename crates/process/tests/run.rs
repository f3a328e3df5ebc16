#![cfg(unix)]

use std::path::Path;
use std::time::Duration;

use berth_process::{Finished, Run, environment, tree};
use berth_protocol::Outcome;

async fn shell(script: &str, input: &[u8], timeout: Duration) -> Finished {
    let (args, env) = (vec!["-c".into(), script.into()], environment::current());
    let run = Run {
        program: "sh",
        args,
        cwd: Path::new("/"),
        env: &env,
        input,
        timeout,
        cancel: &Default::default(),
    };
    run.finish().await.expect("sh starts")
}

fn printed_pid(finished: &Finished) -> u32 {
    String::from_utf8_lossy(&finished.stdout).trim().parse().expect("a pid")
}

const GENEROUS: Duration = Duration::from_secs(60);

#[tokio::test]
async fn input_and_both_outputs_flow_at_once() {
    let input = vec![b'x'; 1 << 20];
    let finished = shell("cat; echo oops >&2; exit 3", &input, GENEROUS).await;
    assert_eq!(finished.outcome, Outcome { exit_code: Some(3), signal: None, timed_out: false });
    assert!(finished.stdout == input);
    assert_eq!(finished.stderr, b"oops\n");
}

#[tokio::test]
async fn a_timeout_ends_the_tree_and_keeps_the_exit_code() {
    let script = "trap 'exit 0' TERM; sleep 600 & echo $!; wait";
    let finished = shell(script, b"", Duration::from_secs(2)).await;
    assert_eq!(finished.outcome, Outcome { exit_code: Some(0), signal: None, timed_out: true });
    assert!(!tree::is_running(printed_pid(&finished)));
}

#[tokio::test]
async fn a_background_child_holding_the_pipes_does_not_hold_the_result() {
    let finished = shell("sleep 600 & echo $!", b"", GENEROUS).await;
    let pid = printed_pid(&finished);
    assert!(finished.outcome.succeeded() && tree::is_running(pid));
    assert!(shell(&format!("kill {pid}"), b"", GENEROUS).await.outcome.succeeded());
}
