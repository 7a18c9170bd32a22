//! Where TEI gives a word in several forms, of which one is read: that nearest to the source,
//! with its abbreviations expanded.

use super::roles::{Role, has_value, role};
use super::walk::Walk;
use crate::extract::xml::{Kind, Node};
use crate::model::dropped::Reason;

/// Punctuation that stands against the word before it, and against the word after it. Quotation
/// marks face either way, by the language.
const CLOSING: [char; 8] = ['.', ',', ';', ':', '!', '?', ')', '…'];
const OPENING: [char; 4] = ['(', '„', '¿', '¡'];

/// Menota's levels, best first. `facs` is nearer to the page than `dipl`, but has abbreviations.
const LEVELS: [&str; 4] = ["dipl", "facs", "pal", "norm"];

impl Walk<'_> {
    /// Leaves out an element's children, but for the one that was chosen.
    fn leave_out_others(&mut self, alternatives: Node, chosen: Option<Node>) {
        for other in alternatives.elements() {
            if chosen.is_none_or(|chosen| !other.holds(chosen)) {
                self.leave_out(other, Reason::OtherReadings);
            }
        }
    }

    pub(super) fn choice(&mut self, choice: Node) {
        let preferred: &[&str] = if self.plan.options.regularised {
            &["reg", "corr", "expan", "ex"]
        } else {
            &["orig", "sic", "expan", "ex"]
        };
        let named = preferred
            .iter()
            .find_map(|name| choice.elements().find(|child| child.is(name)));
        let Some(chosen) = named
            .or_else(|| self.best_level(choice))
            .or_else(|| choice.elements().next())
        else {
            return self.children(choice);
        };
        self.element(chosen, role(chosen));
        self.leave_out_others(choice, Some(chosen));
    }

    fn best_level<'n>(&self, word: Node<'n>) -> Option<Node<'n>> {
        let level = |name: &str| {
            word.elements()
                .find(|child| child.is(name) && child.has_text())
        };
        let normalised = self
            .plan
            .options
            .regularised
            .then(|| level("norm"))
            .flatten();
        normalised.or_else(|| LEVELS.into_iter().find_map(level))
    }

    pub(super) fn level(&mut self, level: Node, word: Node) {
        if self.best_level(word).is_some_and(|best| best.holds(level)) {
            self.children(level);
        } else {
            self.leave_out(level, Reason::OtherReadings);
        }
    }

    pub(super) fn apparatus(&mut self, apparatus: Node) {
        let grouped = apparatus
            .elements()
            .filter(|child| child.is("rdgGrp"))
            .flat_map(Node::elements);
        let readings = apparatus.elements().chain(grouped);
        let lemma = readings.clone().find(|reading| reading.is("lem"));
        let chosen = lemma.or_else(|| self.followed(readings.filter(|reading| reading.is("rdg"))));
        if let Some(chosen) = chosen {
            self.children(chosen);
        }
        self.leave_out_others(apparatus, chosen);
    }

    /// The reading of the first witness that any apparatus has named.
    fn followed<'n>(
        &mut self,
        mut readings: impl Iterator<Item = Node<'n>> + Clone,
    ) -> Option<Node<'n>> {
        let first = readings.clone().next()?;
        if self.witness.is_none() {
            self.witness = witnesses(first).into_iter().next();
        }
        let Some(witness) = &self.witness else {
            return Some(first);
        };
        readings
            .find(|&reading| witnesses(reading).contains(witness))
            .or(Some(first))
    }

    /// What was struck out and then let stand.
    pub(super) fn restoration(&mut self, restoration: Node) {
        for child in restoration.children() {
            match child.kind() {
                Kind::Element if child.is("del") => self.children(child),
                Kind::Element => self.element(child, role(child)),
                _ => self.text(&child.characters()),
            }
        }
    }

    /// An expanded word, without its mark of abbreviation or the indentation between its parts.
    pub(super) fn expansion(&mut self, expansion: Node) {
        let outer = (self.is_in_word, self.is_in_expansion);
        (self.is_in_word, self.is_in_expansion) = (true, true);
        self.children(expansion);
        (self.is_in_word, self.is_in_expansion) = outer;
    }

    /// P4 keeps the other reading in an attribute.
    pub(super) fn reading(&mut self, element: Node) {
        let preferred = if self.plan.options.regularised {
            ["expan", "corr", "reg"]
        } else {
            ["expan", "sic", "orig"]
        };
        self.attribute_or_content(element, &preferred);
    }

    fn attribute_or_content(&mut self, element: Node, attributes: &[&str]) {
        let Some(reading) = attributes.iter().find_map(|name| element.attribute(name)) else {
            return self.children(element);
        };
        self.text(&reading);
        self.leave_out(element, Reason::OtherReadings);
    }

    /// A name may hold a gazetteer's form of it beside the author's.
    pub(super) fn name(&mut self, name: Node) {
        let is_written =
            |child: Node| child.kind() == Kind::Text && !child.source().trim_ascii().is_empty();
        let opens_with_standard_form = name.children().next().is_some_and(|first| first.is("reg"));
        if !(opens_with_standard_form && name.children().any(is_written)) {
            return self.children(name);
        }
        for child in name.children() {
            match child.kind() {
                Kind::Element if child.is("reg") => {
                    self.element(child, Role::Dropped(Reason::OtherReadings))
                }
                Kind::Element => self.element(child, role(child)),
                _ => self.text(&child.characters()),
            }
        }
    }

    pub(super) fn token(&mut self, token: Node, role: Role) {
        let join = token.attribute("join");
        let written = match token.descendants().find(|node| node.kind() == Kind::Text) {
            Some(text) => text.source(),
            None => "",
        };
        let is_punctuation = role == Role::Punctuation;
        if matches!(join.as_deref(), Some("left" | "both"))
            || (is_punctuation && written.starts_with(CLOSING))
        {
            self.out.attach();
        }
        let was_in_word = std::mem::replace(&mut self.is_in_word, true);
        let is_taggers_sign = |byte| matches!(byte, b'|' | b'+' | b'_');
        if role == Role::Word
            && written.len() > 1
            && written.bytes().any(is_taggers_sign)
            && token.elements().next().is_none()
        {
            self.analysed_word(written);
        } else if self.plan.options.regularised && role == Role::Token {
            self.attribute_or_content(token, &["nform", "fform"]);
        } else {
            self.children(token);
        }
        self.is_in_word = was_in_word;
        if matches!(join.as_deref(), Some("right" | "both"))
            || (is_punctuation && written.starts_with(OPENING))
            || has_value(token, "part", &["I", "M"])
        {
            self.out.attach();
        }
    }

    /// Taggers leave their analysis in the word: `DE+A`, `S.||_Matheus`.
    fn analysed_word(&mut self, written: &str) {
        let word = written.split_once('|').map_or(written, |(word, _)| word);
        if word.contains('+') {
            self.out.dropped.add(Reason::Annotation, word);
        } else {
            self.text(&word.replace('_', " "));
        }
    }
}

fn witnesses(reading: Node) -> Vec<String> {
    match reading.attribute("wit") {
        Some(sigla) => sigla.split_whitespace().map(str::to_owned).collect(),
        None => Vec::new(),
    }
}
