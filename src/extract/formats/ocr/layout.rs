//! The lines of ALTO's and PAGE's pages, put in order as running text.

use foldhash::HashMap;

use super::zones::Zone;
use crate::extract::Extracted;
use crate::extract::writer::{Gap, Writer};
use crate::extract::xml::Node;
use crate::model::dropped::Dropped;
use crate::model::metadata::Metadata;

/// Each initial is compared with every line. Set by judgement: more than a psalter's page has.
const MAX_INITIALS: usize = 100;

/// The place of each block in a page's reading order, by its id.
#[derive(Default)]
pub(super) struct ReadingOrder(HashMap<String, usize>);

impl ReadingOrder {
    /// `reference` is the attribute that names a block.
    pub fn of(order: Option<Node>, reference: &str) -> Self {
        let mut places = Self::default();
        if let Some(order) = order {
            places.add(order, reference);
        }
        places
    }

    fn add(&mut self, group: Node, reference: &str) {
        if let Some(id) = group.attribute(reference) {
            let place = self.0.len();
            self.0.entry(id.into_owned()).or_insert(place);
        }
        let mut members: Vec<Node> = group.elements().collect();
        members.sort_by_cached_key(|&member| number(member, "index"));
        for member in members {
            self.add(member, reference);
        }
    }

    pub fn place(&self, block: Node) -> Option<usize> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(&*block.attribute("id")?).copied()
    }
}

/// An attribute that is a number, without its fraction.
pub(super) fn number(node: Node, attribute: &str) -> Option<i64> {
    Some(node.attribute(attribute)?.parse::<f64>().ok()? as i64)
}

/// The top edge of a line or block, in the units of its page.
#[derive(Clone, Copy)]
pub(super) struct TopEdge {
    pub y: i64,
    pub left: i64,
    pub right: i64,
}

pub(super) struct Line<'a> {
    pub node: Node<'a>,
    pub text: String,
    pub zone: Zone,
}

pub(super) struct Block<'a> {
    /// Its place in the reading order. Those without one follow in the order of the file.
    pub place: Option<usize>,
    pub lines: Vec<Line<'a>>,
}

/// The pages so far.
#[derive(Default)]
pub(super) struct Book {
    writer: Writer,
    pub dropped: Dropped,
    pub metadata: Metadata,
}

impl Book {
    pub fn add_page(&mut self, mut blocks: Vec<Block>, top_edge: fn(Node) -> Option<TopEdge>) {
        blocks.sort_by_key(|block| block.place.unwrap_or(usize::MAX));
        rejoin_initials(&mut blocks, top_edge);
        // A paragraph may run on from the page before.
        let mut gap = Gap::Line;
        let mut has_text = false;
        for block in blocks {
            for line in block.lines {
                if let Zone::Dropped(reason) = line.zone {
                    self.dropped.add(reason, &line.text);
                } else if !line.text.trim_ascii().is_empty() {
                    for piece in line.text.lines() {
                        self.writer.gap(std::mem::replace(&mut gap, Gap::Line));
                        self.writer.piece(piece);
                    }
                    has_text = true;
                }
            }
            if has_text {
                gap = Gap::Paragraph;
            }
        }
    }

    pub fn finish(self) -> Extracted {
        Extracted {
            dropped: self.dropped,
            divides_words: true,
            ..Extracted::new(self.writer.finish(), self.metadata)
        }
    }
}

/// Puts each initial before the line that begins nearest to its top right corner. Files list
/// initials anywhere, often after all the text.
fn rejoin_initials(blocks: &mut [Block], top_edge: fn(Node) -> Option<TopEdge>) {
    let lines = blocks.iter_mut().flat_map(|block| &mut block.lines);
    let (initials, others): (Vec<&mut Line>, Vec<&mut Line>) = lines
        .filter(|line| !line.text.is_empty())
        .partition(|line| line.zone == Zone::Initial);
    if initials.is_empty() {
        return;
    }
    let body = others.into_iter().filter(|line| line.zone == Zone::Body);
    let mut body: Vec<(TopEdge, &mut Line)> = body
        .filter_map(|line| Some((top_edge(line.node)?, line)))
        .collect();
    for initial in initials.into_iter().take(MAX_INITIALS) {
        let Some(corner) = top_edge(initial.node) else {
            continue;
        };
        let distance = |start: &TopEdge| {
            let across = start.left.abs_diff(corner.right);
            across.saturating_add(start.y.abs_diff(corner.y))
        };
        if let Some((_, line)) = body.iter_mut().min_by_key(|(start, _)| distance(start)) {
            line.text = [initial.text.trim(), line.text.trim_start()].concat();
            initial.text.clear();
        }
    }
}
