//! Transcriptions in the markup of the Hispanic Seminary of Medieval Studies, as in OSTA.

use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::{Gap, Writer};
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
        Ok(vec![Extracted::new(running_text(source), metadata(source))])
    }
}

fn running_text(source: &str) -> String {
    let markup = pattern!(concat!(
        // Groups and folios.
        r"\{=?[A-Z]+[0-9]*=?[.:]?|\}|\[fol\.[^\]\n]*\]",
        // True parentheses, deletions, and the ends of lines.
        r"|\(\(|\)\)|\([^()]{0,400}\)|\[\+\]|-[ \t}]*\n|\n",
        // Paragraph signs, special letters, accents, illegible letters and editors' brackets.
        r"|[0-9]+#|[%$][0-9]?|[cCszSZ]'|@['`^~:]|~|\?\?|[\[\]<>^*`]",
    ));
    let mut out = Writer::default();
    // For each open `{…}`, whether its text is left out.
    let mut groups: Vec<bool> = Vec::new();
    let mut copied = 0;
    for found in markup.find_iter(source) {
        let token = found.as_str();
        let is_left_out = groups.last() == Some(&true);
        if !is_left_out {
            out.piece(&source[copied..found.start()]);
            write_token(token, &mut out);
        }
        copied = found.end();
        if token.starts_with('{') {
            let mnemonic = token.trim_matches(|c: char| !c.is_ascii_alphabetic());
            // After a colon comes the transcriber's own description.
            groups.push(is_left_out || !KEPT_GROUPS.contains(&mnemonic) || token.ends_with(':'));
        }
        groups.truncate(groups.len().saturating_sub(token.matches('}').count()));
    }
    out.flow(&source[copied..]);
    out.finish()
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
