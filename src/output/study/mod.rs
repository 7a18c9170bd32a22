//! A study's report, tables and figures.

mod method;

use super::html::{Page, Report};
use super::{distances, figures};
use crate::catalogue::Split;
use crate::distance::Distances;
use crate::study::{Outcome, Study};

pub(super) fn report(study: &Study, results: &Outcome) -> Report {
    let measured = &results.distances;
    let mut page = Page::new(&study.title);
    page.text("aside", &study.note);
    distances_section(&mut page, measured, &results.notes);
    period_sections(&mut page, measured);
    likeness_section(&mut page, measured);
    explanation_section(&mut page, measured);
    corpus_section(&mut page, &results.split);

    page.text("h2", "Method");
    page.text("p", &method::paragraph(study, results));
    page.text("h3", "References");
    page.list(&method::references(&study.measure));

    for matrix in &measured.matrices {
        let spelling = matrix.spelling.name();
        page.keep(&format!("matrix-{spelling}"), &distances::matrix(matrix));
        let directions = distances::directions(matrix, &measured.overlap);
        page.keep(&format!("distance-{spelling}"), &directions);
    }
    page.finish()
}

fn distances_section(page: &mut Page, measured: &Distances, notes: &[String]) {
    page.text("h2", "Distances");
    page.text(
        "p",
        "PLD is the mean perplexity of each group’s test texts under the other’s model. \
         A group’s distance from itself is the floor against which its other distances are read.",
    );
    page.figures(figures::heat_maps(measured));
    page.list(&[notes, &measured.notes()].concat());
    for matrix in &measured.matrices {
        let spelling = matrix.spelling.name();
        let caption = format!(
            "Each pair in {spelling} spelling, \
             with 95% intervals and the excess over the two self-distances"
        );
        page.show(
            &format!("pairs-{spelling}"),
            &caption,
            &distances::pairs(matrix),
        );
    }
    let groups = distances::groups(measured.matrix());
    page.show("groups", "Each group’s sizes and self-distance", &groups);
}

/// Distances period by period, within each language and between languages.
fn period_sections(page: &mut Page, measured: &Distances) {
    let mut key = "Bands are 95% intervals. \
                   Where a band is missing, there were too few test texts for one. "
        .to_owned();
    if let Some(landmark) = figures::landmark(measured) {
        key += &format!(
            "The dotted line is the published distance of {}, \
             which compares with the transcribed line.",
            landmark.pair
        );
    }
    for (heading, figures) in [
        ("Over time", figures::diachronic(measured)),
        ("Across languages", figures::cross_lingual(measured)),
    ] {
        if !figures.is_empty() {
            page.text("h2", heading);
            page.text("p", &key);
            page.figures(figures);
        }
    }
    let cross_lingual = distances::cross_lingual(measured);
    if !cross_lingual.is_empty() {
        page.show("cross-lingual", "Distance period by period", &cross_lingual);
    }
}

fn likeness_section(page: &mut Page, measured: &Distances) {
    let trees = figures::trees(measured);
    if trees.is_empty() {
        return;
    }
    page.text("h2", "Likeness");
    page.text(
        "p",
        "Groups are joined by average linkage. The tree shows likeness, not descent.",
    );
    page.figures(trees);
}

fn explanation_section(page: &mut Page, measured: &Distances) {
    if measured.explained.is_empty() {
        return;
    }
    page.text("h2", "What carries the distance");
    page.text(
        "p",
        "In original spelling. A share is of the surprise that the other group’s model has \
         beyond the group’s own. dair explain gives the same for any pair.",
    );
    for (number, explained) in (1..).zip(&measured.explained) {
        let forward = &explained.forward;
        page.text("h3", &format!("{} and {}", forward.train, forward.test));
        page.text("p", &distances::summary(measured, explained.pair));
        for explanation in explained.directions() {
            let caption = format!(
                "Words of {} that surprise the model of {}",
                explanation.test, explanation.train
            );
            page.table(
                &caption,
                &distances::contributions(&explanation.words, "word"),
            );
            page.text("p", &distances::other_contributions(explanation));
        }
        let table = distances::both_directions(std::slice::from_ref(explained));
        page.keep(&format!("explanation-{number}"), &table);
    }
}

fn corpus_section(page: &mut Page, split: &Split) {
    page.text("h2", "Corpus");
    page.list(&split.notes());
    page.show("split", "The parts", &split.parts());
    page.show("texts", "The texts used", &split.texts());
    page.show("left-out", "The texts left out, and why", &split.left_out());
}
