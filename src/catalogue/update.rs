//! Brings the catalogue's files, layers and readings into line with what scans have found.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rusqlite::Connection;

use super::changes::{Changes, report};
use super::moves::{self, Listing};
use super::rows::{FileRow, Id, Layer, Location, Rows, Standing, next_id};
use super::scan::Scan;
use super::{View, intake};
use crate::disk::record::LOCK;
use crate::model::text::{counted, some_of};
use crate::source::describe::{Described, FOLDER_NAME, SET_OPTION, STUDY_FILE, warn_of};
use crate::{Error, Progress, Result};

/// One source's claim to a listed file.
#[derive(Clone, Copy)]
struct Claim<'a> {
    scan: &'a Scan,
    described: &'a Described,
}

/// A listed file that is in the catalogue now.
pub(super) struct Placed<'a> {
    pub id: Id,
    pub listing: &'a Listing<'a>,
    /// The view of the source that listed it.
    pub view: View,
    pub is_named: bool,
    pub has_moved: bool,
}

/// `before` are the rows as the command found them, and `own_file` is the catalogue's.
pub(super) fn update(
    connection: &Connection,
    rows: &mut Rows,
    before: &Rows,
    mut scans: Vec<Scan>,
    own_file: Option<&Path>,
    progress: &dyn Progress,
) -> Result<Changes> {
    let mut faults = take_faults(&mut scans, own_file, progress);
    let (mut listings, claims) = gather(rows, &scans);
    let scanned: HashSet<Id> = scans.iter().map(|scan| scan.source).collect();
    moves::identify(connection, rows, before, &scanned, &mut listings, progress)?;

    let named = scans
        .iter()
        .filter(|scan| scan.is_named)
        .map(|scan| scan.source);
    let moved = rows.follow_moved_sources(&listings, &named.collect());
    relocate(rows, &listings);
    if !moved.is_empty() {
        // Their files are listed from where they are now, and then all is looked at again.
        scans.retain(|scan| !moved.contains(&scan.source));
        for id in moved {
            scans.push(Scan::again(rows, id, progress)?);
        }
        let mut changes = update(connection, rows, before, scans, own_file, progress)?;
        faults.append(&mut changes.faults);
        return Ok(Changes { faults, ..changes });
    }

    let mut placed = Vec::new();
    for (listing, claims) in listings.iter().zip(&claims) {
        placed.extend(place(rows, before, listing, claims));
    }
    release_unlisted(
        rows,
        before,
        &scanned,
        &listings,
        &claims,
        !faults.is_empty(),
        progress,
    );
    let unreadable = intake::read(connection, rows, &placed, progress)?;
    let mut unnamed_faults = Vec::new();
    for (at, fault) in unreadable {
        withdraw(rows, placed[at].id, &scanned);
        if placed[at].is_named {
            faults.push(fault);
        } else {
            unnamed_faults.push(fault);
        }
    }
    warn_of(&unnamed_faults, progress);
    rows.drop_empty_added_sources();
    rows.link_copies(before);
    let heirs = rows.succeed_originals(connection, progress)?;

    // A file that has lost a source is read as its other sources want it.
    let has_lost_a_source = |(id, file): &(&Id, &Arc<FileRow>)| {
        before
            .files
            .get(id)
            .is_some_and(|was| was.layers.len() > file.layers.len())
    };
    let ids = rows
        .files
        .iter()
        .filter(has_lost_a_source)
        .map(|(&id, _)| id)
        .chain(heirs)
        .collect();
    match intake::read_again(connection, rows, ids, progress) {
        Err(fault @ Error::Input { .. }) => progress.warn(&fault.to_string()),
        done => done?,
    }
    Ok(Changes {
        faults,
        ..report(rows, before, &placed, progress)
    })
}

/// The faults of the sources that were named. The catalogue's own file is no text.
fn take_faults(scans: &mut [Scan], own_file: Option<&Path>, progress: &dyn Progress) -> Vec<Error> {
    let mut faults = Vec::new();
    for scan in scans {
        scan.files.retain(|each| {
            each.file
                .local
                .as_ref()
                .is_none_or(|local| Some(&*local.path) != own_file)
        });
        let own = std::mem::take(&mut scan.faults);
        if scan.is_named {
            faults.extend(own);
        } else {
            warn_of(&own, progress);
        }
    }
    faults
}

/// Each listed file once, with the claims to it.
fn gather<'a>(rows: &Rows, scans: &'a [Scan]) -> (Vec<Listing<'a>>, Vec<Vec<Claim<'a>>>) {
    let mut listings = Vec::new();
    let mut claims: Vec<Vec<Claim>> = Vec::new();
    let mut indices: HashMap<Location, usize> = HashMap::default();
    for scan in scans {
        let encoding = &rows.sources[&scan.source].source.options.encoding;
        for described in &scan.files {
            let file = &described.file;
            let at = *indices
                .entry(Location::of(file))
                .or_insert_with_key(|location| {
                    let (location, encoding) = (location.clone(), encoding.clone());
                    listings.push(Listing {
                        location,
                        file,
                        encoding,
                        digest: None,
                        known_as: None,
                    });
                    claims.push(Vec::with_capacity(1));
                    listings.len() - 1
                });
            if claims[at]
                .iter()
                .all(|claim| claim.scan.source != scan.source)
            {
                claims[at].push(Claim { scan, described });
            }
        }
    }
    (listings, claims)
}

/// Gives known files the locations at which they were found. A file whose location another has
/// taken is left with none.
fn relocate(rows: &mut Rows, listings: &[Listing]) {
    let found: HashMap<&Location, Option<Id>> = listings
        .iter()
        .map(|listing| (&listing.location, listing.known_as))
        .collect();
    let is_displaced = |(id, file): &(&Id, &Arc<FileRow>)| {
        let now_there = file
            .location
            .as_ref()
            .and_then(|location| found.get(location));
        now_there.is_some_and(|now_there| *now_there != Some(**id))
    };
    let displaced: Vec<Id> = rows
        .files
        .iter()
        .filter(is_displaced)
        .map(|(&id, _)| id)
        .collect();
    for id in displaced {
        rows.file_mut(id).location = None;
    }
    for (location, id) in found {
        if let Some(id) = id.filter(|id| rows.files[id].location.as_ref() != Some(location)) {
            rows.file_mut(id).location = Some(location.clone());
        }
    }
}

/// Gives a listed file its sources' layers. None if it has none, since its values are faulty.
fn place<'a>(
    rows: &mut Rows,
    before: &Rows,
    listing: &'a Listing,
    claims: &[Claim],
) -> Option<Placed<'a>> {
    let sound = || {
        claims
            .iter()
            .filter(|claim| claim.described.given.is_some())
    };
    let first = sound().next()?;
    let is_named = sound().any(|claim| claim.scan.is_named);
    let id = listing.known_as.unwrap_or_else(|| next_id(&rows.files));
    let mut file = rows
        .files
        .get(&id)
        .map_or_else(FileRow::default, |file| FileRow::clone(file));
    file.location = Some(listing.location.clone());
    file.stamp = listing.file.local.as_ref().and_then(|local| local.stamp);
    let is_back = std::mem::take(&mut file.gone);
    for claim in sound() {
        replace_layer(rows, &mut file, claim);
    }
    for text in file
        .texts
        .iter_mut()
        .filter(|text| (is_named || is_back) && text.standing == Standing::Removed)
    {
        text.standing = Standing::Present;
    }
    if rows.files.get(&id).is_none_or(|held| **held != file) {
        rows.files.insert(id, file.into());
    }
    let study = rows.sources[&first.scan.source].study;
    let was_at = before.files.get(&id).map(|file| file.location.as_ref());
    Some(Placed {
        id,
        listing,
        view: study.map_or(rows.catalogue_view(), View::Study),
        is_named,
        has_moved: was_at.is_some_and(|was_at| was_at != Some(&listing.location)),
    })
}

fn replace_layer(rows: &Rows, file: &mut FileRow, Claim { scan, described }: &Claim) {
    let layer = Layer {
        source: scan.source,
        name: described.file.name.clone(),
        depth: described.file.local.as_ref().map_or(0, |local| local.depth),
        format: described.file.format.map(str::to_owned),
        found: described.file.found.clone(),
        given: described
            .given
            .clone()
            .expect("only sound claims give layers"),
    };
    match file
        .layers
        .binary_search_by_key(&scan.source, |layer| layer.source)
    {
        Ok(at) => file.layers[at] = layer,
        Err(_) if file.layers.is_empty() => file.layers = vec![layer],
        Err(at) => file.layers.insert(at, layer),
    }
    // Values carried from format 1 go back to their owner, once that is here.
    let row = &rows.sources[&scan.source];
    let tables = || row.source.tables.iter();
    let owns = |field: &str, evidence: &str| match evidence {
        LOCK | SET_OPTION => false,
        STUDY_FILE => row.study.is_some(),
        FOLDER_NAME => !row.source.folders.is_empty(),
        // A study's table may have had another name.
        _ if row.study.is_some() && tables().any(|table| table.has_column(field)) => true,
        _ => tables().any(|table| table.evidence() == evidence),
    };
    for text in &mut file.texts {
        for values in [&mut text.carried.values, &mut text.carried.study_values] {
            values.retain(|field, value| !owns(field, &value.evidence));
        }
    }
}

/// Takes the scanned sources' layers off the files that they no longer have. A file that has
/// gone keeps them, so that it can be named.
fn release_unlisted(
    rows: &mut Rows,
    before: &Rows,
    scanned: &HashSet<Id>,
    listings: &[Listing],
    claims: &[Vec<Claim>],
    had_faults: bool,
    progress: &dyn Progress,
) {
    let claims_to: HashMap<&Location, &[Claim]> = listings
        .iter()
        .map(|listing| &listing.location)
        .zip(claims.iter().map(Vec::as_slice))
        .collect();
    let zips = moves::listed_zips(listings);
    let mut dropped = Vec::new();
    for (id, file) in rows.files.clone() {
        let claims = file
            .location
            .as_ref()
            .and_then(|location| claims_to.get(location));
        let is_claimed = |layer: &Layer| {
            !scanned.contains(&layer.source)
                || claims.is_some_and(|claims| {
                    claims.iter().any(|claim| claim.scan.source == layer.source)
                })
        };
        if file.location.is_some() && file.layers.iter().all(is_claimed) {
            continue;
        }
        let has_gone = claims.is_none() && moves::is_missing(&file, &zips);
        let stays = |layer: &Layer| {
            let request = &rows.sources[&layer.source].source.request;
            let is_as_declared = before
                .sources
                .get(&layer.source)
                .is_some_and(|was| was.source.request == *request);
            match file.location {
                _ if is_claimed(layer) => true,
                // A pipe cannot be listed again, and a server may fail for a while.
                Some(Location::Address(_)) => {
                    is_as_declared && (had_faults || !request.paths.is_empty())
                }
                _ => is_as_declared && has_gone,
            }
        };
        let layers: Vec<Layer> = file
            .layers
            .iter()
            .filter(|layer| stays(layer))
            .cloned()
            .collect();
        if layers.is_empty() && !file.layers.is_empty() && file.present_texts().next().is_some() {
            dropped.push(file.name());
        }
        let file = rows.file_mut(id);
        file.layers = layers;
        file.gone |= has_gone;
    }
    if !dropped.is_empty() {
        progress.note(&format!(
            "no longer in any source, and left out: {} ({})",
            counted(dropped.len(), "file"),
            some_of(&dropped)
        ));
    }
}

/// A file that cannot be read is in none of the scanned sources.
fn withdraw(rows: &mut Rows, id: Id, scanned: &HashSet<Id>) {
    if rows.files[&id].texts.is_empty() {
        rows.files.remove(&id);
    } else {
        rows.file_mut(id)
            .layers
            .retain(|layer| !scanned.contains(&layer.source));
    }
}

impl Rows {
    /// A source that was added and has no texts left says nothing any more.
    pub(super) fn drop_empty_added_sources(&mut self) {
        let is_wanted = |file: &&Arc<FileRow>| {
            file.texts
                .iter()
                .any(|text| text.standing != Standing::Removed)
        };
        let layers = self
            .files
            .values()
            .filter(is_wanted)
            .flat_map(|file| &file.layers);
        let in_use: HashSet<Id> = layers.map(|layer| layer.source).collect();
        let added = self
            .sources
            .iter()
            .filter(|(id, row)| row.study.is_none() && !in_use.contains(id));
        for id in added.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.remove_source(id);
        }
    }
}
