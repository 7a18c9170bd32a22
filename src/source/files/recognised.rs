//! Folders of pages from OCR, each of which is one text without being asked.

use std::collections::BTreeMap;
use std::io::Read;

use super::pages::{by_folder, join_pages};
use super::{Content, File};
use crate::Progress;
use crate::archive::gzip::{self, has_extension_among};
use crate::extract::RecognisedPages;
use crate::model::text::counted;

/// Only files so named are opened to see whether they are pages.
const PAGE_EXTENSIONS: [&str; 7] = ["xml", "alto", "page", "hocr", "html", "htm", "xhtml"];

/// The scans that lie beside pages.
const PICTURES: [&str; 7] = ["jpg", "jpeg", "jp2", "png", "tif", "tiff", "pdf"];

/// How much of a file shows whether it is a page. Set by judgement, to get past an HTML head.
const OPENING_BYTES: usize = 16 << 10;

/// How many files are tried before a whole folder is, so that a large corpus of TEI is not opened
/// twice. They are its middle ones, which a majority of pages is sure to reach in practice.
const TRIED: usize = 3;

/// Joins the pages in each folder that mostly holds pages. Its other files are passed over, since
/// they are scans, lists of the pages, or the same text again.
pub(in crate::source) fn join_recognised_pages(
    files: Vec<File>,
    progress: &dyn Progress,
) -> Vec<File> {
    if !files.iter().any(may_be_page) {
        return files;
    }
    let is_named_itself = |file: &File| {
        (file.local.as_ref()).is_some_and(|local| local.depth == 0 && local.member.is_none())
    };
    let (mut texts, in_folders): (Vec<File>, Vec<File>) = files
        .into_iter()
        .partition(|file| is_named_itself(file) || file.is_no_text());
    for folder in by_folder(in_folders).into_values() {
        let Some(are_pages) = pages_among(&folder) else {
            texts.extend(folder);
            continue;
        };
        let (mut pages, mut others) = (Vec::new(), Vec::new());
        for (file, is_page) in folder.into_iter().zip(are_pages) {
            if is_page { &mut pages } else { &mut others }.push(file);
        }
        let count = pages.len();
        for text in join_pages(pages) {
            progress.note(&note(&text, count, &others));
            texts.push(text);
        }
    }
    texts
}

fn note(text: &File, pages: usize, others: &[File]) -> String {
    let mut note = format!("{}: its {pages} pages are read as one text", text.shown);
    if let Some(first) = others.first() {
        let count = counted(others.len(), "other file");
        note += &format!(", without {count}, such as {}", first.name);
    }
    note
}

fn may_be_page(file: &File) -> bool {
    has_extension_among(&file.name, &PAGE_EXTENSIONS)
}

/// For each file of a folder, whether it is a page. None if the folder is not one text.
fn pages_among(folder: &[File]) -> Option<Vec<bool>> {
    let candidates: Vec<&File> = folder.iter().filter(|file| may_be_page(file)).collect();
    let middle = candidates.len().saturating_sub(TRIED) / 2;
    let mut tried = candidates.into_iter().skip(middle).take(TRIED);
    let page = tried.find(|file| format_of(file).is_some())?;
    // Files of several pages are whole books.
    let bytes = gzip::unpacked(&page.shown, page.read(None).ok()?).ok()?;
    if RecognisedPages::of(&bytes)?.count > 1 {
        return None;
    }

    let formats: Vec<Option<&str>> = folder.iter().map(format_of).collect();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for &format in formats.iter().flatten() {
        *counts.entry(format).or_default() += 1;
    }
    let all_pages: usize = counts.values().sum();
    let is_scan = |file: &&File| has_extension_among(&file.name, &PICTURES);
    let all_files = folder.len() - folder.iter().filter(is_scan).count();
    // An engine may write each page in several formats.
    let (commonest, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    let is_one_text = count > 1 && all_pages * 2 >= all_files;
    is_one_text.then(|| {
        formats
            .iter()
            .map(|&format| format == Some(commonest))
            .collect()
    })
}

/// A file that cannot be read is reported later, when its text is wanted.
fn format_of(file: &File) -> Option<&'static str> {
    if !may_be_page(file) {
        return None;
    }
    let bytes = match &file.content {
        Content::Disk(path) => {
            let mut start = Vec::with_capacity(OPENING_BYTES);
            let mut reader = std::fs::File::open(path).ok()?.take(OPENING_BYTES as u64);
            reader.read_to_end(&mut start).ok()?;
            start.into()
        }
        _ => file.read(None).ok()?,
    };
    Some(RecognisedPages::of(&gzip::opening(&bytes, OPENING_BYTES))?.format)
}
