//! How far a part is unlike its group: in the lengths of its texts, and in the classes of the
//! fields that are to be balanced.

use crate::model::metadata::author::MIN_AUTHORS;
use crate::split::TOLERANCE;
use crate::split::candidate::Candidate;
use crate::split::classes::{self, MAX_CLASSES};

/// Ranks are whole numbers, so that adding and taking away texts leaves no trace. They run from
/// minus half of this, for the shortest text, to half of it.
const RANK_SCALE: f64 = 10_000.0;

/// A part's mean rank may lie this share of the scale from the middle. Set by judgement.
const RANK_TOLERANCE: f64 = 0.04;

/// What a group is like.
pub(super) struct Profile {
    /// For each field and class, its share of the words.
    shares: Vec<f64>,
    texts: Vec<TextProfile>,
}

#[derive(Default)]
struct TextProfile {
    words: i64,
    /// Its places in [`Profile::shares`].
    classes: Vec<usize>,
    /// Its rank by length among the texts of its genre.
    rank_among_texts: i64,
    /// The same where each text counts as often as it has words.
    rank_among_words: i64,
}

/// Running totals of what a part holds.
#[derive(Clone)]
pub(super) struct Holding {
    texts: i64,
    words: i64,
    words_by_class: Vec<i64>,
    ranks_of_texts: i64,
    ranks_of_words: i64,
}

impl Profile {
    pub fn of(group: &[&Candidate], test_budget: u64) -> Self {
        let all_words: u64 = group.iter().map(|text| text.words).sum();
        let fields = group.first().map_or(0, |text| text.classes.len());
        let mut shares = vec![0.0; fields * MAX_CLASSES];
        let mut texts = Vec::new();
        for text in group {
            let classes = text.classes.iter().enumerate();
            let classes: Vec<usize> = classes
                .map(|(at, class)| at * MAX_CLASSES + class)
                .collect();
            for &class in &classes {
                shares[class] += text.words as f64 / all_words as f64;
            }
            texts.push(TextProfile {
                words: text.words as i64,
                classes,
                ..TextProfile::default()
            });
        }
        rank_by_length(&mut texts, group, test_budget);
        Self { shares, texts }
    }

    pub fn empty_part(&self) -> Holding {
        Holding {
            texts: 0,
            words: 0,
            words_by_class: vec![0; self.shares.len()],
            ranks_of_texts: 0,
            ranks_of_words: 0,
        }
    }

    /// Puts a text into a part, or with a `sign` of −1 takes it out.
    #[inline]
    pub fn count(&self, text: usize, sign: i64, part: &mut Holding) {
        let text = &self.texts[text];
        part.texts += sign;
        part.words += sign * text.words;
        part.ranks_of_texts += sign * text.rank_among_texts;
        part.ranks_of_words += sign * text.words * text.rank_among_words;
        for &class in &text.classes {
            part.words_by_class[class] += sign * text.words;
        }
    }

    /// The share of a part's words that would have to change class, past the tolerance, summed
    /// over the fields.
    #[inline]
    pub fn mismatch(&self, part: &Holding) -> f64 {
        let fields = self.shares.chunks(MAX_CLASSES);
        let mut mismatch = 0.0;
        for (shares, words) in fields.zip(part.words_by_class.chunks(MAX_CLASSES)) {
            mismatch += (classes::mismatch(shares, words) - TOLERANCE).max(0.0);
        }
        mismatch
    }
}

impl Holding {
    pub fn texts(&self) -> usize {
        self.texts as usize
    }

    /// How far the mean ranks lie from the middle, past the tolerance.
    #[inline]
    pub fn length_bias(&self) -> f64 {
        let bias = |ranks: i64, count: i64| {
            let mean = ranks as f64 / count.max(1) as f64 / RANK_SCALE;
            (mean.abs() - RANK_TOLERANCE).max(0.0)
        };
        bias(self.ranks_of_texts, self.texts) + bias(self.ranks_of_words, self.words)
    }
}

/// Genres are ranked apart, since a part has other shares of them than its group. Texts that are
/// too long for a test set to hold a few all count as equally long.
fn rank_by_length(texts: &mut [TextProfile], group: &[&Candidate], test_budget: u64) {
    let longest = test_budget / MIN_AUTHORS as u64;
    let genre = |at: usize| group[at].genre as usize;
    let length = |at: usize| group[at].words.min(longest);
    let words = |some: &[usize]| some.iter().map(|&at| group[at].words).sum::<u64>();
    let rank = |shorter: u64, equal: u64, all: u64| {
        let middle = (shorter as f64 + equal as f64 / 2.0) / all.max(1) as f64;
        ((middle - 0.5) * RANK_SCALE) as i64
    };

    let mut order: Vec<usize> = (0..group.len()).collect();
    order.sort_by_key(|&at| (genre(at), length(at)));
    for of_genre in order.chunk_by(|&a, &b| genre(a) == genre(b)) {
        let all_words = words(of_genre);
        let mut shorter_texts = 0;
        let mut shorter_words = 0;
        for equal in of_genre.chunk_by(|&a, &b| length(a) == length(b)) {
            let among_texts = rank(shorter_texts, equal.len() as u64, of_genre.len() as u64);
            let among_words = rank(shorter_words, words(equal), all_words);
            for &at in equal {
                texts[at].rank_among_texts = among_texts;
                texts[at].rank_among_words = among_words;
            }
            shorter_texts += equal.len() as u64;
            shorter_words += words(equal);
        }
    }
}
