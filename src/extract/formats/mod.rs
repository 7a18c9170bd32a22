//! The formats, each in a file or folder of its own.
//!
//! To add one, write a module that implements `Reader` and calls `register!`, as `plain.rs` does,
//! and declare it here.

mod annotated;
mod csnag;
mod epub;
mod gutenberg;
mod html;
mod jsonl;
pub(super) mod markdown;
pub(super) mod ocr;
mod office;
mod osta;
mod plain;
mod tei;
pub(super) mod wikisource;

// What several of them share.
mod stated;
pub(super) mod tags;
pub(super) mod unknown;
