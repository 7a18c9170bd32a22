//! A study's report, tables and figures.

mod method;

use serde_json::{Value, json};

use super::figures::{self, Excesses};
use super::html::{Page, Report, shown};
use super::{distances, split, templates};
use crate::compare::Comparison;
use crate::distance::{Distances, Matrix, Spelling};
use crate::ngram::{Method, Settings};
use crate::split::Survey;
use crate::study::{Outcome, Study};

pub(super) fn report(study: &Study, outcome: &Outcome) -> Report {
    let mut page = Page::default();
    let mut facts = json!({
        "title": study.title,
        "note": study.note,
        "doubts": templates::paragraphs("doubts.txt", &outcome.survey),
        "dominated": dominated_groups(study, outcome),
        "method": method::paragraphs(study, outcome),
        "references": method::references(study, outcome),
        "notes": outcome.notes,
    });
    match &outcome.comparison {
        Ok(comparison) => facts["comparison"] = add_comparison(&mut page, comparison),
        Err(reason) => facts["no_comparison"] = json!(reason),
    }
    match &outcome.distances {
        Ok(distances) => facts["distances"] = add_distances(&mut page, distances, &outcome.survey),
        Err(reason) => facts["no_distances"] = json!(reason),
    }
    match &outcome.split {
        Ok(split) => {
            page.table("split", split.parts());
            page.table("texts", split.texts());
            page.table("left-out", split.left_out());
            facts["split_notes"] = json!(split.notes());
        }
        Err(_) => {
            page.table("left-out", split::left_out(&outcome.survey.left_out));
            facts["split_notes"] = json!(Vec::from_iter(split::left_out_note(
                &outcome.survey.left_out
            )));
        }
    }
    page.finish("report.html", facts)
}

/// The groups that are mostly by one author, unless they are meant to be.
fn dominated_groups(study: &Study, outcome: &Outcome) -> Vec<String> {
    if study.design.groups_are_authors() {
        return Vec::new();
    }
    let mut groups = Vec::from_iter(&outcome.survey.groups);
    if let Ok(split) = &outcome.split {
        groups.retain(|group| split.groups.iter().any(|label| label.name == group.name));
    }
    templates::paragraphs("dominated.txt", &json!({ "groups": groups }))
}

fn add_comparison(page: &mut Page, comparison: &Comparison) -> Value {
    page.table("comparison", comparison.pairs());
    page.table("units", comparison.units());
    let excesses = Excesses::of_comparison(comparison);
    page.figures("comparison", excesses.heat_maps());
    page.figures("map", vec![figures::author_map(comparison)]);
    let mut over_time = excesses.diachronic();
    over_time.extend(excesses.cross_lingual());
    page.figures("comparison_over_time", over_time);
    json!({
        "findings": comparison.findings(),
        "limits": comparison.limits(),
        "has_rules": comparison.has_rules,
    })
}

fn add_distances(page: &mut Page, measured: &Distances, survey: &Survey) -> Value {
    for matrix in &measured.matrices {
        let spelling = matrix.spelling.name();
        page.table(format!("matrix-{spelling}"), distances::matrix(matrix));
        page.table(format!("pairs-{spelling}"), distances::pairs(matrix));
        page.table(
            format!("distance-{spelling}"),
            distances::directions(matrix),
        );
    }
    page.table("groups", distances::groups(measured.matrix()));
    page.table("scores", distances::scores(measured));
    let cross_lingual = distances::cross_lingual(measured);
    if !cross_lingual.is_empty() {
        page.table("cross-lingual", cross_lingual);
    }
    let excesses = Excesses::of_distances(measured, survey);
    page.figures("heat_maps", excesses.heat_maps());
    page.figures("diachronic", excesses.diachronic());
    page.figures("cross_lingual", excesses.cross_lingual());
    page.figures("trees", figures::trees(measured));

    let mut explanations = Vec::new();
    for (number, explained) in (1..).zip(&measured.explained) {
        page.table(
            format!("explanation-{number}"),
            distances::both_directions(std::slice::from_ref(explained)),
        );
        let directions = explained.directions().map(|explanation| {
            json!({
                "train": explanation.train,
                "test": explanation.test,
                "words": shown(&distances::contributions(&explanation.words, "word")),
                "others": distances::other_contributions(explanation),
            })
        });
        let summary = distances::summary(measured, explained.pair);
        explanations.push(json!({ "summary": summary, "directions": directions }));
    }
    json!({
        "spellings": measured.spellings(),
        "repeats": measured.repeats(),
        "limits": measured.notes(),
        "landmark": landmark(measured),
        "explanations": explanations,
    })
}

/// A published distance, for results that share its scale: the authors' method, in transcribed
/// spelling.
fn landmark(distances: &Distances) -> Option<Value> {
    let published = Settings::new(Method::Reference, None, None).expect("defaults are valid");
    let is_on_scale =
        |matrix: &Matrix| matrix.spelling == Spelling::Transcribed && matrix.settings == published;
    let landmark =
        || toml::from_str(include_str!("../../../data/landmark.toml")).expect("it is valid");
    distances.matrices.iter().any(is_on_scale).then(landmark)
}
