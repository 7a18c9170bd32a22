//! Results as tables, figures and files. The other stages' methods that give a table or write a
//! file are here, so that no stage depends on this one.

#[cfg(feature = "adapt")]
mod adaptation;
mod audit;
mod comparison;
mod coverage;
mod distances;
mod export;
mod figures;
mod folder;
mod html;
mod rules;
mod run;
mod split;
mod study;
mod svg;
mod table;
mod templates;
mod texts;

pub use export::Layout;
pub use run::Results;
pub use table::{Cell, Format, Table};
