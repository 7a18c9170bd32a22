//! Tests on real corpora that need the module's internals.

use super::*;
use crate::model::corpus::Text;

fn texts(path: &str) -> Vec<Text> {
    let folder = std::env::var_os("DAIR_TEST_DATA")
        .expect("DAIR_TEST_DATA should name the folder of test data");
    let path = Path::new(&folder).join(path);
    crate::Source::path(path).read(&()).unwrap()
}

#[test]
#[ignore = "needs real data"]
fn common_keeps_to_its_alphabet() {
    let rules = built_in("common");
    let mut uncovered = Uncovered::default();
    let mut letters = 0;
    for text in texts("diapt").into_iter().chain(texts("periods/texts.zip")) {
        let normaliser = Normaliser::new(&rules, text.metadata.get("language"));
        let written = normaliser.apply(&text.body, &()).unwrap();
        let is_stray = |&c: &char| !c.is_ascii_lowercase() && !"äëïöüĉšž \n".contains(c);
        assert_eq!(written.text.chars().find(is_stray), None, "{}", text.name);
        letters += written.text.len() as u64;
        uncovered.merge(written.uncovered);
    }
    assert!(
        uncovered.total() * 10_000 < letters,
        "{:?}",
        uncovered.note()
    );
}

#[test]
#[ignore = "needs real data"]
fn dots_and_h_demutate_alike() {
    let words = |file| -> Vec<String> {
        let text = apply(&built_in("ga-demutate"), None, &texts(file)[0].body);
        sentences::tokens(&text).map(str::to_owned).collect()
    };
    let dotted = words("irish/gutenberg/16122-0.txt");
    let with_h = words("irish/gutenberg/16122-8.txt");
    assert!(dotted.len() > 4000);
    assert_eq!(dotted.iter().zip(&with_h).find(|(a, b)| a != b), None);
    assert_eq!(dotted.len(), with_h.len());
}
