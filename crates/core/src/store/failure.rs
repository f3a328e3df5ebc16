//! Why a transaction was rolled back, and what that says of the database.

use std::path::Path;

use berth_protocol::{Error, ErrorKind};
use rusqlite::{ErrorCode, ffi};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error(transparent)]
    Refused(#[from] Error),
}

pub type Stored<T> = Result<T, Failure>;

impl Failure {
    pub fn damage(fault: &str) -> Self {
        let code = ffi::Error::new(ffi::SQLITE_CORRUPT);
        rusqlite::Error::SqliteFailure(code, Some(fault.replace('\n', " "))).into()
    }

    fn code(&self) -> Option<ErrorCode> {
        if let Self::Sql(cause) = self { cause.sqlite_error_code() } else { None }
    }

    pub fn is_damage(&self) -> bool {
        matches!(self.code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
    }

    /// The disk or another program is the cause, and not what was asked.
    pub fn is_of_storage(&self) -> bool {
        use ErrorCode::*;
        matches!(
            self.code(),
            Some(
                DiskFull | DatabaseBusy | DatabaseLocked | SystemIoFailure | ReadOnly | CannotOpen
            )
        )
    }

    pub fn explained(self, path: &Path) -> Error {
        let is_of_storage = self.is_of_storage() || self.is_damage();
        match self {
            Self::Refused(error) => error,
            Self::Sql(cause) if is_of_storage => database_error(path, cause),
            Self::Sql(cause) => {
                let remedy = "Please report this fault, with `berth doctor --bundle`.".to_owned();
                Error { kind: ErrorKind::Other, remedy, ..database_error(path, cause) }
            }
        }
    }
}

pub fn database_error(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Storage,
        format!("the database {} failed: {cause}", path.display()),
        "Check that the disk has room and that no other program has the file open.",
    )
}
