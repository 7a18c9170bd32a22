//! Texts as training reads them: lower-case words, a sentence to a line.

use rayon::prelude::*;

use crate::model::corpus::{ByPart, Corpus, Text};
use crate::model::text::{count_words, nfc};
use crate::rules::sentences;

/// A longer sentence is cut, so that a text without full stops does not hold up a whole batch.
/// Set by judgement, above nearly every real sentence.
const MAX_SENTENCE_WORDS: usize = 500;

/// A sample for training is this many times as long as one for validation or testing.
/// Set by judgement: longer held-out samples give steadier scores, and are read at every epoch.
const TRAIN_TO_HELD_OUT: u64 = 5;

/// Rules may drop the full stops and may need the capitals, so this comes before them.
pub(super) fn cut(corpus: &mut Corpus) {
    corpus.rewrite(|body| sentences::cut(&nfc(body)));
}

/// Each group's parts in lower case. The corpus must have been [`cut`].
pub(super) fn in_lower_case(corpus: &Corpus) -> Vec<ByPart<String>> {
    let join = |texts: &Vec<Text>| texts.par_iter().map(lower_case_lines).collect();
    let groups = corpus.groups.par_iter();
    groups.map(|group| group.parts.map(join)).collect()
}

fn lower_case_lines(text: &Text) -> String {
    let mut lines = String::new();
    for line in text.body.to_lowercase().replace('’', "'").lines() {
        let words: Vec<&str> = line.split_ascii_whitespace().collect();
        for sentence in words.chunks(MAX_SENTENCE_WORDS) {
            lines += &sentence.join(" ");
            lines.push('\n');
        }
    }
    lines
}

/// Thins every part that is too long, and says whether any was.
pub(super) fn sample(corpus: &mut Corpus, max_train_words: u64) -> bool {
    let max_held_out_words = max_train_words / TRAIN_TO_HELD_OUT;
    let mut thinned = false;
    for group in &mut corpus.groups {
        thinned |= thin(&mut group.parts.train, max_train_words);
        thinned |= thin(&mut group.parts.valid, max_held_out_words);
        thinned |= thin(&mut group.parts.test, max_held_out_words);
    }
    thinned
}

/// Drops sentences evenly, so that every text keeps its share. Says whether there was need to.
fn thin(texts: &mut [Text], max_words: u64) -> bool {
    let all_words: u64 = texts.iter().map(|text| count_words(&text.body)).sum();
    if all_words <= max_words {
        return false;
    }
    let mut seen = 0;
    let mut kept = 0;
    for text in texts {
        let mut body = String::new();
        for line in text.body.split_inclusive('\n') {
            let words = count_words(line);
            let due = seen as f64 * max_words as f64 / all_words as f64;
            if kept as f64 <= due && kept < max_words {
                body += line;
                kept += words;
            }
            seen += words;
        }
        text.body = body;
    }
    true
}
