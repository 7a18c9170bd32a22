//! How each family of corpora writes a word in a leaf.

use super::leaves::is_added;
use crate::extract::formats::annotated::SAMPLE;

/// The letters that the English corpora write with a plus sign, as in `+tat`.
const LETTERS: [(char, char); 11] = [
    ('a', 'æ'),
    ('A', 'Æ'),
    ('d', 'ð'),
    ('D', 'Ð'),
    ('e', 'ę'),
    ('E', 'Ę'),
    ('g', 'ȝ'),
    ('G', 'Ȝ'),
    ('t', 'þ'),
    ('T', 'Þ'),
    ('L', '£'),
];

/// Set by judgement: between angle brackets, anything longer is the name of a tag.
const MAX_SUPPLIED_LETTERS: usize = 3;

#[derive(Clone, Copy, Default)]
pub(in crate::extract::formats::annotated) struct Dialect {
    /// Leaves are `word-lemma`, as in IcePaHC and HeliPaD.
    has_lemmas: bool,
    /// Words stand in `(ORTHO word)`, beside leaves of their features.
    is_deep: bool,
    /// The French corpora, which their own tags for punctuation give away.
    is_french: bool,
}

impl Dialect {
    /// `leaves` are a file's first, as labels and words.
    pub fn of<'a>(leaves: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut dialect = Self::default();
        let (mut words, mut hyphenated) = (0, 0);
        let is_word = |&(label, leaf): &(&str, &str)| {
            !matches!(label, "ID" | "AUTHOR" | "RECIPIENT" | "LETTER") && !is_added(label, leaf)
        };
        for (label, leaf) in leaves.filter(is_word).take(SAMPLE) {
            dialect.is_deep |= label == "ORTHO";
            dialect.is_french |= label == "PON" || label == "PONFP";
            words += 1;
            hyphenated += usize::from(leaf.trim_matches('-').contains('-'));
        }
        dialect.has_lemmas = hyphenated * 2 > words;
        dialect
    }

    pub(super) fn holds_words(self, label: &str) -> bool {
        !self.is_deep || label == "ORTHO"
    }

    /// Also without a gloss, which the Yiddish corpus gives as in `melekh^king`.
    pub(super) fn without_lemma(self, leaf: &str) -> &str {
        // Some corpora have lemmas only for punctuation: `,-,`.
        let is_doubled_sign = match leaf.as_bytes() {
            [sign, b'-', again] => sign == again && sign.is_ascii_punctuation(),
            _ => false,
        };
        let cut = if self.has_lemmas || is_doubled_sign {
            // Where the word has hyphens of its own, its lemma has them too.
            let hyphens = || leaf.bytes().enumerate().filter(|&(_, byte)| byte == b'-');
            let middle = hyphens().nth(hyphens().count().saturating_sub(1) / 2);
            middle.map(|(at, _)| at)
        } else {
            leaf.bytes().position(|byte| byte == b'^')
        };
        &leaf[..cut.filter(|&at| at > 0).unwrap_or(leaf.len())]
    }

    /// French `l'` and `qu'` are written against the next word. Yiddish `un'` is not.
    pub(super) fn is_elided(self, word: &str) -> bool {
        self.is_french
            && (word.strip_suffix(['\'', '’']))
                .is_some_and(|rest| rest.ends_with(char::is_alphabetic))
    }

    /// The word as its source has it. `spelt` is room for one that has to be changed.
    pub(super) fn spell<'a>(self, word: &'a str, spelt: &'a mut String) -> &'a str {
        let is_sign = |byte| {
            matches!(
                byte,
                b'+' | b'$' | b'=' | b'_' | b'<' | b'[' | b']' | b'{' | b'}'
            )
        };
        if !word.bytes().any(is_sign) || !word.contains(char::is_alphanumeric) {
            return word;
        }
        // The English corpora put superscript letters between two, as in `y=e=`. Otherwise they
        // join what was written apart.
        let has_superscripts = !self.is_french && word.matches('=').count().is_multiple_of(2);
        spelt.clear();
        let mut rest = word.chars();
        loop {
            if let Some((characters, after)) = leading_escape(rest.as_str()) {
                spelt.push_str(characters);
                rest = after.chars();
                continue;
            }
            match rest.next() {
                None => return spelt,
                Some('[' | ']' | '{' | '}' | '<' | '>') => {}
                Some('=') if has_superscripts => {}
                Some('=' | '_') => spelt.push(' '),
                // It marks the next letter as having a sign, but does not say which.
                Some('+') if self.is_french => {}
                Some('+') => {
                    let mut letters = LETTERS.iter();
                    let letter = letters.find(|(key, _)| rest.as_str().starts_with(*key));
                    spelt.push(letter.map_or('+', |&(_, letter)| letter));
                    if letter.is_some() {
                        rest.next();
                    }
                }
                Some(other) => spelt.push(other),
            }
        }
    }
}

/// What the escape with which `text` opens stands for, and what follows it. Other tags, such as an
/// editor's `<bracket>`, stand for nothing. A slash is `$$`, even within a tag.
fn leading_escape(text: &str) -> Option<(&'static str, &str)> {
    if let Some(after) = text.strip_prefix("$$") {
        return Some(("/", after));
    }
    let within = text.strip_prefix('<')?;
    let (tag, after) = within.split_at(within.find(['<', '>'])?);
    let characters = match tag.trim_matches(['/', '$']) {
        "dash" => "-",
        "slash" => "/",
        "apostrophe" => "'",
        "paren" if tag == "paren" => "(",
        "paren" => ")",
        // As in plain text, these are letters that an editor supplied.
        name if name.chars().count() <= MAX_SUPPLIED_LETTERS => return None,
        _ => "",
    };
    Some((characters, after.strip_prefix('>')?))
}

/// The punctuation for which a whole token stands.
pub(super) fn unescaped_token(token: &str) -> &str {
    match token {
        "-LRB-" => "(",
        "-RRB-" => ")",
        "-LSB-" => "[",
        "-RSB-" => "]",
        "-LCB-" => "{",
        "-RCB-" => "}",
        "''" => "”",
        "%EXCL%" => "!",
        _ => token,
    }
}
