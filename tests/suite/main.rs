//! One test binary, to save linking time.

mod cli;
mod fingerprints;
mod history;
mod library;
mod real;
mod server;
