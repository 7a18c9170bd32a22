//! The texts of an annotated file while their tokens are being read.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::extract::Extracted;
use crate::extract::formats::stated::{MAX_FIELDS, Stated};
use crate::extract::members::Members;
use crate::extract::writer::{Gap, Writer};
use crate::model::dropped::Dropped;
use crate::model::metadata::Metadata;
use crate::pattern;

/// Punctuation that takes no space before it, and after it. Straight quotation marks and
/// guillemets face either way.
const CLOSING: [char; 10] = ['.', ',', ';', ':', '!', '?', ')', ']', '…', '”'];
const OPENING: [&str; 5] = ["(", "[", "¿", "¡", "„"];

#[derive(Default)]
pub(super) struct Draft<'a> {
    pub writer: Writer,
    pub dropped: Dropped,
    pub has_tokens: bool,
    id: Option<&'a str>,
    /// Names with their values, which are `None` where the text states two.
    fields: Vec<(&'a str, Option<Cow<'a, str>>)>,
}

impl<'a> Draft<'a> {
    /// Writes a token of a file that records its spaces.
    pub fn write(&mut self, token: &str, space_after: bool) {
        self.has_tokens = true;
        // Some corpora leave the ends of lines in their words: `da<lb/>ta`.
        if token.len() > "<b/>".len() && token.as_bytes().contains(&b'<') {
            self.writer
                .piece(&pattern!("<[A-Za-z]+ ?/>").replace_all(token, ""));
        } else {
            self.writer.piece(token);
        }
        if space_after {
            self.writer.gap(Gap::Space);
        }
    }

    /// Writes a token of a file that does not, and spaces punctuation as is usual.
    pub fn write_spaced(&mut self, token: &str) {
        if !token.is_empty() && token.chars().all(|c| CLOSING.contains(&c)) {
            self.writer.attach();
        }
        self.write(token, !OPENING.contains(&token));
    }

    /// Notes a field. One that changes within the text is true of only a part, and is not kept.
    pub fn state(&mut self, key: &'a str, value: impl Into<Cow<'a, str>>) {
        let value = value.into();
        if !self.restate(key, &value) && self.fields.len() < MAX_FIELDS {
            self.fields.push((key, Some(value)));
        }
    }

    /// Checks a field against its earlier value, and says whether it had one.
    pub fn restate(&mut self, key: &str, value: &str) -> bool {
        let Some((_, held)) = self.fields.iter_mut().find(|(known, _)| *known == key) else {
            return false;
        };
        held.take_if(|held| held != value);
        true
    }
}

pub(super) struct Drafts<'a> {
    drafts: Vec<Draft<'a>>,
    current: usize,
    by_id: HashMap<&'a str, usize>,
    /// Whether the file marks where texts begin.
    has_members: bool,
}

impl<'a> Drafts<'a> {
    pub fn new() -> Self {
        Self {
            drafts: vec![Draft::default()],
            current: 0,
            by_id: HashMap::default(),
            has_members: false,
        }
    }

    pub fn current(&mut self) -> &mut Draft<'a> {
        &mut self.drafts[self.current]
    }

    /// Begins another text.
    pub fn begin(&mut self, id: Option<&'a str>) {
        if self.has_members || self.current().has_tokens {
            self.current = self.drafts.len();
            self.drafts.push(Draft::default());
        }
        // What was stated before the first text is about the whole corpus.
        self.current().fields.clear();
        self.current().id = id;
        self.has_members = true;
    }

    /// Goes on with the text of this id, or begins it. Some files name it at every sentence, and
    /// shuffle them.
    pub fn turn_to(&mut self, id: &'a str) {
        if let Some(&known) = self.by_id.get(id) {
            self.current = known;
        } else {
            self.begin(Some(id));
            self.by_id.insert(id, self.current);
        }
    }

    pub fn finish(self, mut stated: Stated) -> Vec<Extracted> {
        let mut members = Members::default();
        let mut texts = Vec::new();
        for draft in self.drafts {
            let mut metadata = Metadata::default();
            for (key, value) in &draft.fields {
                if let Some(value) = value {
                    stated.offer(key, value, &mut metadata);
                }
            }
            let text = draft.writer.finish();
            // Known by its words, a text stays the same when its annotation is corrected.
            let member = self.has_members.then(|| members.next(draft.id, &text));
            texts.push(Extracted {
                member,
                dropped: draft.dropped,
                ..Extracted::new(text, metadata)
            });
        }
        texts
    }
}
