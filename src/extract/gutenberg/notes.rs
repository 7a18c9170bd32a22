//! Credits, transcribers' notes, errata lists, footnotes and advertisements.
//!
//! A note has a heading but no marked end, so it is taken to run only as far as its
//! paragraphs talk like a note. In doubt a paragraph is kept.

use foldhash::HashSet;

use crate::model::metadata::{Basis, Metadata};
use crate::model::text::{collapse, excerpt, fold, head};
use crate::pattern;

struct Paragraph<'a> {
    text: &'a str,
    /// The number of empty lines before it.
    gap: usize,
    indent: usize,
}

fn paragraphs(book: &str) -> Vec<Paragraph<'_>> {
    let mut paragraphs = Vec::new();
    let (mut start, mut line, mut gap) = (None, 0, 0);
    for end in memchr::memchr_iter(b'\n', book.as_bytes()).chain([book.len(), book.len()]) {
        let from = line.min(end);
        if !book[from..end].trim_ascii_start().is_empty() {
            start.get_or_insert(from);
        } else if let Some(start) = start.take() {
            let text = book[start..from].trim_ascii_end();
            paragraphs.push(Paragraph {
                text,
                gap,
                indent: text.len() - text.trim_ascii_start().len(),
            });
            gap = 1;
        } else {
            gap += 1;
        }
        line = end + 1;
    }
    paragraphs
}

/// Whether `text` opens with the heading of a note by someone who made the e-text.
pub(super) fn is_note_heading(text: &str) -> bool {
    pattern!(
        r"(?xi)^[\s*_=+|\[(\#-]*(
            (original\ )?(transcriber|scanner|preparer|proofreader|redactor|producer|executive\ director|e-?text\ editor)(['’]?s|s['’])?\ (notes?|comments?|amendments|corrections|changes)
          | notes?\ (from|by|of)\ the\ transcriber | transcription\ notes?
          | (notas?|observaç(ão|ões))\ (d[eoa]l?|sobre\ (l?a|esta))\ (transcri\w+|digitalizador)
          | notas?\ de\ editor\b | notes?\ (du|de|sur\ la)\ transcript\w+ | anmerkung(en)?\ zur\ transkription
          | lista\ de\ (erros\ corrigidos|correc\w+|erratas) | (erros|errores|erratas)\ corr[ei]gidos | (fe\ de\ )?erratas?[\s.:*_]*(\n|$)
          | (list\ of\ )?corrections[\s.:]*$ | (the\ following\ )?typographical\ errors\ (corrected|have\ been|were)
        )"
    )
    .is_match(head(text, 200))
}

/// Words that no old book has.
fn mentions_the_e_text(text: &str) -> bool {
    text.len() < 2500
        && pattern!(r"(?i-u)\be-?(text|book|mail)s?\b|project\s+gutenberg|distributed\s+proofread|https?://|\bwww\.")
            .is_match(text)
}

fn is_credit(text: &str) -> bool {
    pattern!(r"(?i)^\s*((produced|prepared|transcribed|scanned|digiti[sz]ed|proofread|typed)( and \w+)? (by|from)|(produzido|digitalizado|transcrito|producido) por|credits:|note: (images|i have|project))\b")
        .is_match(head(text, 100))
        || pattern!(r"(?i-u)\w\.(org|net|com|edu|fr|pt|es|br)\b|made\s+available\s+by|(scanned|page)\s+images").is_match(text)
}

/// Where the publisher's advertisements begin: a closing section in which prices keep coming.
fn advertisements(paragraphs: &[Paragraph]) -> usize {
    let price = pattern!(
        r"(?i)[0-9]s\. ?[0-9]+d\.|(pence|shillings?|[0-9][sd]\.),? net\b|\b(post free|by post|postpaid)\b|\b(8vo|12mo|16mo|4to)\b|\bprice,? [$£0-9]|\bcloth\b.{0,30}[$£0-9]|[0-9] ?(r[eé]is|rs\.|ptas?\.|pesetas)\.?\s*$"
    );
    let (mut start, mut prices, mut bytes) = (paragraphs.len(), 0, 0);
    let most = (paragraphs
        .iter()
        .map(|paragraph| paragraph.text.len())
        .sum::<usize>()
        / 5)
    .min(60_000);
    let mut since_price = 0;
    for (at, paragraph) in paragraphs.iter().enumerate().rev() {
        let priced = price.is_match(paragraph.text);
        (prices, bytes) = (prices + usize::from(priced), bytes + paragraph.text.len());
        since_price = if priced {
            0
        } else {
            since_price + paragraph.text.len()
        };
        if bytes > most || since_price > 2500 {
            break;
        }
        if paragraph.gap > 2 && prices >= 3 && since_price < 400 && bytes < prices * 1000 {
            start = at;
            // Only another price can carry the start further back.
            since_price = 400;
        }
    }
    start
}

fn vocabulary() -> &'static regex::Regex {
    pattern!(
        r"(?i)transcri|spelling|punctuation|hyphenat|typos?\b|misprint|italic|small caps|underscore|footnote|sidenote|\bchanged to|\bcorrected|retained|\boriginal\b|\berrors?\b|\bprinter|ortogr[aá]f|graf[ií]a|pontuaç|puntuaci|acentua|tipogr[aá]f|typograph|\berros?\b|\berrores|erratas|corr[ei]gid|cursiva|it[aá]lic|versalita|negrit|subrayad|sublinhad|imprenta|p[aá]ginas? en blanco|notas a pie|se han? \w+[ai]do"
    )
}

fn talks_like_a_note(paragraph: &Paragraph) -> bool {
    let listed = pattern!(
        r"(?i)^\s*([*•+|#]\s*[^\s*]|-\s|(p|pp|pg|pag|pág|page|página|line|linha)\.? ?[0-9ivxl]+\b)|-->|=>|→"
    );
    let text = paragraph.text;
    listed.is_match(head(text, 300))
        || vocabulary().find_iter(head(text, 3000)).take(3).count() > text.len().min(899) / 300
        || mentions_the_e_text(text)
}

/// How many paragraphs belong to the note whose heading opens `rest`.
fn note_length(rest: &[Paragraph]) -> usize {
    let bare_heading = rest[0].text.trim().len() < 45 && !rest[0].text.trim_end().ends_with('.');
    let mut length = 1;
    for (at, paragraph) in rest.iter().enumerate().skip(1) {
        let first_of_note = at == 1 && bare_heading;
        let is_rule =
            paragraph.text.contains("*  ") && !paragraph.text.contains(char::is_alphanumeric);
        if (paragraph.gap > 2 || is_rule) && !first_of_note || at > length + 12 {
            break;
        }
        let set_like_the_note =
            paragraph.gap == 1 && paragraph.indent > 0 && paragraph.indent == rest[at - 1].indent;
        let signature = pattern!(r"^\s*(\p{Lu}[\w.]* ){1,3}\p{Lu}\w+( \(.*[0-9]{4}\))?$")
            .is_match(paragraph.text)
            && (paragraph.text.ends_with(')') || rest[at - 1].text.contains('@'));
        // Those who explain an old printing quote from it, so a gap in the talk may be bridged.
        let belongs = match at - length {
            0 => {
                talks_like_a_note(paragraph)
                    || signature
                    || (first_of_note && paragraph.text.len() < 600)
                    || (set_like_the_note && paragraph.text.ends_with('.'))
            }
            1 => {
                paragraph.gap == 1
                    && rest[at - 1].text.len() < 200
                    && vocabulary()
                        .find_iter(head(paragraph.text, 600))
                        .nth(1)
                        .is_some()
            }
            _ => false,
        };
        if belongs || mentions_the_e_text(paragraph.text) || is_note_heading(paragraph.text) {
            length = at + 1;
        }
    }
    length
}

/// The book without them. What the transcribers wrote is added to `notes`.
pub(super) fn without_notes(book: &str, notes: &mut String) -> String {
    let paragraphs = paragraphs(book);
    let advertised = advertisements(&paragraphs);
    let mut kept = String::with_capacity(book.len());
    let mut anchors = HashSet::default();
    let (mut at, mut body_indent) = (0, 0);
    while let Some(paragraph) = paragraphs.get(at) {
        let text = paragraph.text;
        let near_an_end = at < 15 || at + 15 > paragraphs.len();
        let note = if is_note_heading(text)
            || (at < 8 && text.len() < 1000 && vocabulary().find_iter(text).nth(3).is_some())
        {
            note_length(&paragraphs[at..])
        } else {
            usize::from(
                (text.len() < 1000
                    && ((at < 6 && is_credit(text))
                        || (paragraph.gap > 2 && text.starts_with("Produced by "))))
                    || ((near_an_end || text.contains("Gutenberg")) && mentions_the_e_text(text)),
            )
        };
        if note > 0 {
            paragraphs[at..at + note]
                .iter()
                .for_each(|paragraph| notes.extend([paragraph.text, "\n\n"]));
            at += note;
            continue;
        }
        at += 1;
        if at > advertised {
            continue;
        }
        let words = &text[paragraph.indent..];
        // `[3] …` is a footnote if the text has called it; otherwise it is a numbered paragraph.
        let label = pattern!(r"\[([0-9]{1,4}|[A-Z*])\]");
        let mut labels = label.find_iter(words).peekable();
        if labels
            .next_if(|label| label.start() == 0)
            .is_some_and(|label| anchors.contains(label.as_str()))
        {
            let continues = |next: &&Paragraph| {
                next.gap == 1 && paragraph.indent > body_indent && next.indent >= paragraph.indent
            };
            at += paragraphs[at..].iter().take_while(continues).count();
            continue;
        }
        anchors.extend(labels.map(|label| label.as_str()));
        if words.len() < 30
            && pattern!(r"(?i)^[\W_]*(footnotes?|notas de rodapé|notas al pie)[\W_]*$")
                .is_match(words)
        {
            continue;
        }
        body_indent = paragraph.indent;
        kept.extend([text, "\n\n"]);
    }
    kept
}

/// Records what an editor's note says about spelling. That the spelling was "kept" refers to
/// the edition that was copied, which may itself be modern, so it does not set `spelling`.
pub(in crate::extract) fn offer_spelling(notes: &str, place: &str, metadata: &mut Metadata) {
    let mut statements = Vec::new();
    for sentence in notes
        .split("\n\n")
        .flat_map(|paragraph| paragraph.split_inclusive(['.', ';']))
        .map(collapse)
    {
        let folded = fold(&sentence);
        if !pattern!("spelling|orthograph|ortograf|grafia").is_match(&folded) {
            continue;
        }
        let changed = pattern!(r"moderni[sz]|actualiz|atualiz|\bupdated")
            .find(&folded)
            .map(|verb| {
                let clause = folded[..verb.start()]
                    .rsplit([',', ':'])
                    .next()
                    .unwrap_or_default();
                let negated = pattern!(
                    r"\b(no|not|nao|nor|never|ni|nem|sin|sem|without|nenhum\w*|ningun\w*)\b|n't|un$"
                )
                .is_match(clause);
                let partial = pattern!(
                    r"mayusculas|maiusculas|capitals|long s\b|\b(some|few|occasional\w*)\b"
                )
                .is_match(&folded);
                !negated && !partial
            });
        let kept = pattern!("retain|preserv|kept|as in the original|unchanged|mant[ie]|respe[ti]|conserv|original|nenhum esforco|no (attempt|effort)")
            .is_match(&folded);
        match changed {
            Some(true) => statements.push(("modernised", sentence)),
            _ if kept || changed.is_some() => statements.push(("kept", sentence)),
            _ => {}
        }
    }
    // `modernised` sorts after `kept`, and outweighs it.
    if let Some((declared, sentence)) = statements
        .into_iter()
        .rev()
        .max_by_key(|(declared, _)| *declared)
    {
        let evidence = format!(
            "{place}: {}",
            excerpt(sentence.trim_start_matches(['*', ' ']), 240)
        );
        metadata.offer("spelling_declared", declared, Basis::Source, &evidence);
        if declared == "modernised" {
            metadata.offer("spelling", declared, Basis::Source, evidence);
        }
    }
}
