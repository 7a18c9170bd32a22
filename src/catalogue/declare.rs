//! Takes in what the user declares: sources by `add` and `fetch`, and a study's own.

use std::path::PathBuf;

use super::rows::{Id, Rows, next_id};
use super::scan::Scan;
use super::sources::{SourceRow, StudyRow, with_targets};
use super::update::update;
use super::{Catalogue, Changes, View, store_setting};
use crate::disk::{Owner, place};
use crate::model::metadata::Scheme;
use crate::source::files::File;
use crate::source::{self, Context, Network, Source};
use crate::{Progress, Result};

/// A source with its files, which are listed before the catalogue is locked.
pub(crate) struct Listed {
    source: Source,
    files: Vec<Result<File>>,
}

impl Catalogue {
    /// Adds a source's texts. The source is kept with all that was given with it, and adding it
    /// again replaces only what is given again. A file that cannot be read is among the faults,
    /// and the others go in.
    pub fn add(&mut self, source: &Source, progress: &dyn Progress) -> Result<Changes> {
        self.fetch(source, &Network::default(), &self.scheme()?, progress)
    }

    /// Like [`Self::add`], for a source that needs the network. Its query may name a period of
    /// the `scheme`.
    pub fn fetch(
        &mut self,
        source: &Source,
        network: &Network,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<Changes> {
        self.check_writable()?;
        let listed = self.list(std::slice::from_ref(source), network, scheme, progress)?;
        self.add_listed(listed, false, progress)
    }

    /// Like [`Self::add`], but first forgets what was given with these paths before. Corrections
    /// stay.
    pub fn add_afresh(&mut self, source: &Source, progress: &dyn Progress) -> Result<Changes> {
        let sources = std::slice::from_ref(source);
        let listed = self.list(sources, &Network::default(), &self.scheme()?, progress)?;
        self.add_listed(listed, true, progress)
    }

    /// Looks through every source on disk again, as it was last declared.
    pub fn refresh(&mut self, progress: &dyn Progress) -> Result<Changes> {
        let own_file = self.path.clone();
        self.change(|connection, rows| {
            let before = rows.clone();
            let scans = Scan::all(rows, |_, _| true, progress)?;
            update(
                connection,
                rows,
                &before,
                scans,
                own_file.as_deref(),
                progress,
            )
        })
    }

    /// Lists or downloads the sources' files. Downloads are kept in this catalogue.
    pub(crate) fn list(
        &self,
        sources: &[Source],
        network: &Network,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<Vec<Listed>> {
        let context = Context::new(network, self, scheme, progress)?;
        let mut listed = Vec::new();
        for source in sources {
            let files = source::files(&source.provider, &source.request, &context)?;
            let mut source = source.clone();
            source.request.paths = lasting_paths(&source.request.paths)?;
            listed.push(Listed { source, files });
        }
        Ok(listed)
    }

    fn add_listed(
        &mut self,
        listed: Vec<Listed>,
        afresh: bool,
        progress: &dyn Progress,
    ) -> Result<Changes> {
        let own_file = self.path.clone();
        self.change(|connection, rows| {
            let before = rows.clone();
            let mut scans = Vec::new();
            for Listed { mut source, files } in listed {
                if afresh {
                    rows.forget_given(&with_targets(&source.request.paths));
                }
                if let Some(id) = rows.same_added(&source) {
                    source.recall_table_options(&rows.sources[&id].source)?;
                }
                let id = rows.declare_added(&source);
                scans.push(Scan::named(rows, id, &source, files, progress)?);
            }
            scans.extend(Scan::related(rows, &scans, progress)?);
            update(
                connection,
                rows,
                &before,
                scans,
                own_file.as_deref(),
                progress,
            )
        })
    }

    /// Puts these sources in place of the study's earlier ones, and makes it the study that other
    /// commands see.
    pub(crate) fn declare_study(
        &mut self,
        owner: &Owner,
        listed: Vec<Listed>,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<DeclaredStudy> {
        let own_file = self.path.clone();
        self.change(|connection, rows| {
            let before = rows.clone();
            let id = rows.declare_study(owner);
            store_setting(connection, "periods", scheme)?;
            let takes_everything = listed.is_empty();
            let mut earlier = rows.sources_of(id).into_iter();
            let mut scans = Vec::new();
            for (position, Listed { source, files }) in (1..).zip(listed) {
                let source_id = earlier.next().unwrap_or_else(|| next_id(&rows.sources));
                let row = SourceRow {
                    study: Some(id),
                    position,
                    source: source.clone(),
                };
                rows.sources.insert(source_id, row);
                scans.push(Scan::named(rows, source_id, &source, files, progress)?);
            }
            for dropped in earlier {
                rows.remove_source(dropped);
            }
            scans.extend(Scan::related(rows, &scans, progress)?);
            if takes_everything {
                scans = Scan::all(rows, |_, _| true, progress)?;
            }
            let changes = update(
                connection,
                rows,
                &before,
                scans,
                own_file.as_deref(),
                progress,
            )?;
            Ok(DeclaredStudy {
                id,
                view: rows.study_view(id),
                changes,
            })
        })
    }
}

pub(crate) struct DeclaredStudy {
    pub id: Id,
    pub view: View,
    pub changes: Changes,
}

/// The full paths, less those of pipes and those that lead nowhere.
fn lasting_paths(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let lasting = paths.iter().filter(|path| path.is_file() || path.is_dir());
    let mut paths = lasting
        .map(|path| place::link_path(path))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths.dedup();
    Ok(paths)
}

impl Rows {
    /// The source that was last added with the same files.
    fn same_added(&self, source: &Source) -> Option<Id> {
        let is_same = |row: &SourceRow| {
            (&row.source.provider, &row.source.request) == (&source.provider, &source.request)
                && row.study.is_none()
                && !row.is_rootless()
        };
        let same = self.sources.iter().filter(|(_, row)| is_same(row));
        same.max_by_key(|(_, row)| row.position).map(|(&id, _)| id)
    }

    fn declare_added(&mut self, source: &Source) -> Id {
        let added = self.sources.values().filter(|row| row.study.is_none());
        let position = added.map(|row| row.position).max().unwrap_or(0) + 1;
        let id = self
            .same_added(source)
            .unwrap_or_else(|| next_id(&self.sources));
        let new = || SourceRow {
            study: None,
            position,
            source: source.clone(),
        };
        let row = self.sources.entry(id).or_insert_with(new);
        row.source.merge(source);
        if source.gives_something() && row.position + 1 < position {
            row.position = position;
        }
        id
    }

    /// Drops the added sources that lie within these paths, and what was carried for their files.
    fn forget_given(&mut self, paths: &[PathBuf]) {
        let is_within = |path: &std::path::Path| paths.iter().any(|root| path.starts_with(root));
        for (id, row) in self.sources.clone() {
            if row.is_added_from_disk()
                && row.source.request.paths.iter().all(|path| is_within(path))
            {
                self.remove_source(id);
            }
        }
        for (id, file) in self.files.clone() {
            if file.path().is_some_and(is_within) {
                let mut layers = file.layers.clone();
                layers.retain(|layer| !self.sources[&layer.source].is_rootless());
                let file = self.file_mut(id);
                file.layers = layers;
                for text in &mut file.texts {
                    text.carried = Default::default();
                }
            }
        }
    }

    fn declare_study(&mut self, owner: &Owner) -> Id {
        let folder = &self.places.folder;
        let stored = owner.stored_in(folder);
        let find = |is_it: &dyn Fn(&Owner<String>) -> bool| {
            self.studies
                .iter()
                .find(|(_, study)| is_it(&study.owner))
                .map(|(&id, _)| id)
        };
        // Format 1 knew a study by its name alone, and kept no sources for it.
        let from_format_1 = find(&|known| known.name == owner.name && known.file.is_none())
            .filter(|&id| self.sources_of(id).is_empty());
        let id = find(&|known| known.file.is_some() && known.file == stored.file)
            .or_else(|| find(&|known| owner.is(known, folder)))
            .or(from_format_1)
            .unwrap_or_else(|| next_id(&self.studies));
        let split = self.studies.remove(&id).and_then(|study| study.split);
        self.studies.insert(
            id,
            StudyRow {
                owner: stored,
                split,
            },
        );
        self.current_study = Some(id);
        id
    }

    /// In the study's own order.
    fn sources_of(&self, study: Id) -> Vec<Id> {
        let own = self
            .sources
            .iter()
            .filter(|(_, row)| row.study == Some(study));
        let mut ids: Vec<Id> = own.map(|(&id, _)| id).collect();
        ids.sort_by_key(|id| self.sources[id].position);
        ids
    }

    pub(super) fn remove_source(&mut self, source: Id) {
        self.sources.remove(&source);
        for file in self.files.values_mut() {
            if file.layers.iter().any(|layer| layer.source == source) {
                std::sync::Arc::make_mut(file)
                    .layers
                    .retain(|layer| layer.source != source);
            }
        }
    }
}
