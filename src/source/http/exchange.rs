//! One request and its reply.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::{StatusCode, Url, header, redirect};

use super::{CANCEL_POLL, Rejection};
use crate::extract::MAX_BYTES;
use crate::source::fetching::server_fault;
use crate::{Error, Progress, Result};

/// Ends a reply that trickles for ever. Set by judgement: the largest file needs 2 Mbit/s.
const MAX_REPLY_TIME: Duration = Duration::from_secs(3600);
/// Set by judgement: a longer chain is taken for a loop.
const MAX_REDIRECTS: usize = 8;
/// The limits on a reply are tested after each piece of this size.
const CHUNK_BYTES: u64 = 1 << 16;

pub(super) struct Reply {
    /// The status and, if that is 200, the body.
    pub answer: Result<(StatusCode, Vec<u8>), Rejection>,
    /// The wait that the server asked for.
    pub retry_after: Option<Duration>,
}

/// A client that says who is asking and, given a mirror, contacts no other host.
pub(super) fn client(contact: &str, mirror: Option<&Url>, timeout: Duration) -> Result<Client> {
    const NOT_IN_COMMENT: &AsciiSet = &CONTROLS.add(b'(').add(b')');
    let contact = utf8_percent_encode(contact, NOT_IN_COMMENT);
    let mirror = mirror.map(Url::origin);
    let redirects = redirect::Policy::custom(move |attempt| match &mirror {
        Some(mirror) if attempt.url().origin() != *mirror => {
            attempt.error("the mirror redirects to another host, which is not contacted")
        }
        _ if attempt.previous().len() > MAX_REDIRECTS => {
            attempt.error("the server redirects in a loop")
        }
        _ => attempt.follow(),
    });
    Client::builder()
        .user_agent(format!("dair/{} ({contact})", env!("CARGO_PKG_VERSION")))
        .timeout(timeout)
        .redirect(redirects)
        .referer(false)
        .build()
        .map_err(|error| server_fault("the network", error.to_string()))
}

/// Fails only if the work is cancelled. A blocked request cannot be interrupted, so it runs on a
/// thread that can be left to end by itself.
pub(super) fn send(client: &Client, target: &Url, progress: &dyn Progress) -> Result<Reply> {
    let request = client.get(target.clone());
    let (sender, receiver) = mpsc::channel();
    let cancelled = Arc::new(AtomicBool::new(false));
    let seen_by_thread = Arc::clone(&cancelled);
    std::thread::spawn(move || sender.send(receive(request, &seen_by_thread)).is_ok());
    loop {
        match receiver.recv_timeout(CANCEL_POLL) {
            Ok(reply) => return Ok(reply),
            Err(RecvTimeoutError::Disconnected) => panic!("a request's thread has panicked"),
            Err(RecvTimeoutError::Timeout) if progress.is_cancelled() => {
                cancelled.store(true, Ordering::Relaxed);
                return Err(Error::Cancelled);
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

fn receive(request: RequestBuilder, cancelled: &AtomicBool) -> Reply {
    match request.send() {
        Ok(response) => Reply {
            retry_after: retry_after(&response),
            answer: match response.status() {
                StatusCode::OK => body(response, cancelled).map(|body| (StatusCode::OK, body)),
                status => Ok((status, Vec::new())),
            },
        },
        Err(error) => {
            let rejection = if error.is_redirect() {
                Rejection::Permanent(root_cause(&error))
            } else {
                Rejection::Temporary(format!("no reply: {}", root_cause(&error)))
            };
            Reply {
                answer: Err(rejection),
                retry_after: None,
            }
        }
    }
}

/// The header holds seconds or a date. One that holds neither asks for nothing.
fn retry_after(response: &Response) -> Option<Duration> {
    let value = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
    if let Ok(seconds) = value.trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(value).ok()?;
    let wait = date.duration_since(SystemTime::now());
    Some(wait.unwrap_or(Duration::ZERO))
}

fn body(mut response: Response, cancelled: &AtomicBool) -> Result<Vec<u8>, Rejection> {
    if let Some(length) = response.content_length() {
        check_length(length)?;
    }
    let start = Instant::now();
    let mut bytes = Vec::new();
    while !cancelled.load(Ordering::Relaxed) {
        match response.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes) {
            Ok(0) => return Ok(bytes),
            Ok(_) => check_length(bytes.len() as u64)?,
            Err(error) => {
                let problem = format!("the reply broke off: {}", root_cause(&error));
                return Err(Rejection::Temporary(problem));
            }
        }
        if start.elapsed() > MAX_REPLY_TIME {
            let problem = "the reply took more than an hour";
            return Err(Rejection::Permanent(problem.to_owned()));
        }
    }
    Err(Rejection::Permanent(Error::Cancelled.to_string()))
}

fn check_length(bytes: u64) -> Result<(), Rejection> {
    if bytes > MAX_BYTES {
        return Err(Rejection::Permanent(format!(
            "the file is larger than the limit of {} MB",
            MAX_BYTES / 1_000_000
        )));
    }
    Ok(())
}

fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error.to_string()
}
