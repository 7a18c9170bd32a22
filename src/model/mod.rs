//! Plain values, without I/O: text and words, metadata, and texts in groups.

pub mod corpus;
pub mod dropped;
pub mod label;
pub mod metadata;
pub mod text;
