//! A report's account of its method: what was done and reached, for the user to adapt.

use std::path::Path;

use serde_json::{Value, json};

use crate::catalogue::Split;
use crate::distance::Distances;
use crate::model::corpus::Part;
use crate::model::label::Pair;
use crate::output::split::count_by_reason;
use crate::output::templates;
use crate::rules::Rules;
use crate::split::Survey;
use crate::study::{Outcome, Study};

/// How much of the rules' hash is printed: enough to tell versions apart.
const HASH_DIGITS: usize = 12;

pub(super) fn paragraphs(study: &Study, outcome: &Outcome) -> Vec<String> {
    let measure = &study.measure;
    let survey = &outcome.survey;
    let left_out = count_by_reason(&survey.left_out)
        .into_iter()
        .map(|(reason, texts)| format!("{reason}: {texts}"));
    let to_four_decimals = |weight: &f64| ((weight * 1e4).round() / 1e4).to_string();
    let measured = outcome.split.iter().zip(&outcome.distances).next();
    let facts = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "method": measure.method(),
        "order": measure.order(),
        "weights": Vec::from_iter(measure.weights().iter().map(to_four_decimals)),
        "rules": measure.rules.as_ref().map(rules),
        "periods": periods(study, outcome),
        "date_at": study.scheme.date_at(),
        "survey": survey,
        "left_out": Vec::from_iter(left_out),
        "comparison": outcome.comparison.as_ref().ok().map(|comparison| comparison.facts()),
        "split": measured.map(|(split, distances)| split_facts(study, survey, split, distances)),
    });
    templates::paragraphs("method.txt", &facts)
}

pub(super) fn references(study: &Study, outcome: &Outcome) -> Vec<String> {
    let pairs = outcome
        .comparison
        .iter()
        .flat_map(|comparison| &comparison.differences);
    let facts = json!({
        "method": study.measure.method(),
        "tested": pairs.filter(|pair| pair.p.is_some()).count(),
        "has_pld": outcome.distances.is_ok(),
    });
    let mut references = templates::paragraphs("references.txt", &facts);
    for set in study.measure.rules.iter().flat_map(Rules::sets) {
        references.extend(set.citations.iter().cloned());
    }
    references.sort();
    references.dedup();
    references
}

fn rules(rules: &Rules) -> Value {
    // The folder means nothing on another machine.
    let name = |name: &String| {
        Path::new(name)
            .file_name()
            .map_or(name.clone(), |file| file.display().to_string())
    };
    let names = rules.sets().iter().map(|set| name(&set.name));
    json!({ "names": Vec::from_iter(names), "hash": rules.fingerprint()[..HASH_DIGITS] })
}

/// The years of the scheme's periods that have a group.
fn periods(study: &Study, outcome: &Outcome) -> Vec<String> {
    let compared = outcome
        .comparison
        .iter()
        .flat_map(|comparison| &comparison.frame.labels);
    let labels = compared.chain(outcome.split.iter().flat_map(|split| &split.groups));
    let used: Vec<_> = labels
        .filter_map(|label| study.scheme.named(label.period.as_ref()?))
        .collect();
    let periods = study
        .scheme
        .periods()
        .iter()
        .filter(|period| used.contains(period));
    periods
        .map(|period| format!("{} ({})", period.name, period.years))
        .collect()
}

fn split_facts(study: &Study, survey: &Survey, split: &Split, distances: &Distances) -> Value {
    let surveyed = survey.groups.iter().map(|group| &group.name);
    let too_thin = surveyed.filter(|&name| {
        split.seed.is_some() && !split.groups.iter().any(|label| label.name == *name)
    });
    let parts = split.parts();
    let column = |name: &str| parts.column(name).expect("the table of parts has it");
    // The least and the greatest value in a column, among some parts.
    let range = |name: &str, wanted: &[Part]| {
        let rows = column("part").into_iter().zip(column(name));
        let rows = rows.filter(|(part, _)| {
            wanted
                .iter()
                .any(|wanted| part.text() == Some(wanted.name()))
        });
        let mut values: Vec<u64> = rows
            .map(|(_, cell)| Some(cell.number()?.round() as u64))
            .collect::<Option<_>>()?;
        values.sort();
        Some([*values.first()?, *values.last()?])
    };
    let overlaps = distances
        .matrices
        .iter()
        .flat_map(|matrix| matrix.overlap.shares.iter().flatten());
    let matrix = distances.matrix();
    let mut pairs = Pair::all(matrix.labels.len());
    json!({
        "seed": split.seed,
        "texts": split.members.len(),
        "groups": split.groups.len(),
        "train_words": range("words", &[Part::Train]),
        "test_words": range("words", &[Part::Test]),
        "fiction": range("percent_fiction", &[Part::Train, Part::Test]),
        "balance": study.design.balance,
        "authors_apart": study.design.authors_apart,
        // Rounded up, since it is stated as a bound.
        "overlap": (1e4 * overlaps.copied().fold(0.0, f64::max)).ceil() / 100.0,
        "too_thin": Vec::from_iter(too_thin),
        "repeats": distances.repeats(),
        "has_intervals": matrix.groups().any(|group| matrix.pld(group, group).low.is_some()),
        "has_excess_intervals": pairs.any(|Pair { a, b }| matrix.excess(a, b).low.is_some()),
    })
}
