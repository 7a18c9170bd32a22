//! A text as streams that are read side by side, a few words of each at a time.

use std::ops::Range;

use crate::adapt::training::vocabulary::END;

/// The words of each stream in a batch; gradients reach no further back. The paper leaves the
/// batch open, so this and [`MAX_STREAMS`] are set by judgement: a larger one makes for faster
/// products and fewer updates.
pub(super) const STEPS: usize = 16;
const MAX_STREAMS: usize = 64;

/// The tokens of a full batch.
pub const BATCH_TOKENS: usize = MAX_STREAMS * STEPS;

/// A batch always has this many shards, whatever the threads, so they cannot change a result.
pub(super) const SHARDS: usize = 2;

/// A short text gets fewer streams, so that an epoch has about this many updates. By judgement.
const MIN_BATCHES: usize = 32;

/// The number of streams for a training text.
pub(super) fn streams_for(tokens: usize) -> usize {
    (tokens / (MIN_BATCHES * STEPS))
        .clamp(1, MAX_STREAMS)
        .next_multiple_of(SHARDS)
}

/// Rows are in order of shard, then of time, then of stream.
#[derive(Default)]
pub(super) struct Batch {
    /// Where in the text each row's target stands, unless its stream has run out.
    pub places: Vec<Option<usize>>,
    /// The word that each row reads.
    pub words: Vec<u32>,
    /// The word that it is to predict.
    pub targets: Vec<Option<u32>>,
}

pub(super) fn batches(tokens: &[u32], streams: usize) -> impl Iterator<Item = Batch> {
    let streams = divide(tokens, streams);
    let longest = streams.iter().map(Range::len).fold(0, usize::max);
    (0..longest)
        .step_by(STEPS)
        .map(move |first| Batch::new(tokens, &streams, first))
}

/// Streams begin where sentences do, so that a score does not depend on their number.
fn divide(tokens: &[u32], streams: usize) -> Vec<Range<usize>> {
    let start = |stream: usize| {
        let mut at = stream * tokens.len() / streams;
        while at > 0 && at < tokens.len() && tokens[at - 1] != END {
            at += 1;
        }
        at
    };
    (0..streams)
        .map(|stream| start(stream)..start(stream + 1))
        .collect()
}

impl Batch {
    /// Each stream's words from its `first` on.
    fn new(tokens: &[u32], streams: &[Range<usize>], first: usize) -> Self {
        let mut batch = Self::default();
        for shard in streams.chunks(streams.len() / SHARDS) {
            for step in first..first + STEPS {
                for stream in shard {
                    let place = stream.clone().nth(step);
                    batch.places.push(place);
                    batch.words.push(match place {
                        None | Some(0) => END,
                        Some(at) => tokens[at - 1],
                    });
                    batch.targets.push(place.map(|at| tokens[at]));
                }
            }
        }
        batch
    }
}
