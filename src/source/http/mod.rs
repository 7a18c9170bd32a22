//! Polite, patient HTTP. Every reply is checked and then kept, so nothing is asked for twice.

#![cfg(feature = "network")]

mod exchange;
mod host;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashSet;
pub(super) use reqwest::Url;
use reqwest::blocking::Client;

use self::host::Host;
use super::{Network, Store};
use crate::error::refuse;
use crate::{Error, Progress, Result, pattern};

/// How long a silent server is waited for. It is reqwest's own default.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// The largest delay or timeout. A larger one is more likely a slip than meant.
const MAX_SECONDS: f64 = 3600.0;

/// How often a wait asks whether the work was cancelled: too short for a user to notice.
const CANCEL_POLL: Duration = Duration::from_millis(50);

/// Why a reply is of no use.
pub(super) enum Rejection {
    /// It may be better next time.
    Temporary(String),
    Permanent(String),
}

/// Looks at a reply before it is kept.
pub(super) type Check<'a> = &'a dyn Fn(&[u8]) -> Result<(), Rejection>;

pub(super) struct Http<'a> {
    network: &'a Network,
    mirror: Option<Url>,
    delay: Option<Duration>,
    timeout: Duration,
    store: &'a dyn Store,
    progress: &'a dyn Progress,
    client: OnceCell<Client>,
    /// By scheme, host and port.
    hosts: RefCell<BTreeMap<String, Host>>,
    /// What was fetched in this run, which even `refresh` need not ask for again.
    fresh: RefCell<HashSet<String>>,
}

impl<'a> Http<'a> {
    pub fn new(
        network: &'a Network,
        store: &'a dyn Store,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        Ok(Self {
            network,
            mirror: network.mirror.as_deref().map(url).transpose()?,
            delay: network.delay.map(duration).transpose()?,
            timeout: network.timeout.map_or(Ok(DEFAULT_TIMEOUT), duration)?,
            store,
            progress,
            client: OnceCell::new(),
            hosts: RefCell::default(),
            fresh: RefCell::default(),
        })
    }

    pub fn is_mirrored(&self) -> bool {
        self.mirror.is_some()
    }

    /// What the store has for this address, unless it is to be asked for again.
    pub fn held(&self, address: &Url) -> Result<Option<Vec<u8>>> {
        let address = without_login(address);
        if self.network.refresh && !self.fresh.borrow().contains(&address) {
            return Ok(None);
        }
        self.store.download(&address)
    }

    /// The bytes at `address`, or none if there is no such file.
    pub fn get(&self, address: &Url, check: Check) -> Result<Option<Vec<u8>>> {
        self.get_from(address, address.path(), check)
    }

    /// Like [`Self::get`], for what a mirror has under another path.
    pub fn get_from(
        &self,
        address: &Url,
        mirror_path: &str,
        check: Check,
    ) -> Result<Option<Vec<u8>>> {
        self.progress.go_on()?;
        if let Some(bytes) = self.held(address)? {
            return Ok(Some(bytes));
        }
        if self.network.offline {
            refuse!(
                NotFound,
                "{}: the catalogue does not hold this, and --offline forbids asking for it",
                without_login(address)
            );
        }
        let target = self.target(address, mirror_path);
        let mut hosts = self.hosts.borrow_mut();
        let host = hosts
            .entry(target.origin().ascii_serialization())
            .or_insert_with(|| Host::new(&target, self.delay));
        let reply = host.get(self.client()?, &target, check, self.progress)?;
        if let Some(bytes) = &reply {
            self.keep(address, bytes)?;
        }
        Ok(reply)
    }

    pub fn keep(&self, address: &Url, bytes: &[u8]) -> Result<()> {
        let address = without_login(address);
        self.store.store_download(&address, bytes)?;
        self.fresh.borrow_mut().insert(address);
        Ok(())
    }

    /// Where the request for an address really goes.
    fn target(&self, address: &Url, mirror_path: &str) -> Url {
        let Some(mirror) = &self.mirror else {
            return address.clone();
        };
        let mut target = mirror.clone();
        // A mirror may be given as the very script that answers, such as …/api.php.
        if !mirror.path().ends_with(".php") {
            let folder = mirror.path().trim_end_matches('/');
            target.set_path(&format!("{folder}{mirror_path}"));
        }
        target.set_query(address.query());
        target
    }

    fn client(&self) -> Result<&Client> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let contact = match self.network.contact.as_deref().map(str::trim) {
            Some(contact) if !contact.is_empty() => contact,
            _ if self.is_mirrored() => "no contact given",
            _ => refuse!(
                Setting,
                "the sources ask who is downloading; \
                 give your e-mail address with --contact, or in DAIR_CONTACT"
            ),
        };
        let client = exchange::client(contact, self.mirror.as_ref(), self.timeout)?;
        Ok(self.client.get_or_init(|| client))
    }
}

fn duration(seconds: f64) -> Result<Duration> {
    if !(0.0..=MAX_SECONDS).contains(&seconds) {
        refuse!(
            Setting,
            "{seconds} is not a number of seconds from 0 to {MAX_SECONDS}"
        );
    }
    Ok(Duration::from_secs_f64(seconds))
}

pub(super) fn url(address: &str) -> Result<Url> {
    match Url::parse(address) {
        Ok(url) if ["http", "https"].contains(&url.scheme()) => Ok(url),
        _ => Err(Error::Setting(format!(
            "{address}: this is not a web address; it should begin with https:// or http://"
        ))),
    }
}

/// The address as it may be shown and stored: without a name and password.
pub(super) fn without_login(url: &Url) -> String {
    let origin = url.origin().ascii_serialization();
    match url.query() {
        Some(query) => format!("{origin}{}?{query}", url.path()),
        None => format!("{origin}{}", url.path()),
    }
}

/// Rejects the error page that some servers send as if all were well.
pub(super) fn not_html(bytes: &[u8]) -> Result<(), Rejection> {
    /// Room for an XML declaration and a document type.
    const OPENING_BYTES: usize = 1000;
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(OPENING_BYTES)]);
    let page =
        pattern!(r"(?i)^\W*(<\?xml[^>]*>\s*)?<?(!doctype html|html|head|body|h1|title)\b[^<>]*>");
    if bytes.is_empty() || page.is_match(&opening) {
        return Err(Rejection::Temporary(
            "the server sent a web page or nothing in place of the file".to_owned(),
        ));
    }
    Ok(())
}
