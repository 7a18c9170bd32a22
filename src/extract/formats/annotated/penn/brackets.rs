//! Labelled brackets, step by step.

/// How the comments of CorpusSearch begin and end.
const COMMENTS: [(&str, &str); 4] = [("/*", "*/"), ("/~*", "*~/"), ("<+", "+>"), ("//", "\n")];

pub(super) enum Step<'a> {
    /// A phrase begins, with this label or none.
    Open(&'a str),
    /// `(label word)`.
    Leaf(&'a str, &'a str),
    Close,
    /// A word without a label.
    Stray(&'a str),
    Comment(&'a str),
}

pub(super) struct Brackets<'a> {
    source: &'a str,
    at: usize,
    /// The offset of the last step.
    pub step_start: usize,
}

impl<'a> Brackets<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            at: 0,
            step_start: 0,
        }
    }

    /// Passes over the bytes that pass a test, which must treat all but ASCII alike.
    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.source[self.at..];
        let length = rest.bytes().position(|byte| !test(byte));
        let taken = &rest[..length.unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|byte| byte > b' ' && byte != b'(' && byte != b')')
    }

    fn comment(&mut self) -> Option<&'a str> {
        let rest = &self.source[self.at..];
        let (start, end) = COMMENTS.iter().find(|(start, _)| rest.starts_with(start))?;
        let rest = &rest[start.len()..];
        let (comment, after) = rest.split_once(end).unwrap_or((rest, ""));
        self.at = self.source.len() - after.len();
        Some(comment)
    }

    fn after_opening_bracket(&mut self) -> Step<'a> {
        let label = self.word();
        self.take_while(|byte| byte <= b' ');
        let content_start = self.at;
        let content = self.take_while(|byte| byte != b'(' && byte != b')');
        if self.source[self.at..].starts_with(')') {
            self.at += 1;
            return Step::Leaf(label, content.trim_ascii_end());
        }
        self.at = content_start;
        Step::Open(label)
    }
}

impl<'a> Iterator for Brackets<'a> {
    type Item = Step<'a>;

    fn next(&mut self) -> Option<Step<'a>> {
        self.take_while(|byte| byte <= b' ');
        self.step_start = self.at;
        Some(match self.source.as_bytes().get(self.at)? {
            b'(' => {
                self.at += 1;
                self.after_opening_bracket()
            }
            b')' => {
                self.at += 1;
                Step::Close
            }
            _ => match self.comment() {
                Some(comment) => Step::Comment(comment),
                None => Step::Stray(self.word()),
            },
        })
    }
}
