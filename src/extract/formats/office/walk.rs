//! The text of a document's elements, by the role that its format gives each.

use crate::extract::Extracted;
use crate::extract::writer::{Gap, Writer};
use crate::extract::xml::{Kind, Node};
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::Metadata;

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// It only holds other elements.
    Container,
    /// Its characters are text.
    Characters,
    /// It is followed by this gap. `holds_characters` is false where they lie in further elements.
    Paragraph {
        holds_characters: bool,
        gap: Gap,
    },
    Gap(Gap),
    Character(char),
    /// A box of text. It is anchored anywhere, even within a word, so it is read after its
    /// paragraph.
    Floating,
    Dropped(Reason),
    /// It has no words: properties, field codes, or a second copy for older programs.
    Skipped,
}

/// Gives the role of an element.
type Roles<'r> = &'r dyn Fn(Node) -> Role;

#[derive(Default)]
pub(super) struct Contents {
    writer: Writer,
    dropped: Dropped,
}

impl Contents {
    pub fn read(&mut self, body: Node, roles: Roles) {
        let mut walk = Walk {
            contents: self,
            roles,
            floating: Vec::new(),
        };
        walk.children(body, false);
        walk.floating_boxes();
    }

    /// Accounts for the text within an element that is not read.
    pub fn account_for(&mut self, node: Node, reason: Reason, roles: Roles) {
        let mut inner = Self::default();
        inner.read(node, roles);
        self.dropped.add(reason, &inner.writer.finish());
        self.dropped.append(inner.dropped);
    }

    pub fn finish(self, metadata: Metadata) -> Extracted {
        Extracted {
            dropped: self.dropped,
            // Transcribers often keep the lines of their source.
            divides_words: true,
            ..Extracted::new(self.writer.finish(), metadata)
        }
    }
}

struct Walk<'a, 'w> {
    contents: &'w mut Contents,
    roles: Roles<'w>,
    floating: Vec<Node<'a>>,
}

impl<'a> Walk<'a, '_> {
    fn children(&mut self, node: Node<'a>, holds_characters: bool) {
        for child in node.children() {
            if child.kind() == Kind::Element {
                self.element(child);
            } else if holds_characters {
                self.contents.writer.flow(&child.characters());
            }
        }
    }

    fn element(&mut self, node: Node<'a>) {
        let writer = &mut self.contents.writer;
        match (self.roles)(node) {
            Role::Container => self.children(node, false),
            Role::Characters => self.children(node, true),
            Role::Paragraph {
                holds_characters,
                gap,
            } => {
                self.children(node, holds_characters);
                self.contents.writer.gap(gap);
                self.floating_boxes();
            }
            Role::Gap(gap) => writer.gap(gap),
            Role::Character(c) => writer.piece(c.encode_utf8(&mut [0; 4])),
            Role::Floating => self.floating.push(node),
            Role::Dropped(reason) => self.dropped(node, reason),
            Role::Skipped => {}
        }
    }

    /// The element's own characters count, unless they are only the layout between its children.
    fn dropped(&mut self, node: Node<'a>, reason: Reason) {
        let kept = std::mem::take(&mut self.contents.writer);
        let waiting = std::mem::take(&mut self.floating);
        self.children(node, true);
        self.floating_boxes();
        self.floating = waiting;
        let text = std::mem::replace(&mut self.contents.writer, kept).finish();
        self.contents.dropped.add(reason, &text);
    }

    fn floating_boxes(&mut self) {
        for node in std::mem::take(&mut self.floating) {
            self.contents.writer.gap(Gap::Paragraph);
            self.children(node, false);
            self.floating_boxes();
        }
    }
}
