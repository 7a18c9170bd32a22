//! Passages that are marked with a language.

use super::roles::{Role, role};
use super::walk::Walk;
use crate::extract::writer::Gap;
use crate::extract::xml::{Kind, Node};
use crate::model::dropped::Reason;
use crate::model::metadata::language;

/// How an element's language compares with that of the text.
#[derive(PartialEq)]
enum Marked {
    Own,
    Other(String),
    Unmarked,
}

impl Walk<'_> {
    /// Writes an element, unless it is marked as another language.
    pub(super) fn element_by_language(&mut self, element: Node, role: Role) {
        let other = match self.marked_language(element) {
            Marked::Other(language) => Some(language),
            Marked::Unmarked if role == Role::Foreign => None,
            Marked::Own | Marked::Unmarked => return self.own_element(element, role),
        };
        self.out.gap(Gap::Space);
        let bytes = self.foreign_passage(element);
        if let Some(language) = other {
            *self.tally.foreign.entry(language).or_default() += bytes;
        }
    }

    /// Of several languages, it is enough that one is the text's, at any stage.
    fn marked_language(&mut self, element: Node) -> Marked {
        let Some(written) = element.attribute("lang") else {
            return Marked::Unmarked;
        };
        if written == self.own_tag {
            return Marked::Own;
        }
        let own = self.plan.language.as_deref().map(language::modern);
        let mut first_other = None;
        for code in written.split_whitespace().map(language::code) {
            if Some(language::modern(&code)) == own {
                self.own_tag = written.to_string();
                return Marked::Own;
            }
            if !code.is_empty() {
                first_other.get_or_insert(code);
            }
        }
        first_other.map_or(Marked::Own, Marked::Other)
    }

    /// Leaves out a passage in another language, and returns how many bytes went. A bilingual
    /// book marks its own language again inside the other's divisions.
    fn foreign_passage(&mut self, foreign: Node) -> usize {
        let is_marked =
            |node: Node| node.kind() == Kind::Element && node.attribute("lang").is_some();
        if !foreign.descendants().any(is_marked) {
            return self.leave_out(foreign, Reason::OtherLanguage);
        }
        let mut bytes = 0;
        for child in foreign.children() {
            if child.kind() != Kind::Element {
                self.out
                    .dropped
                    .add(Reason::OtherLanguage, &child.characters());
                bytes += child.source().trim_ascii().len();
            } else if self.is_left_out(child, role(child)) {
                continue;
            } else if self.marked_language(child) == Marked::Own {
                self.own_element(child, role(child));
                self.out.gap(Gap::Space);
            } else {
                bytes += self.foreign_passage(child);
            }
        }
        bytes
    }
}
