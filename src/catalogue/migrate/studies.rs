//! The studies of a catalogue in format 1, which kept only their names and results.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rusqlite::Connection;

use super::texts::OldFile;
use crate::Result;
use crate::catalogue::from_json;
use crate::catalogue::rows::{Id, next_id};
use crate::catalogue::sources::StudyRow;
use crate::disk::Owner;

/// The studies that have results. Each is taken to own the split of its name, unless other numbers
/// of test texts show that it was made again by hand. Its settings are compared when it next runs.
pub(super) fn old_studies(connection: &Connection) -> Result<BTreeMap<Id, StudyRow>> {
    let mut studies = BTreeMap::new();
    let mut query = connection.prepare("SELECT study, result FROM results ORDER BY study")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let name: String = row.get(0)?;
        let result: serde_json::Value = from_json(row, 1)?;
        let scores = result
            .pointer("/0/spellings/0/matrix/splits/0/0/tests")
            .and_then(|tests| tests.as_array());
        let measured = scores
            .into_iter()
            .flatten()
            .map(|texts| texts.as_array().map(Vec::len));
        let mut counts = connection.prepare_cached(
            "SELECT count(*) FROM members WHERE split = ? AND part = 'test' \
             GROUP BY grouping ORDER BY grouping",
        )?;
        let stored = counts
            .query_map([&name], |row| row.get(0))?
            .collect::<Result<Vec<Option<usize>>, _>>()?;
        let split = measured.eq(stored).then(|| name.clone());
        let owner = Owner {
            name,
            file: None,
            digest: None,
        };
        studies.insert(next_id(&studies), StudyRow { owner, split });
    }
    connection.execute(
        "UPDATE splits SET design = json_set(design, '$.maker_is_guessed', json('true'))",
        [],
    )?;
    Ok(studies)
}

/// Sets apart the values of the texts that a study chose among, which may be that study's alone.
pub(super) fn set_study_values_apart(connection: &Connection, files: &mut [OldFile]) -> Result<()> {
    let mut used = HashSet::default();
    let mut query = connection.prepare("SELECT study FROM results")?;
    for study in query.query_map([], |row| row.get::<_, String>(0))? {
        used.extend(texts_of_old_study(connection, &study?)?);
    }
    let texts = files.iter_mut().flat_map(|file| &mut file.texts);
    for text in texts.filter(|text| used.contains(&text.id)) {
        text.carried.study_values = std::mem::take(&mut text.carried.values);
    }
    Ok(())
}

/// The texts that a study chose among, if it has not run since format 1.
pub(in crate::catalogue) fn texts_of_old_study(
    connection: &Connection,
    name: &str,
) -> Result<HashSet<Id>> {
    let mut query = connection.prepare(
        "SELECT text.value FROM splits, json_each(design, '$.made_from[2]') AS text \
         WHERE name = ? AND design ->> 'maker_is_guessed'",
    )?;
    let texts = query.query_map([name], |row| row.get(0))?;
    Ok(texts.collect::<Result<_, _>>()?)
}
