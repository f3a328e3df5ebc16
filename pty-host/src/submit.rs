//! Typing a prompt for the core: once, and never into a line that the user has begun.

use std::cell::RefCell;
use std::time::Duration;

use berth_protocol::Result;
use berth_protocol::host::{Event, LineTest, Submission, Submitted};
use berth_protocol::pipes::ToProgram;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::screen_watch::is_at_empty_input;
use crate::session::Session;

/// For the program to show a paste, and to act on Enter.
const ECHO_LIMIT: Duration = Duration::from_secs(3);
const ENTER_LIMIT: Duration = Duration::from_secs(2);
const MAX_ENTERS: usize = 3;

#[derive(Default)]
pub struct Submitter {
    last_token: RefCell<String>,
    /// Set while the core waits to hear that the user's line is empty.
    awaited: RefCell<Option<LineTest>>,
    changed: Notify,
    /// While a prompt is being typed and nothing has come between: the one report that may.
    undisturbed: RefCell<Option<String>>,
}

impl Submitter {
    pub async fn submit(&self, session: &Session, submission: Submission) -> Result<Submitted> {
        let Submission { token, text, after, unless_typing, harmless_report, pause_ms } =
            submission;
        if *self.last_token.borrow() == token {
            return Ok(Submitted::Yes);
        }
        if session.journal.has_news_after(after) {
            return Ok(Submitted::Outdated);
        }
        if let Some(pipes) = session.wire.pipes() {
            self.last_token.replace(token.clone());
            session.journal.append(Event::Submitted { token });
            return pipes.send(&ToProgram::Submit { text }).await.map(|()| Submitted::Yes);
        }
        let obstacle = unless_typing.as_ref().and_then(|test| obstacle(session, test));
        self.awaited.replace(obstacle.and(unless_typing.clone()));
        if let Some(obstacle) = obstacle {
            return Ok(obstacle);
        }
        self.last_token.replace(token.clone());
        self.undisturbed.replace(Some(harmless_report));
        session.journal.append(Event::Submitted { token });
        session.typing.borrow_mut().forget();
        let is_bracketed = session.terminal.borrow().brackets_pastes();
        let blank = session.terminal.borrow().before_cursor();
        session.press(pasted(&text, is_bracketed).as_bytes()).await?;
        let is_watched = unless_typing.is_some_and(|test| test.input_marks.is_some());
        if is_watched {
            line_changes(session, &blank, ECHO_LIMIT).await;
        }
        // What follows a command of the agent's own may be a menu, in which Enter would choose.
        let attempts = if is_watched && !text.starts_with('/') { MAX_ENTERS } else { 1 };
        press_enter(session, Duration::from_millis(pause_ms), attempts)
            .await
            .map(|()| Submitted::Yes)
    }

    /// For a key or a hook, or with its text, a report.
    pub fn disturb(&self, report: Option<&str>) {
        self.undisturbed
            .borrow_mut()
            .take_if(|harmless| report.is_none_or(|text| !text.starts_with(&*harmless)));
    }

    /// For after each key and each piece of output.
    pub fn check_line(&self, session: &Session) {
        self.changed.notify_waiters();
        if self.awaited.borrow_mut().take_if(|test| obstacle(session, test).is_none()).is_some() {
            session.journal.append(Event::LineCleared);
        }
    }
}

/// A busy program takes an Enter for a part of the paste, or drops it. It is pressed again only
/// while the very same text stands before the cursor, so it never reaches a dialog.
async fn press_enter(session: &Session, pause: Duration, attempts: usize) -> Result<()> {
    sleep(pause).await;
    let line = session.terminal.borrow().before_cursor();
    for attempt in 1..=attempts {
        if session.submitter.undisturbed.borrow().is_none() {
            break;
        }
        session.press(b"\r").await?;
        let may_repeat = attempt < attempts && line.contains(char::is_alphanumeric);
        if !may_repeat || line_changes(session, &line, ENTER_LIMIT).await {
            break;
        }
    }
    Ok(())
}

async fn line_changes(session: &Session, line: &str, limit: Duration) -> bool {
    let change = async {
        while session.terminal.borrow().before_cursor() == line {
            session.submitter.changed.notified().await;
        }
    };
    timeout(limit, change).await.is_ok()
}

fn obstacle(session: &Session, test: &LineTest) -> Option<Submitted> {
    if session.typing.borrow().has_text(test.since, test.is_multiline) {
        return Some(Submitted::UserIsTyping);
    }
    let is_at_input = is_at_empty_input(&session.terminal.borrow(), test.input_marks.as_ref()?);
    (!is_at_input).then_some(Submitted::NotAtInput)
}

/// Without control characters, so that the text can neither end the paste nor press a key.
fn pasted(text: &str, is_bracketed: bool) -> String {
    let is_key = |character: char| character.is_control() && !"\n\t".contains(character);
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(is_key, "");
    if is_bracketed { format!("\x1b[200~{text}\x1b[201~") } else { text }
}
