//! Reads rule files: their lines, sections, keys and inclusions.

mod notation;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::notation::{Notation, characters};
use super::rule::{Class, Words};
use super::set::{Action, Example, RuleSet, Step};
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

/// The keys that may not stand in a section.
const KEYS_FOR_ALL_LANGUAGES: [&str; 4] = ["alphabet", "words", "joiners", "punctuation"];

/// What may stand between the items of a list.
const SEPARATORS: [char; 3] = [' ', '\t', ','];

// Limits that keep a rule file from making the engine slow, far above any real need.
const MAX_STEPS: usize = 10_000;
const MAX_INCLUSIONS: usize = 200;

/// The error is a problem with the line in hand, whose place the caller adds.
type Parsed<T> = Result<T, String>;

pub(super) fn parse(file: &Resource) -> Result<RuleSet> {
    let classes = Class::BUILT_IN.map(|(name, class)| (name.to_owned(), class));
    let mut parser = Parser {
        set: RuleSet {
            name: file.name.clone(),
            ..RuleSet::default()
        },
        classes: BTreeMap::from(classes),
        open_files: Vec::new(),
        inclusions: 0,
    };
    parser.read_file(file, &[])?;
    Ok(parser.set)
}

struct Parser {
    set: RuleSet,
    classes: BTreeMap<String, Class>,
    /// The files being read, outermost first.
    open_files: Vec<OpenFile>,
    inclusions: usize,
}

struct OpenFile {
    name: String,
    /// What is the same however the file is named.
    identity: PathBuf,
}

struct Line<'a> {
    text: &'a str,
    /// Its file and number.
    place: String,
    /// The languages of the section that it stands in.
    languages: &'a [String],
}

impl Line<'_> {
    fn fault(&self, problem: String) -> Error {
        Error::input(&self.place, problem)
    }
}

impl Parser {
    /// `enclosing` holds the languages of the section in which the file is included.
    fn read_file(&mut self, file: &Resource, enclosing: &[String]) -> Result<()> {
        self.open_files.push(OpenFile {
            name: file.name.clone(),
            identity: identity(file),
        });
        self.set.sources.push(file.text.clone());
        let mut languages = enclosing.to_vec();
        let lines = nfc(&file.text).replace("\r\n", "\n");
        for (number, text) in (1..).zip(lines.split(['\n', '\r']).map(str::trim)) {
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            let line = Line {
                text,
                place: format!("{}, line {number}", file.name),
                languages: &languages,
            };
            if let Some(parts) = pattern!(r"^([\p{L} _-]+?)\s*:\s*(.*)$").captures(text) {
                match parts[1].to_lowercase().as_str() {
                    "include" => self.include(&parts[2], file, &line)?,
                    key => self
                        .read_key(key, &parts[2], &line)
                        .map_err(|problem| line.fault(problem))?,
                }
            } else if let Some(parts) = pattern!(r"^\[([^\]]*)\]$").captures(text) {
                languages = section(&parts[1], enclosing).map_err(|problem| line.fault(problem))?;
            } else {
                let rule = self
                    .notation()
                    .rule(text)
                    .map_err(|problem| line.fault(problem))?;
                self.add_step(Action::Rewrite(rule), &line);
            }
            if self.set.steps.len() > MAX_STEPS {
                let problem = format!(
                    "more rules than the limit of {MAX_STEPS}; one rule can list many inputs"
                );
                return Err(Error::input(&file.name, problem));
            }
        }
        self.open_files.pop();
        Ok(())
    }

    fn include(&mut self, name: &str, within: &Resource, line: &Line) -> Result<()> {
        // A built-in file has no folder, and includes only built-in files.
        let base = within.folder.as_deref().unwrap_or(Path::new(""));
        let file = resource::load(Kind::Rules, name, base)
            .map_err(|error| line.fault(error.to_string()))?;
        let identity = identity(&file);
        if let Some(first) = self
            .open_files
            .iter()
            .position(|open| open.identity == identity)
        {
            let mut cycle: Vec<&str> = self.open_files[first..]
                .iter()
                .map(|open| &*open.name)
                .collect();
            cycle.push(&file.name);
            return Err(line.fault(format!(
                "the files include each other: {}; remove one inclusion",
                cycle.join(" → ")
            )));
        }
        self.inclusions += 1;
        if self.inclusions > MAX_INCLUSIONS {
            let problem = format!("more inclusions than the limit of {MAX_INCLUSIONS}");
            return Err(line.fault(problem));
        }
        self.read_file(&file, line.languages)
    }

    /// Reads a `key: value` line.
    fn read_key(&mut self, key: &str, value: &str, line: &Line) -> Parsed<()> {
        if KEYS_FOR_ALL_LANGUAGES.contains(&key) && !line.languages.is_empty() {
            return Err(format!(
                "`{key}` holds for every language; move it above the sections"
            ));
        }
        match key {
            "title" if self.is_in_included_file() => {}
            "title" => self.set.title = value.to_owned(),
            "cite" => self.set.citations.push(value.to_owned()),
            "alphabet" => {
                let alphabet = self.set.alphabet.get_or_insert_default();
                alphabet.extend(characters(&value.replace(SEPARATORS, ""))?);
                alphabet.sort_unstable();
            }
            "words" => self.set.word_signs.extend(signs(key, value)?),
            "joiners" => self.set.joiners.extend(signs(key, value)?),
            "punctuation" => self.set.drops_punctuation = drops_punctuation(value)?,
            "class" => self.add_class(value)?,
            "cues" => self.add_cues(value, line)?,
            "except" => self.add_exceptions(value)?,
            "example" => self.add_example(value, line)?,
            "keep" => {
                let mut words = Words::default();
                for word in items(value) {
                    words.add(word);
                }
                self.add_step(Action::Keep(words), line);
            }
            "step" => self.add_step(named_step(value)?, line),
            _ => {
                let suggestion = did_you_mean(key, KEYS);
                let keys = KEYS.join(", ");
                return Err(format!(
                    "unknown key `{key}`{suggestion} (the keys are {keys})"
                ));
            }
        }
        Ok(())
    }

    fn is_in_included_file(&self) -> bool {
        self.open_files.len() > 1
    }

    fn notation(&self) -> Notation<'_> {
        Notation {
            set: &self.set,
            classes: &self.classes,
        }
    }

    fn add_step(&mut self, action: Action, line: &Line) {
        self.set.steps.push(Step {
            action,
            languages: line.languages.to_vec(),
            place: line.place.clone(),
            written: line.text.to_owned(),
        });
    }

    fn add_class(&mut self, definition: &str) -> Parsed<()> {
        let Some(parts) = pattern!(r"^<([\w-]+)>\s*=\s*(.+)$").captures(definition) else {
            return Err("write a class as `class: <vowel> = a e i o u`".into());
        };
        let class = self.notation().class(items(&parts[2]))?;
        self.classes.insert(parts[1].to_owned(), class);
        Ok(())
    }

    fn add_cues(&mut self, words: &str, line: &Line) -> Parsed<()> {
        let Some(language) = line.languages.first() else {
            return Err(
                "`cues` belongs in the section of the language that the words point to".into(),
            );
        };
        for word in items(words) {
            self.set.cues.insert(word.to_lowercase(), language.clone());
        }
        Ok(())
    }

    fn add_exceptions(&mut self, words: &str) -> Parsed<()> {
        let last_action = self.set.steps.last_mut().map(|step| &mut step.action);
        let Some(Action::Rewrite(rule)) = last_action else {
            return Err("`except` must follow the rule that it restricts".into());
        };
        for word in items(words) {
            rule.exceptions.add(word);
        }
        Ok(())
    }

    fn add_example(&mut self, example: &str, line: &Line) -> Parsed<()> {
        let Some((input, expected)) = example.split_once("=>") else {
            return Err("write an example as `example: input => output`".into());
        };
        // An included file's examples hold for that file alone.
        if self.is_in_included_file() {
            return Ok(());
        }
        let languages = match line.languages {
            [] => vec![None],
            languages => languages.iter().cloned().map(Some).collect(),
        };
        for language in languages {
            self.set.examples.push(Example {
                input: input.trim().to_owned(),
                expected: expected.trim().to_owned(),
                language,
                place: line.place.clone(),
            });
        }
        Ok(())
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(SEPARATORS).filter(|item| !item.is_empty())
}

/// The languages that apply after a heading such as `[pt gl]` or `[all]`.
fn section(heading: &str, enclosing: &[String]) -> Parsed<Vec<String>> {
    let languages: Vec<String> = heading
        .split([' ', ','])
        .filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("all"))
        .map(language::code)
        .collect();
    if languages.is_empty() {
        return Ok(enclosing.to_vec());
    }
    if !enclosing.is_empty() {
        return Err("a file with sections cannot be included inside a section; \
                    include it under [all]"
            .into());
    }
    Ok(languages)
}

/// A comma is itself a sign here, and so does not separate them.
fn signs(key: &str, value: &str) -> Parsed<Vec<char>> {
    let signs = characters(&value.replace([' ', '\t'], ""))?;
    for &sign in &signs {
        if is_letter(sign) || sign.is_whitespace() || sign.is_control() {
            return Err(format!(
                "`{key}` lists signs, but {sign:?} is a letter or a space"
            ));
        }
    }
    Ok(signs)
}

fn drops_punctuation(value: &str) -> Parsed<bool> {
    match value.to_ascii_lowercase().as_str() {
        "keep" => Ok(false),
        "drop" => Ok(true),
        _ => Err("write `punctuation: keep` or `punctuation: drop`".into()),
    }
}

fn named_step(name: &str) -> Parsed<Action> {
    match name.to_lowercase().as_str() {
        "lowercase" => Ok(Action::Lowercase),
        "unaccent" => Ok(Action::Unaccent),
        _ => Err(format!(
            "unknown step `{name}`; the steps are lowercase and unaccent"
        )),
    }
}

/// A built-in file, or a pipe, has no lasting path and is known by its name.
fn identity(file: &Resource) -> PathBuf {
    if file.folder.is_some()
        && let Ok(path) = Path::new(&file.name).canonicalize()
    {
        return path;
    }
    PathBuf::from(&file.name)
}
