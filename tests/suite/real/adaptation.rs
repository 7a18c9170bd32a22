use dair::adapt::{Perplexity, Plan, Preset, Runner, Settings, Task};
use dair::model::corpus::{Corpus, Group, Text};

use super::texts;

#[test]
#[ignore = "needs real data"]
fn embeddings_and_demutation_both_help_a_model_of_an_irish_novel() {
    let (novel, mut group) = (
        texts("irish/gutenberg/50913-0.txt").remove(0),
        Group::default(),
    );
    for (number, chapter) in novel.body.split("CAIBIDIOL").enumerate().skip(1) {
        let part = [3, 7]
            .iter()
            .position(|&held_out| number % 10 == held_out)
            .map_or(0, |at| at + 1);
        group.parts[dair::model::corpus::Part::ALL[part]].push(Text {
            body: chapter.to_owned(),
            metadata: novel.metadata.clone(),
            ..Text::default()
        });
    }
    let settings = Settings {
        tasks: vec![Task::OwnEmbeddings],
        ..Settings::new(Preset::Quick)
    };
    let plan = Plan::new(
        Corpus {
            groups: vec![group],
        },
        None,
        settings,
        false,
        &(),
    )
    .unwrap();
    let results = Runner::new(&plan, tempfile::tempdir().unwrap().path())
        .run(&())
        .unwrap();
    let with_embeddings = &results.of(0, 0, Task::OwnEmbeddings)[0];
    let gain = results.gain(with_embeddings, Perplexity::Adjusted)[0];
    let saving = results.saving(with_embeddings, Perplexity::Adjusted)[0];
    println!("embeddings gain {gain:.1}%, and demutation saves {saving:.1}%");
    assert!(gain > 0.0 && saving > 0.0);
}
