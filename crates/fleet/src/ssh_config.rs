//! The names in `~/.ssh/config`, to offer. Only `ssh` says what they mean.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use berth_protocol::api::check_machine_name;
use globset::Glob;

/// Far more than anyone includes.
const MAX_FILES: usize = 256;

pub fn hosts(home: &Path) -> Vec<String> {
    let (mut files, mut hosts) = (vec![home.join(".ssh").join("config")], BTreeSet::new());
    let mut read = BTreeSet::new();
    while let Some(file) = files.pop().filter(|_| read.len() < MAX_FILES) {
        if !read.insert(file.clone()) {
            continue;
        }
        let bytes = file.is_file().then(|| std::fs::read(file).ok()).flatten().unwrap_or_default();
        for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
            let Some((keyword, rest)) = line.trim().split_once([' ', '\t', '=']) else { continue };
            let words = shlex::split(rest.trim_start_matches([' ', '\t', '='])).unwrap_or_default();
            match keyword.to_ascii_lowercase().as_str() {
                "host" => {
                    hosts.extend(words.into_iter().filter(|it| check_machine_name(it).is_ok()))
                }
                "include" => files.extend(words.iter().flat_map(|pattern| matching(home, pattern))),
                _ => {}
            }
        }
    }
    hosts.into_iter().collect()
}

/// Wildcards count in the last part alone.
fn matching(home: &Path, pattern: &str) -> Vec<PathBuf> {
    let path =
        pattern.strip_prefix("~/").map_or(home.join(".ssh").join(pattern), |rest| home.join(rest));
    let glob = path.file_name().and_then(|name| Glob::new(name.to_str()?).ok());
    let Some((folder, glob)) = path.parent().zip(glob.map(|it| it.compile_matcher())) else {
        return Vec::new();
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| glob.is_match(entry.file_name())).map(|entry| entry.path()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn plain_names_are_found_in_included_files_too() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join(".ssh");
        std::fs::create_dir_all(folder.join("more")).unwrap();
        let config = "\u{feff}Host box *.lan !old # spare\r\n  HostName elsewhere\r\nInclude more/*.conf config\r\n";
        std::fs::write(folder.join("config"), config).unwrap();
        std::fs::write(folder.join("more/a.conf"), b"# caf\xe9\n\thost = \"gpu-1\" box\n").unwrap();
        assert_eq!(super::hosts(home.path()), ["box", "gpu-1"]);
    }
}
