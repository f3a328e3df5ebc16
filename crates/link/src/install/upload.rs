//! Sending the programs through the shell. They replace the old ones only once they have arrived
//! whole and have run there. Cores and hosts run from copies, so none is disturbed.

use std::time::Duration;

use berth_protocol::api::MachineState;
use berth_protocol::{Error, ErrorKind, Result};
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use super::programs::{Program, Programs};
use super::{Found, Order};
use crate::Link;
use crate::failure::Failure;
use crate::shell::Shell;

/// Progress is reported after each.
const PIECE: usize = 256 << 10;

/// `ssh` may still hold 2 MB when the last piece has been written.
const LAST_BYTES: Duration = Duration::from_secs(180);

const PREPARE: &str = r#"
mkdir -p "$folder" && new=$(mktemp -d "$folder/.new.XXXXXX") || exit
trap 'rm -rf "$new"' EXIT
trap exit HUP PIPE TERM
say ready
"#;
const TRY: &str = r#"
chmod 755 "$new"/*
said=$("$new/berth" --version 2>&1 </dev/null)
status=$?
set -f
say $status $said
set +f
"#;
const PUT_IN_PLACE: &str =
    r#"mv -f "$new/berth-pty-host" "$new/berth" "$folder" || exit; say done"#;
const CLEAR_UP: &str = r#"rm -rf "$new"; trap - EXIT HUP PIPE TERM; say done"#;

/// The outer error ends the connection, and the inner one only the install.
type Outcome = Result<Result<()>, Failure>;

impl Link {
    pub async fn install(
        &self,
        shell: &mut Shell,
        found: &Found,
        order: Order,
    ) -> Result<(), Failure> {
        let steps = async {
            self.set_state(MachineState::Installing { sent: 0, total: total(&order.programs) });
            self.ask(shell, PREPARE).await?;
            let installed = self.send_and_try(shell, found, &order.programs).await?;
            self.ask(shell, CLEAR_UP).await.map(|_| installed)
        };
        let outcome: Outcome = steps.await;
        self.set_state(MachineState::Connecting);
        let told = outcome.clone().unwrap_or_else(|failure| {
            let message = format!("the install was cut short, since {}", failure.error().message);
            let remedy =
                "Check the network, and that the home folder there has room. Then try again.";
            Err(Error::new(ErrorKind::Unreachable, message, remedy))
        });
        order.outcome.send(told).unwrap_or_default();
        outcome.map(drop)
    }

    async fn send_and_try(&self, shell: &mut Shell, found: &Found, programs: &Programs) -> Outcome {
        let mut sent = 0;
        for program in &programs.0 {
            let checksum = self.send(shell, program, &mut sent, total(programs)).await?;
            if !checksum.starts_with(&program.checksum) {
                let message =
                    format!("{} does not have the right checksum on {}", program.name, self.name);
                let remedy =
                    "Nothing was installed. Check that `sha256sum` is there, and try again.";
                return Ok(Err(Error::new(ErrorKind::Protocol, message, remedy)));
            }
        }
        match self.ask(shell, TRY).await? {
            said if said.split(' ').next() == Some("0") => {
                self.ask(shell, PUT_IN_PLACE).await.map(|_| Ok(()))
            }
            said => Ok(Err(cannot_run(&self.name, found, &said))),
        }
    }

    /// Returns its checksum there.
    async fn send(
        &self,
        shell: &mut Shell,
        program: &Program,
        sent: &mut u64,
        total: u64,
    ) -> Result<String, Failure> {
        let (name, length) = (program.name, program.bytes.len());
        // Without the `exit`, the shell would run the rest of a program that it could not save.
        let receive = format!(
            r#"say ready
head -c {length} >"$new/{name}" || exit
say "$(sha256sum <"$new/{name}" 2>/dev/null || shasum -a 256 <"$new/{name}")""#
        );
        self.ask(shell, &receive).await?;
        for piece in program.bytes.chunks(PIECE) {
            let written = self.patiently(shell.input.write_all(piece)).await?;
            self.or_failure(written.ok(), shell).await?;
            *sent += piece.len() as u64;
            self.set_state(MachineState::Installing { sent: *sent, total });
        }
        let checksum = timeout(LAST_BYTES, shell.answer()).await;
        let checksum =
            checksum.map_err(|_| Failure::passing(&self.name, "it has stopped answering"))?;
        self.or_failure(checksum, shell).await
    }
}

fn total(programs: &Programs) -> u64 {
    programs.0.iter().map(|program| program.bytes.len() as u64).sum()
}

/// `said` is the exit status, then what the loader or the shell has printed.
fn cannot_run(machine: &str, found: &Found, said: &str) -> Error {
    let version = |after: &str| {
        let digits = after.split(|it: char| !it.is_ascii_digit() && it != '.').next()?;
        digits.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>()
    };
    let needed = said.split("GLIBC_").skip(1).filter_map(version).max();
    let needed = needed.map(|parts| Vec::from_iter(parts.iter().map(u32::to_string)).join("."));
    let message = match (needed, &*found.libc) {
        (_, "") if found.system == "Linux" => {
            format!("those programs need glibc, and {machine} has none")
        }
        (Some(needed), libc) => {
            format!("those programs need glibc {needed}, and {machine} has {libc}")
        }
        _ => format!(
            "those programs do not run on {machine}: {}",
            said.split_once(' ').map_or(said, |it| it.1)
        ),
    };
    let remedy =
        "Nothing was installed. Use a newer system, or build Berth there and put it on the PATH.";
    Error::new(ErrorKind::Launch, message, remedy)
}
