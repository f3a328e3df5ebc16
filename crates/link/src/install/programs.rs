//! The two programs that are to be installed, read and checked on this machine.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use berth_process::blocking;
use berth_protocol::{Error, ErrorKind, Result, host};
use berth_text::Text;
use sha2::{Digest, Sha256};

use super::Found;

/// In the order in which they are put in place.
const NAMES: [&str; 2] = [host::PROGRAM, "berth"];
pub const CHECKSUMS: &str = "SHA256SUMS";
/// For a tarball and for each program. A release's are under a tenth of it.
pub const MAX_BYTES: u64 = 512 << 20;
/// By their number in an ELF header, as `uname -m` names them.
const PROCESSORS: [(u16, &str); 6] = [
    (0x03, "i686"),
    (0x15, "ppc64le"),
    (0x28, "armv7l"),
    (0x3e, "x86_64"),
    (0xb7, "aarch64"),
    (0xf3, "riscv64"),
];

pub struct Program {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    pub checksum: String,
}

pub struct Programs(pub Vec<Program>);

impl Program {
    fn read(name: &'static str, source: impl Read) -> io::Result<Self> {
        let bytes = read_whole(source)?;
        Ok(Self { name, checksum: checksum(&bytes), bytes })
    }

    fn platform(&self) -> Option<String> {
        let &[.., low, high] =
            self.bytes.first_chunk::<20>().filter(|it| it.starts_with(b"\x7fELF"))?;
        let known =
            PROCESSORS.iter().find(|(number, _)| *number == u16::from_le_bytes([low, high]));
        known.map(|(_, processor)| format!("Linux {processor}"))
    }
}

impl Programs {
    pub async fn from_folder(folder: PathBuf) -> Result<Self> {
        let read = move |name| {
            let path = folder.join(name);
            let program = std::fs::File::open(&path).and_then(|file| Program::read(name, file));
            program.map_err(|cause| Error::file("read", &path, cause))
        };
        blocking(move || NAMES.into_iter().map(read).collect::<Result<_>>().map(Self)).await
    }

    /// It must match the checksums beside it, if those name it.
    pub async fn from_tarball(path: PathBuf) -> Result<Self> {
        blocking(move || {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let bytes = std::fs::File::open(&path)
                .and_then(read_whole)
                .map_err(|cause| unusable(&path, cause))?;
            let list = std::fs::read(path.with_file_name(CHECKSUMS)).unwrap_or_default();
            Self::unpack(&name, &bytes, listed_checksum(&list, &name))
        })
        .await
    }

    pub fn unpack(name: &str, tarball: &[u8], expected: Option<String>) -> Result<Self> {
        if expected.is_some_and(|expected| !expected.eq_ignore_ascii_case(&checksum(tarball))) {
            let message = format!("{name} does not match its checksum in {CHECKSUMS}");
            return Err(Error::new(
                ErrorKind::Invalid,
                message,
                "Download it again. Nothing was installed.",
            ));
        }
        find_in(tarball).map(Self).map_err(|cause| unusable(Path::new(name), cause))
    }

    pub fn check_fit(&self, machine: &str, found: &Found) -> Result<()> {
        let mut platforms = self.0.iter().filter_map(Program::platform);
        let Some(wrong) = platforms.find(|it| *it != found.platform()) else { return Ok(()) };
        Err(Error::new(
            ErrorKind::Invalid,
            format!("those programs are built for {wrong}, and {machine} is {}", found.platform()),
            format!("Name a tarball for its architecture, such as {}.", found.tarball()),
        ))
    }
}

fn find_in(tarball: &[u8]) -> io::Result<Vec<Program>> {
    let mut found = NAMES.map(|_| None);
    for entry in tar::Archive::new(flate2::read::GzDecoder::new(tarball)).entries()? {
        let entry = entry?;
        let path = entry.path()?.into_owned();
        // The completions for bash are called `berth` too.
        let place = NAMES.iter().position(|name| path.ends_with(Path::new("bin").join(name)));
        if let Some(place) = place.filter(|_| entry.header().entry_type().is_file()) {
            found[place] = Some(Program::read(NAMES[place], entry)?);
        }
    }
    let missing = |name| io::Error::other(format!("it has no bin/{name}"));
    found
        .into_iter()
        .zip(NAMES)
        .map(|(program, name)| program.ok_or_else(|| missing(name)))
        .collect()
}

fn read_whole(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        ..=MAX_BYTES => Ok(bytes),
        _ => Err(too_large()),
    }
}

pub fn too_large() -> io::Error {
    io::Error::other(format!("it is over the limit of {} MiB", MAX_BYTES >> 20))
}

fn unusable(path: &Path, cause: io::Error) -> Error {
    let message = format!("{} cannot be used as Berth's headless tarball: {cause}", path.display());
    Error::new(ErrorKind::Invalid, message, "Name a berth-headless-*.tar.gz on this machine.")
}

fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// From a list as `sha256sum` writes it.
pub fn listed_checksum(list: &[u8], name: &str) -> Option<String> {
    Text::decode(list)?.plain().split(['\r', '\n']).find_map(|line| {
        let (checksum, path) = line.trim().split_once(char::is_whitespace)?;
        let listed = path.trim_start().trim_start_matches('*').trim_start_matches("./");
        (listed == name).then(|| checksum.to_owned())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_of_checksums_is_read_however_it_was_saved() {
        let plain = "11  other.deb\r\n22 *./a.tar.gz\r\n";
        let wide = "\u{feff}".encode_utf16().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes);
        for list in [plain.into(), plain.replace('\n', "").into_bytes(), wide.collect()] {
            assert_eq!(super::listed_checksum(&list, "a.tar.gz").as_deref(), Some("22"));
        }
    }
}
