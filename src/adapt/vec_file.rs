//! Reads the `.vec` text format of fastText, word2vec and gensim.

use std::path::Path;

use foldhash::HashSet;

use super::training::Vectors;
use crate::model::text::{decode_stream, excerpt, nfc};
use crate::{Error, Progress, Result};

/// Some twenty times what a line of the widest vectors takes. More means another kind of file.
const MAX_LINE_BYTES: usize = 1 << 20;

/// The vectors of the `wanted` words. The file may be of any size, and may lack the first line.
pub(super) fn read(
    path: &Path,
    dimensions: usize,
    wanted: &HashSet<&str>,
    progress: &dyn Progress,
) -> Result<Vectors> {
    let fault = |line: usize, problem: &str| {
        Error::input(format!("{}, line {line}", path.display()), problem)
    };
    let mut parser = Parser {
        wanted,
        vectors: Vectors::new(dimensions),
        announced_rows: None,
        rows: 0,
    };
    let file = std::fs::File::open(path).map_err(Error::io(path))?;
    let mut pending = String::new();
    let mut number = 0;
    // The last line may lack its end.
    for piece in decode_stream(file, None).chain([Ok("\n".to_owned())]) {
        progress.go_on()?;
        pending += &piece.map_err(Error::io(path))?;
        let whole = pending.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        if pending.len() - whole > MAX_LINE_BYTES || pending.contains('\0') {
            let problem = "this is not a .vec file; give the text form, not fastText's .bin";
            return Err(fault(number + 1, problem));
        }
        for line in pending[..whole].lines() {
            number += 1;
            if let Err(problem) = parser.add_line(line) {
                return Err(fault(number, &problem));
            }
        }
        pending.drain(..whole);
    }
    let vectors = parser.finish();
    vectors.map_err(|problem| Error::input(path.display(), problem))
}

/// Its errors say what is wrong, and leave the place to the caller.
struct Parser<'a> {
    wanted: &'a HashSet<&'a str>,
    vectors: Vectors,
    announced_rows: Option<usize>,
    rows: usize,
}

impl Parser<'_> {
    fn add_line(&mut self, line: &str) -> Result<(), String> {
        let mut fields = line.split_ascii_whitespace();
        let Some(word) = fields.next().map(nfc) else {
            return Ok(());
        };
        let is_first = self.rows == 0 && self.announced_rows.is_none();
        if is_first && let Some(header) = Header::parse(line) {
            self.announced_rows = Some(header.rows);
            return self.check_width(header.dimensions);
        }
        self.rows += 1;
        let is_wanted = self.wanted.contains(&*word);
        // Without a header, the first row shows whether the width is right.
        if is_first || is_wanted {
            let vector = fields.map(number).collect::<Result<Vec<_>, _>>()?;
            self.check_width(vector.len())?;
            if is_wanted {
                self.vectors.push(&word, &vector);
            }
        }
        Ok(())
    }

    fn check_width(&self, found: usize) -> Result<(), String> {
        let needed = self.vectors.dimensions;
        if found != needed {
            return Err(format!(
                "a width of {found} where {needed} is needed; \
                 if every line is so, give --dimensions {found}"
            ));
        }
        Ok(())
    }

    fn finish(self) -> Result<Vectors, String> {
        if let Some(announced) = self.announced_rows
            && self.rows < announced
        {
            return Err(format!(
                "it announces {announced} words but has {}; it may be cut short",
                self.rows
            ));
        }
        if self.vectors.words.is_empty() {
            return Err("it has none of the texts' words, which are in lower case".to_owned());
        }
        Ok(self.vectors)
    }
}

struct Header {
    rows: usize,
    dimensions: usize,
}

impl Header {
    /// Nothing, unless the line is two whole numbers.
    fn parse(line: &str) -> Option<Self> {
        let [rows, dimensions] = line.split_ascii_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            rows: rows.parse().ok()?,
            dimensions: dimensions.parse().ok()?,
        })
    }
}

fn number(field: &str) -> Result<f32, String> {
    match field.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(format!(
            "`{}` is not a number; a line is a word, then numbers such as 0.25",
            excerpt(field, 40)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(content: &str) -> Result<Vectors, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        let wanted = ["mór", "beag"].into_iter().collect();
        read(file.path(), 2, &wanted, &()).map_err(|error| error.to_string())
    }

    #[test]
    fn other_ways_of_saving_give_the_same_vectors() {
        let clean = parsed("3 2\nan 1 2\nmór 0.5 -1\nbeag 3 4\n").unwrap();
        assert_eq!(clean.render(), "2 2\nmór 0.5 -1\nbeag 3 4\n");
        assert_eq!(
            parsed("\u{feff}mo\u{301}r\t5e-1\t-1 \r\n\r\nbeag 3 4"),
            Ok(clean)
        );
    }

    /// Models get their embeddings through this reader, which training's fingerprint leaves out.
    #[test]
    fn what_training_wrote_is_read_back_exactly() {
        let mut written = Vectors::new(2);
        written.push("mór", &[0.0001, -123.4567]);
        written.push("beag", &[0.0, 0.3333]);
        assert_eq!(parsed(&written.render()), Ok(written));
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
            assert!(parsed(content).unwrap_err().contains(phrase), "{content}");
        }
    }
}
