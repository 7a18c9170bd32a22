//! Finds the catalogued file that each listed file is, though it was renamed or moved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use rusqlite::Connection;

use super::identity::{Identity, Pairs};
use super::migrate::texts_of_old_study;
use super::readings::content;
use super::rows::{FileRow, Id, Location, Rows, TextRow};
use super::sources::SourceRow;
use crate::model::text::{decode, sha256};
use crate::source::files::File;
use crate::{Progress, Result};

type FileIdentity = Identity<Option<Location>>;

/// A file that one source or more has listed.
pub(super) struct Listing<'a> {
    pub location: Location,
    pub file: &'a File,
    /// The encoding that its pages are joined in.
    pub encoding: Option<String>,
    /// The hash of its bytes, if that was needed and they could be read.
    pub digest: Option<String>,
    /// The catalogued file that it is.
    pub known_as: Option<Id>,
}

/// Says of each listing which catalogued file it is. `scanned` are the sources that gave them,
/// and `before` the rows as the command found them.
pub(super) fn identify(
    connection: &Connection,
    rows: &Rows,
    before: &Rows,
    scanned: &HashSet<Id>,
    listings: &mut [Listing],
    progress: &dyn Progress,
) -> Result<()> {
    let by_location: HashMap<&Location, Id> = rows
        .files
        .iter()
        .filter_map(|(&id, file)| Some((file.location.as_ref()?, id)))
        .collect();
    for listing in listings.iter_mut() {
        listing.known_as = by_location.get(&listing.location).copied();
    }
    if rows.sources.values().any(SourceRow::is_rootless) {
        follow_links_of_format_1(rows, &by_location, listings);
    }
    hash(listings, |listing| listing.known_as.is_some(), progress)?;
    let is_settled = |listing: &Listing| match (listing.known_as, &listing.digest) {
        (Some(id), Some(digest)) => rows.files[&id].digest == *digest,
        (Some(_), None) => true,
        (None, _) => false,
    };
    let unsettled =
        |listing: &&mut Listing| listing.location.path().is_some() && !is_settled(listing);
    if listings.iter_mut().filter(unsettled).count() == 0 {
        return Ok(());
    }

    let mut former_texts = HashSet::default();
    let studies: BTreeSet<Id> = scanned
        .iter()
        .filter_map(|id| rows.sources[id].study)
        .collect();
    for study in studies {
        former_texts.extend(texts_of_old_study(
            connection,
            &rows.studies[&study].owner.name,
        )?);
    }
    let mut loose = unlisted_and_loose(rows, before, scanned, &former_texts, listings);
    loose.extend(
        listings
            .iter_mut()
            .filter(unsettled)
            .filter_map(|listing| listing.known_as),
    );
    if loose.is_empty() {
        return Ok(());
    }
    hash(
        listings,
        |listing| listing.location.path().is_some(),
        progress,
    )?;
    let mut unsettled: Vec<&mut Listing> = listings
        .iter_mut()
        .filter(unsettled)
        .filter(|listing| listing.digest.is_some())
        .collect();

    let old: Vec<_> = loose
        .iter()
        .map(|id| as_it_was(&rows.files[id], before, *id))
        .collect();
    let new: Vec<_> = unsettled.iter().map(|listing| as_it_is(listing)).collect();
    let old_content = |at: usize| {
        let bytes = content(connection, &rows.files[&loose[at]].digest)?;
        Ok(bytes.map(|bytes| decode(bytes, None).0.into_owned()))
    };
    let new_content = |at: usize| {
        let bytes = unsettled[at].file.read(unsettled[at].encoding.as_deref())?;
        Ok(Some(decode(bytes, None).0.into_owned()))
    };
    let mut old_of = Pairs::find(&old, &new, &old_content, &new_content)?.old_of;
    follow_neighbours(&old, &new, &mut old_of);
    for (listing, old) in unsettled.iter_mut().zip(old_of) {
        listing.known_as = old.map(|old| loose[old]);
    }
    Ok(())
}

/// Format 1 knew a link that was added alone by the file that it leads to.
fn follow_links_of_format_1(
    rows: &Rows,
    by_location: &HashMap<&Location, Id>,
    listings: &mut [Listing],
) {
    let mut taken: HashSet<Id> = listings
        .iter()
        .filter_map(|listing| listing.known_as)
        .collect();
    for listing in listings
        .iter_mut()
        .filter(|listing| listing.known_as.is_none())
    {
        let link = listing.location.path().filter(|path| path.is_symlink());
        let Some(path) = link.and_then(|link| link.canonicalize().ok()) else {
            continue;
        };
        if let Some(&id) = by_location.get(&Location::Disk { path, member: None })
            && rows.is_only_from_format_1(&rows.files[&id])
            && taken.insert(id)
        {
            listing.known_as = Some(id);
        }
    }
}

/// A file that was rewritten while its folder moved is found where its neighbours went.
fn follow_neighbours(old: &[FileIdentity], new: &[FileIdentity], old_of: &mut [Option<usize>]) {
    fn path(file: &FileIdentity) -> Option<&Path> {
        file.name
            .as_ref()
            .filter(|location| !location.is_member())?
            .path()
    }
    let folder = |file| path(file).and_then(Path::parent);
    let mut former_folders: HashMap<&Path, &Path> = HashMap::default();
    for (now, was) in new.iter().zip(old_of.iter()) {
        former_folders.extend(folder(now).zip(was.and_then(|was| folder(&old[was]))));
    }
    let taken: HashSet<usize> = old_of.iter().flatten().copied().collect();
    let left = (0..old.len()).filter(|at| !taken.contains(at) && !old[*at].had_gone);
    let mut left: HashMap<&Path, usize> =
        left.filter_map(|at| Some((path(&old[at])?, at))).collect();
    for (now, was) in new.iter().zip(old_of).filter(|(_, was)| was.is_none()) {
        let former_path = || {
            Some(
                former_folders
                    .get(folder(now)?)?
                    .join(path(now)?.file_name()?),
            )
        };
        *was = former_path().and_then(|path| left.remove(path.as_path()));
    }
}

/// A file that cannot be read is reported when its turn comes to be read.
fn hash(
    listings: &mut [Listing],
    is_wanted: impl Fn(&Listing) -> bool + Sync,
    progress: &dyn Progress,
) -> Result<()> {
    let due = listings
        .par_iter_mut()
        .filter(|listing| listing.digest.is_none() && is_wanted(listing));
    due.try_for_each(|listing| {
        listing.digest = listing
            .file
            .read(listing.encoding.as_deref())
            .ok()
            .map(sha256);
        progress.go_on()
    })
}

/// The files that no listing is at, and that may be elsewhere now: those that are missing, and
/// those that this command leaves without a source. `former_texts` are those that a scanned study
/// had in format 1.
fn unlisted_and_loose(
    rows: &Rows,
    before: &Rows,
    scanned: &HashSet<Id>,
    former_texts: &HashSet<Id>,
    listings: &[Listing],
) -> Vec<Id> {
    let listed: HashSet<Id> = listings
        .iter()
        .filter_map(|listing| listing.known_as)
        .collect();
    let zips = listed_zips(listings);
    let mut loose = Vec::new();
    for (&id, file) in rows.files.iter().filter(|(id, _)| !listed.contains(id)) {
        let is_dropped = || {
            let had_source = before
                .files
                .get(&id)
                .is_some_and(|file| !file.layers.is_empty());
            had_source
                && file.path().is_some()
                && file
                    .layers
                    .iter()
                    .all(|layer| scanned.contains(&layer.source))
        };
        let was_the_studys = rows.is_only_from_format_1(file)
            && file
                .texts
                .iter()
                .any(|text| former_texts.contains(&text.id));
        if is_missing(file, &zips) || is_dropped() || was_the_studys {
            loose.push(id);
        }
    }
    loose
}

pub(super) fn listed_zips<'a>(listings: &'a [Listing]) -> HashSet<&'a Path> {
    let members = listings
        .iter()
        .filter(|listing| listing.location.is_member());
    members
        .filter_map(|listing| listing.location.path())
        .collect()
}

/// Of a file that was not listed, though these zips were.
pub(super) fn is_missing(file: &FileRow, listed_zips: &HashSet<&Path>) -> bool {
    file.location.is_none()
        || file
            .path()
            .is_some_and(|path| listed_zips.contains(path) || !path.exists())
}

fn as_it_was(file: &FileRow, before: &Rows, id: Id) -> FileIdentity {
    let was_alone_in_its_source = before.files[&id]
        .layers
        .iter()
        .any(|layer| layer.depth == 0 && before.sources[&layer.source].source.gives_something());
    let has_values = file.texts.iter().any(TextRow::has_values);
    Identity {
        name: file.location.clone(),
        digest: file.digest.clone(),
        label: file.location.as_ref().map(last_step),
        modified: file.stamp.and_then(|stamp| stamp.modified),
        is_precious: !file.gone && (has_values || was_alone_in_its_source),
        had_gone: file.gone,
    }
}

fn as_it_is(listing: &Listing) -> FileIdentity {
    Identity {
        name: Some(listing.location.clone()),
        digest: listing
            .digest
            .clone()
            .expect("only files that were hashed are compared"),
        label: Some(last_step(&listing.location)),
        modified: listing
            .file
            .local
            .as_ref()
            .and_then(|local| local.stamp?.modified),
        is_precious: false,
        had_gone: false,
    }
}

fn last_step(location: &Location) -> String {
    let shown = location.to_string();
    shown
        .rsplit(['/', '\\', '!'])
        .next()
        .unwrap_or(&shown)
        .to_owned()
}

impl Rows {
    /// An added file or folder whose files have turned up elsewhere was moved, and keeps what was
    /// given with it. Returns the added sources that a move has touched, but for those that the
    /// command `named`, which are where it says.
    pub(super) fn follow_moved_sources(
        &mut self,
        listings: &[Listing],
        named: &HashSet<Id>,
    ) -> Vec<Id> {
        let mut touched = BTreeSet::new();
        let mut moves: BTreeMap<(Id, PathBuf), PathBuf> = BTreeMap::new();
        for listing in listings {
            let moved = listing.known_as.map(|id| &self.files[&id]);
            let Some(file) = moved.filter(|file| file.location.as_ref() != Some(&listing.location))
            else {
                continue;
            };
            for layer in &file.layers {
                if self.sources[&layer.source].is_added_from_disk()
                    && !named.contains(&layer.source)
                {
                    touched.insert(layer.source);
                    if let Some(Move { from, to }) = root_move(file, layer.depth, &listing.location)
                    {
                        moves.entry((layer.source, from)).or_insert(to);
                    }
                }
            }
        }
        moves.retain(|(source, _), to| to.is_file() || self.is_mostly_of(*source, to, listings));
        for &id in &touched {
            let source = &mut self.sources.get_mut(&id).expect("it has a layer").source;
            for root in &mut source.request.paths {
                let Some(to) = moves.get(&(id, root.clone())) else {
                    continue;
                };
                for table in &mut source.tables {
                    let within = table
                        .path
                        .as_ref()
                        .and_then(|path| path.strip_prefix(&*root).ok());
                    if let Some(path) = within.map(|steps| to.join(steps)) {
                        Arc::make_mut(table).path = Some(path);
                    }
                }
                *root = to.clone();
            }
            source.request.paths.sort();
        }
        touched.retain(|id| self.sources[id].can_be_reached());
        touched.into_iter().collect()
    }

    /// Where a folder was emptied into another, what was given with it does not hold for the rest.
    fn is_mostly_of(&self, source: Id, folder: &Path, listings: &[Listing]) -> bool {
        let is_within = |listing: &&Listing| {
            listing
                .location
                .path()
                .is_some_and(|path| path.starts_with(folder))
        };
        let (mut own, mut new) = (0, 0);
        for listing in listings.iter().filter(is_within) {
            match listing.known_as.map(|id| &self.files[&id].layers) {
                Some(layers) if layers.iter().any(|layer| layer.source == source) => own += 1,
                Some(_) => return false,
                None => new += 1,
            }
        }
        own >= new
    }
}

struct Move {
    from: PathBuf,
    to: PathBuf,
}

/// How the path that was given, `depth` steps above a file, moved if it took the file `now` along.
fn root_move(file: &FileRow, depth: usize, now: &Location) -> Option<Move> {
    let was = file
        .location
        .as_ref()
        .filter(|was| was.is_member() == now.is_member())?;
    let (was, now) = (was.path()?, now.path()?);
    let (from, to) = (was.ancestors().nth(depth)?, now.ancestors().nth(depth)?);
    let is_same_below = was.strip_prefix(from).ok() == now.strip_prefix(to).ok();
    (is_same_below && (depth == 0 || !from.exists())).then(|| Move {
        from: from.to_owned(),
        to: to.to_owned(),
    })
}
