//! From a declaration to files. This is the only code that touches the network.

pub mod files;
pub mod remote;
pub mod table;
