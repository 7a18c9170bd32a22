//! What TEI's elements mean for the running text.

use crate::extract::xml::Node;

/// Longer than any name in [`role`], which can thus put names in lower case without allocating.
const MAX_NAME_BYTES: usize = 16;

/// The types of division that hold an editor's or a printer's matter.
const EDITORIAL_DIVISIONS: [&str; 15] = [
    "notes",
    "note",
    "footnotes",
    "endnotes",
    "titlepage",
    "toc",
    "contents",
    "tableofcontents",
    "index",
    "errata",
    "editorial",
    "apparatus",
    "commentary",
    "dramatispersonae",
    "glossary",
];

/// What an element does to the running text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Inline,
    Dropped,
    Block,
    Division,
    Line,
    Speech,
    Head,
    Stage,
    Foreign,
    LineBreak,
    PageBreak,
    Space,
    Choice,
    Apparatus,
    Substitution,
    Expansion,
    Reading,
    Glyph,
    Gap,
    Word,
    Punctuation,
    Include,
}

pub(super) fn role(element: Node) -> Role {
    // Michigan numbers its elements: DIV1, HI1, NOTE1.
    let name = element
        .source()
        .trim_end_matches(|c: char| c.is_ascii_digit());
    let mut lower = [0; MAX_NAME_BYTES];
    for (lower, byte) in lower.iter_mut().zip(name.bytes()) {
        *lower = byte.to_ascii_lowercase();
    }
    match &lower[..name.len().min(MAX_NAME_BYTES)] {
        b"l" | b"item" | b"label" | b"row" => Role::Line,
        b"p" | b"ab" | b"lg" | b"list" | b"table" | b"opener" | b"closer" | b"trailer"
        | b"epigraph" | b"argument" | b"dateline" | b"salute" | b"signed" | b"byline" | b"body"
        | b"postscript" | b"u" | b"entry" => Role::Block,
        b"w" | b"tok" => Role::Word,
        b"pc" => Role::Punctuation,
        b"lb" => Role::LineBreak,
        b"pb" | b"cb" | b"epb" | b"milestone" | b"mls" => Role::PageBreak,
        b"g" => Role::Glyph,
        b"div" => Role::Division,
        b"sp" => Role::Speech,
        b"head" => Role::Head,
        b"stage" => Role::Stage,
        b"foreign" | b"frn" => Role::Foreign,
        b"cell" | b"space" | b"s" => Role::Space,
        b"choice" => Role::Choice,
        b"app" => Role::Apparatus,
        b"subst" => Role::Substitution,
        b"expan" => Role::Expansion,
        b"sic" | b"corr" | b"orig" | b"reg" | b"abbr" => Role::Reading,
        b"gap" => Role::Gap,
        b"include" => Role::Include,
        b"note" | b"headnote" | b"tailnote" | b"fw" | b"del" | b"speaker" | b"castlist"
        | b"figure" | b"figdesc" | b"desc" | b"front" | b"back" | b"teiheader" | b"header"
        | b"temphead" | b"idg" | b"standoff" | b"facsimile" | b"idno" | b"locus" | b"formula"
        | b"surplus" | b"metamark" | b"witdetail" | b"wit" | b"listwit" | b"listbibl"
        | b"index" | b"interp" | b"interpgrp" | b"fs" | b"graphic" | b"titlepage"
        | b"listperson" | b"spangrp" | b"linkgrp" => Role::Dropped,
        _ => Role::Inline,
    }
}

pub(super) fn is_editorial(division: Node) -> bool {
    EDITORIAL_DIVISIONS.contains(&division.type_name().as_str())
}

/// Whether an attribute has one of these values, in any letter case.
pub(super) fn has_value(element: Node, attribute: &str, values: &[&str]) -> bool {
    let Some(written) = element.attribute(attribute) else {
        return false;
    };
    values
        .iter()
        .any(|value| written.eq_ignore_ascii_case(value))
}

/// Whether a line or page break falls within a word.
pub(super) fn is_within_word(line_break: Node) -> bool {
    has_value(line_break, "break", &["no"])
        || has_value(line_break, "type", &["inWord", "worddiv", "nobreak"])
        || has_value(line_break, "rend", &["hyphen"])
}

/// Whether a `gap` stands for letters, and not for whole words.
pub(super) fn lacks_letters(gap: Node) -> bool {
    let mut extent = String::new();
    for name in ["extent", "unit"] {
        if let Some(value) = gap.attribute(name) {
            extent.push_str(&value.to_lowercase());
        }
    }
    extent.contains("letter") || extent.contains("char")
}

/// A quick test that spares parsing the attributes of most elements.
pub(super) fn may_have_language(element: Node) -> bool {
    let raw = element.raw_attributes().as_bytes();
    raw.len() > "lang=x".len()
        && memchr::memchr2_iter(b'g', b'G', raw)
            .any(|at| at >= 3 && raw[at - 3..at].eq_ignore_ascii_case(b"lan"))
}
