//! Temporal domain adaptation: how much text of other periods helps a language model of one period.
//! These are the two experiments of Dereza, Fransen and McCrae (2023); `docs/adaptation.md` describes them.
//!
//! A [`Plan`] lists the jobs, a [`Runner`] runs them and keeps what is finished, and [`Results`] compares them.

mod arithmetic;
mod jobs;
mod lstm;
mod plan;
mod results;
mod settings;
mod skipgram;
mod vectors;
mod vocabulary;
mod workshop;

pub use jobs::{Job, Task};
pub use lstm::{Epoch, Score};
pub use plan::Plan;
pub use results::{Outcome, Perplexity, Results, Spread};
pub use settings::{Preset, Settings, Skipgram, Softmax};
pub use skipgram::embed;
pub use vectors::Vectors;
pub use workshop::Runner;
