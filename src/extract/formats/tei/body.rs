//! The running text of a TEI document, in its main language.

use super::walk::Walk;
use crate::extract::ReadOptions;
use crate::extract::xml::Node;
use crate::model::metadata::language;
use crate::model::text::counted;

/// The markup overrules the header if this many times as much text is marked as another language.
/// Set by judgement, high enough that a bilingual edition stays with its header.
const OVERRULING_RATIO: usize = 20;

/// The share of a text, in per cent, that speeches or verse lines must exceed to give its form.
/// Set by judgement, to allow for headings and prefaces but not for a novel with songs.
const FORM_PERCENT: usize = 80;

pub(super) struct Body {
    pub text: String,
    /// The language whose passages were kept.
    pub language: Option<String>,
    /// `drama` or `verse`, where nearly all the text is marked as such.
    pub form: Option<&'static str>,
    pub warnings: Vec<String>,
}

/// `declared` is the language that the header gives.
pub(super) fn read(text: Node, declared: Option<&str>, options: &ReadOptions) -> Body {
    let walk = match &options.language {
        Some(wanted) => Walk::over(text, Some(language::code(wanted)), options),
        None => walk_main_language(text, declared, options),
    };
    let mut warnings = Vec::new();
    if walk.analysed_tokens > 0 {
        warnings.push(format!(
            "left out {} with a tagger's `+` in place of the word",
            counted(walk.analysed_tokens, "token")
        ));
    }
    if walk.has_includes {
        warnings.push("XInclude is not followed; add the included files themselves".to_owned());
    }
    Body {
        form: form(&walk),
        text: walk.out.finish(),
        language: walk.language,
        warnings,
    }
}

/// Headers name the wrong language, or none, often enough to check them against the markup.
fn walk_main_language<'a>(
    text: Node,
    declared: Option<&str>,
    options: &'a ReadOptions,
) -> Walk<'a> {
    let walk = Walk::over(text, declared.map(str::to_owned), options);
    let ratio = if declared.is_some() {
        OVERRULING_RATIO
    } else {
        1
    };
    let commonest = walk.foreign_bytes.iter().max_by_key(|(_, bytes)| **bytes);
    if let Some((language, &bytes)) = commonest
        && bytes > walk.kept_bytes * ratio
    {
        return Walk::over(text, Some(language.clone()), options);
    }
    walk
}

fn form(walk: &Walk) -> Option<&'static str> {
    let is_nearly_all = |bytes: usize| bytes * 100 > walk.kept_bytes * FORM_PERCENT;
    if is_nearly_all(walk.speech_bytes) {
        Some("drama")
    } else if is_nearly_all(walk.verse_bytes) {
        Some("verse")
    } else {
        None
    }
}
