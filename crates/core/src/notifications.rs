//! Telling the user, on the desktop and through a command of their own. Nobody waits for either.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_process::Run;
pub use berth_protocol::api::Notification;
use berth_protocol::api::Notified;
use berth_protocol::{Error, ErrorKind, Result, clock};
use tokio::sync::{Semaphore, mpsc, watch};

use crate::agents::Context;
use crate::{Caller, Core, locked, logging};

/// Waiting, and under way in each of the two ways. Past it they are dropped: the inbox has them.
const MAX_PENDING: usize = 64;
const COMMAND_LIMIT: Duration = Duration::from_secs(20);
const MAX_TEXT: usize = 200;

pub struct Notifier {
    sender: mpsc::Sender<Notification>,
    receiver: Mutex<Option<mpsc::Receiver<Notification>>>,
    /// For clients on other machines. Each has its time as its mark, which outlasts this core.
    latest: watch::Sender<VecDeque<(u64, Notification)>>,
}

impl Default for Notifier {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel(MAX_PENDING);
        Self { sender, receiver: Mutex::new(Some(receiver)), latest: Default::default() }
    }
}

impl Notifier {
    pub fn post(&self, notification: Notification) {
        let notification = self.tell(notification);
        self.latest.send_modify(|latest| {
            let mark = latest.back().map_or(0, |(last, _)| last + 1).max(clock::now());
            latest.drain(..latest.len().saturating_sub(MAX_PENDING - 1));
            latest.push_back((mark, notification));
        });
    }

    /// Here alone, or two machines that follow each other would pass one back and forth for ever.
    /// Returns it as it was shown.
    pub fn tell(&self, notification: Notification) -> Notification {
        let one_line = |text: &str| {
            text.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "")
        };
        let [title, body] = [&notification.title, &notification.body]
            .map(|text| one_line(text).chars().take(MAX_TEXT).collect());
        let notification = Notification { title, body, ..notification };
        if self.sender.try_send(notification.clone()).is_err() {
            tracing::warn!("a notification was dropped, since {MAX_PENDING} are waiting");
        }
        notification
    }
}

pub async fn wait(core: &Core, caller: &Caller, after: Option<u64>) -> Result<Notified> {
    let mut latest = core.notifier.latest.subscribe();
    let last_mark = |latest: &VecDeque<(u64, _)>| latest.back().map_or(0, |(mark, _)| *mark);
    let Some(after) = after else {
        return Ok(Notified { notifications: Vec::new(), mark: last_mark(&latest.borrow()) });
    };
    let has_news = async { latest.wait_for(|latest| last_mark(latest) > after).await.is_ok() };
    let is_over = async { caller.gone.run_until_cancelled(has_news).await };
    core.closing.run_until_cancelled(is_over).await;
    let latest = latest.borrow();
    let news = latest.iter().filter(|(mark, _)| *mark > after).map(|(_, it)| it.clone());
    Ok(Notified { notifications: news.collect(), mark: last_mark(&latest).max(after) })
}

/// Runs for as long as the core does.
pub async fn keep_notifying(core: Arc<Core>) {
    let Some(mut receiver) = locked(&core.notifier.receiver).take() else { return };
    let [desktop, commands] = [(); 2].map(|()| Arc::new(Semaphore::new(MAX_PENDING)));
    while let Some(notification) = receiver.recv().await {
        let settings = core.settings.get().notifications.clone();
        if let Some(permit) = desktop.clone().try_acquire_owned().ok().filter(|_| settings.desktop)
        {
            let notification = notification.clone();
            // A thread of its own, since a desktop that hangs must not use up those for files.
            let shown = std::thread::Builder::new().spawn(move || {
                show(&notification);
                drop(permit);
            });
            logging::failure("showing a notification", shown.map_err(Error::disconnected));
        }
        if let Ok(permit) = commands.clone().try_acquire_owned() {
            let core = core.clone();
            tokio::spawn(async move {
                logging::failure(
                    "`notifications.command`",
                    run(&core, &settings.command, &notification).await,
                );
                drop(permit);
            });
        }
    }
}

fn show(Notification { title, body, .. }: &Notification) {
    #[cfg(target_os = "macos")]
    speak_as_the_app();
    // On Linux a body is markup.
    let escaped = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let body = if cfg!(target_os = "linux") { &escaped } else { body };
    if let Err(cause) =
        notify_rust::Notification::new().appname("Berth").summary(title).body(body).show()
    {
        tracing::debug!("no desktop notification: {cause}");
    }
}

/// The core is outside the app's bundle. Left to find a sender itself, the library has AppleScript
/// ask the user where an app called "use_default" is.
#[cfg(target_os = "macos")]
fn speak_as_the_app() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        if let Err(cause) = notify_rust::set_application("dev.berth.desktop") {
            tracing::debug!("notifications will come from Terminal: {cause}");
        }
    });
}

async fn run(core: &Core, command: &[String], notification: &Notification) -> Result<()> {
    let Some((program, arguments)) = command.split_first() else { return Ok(()) };
    let env = Context::without_waiting(core, &Caller::default()).await.filtered(None).passed;
    let args = arguments.iter().map(|argument| filled_in(argument, notification).into()).collect();
    let (cwd, cancel) = (core.home.state(), &core.closing);
    let run = Run { program, args, cwd, env: &env, input: &[], timeout: COMMAND_LIMIT, cancel };
    match run.finish().await?.outcome {
        outcome if outcome.succeeded() => Ok(()),
        outcome => {
            Err(Error::new(ErrorKind::Launch, format!("it {outcome}"), "Try it in a terminal."))
        }
    }
}

/// In one pass, so that an agent's words are never taken for a placeholder.
fn filled_in(argument: &str, Notification { title, body, session }: &Notification) -> String {
    let values =
        [("{title}", &**title), ("{body}", body), ("{session}", session.as_deref().unwrap_or(""))];
    let fill = |part: &str| {
        let filled = values
            .iter()
            .find_map(|(name, value)| Some([part.strip_suffix(name)?, value].concat()));
        filled.unwrap_or_else(|| part.to_owned())
    };
    argument.split_inclusive('}').map(fill).collect()
}
