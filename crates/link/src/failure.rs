//! Why a connection has ended, and whether to try again unasked.

use berth_protocol::{Error, ErrorKind};

/// A jump host adds lines after the one that matters, and a banner stands before it.
const LAST_LINES: usize = 4;

#[derive(Clone)]
pub enum Failure {
    Passing(Error),
    /// Trying again would fail the same way, and servers ban those who do.
    Lasting(Error),
}

impl Failure {
    pub fn passing(machine: &str, cause: impl std::fmt::Display) -> Self {
        Self::Passing(Error::unreachable(machine, cause))
    }

    pub fn lasting(message: String, remedy: impl Into<String>) -> Self {
        Self::Lasting(Error::new(ErrorKind::Unreachable, message, remedy))
    }

    /// From what `ssh`, or the command in its place, has printed as errors.
    pub fn from_complaints(machine: &str, complaints: &str) -> Self {
        let lines = Vec::from_iter(complaints.lines().map(str::trim).filter(|it| !it.is_empty()));
        let last = &lines[lines.len().saturating_sub(LAST_LINES)..];
        let find = |words: &str| last.iter().find(|line| line.contains(words));
        if find("Host key verification failed").is_some() {
            return bad_host_key(machine, &lines);
        }
        match find("Permission denied (").or(find("Too many authentication failures")) {
            Some(line) => Self::lasting(
                format!("machine {machine} has refused the sign-in: {line}"),
                format!("Check that `ssh {machine}` works in a terminal, then connect again."),
            ),
            None => Self::passing(machine, last.last().unwrap_or(&"the connection was closed")),
        }
    }

    pub fn error(&self) -> &Error {
        let (Self::Passing(error) | Self::Lasting(error)) = self;
        error
    }
}

fn bad_host_key(machine: &str, lines: &[&str]) -> Failure {
    if !lines.iter().any(|line| line.contains("REMOTE HOST IDENTIFICATION HAS CHANGED")) {
        return Failure::lasting(
            format!("the host key of {machine} is not trusted"),
            format!("Check it with `ssh {machine}` in a terminal, then connect again."),
        );
    }
    let place = lines.iter().find(|line| line.starts_with("Offending "));
    let place = place.map(|line| format!(" ({line})")).unwrap_or_default();
    Failure::lasting(
        format!("the host key of {machine} has changed, so someone may be listening in{place}"),
        "If you know that the machine was set up anew, remove the old key with `ssh-keygen -R`, then connect again.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_is_not_tried_again() {
        let jumped = "me@jump: Permission denied (publickey).\r\nkex_exchange_identification: closed\r\nConnection closed by UNKNOWN port 65535\r\n";
        let banner = "Permission denied (to strangers)\n1\n2\n3\nConnection reset by peer\n";
        for (complaints, lasts, words) in [
            (jumped, true, "refused the sign-in: me@jump"),
            ("Host key verification failed.\n", true, "is not trusted"),
            (banner, false, "unreachable: Connection reset by peer"),
            ("", false, "was closed"),
        ] {
            let failure = Failure::from_complaints("box", complaints);
            assert_eq!(matches!(failure, Failure::Lasting(_)), lasts, "{complaints}");
            assert!(failure.error().message.contains(words), "{}", failure.error());
        }
    }
}
