//! How long work tells its caller where it stands. The library itself never prints.

/// Receives progress and notes. `&()` ignores them.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins; the previous one is over.
    fn begin(&self, _stage: &str, _steps: u64) {}
    /// Some steps of the current stage are done.
    fn advance(&self, _steps: u64) {}
    /// Something that the user should know, though the work goes on.
    fn note(&self, _message: &str) {}
}

impl Progress for () {}
