//! TEI: P5, P4, and the TCP, Michigan and CELT variants.

mod body;
mod header;

use super::xml::{Document, Node};
use super::{Extracted, Fault, ReadOptions, hyphens};
use crate::model::metadata::{Basis, language};

pub(super) fn read(source: &str, options: &ReadOptions) -> Result<Vec<Extracted>, Fault> {
    let document = Document::parse(source)?;
    let root = document.root();
    let is_corpus = root.source().to_ascii_lowercase().starts_with("teicorpus");
    let members: Vec<Node> = if is_corpus {
        root.descendants()
            .filter(|node| node.is("TEI") || node.is("TEI.2"))
            .collect()
    } else {
        vec![root]
    };
    if members.is_empty() {
        return Err(Fault::whole(
            "this teiCorpus holds no texts of its own; add the files that it lists instead",
        ));
    }
    let shared = is_corpus.then(|| header::read(root));
    let mut texts = Vec::new();
    for member in members {
        let mut metadata = header::read(member);
        for (field, value) in shared
            .iter()
            .flat_map(|shared| shared.iter())
            .filter(|(field, _)| ["language", "licence"].contains(field))
        {
            metadata.offer(field, &value.value, value.basis, &value.evidence);
        }
        document.unknown.take();
        let mut body = body::read(member, metadata.get("language"), options);
        // Some corpora list in langUsage only the languages that a text quotes.
        let listed = metadata
            .iter()
            .any(|(field, value)| field == "language" && value.evidence == header::LISTED);
        if listed
            && options.language.is_none()
            && body
                .language
                .as_ref()
                .is_some_and(|code| language::rules_out(&body.text, code))
        {
            metadata.remove("language");
            metadata.offer(
                "language",
                language::guess(&body.text).unwrap_or_default(),
                Basis::Inferred,
                "its words, which langUsage does not fit",
            );
            body = body::read(member, metadata.get("language"), options);
        }
        document.check_expansion()?;
        if let Some(language) = body
            .language
            .filter(|language| Some(language.as_str()) != metadata.get("language"))
        {
            metadata
                .set(
                    "language",
                    &language,
                    Basis::Source,
                    "the language marked on the passages kept",
                )
                .ok();
        }
        metadata.offer_genre(body.form, "the body's markup");
        let mut warnings = body.warnings;
        let unknown: Vec<String> = document
            .unknown
            .take()
            .iter()
            .map(|name| format!("&{name};"))
            .collect();
        if !unknown.is_empty() {
            warnings.push(format!(
                "unknown entities were left out: {}; declare them in the file's DOCTYPE",
                unknown.join(" ")
            ));
        }
        texts.push(Extracted {
            text: hyphens::rejoin(body.text),
            metadata,
            format: "tei",
            warnings,
            ..Extracted::default()
        });
    }
    Ok(texts)
}
