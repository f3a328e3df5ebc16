//! `berth machine`, and connecting for `--on`.

use std::path::PathBuf;
use std::sync::Arc;

use berth_client::{Client, Remote};
use berth_protocol::api::{
    GetSettings, InstallSource, Machine, MachineState, Offer, Question, QuestionKind,
};
use berth_protocol::link::Request;
use berth_protocol::{Error, Home, Result};
use futures_util::future::try_join_all;
use serde_json::json;

use super::{Berth, absolute_here};
use crate::arguments::MachineCommand;
use crate::{ask, print};

pub async fn run(
    Berth { client, printer }: &Berth,
    home: &Home,
    command: MachineCommand,
) -> Result<()> {
    let remote = |name: &str| Remote::new(home, name, client.clone());
    let show = async |name: &str| {
        printer.show(&look_at(client, &remote(name)?).await?, |it| {
            vec![format!("{name}: {}", describe(it))]
        })
    };
    let tarball_at = |path: Option<PathBuf>| path.as_deref().map(absolute_here).transpose();
    match command {
        MachineCommand::Add { name, install: has_consent, tarball, command } => {
            let (remote, tarball) = (remote(&name)?, tarball_at(tarball)?);
            berth_fleet::add_machine(client, &name, command).await?;
            if let Some(offer) = reach(&remote).await? {
                if !has_consent
                    && tarball.is_none()
                    && !ask::yes_or_no(&consent(&name, &offer)).await?
                {
                    return Err(MachineState::NeedsInstall { offer }.absence(&name));
                }
                install(&remote, tarball).await?;
            }
            show(&name).await
        }
        MachineCommand::Ls => list(client, home, printer).await,
        MachineCommand::Connect { name } => {
            connect(&Arc::new(remote(&name)?)).await?.connection().await?;
            show(&name).await
        }
        MachineCommand::Install { name, tarball } => {
            let remote = remote(&name)?;
            reach(&remote).await?;
            install(&remote, tarball_at(tarball)?).await?;
            show(&name).await
        }
        MachineCommand::Forward { name, port, local } => {
            let remote = Arc::new(remote(&name)?);
            connect(&remote).await?;
            let (local, mut link): (u16, _) = remote.ask(Request::Forward { port, local }).await?;
            let line =
                format!("127.0.0.1:{local} leads to port {port} on {name}. Ctrl+C ends that.");
            printer.show(&json!({ "port": local }), |_| vec![line])?;
            link.reader.next::<()>().await?;
            Err(Error::unreachable(&name, "its link has been ended"))
        }
        MachineCommand::Rm { name } => {
            berth_fleet::remove_machine(home, client, &name).await?;
            printer.show(&json!({}), |_| Vec::new())
        }
    }
}

/// A client of that machine's core.
pub async fn connect(remote: &Arc<Remote>) -> Result<Client> {
    match reach(remote).await? {
        Some(offer) => Err(MachineState::NeedsInstall { offer }.absence(remote.name())),
        None => Ok(remote.client()),
    }
}

/// Returns the offer if Berth is not there.
async fn reach(remote: &Remote) -> Result<Option<Offer>> {
    remote.start_link().await?;
    remote.connect_now().await?;
    let mut states = remote.watch().await?;
    loop {
        match states.current.clone() {
            MachineState::Connected { .. } => return Ok(None),
            MachineState::NeedsInstall { offer } => return Ok(Some(offer)),
            MachineState::Connecting | MachineState::Installing { .. } => {}
            MachineState::Asking { question } => answer(remote, question).await?,
            away => return Err(away.absence(remote.name())),
        }
        states.changed().await?;
    }
}

async fn answer(remote: &Remote, Question { id, text, kind }: Question) -> Result<()> {
    let answer = match kind {
        QuestionKind::Notice => {
            print::note(&text);
            return Ok(());
        }
        QuestionKind::Confirm => ask::line(&text).await?,
        QuestionKind::Secret => ask::secret(&text).await?,
    };
    if answer.is_none() {
        print::note(&format!("Not answered: {}", text.lines().next().unwrap_or_default()));
    }
    // The window may have answered first, and the next state says how it went either way.
    remote.tell(Request::Answer { question: id, answer }).await.unwrap_or_default();
    Ok(())
}

/// An upgrade connects anew, so `ssh` may ask again meanwhile.
async fn install(remote: &Remote, tarball: Option<PathBuf>) -> Result<()> {
    let mut states = remote.watch().await?;
    let attend = async {
        loop {
            states.changed().await?;
            if let MachineState::Asking { question } = states.current.clone() {
                answer(remote, question).await?;
            }
        }
    };
    tokio::select! {
        installed = remote.tell(Request::Install { tarball }) => installed?,
        failed = attend => return failed,
    }
    reach(remote).await.map(drop)
}

fn consent(name: &str, Offer { folder, release, source, .. }: &Offer) -> String {
    let from = match source {
        InstallSource::Download { address } => format!(", from {address}"),
        _ => String::new(),
    };
    format!("{name} does not have Berth. Install {release} in {folder} there{from}?")
}

async fn list(client: &Arc<Client>, home: &Home, printer: &print::Printer) -> Result<()> {
    let names = client.call(GetSettings {}).await?.values.machines.into_keys();
    let remotes =
        names.map(|name| Remote::new(home, &name, client.clone())).collect::<Result<Vec<_>>>()?;
    let machines = try_join_all(remotes.iter().map(|remote| look_at(client, remote))).await?;
    printer.show(&machines, |machines| {
        let rows = machines.iter().map(|it| [it.name.clone(), describe(it)]);
        print::table(["NAME", "STATE"], rows, "No machines. `berth machine add NAME` adds one.")
    })
}

async fn look_at(client: &Client, remote: &Remote) -> Result<Machine> {
    remote.start_link().await?;
    let mut states = remote.watch().await?;
    while states.current == MachineState::Connecting {
        states.changed().await?;
    }
    let settings = client.call(GetSettings {}).await?.values.machines.remove(remote.name());
    Ok(Machine {
        name: remote.name().to_owned(),
        command: settings.unwrap_or_default().command,
        state: states.current,
    })
}

fn describe(Machine { name, state, .. }: &Machine) -> String {
    match state {
        MachineState::Connected { release, upgrade: None } => format!("connected, Berth {release}"),
        MachineState::Connected { release, upgrade: Some(offer) } => {
            format!(
                "connected, Berth {release}; `berth machine install {name}` upgrades it to {}",
                offer.release
            )
        }
        MachineState::Installing { .. } => "installing".into(),
        away => away.absence(name).message,
    }
}
