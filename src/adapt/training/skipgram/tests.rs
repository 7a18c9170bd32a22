use rand::RngExt;

use super::model::subwords;
use super::*;

/// Two topics that never meet in a sentence.
fn two_topics() -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut text = String::new();
    for sentence in 0..400 {
        let letters = [b"abcde", b"fghij"][sentence % 2];
        for _ in 0..20 {
            for _ in 0..3 {
                text.push(letters[random.random_range(0..5)] as char);
            }
            text.push(' ');
        }
        text.push('\n');
    }
    text
}

fn trained(seed: u64, start: Option<&Vectors>, epochs: u64) -> Vectors {
    let text = two_topics();
    let data = Data {
        texts: &[&text],
        vocabulary: &Vocabulary::of(&text, 2),
        other_words: &["abcde", "fghij", "xyz"],
    };
    let settings = Skipgram {
        dimensions: 8,
        epochs: Some(epochs),
        ..Skipgram::default()
    };
    train(&data, start, &settings, seed, &|_| Ok(())).unwrap()
}

#[test]
fn subwords_are_counted_in_characters() {
    assert_eq!(
        subwords("<mór>").collect::<Vec<_>>(),
        ["<mó", "<mór", "<mór>", "mór", "mór>", "ór>"]
    );
}

#[test]
fn words_of_one_topic_come_together_even_if_never_seen() {
    let vectors = trained(1, None, 40);
    let of = vectors.by_word();
    let product = |a: &str, b: &str| of[a].iter().zip(of[b]).map(|(a, b)| a * b).sum::<f32>();
    let cosine = |a, b| product(a, b) / (product(a, a) * product(b, b)).sqrt();
    assert!(cosine("aaa", "eee") > cosine("aaa", "jjj") + 0.3);
    assert!(cosine("abcde", "eee") > cosine("abcde", "jjj") + 0.3);
    assert!(!of.contains_key("xyz"));
}

#[test]
fn the_seed_decides_the_vectors_and_a_start_is_kept() {
    let start = trained(1, None, 1);
    assert!(start == trained(1, None, 1));
    assert!(start != trained(2, None, 1));
    let kept = trained(2, Some(&start), 0);
    assert_eq!(kept.words, start.words);
    for (kept, given) in kept.values.iter().zip(&start.values) {
        assert!((kept - given).abs() < 1e-6);
    }
}
