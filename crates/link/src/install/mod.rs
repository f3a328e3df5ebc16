//! Putting Berth's programs in the user's home folder on the other machine.

mod download;
mod programs;
mod upload;

use std::path::PathBuf;
use std::sync::Mutex;

use berth_protocol::api::{InstallSource, MachineState, Offer};
use berth_protocol::{Error, ErrorKind, RELEASE, Result};
use semver::Version;
use tokio::sync::{Notify, oneshot};

use self::programs::Programs;
use crate::{Link, locked};

/// Under the home folder there.
const FOLDER: &str = ".local/lib/berth";
/// Where this build's headless tarballs are published, if anywhere.
const RELEASE_ADDRESS: Option<&str> = option_env!("BERTH_RELEASE_ADDRESS");

const PROBE: &str = r#"
unset BERTH_ASKPASS SSH_ASKPASS SSH_ASKPASS_REQUIRE
cd
for berth in "$folder/berth" "$(command -v berth)" "$HOME/.local/bin/berth" "$HOME/.cargo/bin/berth"; do
  version=$({ "$berth" relay --help >/dev/null && "$berth" --version; } 2>/dev/null </dev/null) && break
  version=
done
say "$(uname -s)|$(uname -m)|$(getconf GNU_LIBC_VERSION 2>/dev/null)|${version#berth }|$HOME"
"#;

/// A script that changes nothing there, and leaves the program that it finds in `$berth`.
pub fn probe() -> String {
    format!("folder=\"$HOME/{FOLDER}\"{PROBE}")
}

/// What the probe has found.
#[derive(Clone)]
pub struct Found {
    system: String,
    processor: String,
    /// Such as `glibc 2.36`, or empty.
    libc: String,
    pub release: Option<String>,
    home: String,
}

impl Found {
    pub fn parse(answer: &str) -> Self {
        let mut fields = answer.splitn(5, '|').map(str::to_owned);
        let [system, processor, libc, release, home] =
            [(); 5].map(|()| fields.next().unwrap_or_default());
        let processor = if processor == "arm64" { "aarch64".to_owned() } else { processor };
        Self { system, processor, libc, release: Some(release).filter(|it| !it.is_empty()), home }
    }

    fn platform(&self) -> String {
        format!("{} {}", self.system, self.processor)
    }

    fn is_like_this_machine(&self) -> bool {
        let own = (std::env::consts::OS, &*self.system);
        matches!(own, ("linux", "Linux") | ("macos", "Darwin"))
            && self.processor == std::env::consts::ARCH
    }

    /// Its name goes into an address, so it takes no more of that machine's words than it must.
    fn tarball(&self) -> String {
        let plain =
            |text: &str| text.replace(|it: char| !it.is_ascii_alphanumeric(), "_").to_lowercase();
        format!(
            "berth-headless-{RELEASE}-{}-{}.tar.gz",
            plain(&self.system),
            plain(&self.processor)
        )
    }
}

pub fn is_older(release: &str) -> bool {
    matches!((Version::parse(release), Version::parse(RELEASE)), (Ok(theirs), Ok(ours)) if theirs < ours)
}

pub struct Order {
    programs: Programs,
    outcome: oneshot::Sender<Result<()>>,
}

/// From the client that consents to the loop that holds the shell.
#[derive(Default)]
pub struct Orders {
    found: Mutex<Option<Found>>,
    waiting: Mutex<Option<Order>>,
    placed: Notify,
    one_at_a_time: tokio::sync::Mutex<()>,
}

impl Orders {
    pub fn note(&self, found: &Found) {
        *locked(&self.found) = Some(found.clone());
    }

    pub fn take(&self) -> Option<Order> {
        locked(&self.waiting).take()
    }

    pub fn fail(&self, error: &Error) {
        self.take().into_iter().for_each(|order| drop(order.outcome.send(Err(error.clone()))));
    }

    pub async fn ordered(&self) {
        while locked(&self.waiting).is_none() {
            self.placed.notified().await;
        }
    }
}

impl Link {
    pub async fn offer(&self, found: &Found) -> Offer {
        let address = self.settings().await.updates.release_address;
        let address = address.or(RELEASE_ADDRESS.map(str::to_owned)).filter(|it| !it.is_empty());
        let source = match address.filter(|_| found.system == "Linux") {
            Some(address) => InstallSource::Download { address },
            None if found.is_like_this_machine() => InstallSource::Own,
            None => InstallSource::Missing { tarball: found.tarball() },
        };
        let folder = format!("{}/{FOLDER}", found.home.trim_end_matches('/'));
        Offer { platform: found.platform(), folder, release: RELEASE.to_owned(), source }
    }

    /// The programs are fetched and checked first, so a mistake costs a live connection nothing.
    pub async fn order_install(&self, tarball: Option<PathBuf>) -> Result<()> {
        let _only = self.installs.one_at_a_time.lock().await;
        let found = self.ready_to_install().await?;
        let programs = match tarball {
            Some(path) => Programs::from_tarball(path).await?,
            None => self.usual_programs(&found).await?,
        };
        programs.check_fit(&self.name, &found)?;
        self.ready_to_install().await?;
        let (outcome, done) = oneshot::channel();
        *locked(&self.installs.waiting) = Some(Order { programs, outcome });
        self.installs.placed.notify_one();
        done.await.map_err(|_| Error::unreachable(&self.name, "the install was cut short"))?
    }

    async fn ready_to_install(&self) -> Result<Found> {
        let state = self.settled().await;
        let is_ready =
            matches!(state, MachineState::NeedsInstall { .. } | MachineState::Connected { .. });
        locked(&self.installs.found)
            .clone()
            .filter(|_| is_ready)
            .ok_or_else(|| state.absence(&self.name))
    }

    async fn usual_programs(&self, found: &Found) -> Result<Programs> {
        match self.offer(found).await.source {
            InstallSource::Own => Programs::from_folder(self.home.current_binaries()).await,
            InstallSource::Download { address } => {
                download::programs(&address, &found.tarball()).await
            }
            InstallSource::Missing { tarball } => Err(Error::new(
                ErrorKind::Invalid,
                format!(
                    "machine {} is {}, which this machine's programs are not built for",
                    self.name,
                    found.platform()
                ),
                format!("Name a tarball that is, such as {tarball}."),
            )),
        }
    }
}
