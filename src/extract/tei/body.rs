//! The running text of a TEI document.

use std::collections::BTreeMap;

use crate::extract::ReadOptions;
use crate::extract::writer::{Gap, Writer};
use crate::extract::xml::{Kind, Node};
use crate::model::metadata::language;
use crate::model::text::counted;

pub(super) struct Body {
    pub text: String,
    /// The language whose passages were kept.
    pub language: Option<String>,
    /// `drama` or `verse`, where nearly all the text is marked as such.
    pub form: Option<&'static str>,
    pub warnings: Vec<String>,
}

pub(super) fn read(member: Node, declared: Option<&str>, options: &ReadOptions) -> Body {
    let wanted = options.language.as_deref().map(language::code);
    let mut walk = Walk::over(
        member,
        wanted.clone().or(declared.map(str::to_owned)),
        options,
    );
    // Headers name the wrong language, or none, often enough to check them against the markup.
    let (language, most) = std::mem::take(&mut walk.foreign)
        .into_iter()
        .max_by_key(|(_, bytes)| *bytes)
        .unwrap_or_default();
    if wanted.is_none() && most > walk.bytes * if declared.is_some() { 20 } else { 1 } {
        walk = Walk::over(member, Some(language), options);
    }
    let mut warnings = Vec::new();
    if walk.debris > 0 {
        warnings.push(format!(
            "left out {} with a tagger's `+` in place of the word",
            counted(walk.debris, "token")
        ));
    }
    if walk.includes {
        warnings.push("XInclude is not followed; add the included files themselves".to_owned());
    }
    let form = [("drama", walk.spoken), ("verse", walk.verse)]
        .into_iter()
        .find(|(_, bytes)| bytes * 5 > walk.bytes * 4);
    Body {
        text: walk.out.finish(),
        language: walk.language,
        form: form.map(|(form, _)| form),
        warnings,
    }
}

/// What an element does to the running text.
#[derive(Clone, Copy, PartialEq)]
enum Role {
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

fn role(element: Node) -> Role {
    // Michigan numbers its elements: DIV1, HI1, NOTE1.
    let name = element
        .source()
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .as_bytes();
    let mut lower = [0; 16];
    lower
        .iter_mut()
        .zip(name)
        .for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
    match &lower[..name.len().min(16)] {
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

struct Walk<'a> {
    options: &'a ReadOptions,
    out: Writer,
    language: Option<String>,
    /// The witness that is followed where an apparatus has no lemma.
    witness: Option<String>,
    /// Bytes kept in all, in speeches and in verse lines.
    bytes: usize,
    spoken: usize,
    verse: usize,
    /// Bytes left out, by language.
    foreign: BTreeMap<String, usize>,
    debris: usize,
    includes: bool,
}

impl<'a> Walk<'a> {
    fn over(member: Node, language: Option<String>, options: &'a ReadOptions) -> Self {
        let (out, foreign) = Default::default();
        let mut walk = Self {
            options,
            out,
            language,
            witness: None,
            bytes: 0,
            spoken: 0,
            verse: 0,
            foreign,
            debris: 0,
            includes: false,
        };
        walk.children(member);
        walk
    }

    fn children(&mut self, parent: Node) {
        let mut children = parent.children().peekable();
        let mut previous = Role::Inline;
        while let Some(child) = children.next() {
            if child.kind() == Kind::Element {
                let role = role(child);
                if role == Role::Word
                    && matches!(previous, Role::Word | Role::Punctuation)
                    && !parent.is("w")
                {
                    self.out.gap(Gap::Space);
                }
                self.element(child, role);
                previous = role;
                continue;
            }
            let text = child.characters();
            // The TCP indents between adjacent elements even inside a word; a true space comes first.
            let in_word = |role| matches!(role, Role::Glyph | Role::Gap);
            let indentation = text.starts_with(['\n', '\r'])
                && text.trim_ascii().is_empty()
                && children.peek().is_some_and(|next| {
                    next.kind() == Kind::Element && (in_word(previous) || in_word(role(*next)))
                });
            if !indentation {
                self.text(&text);
            }
            previous = Role::Inline;
        }
    }

    fn text(&mut self, text: &str) {
        self.bytes += text.trim_ascii().len();
        // The TCP's older files mark a word divided at a line's end with these bars.
        if memchr::memchr2(0xA3, 0xA6, text.as_bytes()).is_some() && text.contains(['∣', '¦']) {
            self.out.flow(&text.replace(['∣', '¦'], ""));
        } else {
            self.out.flow(text);
        }
    }

    fn within(&mut self, element: Node, gap: Gap) -> usize {
        let before = self.bytes;
        self.out.gap(gap);
        self.children(element);
        self.out.gap(gap);
        self.bytes - before
    }

    /// The language that an element is marked with, if that is not the text's.
    fn other_language(&self, element: Node, role: Role) -> Option<String> {
        let raw = element.raw_attributes().as_bytes();
        let marked = raw.len() > 6
            && memchr::memchr2_iter(b'g', b'G', raw)
                .any(|at| at >= 3 && raw[at - 3..at].eq_ignore_ascii_case(b"lan"));
        let Some(marked) = marked.then(|| element.attribute("lang")).flatten() else {
            return (role == Role::Foreign).then(String::new);
        };
        let own = self.language.as_deref().map(language::modern);
        let codes: Vec<String> = marked
            .split_whitespace()
            .map(language::code)
            .filter(|code| !code.is_empty())
            .collect();
        if codes.iter().any(|code| Some(language::modern(code)) == own) {
            None
        } else {
            codes.into_iter().next()
        }
    }

    fn element(&mut self, element: Node, role: Role) {
        if role == Role::Dropped {
            return self.out.page_break();
        }
        if let Some(language) = self.other_language(element, role) {
            let texts = element
                .descendants()
                .filter(|node| node.kind() == Kind::Text);
            if !language.is_empty() {
                *self.foreign.entry(language).or_default() += texts
                    .map(|text| text.source().trim_ascii().len())
                    .sum::<usize>();
            }
            self.out.gap(Gap::Space);
            // A bilingual book marks its own language again inside the other's divisions.
            return self.own_passages_in(element);
        }
        let says = |name, values: &[&str]| {
            element
                .attribute(name)
                .is_some_and(|value| values.iter().any(|v| value.eq_ignore_ascii_case(v)))
        };
        match role {
            Role::Inline | Role::Foreign | Role::Dropped => self.children(element),
            Role::Division => {
                let apparatus = [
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
                if !apparatus.contains(&element.type_name().as_str()) {
                    self.within(element, Gap::Paragraph);
                }
            }
            Role::Head if element.type_name() == "supplied" => {}
            Role::Stage if self.options.no_stage => self.out.gap(Gap::Space),
            Role::Block | Role::Head => drop(self.within(element, Gap::Paragraph)),
            Role::Stage | Role::Space => drop(self.within(element, Gap::Space)),
            Role::Speech => self.spoken += self.within(element, Gap::Paragraph),
            Role::Line => {
                self.verse += self.within(element, Gap::Line) * usize::from(element.is("l"))
            }
            Role::LineBreak | Role::PageBreak
                if says("break", &["no"])
                    || says("type", &["inWord", "worddiv", "nobreak"])
                    || says("rend", &["hyphen"]) =>
            {
                self.out.join();
            }
            Role::LineBreak => self.out.gap(Gap::Line),
            Role::PageBreak if says("break", &["yes"]) => self.out.gap(Gap::Line),
            Role::PageBreak => self.out.page_break(),
            Role::Choice => self.choice(element),
            Role::Apparatus => self.apparatus(element),
            Role::Substitution => element
                .elements()
                .for_each(|child| self.element(child, self::role(child))),
            Role::Expansion => {
                for child in element.children().filter(|child| !child.is("am")) {
                    match child.kind() {
                        Kind::Element => self.element(child, self::role(child)),
                        _ if child.source().contains('\n')
                            && child.source().trim_ascii().is_empty() => {}
                        _ => self.text(&child.characters()),
                    }
                }
            }
            Role::Reading => {
                // P4 keeps the other reading in an attribute.
                let names: &[&str] = if self.options.regularised {
                    &["expan", "corr", "reg"]
                } else {
                    &["expan", "sic", "orig"]
                };
                match names.iter().find_map(|name| element.attribute(name)) {
                    Some(reading) => self.text(&reading),
                    None => self.children(element),
                }
            }
            Role::Glyph if element.raw_attributes().contains("EOL") => self.out.attach(),
            Role::Glyph if element.raw_attributes().contains("char:punc") => {}
            Role::Glyph => self.children(element),
            Role::Gap => {
                let extent = ["extent", "unit"]
                    .map(|name| element.attribute(name).unwrap_or_default().to_lowercase())
                    .concat();
                if extent.contains("letter") || extent.contains("char") {
                    self.out.damage()
                } else {
                    self.out.gap(Gap::Space)
                }
            }
            Role::Word | Role::Punctuation => self.token(element, role),
            Role::Include => self.includes = true,
        }
    }

    fn own_passages_in(&mut self, foreign: Node) {
        for child in foreign
            .elements()
            .filter(|&child| role(child) != Role::Dropped)
        {
            if child.attribute("lang").is_some()
                && self.other_language(child, Role::Inline).is_none()
            {
                self.element(child, role(child));
                self.out.gap(Gap::Space);
            } else {
                self.own_passages_in(child);
            }
        }
    }

    fn choice(&mut self, choice: Node) {
        let preferred: &[&str] = if self.options.regularised {
            &["reg", "corr", "expan", "ex"]
        } else {
            &["orig", "sic", "expan", "ex"]
        };
        let named = preferred
            .iter()
            .find_map(|name| choice.elements().find(|child| child.is(name)));
        if let Some(chosen) = named.or_else(|| choice.elements().next()) {
            self.element(chosen, role(chosen));
        }
    }

    fn apparatus(&mut self, apparatus: Node) {
        let grouped = apparatus
            .elements()
            .filter(|child| child.is("rdgGrp"))
            .flat_map(Node::elements);
        let readings = apparatus.elements().chain(grouped);
        if let Some(lemma) = readings.clone().find(|reading| reading.is("lem")) {
            return self.children(lemma);
        }
        let witnesses = |reading: Node| {
            reading
                .attribute("wit")
                .unwrap_or_default()
                .split_whitespace()
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let mut readings = readings.filter(|reading| reading.is("rdg"));
        let Some(first) = readings.clone().next() else {
            return;
        };
        self.witness = self
            .witness
            .take()
            .or_else(|| witnesses(first).into_iter().next());
        let followed = readings.find(|&reading| {
            self.witness
                .as_ref()
                .is_some_and(|witness| witnesses(reading).contains(witness))
        });
        self.children(followed.unwrap_or(first));
    }

    fn token(&mut self, token: Node, role: Role) {
        let join = if token.raw_attributes().contains("join") {
            token.attribute("join").unwrap_or_default()
        } else {
            "".into()
        };
        let first = token
            .children()
            .next()
            .filter(|child| child.kind() == Kind::Text)
            .map_or("", Node::source);
        if join == "left"
            || join == "both"
            || (role == Role::Punctuation
                && first.starts_with(['.', ',', ';', ':', '!', '?', ')', '»', '”', '…']))
        {
            self.out.attach();
        }
        if role == Role::Word
            && first.len() > 1
            && first.bytes().any(|byte| matches!(byte, b'|' | b'+' | b'_'))
        {
            // Taggers leave their analysis in the word: `DE+A`, `S.||_Matheus`.
            let word = first.split('|').next().unwrap_or_default();
            if word.contains('+') {
                self.debris += 1
            } else {
                self.text(&word.replace('_', " "))
            }
        } else {
            self.children(token);
        }
        if join == "right"
            || join == "both"
            || (role == Role::Punctuation && first.starts_with(['(', '«', '“', '¿', '¡']))
        {
            self.out.attach();
        }
    }
}
