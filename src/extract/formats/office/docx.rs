//! Word's documents, as they read with all changes accepted.

use std::io::Cursor;

use super::walk::{Contents, Role};
use super::{Package, is_zip, offer_property, offer_title};
use crate::Result;
use crate::archive::Archive;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::Gap;
use crate::extract::xml::Node;
use crate::extract::{Extracted, MAX_BYTES};
use crate::model::dropped::Reason;
use crate::model::metadata::Metadata;

/// How the path of the body begins. Word on the web calls it `document2.xml`.
const BODY: &str = "word/document";

/// How the paths of the other parts with text begin.
const BESIDE_THE_BODY: [(&str, Reason); 5] = [
    ("word/footnotes", Reason::Notes),
    ("word/endnotes", Reason::Notes),
    ("word/comments.", Reason::Notes),
    ("word/header", Reason::PageFurniture),
    ("word/footer", Reason::PageFurniture),
];

register!(Docx);

struct Docx;

impl Reader for Docx {
    fn name(&self) -> &'static str {
        "docx"
    }

    fn clue(&self) -> Clue {
        Clue::Signature
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        if !is_zip(file.bytes) {
            return Ok(false);
        }
        let archive = Archive::open(file.name, Cursor::new(file.bytes), MAX_BYTES)?;
        Ok(archive.paths().iter().any(|path| is_part(path, BODY)))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let mut package = Package::open(file)?;
        let paths = package.paths.clone();
        let Some(body) = paths.iter().find(|path| is_part(path, BODY)) else {
            return Err(file.error("this zip holds no Word document; save the text as docx"));
        };
        let mut contents = Contents::default();
        let mut embeds_files = false;
        package.read(body, |root| {
            contents.read(root, &role);
            embeds_files = root.first("altChunk").is_some();
        })?;
        for (start, reason) in BESIDE_THE_BODY {
            for path in paths.iter().filter(|path| is_part(path, start)) {
                package.read(path, |root| contents.account_for(root, reason, &role))?;
            }
        }
        let mut text = contents.finish(metadata(&mut package)?);
        if embeds_files {
            let warning = "files embedded in it were not read; open it in Word and save it again";
            text.warnings.push(warning.to_owned());
        }
        Ok(vec![text])
    }
}

fn is_part(path: &str, start: &str) -> bool {
    path.starts_with(start) && path.ends_with(".xml")
}

fn metadata(package: &mut Package) -> Result<Metadata> {
    let mut metadata = Metadata::default();
    package.read_if_there("docProps/core.xml", |root| offer_title(root, &mut metadata))?;
    package.read_if_there("docProps/custom.xml", |root| {
        for property in root.elements() {
            offer_property(property, &mut metadata);
        }
    })?;
    Ok(metadata)
}

fn role(node: Node) -> Role {
    match node.source() {
        "t" | "delText" => Role::Characters,
        "r" => run(node),
        "p" => paragraph(node),
        "tab" | "ptab" => Role::Gap(Gap::Space),
        "br" | "cr" => Role::Gap(Gap::Line),
        "noBreakHyphen" => Role::Character('-'),
        "sym" => symbol(node).map_or(Role::Skipped, Role::Character),
        "del" | "moveFrom" => Role::Dropped(Reason::Deleted),
        "rt" => Role::Dropped(Reason::Notes),
        "oMath" => Role::Dropped(Reason::Illustrations),
        "txbxContent" => Role::Floating,
        "pPr" | "rPr" | "Fallback" | "instrText" | "delInstrText" => Role::Skipped,
        _ => Role::Container,
    }
}

fn child<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    node.elements().find(|child| child.source() == name)
}

fn run(node: Node) -> Role {
    let is_on = |property: Node| {
        !matches!(
            property.attribute("val").as_deref(),
            Some("0" | "false" | "off")
        )
    };
    for child in node.elements() {
        match child.source() {
            "rPr" => {
                let mut properties = child.elements();
                let hides = |name| matches!(name, "strike" | "dstrike" | "vanish");
                if properties.any(|property| hides(property.source()) && is_on(property)) {
                    return Role::Dropped(Reason::Deleted);
                }
            }
            // The run's text is the note's mark, such as a dagger.
            "footnoteReference" | "endnoteReference"
                if child.raw_attributes().contains("customMarkFollows") =>
            {
                return Role::Dropped(Reason::Notes);
            }
            _ => {}
        }
    }
    Role::Container
}

fn paragraph(node: Node) -> Role {
    let properties = child(node, "pPr");
    let property = |name| child(properties?, name);
    let style = property("pStyle").and_then(|style| style.attribute("val"));
    match style.as_deref() {
        Some(style) if style.ends_with("Caption") => return Role::Dropped(Reason::Illustrations),
        Some(style) if style.starts_with("TOC") => return Role::Dropped(Reason::FrontMatter),
        _ => {}
    }
    // A paragraph runs on into the next if its end was deleted, or if it is only an initial.
    let is_end_deleted = property("rPr").is_some_and(|end| child(end, "del").is_some());
    let drop_cap = property("framePr").and_then(|frame| frame.attribute("dropCap"));
    let runs_on = is_end_deleted || drop_cap.is_some_and(|kind| kind != "none");
    Role::Paragraph {
        holds_characters: false,
        gap: if runs_on { Gap::None } else { Gap::Paragraph },
    }
}

/// In fonts of symbols, the codes of one byte and those for private use stand for pictures.
fn symbol(node: Node) -> Option<char> {
    let code = u32::from_str_radix(&node.attribute("char")?, 16).ok()?;
    char::from_u32(code).filter(|c| !matches!(c, '\0'..='\u{ff}' | '\u{e000}'..='\u{f8ff}'))
}
