//! Transcriptions in the markup of the Hispanic Seminary of Medieval Studies, as in OSTA.

use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::{Gap, Writer};
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::author::ANONYMOUS;
use crate::model::metadata::{Basis, Metadata};
use crate::{Result, pattern};

/// The groups whose text is the work's: columns, rubrics, initials, pictures, diagrams and addenda.
/// Remarks, running heads, catchwords, signatures, glosses and other languages all go.
const KEPT_GROUPS: [&str; 7] = ["CB", "RUB", "IN", "ILL", "MIN", "DIAG", "AD"];

register!(Osta);

struct Osta;

impl Reader for Osta {
    fn name(&self) -> &'static str {
        "osta"
    }

    fn clue(&self) -> Clue {
        Clue::Opening
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        if !file.is_plain_text()? {
            return Ok(false);
        }
        let opening = file.opening()?;
        Ok(opening.trim_start().starts_with("{RMK:")
            || pattern!(r"(?m)^\[fol\. .*\]\s*\{(HD|CB[0-9])\.").is_match(opening))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.unix_text()?;
        let (text, dropped) = running_text(source);
        Ok(vec![Extracted {
            dropped,
            ..Extracted::new(text, metadata(source))
        }])
    }
}

fn running_text(source: &str) -> (String, Dropped) {
    let markup = pattern!(concat!(
        // Groups and folios.
        r"\{=?[A-Z]+[0-9]*=?[.:]?|\}|\[fol\.[^\]\n]*\]",
        // True parentheses, deletions, and the ends of lines.
        r"|\(\(|\)\)|\([^()]{0,400}\)|\[\+\]|-[ \t}]*\n|\n",
        // Paragraph signs, special letters, accents, illegible letters and editors' brackets.
        r"|[0-9]+#|[%$][0-9]?|[cCszSZ]'|@['`^~:]|~|\?\?|[\[\]<>^*`]",
    ));
    let mut out = Writer::default();
    // For each open `{…}`, why its text is left out, if it is.
    let mut groups: Vec<Option<Reason>> = Vec::new();
    // What has been left out of the groups that are open.
    let mut left_out = String::new();
    let mut copied = 0;
    for found in markup.find_iter(source) {
        let token = found.as_str();
        let reason = groups.last().copied().flatten();
        if reason.is_none() {
            out.piece(&source[copied..found.start()]);
            write_token(token, &mut out);
        } else {
            left_out.push_str(&source[copied..found.start()]);
            left_out.push_str(if token == "\n" { " " } else { "" });
        }
        copied = found.end();
        if token.starts_with('{') {
            groups.push(reason.or_else(|| reason_to_drop(token)));
        }
        groups.truncate(groups.len().saturating_sub(token.matches('}').count()));
        if let (Some(reason), None) = (reason, groups.last().copied().flatten()) {
            out.dropped.add(reason, &std::mem::take(&mut left_out));
        }
    }
    out.flow(&source[copied..]);
    out.into_parts()
}

/// `opening` is such as `{CB1.`.
fn reason_to_drop(opening: &str) -> Option<Reason> {
    let mnemonic = opening.trim_matches(|c: char| !c.is_ascii_alphabetic());
    match mnemonic {
        // After a colon comes the transcriber's own description.
        _ if opening.ends_with(':') => Some(Reason::TranscribersNotes),
        _ if KEPT_GROUPS.contains(&mnemonic) => None,
        "HD" | "CW" | "SG" => Some(Reason::PageFurniture),
        "GL" => Some(Reason::Notes),
        "RMK" | "BLNK" | "SYMB" => Some(Reason::TranscribersNotes),
        _ => Some(Reason::OtherLanguage),
    }
}

fn write_token(token: &str, out: &mut Writer) {
    match token {
        "\n" => out.gap(Gap::Line),
        "[+]" => out.attach(),
        "((" | "))" => out.piece(&token[1..]),
        "c'" => out.piece("ç"),
        "C'" => out.piece("Ç"),
        // The sigma-shaped s and z.
        "s'" | "z'" | "S'" | "Z'" => out.piece(&token[..1]),
        "~" | "@~" => out.piece("\u{303}"),
        "@'" => out.piece("\u{301}"),
        "@`" => out.piece("\u{300}"),
        "@^" => out.piece("\u{302}"),
        "@:" => out.piece("\u{308}"),
        "??" => out.drop_word(),
        _ if token.starts_with('(') => out.dropped.add(Reason::Deleted, token),
        _ if token.starts_with('-') => out.attach(),
        _ if token.starts_with(['%', '$']) => out.gap(Gap::Space),
        _ => {}
    }
}

/// From the opening remarks: identifier, author, `[siglum] title`, and `place | printer | year`.
fn metadata(source: &str) -> Metadata {
    let remarks: Vec<&str> = source
        .trim_start()
        .lines()
        .map_while(|line| line.trim_end().strip_prefix("{RMK:")?.strip_suffix(".}"))
        .map(str::trim)
        .collect();
    let mut metadata = Metadata::default();
    if let [identifier, author, title, imprint, ..] = remarks[..]
        && identifier.starts_with("HSMS")
    {
        metadata.offer("author", author, Basis::Source, "the second remark");
        // The editors have identified every work, so their "desconocido" is one that bears no name.
        if metadata.get("author").is_none() && !author.trim().is_empty() {
            metadata.offer("author", ANONYMOUS, Basis::Source, "the second remark");
        }
        let title = title.split_once("] ").map_or(title, |(_, title)| title);
        metadata.offer("title", title, Basis::Source, "the third remark");
        let printed = imprint.rsplit_once('|').map_or(imprint, |(_, year)| year);
        let evidence = format!("the imprint: {imprint}");
        metadata.offer("edition_year", printed, Basis::Source, &evidence);
        metadata.offer("year", printed, Basis::Inferred, evidence);
    }
    let evidence = "the Old Spanish Textual Archive's markup";
    metadata.offer("language", "es", Basis::Inferred, evidence);
    metadata
}
