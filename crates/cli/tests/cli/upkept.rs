//! Moving Berth's clock, and looking at what upkeep has done.

use std::time::{Duration, Instant};

use berth_protocol::clock::{DAY, HOUR};
use serde_json::{Value, json};

use crate::harness::*;
use crate::work::Api;

impl Berth {
    /// Before its core has started.
    pub fn with_clock(mut self) -> Self {
        let file = self.write("clock", "0");
        self.set("BERTH_CLOCK", file.to_str().unwrap());
        self
    }

    /// For a test that must see a job's run for itself, whenever the scheduler looks.
    pub fn run_jobs_only_when_asked(&self) {
        self.ok(&["config", "set", "upkeep.every_hours", "1000000"]);
        self.ok(&["gc"]);
    }

    pub fn pass_days(&self, days: i64) {
        self.pass_hours(days * (DAY / HOUR) as i64);
    }

    pub fn pass_hours(&self, hours: i64) {
        let step = hours * HOUR as i64;
        self.sh(&format!("echo $(($(cat clock) + {step})) > clock.next; mv clock.next clock"));
    }

    /// One job's run, whatever its result.
    pub fn gc(&self, job: &str) -> Value {
        let output = finish(self.spawn(&["gc", "--job", job, "--json"]));
        let runs: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        assert_eq!(output.status.success(), runs[0]["failures"] == json!([]), "{output:?}");
        runs[0].clone()
    }

    pub fn db(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.home.join("berth.db")).unwrap()
    }

    /// With the start of each name cut off.
    pub fn refs_of(&self, task: &str) -> Vec<String> {
        let listed = self.in_repo(&format!(
            "git for-each-ref --format='%(refname:lstrip=4)' refs/berth/tasks/{task}"
        ));
        listed.lines().map(str::to_owned).collect()
    }
}

impl Api {
    /// Waits until the scheduler has nothing left that is due, and gives this job.
    pub fn after_upkeep(&self, berth: &Berth, job: &str) -> Value {
        let now =
            berth_protocol::clock::now() as i64 + berth.sh("cat clock").parse::<i64>().unwrap();
        let is_done = |job: &Value| {
            job["is_running"] == false && job["due_at"].as_i64() > Some(now + 600_000)
        };
        self.until("upkeep.list", json!({}), |jobs| list(jobs).iter().all(is_done));
        list(&self.call("upkeep.list", json!({})))
            .iter()
            .find(|it| it["name"] == job)
            .unwrap()
            .clone()
    }

    /// Waits for one of this kind.
    pub fn incident(&self, kind: &str) -> Value {
        let find = |all: &Value| list(all).iter().find(|it| it["kind"] == kind).cloned();
        self.until("incident.list", json!({}), |all| find(all).is_some());
        find(&self.call("incident.list", json!({}))).unwrap()
    }
}

pub fn list(value: &Value) -> &Vec<Value> {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// For what the system announces to nobody, such as the end of a thread.
#[track_caller]
pub fn settles_at<T: PartialEq + std::fmt::Debug>(wanted: T, look: impl Fn() -> T) {
    let began = Instant::now();
    while look() != wanted {
        assert!(began.elapsed() < DEADLINE, "{:?} is not {wanted:?}", look());
        std::thread::park_timeout(Duration::from_millis(20));
    }
}
