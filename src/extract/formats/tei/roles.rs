//! What TEI's elements mean for the running text.

use crate::extract::xml::Node;
use crate::model::dropped::Reason;

/// Longer than any name in [`role`], which can thus put names in lower case without allocating.
const MAX_NAME_BYTES: usize = 16;

/// What an element does to the running text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Inline,
    Dropped(Reason),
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
    AbbreviationMark,
    Reading,
    /// One of the forms in which Menota gives a word.
    Level,
    Restoration,
    Citation,
    Reference,
    Name,
    Glyph,
    Gap,
    Word,
    /// TEITOK's word, around which the file has its own spaces.
    Token,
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
        b"l" | b"item" | b"label" | b"row" | b"line" | b"addrline" => Role::Line,
        b"p" | b"ab" | b"lg" | b"list" | b"table" | b"opener" | b"closer" | b"trailer"
        | b"epigraph" | b"argument" | b"dateline" | b"salute" | b"signed" | b"byline" | b"body"
        | b"postscript" | b"u" | b"entry" | b"address" => Role::Block,
        b"w" => Role::Word,
        b"tok" => Role::Token,
        b"pc" | b"punct" => Role::Punctuation,
        b"lb" => Role::LineBreak,
        b"pb" | b"cb" | b"epb" | b"milestone" | b"mls" => Role::PageBreak,
        b"g" => Role::Glyph,
        b"div" | b"text" => Role::Division,
        b"sp" => Role::Speech,
        b"head" => Role::Head,
        b"stage" => Role::Stage,
        b"foreign" | b"frn" => Role::Foreign,
        b"cell" | b"space" | b"s" => Role::Space,
        b"choice" => Role::Choice,
        b"app" => Role::Apparatus,
        b"subst" => Role::Substitution,
        b"expan" => Role::Expansion,
        b"am" => Role::AbbreviationMark,
        b"sic" | b"corr" | b"orig" | b"reg" | b"abbr" => Role::Reading,
        b"facs" | b"dipl" | b"norm" | b"pal" => Role::Level,
        b"restore" => Role::Restoration,
        b"bibl" => Role::Citation,
        b"ref" => Role::Reference,
        b"name" | b"persname" | b"placename" | b"forename" | b"surname" | b"rolename" => Role::Name,
        b"gap" => Role::Gap,
        b"include" => Role::Include,
        b"teiheader" | b"header" | b"temphead" | b"idg" | b"standoff" | b"facsimile" => {
            Role::Dropped(Reason::Header)
        }
        b"front" | b"titlepage" | b"castlist" => Role::Dropped(Reason::FrontMatter),
        b"back" => Role::Dropped(Reason::BackMatter),
        b"note" | b"headnote" | b"tailnote" | b"notegrp" => Role::Dropped(Reason::Notes),
        b"fw" | b"locus" | b"metamark" => Role::Dropped(Reason::PageFurniture),
        b"del" | b"surplus" => Role::Dropped(Reason::Deleted),
        b"speaker" => Role::Dropped(Reason::SpeakerLabels),
        b"vocal" | b"kinesic" | b"incident" => Role::Dropped(Reason::StageDirections),
        b"figure" | b"figdesc" | b"graphic" | b"formula" => Role::Dropped(Reason::Illustrations),
        b"rdg" | b"listapp" => Role::Dropped(Reason::OtherReadings),
        b"interp" | b"interpgrp" | b"fs" | b"spangrp" | b"linkgrp" | b"index" => {
            Role::Dropped(Reason::Annotation)
        }
        b"rt" | b"rp" => Role::Dropped(Reason::OtherReadings),
        b"span" if has_value(element, "type", &["rt", "rp"]) => {
            Role::Dropped(Reason::OtherReadings)
        }
        b"comments" | b"desc" | b"idno" | b"witdetail" | b"wit" | b"listwit" | b"listbibl"
        | b"biblstruct" | b"biblfull" | b"msdesc" | b"listperson" | b"listplace" | b"listorg"
        | b"listevent" | b"certainty" => Role::Dropped(Reason::EditorsMatter),
        _ => Role::Inline,
    }
}

impl Role {
    /// Whether the words before such an element end there.
    pub fn parts_words(self) -> bool {
        use Role::*;
        matches!(
            self,
            Dropped(_) | Block | Division | Line | Speech | Head | LineBreak | Space | Word
        )
    }
}

/// What a division, or a heading, is by its type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matter {
    /// The edited text, as opposed to what stands around it.
    Edition,
    /// An editor's or a printer's, unless the document holds nothing else.
    Beside(Reason),
    Other,
}

pub(super) fn matter(division: Node) -> Matter {
    Matter::Beside(match division.type_name().as_str() {
        kind if kind.starts_with("transla") || kind.ends_with("translation") => Reason::Translation,
        "edition" => return Matter::Edition,
        "trantext" | "traduction" | "uebersetzung" => Reason::Translation,
        "notes" | "note" | "footnote" | "footnotes" | "endnotes" | "annotations"
        | "textualnotes" => Reason::Notes,
        "titlepage" | "toc" | "contents" | "tableofcontents" | "dramatispersonae" | "imprint" => {
            Reason::FrontMatter
        }
        "index" | "errata" | "corrigenda" | "glossary" => Reason::BackMatter,
        "publishersadvertisement" | "publishersadvertisements" => Reason::Advertisements,
        "editorial" | "editorialnote" | "editorialnotes" | "editorsnote" | "supplied"
        | "apparatus" | "app" | "appcrit" | "criticalapparatus" | "variants" | "commentary"
        | "comment" | "comments" | "bibliography" | "abstract" | "regest" | "regestum"
        | "provenance" => Reason::EditorsMatter,
        _ if has_value(division, "resp", &["editor", "#editor", "ed", "#ed"]) => {
            Reason::EditorsMatter
        }
        _ => return Matter::Other,
    })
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
        || has_value(
            line_break,
            "type",
            &["inWord", "worddiv", "nobreak", "hyph"],
        )
        || has_value(line_break, "rend", &["hyphen", "shy"])
}

/// Whether a `ref` holds only the number of a note.
pub(super) fn calls_note(reference: Node) -> bool {
    let kind = reference.type_name();
    kind.contains("note") || kind == "fn"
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

/// A greeting or a signature, which some editions of letters put outside the body.
pub(super) fn is_part_of_letter(element: Node) -> bool {
    let parts = [
        "opener",
        "salute",
        "salutation",
        "dateline",
        "closer",
        "signed",
        "signature",
        "postscript",
    ];
    parts.iter().any(|part| element.is(part)) || parts.contains(&element.type_name().as_str())
}
