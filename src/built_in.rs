//! The folders that are built into the program.

use include_dir::{Dir, include_dir};

pub(crate) static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/data");
pub(crate) static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");
pub(crate) static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sources");
