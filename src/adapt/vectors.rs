//! Word vectors, and the `.vec` text format of fastText, word2vec and gensim.

use std::fmt::Write;
use std::path::Path;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::model::text::{decode_stream, excerpt, nfc};
use crate::{Error, Result};

/// No line of a `.vec` file is longer than this many bytes.
const LONGEST_LINE: usize = 1 << 20;

/// A vector for each of some words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vectors {
    pub(super) width: usize,
    pub(super) words: Vec<String>,
    pub(super) values: Vec<f32>,
}

impl Vectors {
    /// Each word with its vector.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[f32])> {
        self.words
            .iter()
            .map(String::as_str)
            .zip(self.values.chunks(self.width))
    }

    /// The `.vec` file: a line with the numbers of words and dimensions, then a line for each word.
    pub fn render(&self) -> String {
        let mut text = format!("{} {}\n", self.words.len(), self.width);
        for (word, vector) in self.iter() {
            text += word;
            for value in vector {
                let _ = write!(text, " {}", (value * 1e4).round() / 1e4);
            }
            text.push('\n');
        }
        text
    }

    /// The vectors of the `wanted` words. The file may be of any size, and may lack the first line.
    pub(super) fn read(path: &Path, width: usize, wanted: &HashSet<&str>) -> Result<Self> {
        let mut vectors = Self {
            width,
            words: Vec::new(),
            values: Vec::new(),
        };
        let (mut pending, mut number, mut rows, mut announced) = (String::new(), 0, 0, None);
        let fault = |number: usize, problem: &str| {
            Error::input(format!("{}, line {number}", path.display()), problem)
        };
        let file = std::fs::File::open(path).map_err(Error::io(path))?;
        for piece in decode_stream(file, None).chain([Ok("\n".to_owned())]) {
            pending += &piece.map_err(Error::io(path))?;
            let whole = pending.rfind(['\n', '\r']).map_or(0, |end| end + 1);
            if pending.len() - whole > LONGEST_LINE || pending.contains('\0') {
                return Err(fault(
                    number + 1,
                    "this is not a .vec file; give the text form, not fastText's .bin",
                ));
            }
            for line in pending[..whole].lines() {
                number += 1;
                let mut fields = line.split_ascii_whitespace();
                let Some(word) = fields.next().map(nfc) else {
                    continue;
                };
                let is_first = rows == 0 && announced.is_none();
                if is_first && let Some((words, found)) = header(line) {
                    check_width(found, width).map_err(|problem| fault(number, &problem))?;
                    announced = Some(words);
                    continue;
                }
                rows += 1;
                if is_first || wanted.contains(&*word) {
                    let vector =
                        numbers(fields, width).map_err(|problem| fault(number, &problem))?;
                    if wanted.contains(&*word) {
                        vectors.words.push(word.into_owned());
                        vectors.values.extend(vector);
                    }
                }
            }
            pending.drain(..whole);
        }
        let problem = match announced {
            Some(words) if rows < words => {
                format!("it announces {words} words but has {rows}; it may be cut short")
            }
            _ if vectors.words.is_empty() => {
                "it has none of the texts' words, which are in lower case".to_owned()
            }
            _ => return Ok(vectors),
        };
        Err(Error::input(path.display(), problem))
    }
}

fn header(line: &str) -> Option<(usize, usize)> {
    let [words, width] = line.split_ascii_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    words.parse().ok().zip(width.parse().ok())
}

fn check_width(found: usize, width: usize) -> Result<(), String> {
    if found == width {
        return Ok(());
    }
    Err(format!(
        "a width of {found} where {width} is needed; if every line is so, give --dimensions {found}"
    ))
}

fn numbers<'a>(fields: impl Iterator<Item = &'a str>, width: usize) -> Result<Vec<f32>, String> {
    let number = |field: &str| {
        let number = field
            .parse::<f32>()
            .ok()
            .filter(|number| number.is_finite());
        number.ok_or_else(|| {
            format!(
                "`{}` is not a number; a line is a word, then numbers such as 0.25",
                excerpt(field, 40)
            )
        })
    };
    let vector = fields.map(number).collect::<Result<Vec<_>, _>>()?;
    check_width(vector.len(), width).map(|()| vector)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(content: &str) -> Result<Vectors, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        Vectors::read(file.path(), 2, &["mór", "beag"].into_iter().collect())
            .map_err(|error| error.to_string())
    }

    #[test]
    fn other_ways_of_saving_give_the_same_vectors() {
        let clean = read("3 2\nan 1 2\nmór 0.5 -1\nbeag 3 4\n").unwrap();
        assert_eq!(clean.render(), "2 2\nmór 0.5 -1\nbeag 3 4\n");
        assert_eq!(
            read("\u{feff}mo\u{301}r\t5e-1\t-1 \r\n\r\nbeag 3 4"),
            Ok(clean)
        );
    }

    #[test]
    fn a_faulty_file_names_its_line() {
        for (content, phrase) in [
            ("1 300\n", "line 1: a width of 300 where 2 is needed"),
            ("an 1 2 3\n", "--dimensions 3"),
            ("an 1 2\nmór 0,5 1\n", "line 2: `0,5` is not a number"),
            ("an 1 2\nmór nan 1\n", "`nan` is not a number"),
            ("5 2\nmór 1 2\n", "cut short"),
            ("an 1 2\n", "none of the texts' words"),
            ("\0\0\0", ".bin"),
        ] {
            assert!(read(content).unwrap_err().contains(phrase), "{content}");
        }
    }
}
