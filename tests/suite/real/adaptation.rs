use dair::adapt::{Adaptation, Preset, Settings, Task};
use dair::{Corpus, Format, Part, Text};

use super::texts;

#[test]
#[ignore = "needs real data"]
fn embeddings_and_demutation_both_help_a_model_of_an_irish_novel() {
    let novel = texts("irish/gutenberg/50913-0.txt").remove(0);
    let mut corpus = Corpus::default();
    for (number, chapter) in novel.body.split("CAIBIDIOL").enumerate().skip(1) {
        let part = match number % 10 {
            3 => Part::Valid,
            7 => Part::Test,
            _ => Part::Train,
        };
        corpus.add(
            "novel",
            part,
            Text {
                body: chapter.to_owned(),
                metadata: novel.metadata.clone(),
                ..Text::default()
            },
        );
    }
    let settings = Settings {
        tasks: vec![Task::OwnEmbeddings],
        ..Settings::new(Preset::Quick)
    };
    let folder = tempfile::tempdir().unwrap();
    let adaptation = Adaptation::new(corpus, None, settings, folder.path(), &()).unwrap();
    adaptation.run(&()).unwrap();
    let with_embeddings = |table: &str| {
        let json = adaptation.table(table).unwrap().render(Format::Json);
        let rows: serde_json::Value = serde_json::from_str(&json).unwrap();
        rows[0]["1.1"].as_f64().unwrap()
    };
    let gain = with_embeddings("gain-original-adjusted");
    let saving = with_embeddings("saving-adjusted");
    println!("embeddings gain {gain:.1}%, and demutation saves {saving:.1}%");
    assert!(gain > 0.0 && saving > 0.0);
}
