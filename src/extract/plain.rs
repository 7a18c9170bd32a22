//! Plain text as philologists type it.

use std::borrow::Cow;

use regex::{Regex, Replacer};

use super::{Extracted, hyphens};
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::{base_letter, head, is_letter};
use crate::pattern;

pub(super) fn read(source: &str) -> Extracted {
    let mut metadata = Metadata::default();
    let text = without_field_lines(source, &mut metadata);
    let folio = pattern!(r"(?i-u)\[(?:(?:fol|fl|f|p|pag)\.? ?)?[0-9]{1,4} ?[rvabcd]{0,2}\]");
    Extracted {
        text: mend(replace(text, folio, "")),
        metadata,
        format: "plain",
        warnings: Vec::new(),
        ..Extracted::default()
    }
}

/// `replace_all`, without a copy when nothing matches.
pub(super) fn replace(text: String, pattern: &Regex, replacement: impl Replacer) -> String {
    match pattern.replace_all(&text, replacement) {
        Cow::Owned(replaced) => replaced,
        Cow::Borrowed(_) => text,
    }
}

/// Makes whole the words that typing conventions have broken up.
pub(super) fn mend(text: String) -> String {
    hyphens::rejoin(with_tildes_on_letters(without_brackets_in_words(text)))
}

/// Lines such as `\nome Denis` and `\loc CV 80`, and the tab-separated record lines
/// (title, century, date, place) of the Corpus Informatizado do Português Medieval.
fn without_field_lines(source: &str, metadata: &mut Metadata) -> String {
    let opening = head(source.trim_start(), 2000);
    let field = pattern!(r"(?m)^[ \t]*\\\[?([a-z]+)[ \t]*(.*)\n?");
    let mut text = source.to_owned();
    if field.find(opening).is_some_and(|first| first.start() == 0)
        || field.find_iter(opening).nth(1).is_some()
    {
        text = replace(text, field, |found: &regex::Captures| {
            let name = match &found[1] {
                "txt" | "text" | "texto" => return format!("{}\n", &found[2]),
                "nome" | "autor" | "author" => "author",
                "tit" | "titulo" | "title" => "title",
                _ => return String::new(),
            };
            metadata.offer(
                name,
                &found[2].replace('_', " "),
                Basis::Source,
                format!("the field line \\{}", &found[1]),
            );
            String::new()
        });
    } else if opening.starts_with("/txt") {
        text = replace(text, pattern!(r"^\s*(/[a-z]+.*\n)+"), "");
    }
    let record = pattern!(r"(?m)^[^\t\n]{1,100}\t1[0-9](?:/1[0-9])?\t[^\n]{0,100}\n");
    if record.find(opening).is_some_and(|first| first.start() == 0) {
        replace(text, record, "")
    } else {
        text
    }
}

/// `q(ue)`, `pres[s]aga` and `gra<n>de`: an editor's brackets around part of a word.
fn without_brackets_in_words(text: String) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for open in memchr::memchr3_iter(b'(', b'[', b'<', text.as_bytes()) {
        let inside = &text[open + 1..];
        let letters = inside.len()
            - inside
                .trim_start_matches(|c| is_letter(c) || c == '~')
                .len();
        let close = match text.as_bytes()[open] {
            b'(' => ')',
            b'[' => ']',
            _ => '>',
        };
        let Some(after) = inside[letters..]
            .strip_prefix(close)
            .filter(|_| (1..=16).contains(&letters))
        else {
            continue;
        };
        if text[..open].ends_with(is_letter)
            || (copied == open && copied > 0)
            || after.starts_with(is_letter)
        {
            kept.extend([&text[copied..open], &inside[..letters]]);
            copied = open + letters + 2;
        }
    }
    if copied == 0 {
        text
    } else {
        kept + &text[copied..]
    }
}

/// `h~ua` and `hu~a`. Where both neighbours could bear the tilde, the text's habit decides.
fn with_tildes_on_letters(text: String) -> String {
    let bears = |c: Option<char>| c.filter(|&c| "aeiouynqAEIOUYNQ".contains(base_letter(c)));
    let tildes = pattern!("[~˜]").find_iter(&text).map(|tilde| {
        (
            tilde.range(),
            bears(text[..tilde.start()].chars().next_back()),
            bears(text[tilde.end()..].chars().next()),
        )
    });
    let tildes: Vec<_> = tildes
        .filter(|(_, before, after)| before.or(*after).is_some())
        .collect();
    if tildes.is_empty() {
        return text;
    }
    let lead: isize = tildes
        .iter()
        .map(|(_, before, after)| isize::from(after.is_some()) - isize::from(before.is_some()))
        .sum();
    let (mut kept, mut copied) = (String::with_capacity(text.len()), 0);
    for (tilde, before, after) in tildes {
        kept.push_str(&text[copied..tilde.start]);
        copied = tilde.end;
        let typed_first = lead > 0 || (lead == 0 && !matches!(before, Some('n' | 'N' | 'a' | 'o')));
        if let Some(letter) =
            after.filter(|&letter| before.is_none() || (typed_first && letter != 'n'))
        {
            kept.push(letter);
            copied += letter.len_utf8();
        }
        kept.push('\u{303}');
    }
    kept + &text[copied..]
}
