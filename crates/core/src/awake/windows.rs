use berth_protocol::Result;
use windows_sys::Win32::System::Power::{
    ES_CONTINUOUS, ES_SYSTEM_REQUIRED, SetThreadExecutionState,
};

use crate::Core;

/// The state is the calling thread's, and the core's tasks all run on one.
pub struct Hold;

impl Hold {
    pub async fn take(_: &Core) -> Result<Self> {
        // SAFETY: it takes plain flags.
        unsafe { SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED) };
        Ok(Self)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        // SAFETY: it takes plain flags.
        unsafe { SetThreadExecutionState(ES_CONTINUOUS) };
    }
}
