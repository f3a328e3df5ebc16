//! A result as it is made. Memory holds only its ends, and once it is long a private file has it all.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use berth_protocol::{Error, Home, Result, brief};

const MOST_SAVED: u64 = 1 << 30;

pub struct Capture {
    home: Home,
    most: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    total: u64,
    saved: Option<Result<(PathBuf, BufWriter<File>)>>,
}

impl Capture {
    pub fn new(home: &Home, most: usize) -> Self {
        Self {
            home: home.clone(),
            most,
            head: Vec::new(),
            tail: VecDeque::new(),
            total: 0,
            saved: None,
        }
    }

    pub fn whole(mut self, text: &str) -> String {
        self.push(text.as_bytes());
        self.finish()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if self.head.len() + bytes.len() > self.most {
            self.start_saving();
        }
        let room = MOST_SAVED.saturating_sub(self.total) as usize;
        self.write(|file| file.write_all(&bytes[..bytes.len().min(room)]));
        self.head.extend(&bytes[..bytes.len().min(self.most - self.head.len())]);
        self.tail.extend(&bytes[bytes.len().saturating_sub(self.most / 2)..]);
        self.tail.drain(..self.tail.len().saturating_sub(self.most / 2));
        self.total += bytes.len() as u64;
    }

    /// Returns the file, which has all that comes from now on too.
    pub fn start_saving(&mut self) -> Option<&Path> {
        if self.saved.is_none() {
            let created = brief::create_result(&self.home);
            self.saved = Some(created.map(|(path, file)| (path, BufWriter::new(file))));
            let head = self.head.clone();
            self.write(|file| file.write_all(&head));
        }
        self.saved.iter().flatten().next().map(|(path, _)| path.as_path())
    }

    pub fn flush(&mut self) {
        self.write(Write::flush);
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> std::io::Result<()>) {
        if let Some(Ok((path, file))) = &mut self.saved
            && let Err(cause) = write(file)
        {
            self.saved = Some(Err(Error::file("write", path, cause)));
        }
    }

    pub fn latest(&self, bytes: usize) -> String {
        let last = self.tail.iter().skip(self.tail.len().saturating_sub(bytes));
        // The first may be the rest of a character.
        String::from_utf8_lossy(&Vec::from_iter(last.copied().skip_while(|it| it & 0xc0 == 0x80)))
            .into()
    }

    pub fn finish(mut self) -> String {
        self.write(|file| file.flush().and_then(|()| brief::date_result(file.get_ref())));
        if self.total <= self.most as u64 {
            return String::from_utf8_lossy(&self.head).into_owned();
        }
        let head = String::from_utf8_lossy(&self.head);
        let head = &head[..head.floor_char_boundary(self.most / 2)];
        let whereabouts = match &self.saved {
            Some(Ok((path, _))) if self.total <= MOST_SAVED => {
                format!("All of it is in {}", path.display())
            }
            Some(Ok((path, _))) => {
                format!("Its first {} GiB is in {}", MOST_SAVED >> 30, path.display())
            }
            Some(Err(error)) => format!("It could not be saved: {}", error.message),
            None => String::new(),
        };
        let tail = self.latest(self.most / 2);
        format!(
            "{head}\n[The middle of these {} bytes is left out. {whereabouts}]\n{tail}",
            self.total
        )
    }
}
