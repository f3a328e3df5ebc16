//! Which machines a call goes to.

use std::sync::Arc;
use std::time::Duration;

use berth_client::Transport;
use berth_protocol::api::*;
use berth_protocol::{Error, Result};
use futures_util::future::join_all;
use serde_json::Value;
use tokio::time::timeout;

use crate::owners::subject_of;
use crate::peer::Peer;
use crate::{Fleet, lists, parse, to_json};

/// For each other machine's part in a call to all.
const PATIENCE: Duration = Duration::from_secs(5);

/// The caller goes on to look for what these have changed, so the copy is renewed before the reply.
const CHANGING_LISTS: [&str; 19] = [
    AddProject::NAME,
    RemoveProject::NAME,
    MoveProject::NAME,
    CreateTask::NAME,
    RenameTask::NAME,
    CloseTask::NAME,
    RestoreTask::NAME,
    RepairTask::NAME,
    StartWaitingAgent::NAME,
    RunScript::NAME,
    StartSession::NAME,
    RestartSession::NAME,
    ResumeSession::NAME,
    StopSession::NAME,
    StartLaunch::NAME,
    OpenFile::NAME,
    OpenDocument::NAME,
    OpenSettings::NAME,
    LandTasks::NAME,
];

impl Fleet {
    /// On the machine that is named, or else on the one that has the call's subject, or on all.
    pub async fn call(&self, method: &str, params: Value, machine: Option<&str>) -> Result<Value> {
        // Its answer is what loading waits for.
        if method == GetSettings::NAME && machine.is_none() {
            return self.local.call_by_name(method, params).await;
        }
        self.loaded().await?;
        let peers = self.peers();
        match (method, machine) {
            _ if method.starts_with("machine.") => self.answer_about_machines(method, params).await,
            (_, Some(machine)) => self.peer(machine)?.call_and_renew(method, params).await,
            _ if peers.is_empty() => self.local.call_by_name(method, params).await,
            (WatchSessions::NAME, _) => self.share_out(method, "sessions", params, &peers).await,
            (WatchWorktrees::NAME, _) => self.share_out(method, "tasks", params, &peers).await,
            _ => match subject_of(&params).map(|id| self.owner(id)) {
                Some(Some(peer)) if method == ExportUsage::NAME => {
                    self.export_from(&peer, parse(params)?).await
                }
                Some(Some(peer)) => peer.call_and_renew(method, params).await,
                Some(None) => self.local.call_by_name(method, params).await,
                None => self.call_all(method, params, &peers).await,
            },
        }
    }

    /// Of the machine that has this session.
    pub fn transport_for(&self, session: &str) -> Arc<dyn Transport> {
        self.owner(session).map_or(self.local.shared_transport(), |peer| peer.remote.clone())
    }

    async fn call_all(&self, method: &str, params: Value, peers: &[Arc<Peer>]) -> Result<Value> {
        if let Some(list) = lists::named(method) {
            return self.join_lists(list, params, peers).await;
        }
        match method {
            GetUsage::NAME => to_json(self.usage(parse::<GetUsage>(params)?.filter).await?),
            ExportUsage::NAME => to_json(self.export_usage(parse(params)?).await?),
            SearchOutput::NAME => to_json(self.search(params, peers).await?),
            SeeIncidents::NAME | ResumeAll::NAME => self.call_each(method, params, peers).await,
            SetPalette::NAME => {
                peers.iter().for_each(|peer| peer.stand(method, params.clone()));
                self.local.call_by_name(method, params).await
            }
            _ => self.local.call_by_name(method, params).await,
        }
    }

    /// Each machine is told of its own ids alone.
    async fn share_out(
        &self,
        method: &str,
        key: &str,
        mut params: Value,
        peers: &[Arc<Peer>],
    ) -> Result<Value> {
        let ids: Vec<String> = parse(params[key].clone())?;
        let owners = Vec::from_iter(ids.iter().map(|id| self.owner(id)));
        let share = |machine: Option<&str>| -> Value {
            let owned = ids
                .iter()
                .zip(&owners)
                .filter(|(_, owner)| owner.as_ref().map(|it| it.name()) == machine);
            owned.map(|(id, _)| id.as_str()).collect()
        };
        for peer in peers {
            params[key] = share(Some(peer.name()));
            peer.stand(method, params.clone());
        }
        params[key] = share(None);
        self.local.call_by_name(method, params).await
    }

    /// A machine that is away is left out, and its lists go on showing what is left to do.
    async fn call_each(&self, method: &str, params: Value, peers: &[Arc<Peer>]) -> Result<Value> {
        let (own, others) = tokio::join!(
            self.local.call_by_name(method, params.clone()),
            ask_each(method, &params, peers)
        );
        let mut own = own?;
        for (_, answer) in peers.iter().zip(others).filter(|(peer, _)| peer.is_connected()) {
            if let (Value::Array(more), Some(entries)) = (answer?, own.as_array_mut()) {
                entries.extend(more);
            }
        }
        Ok(own)
    }

    async fn search(&self, params: Value, peers: &[Arc<Peer>]) -> Result<SearchResults> {
        let method = SearchOutput::NAME;
        let (own, others) = tokio::join!(
            self.local.call_by_name(method, params.clone()),
            ask_each(method, &params, peers)
        );
        let mut all: SearchResults = parse(own?)?;
        for answer in others {
            match answer.and_then(parse) {
                Ok(SearchResults { sessions, truncated, errors }) => {
                    all.sessions.extend(sessions);
                    all.truncated |= truncated;
                    all.errors.extend(errors);
                }
                Err(error) => all.errors.push(error),
            }
        }
        all.sessions.sort_by_key(|it| {
            (it.session.closed_at.is_some(), std::cmp::Reverse(it.session.created_at))
        });
        Ok(all)
    }

    /// The file is on this machine, so this core writes it, with no row of its own.
    async fn export_from(&self, peer: &Peer, request: ExportUsage) -> Result<Value> {
        let rows = peer.rows(request.filter).await?;
        let nothing = UsageFilter { until: Some("1970-01-01".into()), ..UsageFilter::default() };
        let others = [(peer.name().to_owned(), rows)].into();
        to_json(self.local.call(ExportUsage { filter: nothing, file: request.file, others }).await?)
    }
}

async fn ask_each(method: &str, params: &Value, peers: &[Arc<Peer>]) -> Vec<Result<Value>> {
    join_all(peers.iter().map(|peer| peer.call_if_there(method, params.clone()))).await
}

impl Peer {
    async fn call_and_renew(&self, method: &str, params: Value) -> Result<Value> {
        let answer = self.call(method, params).await?;
        if CHANGING_LISTS.contains(&method) {
            // The call is done, whatever becomes of this. A lost link renews them all at its return.
            let changed = [
                Event::ProjectsChanged,
                Event::TasksChanged,
                Event::SessionsChanged,
                Event::LaunchesChanged,
            ];
            drop(timeout(PATIENCE, self.renew(&changed)).await);
        }
        Ok(answer)
    }

    async fn call_if_there(&self, method: &str, params: Value) -> Result<Value> {
        if !self.is_connected() {
            return Err(self.absence());
        }
        let late = |_| {
            Error::unreachable(
                self.name(),
                format!("it has not answered for {} s", PATIENCE.as_secs()),
            )
        };
        timeout(PATIENCE, self.call(method, params)).await.map_err(late)?
    }

    fn stand(&self, method: &str, params: Value) {
        self.standing.send_modify(|calls| drop(calls.insert(method.to_owned(), params)));
    }
}
