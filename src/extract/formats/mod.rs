//! The formats, each in a file or folder of its own.
//!
//! To add one, write a module that implements `Reader` and calls `register!`, as `plain.rs` does,
//! and declare it here.

mod csnag;
pub(super) mod epub;
mod gutenberg;
mod html;
mod osta;
mod plain;
mod tei;
pub(super) mod wikisource;
