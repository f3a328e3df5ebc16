//! Ids, and the names that people give.

use berth_protocol::{Error, ErrorKind, Result};

/// Without the letters that are mistaken for digits.
const ALPHABET: &[u8] = b"0123456789abcdefghjkmnpqrstvwxyz";
const MAX_NAME: usize = 200;

/// Sixty random bits, so that ids from several cores can stand in one list.
pub fn new(kind: char) -> String {
    let random = (0..12).map(|_| char::from(ALPHABET[fastrand::usize(..ALPHABET.len())]));
    [kind, '-'].into_iter().chain(random).collect()
}

/// Whether [`new`] could have made it. Upkeep deletes nothing by another name, since the state folder
/// may be one in which the user keeps other things.
pub fn is_one(kinds: &str, name: &str) -> bool {
    name.split_once('-').is_some_and(|(kind, rest)| {
        kind.len() == 1
            && kinds.contains(kind)
            && rest.len() == 12
            && rest.bytes().all(|it| ALPHABET.contains(&it))
    })
}

/// As `tempfile` names what a kill has left half written.
pub fn is_temporary(name: &str) -> bool {
    name.strip_prefix(".tmp").is_some_and(|rest| rest.len() == 6)
}

/// A task's or session's name, without the blanks around it.
pub fn checked_name(name: &str) -> Result<String> {
    let name = name.trim();
    let fault = match name.chars().count() {
        0 => "is empty".to_owned(),
        length if length > MAX_NAME => {
            format!("has {length} characters, over the limit of {MAX_NAME}")
        }
        _ if name.contains(char::is_control) => "has a line break or control character".to_owned(),
        _ => return Ok(name.to_owned()),
    };
    Err(Error::new(ErrorKind::Invalid, format!("the name {fault}"), "Use one short line of text."))
}

/// The one id among those that `wanted` could stand for.
pub fn only_match(kind: &str, wanted: &str, mut ids: Vec<String>, lister: &str) -> Result<String> {
    match (ids.pop(), ids.pop()) {
        (Some(id), None) => Ok(id),
        (Some(one), Some(other)) => Err(Error::new(
            ErrorKind::Invalid,
            format!("`{wanted}` could be more than one {kind}, such as {other} and {one}"),
            format!("Give the whole id, as `{lister}` shows it."),
        )),
        (None, _) => Err(Error::new(
            ErrorKind::NotFound,
            format!("there is no {kind} `{wanted}`"),
            format!("`{lister}` lists them."),
        )),
    }
}
