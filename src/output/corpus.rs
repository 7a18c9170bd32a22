//! Tables about texts: the catalogue, screening, coverage and splits.

use std::collections::BTreeMap;

use super::{Cell, Table};
use crate::Result;
use crate::catalogue::{Entry, LeftOut, Split};
use crate::model::corpus::Part;
use crate::model::metadata::{FIELDS, Scheme, author, language};
use crate::model::text::{counted, excerpt, thousands};
use crate::screen::Audit;
use crate::screen::Passage;
use crate::split::Pool;
use crate::split::TOLERANCE;

/// The texts with all their fields, fit to be edited and read back; or `brief`ly, for a terminal.
pub fn listing(entries: &[Entry], scheme: &Scheme, brief: bool) -> Table {
    let invented = entries
        .iter()
        .flat_map(|entry| entry.metadata.iter())
        .map(|(field, _)| field)
        .filter(|field| !FIELDS.contains(field));
    let all = FIELDS
        .into_iter()
        .chain(invented.collect::<std::collections::BTreeSet<_>>())
        .collect();
    let fields: Vec<&str> = if brief {
        vec!["title", "author", "language", "year", "period", "genre"]
    } else {
        all
    };
    let mut table = Table::new(
        ["id", "file"]
            .iter()
            .chain(&fields)
            .chain(&["words"])
            .copied(),
    );
    for entry in entries {
        let values = fields.iter().map(|field| {
            entry
                .field(field, scheme)
                .map(|value| if brief { excerpt(&value, 28) } else { value })
                .into()
        });
        let id = if brief {
            entry.id.to_string().into()
        } else {
            Cell::Count(entry.id as u64)
        };
        table.push(
            [id, entry.name.as_str().into()]
                .into_iter()
                .chain(values)
                .chain([entry.words.into()]),
        );
    }
    table
}

/// A text's fields, each with where it came from.
pub fn fields(entry: &Entry, scheme: &Scheme) -> Table {
    let mut table = Table::new(["field", "value", "basis", "evidence"]);
    let derived = entry
        .field("period", scheme)
        .filter(|_| entry.metadata.get("period").is_none());
    let own = [
        ("id", entry.id.to_string()),
        ("file", entry.name.clone()),
        ("origin", entry.origin.clone()),
        ("format", entry.format.clone()),
        ("words", entry.words.to_string()),
    ];
    own.iter()
        .for_each(|(field, value)| table.push([field, value.as_str(), "", ""].map(Cell::from)));
    let mut fields: Vec<_> = entry.metadata.iter().collect();
    fields.sort_by_key(|(field, _)| {
        FIELDS
            .iter()
            .position(|known| known == field)
            .unwrap_or(FIELDS.len())
    });
    fields.into_iter().for_each(|(field, value)| {
        table.push([field, &value.value, value.basis.name(), &value.evidence].map(Cell::from))
    });
    derived.into_iter().for_each(|period| {
        table.push(
            [
                "period",
                &period,
                "inferred",
                &format!("its {}", scheme.date_by()),
            ]
            .map(Cell::from),
        )
    });
    table
}

/// The foreign passages of a text, with their first and last words.
pub fn passages(passages: &[Passage], body: &str) -> Table {
    let mut table = Table::new(["line", "words", "reads_as", "foreign_passage"]);
    let (mut line, mut counted_to) = (0, 0);
    for passage in passages {
        line += body
            .get(counted_to..passage.range.start)
            .unwrap_or_default()
            .matches('\n')
            .count();
        counted_to = passage.range.start;
        let words: Vec<&str> = body
            .get(passage.range.clone())
            .unwrap_or_default()
            .split_whitespace()
            .collect();
        let quoted = if words.len() > 14 {
            [&words[..9], &["…"], &words[words.len() - 4..]].concat()
        } else {
            words
        };
        table.push([
            (line + 1).into(),
            passage.words.into(),
            language::name(&passage.language).into(),
            quoted.join(" ").into(),
        ]);
    }
    table
}

/// Every finding about the `wanted` texts, a row each.
pub fn findings(audit: &Audit, scheme: &Scheme, wanted: &dyn Fn(&Entry) -> bool) -> Table {
    let mut table = Table::new([
        "finding",
        "text",
        "percent",
        "effect",
        "other",
        "other_percent",
        "detail",
    ]);
    let exclusions = audit.exclusions(vec![None; audit.entries.len()], scheme);
    let percent = |share: f64| Cell::Number(100.0 * share, 1);
    for (at, entry) in audit
        .entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| wanted(entry))
    {
        // Each pair is listed once, under the text that it takes the greater share of.
        let listed_here = |other: &usize| {
            !wanted(&audit.entries[*other])
                || (audit.share(at, *other), at) > (audit.share(*other, at), *other)
        };
        for other in audit.findings[at]
            .shared
            .iter()
            .map(|link| link.other)
            .filter(listed_here)
        {
            let [name, other_name] =
                [at, other].map(|text| Cell::from(audit.entries[text].name.as_str()));
            table.push([
                "shared text".into(),
                name,
                percent(audit.share(at, other)),
                "kept on one side".into(),
                other_name,
                percent(audit.share(other, at)),
                Cell::Empty,
            ]);
        }
        let mut about = |finding: &str, share, effect: &str, detail: String| {
            table.push([
                finding.into(),
                entry.name.as_str().into(),
                share,
                effect.into(),
                Cell::Empty,
                Cell::Empty,
                detail.into(),
            ]);
        };
        let mut languages: BTreeMap<&str, (usize, u64)> = BTreeMap::new();
        for passage in &audit.findings[at].foreign {
            let (passages, words) = languages.entry(&passage.language).or_default();
            (*passages, *words) = (*passages + 1, *words + passage.words);
        }
        for (code, (passages, words)) in languages {
            let effect = if audit.omitted(at).is_empty() {
                "passages kept"
            } else {
                "passages left out"
            };
            about(
                "foreign",
                Cell::percent(words, entry.words),
                effect,
                format!(
                    "{}: {} words in {}",
                    language::name(code),
                    thousands(words),
                    counted(passages, "passage")
                ),
            );
        }
        let spelling = audit
            .spelling(at, scheme)
            .filter(|doubt| Some(doubt) != exclusions[at].as_ref());
        for exclusion in exclusions[at].iter().chain(&spelling) {
            about(
                exclusion.reason,
                Cell::Empty,
                if exclusion.excludes {
                    "text left out"
                } else {
                    "flagged"
                },
                exclusion.detail.clone(),
            );
        }
        entry
            .warnings
            .iter()
            .for_each(|warning| about("reading", Cell::Empty, "flagged", warning.clone()));
    }
    table
}

/// Usable words by group and genre, against the `wanted` words of a full split.
#[doc(hidden)]
pub fn coverage(pool: &Pool, scheme: &Scheme, wanted: u64) -> Table {
    let mut table = Table::new([
        "group",
        "texts",
        "fiction",
        "nonfiction",
        "no_genre",
        "words",
        "percent_of_budget",
        "fiction_lacking",
        "nonfiction_lacking",
    ]);
    let mut sums = vec![(0usize, [0u64; 3]); pool.labels.len()];
    for (_, text) in &pool.texts {
        sums[text.group].0 += 1;
        sums[text.group].1[text.fiction.map_or(2, |fiction| usize::from(!fiction))] += text.words;
    }
    let mut groups: Vec<_> = pool.labels.iter().cloned().zip(sums).collect();
    // The periods that a series lacks altogether are the first thing to collect.
    for series in pool
        .labels
        .iter()
        .filter(|label| {
            label
                .period
                .as_ref()
                .is_some_and(|period| scheme.named(period).is_some())
        })
        .map(|label| &label.series)
    {
        for period in scheme.periods() {
            if !groups.iter().any(|(label, _)| {
                label.series == *series
                    && label.period.as_ref().and_then(|name| scheme.named(name)) == Some(period)
            }) {
                groups.push((
                    crate::model::corpus::Label::new(series.clone(), Some(period.name.clone())),
                    Default::default(),
                ));
            }
        }
    }
    groups.sort_by(|a, b| scheme.order(&a.0, &b.0));
    for (label, (texts, [fiction, nonfiction, unknown])) in groups {
        let words = fiction + nonfiction + unknown;
        let lacking =
            [fiction, nonfiction].map(|words| Cell::from((wanted / 2).saturating_sub(words)));
        let counts = [texts as u64, fiction, nonfiction, unknown, words].map(Cell::from);
        table.push(
            [label.name.into()]
                .into_iter()
                .chain(counts)
                .chain([Cell::percent(words, wanted)])
                .chain(lacking),
        );
    }
    table
}

/// What one part of one group holds.
#[derive(Clone, Default)]
struct Contents {
    texts: usize,
    words: u64,
    fiction: u64,
    no_genre: u64,
    /// Words by known author.
    authors: BTreeMap<usize, u64>,
}

fn contents(split: &Split, entries: &[Entry]) -> Result<BTreeMap<(usize, Part), Contents>> {
    let entries = split.entries(entries)?;
    let authors = author::identities(
        &entries
            .iter()
            .map(|entry| entry.metadata.get("author"))
            .collect::<Vec<_>>(),
    );
    let mut parts: BTreeMap<_, Contents> = BTreeMap::new();
    for ((member, entry), author) in split.members.iter().zip(entries).zip(authors) {
        let (part, genre) = (
            parts.entry((member.group, member.part)).or_default(),
            entry.metadata.get("genre"),
        );
        part.texts += 1;
        part.words += member.words;
        part.fiction += member.words * u64::from(genre == Some("fiction"));
        part.no_genre += member.words * u64::from(genre.is_none());
        author
            .into_iter()
            .for_each(|author| *part.authors.entry(author).or_default() += member.words);
    }
    Ok(parts)
}

/// The size and balance of each part of each group.
pub fn parts(split: &Split, entries: &[Entry]) -> Result<Table> {
    let mut table = Table::new([
        "group",
        "part",
        "texts",
        "words",
        "percent_of_budget",
        "percent_fiction",
        "authors",
        "percent_top_author",
        "percent_by_train_authors",
    ]);
    let contents = contents(split, entries)?;
    for (&(group, part), held) in &contents {
        let trained = contents
            .get(&(group, Part::Train))
            .filter(|_| part != Part::Train && !held.authors.is_empty());
        let on_both_sides = trained.map(|train| {
            held.authors
                .iter()
                .filter(|(author, _)| train.authors.contains_key(author))
                .map(|(_, words)| words)
                .sum()
        });
        table.push([
            split.groups[group].name.as_str().into(),
            part.name().into(),
            held.texts.into(),
            held.words.into(),
            split
                .budget
                .map(|budget| Cell::percent(held.words, budget[part as usize]))
                .into(),
            if held.no_genre * 50 > held.words {
                Cell::Empty
            } else {
                Cell::percent(held.fiction, held.words)
            },
            held.authors.len().into(),
            held.authors
                .values()
                .max()
                .map(|&words| Cell::percent(words, held.words))
                .into(),
            on_both_sides
                .map(|words| Cell::percent(words, held.words))
                .into(),
        ]);
    }
    Ok(table)
}

/// What a reader of a split's results should know: its limits, and the aims that it missed.
pub fn notes(split: &Split, entries: &[Entry]) -> Result<Vec<String>> {
    let mut remarks: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let contents = contents(split, entries)?;
    let one_genre = [true, false].into_iter().find(|&fiction| {
        contents
            .values()
            .all(|held| held.no_genre == 0 && held.fiction == if fiction { held.words } else { 0 })
    });
    for ((group, part), held) in contents {
        let mut remark = |kind, figure: String| {
            remarks.entry(kind).or_default().push(format!(
                "{} {}{figure}",
                split.groups[group].name,
                part.name()
            ))
        };
        let fiction = held.fiction as f64 / held.words.max(1) as f64;
        if held.no_genre * 50 > held.words {
            remark(
                "the balance of genres is unknown, since texts have no genre, in",
                String::new(),
            );
        } else if let Some(fiction) = one_genre {
            remark(
                if fiction {
                    "there is only fiction in"
                } else {
                    "there is only non-fiction in"
                },
                String::new(),
            );
        } else if !(0.1..=0.9).contains(&fiction) {
            remark(
                "distances mix genre with language, since a genre is lacking, in",
                format!(" ({:.0}% fiction)", 100.0 * fiction),
            );
        } else if (fiction - 0.5).abs() > TOLERANCE + 0.0005 {
            remark(
                "the texts at hand give no closer balance of genres in",
                format!(" ({:.0}% fiction)", 100.0 * fiction),
            );
        }
        if let Some(above) = split
            .budget
            .map(|budget| held.words as f64 / budget[part as usize] as f64 - 1.0)
            .filter(|above| *above > TOLERANCE + 0.0005)
        {
            remark(
                "whole texts come no closer to the budget in",
                format!(" (+{:.0}%)", 100.0 * above),
            );
        }
    }
    let everywhere =
        |places: &[String]| places.len() >= 2 * split.groups.len() && !places[0].ends_with(')');
    let remarks = remarks.into_iter().map(|(kind, places)| {
        format!(
            "{kind} {}",
            if everywhere(&places) {
                "every group".to_owned()
            } else {
                places.join(", ")
            }
        )
    });
    Ok(left_out_note(&split.left_out)
        .into_iter()
        .chain(split.notes.iter().cloned())
        .chain(remarks)
        .collect())
}

/// How many texts were left out for each reason, if any were.
pub fn left_out_note(texts: &[LeftOut]) -> Option<String> {
    let mut reasons: BTreeMap<&str, u64> = BTreeMap::new();
    texts
        .iter()
        .for_each(|text| *reasons.entry(&text.reason).or_default() += 1);
    let reasons: Vec<String> = reasons
        .iter()
        .map(|(reason, &texts)| format!("{reason}: {}", thousands(texts)))
        .collect();
    (!texts.is_empty()).then(|| {
        format!(
            "{} left out ({})",
            counted(texts.len(), "text"),
            reasons.join("; ")
        )
    })
}

/// The texts of a split.
pub fn members(split: &Split, entries: &[Entry]) -> Result<Table> {
    let fields = ["title", "author", "year", "genre", "source", "licence"];
    let mut table = Table::new(
        ["group", "part", "file"]
            .into_iter()
            .chain(fields)
            .chain(["words"]),
    );
    for (member, entry) in split.members.iter().zip(split.entries(entries)?) {
        let place = [
            split.groups[member.group].name.as_str(),
            member.part.name(),
            &entry.name,
        ]
        .map(Cell::from);
        table.push(
            place
                .into_iter()
                .chain(fields.map(|field| entry.metadata.get(field).into()))
                .chain([member.words.into()]),
        );
    }
    Ok(table)
}

/// The texts that could not be used, and why.
pub fn left_out(texts: &[LeftOut]) -> Table {
    let mut table = Table::new(["file", "words", "reason", "detail"]);
    for text in texts {
        table.push([
            text.name.as_str().into(),
            text.words.into(),
            text.reason.as_str().into(),
            text.detail.as_str().into(),
        ]);
    }
    table
}
