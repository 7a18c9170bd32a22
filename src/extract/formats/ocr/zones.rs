//! What the parts of a page are, by the labels that their files give them.

use crate::model::dropped::Reason;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Zone {
    Body,
    /// A large first letter, apart from the rest of its word.
    Initial,
    Dropped(Reason),
}

impl Zone {
    /// The labels are PAGE's types of region and SegmOnto's zones, however they are punctuated.
    /// SegmOnto adds subtypes and numbers, as in `MarginTextZone:note#2`.
    pub fn labelled(label: &str) -> Self {
        let kind = label.bytes().take_while(|byte| !b":#".contains(byte));
        let letters = kind.filter(u8::is_ascii_alphabetic);
        let kind: String = letters
            .map(|byte| byte.to_ascii_lowercase() as char)
            .collect();
        Self::Dropped(match kind.strip_suffix("zone").unwrap_or(&kind) {
            "dropcapital" | "dropcapitalline" => return Self::Initial,
            "header"
            | "footer"
            | "runningtitle"
            | "pagenumber"
            | "numbering"
            | "catchword"
            | "signaturemark"
            | "quiremarks"
            | "stamp"
            | "digitizationartefact" => Reason::PageFurniture,
            "marginalia" | "margin" | "margintext" | "footnote" | "footnotecontinued"
            | "endnote" | "interlinearline" => Reason::Notes,
            "caption" | "graphic" | "illustration" | "seal" => Reason::Illustrations,
            _ => return Self::Body,
        })
    }

    /// The zone of something labelled `inner` that lies in this one.
    pub fn around(self, inner: Self) -> Self {
        match (self, inner) {
            (Self::Dropped(_), _) | (_, Self::Body) => self,
            _ => inner,
        }
    }
}
