//! Corpora of tokens with their annotation, from which the running text is put together again.

mod conllu;
mod drafts;
mod penn;
mod tagged;
mod vertical;

/// How many lines or tokens show a format. Set by judgement, to get past a header.
const SAMPLE: usize = 200;

/// Of so many tokens, one may lack its format's shape. Set by judgement: prose has hardly any
/// that fit, and a corpus has slips.
const TOKENS_PER_MISFIT: usize = 10;

fn nearly_all(fitting: usize, all: usize) -> bool {
    all > 0 && (all - fitting) * TOKENS_PER_MISFIT <= all
}

/// The lines of a text without their ends, each after its offset.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start, text[start..end].trim_ascii_end())
    })
}

/// A line's first cell, and the cells after it. Cells are too short for a vectorised search.
fn split_cell(line: &str) -> (&str, &str) {
    match line.bytes().position(|byte| byte == b'\t') {
        Some(tab) => (&line[..tab], &line[tab + 1..]),
        None => (line, ""),
    }
}

/// The last step of a file's path.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\', '!']).next().unwrap_or(path)
}
