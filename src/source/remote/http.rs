//! Polite, patient HTTP. Every reply is checked and then kept, so nothing is asked for twice.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::Read;
use std::time::{Duration, Instant, SystemTime};

use reqwest::blocking::Client;
use reqwest::{StatusCode, Url, header, redirect};

use crate::extract::MAX_BYTES;
use crate::{Error, Progress, Result};

const TRIES: u32 = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const LONGEST_REPLY: Duration = Duration::from_secs(3600);
/// After this many addresses in a row have failed for good, a host is taken to be down.
const MAX_FAILURES: u32 = 5;

/// How sources are reached. These are also keys of a study.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Network")]
pub struct Network {
    /// Your e-mail address or web page. It is sent with each request, as the sources ask
    #[arg(long, env = "DAIR_CONTACT", value_name = "ADDRESS")]
    pub contact: Option<String>,
    /// Ask this server in place of the source's own; no other is contacted
    #[arg(long, value_name = "URL")]
    pub mirror: Option<String>,
    /// Use only what the catalogue already holds
    #[arg(long)]
    pub offline: bool,
    /// Ask again for what the catalogue already holds
    #[arg(long, conflicts_with = "offline")]
    pub refresh: bool,
    /// Seconds between requests to a host [default: what the source asks for]
    #[arg(long, value_name = "SECONDS")]
    pub delay: Option<f64>,
    /// Seconds to wait for a server that has gone silent [default: 30]
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<f64>,
}

/// Where replies are kept, by the source's own address for them.
pub trait Store {
    /// The bytes from this address, if they are held.
    fn download(&self, address: &str) -> Result<Option<Vec<u8>>>;
    /// Keeps a whole, checked reply.
    fn store_download(&self, address: &str, bytes: &[u8]) -> Result<()>;
}

/// Why a reply is of no use.
pub(super) enum Rejection {
    /// It may be better next time, after the wait that the server asked for.
    Passing(String, Option<Duration>),
    Final(String),
}

/// Looks at a reply before it is kept.
pub(super) type Check<'a> = &'a dyn Fn(&[u8]) -> Result<(), Rejection>;

#[derive(Default)]
struct Host {
    last_request: Option<Instant>,
    failures: u32,
    /// Why it gets no more requests.
    closed: Option<String>,
}

pub(super) struct Http<'a> {
    network: &'a Network,
    mirror: Option<Url>,
    delay: Option<Duration>,
    timeout: Duration,
    store: &'a dyn Store,
    pub progress: &'a dyn Progress,
    client: OnceCell<Client>,
    hosts: RefCell<BTreeMap<String, Host>>,
    /// What was fetched in this run, which even `refresh` need not ask for again.
    fresh: RefCell<foldhash::HashSet<String>>,
}

pub(super) fn url(address: &str) -> Result<Url> {
    let url = Url::parse(address)
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()));
    url.ok_or_else(|| {
        Error::input(
            address,
            "this is not a web address; it should begin with https:// or http://",
        )
    })
}

/// The address as it may be shown and stored: without a name and password.
pub(super) fn public(url: &Url) -> String {
    format!(
        "{}{}{}",
        url.origin().ascii_serialization(),
        url.path(),
        url.query()
            .map(|query| format!("?{query}"))
            .unwrap_or_default()
    )
}

/// Rejects the error page that some servers send as if all were well.
pub(super) fn not_html(bytes: &[u8]) -> Result<(), Rejection> {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(1000)]);
    if bytes.is_empty()
        || crate::pattern!(
            r"(?i)^\W*(<\?xml[^>]*>\s*)?<?(!doctype html|html|head|body|h1|title)\b[^<>]*>"
        )
        .is_match(&opening)
    {
        return Err(Rejection::Passing(
            "the server sent a web page or nothing in place of the file".to_owned(),
            None,
        ));
    }
    Ok(())
}

impl<'a> Http<'a> {
    pub fn new(
        network: &'a Network,
        store: &'a dyn Store,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let seconds = |seconds: f64| {
            let duration = Duration::try_from_secs_f64(seconds)
                .ok()
                .filter(|duration| *duration <= LONGEST_REPLY);
            duration.ok_or_else(|| {
                Error::NotFound(format!(
                    "{seconds} is not a number of seconds from 0 to 3600"
                ))
            })
        };
        let (mirror, delay) = (
            network.mirror.as_deref().map(url).transpose()?,
            network.delay.map(seconds).transpose()?,
        );
        let (client, hosts, fresh) = Default::default();
        Ok(Self {
            network,
            mirror,
            delay,
            timeout: seconds(network.timeout.unwrap_or(30.0))?,
            store,
            progress,
            client,
            hosts,
            fresh,
        })
    }

    pub fn is_mirrored(&self) -> bool {
        self.mirror.is_some()
    }

    /// What the store has for this address, unless it is to be asked for again.
    pub fn held(&self, address: &Url) -> Result<Option<Vec<u8>>> {
        let address = public(address);
        if self.network.refresh && !self.fresh.borrow().contains(&address) {
            Ok(None)
        } else {
            self.store.download(&address)
        }
    }

    /// The bytes at `address`, or none if there is no such file.
    pub fn get(&self, address: &Url, check: Check) -> Result<Option<Vec<u8>>> {
        self.get_from(address, address.path(), check)
    }

    /// Like [`Self::get`], for what a mirror has under another `path`.
    pub fn get_from(&self, address: &Url, path: &str, check: Check) -> Result<Option<Vec<u8>>> {
        if let Some(bytes) = self.held(address)? {
            return Ok(Some(bytes));
        }
        if self.network.offline {
            return Err(Error::input(
                public(address),
                "the catalogue does not hold this, and --offline forbids asking for it",
            ));
        }
        let mut target = self.mirror.clone().unwrap_or_else(|| address.clone());
        if let Some(mirror) = &self.mirror {
            // A mirror may be given as the very script that answers, such as …/api.php.
            target.set_path(&if mirror.path().ends_with(".php") {
                mirror.path().to_owned()
            } else {
                format!("{}{path}", mirror.path().trim_end_matches('/'))
            });
            target.set_query(address.query());
        }
        let bytes = self
            .ask_patiently(&target, check)
            .map_err(|problem| Error::input(public(&target), problem))?;
        bytes
            .iter()
            .try_for_each(|bytes| self.keep(address, bytes))?;
        Ok(bytes)
    }

    pub fn keep(&self, address: &Url, bytes: &[u8]) -> Result<()> {
        self.fresh.borrow_mut().insert(public(address));
        self.store.store_download(&public(address), bytes)
    }

    fn ask_patiently(&self, target: &Url, check: Check) -> Result<Option<Vec<u8>>, String> {
        let mut hosts = self.hosts.borrow_mut();
        let host = hosts
            .entry(target.origin().ascii_serialization())
            .or_default();
        let name = target.host_str().unwrap_or_default();
        let is_local = name == "localhost"
            || name
                .trim_matches(['[', ']'])
                .parse::<std::net::IpAddr>()
                .is_ok_and(|address| address.is_loopback());
        // Wikimedia allows 200 requests a minute. Gutenberg's own example waits two seconds.
        let usual = if is_local {
            0
        } else if name.ends_with("wikisource.org") || name.ends_with("wikidata.org") {
            400
        } else {
            2000
        };
        let delay = self.delay.unwrap_or(Duration::from_millis(usual));
        let mut tries = 0;
        loop {
            if let Some(reason) = &host.closed {
                return Err(reason.clone());
            }
            std::thread::sleep(
                host.last_request
                    .map_or(Duration::ZERO, |last| delay.saturating_sub(last.elapsed())),
            );
            let reply = self.ask(target, check, host);
            host.last_request = Some(Instant::now());
            tries += 1;
            let (problem, asked_wait) = match reply {
                Ok(bytes) => {
                    host.failures = 0;
                    return Ok(bytes);
                }
                Err(Rejection::Final(problem)) => return Err(problem),
                Err(Rejection::Passing(problem, wait)) => (problem, wait),
            };
            let backoff = Duration::from_millis(if is_local { 10 } else { 2500 }) * 2u32.pow(tries);
            let wait = asked_wait.unwrap_or(backoff);
            if wait > LONGEST_WAIT {
                host.closed = Some(format!(
                    "{problem}, and asks to be left alone for {} minutes; run the command again then",
                    wait.as_secs() / 60
                ));
            } else if tries == TRIES {
                host.failures += 1;
                host.closed = (host.failures == MAX_FAILURES).then(|| {
                    format!("not asked for, since the server keeps failing ({problem}); run the command again later")
                });
                return Err(format!(
                    "{problem} (tried {TRIES} times); running the command again asks only for what is missing"
                ));
            } else {
                if wait.as_secs() >= 5 {
                    self.progress.note(&format!(
                        "{name}: {problem}; trying again in {} s",
                        wait.as_secs()
                    ));
                }
                std::thread::sleep(wait);
            }
        }
    }

    fn ask(
        &self,
        target: &Url,
        check: Check,
        host: &mut Host,
    ) -> Result<Option<Vec<u8>>, Rejection> {
        let cause = |error: &(dyn std::error::Error + 'static)| {
            std::iter::successors(Some(error), |error| error.source())
                .last()
                .map(ToString::to_string)
                .unwrap_or_default()
        };
        let reply = self
            .client()
            .map_err(Rejection::Final)?
            .get(target.clone())
            .send()
            .map_err(|error| match error.is_redirect() {
                true => Rejection::Final(cause(&error)),
                false => Rejection::Passing(format!("no reply: {}", cause(&error)), None),
            })?;
        let wait = reply
            .headers()
            .get(header::RETRY_AFTER)
            .and_then(|value| value.to_str().ok())
            .and_then(|value| {
                let until = || {
                    Some(
                        httpdate::parse_http_date(value)
                            .ok()?
                            .duration_since(SystemTime::now())
                            .unwrap_or_default(),
                    )
                };
                value
                    .trim()
                    .parse()
                    .ok()
                    .map(Duration::from_secs)
                    .or_else(until)
            });
        let answer = format!("the server answered {}", reply.status());
        match reply.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND | StatusCode::GONE => return Ok(None),
            StatusCode::FORBIDDEN => {
                host.closed = Some(
                    "not asked for, since the server has refused dair (403 Forbidden)".to_owned(),
                );
                return Err(Rejection::Final(format!(
                    "{answer}, so it gets no more requests; try again another day, or use --mirror"
                )));
            }
            status if status.is_server_error() || [408, 429].contains(&status.as_u16()) => {
                return Err(Rejection::Passing(answer, wait));
            }
            _ => return Err(Rejection::Final(answer)),
        }
        let too_large = || {
            Rejection::Final(format!(
                "the file is larger than the limit of {} MB",
                MAX_BYTES / 1_000_000
            ))
        };
        if reply
            .content_length()
            .is_some_and(|length| length > MAX_BYTES)
        {
            return Err(too_large());
        }
        let (start, mut bytes, mut reply) = (Instant::now(), Vec::new(), reply);
        while reply
            .by_ref()
            .take(1 << 16)
            .read_to_end(&mut bytes)
            .map_err(|error| {
                Rejection::Passing(format!("the reply broke off: {}", cause(&error)), None)
            })?
            > 0
        {
            if bytes.len() as u64 > MAX_BYTES {
                return Err(too_large());
            }
            if start.elapsed() > LONGEST_REPLY {
                return Err(Rejection::Final(
                    "the reply took more than an hour".to_owned(),
                ));
            }
        }
        match check(&bytes) {
            Ok(()) => Ok(Some(bytes)),
            Err(Rejection::Passing(problem, _)) => Err(Rejection::Passing(problem, wait)),
            Err(rejection) => Err(rejection),
        }
    }

    fn client(&self) -> Result<&Client, String> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let contact = self
            .network
            .contact
            .as_deref()
            .map(str::trim)
            .filter(|contact| !contact.is_empty());
        if contact.is_none() && self.mirror.is_none() {
            return Err(
                "the sources ask who is downloading; give your e-mail address with --contact, or in DAIR_CONTACT"
                    .to_owned(),
            );
        }
        const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b'(').add(b')');
        let contact =
            percent_encoding::utf8_percent_encode(contact.unwrap_or("no contact given"), UNSAFE);
        let only = self.mirror.as_ref().map(Url::origin);
        let redirects = redirect::Policy::custom(move |attempt| match &only {
            Some(only) if attempt.url().origin() != *only => {
                attempt.error("the mirror redirects to another host, which is not contacted")
            }
            _ if attempt.previous().len() > 8 => attempt.error("the server redirects in a loop"),
            _ => attempt.follow(),
        });
        let builder =
            Client::builder().user_agent(format!("dair/{} ({contact})", env!("CARGO_PKG_VERSION")));
        let client = builder
            .timeout(self.timeout)
            .redirect(redirects)
            .referer(false)
            .build()
            .map_err(|error| error.to_string())?;
        Ok(self.client.get_or_init(|| client))
    }
}
