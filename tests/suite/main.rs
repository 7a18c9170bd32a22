//! One test binary, to save linking time.

mod cli;
mod real;
mod server;
