//! The block of YAML or TOML with which a Markdown file may open. Only plain values are read.

use crate::extract::formats::stated::Stated;
use crate::model::metadata::Metadata;

/// The line that opens a block, those that may close it, and what follows a key.
const NOTATIONS: [(&str, [&str; 2], char); 2] =
    [("---", ["---", "..."], ':'), ("+++", ["+++", "+++"], '=')];

#[derive(Default)]
pub(super) struct FrontMatter<'a> {
    pub written: &'a str,
    pub metadata: Metadata,
}

/// The front matter, and the text after it.
pub(super) fn split(source: &str) -> Option<(FrontMatter<'_>, &str)> {
    let (first_line, rest) = source.split_once('\n')?;
    let mut notations = NOTATIONS.into_iter();
    let (_, ends, separator) = notations.find(|(start, ..)| *start == first_line.trim_end())?;
    // A text may also open with a rule.
    let first = rest
        .lines()
        .find(|line| !line.is_empty() && !line.starts_with('#'))?;
    entry(first, separator)?;
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if ends.contains(&line.trim_end()) {
            let written = &rest[..length];
            let metadata = metadata(written, separator);
            return Some((
                FrontMatter { written, metadata },
                &rest[length + line.len()..],
            ));
        }
        length += line.len();
    }
    None
}

fn entry(line: &str, separator: char) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(separator)?;
    let key = key.trim_end();
    let is_key = key.starts_with(char::is_alphabetic)
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    is_key.then_some((key, value.trim()))
}

/// Of a list, such as one of authors, the first item is taken.
fn metadata(block: &str, separator: char) -> Metadata {
    let mut metadata = Metadata::default();
    let mut stated = Stated::new("the front matter's");
    let mut lines = block.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((key, written)) = entry(line, separator) else {
            continue;
        };
        let next = lines.peek().map_or("", |next| next.trim());
        let value = match (written, next.strip_prefix("- ")) {
            ("", Some(item)) => item.strip_prefix("name:").unwrap_or(item),
            (">" | ">-" | "|" | "|-", _) => next,
            _ => written,
        };
        stated.offer(key, first_value(value.trim()), &mut metadata);
    }
    metadata
}

fn first_value(written: &str) -> &str {
    let list = written.strip_prefix('[').map(str::trim_start);
    let value = list.unwrap_or(written);
    for quote in ['"', '\''] {
        if let Some(quoted) = value.strip_prefix(quote) {
            let parts = match list {
                Some(_) => quoted.split_once(quote),
                None => quoted.rsplit_once(quote),
            };
            return parts.map_or(quoted, |(within, _)| within);
        }
    }
    let end = match list {
        Some(_) => value.find([',', ']']),
        None => value.find(" #"),
    };
    &value[..end.unwrap_or(value.len())]
}
