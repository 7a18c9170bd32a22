//! A study's report, tables and figures.

use super::html::Page;
use super::{corpus, distances, figures};
use crate::Result;
use crate::model::corpus::Part;
use crate::model::text::{counted, thousands};
use crate::ngram::Method;
use crate::study::{Lock, Results, Study};

/// Each file's path within the run's folder, and its content.
pub fn files(study: &Study, results: &Results) -> Result<Vec<(String, String)>> {
    let (split, measured) = (&results.split, &results.measured);
    let mut page = Page::new(&study.title);
    page.text("aside", &study.note);

    page.text("h2", "Distances");
    page.text("p", "PLD is the mean perplexity of each group’s test texts under the other’s model. A group’s distance from itself is the floor against which its other distances are read.");
    page.figures(figures::heat_maps(measured));
    page.list(
        &results
            .notes
            .iter()
            .cloned()
            .chain(distances::notes(&measured.spellings[0].matrix))
            .collect::<Vec<_>>(),
    );
    for spelling in &measured.spellings {
        let caption = format!(
            "Each pair in {} spelling, with 95% intervals and the excess over the two self-distances",
            spelling.name
        );
        page.show(
            &format!("pairs-{}", spelling.name),
            &caption,
            &distances::pairs(&spelling.matrix),
        );
    }
    page.show(
        "groups",
        "Each group’s sizes and self-distance",
        &distances::groups(&measured.spellings[0].matrix),
    );

    let bands =
        "Bands are 95% intervals. Where a band is missing, there were too few test texts for one.";
    let landmark = figures::landmark(measured).map(|(pair, _)| {
        format!("The dotted line is the published distance of {pair}, which compares with the transcribed line.")
    });
    for (heading, figures) in [
        ("Over time", figures::diachronic(measured)),
        ("Across languages", figures::cross_lingual(measured)),
    ] {
        if !figures.is_empty() {
            page.text("h2", heading);
            page.text(
                "p",
                &format!("{bands} {}", landmark.as_deref().unwrap_or_default()),
            );
            page.figures(figures);
        }
    }
    if !measured.spellings[0].matrix.same_period_pairs().is_empty() {
        page.show(
            "cross-lingual",
            "Distance period by period",
            &distances::cross_lingual(measured),
        );
    }
    let trees = figures::trees(measured);
    if !trees.is_empty() {
        page.text("h2", "Likeness");
        page.text(
            "p",
            "Groups are joined by average linkage. The tree shows likeness, not descent.",
        );
        page.figures(trees);
    }

    if !results.explanations.is_empty() {
        page.text("h2", "What carries the distance");
        page.text("p", "In original spelling. A share is of the surprise that the other group’s model has beyond the group’s own. dair explain gives the same for any pair.");
    }
    for (number, ([a, b], directions)) in (1..).zip(&results.explanations) {
        page.text(
            "h3",
            &format!("{} and {}", split.groups[*a].name, split.groups[*b].name),
        );
        page.text("p", &distances::summary(measured, *a, *b));
        for explanation in directions {
            page.table(
                &format!(
                    "Words of {} that surprise the model of {}",
                    explanation.test, explanation.train
                ),
                &distances::contributions(&explanation.words, "word"),
            );
            page.text("p", &distances::other_contributions(explanation));
        }
        page.keep(
            &format!("explanation-{number}"),
            &distances::explanation(directions),
        );
    }

    page.text("h2", "Corpus");
    page.list(&corpus::notes(split, &results.entries)?);
    page.show(
        "split",
        "The parts",
        &corpus::parts(split, &results.entries)?,
    );
    page.show(
        "texts",
        "The texts used",
        &corpus::members(split, &results.entries)?,
    );
    page.show(
        "left-out",
        "The texts left out, and why",
        &corpus::left_out(&split.left_out),
    );

    page.text("h2", "Method");
    page.text("p", &method(study, results));
    page.text("h3", "References");
    page.list(&references(study));

    for spelling in &measured.spellings {
        page.keep(
            &format!("matrix-{}", spelling.name),
            &distances::matrix(&spelling.matrix),
        );
        page.keep(
            &format!("distance-{}", spelling.name),
            &distances::directions(&spelling.matrix, &measured.overlap),
        );
    }
    Ok(page
        .finish()
        .into_iter()
        .chain([(Lock::FILE.to_owned(), Lock::of(study, results).to_toml())])
        .collect())
}

/// A paragraph with the exact settings, for the user to adapt.
fn method(study: &Study, results: &Results) -> String {
    let (split, settings) = (&results.split, &study.measure.settings);
    let weights: Vec<String> = settings
        .weights()
        .iter()
        .map(|weight| format!("{}", (weight * 1e4).round() / 1e4))
        .collect();
    let estimator = match settings.method() {
        Method::Interpolated => format!(
            "linear interpolation (weights {}, lowest order first)",
            weights.join(", ")
        ),
        Method::KneserNey => {
            "interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998)".to_owned()
        }
        Method::Reference => format!(
            "the unnormalised score of the PLD authors’ scripts (weights {}, lowest order first)",
            weights.join(", ")
        ),
    };
    let mut sentences = vec![format!(
        "We measured perplexity-based language distance (PLD; Gamallo, Pichel and Alegria 2017) with dair {}, on character {}-grams with {estimator}.",
        env!("CARGO_PKG_VERSION"),
        settings.order()
    )];
    let words = |part| {
        thousands(
            split
                .members
                .iter()
                .filter(|member| member.part == part)
                .map(|member| member.words)
                .sum(),
        )
    };
    sentences.push(format!(
        "The corpus has {} in {}, with {} training and {} test words in all.",
        counted(split.members.len(), "whole text"),
        counted(split.groups.len(), "group"),
        words(Part::Train),
        words(Part::Test)
    ));
    let periods = study.scheme.periods().iter().filter(|period| {
        split.groups.iter().any(|label| {
            label
                .period
                .as_ref()
                .and_then(|name| study.scheme.named(name))
                == Some(period)
        })
    });
    let periods: Vec<String> = periods
        .map(|period| format!("{} ({})", period.name, period.years))
        .collect();
    sentences
        .extend((!periods.is_empty()).then(|| format!("The periods are {}.", periods.join(", "))));
    sentences.push(match (split.seed, split.budget) {
        (None, _) => "The split was taken as it was given, without screening.".to_owned(),
        (Some(seed), budget) => format!(
            "Copies, foreign passages and texts whose spelling is not of their date were left out, and texts that share a passage were kept on one side. \
             Texts were assigned with seed {seed}, aiming at {} and at equal shares of fiction and non-fiction.",
            budget.map_or("parts of 80, 10 and 10 per cent".to_owned(), |[train, _, test]| format!("{} training and {} test words for each group", thousands(train), thousands(test)))
        ),
    });
    let overlap = results
        .measured
        .overlap
        .shares
        .iter()
        .flatten()
        .copied()
        .fold(0.0, f64::max);
    sentences.push(format!(
        "At most {:.2}% of any test set’s 8-word sequences occur in a training set.",
        100.0 * overlap
    ));
    sentences.extend(study.measure.rules.iter().map(|rules| {
        let names: Vec<String> = rules
            .sets()
            .iter()
            .map(|set| {
                std::path::Path::new(&set.name)
                    .file_name()
                    .unwrap_or_default()
                    .display()
                    .to_string()
            })
            .collect();
        format!(
            "The transcribed spelling follows the rules “{}” (SHA-256 {}).",
            names.join(", "),
            &rules.fingerprint()[..12]
        )
    }));
    sentences.push(
        "The 95% intervals come from a jackknife over whole test texts, with Student’s t."
            .to_owned(),
    );
    sentences.push(match study.repeats {
        1 => "They do not include the choice of training texts.".to_owned(),
        repeats => format!("Distances are means over {repeats} splits with consecutive seeds, and the variance between splits is added to the intervals."),
    });
    sentences.join(" ")
}

fn references(study: &Study) -> Vec<String> {
    let mut references = vec![
        "Gamallo, P., Pichel, J. R. and Alegria, I. (2017). From language identification to language distance. Physica A 484, 152–162.".to_owned(),
        "Pichel, J. R., Gamallo, P. and Alegria, I. (2019). Measuring diachronic language distance using perplexity: application to English, Portuguese and Spanish.".to_owned(),
    ];
    if study.measure.settings.method() == Method::KneserNey {
        references.push(
            "Chen, S. F. and Goodman, J. (1998). An empirical study of smoothing techniques for language modeling."
                .to_owned(),
        );
    }
    references.extend(
        study
            .measure
            .rules
            .iter()
            .flat_map(|rules| rules.sets())
            .flat_map(|set| set.citations.clone()),
    );
    references.sort();
    references.dedup();
    references
}
