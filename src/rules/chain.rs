//! Rule sets applied one after another: to a string, a stream or a corpus.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use super::RuleSet;
use super::program::{Program, Uncovered};
use crate::model::corpus::{Corpus, Group, Text};
use crate::model::metadata::language;
use crate::model::text::{pieces, sha256, thousands};
use crate::{Progress, Result};

/// A chain of rule sets, as in `--rules a,b`.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    sets: Vec<RuleSet>,
}

impl Rules {
    /// Loads built-in names or paths from `base`, separated by commas.
    pub fn load(names: &str, base: &Path) -> Result<Self> {
        let sets = names
            .split(',')
            .map(|name| RuleSet::load(name.trim(), base));
        Ok(Self {
            sets: sets.collect::<Result<_>>()?,
        })
    }

    /// The sets, in order.
    pub fn sets(&self) -> &[RuleSet] {
        &self.sets
    }

    /// A hash of every file in the chain.
    pub fn fingerprint(&self) -> String {
        sha256(
            self.sets
                .iter()
                .map(|set| sha256(set.sources.concat()))
                .collect::<String>(),
        )
    }

    /// The rules as they apply to one language. With none, sections are passed over.
    pub fn normaliser(&self, language: Option<&str>) -> Normaliser<'_> {
        let language = language.map(language::code);
        Normaliser {
            programs: self
                .sets
                .iter()
                .map(|set| Program::new(set, language.as_deref()))
                .collect(),
        }
    }

    /// The language that the rule files' cue words find in these texts.
    pub fn guess_language(&self, texts: &[&str]) -> Option<&str> {
        self.sets.iter().find_map(|set| set.guess_language(texts))
    }

    /// What the user should know about the section that was chosen, if anything.
    pub fn section_note(&self, language: Option<&str>, guessed: bool) -> Option<String> {
        let sections: BTreeSet<&str> = self.sets.iter().flat_map(RuleSet::languages).collect();
        let listed = Vec::from_iter(sections.iter().copied()).join(", ");
        match language.map(language::code) {
            _ if sections.is_empty() => None,
            None => Some(format!(
                "the language is not known, so only the general rules apply; --language chooses a section ({listed})"
            )),
            Some(code) if guessed => Some(format!(
                "the text reads as {}, so the rules' [{code}] section applies; --language overrules",
                language::name(&code)
            )),
            Some(code)
                if sections.contains(code.as_str())
                    || sections.contains(language::modern(&code)) =>
            {
                None
            }
            Some(code) => Some(format!(
                "the rules have no section for `{code}` (only {listed}), so only the general rules apply"
            )),
        }
    }

    /// A copy of `corpus` in the rules' spelling. Each text takes the section of its own
    /// language, or else of the language that its group reads as.
    pub fn apply_to(&self, corpus: &Corpus, progress: &dyn Progress) -> Result<Corpus> {
        progress.begin(
            "Applying rules",
            corpus.texts().map(|text| text.body.len() as u64).sum(),
        );
        let guess = |group: &Group| {
            let unlabelled = group
                .parts
                .iter()
                .flatten()
                .filter(|text| text.metadata.get("language").is_none());
            self.guess_language(
                &unlabelled
                    .map(|text| text.body.as_str())
                    .collect::<Vec<_>>(),
            )
        };
        let guesses: Vec<Option<&str>> = corpus.groups.iter().map(guess).collect();
        let (mut normalisers, mut notes) = (BTreeMap::new(), BTreeSet::new());
        for (group, &guess) in corpus.groups.iter().zip(&guesses) {
            for stated in group
                .parts
                .iter()
                .flatten()
                .map(|text| text.metadata.get("language"))
                .collect::<BTreeSet<_>>()
            {
                normalisers
                    .entry(stated.or(guess))
                    .or_insert_with(|| self.normaliser(stated.or(guess)));
                notes.extend(self.section_note(stated.or(guess), stated.is_none()));
            }
        }
        let mut uncovered = Uncovered::new();
        let mut groups = Vec::new();
        for (group, guess) in corpus.groups.iter().zip(guesses) {
            let mut parts = crate::model::corpus::ByPart::<Vec<Text>>::default();
            let apply = |text: &Text| {
                let mut missed = Uncovered::new();
                let body = normalisers[&text.metadata.get("language").or(guess)]
                    .apply(&text.body, &mut missed)?;
                progress.advance(text.body.len() as u64);
                Ok((
                    Text {
                        name: text.name.clone(),
                        body,
                        metadata: text.metadata.clone(),
                    },
                    missed,
                ))
            };
            for (part, texts) in parts.iter_mut().zip(group.parts.iter()) {
                for (text, missed) in texts.par_iter().map(apply).collect::<Result<Vec<_>>>()? {
                    part.push(text);
                    add(&mut uncovered, missed);
                }
            }
            groups.push(Group {
                label: group.label.clone(),
                parts,
            });
        }
        notes
            .into_iter()
            .chain(Self::uncovered_note(&uncovered))
            .for_each(|note| progress.note(&note));
        Ok(Corpus { groups })
    }

    /// Names the letters that no rule covered, commonest first.
    pub fn uncovered_note(uncovered: &Uncovered) -> Option<String> {
        let mut letters: Vec<_> = uncovered.iter().collect();
        letters.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let named: Vec<String> = letters
            .iter()
            .take(40)
            .map(|(c, count)| format!("{c} U+{:04X} ×{}", **c as u32, thousands(**count)))
            .collect();
        let more = if letters.len() > named.len() {
            format!(", and {} rarer ones", letters.len() - named.len())
        } else {
            String::new()
        };
        let total = crate::model::text::counted(uncovered.values().sum::<u64>() as usize, "letter");
        (!letters.is_empty()).then(|| {
            format!(
                "left out {total} that no rule covers: {}{more}",
                named.join(", ")
            )
        })
    }
}

fn add(total: &mut Uncovered, more: Uncovered) {
    more.into_iter()
        .for_each(|(c, count)| *total.entry(c).or_default() += count);
}

/// A step that changed a word.
#[derive(Clone, Debug)]
pub struct Change {
    /// The file and line of the step.
    pub place: String,
    /// The step as it is written.
    pub rule: String,
    /// The word afterwards.
    pub result: String,
}

/// A chain of rule sets made ready for one language.
pub struct Normaliser<'a> {
    programs: Vec<Program<'a>>,
}

impl<'a> Normaliser<'a> {
    /// `text` in the rules' spelling. Letters that no rule covers are counted in `uncovered`.
    pub fn apply(&self, text: &str, uncovered: &mut Uncovered) -> Result<String> {
        let mut joined = String::new();
        for piece in self.pieces(text, &mut true, uncovered)? {
            if joined.is_empty() {
                joined = piece
            } else {
                joined.push_str(&piece)
            }
        }
        Ok(joined)
    }

    /// For text that arrives a piece at a time.
    pub fn stream(self) -> Stream<'a> {
        Stream {
            normaliser: self,
            held: String::new(),
            at_line_start: true,
            uncovered: Uncovered::new(),
        }
    }

    /// The steps that change `word`, in order, and what it ends as.
    pub fn trace(&self, word: &str) -> Result<(Vec<Change>, String)> {
        let (mut changes, mut word) = (Vec::new(), word.to_owned());
        for program in &self.programs {
            word = program.trace(&word, &mut |step, result| {
                let (place, rule) = step
                    .map_or(("", "letters outside the alphabet are left out"), |step| {
                        (&step.place, &step.written)
                    });
                changes.push(Change {
                    place: place.to_owned(),
                    rule: rule.to_owned(),
                    result: result.iter().collect(),
                });
            })?;
        }
        Ok((changes, word))
    }

    /// Cuts `text` between words and gives the pieces to all cores.
    fn pieces(
        &self,
        text: &str,
        at_line_start: &mut bool,
        uncovered: &mut Uncovered,
    ) -> Result<Vec<String>> {
        let apply = |piece: &str| {
            let mut missed = Uncovered::new();
            let mut programs = self.programs.iter();
            let first = programs.next().map_or_else(
                || Ok(piece.to_owned()),
                |program| program.apply(piece, &mut missed),
            )?;
            Ok((
                programs.try_fold(first, |piece, program| program.apply(&piece, &mut missed))?,
                missed,
            ))
        };
        let drops = self.programs.iter().any(Program::drops_punctuation);
        let mut done = Vec::new();
        for (piece, missed) in pieces(text, 128 << 10)
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(apply)
            .collect::<Result<Vec<_>>>()?
        {
            add(uncovered, missed);
            if !piece.is_empty() {
                // Where punctuation is dropped, so was the space at the cut.
                if drops && !*at_line_start && !piece.starts_with(['\n', '\r']) {
                    done.push(" ".to_owned());
                }
                *at_line_start = piece.ends_with(['\n', '\r']);
                done.push(piece);
            }
        }
        Ok(done)
    }
}

/// Applies rules to text of any length in bounded memory.
pub struct Stream<'a> {
    normaliser: Normaliser<'a>,
    /// The last word so far, which the next piece may continue.
    held: String,
    at_line_start: bool,
    uncovered: Uncovered,
}

impl Stream<'_> {
    /// Takes more text, and returns the output that is certain by now.
    pub fn push(&mut self, text: &str) -> Result<Vec<String>> {
        let unspaced = || {
            text.rfind(['。', '，', '.', ','])
                .or((self.held.len() > 64 << 20).then_some(text.len()))
        };
        let Some(cut) = text
            .rfind(|c: char| c.is_ascii_whitespace())
            .or_else(unspaced)
        else {
            self.held.push_str(text);
            return Ok(Vec::new());
        };
        self.held.push_str(&text[..cut]);
        let done = self
            .normaliser
            .pieces(&self.held, &mut self.at_line_start, &mut self.uncovered);
        self.held.replace_range(.., &text[cut..]);
        done
    }

    /// The rest of the output, and the letters that no rule covered.
    pub fn finish(mut self) -> Result<(Vec<String>, Uncovered)> {
        Ok((
            self.normaliser
                .pieces(&self.held, &mut self.at_line_start, &mut self.uncovered)?,
            self.uncovered,
        ))
    }
}
