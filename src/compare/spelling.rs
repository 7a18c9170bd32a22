//! Spelling's share of an excess, net of what any merging of letters would take away.
//!
//! Merging letters lowers the excess roughly as it lowers the bits within groups, whether or not
//! the letters are variants. So the rules are held against random mergers, scaled to the same fall.

use std::cmp::Reverse;

use foldhash::HashMap;
use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;

use super::contrast::{Contrast, Jackknifed, Means};
use super::table::{Symmetric, score_samples};
use super::{AuthorTable, random_for};
use crate::distance::{Estimate, Variance};
use crate::model::corpus::Text;
use crate::model::text::is_letter;
use crate::{Progress, Result};

/// The number of random mergers. Each costs a table; the error that remains is in the interval.
pub(crate) const CONTROLS: usize = 8;

/// The commonest letters, which make up this share of the text, are merged.
const COMMON_SHARE: f64 = 0.95;

/// No share is given if lower case alone leaves less than this of the excess, since it would be a
/// ratio of noise. Set by judgement.
const MIN_LEFT_IN_LOWER_CASE: f64 = 0.25;

/// A contrast's means in lower case, then after the rules, then after each random merger.
type Spellings = Vec<Jackknifed<Means>>;

impl AuthorTable {
    /// For each contrast with its excess, the rules' net share in per cent, if there are rules.
    pub(super) fn spelling_shares(
        &self,
        contrasts: &[(&Contrast, f64)],
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Estimate>>> {
        let mut transcribed = None;
        if !contrasts.is_empty() {
            transcribed = self.measure.transcribe(&self.samples(), progress)?;
        }
        let Some(transcribed) = transcribed else {
            return Ok(vec![None; contrasts.len()]);
        };
        let transcribed: Vec<Text> = transcribed.texts().cloned().collect();
        let lower = rewritten(&self.samples, str::to_lowercase);
        let score = |samples: &[Text]| score_samples(samples, &self.measure.settings, progress);
        let in_lower_case = score(&lower)?;

        // Rules change the number of symbols too, so all bits are per symbol of the same text.
        let symbols = in_lower_case.symbols.clone();
        let mut by_contrast: Vec<Spellings> = contrasts.iter().map(|_| Vec::new()).collect();
        let mut add = |scores| {
            let table = Symmetric::of(&scores, &symbols);
            let mut within = 0.0;
            for (spellings, (contrast, _)) in by_contrast.iter_mut().zip(contrasts) {
                let means = contrast.means(&table);
                within += means.whole.within;
                spellings.push(means);
            }
            within
        };
        let before = add(in_lower_case);
        let fall = before - add(score(&rewritten(&transcribed, str::to_lowercase))?);

        let letters = common_letters(&lower);
        let mut merged = 0;
        let mut fall_by_merging = 0.0;
        for control in 0..CONTROLS {
            // As many letters as should give the rules' fall, going by the mergers so far.
            let due = if fall_by_merging > 0.0 {
                (fall / fall_by_merging * merged as f64).round() as usize
            } else {
                letters.len() / 5
            };
            let count = due.min(letters.len() / 2).max(1);
            let merger = self.random_merger(&letters, count, control);
            let merge = |body: &str| {
                body.chars()
                    .map(|c| *merger.get(&c).unwrap_or(&c))
                    .collect()
            };
            fall_by_merging += before - add(score(&rewritten(&lower, merge))?);
            merged += count;
        }
        let shares = by_contrast.iter().zip(contrasts);
        Ok(shares
            .map(|(spellings, &(_, excess))| share(spellings, excess))
            .collect())
    }

    /// Turns `count` of the letters into others of them.
    fn random_merger(&self, letters: &[char], count: usize, control: usize) -> HashMap<char, char> {
        let mut random = random_for(self.frame.seed, &format!("merger {control}"));
        let mut letters = letters.to_vec();
        letters.shuffle(&mut random);
        let (lost, kept) = letters.split_at(count.min(letters.len()));
        lost.iter()
            .filter_map(|&letter| Some((letter, *kept.choose(&mut random)?)))
            .collect()
    }
}

fn rewritten(samples: &[Text], change: impl Fn(&str) -> String + Sync) -> Vec<Text> {
    samples
        .par_iter()
        .map(|sample| Text::new(&sample.name, change(&sample.body)))
        .collect()
}

fn common_letters(samples: &[Text]) -> Vec<char> {
    let mut counts: HashMap<char, usize> = HashMap::default();
    for letter in samples
        .iter()
        .flat_map(|sample| sample.body.chars())
        .filter(|&c| is_letter(c))
    {
        *counts.entry(letter).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(letter, count)| (Reverse(count), letter));
    let mut wanted = COMMON_SHARE * counts.iter().map(|&(_, count)| count as f64).sum::<f64>();
    let mut letters = Vec::new();
    for (letter, count) in counts {
        if wanted > 0.0 {
            letters.push(letter);
        }
        wanted -= count as f64;
    }
    letters
}

/// The share with its interval. There is none if the excess rests on a single unit.
fn share(spellings: &Spellings, original_excess: f64) -> Option<Estimate> {
    let whole: Vec<&Means> = spellings.iter().map(|means| &means.whole).collect();
    if whole[0].excess <= MIN_LEFT_IN_LOWER_CASE * original_excess {
        return None;
    }
    let without_control = |control: usize| {
        let mut fewer = whole.clone();
        fewer.remove(2 + control);
        net_share(&fewer)
    };
    let of_controls =
        Variance::of_jackknife(&Vec::from_iter((0..CONTROLS).map(without_control)), 1);
    let share = Jackknifed::combine(spellings, net_share);
    let mut variances = share.variances()?;
    // Rules that mean nothing are one more merger, and stray from the mean as far as any does.
    variances.extend(of_controls.map(|of_mean| of_mean.times(1.0 + CONTROLS as f64)));
    let margin = Variance::margin(&variances);
    let at_most_all = |percent: f64| percent.min(100.0);
    Some(Estimate {
        value: at_most_all(share.whole),
        low: Some(at_most_all(share.whole - margin)),
        high: Some(at_most_all(share.whole + margin)),
    })
}

/// In per cent of the excess in lower case. It is not a number if there is no such excess.
fn net_share(spellings: &[&Means]) -> f64 {
    let [lower, ruled, controls @ ..] = spellings else {
        unreachable!("both spellings were measured");
    };
    if lower.excess <= 0.0 {
        return f64::NAN;
    }
    let fall: f64 = controls
        .iter()
        .map(|merged| lower.within - merged.within)
        .sum();
    let reduction: f64 = controls
        .iter()
        .map(|merged| lower.excess - merged.excess)
        .sum();
    // The control can only take from the rules' share, never add to it.
    let reduction_per_bit = if fall > 0.0 {
        (reduction / fall).max(0.0)
    } else {
        0.0
    };
    let by_chance = reduction_per_bit * (lower.within - ruled.within).max(0.0);
    100.0 * (lower.excess - ruled.excess - by_chance) / lower.excess
}
