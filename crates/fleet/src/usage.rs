//! Usage across machines. Each core counts its own, and the totals are added when they are asked for,
//! so no call can be counted twice.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use berth_protocol::api::{
    Event, ExportUsage, GetUsage, MachineUsage, Method, NamedUsage, Usage, UsageFilter, UsageReport,
};
use berth_protocol::{Error, ErrorKind, MachineFolder, Result};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::kept::Kept;
use crate::peer::Peer;
use crate::{Fleet, parse, to_json};

pub const STALE_AFTER: [Event; 4] =
    [Event::UsageChanged, Event::TasksChanged, Event::ProjectsChanged, Event::SettingsChanged];
/// For each machine, by what was asked.
const MAX_REPORTS: usize = 16;
/// A window then shows what was last seen, and is told when the answer is in.
const WINDOW_PATIENCE: Duration = Duration::from_secs(1);
/// A command may have to connect first.
const COMMAND_PATIENCE: Duration = Duration::from_secs(25);

#[derive(Serialize, Deserialize)]
pub struct Answer {
    filter: UsageFilter,
    /// `None` if that machine knows nothing of the agent.
    report: Option<UsageReport>,
    #[serde(skip)]
    generation: Option<u64>,
}

pub struct Reports {
    /// The newest first.
    pub kept: Kept<Vec<Answer>>,
    /// Counts the changes there, so that a change here costs no question.
    generation: AtomicU64,
}

impl Reports {
    pub async fn load(folder: &MachineFolder) -> Self {
        Self { kept: Kept::load(folder.usage()).await, generation: AtomicU64::new(0) }
    }

    pub fn outdate(&self) {
        self.generation.fetch_add(1, Ordering::Relaxed);
    }

    fn generation(&self) -> Option<u64> {
        Some(self.generation.load(Ordering::Relaxed))
    }

    /// With whether nothing has changed since.
    fn last(&self, filter: &UsageFilter) -> (Option<UsageReport>, bool) {
        let kept = self.kept.get();
        let answer = kept.iter().find(|it| it.filter == *filter);
        answer.map_or((None, false), |it| (it.report.clone(), it.generation == self.generation()))
    }

    fn keep(&self, answer: Answer) {
        let mut kept = self.kept.change();
        kept.retain(|it| it.filter != answer.filter);
        kept.insert(0, answer);
        kept.truncate(MAX_REPORTS);
    }
}

impl Peer {
    async fn fetch_report(self: Arc<Self>, filter: UsageFilter) -> Result<()> {
        let generation = self.reports.generation();
        let report =
            match self.call(GetUsage::NAME, to_json(GetUsage { filter: filter.clone() })?).await {
                Err(error) if error.kind == ErrorKind::NotFound && filter.agent.is_some() => None,
                answer => Some(parse(answer?)?),
            };
        self.reports.keep(Answer { filter, report, generation });
        Ok(())
    }

    /// With whether it is current.
    async fn followed_report(
        self: &Arc<Self>,
        filter: &UsageFilter,
    ) -> (Option<UsageReport>, bool) {
        let (last, is_current) = self.reports.last(filter);
        if is_current || !self.is_connected() {
            return (last, self.is_connected());
        }
        let mut fetch = tokio::spawn(self.clone().fetch_report(filter.clone()));
        let fetched = timeout(WINDOW_PATIENCE, &mut fetch).await;
        if fetched.is_err() {
            let peer = self.clone();
            tokio::spawn(async move {
                matches!(fetch.await, Ok(Ok(()))).then(|| peer.tell(Event::UsageChanged))
            });
        }
        (self.reports.last(filter).0, matches!(fetched, Ok(Ok(Ok(())))))
    }

    async fn asked_report(self: &Arc<Self>, filter: &UsageFilter) -> (Option<UsageReport>, bool) {
        let fetch = async {
            self.connect_alone().await?;
            self.clone().fetch_report(filter.clone()).await
        };
        let is_current = timeout(COMMAND_PATIENCE, fetch).await == Ok(Ok(()));
        self.reports.kept.save().await;
        (self.reports.last(filter).0, is_current)
    }

    /// As CSV.
    pub async fn rows(&self, filter: UsageFilter) -> Result<String> {
        let request = ExportUsage { filter, file: None, others: BTreeMap::new() };
        parse(self.call(ExportUsage::NAME, to_json(request)?).await?)
    }

    /// For a fleet that follows no machine.
    async fn connect_alone(&self) -> Result<()> {
        self.remote.start_link().await?;
        self.refuse_a_twin(self.client.connection().await?.core()).await
    }
}

impl Fleet {
    /// Of every machine, unless the filter names a project, a task or a session.
    pub async fn usage(&self, filter: UsageFilter) -> Result<UsageReport> {
        let mut total = self.local.call(GetUsage { filter: filter.clone() }).await?;
        let peers = self.peers_within(&filter).await?;
        let filter = from_day(filter, &total);
        let ask = async |peer: &Arc<Peer>| match self.listener {
            Some(_) => peer.followed_report(&filter).await,
            None => peer.asked_report(&filter).await,
        };
        let mut asked = Vec::new();
        peers.iter().for_each(|peer| asked.push(ask(peer)));
        for (peer, (report, is_current)) in peers.iter().zip(join_all(asked).await) {
            let usage = report.as_ref().map(|it| it.totals.clone()).unwrap_or_default();
            total.machines.push(MachineUsage {
                machine: peer.name().to_owned(),
                usage,
                is_current,
            });
            report.into_iter().for_each(|report| add_report(&mut total, report));
        }
        Ok(total)
    }

    /// Refused while a machine is away, since a file would not show that its rows are missing.
    pub async fn export_usage(&self, mut request: ExportUsage) -> Result<String> {
        let peers = self.peers_within(&request.filter).await?;
        if peers.is_empty() {
            return self.local.call(request).await;
        }
        let own = self.local.call(GetUsage { filter: request.filter.clone() }).await?;
        let filter = from_day(request.filter.clone(), &own);
        for peer in peers {
            let ask = async {
                if self.listener.is_none() {
                    peer.connect_alone().await?;
                }
                peer.rows(filter.clone()).await
            };
            let remedy =
                "Try again once it is back. `berth usage --here --csv` gives this machine's rows."
                    .into();
            let rows = ask.await.map_err(|error| Error { remedy, ..error })?;
            request.others.insert(peer.name().to_owned(), rows);
        }
        self.local.call(request).await
    }

    async fn peers_within(&self, filter: &UsageFilter) -> Result<Vec<Arc<Peer>>> {
        if filter.project.is_some() || filter.task.is_some() || filter.session.is_some() {
            return Ok(Vec::new());
        }
        self.loaded().await.map(|()| self.peers())
    }
}

/// A period begins on this machine's day, and has no end, so another time zone hides nothing new.
fn from_day(filter: UsageFilter, own: &UsageReport) -> UsageFilter {
    UsageFilter { period: None, since: own.since.clone(), ..filter }
}

fn add_report(total: &mut UsageReport, other: UsageReport) {
    add(&mut total.totals, &other.totals);
    total.until = total.until.clone().max(other.by_day.keys().last().cloned().unwrap_or_default());
    let groups = [
        (&mut total.by_model, other.by_model),
        (&mut total.by_agent, other.by_agent),
        (&mut total.by_day, other.by_day),
    ];
    for (sums, more) in groups {
        more.into_iter().for_each(|(key, usage)| add(sums.entry(key).or_default(), &usage));
    }
    add_named(&mut total.by_project, other.by_project);
    add_named(&mut total.by_task, other.by_task);
    total.unattributed.tokens = total.unattributed.tokens.saturating_add(other.unattributed.tokens);
    total.unattributed.cost_usd += other.unattributed.cost_usd;
}

fn add_named(sums: &mut Vec<NamedUsage>, more: Vec<NamedUsage>) {
    for named in more {
        match sums.iter_mut().find(|it| it.id.is_none() && named.id.is_none()) {
            Some(outside_any) => add(&mut outside_any.usage, &named.usage),
            None => sums.push(named),
        }
    }
    let cost = |it: &NamedUsage| it.usage.cost_usd.unwrap_or(0.0);
    sums.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
}

fn add(sum: &mut Usage, more: &Usage) {
    let counts = [
        (&mut sum.input, more.input),
        (&mut sum.cache_read, more.cache_read),
        (&mut sum.cache_write, more.cache_write),
        (&mut sum.output, more.output),
        (&mut sum.calls, more.calls),
        (&mut sum.unpriced_calls, more.unpriced_calls),
    ];
    counts.into_iter().for_each(|(count, more)| *count = count.saturating_add(more));
    // In the billionths of a dollar that cores count in, so that no rounding shows.
    let cost = ((sum.cost_usd.unwrap_or(0.0) + more.cost_usd.unwrap_or(0.0)) * 1e9).round() / 1e9;
    sum.cost_usd = (sum.calls == 0 || sum.unpriced_calls < sum.calls).then_some(cost);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_unpriced_only_if_every_call_is() {
        let priced = |usd| Usage { calls: 1, cost_usd: Some(usd), ..Usage::default() };
        let unpriced = Usage { calls: 2, unpriced_calls: 2, ..Usage::default() };
        let none = Usage { cost_usd: Some(0.0), ..Usage::default() };
        for (mut sum, more, cost) in [
            (priced(0.1), priced(0.2), Some(0.3)),
            (priced(0.1), unpriced.clone(), Some(0.1)),
            (none.clone(), unpriced, None),
            (none.clone(), none, Some(0.0)),
        ] {
            add(&mut sum, &more);
            assert_eq!(sum.cost_usd, cost);
        }
    }
}
