//! The time and memory that a job will take, known before it begins.

use std::time::Instant;

use crate::adapt::arithmetic::View;
use crate::adapt::lstm::Shape;
use crate::adapt::{Settings, Skipgram};
use crate::model::text::thousands;

#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// The tokens that it is expected to read, over all epochs.
    pub tokens: u64,
    /// The time of a token, in operations of a matrix product.
    pub operations: u64,
    pub bytes: u64,
}

impl Cost {
    pub fn of_embeddings(words: usize, others: usize, tokens: u64, settings: &Skipgram) -> Self {
        // A word brings about eight new subwords, and its vector is also held as text.
        let bytes = (words * 40 + (words + others) * 16) * (settings.dimensions + 16)
            + 12 * tokens as usize;
        let operations = (settings.dimensions * (settings.window + 2) * 350) as u64;
        Self {
            tokens: tokens * settings.epochs_for(tokens),
            operations,
            bytes: bytes as u64,
        }
    }

    pub fn of_model(shape: Shape, tokens: u64, settings: &Settings) -> Self {
        // The more steps an epoch has, and the larger they are, the sooner a model is at its best.
        let best = 3.0 + 1500.0 / (tokens.max(32_000) as f32 * settings.learning_rate);
        let epochs = (best as usize)
            .saturating_add(settings.patience)
            .min(settings.most_epochs);
        Self {
            tokens: tokens * epochs as u64,
            operations: shape.operations() * 3 / 2 + 100_000,
            bytes: shape.bytes() + 16 * tokens,
        }
    }

    /// In units so coarse that the sum over any grid fits.
    pub fn work(&self) -> u64 {
        self.tokens.saturating_mul(self.operations / 1000) >> 8
    }

    /// How many jobs like this one the machine's memory holds.
    pub fn at_once(&self) -> Result<usize, String> {
        let Some(free) = free_memory() else {
            return Ok(usize::MAX);
        };
        match free / self.bytes {
            0 => Err(format!(
                "it needs about {} MB of memory, and {} MB are free; lower --hidden or --words, raise --min-count, or run it elsewhere with --list-jobs",
                thousands(self.bytes >> 20),
                thousands(free >> 20)
            )),
            jobs => Ok(jobs as usize),
        }
    }
}

fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    // A container's cache counts as used, though it would give way.
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| {
        limits.total_memory.saturating_sub(limits.rss)
    });
    Some(system.available_memory().min(allowed)).filter(|&free| free > 0)
}

/// The time of these jobs in words, from the speed of this machine at a small matrix product.
pub(super) fn time(costs: &[Cost], workers: usize) -> String {
    const SIDE: usize = 192;
    let (values, mut product) = (vec![0.5; SIDE * SIDE], vec![0.0; SIDE * SIDE]);
    let mut probe = |_| {
        let began = Instant::now();
        View::new(&values, SIDE).times(View::new(&values, SIDE), &mut product);
        began.elapsed().as_secs_f64()
    };
    let pace = (0..20).map(&mut probe).fold(f64::MAX, f64::min) / (2 * SIDE.pow(3)) as f64;
    let each = costs
        .iter()
        .map(|cost| cost.tokens as f64 * cost.operations as f64 * pace);
    match (each.clone().sum::<f64>() / workers as f64).max(each.fold(0.0, f64::max)) / 60.0 {
        ..0.75 => "under a minute".to_owned(),
        ..1.5 => "about a minute".to_owned(),
        minutes @ ..120.0 => format!("about {minutes:.0} minutes"),
        minutes @ ..4320.0 => format!("about {:.0} hours", minutes / 60.0),
        minutes => format!("about {:.0} days", minutes / 1440.0),
    }
}
