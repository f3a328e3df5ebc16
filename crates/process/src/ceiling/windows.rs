//! A Job Object within each host's own. Jobs nest only as a tree, so sessions cannot share one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;

use super::Height;
use crate::job::Job;

/// It is lifted when this is dropped.
pub struct Ceiling {
    height: Height,
    /// By host.
    jobs: HashMap<u32, Job>,
}

pub fn mechanism() -> Option<&'static str> {
    Some("Job Objects")
}

impl Ceiling {
    pub fn new(_name: &str, height: Height) -> io::Result<Option<Self>> {
        Ok(Some(Self { height, jobs: HashMap::new() }))
    }

    /// Their later children are under it from the start.
    pub fn enclose(&mut self, host: u32, pids: &[u32]) -> io::Result<()> {
        self.jobs.retain(|&host, _| crate::tree::is_running(host));
        let job = match self.jobs.entry(host) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Job::new()?),
        };
        job.limit(0, self.height)?;
        pids.iter().try_for_each(|&pid| job.add_by_id(pid))
    }

    /// Windows refuses the memory instead, so the process is still there for a sample to find.
    pub fn has_killed(&mut self) -> bool {
        false
    }
}

impl Drop for Ceiling {
    fn drop(&mut self) {
        for job in self.jobs.values() {
            if let Err(cause) = job.limit(0, Height::NONE) {
                eprintln!("could not lift the limits of a job: {cause}");
            }
        }
    }
}
