//! A book as paragraphs, with what their layout shows.

pub(super) struct Paragraph<'a> {
    pub text: &'a str,
    pub blank_lines_before: usize,
    /// The white space before its first line, in bytes.
    pub indent: usize,
}

impl Paragraph<'_> {
    /// Gutenberg puts one blank line between paragraphs, two after a heading and four before one.
    pub fn opens_section(&self) -> bool {
        self.blank_lines_before > 2
    }

    pub fn follows_directly(&self) -> bool {
        self.blank_lines_before == 1
    }

    /// A row of asterisks.
    pub fn is_divider(&self) -> bool {
        self.text.contains("*  ") && !self.text.contains(char::is_alphanumeric)
    }
}

pub(super) fn paragraphs(book: &str) -> Vec<Paragraph<'_>> {
    let mut paragraphs = Vec::new();
    let mut paragraph_start = None;
    let mut line_start = 0;
    let mut blank_lines_before = 0;
    // The book's end closes its last line, and then stands for a blank one.
    let line_ends = memchr::memchr_iter(b'\n', book.as_bytes()).chain([book.len(), book.len()]);
    for line_end in line_ends {
        if !book[line_start..line_end].trim_ascii_start().is_empty() {
            paragraph_start.get_or_insert(line_start);
        } else if let Some(start) = paragraph_start.take() {
            let text = book[start..line_start].trim_ascii_end();
            let indent = text.len() - text.trim_ascii_start().len();
            paragraphs.push(Paragraph {
                text,
                blank_lines_before,
                indent,
            });
            blank_lines_before = 1;
        } else {
            blank_lines_before += 1;
        }
        line_start = book.len().min(line_end + 1);
    }
    paragraphs
}
