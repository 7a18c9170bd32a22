//! Text as LaTeX, and the engine and fonts that its letters need.

use std::collections::BTreeSet;

use unicode_script::{Script, UnicodeScript};
use unicode_width::UnicodeWidthChar;

use super::layout::width;
use crate::model::text::{excerpt, is_mark};

const PACKAGES: &str = r"\usepackage{array,booktabs,longtable}";

/// No row breaks across pages, so a cell is cut at about a third of one.
const MAX_CELL_BYTES: usize = 400;

/// A wrapped word may break after so many columns' worth of letters.
const MAX_UNBROKEN: usize = 7;

/// Tried in turn for a letter that Latin Modern lacks, after the Noto font of its script.
const GENERAL_FONTS: [&str; 6] = [
    "Noto Serif",
    "DejaVu Serif",
    "DejaVu Sans",
    "FreeSerif",
    "Junicode",
    "Arial Unicode MS",
];

/// Whether pdfLaTeX has the letter in the T1 encoding.
fn is_in_t1(c: char) -> bool {
    (c <= 'ž' && !"ĦħĸĿŀŉŦŧ".contains(c)) || "–—‘’‚“”„…".contains(c)
}

/// The first line, which says how to compile a table with these cells, and the preamble.
pub(super) fn preamble<'a>(cells: impl Iterator<Item = &'a String>) -> (String, String) {
    let others: BTreeSet<char> = cells
        .flat_map(|cell| cell.chars())
        .filter(|&c| !is_in_t1(c))
        .collect();
    if others.is_empty() {
        let packages = format!(r"\usepackage[T1]{{fontenc}} {PACKAGES}");
        return (
            format!(
                r"pdflatex compiles this file alone, or by \input in a document with {packages}"
            ),
            packages + "\n",
        );
    }
    let mut fonts = Vec::from_iter(BTreeSet::from_iter(
        others.iter().filter_map(|c| font_for(c.script())),
    ));
    let named = fonts
        .iter()
        .map(|(name, _)| name.as_str())
        .chain(["Noto Serif or DejaVu Serif"]);
    let first_line = format!(
        "lualatex compiles this file alone, or by \\input in a document with \
         \\usepackage{{fontspec}} {PACKAGES} and a font that has its letters. \
         Alone, it looks for {}",
        Vec::from_iter(named).join(", ")
    );
    fonts.extend(GENERAL_FONTS.map(|name| (name.to_owned(), "dflt".to_owned())));
    let fonts = fonts
        .iter()
        .map(|(name, script)| format!("{{'{name}', '{script}'}}"));
    // A font that is not installed would stop the run, so each is looked for first.
    let preamble = format!(
        "\\usepackage{{fontspec}} {PACKAGES}\n\
         \\directlua{{local found = {{}}\n\
         for _, font in ipairs{{{}}} do\n\
         if luaotfload.aux.resolve_fontname(font[1]) then\n\
         table.insert(found, font[1] .. ':mode=harf;script=' .. font[2] .. ';') end end\n\
         luaotfload.add_fallback('dair', found)}}\n\
         \\setmainfont{{Latin Modern Roman}}[RawFeature={{fallback=dair}}]\n",
        Vec::from_iter(fonts).join(", ")
    );
    (first_line, preamble)
}

/// The Noto font of a script that the general ones lack, and the script's OpenType tag.
fn font_for(script: Script) -> Option<(String, String)> {
    use Script::{
        Bopomofo, Common, Cyrillic, Greek, Han, Hangul, Hiragana, Inherited, Katakana, Latin,
        Unknown,
    };
    match script {
        Common | Inherited | Unknown | Latin | Greek | Cyrillic => None,
        Han | Hiragana | Katakana | Hangul | Bopomofo => {
            Some(("Noto Serif CJK SC".to_owned(), "hani".to_owned()))
        }
        _ => Some((
            format!("Noto Sans {}", script.full_name().replace('_', " ")),
            script.short_name().to_lowercase(),
        )),
    }
}

fn runs_leftwards(c: char) -> bool {
    use Script::{Arabic, Hebrew, Mandaic, Nko, Samaritan, Syriac, Thaana};
    !c.is_ascii()
        && c.is_alphabetic()
        && matches!(
            c.script(),
            Arabic | Hebrew | Mandaic | Nko | Samaritan | Syriac | Thaana
        )
}

/// A cell's text. If it is wrapped to some `room`, words that are wider get places to break.
pub(super) fn escaped(text: &str, room: Option<f64>) -> String {
    let words = |text: &str| {
        let is_too_wide = |word: &str| room.is_some_and(|room| width(word) > room);
        let words = text
            .split(' ')
            .map(|word| escaped_word(word, is_too_wide(word)));
        Vec::from_iter(words).join(" ")
    };
    let shortened = (text.len() > MAX_CELL_BYTES).then(|| excerpt(text, MAX_CELL_BYTES));
    let text = shortened.as_deref().unwrap_or(text);
    let (Some(start), Some(last)) = (text.find(runs_leftwards), text.rfind(runs_leftwards)) else {
        return words(text);
    };
    let end = text[last..]
        .find(|c| !runs_leftwards(c) && !is_mark(c))
        .map_or(text.len(), |length| last + length);
    let [before, leftwards, after] = [&text[..start], &text[start..end], &text[end..]].map(words);
    format!(r"{before}\leavevmode{{\textdir TRT {leftwards}}}{after}")
}

fn escaped_word(word: &str, may_break: bool) -> String {
    let mut latex = String::new();
    let mut unbroken = 0;
    let mut previous = ' ';
    for c in word.chars() {
        if may_break && !is_mark(c) {
            let is_natural = matches!(previous, '/' | '_') || previous.width() == Some(2);
            if is_natural || unbroken >= MAX_UNBROKEN {
                // A break inside a word is a last resort.
                latex.push_str(if is_natural {
                    r"\allowbreak{}"
                } else {
                    r"\penalty9000{}"
                });
                unbroken = 0;
            }
        }
        // Doubled, these would become a dash or a quotation mark.
        if c == previous && matches!(c, '-' | '\'' | ',') {
            latex.push_str("{}");
        }
        push_escaped(&mut latex, c);
        unbroken += c.width().unwrap_or(1);
        previous = c;
    }
    latex
}

fn push_escaped(latex: &mut String, c: char) {
    match c {
        '\\' => latex.push_str(r"\textbackslash{}"),
        '~' => latex.push_str(r"\textasciitilde{}"),
        '^' => latex.push_str(r"\textasciicircum{}"),
        '<' => latex.push_str(r"\textless{}"),
        '>' => latex.push_str(r"\textgreater{}"),
        '|' => latex.push_str(r"\textbar{}"),
        '`' => latex.push_str(r"\textasciigrave{}"),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => latex.extend(['\\', c]),
        // At the start of a row these would be arguments of the line break before it.
        '[' | '*' => latex.extend(['{', c, '}']),
        // LuaTeX takes this for a fault in the file's encoding.
        '\u{fffd}' => latex.push_str(r"\symbol{65533}"),
        _ => latex.push(c),
    }
}
