//! The notation of one rule: `INPUTS -> OUTPUTS / LEFT _ RIGHT`.

use std::collections::BTreeMap;

use super::Parsed;
use crate::model::text::{did_you_mean, is_letter};
use crate::pattern;
use crate::rules::RuleSet;
use crate::rules::rule::{Class, Context, Rewrite, Rule, Side};

/// Keeps a rule from making the engine slow. It is far above any real need.
const MAX_PATTERN_LETTERS: usize = 100;

/// The signs and classes that a file has declared so far.
pub(super) struct Notation<'a> {
    pub set: &'a RuleSet,
    pub classes: &'a BTreeMap<String, Class>,
}

impl Notation<'_> {
    pub fn rule(&self, line: &str) -> Parsed<Rule> {
        let line = line.replace('→', "->");
        let Some((inputs, rest)) = line.split_once("->") else {
            return Err(
                "this is neither a rule (`ph -> f`), a setting (`key: value`) \
                        nor a section (`[pt]`)"
                    .into(),
            );
        };
        // A rule without a context applies everywhere.
        let (outputs, contexts) = rest.split_once('/').unwrap_or((rest, "_"));
        let rewrites = self.rewrites(inputs, outputs)?;
        let contexts = contexts.split('|').map(|context| self.context(context));
        Ok(Rule::new(rewrites, contexts.collect::<Parsed<_>>()?))
    }

    /// The class of these letters, and of the members of these earlier classes.
    pub fn class<'a>(&self, members: impl Iterator<Item = &'a str>) -> Parsed<Class> {
        let mut letters = Vec::new();
        for member in members {
            match &self.pattern(member)?[..] {
                [Class::One(letter)] => letters.push(*letter),
                [Class::Listed(listed)] => letters.extend(listed.iter()),
                _ => {
                    return Err(format!(
                        "`{member}` is not one letter or a class of listed letters; \
                         put spaces between the members"
                    ));
                }
            }
        }
        Ok(listed(letters))
    }

    fn rewrites(&self, inputs: &str, outputs: &str) -> Parsed<Vec<Rewrite>> {
        let inputs = inputs.split_whitespace().map(|input| self.pattern(input));
        let inputs = inputs.collect::<Parsed<Vec<_>>>()?;
        let outputs = outputs.split_whitespace().map(output);
        let outputs = outputs.collect::<Parsed<Vec<_>>>()?;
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
        let pairs = inputs.into_iter().zip(outputs.into_iter().cycle());
        Ok(pairs
            .map(|(input, output)| Rewrite { input, output })
            .collect())
    }

    fn context(&self, written: &str) -> Parsed<Context> {
        let written: String = written.split_whitespace().collect();
        // A class's name may hold an underscore too.
        let gaps: Vec<_> = pattern!("<[^>]*>|_+")
            .find_iter(&written)
            .filter(|found| found.as_str().starts_with('_'))
            .collect();
        let [gap] = gaps[..] else {
            return Err("a context needs one `_`, where the input stands".into());
        };
        let left = &written[..gap.start()];
        let right = &written[gap.end()..];
        Ok(Context {
            left: Side {
                pattern: self.pattern(left.strip_prefix('#').unwrap_or(left))?,
                at_edge: left.starts_with('#'),
            },
            right: Side {
                pattern: self.pattern(right.strip_suffix('#').unwrap_or(right))?,
                at_edge: right.ends_with('#'),
            },
        })
    }

    /// Reads a run of `<class>`, `[members]` and plain letters. `^` negates the first two.
    fn pattern(&self, written: &str) -> Parsed<Vec<Class>> {
        let element = pattern!(r"<\^?(?<name>[^<>]*)>|\[\^?(?<members>[^\[\]<>]+)\]|[^<\[]+|.");
        let mut pattern = Vec::new();
        for found in element.captures_iter(written) {
            let (inside, class) = if let Some(name) = found.name("name") {
                (name, self.named_class(name.as_str())?)
            } else if let Some(members) = found.name("members") {
                if pattern!(r"\w-\w").is_match(members.as_str()) {
                    return Err(format!(
                        "`{}` looks like a range; list each letter",
                        &found[0]
                    ));
                }
                (members, listed(characters(members.as_str())?))
            } else {
                for c in characters(&found[0])? {
                    self.check_is_in_words(c, written)?;
                    pattern.push(Class::One(c));
                }
                continue;
            };
            if written[..inside.start()].ends_with('^') {
                pattern.push(Class::Not(Box::new(class)));
            } else {
                pattern.push(class);
            }
        }
        within_limit(pattern)
    }

    fn named_class(&self, name: &str) -> Parsed<Class> {
        let Some(class) = self.classes.get(name) else {
            return Err(format!(
                "unknown class <{name}>{} (define it above its first use)",
                did_you_mean(name, self.classes.keys().map(String::as_str))
            ));
        };
        Ok(class.clone())
    }

    fn check_is_in_words(&self, c: char, pattern: &str) -> Parsed<()> {
        if is_letter(c) || self.set.word_signs.contains(&c) || self.set.joiners.contains(&c) {
            return Ok(());
        }
        Err(match c {
            '#' => "`#` marks the edge of a word only at the outer end of a context, \
                    as in `/ # _`; a comment takes a line of its own"
                .into(),
            '<' | '>' | '[' | ']' => format!("a bracket is not closed in `{pattern}`"),
            _ => format!(
                "`{c}` is never part of a word, so the rule could not apply; \
                 list it above under `words:` or `joiners:`"
            ),
        })
    }
}

fn output(written: &str) -> Parsed<Vec<char>> {
    if written == "∅" || written == "0" {
        return Ok(Vec::new());
    }
    if written.contains(['#', '<', '>', '[', '_', ',']) {
        return Err(format!(
            "the output `{written}` must be letters, or ∅ for none; \
             a context follows a `/`, and a comment takes a line of its own"
        ));
    }
    within_limit(characters(written)?)
}

fn within_limit<T>(pattern: Vec<T>) -> Parsed<Vec<T>> {
    if pattern.len() > MAX_PATTERN_LETTERS {
        return Err(format!(
            "a pattern is longer than the limit of {MAX_PATTERN_LETTERS} letters"
        ));
    }
    Ok(pattern)
}

fn listed(mut members: Vec<char>) -> Class {
    members.sort_unstable();
    members.dedup();
    Class::Listed(members.into())
}

/// Characters as they are written: themselves, `U+0303`, or a mark on a dotted circle.
pub(super) fn characters(written: &str) -> Parsed<Vec<char>> {
    let mut characters = Vec::new();
    for found in pattern!(r"U\+[0-9A-F]{4,6}|[^◌]").find_iter(written) {
        let Some(code) = found.as_str().strip_prefix("U+") else {
            characters.extend(found.as_str().chars());
            continue;
        };
        let number = u32::from_str_radix(code, 16).expect("the digits are hexadecimal");
        let Some(character) = char::from_u32(number) else {
            return Err(format!("U+{code} is not a character"));
        };
        characters.push(character);
    }
    Ok(characters)
}
