//! A program that has no terminal. Its standard input and output carry messages, which the host
//! passes on unread, and its standard error is its screen.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::rc::Rc;

use berth_process::LaunchError;
use berth_protocol::host::{Hook, Launch};
use berth_protocol::pipes::{FromProgram, ToProgram};
use berth_protocol::{Error, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::{Mutex, oneshot, watch};
use tokio::task::spawn_local;

use crate::log;
use crate::pty::{Program, spawn_on_pipes};
use crate::session::Session;

pub struct Pipes {
    input: Mutex<ChildStdin>,
    output: RefCell<Option<ChildStdout>>,
    screen: Mutex<ChildStderr>,
    revision: watch::Sender<u64>,
    /// By the program's id for a hook that waits. Dropping one ends that wait.
    waiting: RefCell<HashMap<u64, oneshot::Sender<()>>>,
}

impl Pipes {
    pub fn spawn(launch: &Launch) -> Result<(Self, Program)> {
        let spawn = || {
            let (program, (input, output, screen)) = spawn_on_pipes(launch)?;
            let pipes = Self {
                input: ChildStdin::from_std(input)?.into(),
                output: Some(ChildStdout::from_std(output)?).into(),
                screen: ChildStderr::from_std(screen)?.into(),
                revision: watch::Sender::new(0),
                waiting: RefCell::default(),
            };
            Ok((pipes, program))
        };
        Ok(spawn()
            .map_err(|cause| LaunchError::Spawn { program: launch.program.clone(), cause })?)
    }

    /// Appends output, with its lines ended as a terminal would. Returns 0 at its end. Cancel-safe.
    pub async fn read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let mut piece = [0; 8192];
        let length = self.screen.lock().await.read(&mut piece).await?;
        for &byte in &piece[..length] {
            buffer.extend((byte == b'\n').then_some(b'\r').into_iter().chain([byte]));
        }
        Ok(length)
    }

    pub async fn send(&self, message: &ToProgram) -> Result<()> {
        let line = serde_json::to_string(message).map_err(Error::protocol)? + "\n";
        let mut input = self.input.lock().await;
        input.write_all(line.as_bytes()).await.and(input.flush().await).map_err(|_| Error::ended())
    }

    pub async fn changed(&self, after: u64) {
        log::failure(self.revision.subscribe().wait_for(|&revision| revision > after).await);
    }

    /// Returns when the program has closed its output.
    pub async fn listen(&self, session: &Rc<Session>) {
        let Some(output) = self.output.take() else { return };
        let mut lines = BufReader::new(output).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            match serde_json::from_str(&line) {
                Ok(FromProgram::Hook { id, hook }) => self.hear(session, id, hook),
                Ok(FromProgram::Withdraw { id }) => drop(self.waiting.borrow_mut().remove(&id)),
                Ok(FromProgram::Changed { revision }) => drop(self.revision.send_replace(revision)),
                Err(cause) => log::line(cause),
            }
        }
    }

    /// It is in the journal before the next line is read.
    fn hear(&self, session: &Rc<Session>, id: u64, hook: Hook) {
        let wants_answer = hook.wait_ms.is_some();
        let heard = session.hooks.record(hook, &session.journal);
        if !wants_answer {
            return log::failure(heard);
        }
        let ((keep, withdrawn), session) = (oneshot::channel(), session.clone());
        self.waiting.borrow_mut().insert(id, keep);
        spawn_local(async move {
            let wait = heard.inspect_err(|error| log::line(error)).ok().flatten();
            let reply = session.hooks.wait(wait, withdrawn, &session.journal).await;
            if let Some(pipes) = session.wire.pipes() {
                pipes.waiting.borrow_mut().remove(&id);
                log::failure(pipes.send(&ToProgram::Answer { id, reply }).await);
            }
        });
    }
}
