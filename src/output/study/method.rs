//! A report's account of its method, with the exact settings, for the user to adapt.

use std::path::Path;

use crate::catalogue::Split;
use crate::distance::{Distances, Measure};
use crate::model::corpus::{ByPart, Part};
use crate::model::metadata::Scheme;
use crate::model::text::{counted, thousands};
use crate::ngram::Method;
use crate::rules::Rules;
use crate::study::{Outcome, Study};

/// How much of the rules' hash is printed: enough to tell versions apart.
const HASH_DIGITS: usize = 12;

const PLD_PAPERS: [&str; 2] = [
    "Gamallo, P., Pichel, J. R. and Alegria, I. (2017). \
     From language identification to language distance. Physica A 484, 152–162.",
    "Pichel, J. R., Gamallo, P. and Alegria, I. (2019). \
     Measuring diachronic language distance using perplexity: \
     application to English, Portuguese and Spanish.",
];

const KNESER_NEY_PAPER: &str = "Chen, S. F. and Goodman, J. (1998). \
     An empirical study of smoothing techniques for language modeling.";

pub(super) fn paragraph(study: &Study, results: &Outcome) -> String {
    let mut sentences = vec![estimator(&study.measure), sizes(&results.split)];
    sentences.extend(periods(&results.split, &study.scheme));
    sentences.push(design(&results.split));
    sentences.push(overlap(&results.distances));
    if let Some(rules) = &study.measure.rules {
        sentences.push(transcription(rules));
    }
    sentences.push(intervals(results.distances.repeats()));
    sentences.join(" ")
}

pub(super) fn references(measure: &Measure) -> Vec<String> {
    let mut references = Vec::from(PLD_PAPERS.map(String::from));
    if measure.method() == Method::KneserNey {
        references.push(KNESER_NEY_PAPER.to_owned());
    }
    if let Some(rules) = &measure.rules {
        for set in rules.sets() {
            references.extend(set.citations.iter().cloned());
        }
    }
    references.sort();
    references.dedup();
    references
}

fn estimator(measure: &Measure) -> String {
    let to_four_decimals = |weight: &f64| ((weight * 1e4).round() / 1e4).to_string();
    let weights: Vec<String> = measure.weights().iter().map(to_four_decimals).collect();
    let weights = format!("weights {}, lowest order first", weights.join(", "));
    let estimator = match measure.method() {
        Method::Interpolated => format!("linear interpolation ({weights})"),
        Method::KneserNey => {
            "interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998)".to_owned()
        }
        Method::Reference => {
            format!("the unnormalised score of the PLD authors’ scripts ({weights})")
        }
    };
    format!(
        "We measured perplexity-based language distance (PLD; Gamallo, Pichel and Alegria 2017) \
         with dair {}, on character {}-grams with {estimator}.",
        env!("CARGO_PKG_VERSION"),
        measure.order()
    )
}

fn sizes(split: &Split) -> String {
    let words = |part: Part| {
        let members = split.members.iter().filter(|member| member.part == part);
        thousands(members.map(|member| member.words).sum())
    };
    format!(
        "The corpus has {} in {}, with {} training and {} test words in all.",
        counted(split.members.len(), "whole text"),
        counted(split.groups.len(), "group"),
        words(Part::Train),
        words(Part::Test)
    )
}

/// The years of the scheme's periods that have a group.
fn periods(split: &Split, scheme: &Scheme) -> Option<String> {
    let names = split
        .groups
        .iter()
        .filter_map(|label| label.period.as_ref());
    let used: Vec<_> = names.filter_map(|name| scheme.named(name)).collect();
    let mut periods = Vec::new();
    for period in scheme.periods() {
        if used.contains(&period) {
            periods.push(format!("{} ({})", period.name, period.years));
        }
    }
    if periods.is_empty() {
        return None;
    }
    Some(format!("The periods are {}.", periods.join(", ")))
}

fn design(split: &Split) -> String {
    let Some(seed) = split.seed else {
        return "The split was taken as it was given, without screening.".to_owned();
    };
    let aim = match split.budget {
        Some(ByPart { train, test, .. }) => format!(
            "{} training and {} test words for each group",
            thousands(train),
            thousands(test)
        ),
        None => "parts of 80, 10 and 10 per cent".to_owned(),
    };
    format!(
        "Copies, foreign passages and texts whose spelling is not of their date were left out, \
         and texts that share a passage were kept on one side. \
         Texts were assigned with seed {seed}, \
         aiming at {aim} and at equal shares of fiction and non-fiction."
    )
}

fn overlap(distances: &Distances) -> String {
    let shares = distances.overlap.shares.iter().flatten();
    format!(
        "At most {:.2}% of any test set’s 8-word sequences occur in a training set.",
        100.0 * shares.copied().fold(0.0, f64::max)
    )
}

fn transcription(rules: &Rules) -> String {
    let mut names = Vec::new();
    for set in rules.sets() {
        // The folder means nothing on another machine.
        names.push(match Path::new(&set.name).file_name() {
            Some(file) => file.display().to_string(),
            None => set.name.clone(),
        });
    }
    format!(
        "The transcribed spelling follows the rules “{}” (SHA-256 {}).",
        names.join(", "),
        &rules.fingerprint()[..HASH_DIGITS]
    )
}

fn intervals(repeats: usize) -> String {
    let source = "The 95% intervals come from a jackknife over whole test texts, with Student’s t.";
    if repeats == 1 {
        return format!("{source} They do not include the choice of training texts.");
    }
    format!(
        "{source} Distances are means over {repeats} splits with consecutive seeds, \
         and the variance between splits is added to the intervals."
    )
}
