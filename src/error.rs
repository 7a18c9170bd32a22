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
    /// The request cannot be met with these texts or settings.
    #[error("{0}")]
    Invalid(String),
    /// Test text also stands in training text.
    #[error("{0}")]
    Overlap(String),
    /// SQLite failed. The transaction in hand was rolled back.
    #[error("the catalogue could not be read or written: {0}")]
    Catalogue(rusqlite::Error),
}

impl Error {
    pub(crate) fn input(place: impl Display, problem: impl Display) -> Self {
        Self::Input { place: place.to_string(), problem: problem.to_string() }
    }

    pub(crate) fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.display().to_string(), cause }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Catalogue(cause)
    }
}

/// Returns [`Error::Invalid`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::Invalid(format!($($message)*)))
    };
}
pub(crate) use refuse;
