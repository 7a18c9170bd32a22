//! The library's own ways in, which the command's tests do not show.

use std::sync::atomic::{AtomicUsize, Ordering};

use dair::{Catalogue, Design, Error, Measure, Model, Part, Progress, Scheme, Source, Study};

use crate::cli::Folder;

fn source(folder: &Folder) -> Source {
    Source::path(folder.path("texts"))
        .metadata(folder.path("texts.csv"))
        .unwrap()
}

#[test]
fn the_stages_can_be_taken_one_by_one_in_memory() -> dair::Result<()> {
    let folder = Folder::with_study();
    let mut catalogue = Catalogue::in_memory()?;
    assert_eq!(catalogue.add(&source(&folder), &())?.added, 24);
    let split = Design::default().split(&mut catalogue, "s", &Scheme::default(), &())?;
    let corpus = catalogue.corpus(&split)?;
    let measure = Measure::default();
    let distances = measure.distances(&corpus, &())?;

    let model = Model::train(corpus.part("XIX-1", Part::Train)?, &measure, &())?;
    let asked = model.perplexity_of(corpus.part("XX-1", Part::Test)?, &())?;
    assert!((asked - distances.perplexity("XIX-1", "XX-1")?.value).abs() < 1e-9);

    let study = Study::load(folder.path("study.toml").to_str().unwrap())?;
    let results = study.run(folder.path("out"), &())?;
    assert_eq!(
        results.distances()?.pld("XIX-1", "XX-1")?.value,
        distances.pld("XIX-1", "XX-1")?.value
    );
    assert_eq!(
        results.table("texts")?.render(dair::Format::Csv),
        folder.read("out/tables/texts.csv")
    );
    assert!(matches!(results.table("text"), Err(Error::NotFound(_))));
    Ok(())
}

struct CancelAfter(AtomicUsize);

impl Progress for CancelAfter {
    fn is_cancelled(&self) -> bool {
        let count_down = |left: usize| left.checked_sub(1);
        self.0
            .try_update(Ordering::Relaxed, Ordering::Relaxed, count_down)
            .is_err()
    }
}

#[test]
fn a_run_can_be_cancelled_at_any_point_and_run_again() -> dair::Result<()> {
    let folder = Folder::with_library();
    let mut study = Study::new("cancelled");
    study.sources.push(source(&folder));
    let mut questions = 0;
    while let Err(error) = study.run(folder.path("out"), &CancelAfter(questions.into())) {
        assert!(matches!(error, Error::Cancelled), "{error}");
        assert!(!folder.path("out/report.html").exists());
        questions = 2 * questions + 1;
    }
    assert!(questions > 24);
    study.run(folder.path("whole"), &())?;
    assert_eq!(
        folder.read("out/report.html"),
        folder.read("whole/report.html")
    );
    Ok(())
}
