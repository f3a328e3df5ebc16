#![cfg(test)]

use std::fs;
use std::path::PathBuf;

use berth_protocol::{Palette, Size};
use berth_terminal::{OutputFile, SavedOutput, Terminal};
use tempfile::TempDir;

struct Saving {
    terminal: Terminal,
    file: OutputFile,
    path: PathBuf,
    _folder: TempDir,
}

impl Saving {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("output");
        let terminal = Terminal::new(Size { cols: 20, rows: 3 }, Palette::default());
        Self { terminal, file: OutputFile::new(path.clone()), path, _folder: folder }
    }

    fn save(&mut self, output: &str) {
        self.terminal.feed(output.as_bytes());
        self.file.add(&self.terminal.take_change(self.file.starts_afresh())).unwrap();
        self.terminal.compress();
    }

    fn read(&self) -> SavedOutput {
        SavedOutput::read(&self.path).unwrap().unwrap()
    }

    fn length(&self) -> usize {
        fs::metadata(&self.path).unwrap().len() as usize
    }
}

#[test]
fn saved_output_keeps_the_text_and_switches_on_no_mode() {
    let mut saving = Saving::new();
    assert_eq!(SavedOutput::read(&saving.path).unwrap(), None);
    saving.save("1\r\n2\r\n3\r\n4\x1b[?1049;1000;2004h\x1b[>1u\x1b=\x1b[Hfull");
    assert_eq!(saving.read().text(false), "full\n");
    assert_eq!(saving.read().text(true), "1\n2\n3\n4\nfull\n");
    assert!(!saving.read().picture.contains('\x1b'));
}

#[test]
fn the_file_follows_every_change_and_stays_small() {
    let (mut saving, mut random) = (Saving::new(), fastrand::Rng::with_seed(1));
    for _ in 0..400 {
        let lines = random.choice([0, 1, 1, 30, 30, 900, 900, 12_000]).unwrap();
        let mut output: String = (0..lines).map(|_| format!("é{:x}\r\n", random.u64(..))).collect();
        match random.u8(..12) {
            0 => output += "\x1b[3J",
            1 => output += "\x1bc",
            2..5 => {
                saving.terminal.resize(Size { cols: random.u16(9..40), rows: random.u16(1..9) })
            }
            _ => output += "no newline yet",
        }
        saving.save(&output);
        assert!(saving.read().text(true) == saving.terminal.text(true));
        assert!(saving.length() < 1 << 20);
    }
}

#[test]
fn a_save_writes_only_what_is_new() {
    let mut saving = Saving::new();
    saving.save(&(0..9000).map(|line| format!("{line}\r\n")).collect::<String>());
    let before = saving.length();
    saving.save("one more\r\n");
    assert!((1..100).contains(&(saving.length() - before)));
}

#[test]
fn a_save_that_was_cut_short_costs_only_itself() {
    let mut saving = Saving::new();
    saving.save("1\r\n2\r\n3\r\n4");
    let first = saving.length();
    saving.save("\r\n5");
    let whole = fs::read(&saving.path).unwrap();
    for length in first..whole.len() {
        // Some file systems leave zeros where the rest should have been.
        for rest in [0, whole.len() - length] {
            let cut = [&whole[..length], &vec![0; rest]].concat();
            assert_eq!(SavedOutput::decode(&cut).unwrap().text(true), "1\n2\n3\n4\n");
        }
    }
    fs::write(&saving.path, &whole[..first - 1]).unwrap();
    assert!(SavedOutput::read(&saving.path).unwrap_err().message.contains("damaged"));
}
