//! The words and numbers of a date, by what they mean.

use crate::model::metadata::word_lists;

/// Set by judgement, to keep words and initials such as `mix` and `M. C.` from being years.
const MIN_ROMAN_YEAR: i32 = 1101;

/// The most words in one entry of a list: `av. J.-C.`, `a. de C.`.
const MAX_ENTRY_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// In figures, or a year in Roman numerals.
    Number(i32),
    /// `15th`, `second`.
    Ordinal(i32),
    /// A Roman numeral that could be a century.
    Roman(i32),
    Last,
    Century,
    /// A half, third or quarter, by how many make a whole.
    Part(i32),
    Early,
    Middle,
    Late,
    Month,
    BeforeChrist,
    AnnoDomini,
    Before,
    After,
    /// What stands between the ends of a range.
    To,
    Unknown,
}

/// The tokens of a folded date. Words that add nothing, such as `of the` and `circa`, give none.
pub(super) fn of(written: &str) -> Vec<Token> {
    let pieces = pieces(written);
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = &pieces[..];
    while let [piece, after @ ..] = rest {
        let previous = tokens.last().copied();
        if piece.starts_with(|c: char| c.is_ascii_digit()) {
            tokens.push(number(piece));
            rest = after;
            continue;
        }
        if let Some((list, length)) = longest_entry(rest) {
            let number_follows = rest.get(length).is_some_and(|next| is_numeral(next));
            tokens.extend(meaning(
                list,
                &rest[..length].concat(),
                previous,
                number_follows,
            ));
            rest = &rest[length..];
            continue;
        }
        tokens.extend(sign_or_numeral(piece, previous));
        rest = after;
    }
    tokens
}

/// Words, numbers with their endings, and the signs that mean something.
fn pieces(written: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = written;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '0'..='9' => rest.find(|c: char| !c.is_alphanumeric()),
            _ if first.is_alphabetic() => rest.find(|c: char| !c.is_alphabetic()),
            _ => Some(first.len_utf8()),
        };
        let piece;
        (piece, rest) = rest.split_at(length.unwrap_or(rest.len()));
        if !first.is_whitespace() && !".,?()~*'°".contains(first) {
            pieces.push(piece);
        }
    }
    pieces
}

/// The list that has the words with which `pieces` open, and how many pieces they are.
fn longest_entry(pieces: &[&str]) -> Option<(&'static str, usize)> {
    let mut longest = None;
    let mut entry = String::new();
    let words = pieces.iter().enumerate();
    let words = words.filter(|&(at, &piece)| at == 0 || piece != "-");
    for (at, word) in words.take(MAX_ENTRY_WORDS) {
        entry.push_str(word);
        if let Some(list) = word_lists::meaning("date", &entry) {
            longest = Some((list, at + 1));
        }
    }
    longest
}

fn meaning(list: &str, word: &str, previous: Option<Token>, number_follows: bool) -> Option<Token> {
    let follows_numeral = matches!(
        previous,
        Some(Token::Ordinal(_) | Token::Roman(_) | Token::Number(..=21))
    );
    Some(match list {
        // `c.` is "century" after its number, and "circa" before it.
        "filler" if word == "c" && follows_numeral && !number_follows => Token::Century,
        // Latin `in.`, for *ineunte*.
        "filler" if word == "in" && matches!(previous, Some(Token::Roman(_))) => Token::Early,
        "filler" => return None,
        // Some endings are also words: `1450 a 1460`.
        "ordinal_endings" if number_follows && word_lists::contains("date.to", word) => Token::To,
        "ordinal_endings" => return None,
        "century" => Token::Century,
        "first" => Token::Ordinal(1),
        "second" => Token::Ordinal(2),
        "third" => Token::Ordinal(3),
        "last" => Token::Last,
        "ordinals" => {
            let place = word_lists::list("date.ordinals")
                .iter()
                .position(|own| own == word);
            Token::Ordinal(place? as i32 + 4)
        }
        "half" => Token::Part(2),
        "third_part" => Token::Part(3),
        "quarter" => Token::Part(4),
        "early" => Token::Early,
        "middle" => Token::Middle,
        "late" => Token::Late,
        "months" => Token::Month,
        "before_christ" => Token::BeforeChrist,
        "anno_domini" => Token::AnnoDomini,
        "before" => Token::Before,
        "after" => Token::After,
        "to" => Token::To,
        _ => Token::Unknown,
    })
}

/// A piece that opens with a figure.
fn number(piece: &str) -> Token {
    let ending = piece.trim_start_matches(|c: char| c.is_ascii_digit());
    match piece[..piece.len() - ending.len()].parse() {
        Ok(number) if ending.is_empty() => Token::Number(number),
        Ok(number) if is_ordinal_ending(ending) => Token::Ordinal(number),
        _ => Token::Unknown,
    }
}

fn sign_or_numeral(piece: &str, previous: Option<Token>) -> Option<Token> {
    Some(match piece {
        // The hyphen of `mid-15th`.
        "-" if matches!(previous, Some(Token::Early | Token::Middle | Token::Late)) => return None,
        "-" | "/" => Token::To,
        "<" => Token::Before,
        ">" => Token::After,
        _ => numeral(piece).unwrap_or(Token::Unknown),
    })
}

fn is_numeral(piece: &str) -> bool {
    piece.starts_with(|c: char| c.is_ascii_digit()) || numeral(piece).is_some()
}

fn is_ordinal_ending(ending: &str) -> bool {
    word_lists::contains("date.ordinal_endings", ending)
}

/// A century or a year in Roman numerals.
fn numeral(word: &str) -> Option<Token> {
    let ending = word.trim_start_matches(['x', 'v', 'i']);
    if ending.len() < word.len() && (ending.is_empty() || is_ordinal_ending(ending)) {
        return Some(Token::Roman(roman(&word[..word.len() - ending.len()])?));
    }
    let year = roman(word).filter(|&year| word.starts_with('m') && year >= MIN_ROMAN_YEAR)?;
    Some(Token::Number(year))
}

fn roman(numeral: &str) -> Option<i32> {
    let mut total = 0;
    let mut following = 0;
    for letter in numeral.chars().rev() {
        let value = match letter {
            'i' | 'j' => 1,
            'v' => 5,
            'x' => 10,
            'l' => 50,
            'c' => 100,
            'd' => 500,
            'm' => 1000,
            _ => return None,
        };
        total += if value < following { -value } else { value };
        following = value;
    }
    Some(total)
}
