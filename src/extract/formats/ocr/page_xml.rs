//! PAGE, as Transkribus, eScriptorium and OCR-D write it.

use super::layout::{Block, Book, Line, ReadingOrder, TopEdge, number};
use super::zones::Zone;
use crate::Result;
use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::xml::Node;
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::Basis;

register!(PageXml);

pub(super) struct PageXml;

impl Reader for PageXml {
    fn name(&self) -> &'static str {
        "page"
    }

    fn clue(&self) -> Clue {
        Clue::RootElement
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        Ok(file.root()? == Some("pcgts"))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let document = super::parse(file, "</PcGts>")?;
        let mut book = Book::default();
        for page in document.roots().flat_map(|root| children(root, "Page")) {
            if let Some(language) = page.attribute("primaryLanguage") {
                let evidence = "the page's primaryLanguage";
                (book.metadata).offer("language", &language, Basis::Source, evidence);
            }
            let mut regions = Regions {
                order: ReadingOrder::of(children(page, "ReadingOrder").next(), "regionRef"),
                blocks: Vec::new(),
                dropped: &mut book.dropped,
            };
            regions.collect(page, Zone::Body, None);
            let blocks = regions.blocks;
            book.add_page(blocks, top_edge);
        }
        Ok(vec![book.finish()])
    }
}

fn children<'a>(node: Node<'a>, name: &'static str) -> impl Iterator<Item = Node<'a>> {
    node.children().filter(move |child| child.is(name))
}

/// Regions, lines, words and glyphs may each give the same text. It is taken from the lines where
/// they have it, since those are what editors correct.
struct Regions<'a, 'b> {
    order: ReadingOrder,
    blocks: Vec<Block<'a>>,
    dropped: &'b mut Dropped,
}

impl<'a> Regions<'a, '_> {
    /// Adds a region and those within it. The one around it hands down its `zone` and `place`.
    fn collect(&mut self, region: Node<'a>, zone: Zone, place: Option<usize>) {
        let zone = zone.around(zone_of(region));
        let place = self.order.place(region).or(place);
        let blocks_before = self.blocks.len();
        let mut lines = Vec::new();
        for node in children(region, "TextLine") {
            let text = self.text_of(node);
            if !text.is_empty() {
                let zone = zone.around(zone_of(node));
                lines.push(Line { node, text, zone });
            }
        }
        if !lines.is_empty() {
            self.blocks.push(Block { place, lines });
        }
        let is_region = |node: &Node| node.source().ends_with("Region") || node.is("TableCell");
        for inner in region.elements().filter(is_region) {
            self.collect(inner, zone, place);
        }
        if self.blocks.len() == blocks_before {
            let text = self.own_text(region);
            if !text.is_empty() {
                let node = region;
                let lines = vec![Line { node, text, zone }];
                self.blocks.push(Block { place, lines });
            }
        }
    }

    /// That of a line or word, or else of its parts.
    fn text_of(&mut self, node: Node) -> String {
        let mut text = self.own_text(node);
        if text.is_empty() {
            for part in node
                .elements()
                .filter(|part| part.is("Word") || part.is("Glyph"))
            {
                if part.is("Word") && !text.is_empty() {
                    text.push(' ');
                }
                text += &self.text_of(part);
            }
        }
        text
    }

    /// Of several readings, that with the lowest index is the main one.
    fn own_text(&mut self, node: Node) -> String {
        let mut readings: Vec<Node> = children(node, "TextEquiv").collect();
        readings.sort_by_cached_key(|&reading| number(reading, "index"));
        let mut texts = readings.into_iter().map(unicode);
        let main = texts.find(|text| !text.trim_ascii().is_empty());
        for other in texts {
            self.dropped.add(Reason::OtherReadings, &other);
        }
        main.unwrap_or_default()
    }
}

fn unicode(reading: Node) -> String {
    let characters = children(reading, "Unicode").flat_map(Node::children);
    characters.map(Node::characters).collect()
}

/// By its `type`, or by `custom="structure {type:marginalia;}"`.
fn zone_of(node: Node) -> Zone {
    if !node.raw_attributes().contains("type") {
        return Zone::Body;
    }
    let custom = node.attribute("custom").unwrap_or_default();
    let structure = || {
        let (_, properties) = custom.split_once("structure {")?;
        let (_, label) = properties.split('}').next()?.split_once("type:")?;
        label.split(';').next()
    };
    let kind = node.attribute("type").unwrap_or_default();
    Zone::labelled(&kind).around(Zone::labelled(structure().unwrap_or("")))
}

fn top_edge(node: Node) -> Option<TopEdge> {
    let outline = children(node, "Coords").next()?;
    let written = outline.attribute("points").unwrap_or_default();
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some((x.parse().ok()?, y.parse().ok()?))
    };
    // Before 2013, each point was an element.
    let old_point = |point: Node| Some((number(point, "x")?, number(point, "y")?));
    let points = written.split_ascii_whitespace().filter_map(point);
    let points: Vec<(i64, i64)> = points
        .chain(outline.elements().filter_map(old_point))
        .collect();
    Some(TopEdge {
        y: points.iter().map(|&(_, y)| y).min()?,
        left: points.iter().map(|&(x, _)| x).min()?,
        right: points.iter().map(|&(x, _)| x).max()?,
    })
}
