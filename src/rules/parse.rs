//! Reads rule files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::rule::{Rule, Set, Side, Words};
use super::{Action, Example, RuleSet, Step};
use crate::model::metadata::language;
use crate::model::text::{did_you_mean, is_letter, nfc};
use crate::resource::{self, Kind, Resource};
use crate::{Error, Result, pattern};

const KEYS: [&str; 13] = [
    "title",
    "cite",
    "include",
    "alphabet",
    "words",
    "joiners",
    "punctuation",
    "class",
    "except",
    "keep",
    "cues",
    "example",
    "step",
];

/// Limits that keep a rule file from making the engine slow, far above any real need.
const MAX_STEPS: usize = 10_000;
const MAX_INCLUSIONS: usize = 200;
const LONGEST_PATTERN: usize = 100;

pub(super) fn parse(file: &Resource) -> Result<RuleSet> {
    let set = RuleSet {
        name: file.name.clone(),
        ..RuleSet::default()
    };
    let classes = Set::BUILT_IN
        .into_iter()
        .map(|(name, set)| (name.to_owned(), set))
        .collect();
    let mut parser = Parser {
        set,
        classes,
        open: Vec::new(),
        inclusions: 0,
    };
    parser.file(file, &[])?;
    Ok(parser.set)
}

struct Parser {
    set: RuleSet,
    classes: BTreeMap<String, Set>,
    /// The files being read, outermost first.
    open: Vec<(PathBuf, String)>,
    inclusions: usize,
}

/// A fault on the line in hand.
type Parsed<T> = std::result::Result<T, String>;

impl Parser {
    fn file(&mut self, file: &Resource, enclosing: &[String]) -> Result<()> {
        self.open.push((identity(file), file.name.clone()));
        self.set.sources.push(file.text.clone());
        let mut languages = enclosing.to_vec();
        for (number, line) in (1..).zip(nfc(&file.text).replace("\r\n", "\n").split(['\n', '\r'])) {
            let (line, place) = (line.trim(), format!("{}, line {number}", file.name));
            let fault = |problem: String| Error::input(&place, problem);
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let step = |action| Step {
                action,
                languages: languages.clone(),
                place: place.clone(),
                written: line.to_owned(),
            };
            if let Some(found) = pattern!(r"^([\p{L} _-]+?)\s*:\s*(.*)$").captures(line) {
                match (found[1].to_lowercase().as_str(), &found[2]) {
                    ("include", name) => self.include(name, file, &languages, &place)?,
                    ("example", example) => {
                        let (input, output) = example.split_once("=>").ok_or_else(|| {
                            fault("write an example as `example: input => output`".into())
                        })?;
                        let [input, output] = [input, output].map(|side| side.trim().to_owned());
                        // An included file's examples hold for that file alone.
                        if self.open.len() == 1 {
                            self.set.examples.push(Example {
                                input,
                                output,
                                languages: languages.clone(),
                                place,
                            });
                        }
                    }
                    (key, value) => {
                        let action = self.setting(key, value, &languages).map_err(fault)?;
                        self.set.steps.extend(action.map(step));
                    }
                }
            } else if let Some(found) = pattern!(r"^\[([^\]]*)\]$").captures(line) {
                let named = found[1]
                    .split([' ', ','])
                    .filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("all"));
                languages = named.map(language::code).collect();
                if languages.is_empty() {
                    languages = enclosing.to_vec();
                } else if !enclosing.is_empty() {
                    return Err(fault(
                        "a file with sections cannot be included inside a section; include it under [all]".into(),
                    ));
                }
            } else {
                let rule = self.rule(line).map_err(fault)?;
                self.set.steps.push(step(Action::Rewrite(rule)));
            }
            if self.set.steps.len() > MAX_STEPS {
                return Err(Error::input(
                    &file.name,
                    format!(
                        "more rules than the limit of {MAX_STEPS}; one rule can list many inputs"
                    ),
                ));
            }
        }
        self.open.pop();
        Ok(())
    }

    fn include(
        &mut self,
        name: &str,
        within: &Resource,
        languages: &[String],
        place: &str,
    ) -> Result<()> {
        let base = within.folder.as_deref().unwrap_or(Path::new(""));
        let file =
            resource::load(Kind::Rules, name, base).map_err(|error| Error::input(place, error))?;
        if let Some(first) = self
            .open
            .iter()
            .position(|(open, _)| *open == identity(&file))
        {
            let cycle: Vec<&str> = self.open[first..]
                .iter()
                .map(|(_, name)| name.as_str())
                .chain([file.name.as_str()])
                .collect();
            return Err(Error::input(
                place,
                format!(
                    "the files include each other: {}; remove one inclusion",
                    cycle.join(" → ")
                ),
            ));
        }
        self.inclusions += 1;
        if self.inclusions > MAX_INCLUSIONS {
            return Err(Error::input(
                place,
                format!("more inclusions than the limit of {MAX_INCLUSIONS}"),
            ));
        }
        self.file(&file, languages)
    }

    /// Reads a `key: value` line, some of which are steps.
    fn setting(&mut self, key: &str, value: &str, languages: &[String]) -> Parsed<Option<Action>> {
        let items = || {
            value
                .split([' ', '\t', ','])
                .filter(|item| !item.is_empty())
        };
        let for_all = ["alphabet", "words", "joiners", "punctuation"].contains(&key);
        if for_all && !languages.is_empty() {
            return Err(format!(
                "`{key}` holds for every language; move it above the sections"
            ));
        }
        match key {
            "title" if self.open.len() == 1 => self.set.title = value.to_owned(),
            "title" => {}
            "cite" => self.set.citations.push(value.to_owned()),
            "alphabet" => {
                let alphabet = self.set.alphabet.get_or_insert_default();
                alphabet.extend(characters(&value.replace([' ', '\t', ','], ""))?);
                alphabet.sort_unstable();
            }
            "words" | "joiners" => {
                let signs = characters(&value.replace([' ', '\t'], ""))?;
                if let Some(sign) = signs
                    .iter()
                    .find(|&&c| is_letter(c) || c.is_whitespace() || c.is_control())
                {
                    return Err(format!(
                        "`{key}` lists signs, but {sign:?} is a letter or a space"
                    ));
                }
                if key == "words" {
                    &mut self.set.words
                } else {
                    &mut self.set.joiners
                }
                .extend(signs);
            }
            "punctuation" => {
                let choice = ["keep", "drop"]
                    .iter()
                    .position(|choice| value.eq_ignore_ascii_case(choice));
                self.set.drops_punctuation =
                    choice.ok_or("write `punctuation: keep` or `punctuation: drop`")? == 1;
            }
            "class" => self.class(value)?,
            "cues" if languages.is_empty() => {
                return Err(
                    "`cues` belongs in the section of the language that the words point to".into(),
                );
            }
            "cues" => self
                .set
                .cues
                .extend(items().map(|word| (word.to_lowercase(), languages[0].clone()))),
            "except" => match self.set.steps.last_mut().map(|step| &mut step.action) {
                Some(Action::Rewrite(rule)) => items().for_each(|word| rule.exceptions.add(word)),
                _ => return Err("`except` must follow the rule that it restricts".into()),
            },
            "keep" => {
                let mut words = Words::default();
                items().for_each(|word| words.add(word));
                return Ok(Some(Action::Keep(words)));
            }
            "step" => {
                return match value.to_lowercase().as_str() {
                    "lowercase" => Ok(Some(Action::Lowercase)),
                    "unaccent" => Ok(Some(Action::Unaccent)),
                    _ => Err(format!(
                        "unknown step `{value}`; the steps are lowercase and unaccent"
                    )),
                };
            }
            _ => {
                return Err(format!(
                    "unknown key `{key}`{} (the keys are {})",
                    did_you_mean(key, KEYS),
                    KEYS.join(", ")
                ));
            }
        }
        Ok(None)
    }

    fn class(&mut self, definition: &str) -> Parsed<()> {
        let found = pattern!(r"^<([\w-]+)>\s*=\s*(.+)$")
            .captures(definition)
            .ok_or("write a class as `class: <vowel> = a e i o u`")?;
        let mut members = Vec::new();
        for member in found[2]
            .split([' ', '\t', ','])
            .filter(|member| !member.is_empty())
        {
            match &self.pattern(member)?[..] {
                [Set::One(c)] => members.push(*c),
                [Set::Listed(listed)] => members.extend(listed.iter()),
                _ => {
                    return Err(format!(
                        "`{member}` is not one letter or a class of listed letters; put spaces between the members"
                    ));
                }
            }
        }
        self.classes.insert(found[1].to_owned(), listed(members));
        Ok(())
    }

    fn rule(&self, line: &str) -> Parsed<Rule> {
        let line = line.replace('→', "->");
        let (inputs, rest) = line.split_once("->").ok_or(
            "this is neither a rule (`ph -> f`), a setting (`key: value`) nor a section (`[pt]`)",
        )?;
        let (outputs, contexts) = rest.split_once('/').unwrap_or((rest, "_"));
        let inputs: Vec<Vec<Set>> = inputs
            .split_whitespace()
            .map(|input| self.pattern(input))
            .collect::<Parsed<_>>()?;
        let output = |written: &str| match written {
            "∅" | "0" => Ok(Vec::new()),
            _ if written.contains(['#', '<', '>', '[', '_', ',']) => Err(format!(
                "the output `{written}` must be letters, or ∅ for none; a context follows a `/`, and a comment takes a line of its own"
            )),
            _ => characters(written).and_then(within_limit),
        };
        let outputs: Vec<Vec<char>> = outputs
            .split_whitespace()
            .map(output)
            .collect::<Parsed<_>>()?;
        if inputs.is_empty() || inputs.iter().any(Vec::is_empty) || outputs.is_empty() {
            return Err("a rule needs letters before the arrow, and letters or ∅ after it".into());
        }
        if outputs.len() != 1 && outputs.len() != inputs.len() {
            return Err(format!(
                "{} inputs but {} outputs; give one output for all, or one for each",
                inputs.len(),
                outputs.len()
            ));
        }
        let context = |written: &str| {
            let written: String = written.split_whitespace().collect();
            // A class's name may hold an underscore too.
            let places = pattern!("<[^>]*>|_+")
                .find_iter(&written)
                .filter(|found| found.as_str().starts_with('_'));
            let [place] = places.collect::<Vec<_>>()[..] else {
                return Err("a context needs one `_`, where the input stands".to_owned());
            };
            let (left, right) = (&written[..place.start()], &written[place.end()..]);
            let side = |side, unedged: Option<&str>| {
                Ok::<_, String>(Side {
                    pattern: self.pattern(unedged.unwrap_or(side))?,
                    at_edge: unedged.is_some(),
                })
            };
            Ok([
                side(left, left.strip_prefix('#'))?,
                side(right, right.strip_suffix('#'))?,
            ])
        };
        let contexts = contexts.split('|').map(context).collect::<Parsed<_>>()?;
        Ok(Rule::new(
            inputs
                .into_iter()
                .zip(outputs.into_iter().cycle())
                .collect(),
            contexts,
        ))
    }

    fn pattern(&self, written: &str) -> Parsed<Vec<Set>> {
        let mut pattern = Vec::new();
        for found in
            pattern!(r"<(\^?)([^<>]*)>|\[(\^?)([^\[\]<>]+)\]|[^<\[]+|.").captures_iter(written)
        {
            let set = if let Some(name) = found.get(2).map(|name| name.as_str()) {
                let known = self.classes.keys().map(String::as_str);
                let unknown = || {
                    format!(
                        "unknown class <{name}>{} (define it above its first use)",
                        did_you_mean(name, known)
                    )
                };
                self.classes.get(name).cloned().ok_or_else(unknown)?
            } else if let Some(members) = found.get(4) {
                if pattern!(r"\w-\w").is_match(members.as_str()) {
                    return Err(format!(
                        "`{}` looks like a range; list each letter",
                        &found[0]
                    ));
                }
                listed(characters(members.as_str())?)
            } else {
                for c in characters(&found[0])? {
                    if !(is_letter(c)
                        || self.set.words.contains(&c)
                        || self.set.joiners.contains(&c))
                    {
                        return Err(match c {
                            '#' => "`#` marks the edge of a word only at the outer end of a context, as in `/ # _`; a comment takes a line of its own".into(),
                            '<' | '>' | '[' | ']' => format!("a bracket is not closed in `{written}`"),
                            _ => format!("`{c}` is never part of a word, so the rule could not apply; list it above under `words:` or `joiners:`"),
                        });
                    }
                    pattern.push(Set::One(c));
                }
                continue;
            };
            let negated = found
                .get(1)
                .or(found.get(3))
                .is_some_and(|caret| !caret.is_empty());
            pattern.push(if negated {
                Set::Not(Box::new(set))
            } else {
                set
            });
        }
        within_limit(pattern)
    }
}

fn within_limit<T>(pattern: Vec<T>) -> Parsed<Vec<T>> {
    if pattern.len() > LONGEST_PATTERN {
        Err(format!(
            "a pattern is longer than the limit of {LONGEST_PATTERN} letters"
        ))
    } else {
        Ok(pattern)
    }
}

fn listed(mut members: Vec<char>) -> Set {
    members.sort_unstable();
    members.dedup();
    Set::Listed(members.into())
}

/// Characters as they are written: themselves, `U+0303`, or a mark on a dotted circle.
fn characters(written: &str) -> Parsed<Vec<char>> {
    let character = |found: regex::Match| match found.as_str().strip_prefix("U+") {
        Some(code) => u32::from_str_radix(code, 16)
            .ok()
            .and_then(char::from_u32)
            .ok_or(format!("U+{code} is not a character")),
        None => Ok(found.as_str().chars().next().unwrap_or_default()),
    };
    pattern!(r"U\+[0-9A-F]{4,6}|[^◌]")
        .find_iter(written)
        .map(character)
        .collect()
}

fn identity(file: &Resource) -> PathBuf {
    file.folder
        .as_ref()
        .and_then(|_| Path::new(&file.name).canonicalize().ok())
        .unwrap_or_else(|| file.name.clone().into())
}
