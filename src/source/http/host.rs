//! When a host is asked, asked again, and left alone.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use reqwest::blocking::Client;
use reqwest::{StatusCode, Url};

use super::exchange::{self, Reply};
use super::{CANCEL_POLL, Check, Rejection, without_login};
use crate::source::fetching::server_fault;
use crate::{Progress, Result};

/// Gutenberg's own example for robots waits this long between requests.
const USUAL_DELAY: Duration = Duration::from_secs(2);
/// Wikimedia allows 200 requests a minute, and this makes 150.
const WIKIMEDIA_DELAY: Duration = Duration::from_millis(400);

// The rest were set by judgement: more patience outlasts a longer outage, but is slower to
// report a server that stays down.

const MAX_TRIES: u32 = 5;
/// The wait before the second try. It doubles before each later one.
const FIRST_BACKOFF: Duration = Duration::from_secs(5);
const FIRST_BACKOFF_ON_LOOPBACK: Duration = Duration::from_millis(20);
/// A host that asks for a longer wait gets no more requests.
const MAX_WAIT: Duration = Duration::from_secs(300);
/// A wait this long is explained to the user.
const MIN_NOTED_WAIT: Duration = Duration::from_secs(5);
/// After this many addresses in a row have failed for good, a host is taken to be down.
const MAX_FAILURES: u32 = 5;

pub(super) struct Host {
    name: String,
    delay: Duration,
    first_backoff: Duration,
    last_request: Option<Instant>,
    failures: u32,
    /// Why it gets no more requests.
    closed: Option<String>,
}

impl Host {
    /// The host of a web address. `delay` is the user's own, if any.
    pub fn new(address: &Url, delay: Option<Duration>) -> Self {
        let name = address.host_str().expect("a web address has a host");
        let (usual_delay, first_backoff) = if is_loopback(name) {
            (Duration::ZERO, FIRST_BACKOFF_ON_LOOPBACK)
        } else if name.ends_with("wikisource.org") || name.ends_with("wikidata.org") {
            (WIKIMEDIA_DELAY, FIRST_BACKOFF)
        } else {
            (USUAL_DELAY, FIRST_BACKOFF)
        };
        Self {
            name: name.to_owned(),
            delay: delay.unwrap_or(usual_delay),
            first_backoff,
            last_request: None,
            failures: 0,
            closed: None,
        }
    }

    /// Asks until a reply passes the check. It is none if there is no such file.
    pub fn get(
        &mut self,
        client: &Client,
        target: &Url,
        check: Check,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<u8>>> {
        let fault = |problem: String| server_fault(without_login(target), problem);
        if let Some(reason) = &self.closed {
            return Err(fault(reason.clone()));
        }
        let mut tries = 0;
        loop {
            if let Some(last) = self.last_request {
                sleep(self.delay.saturating_sub(last.elapsed()), progress)?;
            }
            let reply = exchange::send(client, target, progress)?;
            self.last_request = Some(Instant::now());
            tries += 1;
            let retry_after = reply.retry_after;
            let problem = match self.accept(reply, check) {
                Ok(bytes) => {
                    self.failures = 0;
                    return Ok(bytes);
                }
                Err(Rejection::Permanent(problem)) => return Err(fault(problem)),
                Err(Rejection::Temporary(problem)) => problem,
            };
            let wait = retry_after.unwrap_or(self.first_backoff * 2u32.pow(tries - 1));
            if wait > MAX_WAIT {
                return Err(fault(self.leave_alone(&problem, wait)));
            }
            if tries == MAX_TRIES {
                return Err(fault(self.give_up(&problem)));
            }
            if wait >= MIN_NOTED_WAIT {
                let seconds = wait.as_secs();
                let name = &self.name;
                progress.note(&format!("{name}: {problem}; trying again in {seconds} s"));
            }
            sleep(wait, progress)?;
        }
    }

    fn accept(&mut self, reply: Reply, check: Check) -> Result<Option<Vec<u8>>, Rejection> {
        let (status, body) = reply.answer?;
        let answer = format!("the server answered {status}");
        match status {
            StatusCode::OK => {
                check(&body)?;
                Ok(Some(body))
            }
            StatusCode::NOT_FOUND | StatusCode::GONE => Ok(None),
            StatusCode::FORBIDDEN => {
                let reason = "not asked for, since the server has refused dair (403 Forbidden)";
                self.closed = Some(reason.to_owned());
                Err(Rejection::Permanent(format!(
                    "{answer}, so it gets no more requests; try again another day, or use --mirror"
                )))
            }
            StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => {
                Err(Rejection::Temporary(answer))
            }
            _ if status.is_server_error() => Err(Rejection::Temporary(answer)),
            _ => Err(Rejection::Permanent(answer)),
        }
    }

    /// Ends all requests to the host, and says why.
    fn leave_alone(&mut self, problem: &str, wait: Duration) -> String {
        let reason = format!(
            "{problem}, and asks to be left alone for {} minutes; run the command again then",
            wait.as_secs() / 60
        );
        self.closed = Some(reason.clone());
        reason
    }

    /// Ends the tries for one address, and says why.
    fn give_up(&mut self, problem: &str) -> String {
        self.failures += 1;
        if self.failures == MAX_FAILURES {
            self.closed = Some(format!(
                "not asked for, since the server keeps failing ({problem}); \
                 run the command again later"
            ));
        }
        format!(
            "{problem} (tried {MAX_TRIES} times); \
             running the command again asks only for what is missing"
        )
    }
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

/// Waits, unless the work is cancelled meanwhile.
fn sleep(duration: Duration, progress: &dyn Progress) -> Result<()> {
    let start = Instant::now();
    while let Some(left) = duration.checked_sub(start.elapsed()) {
        progress.go_on()?;
        std::thread::sleep(left.min(CANCEL_POLL));
    }
    Ok(())
}
