//! ALTO, versions 1 to 4.

use foldhash::HashMap;

use super::layout::{Block, Book, Line, ReadingOrder, TopEdge, number};
use super::zones::Zone;
use crate::Result;
use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::xml::Node;
use crate::model::dropped::Reason;
use crate::model::metadata::Basis;
use crate::model::text::is_letter;

register!(Alto);

pub(super) struct Alto;

impl Reader for Alto {
    fn name(&self) -> &'static str {
        "alto"
    }

    fn clue(&self) -> Clue {
        Clue::RootElement
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        Ok(file.root()? == Some("alto"))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let document = super::parse(file, "</alto>")?;
        let mut book = Book::default();
        for root in document.roots() {
            let part = |name| root.elements().find(|part| part.is(name));
            let layout = Layout {
                zones: part("Tags").map(zones_of_tags).unwrap_or_default(),
                order: ReadingOrder::of(part("ReadingOrder"), "REF"),
            };
            for page in part("Layout").iter().flat_map(|pages| pages.elements()) {
                // A block's language is only the engine's guess.
                if let Some(language) = page.attribute("LANG") {
                    let evidence = "the page's LANG";
                    (book.metadata).offer("language", &language, Basis::Source, evidence);
                }
                let mut blocks = Vec::new();
                layout.collect(page, Zone::Body, None, &mut blocks);
                book.add_page(blocks, top_edge);
            }
        }
        Ok(vec![book.finish()])
    }
}

fn zones_of_tags(tags: Node) -> HashMap<String, Zone> {
    let zone_of = |tag: Node| {
        let zone = Zone::labelled(&tag.attribute("LABEL")?);
        Some((tag.attribute("ID")?.into_owned(), zone))
    };
    tags.elements().filter_map(zone_of).collect()
}

struct Layout {
    /// By the ids of the file's tags.
    zones: HashMap<String, Zone>,
    order: ReadingOrder,
}

impl Layout {
    /// Adds the blocks within a part of a page, which hands down its `zone` and `place`.
    fn collect<'a>(
        &self,
        part: Node<'a>,
        zone: Zone,
        place: Option<usize>,
        blocks: &mut Vec<Block<'a>>,
    ) {
        let zone = zone.around(match part.source() {
            "TopMargin" | "BottomMargin" => Zone::Dropped(Reason::PageFurniture),
            "LeftMargin" | "RightMargin" | "InnerMargin" | "OuterMargin" => {
                Zone::Dropped(Reason::Notes)
            }
            // Engines take whole columns for pictures, so only a tag says that one is.
            _ => self.tagged_zone(part),
        });
        let place = self.order.place(part).or(place);
        let mut lines = Vec::new();
        for node in part.elements() {
            if node.is("TextLine") {
                lines.push(Line {
                    node,
                    text: line_text(node),
                    zone: zone.around(self.tagged_zone(node)),
                });
            } else {
                self.collect(node, zone, place, blocks);
            }
        }
        if !lines.is_empty() {
            blocks.push(Block { place, lines });
        }
    }

    fn tagged_zone(&self, node: Node) -> Zone {
        if self.zones.is_empty() {
            return Zone::Body;
        }
        let ids = node.attribute("TAGREFS").unwrap_or_default();
        let zones = ids
            .split_ascii_whitespace()
            .filter_map(|id| self.zones.get(id));
        zones.fold(Zone::Body, |outer, &inner| outer.around(inner))
    }
}

/// A divided word keeps its hyphen for now. `SUBS_CONTENT` is not taken, since engines write real
/// compounds solid in it.
fn line_text(line: Node) -> String {
    let mut text = String::new();
    let mut last_word = None;
    let mut hyphen = None;
    for node in line.elements() {
        if node.is("String") {
            if !text.is_empty() {
                text.push(' ');
            }
            text.push_str(node.attribute("CONTENT").unwrap_or_default().trim_ascii());
            last_word = Some(node);
        } else if node.is("HYP") {
            hyphen = Some(node);
        }
    }
    let is_first_part = |word: Node| word.raw_attributes().contains("HypPart1");
    if (hyphen.is_some() || last_word.is_some_and(is_first_part)) && text.ends_with(is_letter) {
        text.push('-');
    }
    text
}

fn top_edge(line: Node) -> Option<TopEdge> {
    let left = number(line, "HPOS")?;
    Some(TopEdge {
        y: number(line, "VPOS")?,
        left,
        right: left.saturating_add(number(line, "WIDTH")?),
    })
}
