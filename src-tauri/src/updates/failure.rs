//! What the user is told when an update fails.

use berth_protocol::{Error, ErrorKind};
use tauri::utils::config::BundleType;
use tauri::utils::platform::bundle_type;
use tauri_plugin_updater::Error as Failure;

const UNCHANGED: &str = "Nothing was installed. Try again later, and report this if it stays so.";
const BY_HAND: &str =
    "Try again, or install the new package by hand. Sessions carry on either way.";

/// `what` completes "could not ...".
pub fn explain(what: &str, failure: Failure) -> Error {
    let (kind, cause, remedy) = match &failure {
        Failure::Minisign(_) | Failure::Base64(_) | Failure::SignatureUtf8(_) => (
            ErrorKind::Invalid,
            "its signature is not valid for this build's key".into(),
            UNCHANGED,
        ),
        Failure::SignedVersionMismatch { signed, announced } => {
            let cause = format!("its signature is for release {signed}, and not for {announced}");
            (ErrorKind::Invalid, cause, UNCHANGED)
        }
        Failure::MissingSignedVersion => {
            (ErrorKind::Invalid, "its signature names no release".into(), UNCHANGED)
        }
        Failure::Reqwest(_) | Failure::Network(_) => {
            let remedy = "Nothing was installed. Check your connection, then try again.";
            (ErrorKind::Disconnected, with_causes(&failure), remedy)
        }
        Failure::ReleaseNotFound | Failure::Serialization(_) => {
            (ErrorKind::Protocol, "the server has no readable list of releases".into(), UNCHANGED)
        }
        Failure::TargetNotFound(_) | Failure::TargetsNotFound(_) => {
            let remedy = "Try again later, or install that release by hand.";
            (ErrorKind::NotFound, "the new release has no package for this system".into(), remedy)
        }
        Failure::PackageInstallFailed | Failure::AuthenticationFailed => refused_by_the_system(),
        // After each way of asking for a password, the last is a `sudo` that may not be there.
        Failure::Io(cause) if cause.kind() == std::io::ErrorKind::NotFound && needs_root() => {
            refused_by_the_system()
        }
        _ => (ErrorKind::Launch, with_causes(&failure), BY_HAND),
    };
    Error::new(kind, format!("could not {what}: {cause}"), remedy)
}

fn needs_root() -> bool {
    matches!(bundle_type(), Some(BundleType::Deb | BundleType::Rpm))
}

fn refused_by_the_system() -> (ErrorKind, String, &'static str) {
    (ErrorKind::Launch, "no password was given, or the package manager refused".into(), BY_HAND)
}

/// The outermost says only that a request has failed.
fn with_causes(failure: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(failure), |it| it.source()).map(ToString::to_string);
    causes.collect::<Vec<_>>().join(": ")
}
