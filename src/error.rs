//! The library's error type.

use std::fmt::Display;
use std::path::Path;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Messages name the place, the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("{path}: {cause}")]
    Io {
        /// The file or folder.
        path: String,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A file, or a line of one, holds something that cannot be used.
    #[error("{place}: {problem}")]
    Input {
        /// The file, and the line or row if that is known.
        place: String,
        /// What is wrong, and what to do.
        problem: String,
    },
    /// A setting is out of range, or does not go with another.
    #[error("{0}")]
    Setting(String),
    /// A value makes no sense for its field.
    #[error("{0}")]
    Value(String),
    /// There is no text, split, group, file or book of this name, or there are several.
    #[error("{0}")]
    NotFound(String),
    /// The texts are too few or too short for what was asked.
    #[error("{0}")]
    TooLittleText(String),
    /// A server could not be reached, or gave no usable reply.
    #[error("{address}: {problem}")]
    Network {
        /// What was asked for.
        address: String,
        /// What went wrong, and what to do.
        problem: String,
    },
    /// Stored work no longer fits the texts that it was made from.
    #[error("{0}")]
    OutOfDate(String),
    /// A file that is not dair's to replace is in the way. Nothing was written.
    #[error("{path}: {problem}")]
    InTheWay {
        /// The file.
        path: String,
        /// Whose it is, and what to do.
        problem: String,
    },
    /// Several files or rows could not be used.
    #[error("{}", lines(.0).trim_start())]
    Several(Vec<Error>),
    /// Some of a study's files or rows could not be used. The other texts are in its catalogue.
    #[error("the study stopped, since its results would be of part of its texts:{}", lines(.0))]
    StudyStopped(Vec<Error>),
    /// A run does not use or give what its lock file records.
    #[error(
        "the run differs from its lock file:{}\n{}\
         Without --locked, the run goes on with what is here, and writes a new lock.",
        lines(differences),
        other_version.as_ref().map_or_else(String::new, |version| {
            let own = env!("CARGO_PKG_VERSION");
            format!("The lock is from dair {version}, and this is {own}; use {version}.\n")
        })
    )]
    NotAsLocked {
        /// Each text and setting that differs, with both values.
        differences: Vec<String>,
        /// The version of dair that wrote the lock, if it is not this one.
        other_version: Option<String>,
    },
    /// Training failed.
    #[error("{0}")]
    Training(String),
    /// [`crate::Progress::is_cancelled`] asked for the work to stop.
    #[error("the work was cancelled")]
    Cancelled,
    /// Test text also stands in training text.
    #[error("{0}")]
    Overlap(String),
    /// SQLite failed. The transaction in hand was rolled back.
    #[error("the catalogue could not be read or written: {0}")]
    Catalogue(Box<dyn std::error::Error + Send + Sync>),
}

/// Each on an indented line of its own.
fn lines(items: &[impl Display]) -> String {
    items.iter().map(|item| format!("\n  {item}")).collect()
}

impl Error {
    /// Fails unless there are no faults.
    pub(crate) fn if_any(mut faults: Vec<Self>) -> Result<()> {
        match faults.len() {
            0 => Ok(()),
            1 => Err(faults.remove(0)),
            _ => Err(Self::Several(faults)),
        }
    }

    pub(crate) fn input(place: impl Display, problem: impl Display) -> Self {
        Self::Input {
            place: place.to_string(),
            problem: problem.to_string(),
        }
    }

    pub(crate) fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Io {
            path: path.display().to_string(),
            cause,
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Catalogue(cause.into())
    }
}

/// Returns an [`Error`] of this kind, with a formatted message.
macro_rules! refuse {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::Error::$kind(format!($($message)*)))
    };
}
pub(crate) use refuse;
