//! The encodings that dair reads: those of the web, and the DOS code pages that it lacks.

use std::borrow::Cow;

use encoding_rs as web;
use oem_cp::code_table::{DECODING_TABLE_CP437, DECODING_TABLE_CP850, DECODING_TABLE_CP852};

use crate::Result;
use crate::error::refuse;

/// A way of writing characters as bytes.
#[derive(Debug, PartialEq)]
pub enum Encoding {
    Web(&'static web::Encoding),
    /// Its name, and the characters of the bytes from 128 up.
    Dos(&'static str, &'static [char; 128]),
}

macro_rules! web_encodings {
    ($($name:ident)*) => { &[$(Encoding::Web(&web::$name)),*] };
}

static WEB: &[Encoding] = web_encodings![
    UTF_8_INIT UTF_16LE_INIT UTF_16BE_INIT MACINTOSH_INIT X_MAC_CYRILLIC_INIT IBM866_INIT
    KOI8_R_INIT KOI8_U_INIT ISO_8859_2_INIT ISO_8859_3_INIT ISO_8859_4_INIT ISO_8859_5_INIT
    ISO_8859_6_INIT ISO_8859_7_INIT ISO_8859_8_INIT ISO_8859_8_I_INIT ISO_8859_10_INIT
    ISO_8859_13_INIT ISO_8859_14_INIT ISO_8859_15_INIT ISO_8859_16_INIT WINDOWS_874_INIT
    WINDOWS_1250_INIT WINDOWS_1251_INIT WINDOWS_1252_INIT WINDOWS_1253_INIT WINDOWS_1254_INIT
    WINDOWS_1255_INIT WINDOWS_1256_INIT WINDOWS_1257_INIT WINDOWS_1258_INIT BIG5_INIT GBK_INIT
    GB18030_INIT EUC_JP_INIT ISO_2022_JP_INIT SHIFT_JIS_INIT EUC_KR_INIT X_USER_DEFINED_INIT
];

static DOS: [Encoding; 3] = [
    Encoding::Dos("cp437", &DECODING_TABLE_CP437),
    Encoding::Dos("cp850", &DECODING_TABLE_CP850),
    Encoding::Dos("cp852", &DECODING_TABLE_CP852),
];

/// Names in common use that the web's standard lacks.
const ALIASES: [(&str, &str); 5] = [
    ("latin7", "iso885913"),
    ("latin8", "iso885914"),
    ("latin9", "iso885915"),
    ("latin10", "iso885916"),
    ("macroman", "macintosh"),
];

impl Encoding {
    pub fn utf8() -> &'static Self {
        Self::of(web::UTF_8)
    }

    pub(super) fn of(encoding: &'static web::Encoding) -> &'static Self {
        let own = WEB.iter().find(|own| **own == Self::Web(encoding));
        own.expect("every encoding with a decoder is listed")
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Web(encoding) => encoding.name(),
            Self::Dos(name, _) => name,
        }
    }

    /// Bytes that do not fit become U+FFFD.
    pub(super) fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        match self {
            Self::Web(encoding) => encoding.decode_with_bom_removal(bytes).0,
            Self::Dos(_, table) => oem_cp::decode_string_complete_table(bytes, table).into(),
        }
    }

    /// `None` if it lacks one of the characters.
    pub(crate) fn encode(&self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Web(encoding) => {
                let (bytes, _, lacks_some) = encoding.encode(text);
                (!lacks_some).then(|| bytes.into_owned())
            }
            Self::Dos(_, table) => {
                let byte = |c: char| match c {
                    '\0'..='\x7f' => Some(c as u8),
                    _ => Some(0x80 + table.iter().position(|&own| own == c)? as u8),
                };
                text.chars().map(byte).collect()
            }
        }
    }
}

/// The encoding with this label, such as `utf-16le`, `ISO Latin-2` or `cp850`.
pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    let by_label = |label: &str| web::Encoding::for_label_no_replacement(label.as_bytes());
    let name = compact(label);
    if let Some(encoding) = by_label(label).or_else(|| by_label(&name)) {
        return Ok(Encoding::of(encoding));
    }
    let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
    let name = alias.map_or(name.as_str(), |(_, standard)| standard);
    let number = name.trim_start_matches(char::is_alphabetic);
    let is_code_page = ["", "cp", "ibm", "dos"].contains(&&name[..name.len() - number.len()]);
    let code_page = DOS
        .iter()
        .find(|own| is_code_page && own.name().strip_prefix("cp") == Some(number));
    match code_page.or_else(|| WEB.iter().find(|own| compact(own.name()) == name)) {
        Some(encoding) => Ok(encoding),
        None => refuse!(
            Setting,
            "unknown encoding `{label}`; \
             try utf-8, utf-16le, windows-1252, macintosh, cp850 or iso-8859-14"
        ),
    }
}

/// A label without the punctuation and the words that people add or leave out.
fn compact(label: &str) -> String {
    let mut name = label.to_lowercase();
    name.retain(char::is_alphanumeric);
    name.replace("isolatin", "latin")
        .replace("unicodeutf", "utf")
}
