//! The field that each column of a table stands for.

use std::collections::BTreeMap;

use super::NOT_FIELDS;
use crate::model::metadata::{Years, field_name, file_headers, is_date};
use crate::model::text::{collapse, did_you_mean, fold};
use crate::source::grid::Row;

pub(super) const FILE: &str = "file";

/// The header that stands for all columns that are not named.
const ALL_OTHERS: &str = "*";

/// The columns that a user means by a header: those that have it, or else its synonyms.
pub(super) fn headed(row: &Row, header: &str) -> Vec<usize> {
    let same_by = |form: &dyn Fn(&str) -> String| {
        let wanted = form(header);
        Vec::from_iter((0..row.cells.len()).filter(|&at| form(&row.cells[at]) == wanted))
    };
    let exact = same_by(&|cell| fold(&collapse(cell)));
    if exact.is_empty() {
        same_by(&field_name)
    } else {
        exact
    }
}

/// Each column's field, which is empty if the column is passed over. Two columns that are both
/// mapped to a date are its first and last year, and are made one in the `rows`.
pub(super) fn fields(
    header: &Row,
    mapping: &BTreeMap<String, String>,
    rows: &mut [Row],
) -> Result<Vec<String>, String> {
    let mapped = mapped_fields(header, mapping)?;
    let mut fields = own_fields(header, &mapped);
    if mapping.contains_key(ALL_OTHERS) {
        let others = fields.iter_mut().filter(|field| *field != FILE);
        others.for_each(String::clear);
    }
    for (&at, field) in &mapped {
        fields[at].clone_from(field);
    }
    let mut first_columns = BTreeMap::new();
    for at in 0..fields.len() {
        let field = fields[at].clone();
        let first = *first_columns.entry(field.clone()).or_insert(at);
        if field.is_empty() || first == at {
            continue;
        }
        if !is_date(&field) || !mapped.contains_key(&at) || mapped.get(&first) != Some(&field) {
            return Err(format!(
                "two columns are called `{field}`; rename one, \
                 or pass over it with --column '{}=_'",
                header.cells[at]
            ));
        }
        for row in &mut *rows {
            join_years(row, first, at);
        }
        fields[at].clear();
    }
    Ok(fields)
}

/// The fields that the user gave, by column.
fn mapped_fields(
    header: &Row,
    mapping: &BTreeMap<String, String>,
) -> Result<BTreeMap<usize, String>, String> {
    let mut mapped = BTreeMap::new();
    for (written, field) in mapping {
        let field = field_name(field);
        if written == ALL_OTHERS {
            if field.is_empty() {
                continue;
            }
            return Err("the columns `*` can only be passed over; write `*=_`".to_owned());
        }
        if !["", FILE].contains(&&*field) && NOT_FIELDS.contains(&&*field) {
            return Err(format!("`{field}` cannot be a field; choose another name"));
        }
        let columns = headed(header, written);
        if columns.is_empty() {
            let suggestion = did_you_mean(written, header.cells.iter().map(String::as_str));
            return Err(format!("no column is called `{written}`{suggestion}"));
        }
        mapped.extend(columns.into_iter().map(|at| (at, field.clone())));
    }
    Ok(mapped)
}

/// The fields of the other columns, by their headers. None takes a field that the user gave.
fn own_fields(header: &Row, mapped: &BTreeMap<usize, String>) -> Vec<String> {
    let mut fields = Vec::from_iter(header.cells.iter().map(|cell| field_name(cell)));
    for &at in mapped.keys() {
        fields[at].clear();
    }
    let position = |name: &str| fields.iter().position(|field| field == name);
    let file = position(FILE).or_else(|| file_headers().find_map(position));
    // Beside a year, a date is something else, such as the day of a letter.
    let year = position("year").or(position("date"));
    let is_given = |field: &str| mapped.values().any(|given| given == field);
    for (at, name) in [(file, FILE), (year, "year")] {
        if let Some(at) = at.filter(|_| !is_given(name)) {
            fields[at] = name.to_owned();
        }
    }
    for field in fields.iter_mut().filter(|field| is_given(field)) {
        field.clear();
    }
    fields
}

/// Puts the range of two cells into the first. One that is no date takes its place instead, to be
/// reported like any other.
fn join_years(row: &mut Row, first: usize, second: usize) {
    let Some(other) = row.cells.get(second).filter(|cell| super::is_known(cell)) else {
        return;
    };
    let own = &row.cells[first];
    row.cells[first] = match (Years::parse(own), Years::parse(other)) {
        (Some(a), Some(b)) => {
            let (from, to) = (a.from.min(b.from), a.to.max(b.to));
            Years { from, to }.to_string()
        }
        (None, _) if super::is_known(own) => return,
        _ => other.clone(),
    };
}
