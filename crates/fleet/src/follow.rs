//! Following another machine's link, and while that is up, its core.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::future::pending;
use std::sync::Mutex;
use std::time::Duration;

use berth_client::{CoreIdentity, Transport};
use berth_protocol::api::{Event, MachineState};
use berth_protocol::{Backoff, Error, ErrorKind, Result, clock};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

use crate::peer::Peer;
use crate::{lists, locked, usage};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const SOUND_AFTER: Duration = Duration::from_secs(10);
/// Between two rounds of events, so that what they cost does not grow with their number.
const REST: Duration = Duration::from_millis(150);

/// The events that have not been dealt with, each once.
#[derive(Default)]
pub struct News {
    events: Mutex<Vec<Event>>,
    arrived: Notify,
}

impl News {
    pub fn add(&self, event: Event) {
        let is_ours_alone = matches!(event, Event::ShuttingDown | Event::MachinesChanged);
        let mut events = locked(&self.events);
        if !is_ours_alone && !events.contains(&event) {
            events.push(event);
            self.arrived.notify_one();
        }
    }

    async fn next(&self) -> Vec<Event> {
        self.arrived.notified().await;
        std::mem::take(&mut locked(&self.events))
    }
}

impl Peer {
    pub async fn follow(&self) {
        let follow = self.again_and_again(async || {
            let Err(error) = self.follow_link().await;
            self.forget_forwards();
            Err(error)
        });
        tokio::select! {
            never = follow => never,
            never = self.lists.copies.keep_saving() => never,
            never = self.reports.kept.keep_saving() => never,
        }
    }

    async fn again_and_again<Work: Future<Output = Result<()>>>(
        &self,
        work: impl Fn() -> Work,
    ) -> ! {
        let mut backoff = Backoff::new(FIRST_PAUSE, LONGEST_PAUSE);
        loop {
            let began = Instant::now();
            if let Err(error) = work().await {
                self.fail(error);
            }
            if began.elapsed() >= SOUND_AFTER {
                backoff.reset();
            }
            if timeout(backoff.fail(), self.try_now.notified()).await.is_ok() {
                backoff.reset();
            }
        }
    }

    fn fail(&self, error: Error) {
        let since = match self.describe().state {
            MachineState::Unreachable { since, .. } => since,
            _ => clock::now(),
        };
        self.set_state(match error.kind {
            ErrorKind::Ended => MachineState::Stopped,
            ErrorKind::Unreachable | ErrorKind::Disconnected => {
                MachineState::Unreachable { error, since }
            }
            _ => MachineState::Refused { error },
        });
    }

    async fn follow_link(&self) -> Result<Infallible> {
        self.remote.start_link().await?;
        let mut states = self.remote.watch().await?;
        loop {
            let state = states.current.clone();
            tokio::select! {
                biased;
                changed = states.changed() => changed?,
                never = self.live_in(state) => never,
            }
        }
    }

    async fn live_in(&self, state: MachineState) -> ! {
        if !matches!(state, MachineState::Connected { .. }) {
            self.set_state(state);
            match pending::<Infallible>().await {}
        }
        self.again_and_again(|| self.follow_core(state.clone())).await
    }

    /// Nothing is replayed: whatever was missed is in the lists and the totals, once.
    async fn follow_core(&self, connected: MachineState) -> Result<()> {
        let api = self.client.connection().await?;
        self.remote.allow_starting_core(true);
        self.refuse_a_twin(api.core()).await?;
        self.renew(&[Event::Lagged]).await?;
        self.reports.outdate();
        self.set_state(connected);
        self.tell(Event::Lagged);
        tokio::select! {
            biased;
            () = api.closed() => Ok(()),
            Err(error) = self.pass_on_events() => Err(error),
            never = self.keep_standing_calls() => never,
            never = self.pass_on_notifications() => never,
        }
    }

    /// Its tasks would be listed twice, and its usage counted twice.
    pub async fn refuse_a_twin(&self, core: CoreIdentity) -> Result<()> {
        let Some(fleet) = self.fleet.upgrade() else { return Ok(()) };
        let is_local = fleet.local.connection().await.is_ok_and(|local| local.core() == core);
        let others = fleet.peers().into_iter().filter(|it| it.name() != self.name());
        let other = others.into_iter().find(|it| *locked(&it.core) == Some(core));
        let Some(twin) = other.as_ref().map(|it| it.name()).or(is_local.then_some("this machine"))
        else {
            *locked(&self.core) = Some(core);
            return Ok(());
        };
        let message = format!("machine {} leads to the same Berth as {twin}", self.name());
        Err(Error::new(ErrorKind::Conflict, message, "Remove it. Nothing there is stopped."))
    }

    async fn pass_on_events(&self) -> Result<Infallible> {
        loop {
            let (listed, others): (Vec<_>, Vec<_>) =
                self.news.next().await.into_iter().partition(|&it| lists::is_renewed_by(it));
            others.into_iter().for_each(|event| self.tell(event));
            if listed.iter().any(|it| *it == Event::Lagged || usage::STALE_AFTER.contains(it)) {
                self.reports.outdate();
            }
            self.renew(&listed).await?;
            listed.into_iter().for_each(|event| self.tell(event));
            sleep(REST).await;
        }
    }

    /// One that fails is made again with the next connection, or its next change.
    async fn keep_standing_calls(&self) -> ! {
        let (mut standing, mut made) = (self.standing.subscribe(), BTreeMap::new());
        loop {
            let wanted = standing.borrow_and_update().clone();
            for (method, params) in wanted {
                if made.get(&method) != Some(&params)
                    && self.call(&method, params.clone()).await.is_ok()
                {
                    made.insert(method, params);
                }
            }
            // Its sender lives as long as this peer.
            standing.changed().await.unwrap_or_default();
        }
    }
}
