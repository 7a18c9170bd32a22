//! The methods as `docs/method.md` defines them, written as plainly as possible.

use std::collections::{BTreeMap, BTreeSet};

use crate::ngram::{Method, Settings};

/// For texts of letters and spaces only.
pub fn by_definition(train: &[&str], test: &[&str], settings: &Settings) -> f64 {
    let model = Definition {
        train: windows(train, settings),
        n: settings.order(),
        weights: settings.weights(),
    };
    let adjusted: Vec<_> = (1..=model.n).map(|k| model.adjusted_counts(k)).collect();
    let test = windows(test, settings);
    let mut surprisal = 0.0;
    for gram in &test {
        let score = match settings.method() {
            Method::Interpolated => model.interpolated(gram),
            Method::KneserNey => model.kneser_ney(gram, &adjusted),
            Method::Reference => model.reference(gram),
        };
        surprisal -= score.ln();
    }
    (surprisal / test.len() as f64).exp()
}

fn windows(texts: &[&str], settings: &Settings) -> Vec<Vec<char>> {
    let n = settings.order();
    let of = |symbols: String| -> Vec<Vec<char>> {
        let symbols: Vec<char> = symbols.chars().collect();
        symbols.windows(n).map(<[char]>::to_vec).collect()
    };
    if settings.method() == Method::Reference {
        return of(format!(" {}", texts.concat()));
    }
    let mut windows = Vec::new();
    for text in texts {
        let words: Vec<&str> = text.split_whitespace().collect();
        windows.extend(of(format!("{}{} ", " ".repeat(n - 1), words.join(" "))));
    }
    windows
}

type Counts<'a> = BTreeMap<&'a [char], f64>;

struct Definition<'a> {
    train: Vec<Vec<char>>,
    n: usize,
    weights: &'a [f64],
}

impl Definition<'_> {
    /// The training windows that agree with `gram` in these places.
    fn count(&self, gram: &[char], places: std::ops::Range<usize>) -> f64 {
        let agrees = |window: &&Vec<char>| window[places.clone()] == gram[places.clone()];
        self.train.iter().filter(agrees).count() as f64
    }

    fn vocabulary_with_unseen(&self) -> f64 {
        let symbols: BTreeSet<char> = self.train.iter().map(|gram| gram[self.n - 1]).collect();
        symbols.len() as f64 + 1.0
    }

    fn interpolated(&self, gram: &[char]) -> f64 {
        let n = self.n;
        let unigram = (self.count(gram, n - 1..n) + 1.0)
            / (self.train.len() as f64 + self.vocabulary_with_unseen());
        let mut sum = self.weights[0] * unigram;
        let mut weight = self.weights[0];
        for k in 2..=n {
            let context = self.count(gram, n - k..n - 1);
            if context > 0.0 {
                sum += self.weights[k - 1] * self.count(gram, n - k..n) / context;
                weight += self.weights[k - 1];
            }
        }
        sum / weight
    }

    /// Occurrences at the highest order; below it, the distinct symbols before each k-gram.
    fn adjusted_counts(&self, k: usize) -> Counts<'_> {
        let start = self.n.saturating_sub(k + 1);
        let mut longer: Vec<&[char]> = self.train.iter().map(|gram| &gram[start..]).collect();
        if k < self.n {
            longer.sort();
            longer.dedup();
        }
        let mut counts = Counts::new();
        for gram in longer {
            *counts.entry(&gram[gram.len() - k..]).or_default() += 1.0;
        }
        counts
    }

    fn kneser_ney(&self, gram: &[char], adjusted: &[Counts]) -> f64 {
        let n = self.n;
        let mut probability = 1.0 / self.vocabulary_with_unseen();
        for (k, counts) in (1..=n).zip(adjusted) {
            let discounts = discounts(counts);
            let discount = |count: f64| discounts[(count as usize).min(3)];
            let mut total = 0.0;
            let mut taken = 0.0;
            for (other, &count) in counts {
                if other[..k - 1] == gram[n - k..n - 1] {
                    total += count;
                    taken += discount(count);
                }
            }
            if total > 0.0 {
                let own = counts.get(&gram[n - k..]).copied().unwrap_or(0.0);
                probability = (own - discount(own) + taken * probability) / total;
            }
        }
        probability
    }

    fn reference(&self, gram: &[char]) -> f64 {
        let beginning = |k: usize| self.count(gram, 0..k) + f64::from(k == 0);
        let mut score = 1e-6;
        for k in (1..=self.n).filter(|&k| beginning(k) > 0.0) {
            score += self.weights[k - 1] * beginning(k) / beginning(k - 1);
        }
        score
    }
}

/// For counts of 0, 1, 2, and 3 or more.
fn discounts(counts: &Counts) -> [f64; 4] {
    let having = |wanted| counts.values().filter(|&&count| count == wanted).count() as f64;
    let t = [1.0, 2.0, 3.0, 4.0].map(having);
    let y = t[0] / (t[0] + 2.0 * t[1]);
    let estimated = [
        0.0,
        1.0 - 2.0 * y * t[1] / t[0],
        2.0 - 3.0 * y * t[2] / t[1],
        3.0 - 4.0 * y * t[3] / t[2],
    ];
    if t[..3].contains(&0.0) || estimated[1..].iter().any(|&discount| discount <= 0.0) {
        return [0.0, 0.5, 1.0, 1.5];
    }
    estimated
}
