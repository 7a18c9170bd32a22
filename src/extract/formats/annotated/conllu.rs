//! CoNLL-U, and the older CoNLL-X that PROIEL also writes.
//!
//! The words come from the FORM column. `# text` may be normalised or absent, so it gives at most
//! their spacing.

use memchr::memmem::Finder;

use super::drafts::Drafts;
use super::{SAMPLE, file_name, lines, nearly_all, split_cell};
use crate::Result;
use crate::extract::Extracted;
use crate::extract::formats::stated::{self, Stated};
use crate::extract::input::{Fault, Input};
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::Gap;
use crate::model::dropped::Reason;
use crate::model::metadata::Basis;
use crate::model::text::counted;

/// CoNLL-X has ten columns, of which writers often leave off the last two.
const MIN_COLUMNS: usize = 8;

const NO_SPACE: &str = "SpaceAfter=No";

/// What marks a comment as being about the whole document.
const DOCUMENT_PREFIXES: [&str; 2] = ["meta::", "newdoc "];

register!(Conllu);

struct Conllu;

impl Reader for Conllu {
    fn name(&self) -> &'static str {
        "conllu"
    }

    fn clue(&self) -> Clue {
        Clue::Tokens
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        let lines = lines(file.opening()?).map(|(_, line)| line);
        let mut rows = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        let is_token = |line: &str| {
            Id::parse(split_cell(line).0).is_some() && line.split('\t').count() >= MIN_COLUMNS
        };
        if !rows.next().is_some_and(is_token) {
            return Ok(false);
        }
        let fits: Vec<bool> = rows.take(SAMPLE).map(is_token).collect();
        let fitting = fits.iter().filter(|&&fits| fits).count();
        Ok(nearly_all(fitting + 1, fits.len() + 1))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.unix_text()?;
        let mut treebank = Treebank::new(source);
        for (offset, line) in lines(source) {
            treebank.read_line(line).ok_or_else(|| {
                let problem = "this line is neither a comment nor a token of CoNLL-U \
                               (a number, a tab and a word); mend it"
                    .to_owned();
                file.error_at(source, Fault { offset, problem })
            })?;
        }
        let withheld = treebank.withheld;
        let mut texts = treebank.drafts.finish(Stated::new("the comment"));
        if withheld > 0 {
            let problem = format!(
                "the treebank has `_` in place of {}; \
                 if it is published without its text, merge that in first",
                counted(withheld, "word")
            );
            match texts
                .iter_mut()
                .find(|text| text.text.contains(char::is_alphabetic))
            {
                Some(first) => first.warnings.push(problem),
                None => return Err(file.error(problem)),
            }
        }
        if let Some(language) = language_in_name(file.name) {
            for text in &mut texts {
                let evidence = "the file's name";
                (text.metadata).offer("language", language, Basis::Inferred, evidence);
            }
        }
        Ok(texts)
    }
}

/// Universal Dependencies names its files as in `la_udante-ud-dev.conllu`.
fn language_in_name(path: &str) -> Option<&str> {
    let (treebank, _) = file_name(path).split_once("-ud-")?;
    let (code, _) = treebank.split_once('_')?;
    (2..=3).contains(&code.len()).then_some(code)
}

enum Id {
    Word(u32),
    /// A written token that stands for the words up to `last`: `3-4 do` for `de o`.
    Range {
        last: u32,
    },
    /// An elided word that an annotator supplied: `5.1`.
    EmptyNode,
}

impl Id {
    fn parse(written: &str) -> Option<Self> {
        if let Ok(number) = written.parse() {
            return Some(Self::Word(number));
        }
        let (first, last) = written.split_once(['-', '.'])?;
        let last = first.parse::<u32>().and(last.parse()).ok()?;
        Some(if written.contains('-') {
            Self::Range { last }
        } else {
            Self::EmptyNode
        })
    }
}

struct Treebank<'a> {
    drafts: Drafts<'a>,
    /// None if the file never uses it.
    no_space: Option<Finder<'static>>,
    /// The comments before the next sentence, as names and values.
    comments: Vec<(&'a str, &'a str)>,
    /// What is left of the sentence's `# text`.
    unread: &'a str,
    /// The last word that a range has written.
    covered: Option<u32>,
    withheld: usize,
}

impl<'a> Treebank<'a> {
    fn new(source: &str) -> Self {
        let no_space = Finder::new(NO_SPACE);
        Self {
            drafts: Drafts::new(),
            no_space: no_space.find(source.as_bytes()).map(|_| no_space),
            comments: Vec::new(),
            unread: "",
            covered: None,
            withheld: 0,
        }
    }

    /// None if the line has no place in the format.
    fn read_line(&mut self, line: &'a str) -> Option<()> {
        if line.is_empty() {
            self.end_sentence();
        } else if let Some(comment) = line.strip_prefix('#') {
            let (key, value) = comment.split_once('=').unwrap_or((comment, ""));
            self.comments.push((key.trim_ascii(), value.trim_ascii()));
        } else {
            if !self.comments.is_empty() {
                self.read_comments();
            }
            let (id, rest) = split_cell(line);
            let (form, annotation) = split_cell(rest);
            self.read_token(Id::parse(id)?, form, annotation);
        }
        Some(())
    }

    fn end_sentence(&mut self) {
        self.drafts.current().writer.gap(Gap::Line);
        self.unread = "";
        self.covered = None;
    }

    fn read_comments(&mut self) {
        self.end_sentence();
        for &comment in &self.comments {
            match comment {
                ("newdoc" | "newdoc id" | "newdoc_id", "") => self.drafts.begin(None),
                ("newdoc" | "newdoc id" | "newdoc_id", id) => self.drafts.turn_to(id),
                _ => {}
            }
        }
        let draft = self.drafts.current();
        for (key, value) in self.comments.drain(..) {
            let mut prefixes = DOCUMENT_PREFIXES.iter();
            match (key, prefixes.find_map(|prefix| key.strip_prefix(prefix))) {
                ("text", _) => self.unread = value,
                ("newpar" | "newpar id", _) => draft.writer.gap(Gap::Paragraph),
                ("sent_id", _) | (_, Some("id")) => {}
                (_, Some(key)) => draft.state(key, value),
                // What only a later sentence states is about that sentence.
                _ if draft.has_tokens => _ = draft.restate(key, value),
                _ if stated::is_known(key) => draft.state(key, value),
                _ => {}
            }
        }
    }

    fn read_token(&mut self, id: Id, form: &str, annotation: &str) {
        match id {
            Id::Word(number) if self.covered.is_some_and(|last| number <= last) => {}
            Id::EmptyNode | Id::Range { .. } if form == "_" => {}
            Id::EmptyNode => self.drafts.current().dropped.add(Reason::Annotation, form),
            Id::Range { last } => {
                self.covered = Some(last);
                self.write(form, annotation);
            }
            Id::Word(_) if form == "_" && !is_punctuation(annotation) => self.withheld += 1,
            Id::Word(_) => {
                self.covered = None;
                self.write(form, annotation);
            }
        }
    }

    fn write(&mut self, form: &str, annotation: &str) {
        let draft = self.drafts.current();
        if let Some(no_space) = &self.no_space {
            draft.write(form, no_space.find(annotation.as_bytes()).is_none());
        } else if let Some(rest) = self.unread.strip_prefix(form) {
            self.unread = rest.trim_start();
            draft.write(form, rest.is_empty() || self.unread.len() < rest.len());
        } else {
            // The sentence's text is spelt otherwise, so its last word may only have seemed to fit.
            if !std::mem::take(&mut self.unread).is_empty() {
                draft.writer.gap(Gap::Space);
            }
            draft.write_spaced(form);
        }
    }
}

/// `annotation` is the columns from LEMMA on.
fn is_punctuation(annotation: &str) -> bool {
    matches!(annotation.split('\t').nth(1), Some("PUNCT" | "SYM"))
}
