use std::cell::RefCell;
use std::path::PathBuf;
pub struct Saver(PathBuf);
impl Saver {
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }
    pub async fn save(
        &self,
        terminal: &RefCell<berth_terminal::Terminal>,
    ) -> berth_protocol::Result<()> {
        terminal.borrow().saved().write(&self.0)
    }
}
