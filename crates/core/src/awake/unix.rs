use std::process::Stdio;

use berth_process::{LaunchError, blocking, find_program};
use berth_protocol::Result;
use tokio::process::{Child, Command};

use crate::agents::Context;
use crate::{Caller, Core};

/// Each holds for as long as `cat` runs, which ends with its input, and so with the core at the latest.
const COMMAND: &[&str] = match cfg!(target_os = "macos") {
    true => &["caffeinate", "-i", "cat"],
    false => {
        &["systemd-inhibit", "--what=sleep", "--who=Berth", "--why=An agent is working", "cat"]
    }
};

pub struct Hold {
    _holder: Child,
}

impl Hold {
    pub async fn take(core: &Core) -> Result<Self> {
        let env = Context::without_waiting(core, &Caller::default()).await.filtered(None).passed;
        let folder = core.home.state().to_owned();
        let start = move || {
            let program = find_program(COMMAND[0], &env, &folder)?;
            let mut command = Command::new(&program);
            command.args(&COMMAND[1..]).env_clear().envs(env);
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            command.spawn().map_err(|cause| LaunchError::Spawn { program, cause })
        };
        Ok(Self { _holder: blocking(start).await? })
    }
}
