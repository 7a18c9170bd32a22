//! Numbers and keys for the texts of a file that holds several.

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use super::Member;

/// The members of one file so far.
#[derive(Default)]
pub(super) struct Members {
    count: u32,
    uses: HashMap<String, u32>,
}

impl Members {
    /// The next member, which is known by its id or else by its markup.
    pub fn next(&mut self, id: Option<&str>, markup: &str) -> Member {
        let mut key = match id.map(str::trim) {
            Some(id) if !id.is_empty() => id.to_owned(),
            _ => hash_of_lines(markup),
        };
        let uses = self.uses.entry(key.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            key = format!("{key}~{uses}");
        }
        self.count += 1;
        Member {
            number: self.count,
            key,
        }
    }
}

/// Sixteen hexadecimal digits that neither the kind of line end nor indentation changes.
/// Catalogues store them, so they must never vary.
fn hash_of_lines(markup: &str) -> String {
    let markup = markup.as_bytes();
    let mut hasher = Sha256::new();
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', markup).chain([markup.len()]) {
        let line = markup[start..end].trim_ascii();
        if !line.is_empty() {
            hasher.update(line);
            hasher.update(b"\n");
        }
        start = end + 1;
    }
    let digest = hasher.finalize();
    let first_bytes = digest.first_chunk().expect("a digest has 32 bytes");
    format!("{:016x}", u64::from_be_bytes(*first_bytes))
}
