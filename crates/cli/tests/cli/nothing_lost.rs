//! Random work on real repositories. `SEEDS=50` runs more than the usual few, and `SEED=7` one.

use std::fs;

use fastrand::Rng;

use crate::harness::*;
use crate::work::*;

const STEPS: usize = 60;
const NAMES: [&str; 7] = ["a", "b", "d/e", "d/f", "d", "-x y", ".env"];
const GIT_STATE: &str = "git rev-parse HEAD; git ls-files -s; git diff --cached";

struct Run<'a> {
    work: Work<'a>,
    random: Rng,
    /// For each turn, the files at its start and at its end, but for those that are ignored.
    turns: Vec<[Files; 2]>,
    edits: usize,
}

impl Run<'_> {
    fn visible(&self) -> Files {
        let mut files = self.work.files();
        files.retain(|path, _| !path.ends_with(".env"));
        files
    }

    fn edit(&mut self) {
        let path = self.work.folder.join(self.random.choice(NAMES).unwrap());
        let mut lines: Vec<String> =
            fs::read_to_string(&path).unwrap_or_default().lines().map(str::to_owned).collect();
        let (folder, is_removal) = (path.parent().unwrap(), self.random.u8(..5) == 0);
        // A file may take a folder's place, and the other way round.
        drop((fs::remove_dir_all(&path), fs::remove_file(&path), fs::remove_file(folder)));
        if !is_removal {
            self.edits += 1;
            lines.insert(self.random.usize(..=lines.len()), format!("edit {}", self.edits));
            fs::create_dir_all(folder).unwrap();
            fs::write(path, lines.join("\n") + "\n").unwrap();
        }
    }

    fn mark(&mut self) {
        assert_eq!(self.work.turn("true")["turn"], self.turns.len());
        self.turns.push([self.turns.last().unwrap()[1].clone(), self.visible()]);
    }

    fn rewind(&mut self, how: &str) {
        let number = self.random.usize(..self.turns.len());
        let untouched = || (self.work.sh(GIT_STATE), fs::read(self.work.folder.join(".env")).ok());
        let (before, others) = (self.visible(), untouched());
        let output =
            finish(self.work.berth.spawn(&self.work.words(&format!("turn {how} {number}"))));
        let (after, [start, end]) = (self.visible(), &self.turns[number]);
        assert_eq!(untouched(), others);
        match (how, output.status.success()) {
            ("restore", succeeded) => assert!(succeeded && after == *end, "{output:?}"),
            (_, false) => assert!(after == before && (number == 0 || before != *end), "{output:?}"),
            (_, true) => {
                for path in before.keys().chain(after.keys()) {
                    assert!(
                        start.get(path) != end.get(path)
                            || after.get(path) == before.get(path)
                            || is_moved(start, end),
                        "{path:?}"
                    );
                    assert!(before != *end || after.get(path) == start.get(path), "{path:?}");
                }
            }
        }
        self.turns.extend((after != before).then_some([before, after]));
    }

    fn close(&mut self) {
        let before = (self.work.files(), self.work.sh(GIT_STATE));
        let ways = [
            &["task close"][..],
            &["task close --delete-branch"],
            &["task close --keep"],
            &["task close --keep", "task release"],
        ];
        self.random.choice(ways).unwrap().iter().for_each(|command| drop(self.work.ok(command)));
        self.work.berth.in_repo(COLLECT);
        self.work.ok("task restore");
        assert!((self.work.files(), self.work.sh(GIT_STATE)) == before);
    }

    /// Every state that Berth ever replaced, and every one that ended a turn, can still be had.
    fn check_history(&self) {
        self.work.berth.in_repo(COLLECT);
        for (number, [start, end]) in self.turns.iter().enumerate().skip(1) {
            self.work.ok(&format!("turn restore {number}"));
            assert!(self.visible() == *end, "the end of turn {number}");
            self.work.ok(&format!("turn revert {number}"));
            assert!(self.visible() == *start, "the start of turn {number}");
        }
    }
}

/// Git follows a file that a turn has added or removed to where a like one has gone.
fn is_moved(start: &Files, end: &Files) -> bool {
    !start.keys().eq(end.keys())
}

fn run(seed: u64) {
    let berth = Berth::with_repository();
    let mut run =
        Run { work: berth.work("t"), random: Rng::with_seed(seed), turns: Vec::new(), edits: 0 };
    run.turns.push([run.visible(), run.visible()]);
    for step in 0..STEPS {
        let choice = run.random.u8(..16);
        println!("seed {seed}, step {step}: {choice}");
        match choice {
            0..6 => run.edit(),
            6 => drop(run.work.sh("git add -A")),
            7 => drop(run.work.sh("git commit -q --allow-empty -m work")),
            8..11 => run.mark(),
            11 => run.rewind("restore"),
            12..14 => run.rewind("revert"),
            _ => run.close(),
        }
    }
    run.check_history();
}

#[test]
fn no_sequence_of_edits_turns_and_closes_loses_content() {
    let number = |name| std::env::var(name).ok().map(|value| value.parse::<u64>().unwrap());
    number("SEED").map_or(0..number("SEEDS").unwrap_or(4), |seed| seed..seed + 1).for_each(run);
}
