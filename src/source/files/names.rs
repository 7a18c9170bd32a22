//! What a file's name says of it.

use crate::archive::gzip::has_extension_among;

/// Tables, catalogues and settings lie beside texts, and are told by their names.
const NOT_TEXTS: [&str; 12] = [
    "csv",
    "tsv",
    "xlsx",
    "xls",
    "ods",
    "db",
    "db-wal",
    "db-shm",
    "db-journal",
    "toml",
    "rules",
    "lock",
];

/// What editors and people put after a name, to keep a copy.
const BACKUPS: [&str; 4] = ["~", ".bak", ".old", ".orig"];

/// The files that describe a collection, in any letter case.
const DOCUMENTATION: [&str; 11] = [
    "README",
    "READ_ME",
    "LEIAME",
    "LEEME",
    "LISEZMOI",
    "LIESMICH",
    "LICENSE",
    "LICENCE",
    "CHANGELOG",
    "CONTRIBUTING",
    "CODE_OF_CONDUCT",
];

/// Those that could be a text's title, and so count only in capitals.
const DOCUMENTATION_IN_CAPITALS: [&str; 7] = [
    "CITATION",
    "COPYING",
    "COPYRIGHT",
    "AUTHORS",
    "CONTRIBUTORS",
    "NOTICE",
    "CHANGES",
];

/// Those that take a suffix, as in `README_pt` and `LICENSE-MIT`.
const DOCUMENTATION_WITH_SUFFIX: [&str; 4] = ["README", "Readme", "readme", "LICENSE"];

pub(super) const ARCHIVES: [&str; 4] = [".zip", ".tar", ".tar.gz", ".tgz"];

pub(super) fn is_archive(name: &str) -> bool {
    ARCHIVES.iter().any(|ending| {
        let own = name
            .as_bytes()
            .get(name.len().saturating_sub(ending.len())..);
        own.is_some_and(|own| own.eq_ignore_ascii_case(ending.as_bytes()))
    })
}

/// Whether it is a table, documentation or the like, or a backup of one.
pub(super) fn is_beside_texts(name: &str) -> bool {
    let original = BACKUPS.iter().find_map(|end| name.strip_suffix(end));
    let name = original.unwrap_or(name);
    has_extension_among(name, &NOT_TEXTS) || is_documentation(name) || is_list_of_pages(name)
}

/// The METS file that comes with a book's pages.
fn is_list_of_pages(name: &str) -> bool {
    name.to_lowercase().ends_with("mets.xml")
}

fn is_documentation(path: &str) -> bool {
    let name = path.rsplit_once('/').map_or(path, |(_, name)| name);
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
    let first_word = stem.split_once(['-', '_', ' ']).map(|(word, _)| word);
    DOCUMENTATION
        .iter()
        .any(|known| stem.eq_ignore_ascii_case(known))
        || DOCUMENTATION_IN_CAPITALS.contains(&stem)
        || first_word.is_some_and(|word| DOCUMENTATION_WITH_SUFFIX.contains(&word))
}

/// What systems and editors leave beside a user's files.
pub(in crate::source) fn is_litter(name: &str) -> bool {
    let systems = ["__MACOSX", "Thumbs.db", "desktop.ini"];
    name.starts_with('.')
        || name.starts_with("~$")
        || systems
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
}
