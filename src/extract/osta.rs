//! Transcriptions in the markup of the Hispanic Seminary of Medieval Studies, as in OSTA.

use super::Extracted;
use super::writer::{Gap, Writer};
use crate::model::metadata::{Basis, Metadata};
use crate::pattern;

pub(super) fn is_osta(opening: &str) -> bool {
    opening.trim_start().starts_with("{RMK:")
        || pattern!(r"(?m)^\[fol\. .*\]\s*\{(HD|CB[0-9])\.").is_match(opening)
}

pub(super) fn read(source: &str) -> Extracted {
    let mut out = Writer::default();
    // For each open `{…}`, whether its text is left out.
    let mut groups: Vec<bool> = Vec::new();
    let token = pattern!(
        r"\{=?[A-Z]+[0-9]*=?[.:]?|\}|\[fol\.[^\]\n]*\]|\(\(|\)\)|\([^()]{0,400}\)|\[\+\]|-[ \t}]*\n|\n|[0-9]+#|[%$][0-9]?|[cCszSZ]'|@['`^~:]|~|\?\?|[\[\]<>^*`]"
    );
    let mut copied = 0;
    for found in token.find_iter(source) {
        let (token, hidden) = (found.as_str(), groups.last() == Some(&true));
        if !hidden {
            out.piece(&source[copied..found.start()]);
        }
        copied = found.end();
        if let Some(mnemonic) = token.strip_prefix('{') {
            // Remarks, running heads, catchwords, signatures, glosses and other languages all go.
            let kept = ["CB", "RUB", "IN", "ILL", "MIN", "DIAG", "AD"]
                .contains(&mnemonic.trim_matches(|c: char| !c.is_ascii_alphabetic()));
            groups.push(hidden || !kept || token.ends_with(':'));
        }
        groups.truncate(groups.len().saturating_sub(token.matches('}').count()));
        match token {
            _ if hidden => {}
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
            "??" => out.damage(),
            _ if token.starts_with('-') => out.attach(),
            _ if token.starts_with(['%', '$']) => out.gap(Gap::Space),
            _ => {}
        }
    }
    out.flow(&source[copied..]);
    Extracted {
        text: out.finish(),
        metadata: remarks(source),
        format: "osta",
        warnings: Vec::new(),
        ..Extracted::default()
    }
}

/// The opening remarks: identifier, author, `[siglum] title`, and `place | printer | year`.
fn remarks(source: &str) -> Metadata {
    let lines = source
        .trim_start()
        .lines()
        .map_while(|line| line.trim_end().strip_prefix("{RMK:")?.strip_suffix(".}"));
    let remarks: Vec<&str> = lines.map(str::trim).collect();
    let mut metadata = Metadata::default();
    if let [identifier, author, title, imprint, ..] = remarks[..]
        && identifier.starts_with("HSMS")
    {
        metadata.offer("author", author, Basis::Source, "the second remark");
        metadata.offer(
            "title",
            title.split_once("] ").map_or(title, |(_, title)| title),
            Basis::Source,
            "the third remark",
        );
        let printed = imprint.rsplit('|').next().unwrap_or_default();
        metadata.offer(
            "edition_year",
            printed,
            Basis::Source,
            format!("the imprint: {imprint}"),
        );
        metadata.offer(
            "year",
            printed,
            Basis::Inferred,
            format!("the imprint: {imprint}"),
        );
    }
    metadata.offer(
        "language",
        "es",
        Basis::Inferred,
        "the Old Spanish Textual Archive's markup",
    );
    metadata
}
