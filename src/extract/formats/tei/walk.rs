//! One pass over a TEI document, which writes the passages of one language.

use std::collections::BTreeMap;

use super::roles::{self, Role, has_value, role};
use crate::extract::ReadOptions;
use crate::extract::writer::{Gap, Writer};
use crate::extract::xml::{Kind, Node};
use crate::model::metadata::language;

/// Punctuation that stands against the word before it, and against the word after it.
const CLOSING: [char; 10] = ['.', ',', ';', ':', '!', '?', ')', '»', '”', '…'];
const OPENING: [char; 5] = ['(', '«', '“', '¿', '¡'];

pub(super) struct Walk<'a> {
    options: &'a ReadOptions,
    /// The witness that is followed where an apparatus has no lemma.
    witness: Option<String>,
    pub out: Writer,
    pub language: Option<String>,
    pub kept_bytes: usize,
    pub speech_bytes: usize,
    pub verse_bytes: usize,
    /// What was left out, by language.
    pub foreign_bytes: BTreeMap<String, usize>,
    /// Tokens that were left out since they hold a tagger's analysis in place of the word.
    pub analysed_tokens: usize,
    pub has_includes: bool,
}

/// How an element's language compares with that of the text.
#[derive(PartialEq)]
enum Marked {
    /// It is the same, or nothing is said.
    Own,
    Other(String),
    /// It is a `foreign` that names no language.
    Unnamed,
}

impl<'a> Walk<'a> {
    pub fn over(text: Node, language: Option<String>, options: &'a ReadOptions) -> Self {
        let mut walk = Self {
            options,
            witness: None,
            out: Writer::default(),
            language,
            kept_bytes: 0,
            speech_bytes: 0,
            verse_bytes: 0,
            foreign_bytes: BTreeMap::new(),
            analysed_tokens: 0,
            has_includes: false,
        };
        walk.children(text);
        walk
    }

    fn children(&mut self, parent: Node) {
        let mut children = parent.children().peekable();
        let mut previous = Role::Inline;
        while let Some(child) = children.next() {
            if child.kind() == Kind::Element {
                let role = role(child);
                if role == Role::Word
                    && matches!(previous, Role::Word | Role::Punctuation)
                    && !parent.is("w")
                {
                    self.out.gap(Gap::Space);
                }
                self.element(child, role);
                previous = role;
                continue;
            }
            let text = child.characters();
            // The TCP indents between elements even inside a word; a true space comes first.
            let in_word = |role| matches!(role, Role::Glyph | Role::Gap);
            let indentation = text.starts_with(['\n', '\r'])
                && text.trim_ascii().is_empty()
                && children.peek().is_some_and(|next| {
                    next.kind() == Kind::Element && (in_word(previous) || in_word(role(*next)))
                });
            if !indentation {
                self.text(&text);
            }
            previous = Role::Inline;
        }
    }

    fn text(&mut self, text: &str) {
        self.kept_bytes += text.trim_ascii().len();
        // The TCP's older files mark a word divided at a line's end with these bars. The
        // quick search is for their last bytes.
        if memchr::memchr2(0xA3, 0xA6, text.as_bytes()).is_some() && text.contains(['∣', '¦']) {
            self.out.flow(&text.replace(['∣', '¦'], ""));
        } else {
            self.out.flow(text);
        }
    }

    /// Writes an element between two gaps, and returns how many bytes of it were kept.
    fn within(&mut self, element: Node, gap: Gap) -> usize {
        let before = self.kept_bytes;
        self.out.gap(gap);
        self.children(element);
        self.out.gap(gap);
        self.kept_bytes - before
    }

    fn marked_language(&self, element: Node, role: Role) -> Marked {
        if roles::may_have_language(element)
            && let Some(written) = element.attribute("lang")
        {
            return self.compare_languages(&written);
        }
        match role {
            Role::Foreign => Marked::Unnamed,
            _ => Marked::Own,
        }
    }

    /// Of several languages, it is enough that one is the text's, at any stage.
    fn compare_languages(&self, written: &str) -> Marked {
        let own = self.language.as_deref().map(language::modern);
        let mut first_other = None;
        for code in written.split_whitespace().map(language::code) {
            if code.is_empty() {
                continue;
            }
            if Some(language::modern(&code)) == own {
                return Marked::Own;
            }
            first_other.get_or_insert(code);
        }
        first_other.map_or(Marked::Own, Marked::Other)
    }

    fn element(&mut self, element: Node, role: Role) {
        if role == Role::Dropped {
            self.out.page_break();
            return;
        }
        match self.marked_language(element, role) {
            Marked::Own => return self.own_element(element, role),
            Marked::Other(language) => {
                *self.foreign_bytes.entry(language).or_default() += text_bytes(element)
            }
            Marked::Unnamed => {}
        }
        self.out.gap(Gap::Space);
        self.own_passages_in(element);
    }

    fn own_element(&mut self, element: Node, role: Role) {
        match role {
            Role::Inline | Role::Foreign | Role::Dropped => self.children(element),
            Role::Division if roles::is_editorial(element) => {}
            Role::Head if element.type_name() == "supplied" => {}
            Role::Division | Role::Block | Role::Head => {
                self.within(element, Gap::Paragraph);
            }
            Role::Stage if self.options.no_stage => self.out.gap(Gap::Space),
            Role::Stage | Role::Space => {
                self.within(element, Gap::Space);
            }
            Role::Speech => self.speech_bytes += self.within(element, Gap::Paragraph),
            Role::Line => {
                let bytes = self.within(element, Gap::Line);
                if element.is("l") {
                    self.verse_bytes += bytes;
                }
            }
            Role::LineBreak | Role::PageBreak if roles::is_within_word(element) => self.out.join(),
            Role::LineBreak => self.out.gap(Gap::Line),
            Role::PageBreak if has_value(element, "break", &["yes"]) => self.out.gap(Gap::Line),
            Role::PageBreak => self.out.page_break(),
            Role::Choice => self.choice(element),
            Role::Apparatus => self.apparatus(element),
            Role::Substitution => {
                for child in element.elements() {
                    self.element(child, roles::role(child));
                }
            }
            Role::Expansion => self.expansion(element),
            Role::Reading => self.reading(element),
            Role::Glyph if element.raw_attributes().contains("EOL") => self.out.attach(),
            Role::Glyph if element.raw_attributes().contains("char:punc") => {}
            Role::Glyph => self.children(element),
            Role::Gap if roles::lacks_letters(element) => self.out.drop_word(),
            Role::Gap => self.out.gap(Gap::Space),
            Role::Word | Role::Punctuation => self.token(element, role),
            Role::Include => self.has_includes = true,
        }
    }

    /// A bilingual book marks its own language again inside the other's divisions.
    fn own_passages_in(&mut self, foreign: Node) {
        for child in foreign.elements() {
            let role = role(child);
            if role == Role::Dropped {
                continue;
            }
            let is_marked = child.attribute("lang").is_some();
            if is_marked && self.marked_language(child, Role::Inline) == Marked::Own {
                self.element(child, role);
                self.out.gap(Gap::Space);
            } else {
                self.own_passages_in(child);
            }
        }
    }

    /// An expanded word, without its mark of abbreviation or the indentation between its parts.
    fn expansion(&mut self, expansion: Node) {
        for child in expansion.children().filter(|child| !child.is("am")) {
            let source = child.source();
            if child.kind() == Kind::Element {
                self.element(child, role(child));
            } else if !(source.contains('\n') && source.trim_ascii().is_empty()) {
                self.text(&child.characters());
            }
        }
    }

    /// P4 keeps the other reading in an attribute.
    fn reading(&mut self, element: Node) {
        let preferred = if self.options.regularised {
            ["expan", "corr", "reg"]
        } else {
            ["expan", "sic", "orig"]
        };
        match preferred.iter().find_map(|name| element.attribute(name)) {
            Some(reading) => self.text(&reading),
            None => self.children(element),
        }
    }

    fn choice(&mut self, choice: Node) {
        let preferred: &[&str] = if self.options.regularised {
            &["reg", "corr", "expan", "ex"]
        } else {
            &["orig", "sic", "expan", "ex"]
        };
        let named = preferred
            .iter()
            .find_map(|name| choice.elements().find(|child| child.is(name)));
        if let Some(chosen) = named.or_else(|| choice.elements().next()) {
            self.element(chosen, role(chosen));
        }
    }

    fn apparatus(&mut self, apparatus: Node) {
        let grouped = apparatus
            .elements()
            .filter(|child| child.is("rdgGrp"))
            .flat_map(Node::elements);
        let readings = apparatus.elements().chain(grouped);
        if let Some(lemma) = readings.clone().find(|reading| reading.is("lem")) {
            return self.children(lemma);
        }

        let mut readings = readings.filter(|reading| reading.is("rdg"));
        let Some(first) = readings.clone().next() else {
            return;
        };
        if self.witness.is_none() {
            self.witness = witnesses(first).into_iter().next();
        }
        let followed = match &self.witness {
            Some(witness) => readings.find(|&reading| witnesses(reading).contains(witness)),
            None => None,
        };
        self.children(followed.unwrap_or(first));
    }

    fn token(&mut self, token: Node, role: Role) {
        let may_join = token.raw_attributes().contains("join");
        let join = if may_join {
            token.attribute("join")
        } else {
            None
        };
        let written = match token.children().next() {
            Some(child) if child.kind() == Kind::Text => child.source(),
            _ => "",
        };
        let is_punctuation = role == Role::Punctuation;
        if matches!(join.as_deref(), Some("left" | "both"))
            || (is_punctuation && written.starts_with(CLOSING))
        {
            self.out.attach();
        }
        let is_taggers_sign = |byte| matches!(byte, b'|' | b'+' | b'_');
        if !is_punctuation && written.len() > 1 && written.bytes().any(is_taggers_sign) {
            self.analysed_word(written);
        } else {
            self.children(token);
        }
        if matches!(join.as_deref(), Some("right" | "both"))
            || (is_punctuation && written.starts_with(OPENING))
        {
            self.out.attach();
        }
    }

    /// Taggers leave their analysis in the word: `DE+A`, `S.||_Matheus`.
    fn analysed_word(&mut self, written: &str) {
        let word = written.split_once('|').map_or(written, |(word, _)| word);
        if word.contains('+') {
            self.analysed_tokens += 1;
        } else {
            self.text(&word.replace('_', " "));
        }
    }
}

fn text_bytes(element: Node) -> usize {
    let texts = element
        .descendants()
        .filter(|node| node.kind() == Kind::Text);
    texts.map(|text| text.source().trim_ascii().len()).sum()
}

fn witnesses(reading: Node) -> Vec<String> {
    match reading.attribute("wit") {
        Some(sigla) => sigla.split_whitespace().map(str::to_owned).collect(),
        None => Vec::new(),
    }
}
