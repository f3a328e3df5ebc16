//! Which variables a child may see.

use berth_protocol::Variables;
use wildmatch::WildMatch;

use crate::appimage::AppImage;

/// What ordinary development needs. A `*` stands for any text.
const DEFAULTS: &str = include_str!("allowed-variables.txt");

/// A name with one of these in it passes only when it is listed exactly, never by a pattern.
const SECRET_WORDS: [&str; 7] =
    ["KEY", "SECRET", "TOKEN", "PASSWORD", "PASSWD", "CREDENTIAL", "AUTH"];

pub struct AllowList {
    names: Vec<String>,
    patterns: Vec<WildMatch>,
}

/// An environment after the allow-list.
#[derive(Debug, Default)]
pub struct Filtered {
    pub passed: Variables,
    /// Names alone, so that they can be stored and shown.
    pub withheld: Vec<String>,
}

impl AllowList {
    /// The defaults, and these names and patterns.
    pub fn with<'a>(extra: impl IntoIterator<Item = &'a String>) -> Self {
        let defaults = DEFAULTS.lines().filter(|line| !line.starts_with('#'));
        let entries =
            defaults.flat_map(str::split_whitespace).chain(extra.into_iter().map(|s| &**s));
        let (patterns, names): (Vec<_>, _) = entries.map(canonical).partition(|e| e.contains('*'));
        Self { names, patterns: patterns.iter().map(|pattern| WildMatch::new(pattern)).collect() }
    }

    pub fn allows(&self, name: &str) -> bool {
        let name = canonical(name);
        self.names.contains(&name)
            || (!is_secret(&name) && self.patterns.iter().any(|p| p.matches(&name)))
    }

    pub fn filter(&self, variables: Variables) -> Filtered {
        let (passed, withheld): (_, Variables) =
            variables.into_iter().partition(|(name, _)| self.allows(name));
        Filtered { passed, withheld: withheld.into_keys().collect() }
    }
}

/// This process's environment, less what an AppImage has added and what is not Unicode.
pub fn current() -> Variables {
    let unicode = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        let (name, value) = (canonical(name.to_str()?), value.into_string().ok()?);
        match AppImage::own() {
            Some(image) => image.users_value(&name, &value).map(|value| (name, value)),
            None => Some((name, value)),
        }
    };
    std::env::vars_os().filter_map(unicode).collect()
}

pub fn get<'a>(variables: &'a Variables, name: &str) -> Option<&'a str> {
    variables.get(&canonical(name)).map(String::as_str).filter(|value| !value.is_empty())
}

/// Windows ignores the case of a name, so there every name is kept in capitals.
pub fn canonical(name: &str) -> String {
    if cfg!(windows) { name.to_uppercase() } else { name.to_owned() }
}

pub fn is_secret(name: &str) -> bool {
    let upper = name.to_uppercase();
    SECRET_WORDS.iter().any(|word| upper.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_passes_only_by_its_exact_name() {
        let list = AllowList::with(&["MY_*".to_owned(), "MY_API_KEY".to_owned()]);
        for name in ["PATH", "LC_ALL", "SSH_AUTH_SOCK", "CARGO_HOME", "MY_MODE", "MY_API_KEY"] {
            assert!(list.allows(name), "{name}");
        }
        for name in ["CARGO_REGISTRY_TOKEN", "npm_config__authToken", "MY_Secret", "DATABASE_URL"] {
            assert!(!list.allows(name), "{name}");
        }
    }
}
