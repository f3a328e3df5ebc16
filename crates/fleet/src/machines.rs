//! Adding, removing and mending machines.

use std::sync::Arc;

use berth_client::{Client, Remote, Transport};
use berth_process::{blocking, files};
use berth_protocol::api::*;
use berth_protocol::link::Request;
use berth_protocol::{Error, ErrorKind, Home, Result};
use serde_json::Value;

use crate::{Fleet, parse, ssh_config, to_json};

/// One that is there already is reached in this way from now on.
pub async fn add(local: &Client, name: &str, command: Vec<String>) -> Result<()> {
    check_machine_name(name)?;
    let key = vec!["machines".into(), name.into(), "command".into()];
    local.call(ChangeSetting { key, value: command.into() }).await.map(drop)
}

pub async fn remove(home: &Home, local: &Arc<Client>, name: &str) -> Result<()> {
    let remote = Remote::new(home, name, local.clone())?;
    if !local.call(GetSettings {}).await?.values.machines.contains_key(name) {
        return Err(Error::no_machine(name));
    }
    local
        .call(ChangeSetting { key: vec!["machines".into(), name.into()], value: Value::Null })
        .await?;
    remote.end_link().await;
    let folder = remote.folder().0.clone();
    blocking(move || files::delete(&folder).map_err(|cause| Error::file("delete", &folder, cause)))
        .await
}

impl Fleet {
    pub(crate) async fn answer_about_machines(&self, method: &str, params: Value) -> Result<Value> {
        match method {
            ListMachines::NAME => {
                to_json(Vec::from_iter(self.peers().iter().map(|it| it.describe())))
            }
            SuggestMachines::NAME => to_json(self.suggest().await),
            AddMachine::NAME => to_json(self.add(parse(params)?).await?),
            RemoveMachine::NAME => {
                remove(&self.home, &self.local, &parse::<RemoveMachine>(params)?.machine).await?;
                to_json(self.reload().await?)
            }
            ConnectMachine::NAME => to_json(self.connect(parse(params)?).await?),
            AnswerQuestion::NAME => {
                let AnswerQuestion { machine, question, answer } = parse(params)?;
                to_json(
                    self.peer(&machine)?.remote.tell(Request::Answer { question, answer }).await?,
                )
            }
            InstallOnMachine::NAME => {
                let InstallOnMachine { machine, tarball } = parse(params)?;
                to_json(self.peer(&machine)?.remote.tell(Request::Install { tarball }).await?)
            }
            ForwardPort::NAME => {
                let ForwardPort { machine, port } = parse(params)?;
                to_json(self.peer(&machine)?.forward(port).await?)
            }
            _ => Err(Error::protocol(format!("there is no method `{method}`"))),
        }
    }

    async fn suggest(&self) -> Vec<String> {
        let mut hosts = blocking(|| std::env::home_dir().map(|home| ssh_config::hosts(&home)))
            .await
            .unwrap_or_default();
        hosts.retain(|host| self.peer(host).is_err());
        hosts
    }

    async fn add(&self, AddMachine { name, command }: AddMachine) -> Result<()> {
        let words = shlex::split(&command.unwrap_or_default()).ok_or_else(|| {
            Error::new(
                ErrorKind::Invalid,
                "the command has a quote that is not closed",
                "Write it as in a shell.",
            )
        })?;
        add(&self.local, name.trim(), words).await?;
        self.reload().await
    }

    async fn connect(&self, ConnectMachine { machine }: ConnectMachine) -> Result<()> {
        let peer = self.peer(&machine)?;
        peer.remote.allow_starting_core(true);
        peer.remote.connect_now().await?;
        peer.try_now.notify_one();
        Ok(())
    }
}
