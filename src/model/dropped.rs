//! What a reader left out of a file, and why.

use std::collections::BTreeMap;

use super::text::count_words;

/// Why words of a file are not part of its running text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// What describes the file: its header, licence and field lines.
    Header,
    /// What stands before the body: title pages, contents, prefaces, lists of characters.
    FrontMatter,
    /// What stands after it.
    BackMatter,
    /// Footnotes, endnotes, marginal notes and comments.
    Notes,
    /// Credits, errata and remarks by those who made the file.
    TranscribersNotes,
    /// An editor's headings, commentary, apparatus and bibliography.
    EditorsMatter,
    /// An editor's translation.
    Translation,
    /// Passages that are marked as another language.
    OtherLanguage,
    /// Variants, and the other levels of a word of which one was kept.
    OtherReadings,
    /// What a scribe or author struck out.
    Deleted,
    /// Words that have lost letters.
    DamagedWords,
    /// Captions and descriptions of pictures, and formulas.
    Illustrations,
    /// A publisher's advertisements.
    Advertisements,
    /// Running heads, catchwords, the numbers of pages and lines, and a site's navigation.
    PageFurniture,
    /// The names before speeches.
    SpeakerLabels,
    /// Stage directions, and remarks on what happened during a speech.
    StageDirections,
    /// Tokens that an annotator added, such as traces and codes.
    Annotation,
    /// Lines that match the user's pattern.
    Pattern,
}

impl Reason {
    /// Its name in tables and JSON, such as `front_matter`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// A header, a second form of what was kept, and what the user had dropped are not.
    pub(crate) fn is_of_the_work(self) -> bool {
        use Reason::{Annotation, Header, OtherReadings, Pattern, Translation};
        ![Header, Translation, OtherReadings, Annotation, Pattern].contains(&self)
    }
}

/// The passages that a reader left out. Tags and their attributes are not among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dropped(BTreeMap<Reason, String>);

impl Dropped {
    /// For each reason, its passages in the order of the file, each beginning a new line.
    pub fn passages(&self) -> impl Iterator<Item = (Reason, &str)> {
        self.0.iter().map(|(&reason, text)| (reason, text.as_str()))
    }

    /// How many words went for each reason.
    pub fn words(&self) -> impl Iterator<Item = (Reason, u64)> {
        self.passages()
            .map(|(reason, text)| (reason, count_words(text)))
    }

    /// The passages that went for one reason.
    pub(crate) fn of(&self, reason: Reason) -> &str {
        self.0.get(&reason).map_or("", String::as_str)
    }

    /// The reason for which most of a body went, if more went than the `kept` bytes. Of what went,
    /// `outside` bytes are known to have stood around the body.
    pub(crate) fn outweighing(&self, kept: usize, outside: usize) -> Option<Reason> {
        let of_the_work = || {
            self.passages()
                .filter(|&(reason, _)| reason.is_of_the_work())
        };
        let bytes: usize = of_the_work().map(|(_, text)| text.len()).sum();
        let is_around =
            |reason| outside > 0 && matches!(reason, Reason::FrontMatter | Reason::BackMatter);
        let within = of_the_work().filter(|&(reason, _)| !is_around(reason));
        let (commonest, _) = within.max_by_key(|(_, text)| text.len())?;
        (bytes > kept + outside).then_some(commonest)
    }

    pub(crate) fn add(&mut self, reason: Reason, passage: &str) {
        let passage = passage.trim_ascii();
        if !passage.is_empty() {
            self.0.entry(reason).or_default().extend([passage, "\n"]);
        }
    }

    pub(crate) fn append(&mut self, later: Self) {
        for (reason, passages) in later.passages() {
            self.add(reason, passages);
        }
    }
}
