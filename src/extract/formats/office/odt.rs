//! OpenDocument texts, as they read with all changes accepted.

use foldhash::HashSet;
use memchr::memmem;

use super::walk::{Contents, Role};
use super::{Package, is_zip, offer_property, offer_title};
use crate::Result;
use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::Gap;
use crate::extract::xml::Node;
use crate::model::dropped::Reason;
use crate::model::metadata::Metadata;

const MEDIA_TYPE: &[u8] = b"application/vnd.oasis.opendocument.text";

register!(Odt);

struct Odt;

impl Reader for Odt {
    fn name(&self) -> &'static str {
        "odt"
    }

    fn clue(&self) -> Clue {
        Clue::Signature
    }

    /// The type is stored unpacked. It should be the zip's first member, but is not always.
    fn recognises(&self, file: &Input) -> Result<bool> {
        Ok(is_zip(file.bytes) && memmem::find(file.bytes, MEDIA_TYPE).is_some())
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let mut package = Package::open(file)?;
        let mut contents = Contents::default();
        package.read("content.xml", |root| {
            let struck_out = struck_out_styles(root);
            for body in root.elements().filter(|part| part.is("body")) {
                contents.read(body, &|node| role(node, &struck_out));
            }
        })?;
        package.read_if_there("styles.xml", |root| {
            for pages in root.elements().filter(|part| part.is("master-styles")) {
                let role = |node: Node| role(node, &HashSet::default());
                contents.account_for(pages, Reason::PageFurniture, &role);
            }
        })?;
        let mut metadata = Metadata::default();
        package.read_if_there("meta.xml", |root| {
            offer_title(root, &mut metadata);
            for property in root.all("user-defined") {
                offer_property(property, &mut metadata);
            }
        })?;
        Ok(vec![contents.finish(metadata)])
    }
}

/// The names of the styles that strike text out or hide it.
fn struck_out_styles(content: Node) -> HashSet<String> {
    let hides = |properties: Node| {
        let line = properties.attribute("text-line-through-style");
        properties.is("text-properties")
            && (line.is_some_and(|line| line != "none")
                || properties.attribute("display").as_deref() == Some("none"))
    };
    let lists = content
        .elements()
        .filter(|part| part.is("automatic-styles"));
    let styles = lists.flat_map(Node::elements);
    styles
        .filter(|style| style.elements().any(hides))
        .filter_map(|style| Some(style.attribute("name")?.into_owned()))
        .collect()
}

fn role(node: Node, struck_out: &HashSet<String>) -> Role {
    let is_struck_out = || {
        !struck_out.is_empty()
            && (node.attribute("style-name")).is_some_and(|style| struck_out.contains(&*style))
    };
    match node.source() {
        "p" | "h" | "span" if is_struck_out() => Role::Dropped(Reason::Deleted),
        "p" | "h" => Role::Paragraph {
            holds_characters: true,
            gap: Gap::Paragraph,
        },
        "s" | "tab" => Role::Gap(Gap::Space),
        "line-break" => Role::Gap(Gap::Line),
        "tracked-changes" => Role::Dropped(Reason::Deleted),
        "note" | "annotation" | "ruby-text" => Role::Dropped(Reason::Notes),
        "table-of-content" | "illustration-index" | "table-index" => {
            Role::Dropped(Reason::FrontMatter)
        }
        "alphabetical-index" | "bibliography" => Role::Dropped(Reason::BackMatter),
        "frame" | "custom-shape" if is_illustration(node) => Role::Dropped(Reason::Illustrations),
        "frame" | "custom-shape" => Role::Floating,
        "title" | "desc" => Role::Dropped(Reason::Illustrations),
        // Who made a change and when, the marks of notes and lists, and the patterns of indexes.
        "change-info" | "creator" | "creator-initials" | "date" | "date-string"
            if !is_field(node) =>
        {
            Role::Skipped
        }
        "note-citation" | "note-ref" | "number" | "binary-data" | "forms" | "script" => {
            Role::Skipped
        }
        name if name.ends_with("-source") => Role::Skipped,
        "text" | "section" | "list" | "list-item" | "text-box" => Role::Container,
        // Spans, links and the many kinds of field. White space between blocks does no harm.
        _ => Role::Characters,
    }
}

/// A picture with its caption is a box of one paragraph, which holds a further frame.
fn is_illustration(frame: Node) -> bool {
    let boxed = frame.elements().filter(|child| child.is("text-box"));
    let mut paragraphs = boxed.flat_map(Node::elements);
    let is_captioned = match (paragraphs.next(), paragraphs.next()) {
        (Some(only), None) => only.elements().any(|child| child.is("frame")),
        _ => false,
    };
    is_captioned
        || frame
            .elements()
            .any(|child| child.is("image") || child.is("object"))
}

/// A date within a sentence has a style or a value, unlike that of a comment.
fn is_field(node: Node) -> bool {
    node.is("date") && node.raw_attributes().contains("text:")
}
