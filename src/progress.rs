//! How long work tells its caller where it stands. The library itself never prints.

use crate::{Error, Result};

/// Receives progress and notes. `&()` ignores them.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins; the previous one is over.
    fn begin(&self, _stage: &str, _steps: u64) {}
    /// Some steps of the current stage are done.
    fn advance(&self, _steps: u64) {}
    /// Something that the user should know, though the work goes on.
    fn note(&self, _message: &str) {}
    /// Something that the user must not miss, even where notes are turned off.
    fn warn(&self, message: &str) {
        self.note(message);
    }
    /// Asked often during long work, which then ends with [`Error::Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl dyn Progress + '_ {
    /// Fails if the caller wants the work to stop.
    pub(crate) fn go_on(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}

impl Progress for () {}
