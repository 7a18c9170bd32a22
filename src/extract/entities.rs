//! Named characters, resolved without any DTD.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

const ACCENTS: [(&str, char); 13] = [
    ("dot", '\u{307}'),
    ("macr", '\u{304}'),
    ("tilde", '\u{303}'),
    ("acute", '\u{301}'),
    ("grave", '\u{300}'),
    ("circ", '\u{302}'),
    ("uml", '\u{308}'),
    ("breve", '\u{306}'),
    ("caron", '\u{30c}'),
    ("ring", '\u{30a}'),
    ("cedil", '\u{327}'),
    ("ogon", '\u{328}'),
    ("dotb", '\u{323}'),
];

/// CELT's names for Ogham, in Unicode's order from [`FIRST_OGHAM`].
const OGHAM: &str = "space beith luis fearn sail nion uath dair tinne coll ceirt muin gort \
                     ngeadal straif ruis ailm onn ur eadhadh iodhadh eabhadh or uilleann ifin \
                     eamhancholl peith start end";
const FIRST_OGHAM: u32 = 0x1680;

/// The text for `#233`, `#xE9` or `eacute`.
///
/// A letter with an accent's name comes before HTML's table, in which `sdot` is a
/// multiplication sign and `tdot` a combining mark.
pub(super) fn resolve(name: &str) -> Option<Cow<'static, str>> {
    if let Some(number) = name.strip_prefix('#') {
        let code = match number.strip_prefix(['x', 'X']) {
            Some(hexadecimal) => u32::from_str_radix(hexadecimal, 16),
            None => number.parse(),
        };
        return character(code.ok()?);
    }
    if let Some(letter) = name.chars().next().filter(char::is_ascii_alphabetic)
        && let Some((_, mark)) = ACCENTS.iter().find(|(accent, _)| *accent == &name[1..])
    {
        return Some([letter, *mark].into_iter().nfc().collect());
    }
    if let Some(letter) = with_two_accents(name) {
        return Some(letter.into());
    }
    if let Some(letter) = name.strip_suffix("Og") {
        let place = OGHAM.split(' ').position(|listed| listed == letter)?;
        return character(FIRST_OGHAM + place as u32);
    }
    Some(Cow::Borrowed(match name {
        "ampersir" | "tironian" | "et" => "⁊",
        "s" | "longs" | "slong" => "ſ",
        "yogh" => "ȝ",
        "YOGH" | "Yogh" => "Ȝ",
        "wynn" | "wyn" => "ƿ",
        // The commonest names of the Medieval Unicode Font Initiative.
        "aalig" => "ꜳ",
        "aolig" => "ꜵ",
        "aulig" => "ꜷ",
        "avlig" => "ꜹ",
        "aylig" => "ꜽ",
        "oolig" => "ꝏ",
        "drot" => "ꝺ",
        "rrot" => "ꝛ",
        "fins" => "ꝼ",
        "vins" => "ꝩ",
        "inodot" => "ı",
        "jnodot" => "ȷ",
        "gscap" => "ɢ",
        "mscap" => "ᴍ",
        "nscap" => "ɴ",
        "rscap" => "ʀ",
        "sscap" => "ꜱ",
        "tscap" => "ᴛ",
        "bar" => "\u{305}",
        _ => quick_xml::escape::resolve_html5_entity(name)?,
    }))
}

/// A named letter with an accent on it: `aeligacute`, `oogonacute`.
fn with_two_accents(name: &str) -> Option<String> {
    // The longest such name has a ligature and two accents. The limit also ends the recursion.
    if name.len() > "aeligogonacute".len()
        || quick_xml::escape::resolve_html5_entity(name).is_some()
    {
        return None;
    }
    let (base, mark) = ACCENTS
        .iter()
        .find_map(|(accent, mark)| Some((name.strip_suffix(accent)?, *mark)))?;
    Some(resolve(base)?.chars().chain([mark]).nfc().collect())
}

fn character(code: u32) -> Option<Cow<'static, str>> {
    Some(char::from_u32(code)?.to_string().into())
}
