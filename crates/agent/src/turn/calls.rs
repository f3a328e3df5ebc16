//! Running a step's calls, one after another.

use super::{Halt, Turn};
use crate::acp::{Permission, ToolCard};
use crate::conversation::ToolResult;
use crate::permissions::{Permissions, Verdict};
use crate::tools::{Action, Bench, Change, Shell, ToolError};

/// Of what the user has allowed for good in one session. Past it they are asked again.
const MOST_GRANTS: usize = 10_000;

impl<'a> Turn<'a> {
    pub(super) async fn run_calls(&mut self) -> Result<(), Halt> {
        while let Some(call) = self.conversation.history.open_call().cloned() {
            if self.cancel.is_cancelled() {
                return Err(Halt::Cancelled);
            }
            let (bench, view) = (self.bench()?, &self.session.view);
            let action = Action::of(&call, &self.session.folder, &self.session.servers);
            let mut card = ToolCard::new(view, &call, action.as_ref().ok(), &self.session.folder);
            let mut result = match self.cleared(action, &bench, &mut card).await {
                Ok((action, change)) => self.run(action, change, &bench, &card).await?,
                Err(error) => ToolResult::failure(bench.capture().whole(&error.to_string())),
            };
            result.content.text = view.secrets().hide(&result.content.text).into_owned();
            self.conversation.history.end_call(result.clone())?;
            card.end(&result);
        }
        Ok(())
    }

    /// The settings are read for every call, so a new rule holds at once, and a broken one stops all.
    fn bench(&self) -> Result<Bench<'a>, Halt> {
        let (session, settings) = (self.session, self.session.setup.settings()?);
        Ok(Bench {
            home: &session.setup.home,
            shell: Shell::new(session.folder.clone(), &settings),
            permissions: Permissions::new(
                &settings.builtin,
                session.choices.borrow().mode,
                &session.folder,
            )?,
            jobs: &session.jobs,
            servers: &session.servers,
            most_bytes: self.longest_result(),
            cancel: self.cancel,
        })
    }

    /// The action, once the rules and the user have let it through.
    async fn cleared(
        &self,
        action: Result<Action, ToolError>,
        bench: &Bench<'_>,
        card: &mut ToolCard<'_>,
    ) -> Result<(Action, Option<Change>), ToolError> {
        let (action, mut open) = (action?, Vec::new());
        for need in action.needs() {
            match bench.permissions.judge(&need) {
                Verdict::Deny(rule) => return Err(ToolError::Forbidden(rule)),
                Verdict::Ask if !self.session.granted.borrow().contains(&need) => open.push(need),
                _ => {}
            }
        }
        let change = action.change().await?;
        change.iter().for_each(|change| card.show_change(change));
        if !open.is_empty() {
            match self.cancel.run_until_cancelled(card.ask()).await {
                Some(Permission::Always) if self.session.granted.borrow().len() < MOST_GRANTS => {
                    self.session.granted.borrow_mut().extend(open)
                }
                Some(Permission::Once | Permission::Always) => {}
                Some(Permission::Denied) => return Err(ToolError::Denied),
                Some(Permission::Unanswered) | None => return Err(ToolError::Unanswered),
            }
        }
        Ok((action, change))
    }

    async fn run(
        &mut self,
        action: Action,
        change: Option<Change>,
        bench: &Bench<'_>,
        card: &ToolCard<'_>,
    ) -> Result<ToolResult, Halt> {
        self.conversation.history.begin_call(action.changes_things())?;
        card.begin();
        let result = action.run(change, bench, |latest| card.show_output(&latest)).await;
        Ok(result
            .unwrap_or_else(|error| ToolResult::failure(bench.capture().whole(&error.to_string()))))
    }
}
