//! Takes a sample from a unit's text, as passages that are spread evenly over it.

use crate::ngram::opening;

const PASSAGES: usize = 10;

/// A passage begins at the next space, unless there is none within so many characters.
const MAX_WORD_CHARS: usize = 40;

/// Text is measured this many bytes at a time, which the processor does at once.
const BLOCK_BYTES: usize = 128;

/// About `symbols` symbols of a text that comes in `pieces`. The `phase`, from 0 to 1, says where
/// in its tenth of the text each passage begins.
pub(super) fn sample(pieces: &[&str], symbols: usize, phase: f64) -> String {
    let stretches = stretches(pieces, phase);
    let mut share = symbols / PASSAGES;
    loop {
        let mut sample = String::new();
        let take = |stretch: &Vec<&str>| append_opening(&mut sample, stretch, share);
        let taken: Vec<usize> = stretches.iter().map(take).collect();
        let missing = symbols.saturating_sub(taken.iter().sum());
        let with_more = taken.iter().filter(|&&taken| taken >= share).count();
        if missing == 0 || with_more == 0 {
            return sample;
        }
        // Some stretches were too short, so the others give more.
        share += missing.div_ceil(with_more);
    }
}

/// Appends up to `wanted` symbols, and returns how many there were.
fn append_opening(sample: &mut String, stretch: &[&str], wanted: usize) -> usize {
    let mut taken = 0;
    for piece in stretch {
        if taken >= wanted {
            break;
        }
        let (passage, symbols) = opening(piece, wanted - taken);
        sample.extend([passage.trim(), "\n\n"]);
        taken += symbols;
    }
    taken
}

/// The text from the start of each passage to that of the next. The last goes on from the top.
fn stretches<'a>(pieces: &[&'a str], phase: f64) -> Vec<Vec<&'a str>> {
    let lengths: Vec<usize> = pieces
        .iter()
        .map(|piece| length(piece.as_bytes()))
        .collect();
    let tenth = lengths.iter().sum::<usize>() as f64 / PASSAGES as f64;
    let mut starts = (0..PASSAGES)
        .map(|at| ((at as f64 + phase) * tenth) as usize)
        .peekable();

    let mut stretches = Vec::new();
    let mut stretch = Vec::new();
    let mut passed = 0;
    for (&piece, piece_length) in pieces.iter().zip(lengths) {
        let end = passed + piece_length;
        let mut rest = piece;
        while let Some(start) = starts.next_if(|&start| start < end) {
            let (before, after) =
                rest.split_at(word_start_after(rest, start.saturating_sub(passed)));
            passed += length(before.as_bytes());
            stretch.push(before);
            stretches.push(std::mem::take(&mut stretch));
            rest = after;
        }
        stretch.push(rest);
        passed = end;
    }
    if !stretches.is_empty() {
        stretch.extend(stretches.remove(0));
    }
    stretches.push(stretch);
    stretches
}

/// Bytes other than white space, so that no wrapping or indenting moves a passage.
fn length(bytes: &[u8]) -> usize {
    let of_block =
        |block: &[u8]| usize::from(block.iter().map(|&byte| u8::from(byte > b' ')).sum::<u8>());
    bytes.chunks(BLOCK_BYTES).map(of_block).sum()
}

/// The first place between words that has at least this [`length`] before it.
fn word_start_after(text: &str, mut wanted: usize) -> usize {
    let mut at = 0;
    while wanted > 0 && at < text.len() {
        // No stretch is longer than its bytes, so this never goes too far.
        let end = text.len().min(at + wanted);
        wanted -= length(&text.as_bytes()[at..end]);
        at = end;
    }
    let at = text.ceil_char_boundary(at);
    let mut ahead = text[at..].char_indices().take(MAX_WORD_CHARS);
    ahead
        .find(|(_, c)| c.is_whitespace())
        .map_or(at, |(space, _)| at + space)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn words(text: &str) -> Vec<&str> {
        text.split_whitespace().collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn a_sample_is_full_and_does_not_depend_on_wrapping(
            pieces in proptest::collection::vec("([a-cж字]{1,9}[,. ] ){12,90}", 1..5),
            phase in 0.0..1.0f64,
        ) {
            let of = |space: &str| {
                let pieces = Vec::from_iter(pieces.iter().map(|piece| piece.replace(' ', space)));
                sample(&Vec::from_iter(pieces.iter().map(String::as_str)), 200, phase)
            };
            let (plain, wrapped) = (of(" "), of("\n   "));
            prop_assert_eq!(words(&plain), words(&wrapped));

            let all = opening(&pieces.concat(), usize::MAX).1;
            let taken = opening(&plain, usize::MAX).1;
            prop_assert!((all.min(200)..=220).contains(&taken), "{taken} of {all}");
        }
    }

    #[test]
    fn each_tenth_gives_one_passage() {
        let tenths: Vec<String> = ('a'..='j')
            .map(|c| format!("{c}{c}{c} ").repeat(1000))
            .collect();
        let text = tenths.concat();
        let sample = sample(&[&text], 1000, 0.4);
        for c in 'a'..='j' {
            assert_eq!(sample.matches(c).count(), 75, "{c}");
        }
    }
}
