//! Garbled texts are kept out of measurements, and the cure that is named works.

use super::{Folder, invented};

/// An invented text in the DOS code page 850, which the detector does not know.
fn in_dos(seed: u64) -> Vec<u8> {
    let text = invented(seed, 200).replace("ka", "ção ");
    let byte = |c| match c {
        'é' => 0x82,
        'ç' => 0x87,
        'ã' => 0xC6,
        _ => c as u8,
    };
    text.chars().map(byte).collect()
}

fn left_out(folder: &Folder) -> Vec<String> {
    folder.run("split main");
    let rows = folder.rows("split main --stored --list left-out");
    let garbled = rows.iter().filter(|row| row["reason"] == "garbled");
    garbled.map(|row| row["detail"].clone()).collect()
}

#[test]
fn a_misread_text_stays_out_of_a_split_until_it_is_cured_or_forced() {
    let folder = Folder::with_library();
    folder.write("texts/3.txt", in_dos(3));
    folder.run("add texts --metadata texts.csv");
    let details = left_out(&folder);
    assert_eq!(details.len(), 1);
    assert!(details[0].ends_with("`--encoding cp850` or `dair set TEXT encoding=cp850`"));

    folder.run("set 3.txt use=yes");
    assert!(left_out(&folder).is_empty());
    folder.run("set 3.txt use= encoding=cp850");
    assert!(left_out(&folder).is_empty());
    let cured = folder.run("extract texts/3.txt --encoding cp850");
    assert_eq!(cured, invented(3, 200).replace("ka", "ção "));
}

#[test]
fn files_that_are_measured_directly_are_held_to_the_same() {
    let folder = Folder::new();
    folder.write("train/a.txt", invented(1, 200));
    folder.write("train/b.txt", invented(2, 200).replace('é', "Ã©"));
    folder.write("test.txt", invented(3, 200));
    let measure = |train: &str| format!("perplexity -q --test test.txt --train {train}");
    let figure = |train| folder.rows(&measure(train))[0]["perplexity"].clone();

    let warning = folder.exits(0, &measure("train")).1;
    assert!(warning.contains("b.txt: left out, since it is garbled"));
    assert_eq!(figure("train"), figure("train/a.txt"));
    assert_ne!(figure("train --set use=yes"), figure("train/a.txt"));
    assert_eq!(figure("train --raw"), figure("train --set use=yes"));
    folder.fails(&measure("train/b.txt"), &["garbled", "mend the file"]);
}
