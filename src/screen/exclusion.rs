//! The reasons for leaving a text out or flagging it, and their wording.

use crate::catalogue::{Entry, LeftOut};
use crate::model::metadata::{Years, language};
use crate::model::text::counted;

/// Why a text is left out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Exclusion {
    /// Groups are periods, and it has neither a date nor a period.
    NoPeriod,
    /// Texts are put in order of date, and it has none.
    NoDate,
    OutsidePeriods(Years),
    NoLanguage {
        reads_as: String,
    },
    /// It lacks another of the fields that make a group.
    NoValue {
        field: String,
    },
    /// The user said `use = no`.
    SetAside,
    /// It was read in a wrong encoding, by dair or before it came.
    Garbled {
        evidence: String,
    },
    MostlyForeign,
    MostlyFormulas,
    Modernised {
        evidence: String,
    },
    OlderThanItsDate {
        evidence: String,
    },
    Copy {
        of: String,
    },
    PartOf {
        whole: String,
        share: f64,
    },
    Collection {
        parts: usize,
        example: String,
    },
    ThinGroup {
        group: String,
    },
}

impl Exclusion {
    /// Its kind, in a few words.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoPeriod | Self::NoDate => "no date",
            Self::OutsidePeriods(_) => "in no one period",
            Self::NoLanguage { .. } => "no language",
            Self::NoValue { .. } => "in no group",
            Self::SetAside => "set aside",
            Self::Garbled { .. } => "garbled",
            Self::MostlyForeign => "in another language",
            Self::MostlyFormulas => "all formulas",
            Self::Modernised { .. } => "modernised spelling",
            Self::OlderThanItsDate { .. } => "spelling older than its date",
            Self::Copy { .. } => "copy",
            Self::PartOf { .. } => "part of another text",
            Self::Collection { .. } => "collection",
            Self::ThinGroup { .. } => "group too thin",
        }
    }

    /// The particulars, and the remedy if there is one.
    pub fn detail(&self) -> String {
        match self {
            Self::NoPeriod => "give it a year or a period with `dair set`".to_owned(),
            Self::NoDate => "give it a year with `dair set`".to_owned(),
            Self::OutsidePeriods(date) if date.from == date.to => {
                format!("its date, {date}, lies outside the periods")
            }
            Self::OutsidePeriods(date) => {
                format!(
                    "its date, {date}, lies outside the periods or straddles two; \
                 --date-at middle or end places a range"
                )
            }
            Self::NoLanguage { reads_as } => format!(
                "it reads as {}; give it a language with `dair set`",
                language::name(reads_as)
            ),
            Self::NoValue { field } => format!("it has no {field}; give it one with `dair set`"),
            Self::SetAside => "use = no".to_owned(),
            Self::MostlyForeign => {
                "nearly all of it reads as foreign; check its language".to_owned()
            }
            Self::MostlyFormulas => "many other texts have nearly all of its passages".to_owned(),
            Self::Garbled { evidence }
            | Self::Modernised { evidence }
            | Self::OlderThanItsDate { evidence } => evidence.clone(),
            Self::Copy { of } => format!("of {of}"),
            Self::PartOf { whole, share } => format!("{:.0}% of it is in {whole}", 100.0 * share),
            Self::Collection { parts, example } => {
                let parts = counted(*parts, "other text");
                format!("it holds {parts}, such as {example}")
            }
            Self::ThinGroup { group } => group.clone(),
        }
    }

    /// What a split records of a text that it leaves out for this reason.
    pub fn record(&self, entry: &Entry) -> LeftOut {
        LeftOut {
            name: entry.name.clone(),
            words: entry.words,
            reason: self.reason().to_owned(),
            detail: self.detail(),
        }
    }
}

/// Something that the user should look at, though it does not keep the text out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Flag {
    DoubtfulSpelling {
        evidence: String,
    },
    LateEdition {
        work: Years,
        edition: Years,
    },
    /// It would be left out, but the user said `use = yes`.
    Overruled(Exclusion),
}

impl Flag {
    /// Its kind, in a few words.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::DoubtfulSpelling { .. } => "doubtful spelling",
            Self::LateEdition { .. } => "late edition",
            Self::Overruled(exclusion) => exclusion.reason(),
        }
    }

    /// The particulars.
    pub fn detail(&self) -> String {
        match self {
            Self::DoubtfulSpelling { evidence } => evidence.clone(),
            Self::LateEdition { work, edition } => {
                format!("dated {work}, but from an edition of {edition}")
            }
            Self::Overruled(exclusion) => exclusion.detail(),
        }
    }
}

/// Something that speaks against a text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Doubt {
    Excludes(Exclusion),
    Flags(Flag),
}
