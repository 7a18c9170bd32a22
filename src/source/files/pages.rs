//! The files of a folder as the pages of one text.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::names::ARCHIVES;
use super::{Content, File, Local, Stamp};
use crate::archive::gzip;
use crate::extract::{self, RecognisedPages};
use crate::model::text::{decode, encoding_named, natural_order, nfc};
use crate::{Error, Result};

/// The files by their folder's path on disk, if it has one, and its origin.
pub(super) fn by_folder(
    files: impl IntoIterator<Item = File>,
) -> BTreeMap<(Option<PathBuf>, String), Vec<File>> {
    let mut folders: BTreeMap<_, Vec<File>> = BTreeMap::new();
    for file in files {
        let path = file.local.as_ref().map(|local| local.folder().path);
        folders
            .entry((path, parent(&file.origin)))
            .or_default()
            .push(file);
    }
    folders
}

/// Makes one text of the files in each folder, in the order of their numbers.
pub(crate) fn join_pages(files: Vec<File>) -> Vec<File> {
    // A folder that is joined already is no page of the folder above.
    let (mut joined, files): (Vec<File>, Vec<File>) = files
        .into_iter()
        .partition(|file| matches!(file.content, Content::Pages(_)));
    for ((_, origin), mut pages) in by_folder(files) {
        pages.sort_by(|a, b| natural_order(&a.name, &b.name));
        let first = &pages[0];
        let mut name = parent(&first.name);
        if name.is_empty() {
            name = nfc(origin.rsplit(['/', '\\']).next().unwrap_or(&origin)).into_owned();
        }
        let size = pages.iter().map(|page| page.size).sum();
        let mut local = first.local.as_ref().map(Local::folder);
        if let Some(folder) = local.as_mut().filter(|folder| folder.member.is_none()) {
            let stamps = pages.iter().filter_map(|page| page.local.as_ref()?.stamp);
            folder.stamp = stamps.reduce(Stamp::with);
        }
        let is_markdown = pages.iter().all(|page| extract::is_markdown(&page.name));
        joined.push(File {
            format: is_markdown.then_some("markdown"),
            shown: parent(&first.shown),
            found: first.found.clone(),
            local,
            ..File::new(origin, name, size, Content::Pages(pages))
        });
    }
    joined
}

/// The pages one after another in UTF-8, each having been decoded by itself.
pub(super) fn read(pages: &[File], encoding: Option<&str>) -> Result<Vec<u8>> {
    let encoding = encoding.map(encoding_named).transpose()?;
    let mut text = String::from('\u{feff}');
    let mut first_format = None;
    for page in pages {
        let bytes = gzip::unpacked(&page.shown, page.read(None)?)?;
        let page_text = decode(bytes, encoding).0;
        extract::check_is_text(&page.shown, &page_text)?;
        // The reader of the first page would pass over the others without a word.
        let format = RecognisedPages::of(page_text.as_bytes()).map(|pages| pages.format);
        if *first_format.get_or_insert(format) != format {
            let problem = format!(
                "this page is not of the same format as {}; put them in different folders",
                pages[0].name
            );
            return Err(Error::input(&page.shown, problem));
        }
        text.extend([page_text.trim_matches(['\r', '\n']), "\n"]);
        extract::check_size(&page.shown, text.len() as u64)?;
    }
    Ok(text.into_bytes())
}

fn parent(path: &str) -> String {
    let (folder, _) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    // A member at the top of an archive has the archive for its folder.
    let last_step = path[folder.len()..].to_ascii_lowercase();
    let ends_archive = |&at: &usize| ARCHIVES.iter().any(|end| last_step[..at].ends_with(end));
    let mut marks = last_step.rmatch_indices('!').map(|(at, _)| at);
    path[..folder.len() + marks.find(ends_archive).unwrap_or(0)].to_owned()
}

impl Local {
    /// The folder that holds it, on disk or within its zip.
    fn folder(&self) -> Self {
        let mut folder = self.clone();
        match &mut folder.member {
            Some(member) => member.truncate(member.rfind('/').map_or(0, |at| at + 1)),
            None => drop(folder.path.pop()),
        }
        folder
    }
}
