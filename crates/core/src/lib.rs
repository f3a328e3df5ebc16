//! The headless owner of every fact but a terminal's contents.
//!
//! One async thread runs everything. The database has a thread of its own, and file work goes to
//! the blocking pool. The core may be killed at any moment, so each change records its intent
//! first, and a core that starts finishes or takes back what it finds.

mod activity;
mod agents;
mod api;
mod authority;
mod awake;
mod budgets;
mod builds;
mod cancellations;
mod children;
mod conversations;
mod documents;
mod files;
mod governor;
mod health;
mod ids;
mod incidents;
mod instance;
mod landing;
mod launches;
mod links;
mod logging;
mod notifications;
mod paths;
mod projects;
mod prompts;
mod providers;
mod queues;
mod restoration;
mod review;
mod scripts;
mod search;
mod sessions;
mod settings;
mod store;
mod succession;
mod supervisor;
mod tasks;
mod turns;
mod upkeep;
mod usage;
mod window;
mod worktrees;

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use berth_process::locked;
use berth_protocol::api::Event;
use berth_protocol::{Backoff, ErrorKind, Home, Variables};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use self::agents::hooks::run as run_hook;
pub use self::instance::run;
pub use self::settings::read as read_settings;
pub use self::supervisor::supervise;

/// A subscriber that is further behind is told to ask for everything again.
const EVENT_BACKLOG: usize = 256;

struct Core {
    /// For work that outlasts the call that starts it.
    itself: Weak<Core>,
    home: Home,
    started_at: u64,
    built_at: u64,
    store: store::Store,
    events: broadcast::Sender<Event>,
    settings: settings::LastReadable,
    login: agents::Login,
    hosts: sessions::Hosts,
    /// By the id of a task that is being created, or of a landing.
    cancellations: cancellations::Cancellations,
    walks: worktrees::Walks,
    diffs: review::RecentDiffs,
    lookers: worktrees::Lookers,
    watches: worktrees::Watches,
    attendants: activity::Attendants,
    watched: activity::Watched,
    budgets: budgets::Budgets,
    notifier: notifications::Notifier,
    incidents: incidents::Incidents,
    launches: launches::Launches,
    upkeep: upkeep::Upkeep,
    paces: authority::Paces,
    succession: succession::Succession,
    tokens: api::Tokens,
    /// By the id of a project, task or session, for changes that must not overlap.
    queues: queues::Queues,
    /// Changes under way, which a shutdown lets finish.
    work: TaskTracker,
    /// Fires when a shutdown or a succession begins. Nothing new is launched after it.
    closing: CancellationToken,
    /// Fires when the process may exit.
    finished: CancellationToken,
}

impl Core {
    fn new(home: Home, store: store::Store) -> Arc<Self> {
        Arc::new_cyclic(|itself| Self {
            itself: itself.clone(),
            home,
            started_at: berth_protocol::clock::now(),
            built_at: builds::own_time(),
            store,
            events: broadcast::Sender::new(EVENT_BACKLOG),
            settings: Default::default(),
            login: Default::default(),
            hosts: Default::default(),
            cancellations: Default::default(),
            walks: Default::default(),
            diffs: Default::default(),
            lookers: Default::default(),
            watches: Default::default(),
            attendants: Default::default(),
            watched: Default::default(),
            budgets: Default::default(),
            notifier: Default::default(),
            incidents: Default::default(),
            launches: Default::default(),
            upkeep: Default::default(),
            paces: Default::default(),
            succession: Default::default(),
            tokens: Default::default(),
            queues: Default::default(),
            work: TaskTracker::new(),
            closing: CancellationToken::new(),
            finished: CancellationToken::new(),
        })
    }

    /// Runs work beside the caller's, and logs its failure. A shutdown lets it finish.
    fn beside<Work>(&self, what: &'static str, work: impl FnOnce(Arc<Self>) -> Work)
    where
        Work: Future<Output = berth_protocol::Result<()>> + Send + 'static,
    {
        if let Some(work) = self.itself.upgrade().map(work) {
            self.work.spawn(async move { logging::failure(what, work.await) });
        }
    }

    /// The same, again and again for as long as it is the database that refuses.
    fn beside_until_stored<Work>(
        &self,
        what: &'static str,
        work: impl Fn(Arc<Self>) -> Work + Send + 'static,
    ) where
        Work: Future<Output = berth_protocol::Result<()>> + Send + 'static,
    {
        self.beside(what, |core| async move {
            let mut backoff = Backoff::new(Duration::from_millis(100), Duration::from_secs(2));
            loop {
                match work(core.clone()).await {
                    Err(error) if error.kind == ErrorKind::Storage => {
                        core.closing.run_until_cancelled(backoff.pause()).await.ok_or(error)?
                    }
                    outcome => return outcome,
                }
            }
        });
    }

    fn announce(&self, event: Event) {
        if self.events.send(event).is_err() {
            tracing::trace!(?event, "nobody is subscribed");
        }
    }
}

/// Whoever made a call.
#[derive(Default)]
struct Caller {
    env: Variables,
    /// The session that it runs in, and if that is an agent's, what it acts as.
    session: Option<String>,
    agent: Option<authority::Agent>,
    /// Fires when nobody is left to hear the answer.
    gone: CancellationToken,
    /// The sessions that its user is looking at.
    watching: Arc<Mutex<Vec<String>>>,
    /// And the tasks.
    looking_at: Arc<Mutex<Vec<String>>>,
    /// Ends its search of files.
    search: Mutex<CancellationToken>,
    following: conversations::Following,
}

impl Caller {
    /// For work that goes on in its name, whether or not it stays.
    fn detached(&self) -> Self {
        Self { env: self.env.clone(), ..Self::default() }
    }
}
