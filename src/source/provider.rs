//! What every source implements, and what it is given to work with.

use std::path::PathBuf;

use super::files::File;
#[cfg(feature = "network")]
use super::http::Http;
use super::{Network, Query, Store};
use crate::error::refuse;
use crate::model::metadata::{Metadata, Scheme};
use crate::{Progress, Result};

/// One kind of source.
pub(crate) trait Provider: Sync {
    /// What users call it, and what a catalogue stores.
    fn name(&self) -> &'static str;

    /// A line of help.
    fn about(&self) -> &'static str;

    /// Whether it needs the network.
    fn is_remote(&self) -> bool {
        true
    }

    /// The fields of a [`Query`] that it accepts. It is never called with any other.
    fn query_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// What it has that fits the query and holds these words.
    fn find(&self, _words: &str, _query: &Query, _context: &Context) -> Result<Vec<Found>> {
        refuse!(
            Setting,
            "{} cannot be searched; name the texts to take",
            self.name()
        )
    }

    /// The files that a request means. One that cannot be had is an error of its own, and the
    /// others go on. A study's `list` reaches the files that are named `NAME/ID`, or
    /// `NAME-LANGUAGE/ID`.
    fn files(&self, request: &Request, context: &Context) -> Result<Vec<Result<File>>>;
}

inventory::collect!(&'static dyn Provider);

/// Makes a provider known by its name. A central list would be a second place to edit, and
/// rustfmt does not reach modules that a macro declares.
macro_rules! register {
    ($provider:expr) => {
        inventory::submit!(&$provider as &dyn $crate::source::Provider);
    };
}
pub(super) use register;

/// Which of a source's texts are wanted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Request {
    /// Files and folders on this machine.
    pub paths: Vec<PathBuf>,
    /// The source's own names for texts.
    pub ids: Vec<String>,
    pub query: Query,
}

/// Something that a source has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    /// The id by which it is fetched.
    pub id: String,
    /// What the source says of it.
    pub metadata: Metadata,
    /// Its likely period.
    pub period: Option<String>,
}

/// What providers share during one run.
pub(crate) struct Context<'a> {
    pub progress: &'a dyn Progress,
    /// The periods that a query may name.
    #[cfg(feature = "network")]
    pub(super) scheme: &'a Scheme,
    #[cfg(feature = "network")]
    pub(super) http: Http<'a>,
}

impl<'a> Context<'a> {
    /// No request is made until one is needed.
    #[cfg_attr(not(feature = "network"), expect(unused_variables))]
    pub fn new(
        network: &'a Network,
        store: &'a dyn Store,
        scheme: &'a Scheme,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        Ok(Self {
            progress,
            #[cfg(feature = "network")]
            scheme,
            #[cfg(feature = "network")]
            http: Http::new(network, store, progress)?,
        })
    }
}
