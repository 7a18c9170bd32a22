//! One pass over a TEI document, which writes the passages of one language.

use std::collections::{BTreeMap, BTreeSet};

use super::roles::{self, Matter, Role, has_value, role};
use crate::extract::ReadOptions;
use crate::extract::hyphens::{NOTE_SEAM, PAGE_SEAM};
use crate::extract::writer::{Gap, Writer};
use crate::extract::xml::{Kind, Node};
use crate::model::dropped::Reason;

/// The TCP's older files mark a word divided at a line's end with these.
const BARS: [char; 2] = ['∣', '¦'];

/// What a pass takes for the text.
#[derive(Clone)]
pub(super) struct Plan<'a> {
    pub options: &'a ReadOptions,
    /// The language whose passages are kept.
    pub language: Option<String>,
    /// The divisions that hold the text. If there are none, all of the body does.
    pub editions: &'a [Node<'a>],
    /// A kind of division that is the text here, though elsewhere it stands beside one.
    pub spared: Option<Reason>,
}

/// How many bytes of what kind a pass has met.
#[derive(Default)]
pub(super) struct Tally {
    pub kept: usize,
    pub headings: usize,
    pub speeches: usize,
    pub verse: usize,
    /// What stands around the body or the edition.
    pub outside: usize,
    /// Passages in the language that is kept, which are nevertheless marked as foreign.
    pub kept_as_foreign: usize,
    /// What was left out, by language.
    pub foreign: BTreeMap<String, usize>,
    /// The divisions that were left out, by kind.
    pub beside: BTreeMap<Reason, usize>,
}

pub(super) struct Walk<'a> {
    pub plan: Plan<'a>,
    pub out: Writer,
    pub tally: Tally,
    pub has_includes: bool,
    pub unknown_entities: BTreeSet<String>,
    /// The witness that is followed where an apparatus has no lemma.
    pub(super) witness: Option<String>,
    /// Within a word, the file's indentation is no space.
    pub(super) is_in_word: bool,
    pub(super) is_in_expansion: bool,
    /// The value of `xml:lang` that was last found to be the text's language.
    pub(super) own_tag: String,
    has_bars: bool,
    scratch: String,
}

impl<'a> Walk<'a> {
    pub fn over(document: Node, plan: Plan<'a>) -> Self {
        let markup = document.markup();
        let mut walk = Self {
            plan,
            out: Writer::with_capacity(markup.len()),
            tally: Tally::default(),
            has_includes: false,
            unknown_entities: BTreeSet::new(),
            witness: None,
            is_in_word: false,
            is_in_expansion: false,
            own_tag: String::new(),
            has_bars: ["∣", "¦"]
                .iter()
                .any(|bar| memchr::memmem::find(markup.as_bytes(), bar.as_bytes()).is_some()),
            scratch: String::new(),
        };
        if !walk.plan.editions.is_empty() {
            walk.editions_in(document);
            return walk;
        }
        // A `sourceDoc` has the same words once more, page by page.
        let has_text = document
            .elements()
            .any(|child| child.is("text") && child.has_text());
        if has_text && document.elements().any(|child| child.is("sourceDoc")) {
            for child in document.elements() {
                let repeats = child.is("sourceDoc");
                let role = if repeats {
                    Role::Dropped(Reason::OtherReadings)
                } else {
                    role(child)
                };
                walk.element(child, role);
            }
        } else {
            walk.children(document);
        }
        walk
    }

    /// Whether any passage was marked as the text's language.
    pub fn has_marked_passages(&self) -> bool {
        !self.own_tag.is_empty()
    }

    /// Writes the editions, and drops all that stands around them.
    fn editions_in(&mut self, parent: Node) {
        for child in parent.elements() {
            if self
                .plan
                .editions
                .binary_search_by_key(&child.place(), |edition| edition.place())
                .is_ok()
            {
                self.within(child, Gap::Paragraph);
                continue;
            }
            let passed = self
                .plan
                .editions
                .partition_point(|edition| edition.place() < child.place());
            let next_edition = self.plan.editions.get(passed);
            let reason = match (role(child), roles::matter(child)) {
                _ if next_edition.is_some_and(|&edition| child.holds(edition)) => {
                    self.editions_in(child);
                    continue;
                }
                (Role::Dropped(reason), _) | (_, Matter::Beside(reason)) => reason,
                (_, Matter::Edition) => Reason::OtherReadings,
                (_, Matter::Other) => Reason::EditorsMatter,
            };
            let bytes = self.leave_out(child, reason);
            self.tally.outside += if reason.is_of_the_work() { bytes } else { 0 };
        }
    }

    /// Puts an element's words in the account, and returns how many bytes they are.
    pub(super) fn leave_out(&mut self, element: Node, reason: Reason) -> usize {
        self.scratch.clear();
        if reason == Reason::Header {
            element.push_text(&mut self.scratch, |_| true);
        } else {
            element.push_text(&mut self.scratch, |inner| role(inner).parts_words());
        }
        self.out.dropped.add(reason, &self.scratch);
        self.scratch.len()
    }

    pub(super) fn children(&mut self, parent: Node) {
        let mut children = parent.children().peekable();
        let mut previous = Role::Inline;
        while let Some(child) = children.next() {
            match child.kind() {
                Kind::Element => {
                    let role = role(child);
                    let follows_token =
                        matches!(previous, Role::Word | Role::Punctuation | Role::Gap);
                    if role == Role::Word && follows_token && !self.is_in_word {
                        self.out.gap(Gap::Space);
                    }
                    match role {
                        Role::Level => self.level(child, parent),
                        Role::Citation => self.citation(child, parent),
                        // A tagged word is whole, and so is one whose letters were supplied.
                        Role::Gap if previous == Role::Word => {
                            self.out.gap(Gap::Space);
                            self.element(child, role);
                        }
                        Role::Gap if children.peek().is_some_and(|next| next.is("supplied")) => {
                            self.leave_out(child, Reason::EditorsMatter);
                        }
                        _ => self.element(child, role),
                    }
                    previous = role;
                    continue;
                }
                Kind::Entity => match child.known_characters() {
                    Some(text) => self.text(&text),
                    None => {
                        self.unknown_entities.insert(child.source().to_owned());
                        self.out.drop_word();
                    }
                },
                Kind::Text => {
                    let text = child.source();
                    let is_blank = text.trim_ascii_start().is_empty();
                    // The TCP indents even inside a word; a true space comes first.
                    let in_word = |role| matches!(role, Role::Glyph | Role::Gap);
                    let is_indentation = is_blank
                        && text.starts_with(['\n', '\r'])
                        && (self.is_in_word
                            || children.peek().is_some_and(|next| {
                                next.kind() == Kind::Element
                                    && (in_word(previous) || in_word(role(*next)))
                            }));
                    if !is_blank {
                        self.text(text);
                    } else if !is_indentation {
                        self.out.white_space(text);
                    }
                }
            }
            previous = Role::Inline;
        }
    }

    pub(super) fn text(&mut self, text: &str) {
        self.tally.kept += text.trim_ascii().len();
        if self.has_bars && text.contains(BARS) {
            self.out.flow(&text.replace(BARS, ""));
        } else {
            self.out.flow(text);
        }
    }

    /// Writes an element between two gaps, and returns how many bytes of it were kept.
    fn within(&mut self, element: Node, gap: Gap) -> usize {
        let before = self.tally.kept;
        self.out.gap(gap);
        self.children(element);
        self.out.gap(gap);
        self.tally.kept - before
    }

    pub(super) fn element(&mut self, element: Node, role: Role) {
        if self.is_left_out(element, role) {
            return;
        }
        // On a word or a name, a language is that of its origin.
        if matches!(role, Role::Word | Role::Name) || self.is_in_word {
            return self.own_element(element, role);
        }
        self.element_by_language(element, role);
    }

    /// Leaves out an element that is not the author's, whatever its language.
    pub(super) fn is_left_out(&mut self, element: Node, role: Role) -> bool {
        match role {
            Role::Dropped(reason @ (Reason::FrontMatter | Reason::BackMatter))
                if element.elements().any(roles::is_part_of_letter) =>
            {
                for child in element.elements() {
                    if roles::is_part_of_letter(child) {
                        self.element(child, roles::role(child));
                    } else {
                        self.tally.outside += self.leave_out(child, reason);
                    }
                }
            }
            Role::Dropped(reason) => {
                let bytes = self.leave_out(element, reason);
                if element.is("front") || element.is("back") {
                    self.tally.outside += bytes;
                }
                // A deletion often stands within a word, and a note after one.
                if reason == Reason::Deleted {
                    self.out.page_break()
                } else if reason == Reason::Notes {
                    self.out.seam(NOTE_SEAM)
                } else {
                    self.out.seam(PAGE_SEAM)
                }
            }
            Role::Division | Role::Head => match roles::matter(element) {
                Matter::Beside(reason) if role == Role::Head && reason != Reason::EditorsMatter => {
                    return false;
                }
                Matter::Beside(reason) if self.plan.spared != Some(reason) => {
                    *self.tally.beside.entry(reason).or_default() +=
                        self.leave_out(element, reason);
                }
                _ => return false,
            },
            _ => return false,
        }
        true
    }

    pub(super) fn own_element(&mut self, element: Node, role: Role) {
        match role {
            Role::Division | Role::Block => {
                self.within(element, Gap::Paragraph);
            }
            Role::Head => self.tally.headings += self.within(element, Gap::Paragraph),
            Role::Stage if self.plan.options.no_stage => {
                self.leave_out(element, Reason::StageDirections);
                self.out.gap(Gap::Space);
            }
            Role::Stage | Role::Space => {
                self.within(element, Gap::Space);
            }
            // A speech in parliament is no drama.
            Role::Speech if element.attribute("party").is_some() => {
                self.within(element, Gap::Paragraph);
            }
            Role::Speech => self.tally.speeches += self.within(element, Gap::Paragraph),
            Role::Line => {
                let bytes = self.within(element, Gap::Line);
                if element.is("l") {
                    self.tally.verse += bytes;
                }
            }
            Role::LineBreak | Role::PageBreak
                if roles::is_within_word(element) || self.is_in_word =>
            {
                self.out.join()
            }
            Role::LineBreak => self.out.gap(Gap::Line),
            Role::PageBreak if has_value(element, "break", &["yes"]) => self.out.gap(Gap::Line),
            Role::PageBreak => self.out.seam(PAGE_SEAM),
            Role::Choice => self.choice(element),
            Role::Apparatus => self.apparatus(element),
            Role::Substitution => {
                for child in element.elements() {
                    self.element(child, roles::role(child));
                }
            }
            Role::Restoration => self.restoration(element),
            Role::Expansion => self.expansion(element),
            Role::AbbreviationMark if self.is_in_expansion => {
                self.leave_out(element, Reason::OtherReadings);
            }
            Role::Reading => self.reading(element),
            Role::Name => self.name(element),
            Role::Reference if roles::calls_note(element) => {
                self.element(element, Role::Dropped(Reason::Notes))
            }
            Role::Glyph if element.raw_attributes().contains("EOL") => self.out.attach(),
            Role::Glyph if element.raw_attributes().contains("char:punc") => {}
            Role::Gap => {
                self.leave_out(element, Reason::EditorsMatter);
                if roles::lacks_letters(element) {
                    self.out.drop_word()
                } else {
                    self.out.gap(Gap::Space)
                }
            }
            Role::Word | Role::Token | Role::Punctuation => self.token(element, role),
            Role::Include => self.has_includes = true,
            Role::Foreign => self.tally.kept_as_foreign += self.within(element, Gap::None),
            _ => self.children(element),
        }
    }

    /// An author cites within a sentence or under an epigraph. An editor cites between
    /// paragraphs, and anywhere in what is marked as an edition.
    fn citation(&mut self, citation: Node, parent: Node) {
        let is_between_paragraphs = role(parent) == Role::Division || parent.is("body");
        if is_between_paragraphs || !self.plan.editions.is_empty() {
            self.element(citation, Role::Dropped(Reason::EditorsMatter));
        } else {
            self.out.seam(NOTE_SEAM);
            self.element(citation, Role::Inline);
        }
    }
}
