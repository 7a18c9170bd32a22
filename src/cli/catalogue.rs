//! `add`, `list`, `show`, `set`, `remove` and `extract`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use dair::Progress;
use dair::catalogue::{Catalogue, Entry};
use dair::extract::Extracted;
use dair::import::{self, Import};
use dair::model::metadata::{Basis, FIELDS, Metadata, field_name};
use dair::model::text::{count_words, counted, thousands};
use dair::output::{self, Format, Table};
use dair::screen::Audit;
use dair::source::files;
use dair::source::table;
use serde_json::{Value, json};

use super::arguments::{Periods, Reading, Selection, assignments};
use super::{Context, WrongCall};

/// What the user says about the texts that are added or fetched.
#[derive(Args)]
pub struct Describing {
    /// A spreadsheet with a `file` column and a column for each field
    #[arg(long, value_name = "TABLE")]
    metadata: Option<String>,
    /// A value for every text
    #[arg(long, value_name = "FIELD=VALUE")]
    set: Vec<String>,
    /// The fields that the folders' names give, such as period/genre; _ passes over a folder
    #[arg(long, value_name = "FIELDS", value_delimiter = '/')]
    folders: Vec<String>,
}

impl Describing {
    pub fn import(&self) -> Result<Import> {
        Ok(Import {
            set: assignments(&self.set, Basis::User, "--set")?,
            table: self
                .metadata
                .as_ref()
                .map(|name| table::Table::load(name, Path::new(""), &[]))
                .transpose()?,
            folders: self.folders.iter().map(|field| field_name(field)).collect(),
            ..Import::default()
        })
    }
}

#[derive(Args)]
pub struct Add {
    /// Files, folders and zips
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    describing: Describing,
    /// Make one text of the page files in each folder
    #[arg(long)]
    join: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Add {
    pub(super) fn run(mut self, context: &Context) -> Result<()> {
        self.describing.set.extend(
            self.reading
                .language
                .iter()
                .map(|language| format!("language={language}")),
        );
        let import = Import {
            options: self.reading.options(),
            join: self.join,
            ..self.describing.import()?
        };
        let mut catalogue = Catalogue::create(&context.catalogue_path())?;
        context.imported(
            &import.run(
                &mut catalogue,
                self.paths
                    .iter()
                    .flat_map(|path| files::list(path))
                    .collect(),
                context.console,
            )?,
        );
        Ok(())
    }
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    selection: Selection,
}

impl List {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (entries, scheme) = self.selection.select(&context.open()?, &[])?;
        context.console.table(&output::corpus::listing(
            &entries,
            &scheme,
            context.console.format == Format::Table,
        ))?;
        context.console.note(&format!(
            "{}, {} words",
            counted(entries.len(), "text"),
            thousands(entries.iter().map(|entry| entry.words).sum())
        ));
        Ok(())
    }
}

#[derive(Args)]
pub struct Show {
    /// A text's id, name or path
    #[arg(value_name = "TEXT")]
    name: String,
    /// Print the running text instead
    #[arg(long)]
    text: bool,
    #[command(flatten)]
    periods: Periods,
}

impl Show {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (mut catalogue, console) = (context.open()?, context.console);
        let (entries, scheme) = (catalogue.entries()?, self.periods.scheme(Some(&catalogue))?);
        let entry = Entry::find(&entries, &self.name)?.clone();
        let body = catalogue.body(&entry)?;
        if self.text {
            return console.print(&body);
        }
        let audit = Audit::of(&mut catalogue, entries, console)?;
        let at = audit
            .entries
            .iter()
            .position(|audited| audited.id == entry.id)
            .unwrap_or_default();
        let fields = output::corpus::fields(&entry, &scheme);
        let findings = output::corpus::findings(&audit, &scheme, &|other| other.id == entry.id);
        let passages = output::corpus::passages(&audit.findings[at].foreign, &body);
        match console.format {
            Format::Json => {
                let mut object = described(&entry.metadata);
                let own = json!({ "id": entry.id, "file": entry.name, "origin": entry.origin, "words": entry.words, "period": entry.field("period", &scheme) });
                let found =
                    json!({ "findings": findings.json(), "foreign_passages": passages.json() });
                object.extend(
                    [own, found]
                        .into_iter()
                        .filter_map(|value| value.as_object().cloned())
                        .flatten(),
                );
                console.print(&format!("{:#}\n", Value::Object(object)))
            }
            Format::Csv => console.table(&fields),
            _ => console.tables(&[fields, findings.without_empty_columns(), passages]),
        }
    }
}

/// Every known field, null where it is unknown, with the evidence for the others.
fn described(metadata: &Metadata) -> serde_json::Map<String, Value> {
    let fields = FIELDS
        .into_iter()
        .filter(|field| !["period", "use", "foreign"].contains(field))
        .chain(metadata.iter().map(|(field, _)| field));
    let value = |field: &str| match metadata.get(field) {
        Some(year) if field.ends_with("year") => {
            year.parse::<i32>().map_or(year.into(), Value::from)
        }
        other => other.into(),
    };
    fields
        .map(|field| (field.to_owned(), value(field)))
        .chain([("evidence".to_owned(), json!(metadata))])
        .collect()
}

#[derive(Args)]
pub struct Set {
    /// Texts by id, name or path, then FIELD=VALUE; an empty value means unknown
    #[arg(value_name = "TEXT|FIELD=VALUE", required_unless_present_any = ["from", "revert"])]
    arguments: Vec<String>,
    /// Take the changes from an edited `dair list --format csv`
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["arguments", "revert", "filters"])]
    from: Option<String>,
    /// Take back a correction, so that the field's earlier value shows again
    #[arg(long, value_name = "FIELD")]
    revert: Vec<String>,
    #[command(flatten)]
    selection: Selection,
}

impl Set {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (pairs, named): (Vec<String>, Vec<String>) = self
            .arguments
            .into_iter()
            .partition(|argument| argument.contains('='));
        let changes = assignments(&pairs, Basis::Correction, "dair set")?;
        if self.from.is_none()
            && ((named.is_empty() && self.selection.filters.is_empty())
                || (pairs.is_empty() && self.revert.is_empty()))
        {
            bail!(WrongCall(
                "name the texts or give --where, and say what to set, as in: dair set 12 year=1843"
                    .to_owned()
            ));
        }
        let mut catalogue = context.open()?;
        let (entries, scheme) = self.selection.select(&catalogue, &named)?;
        let corrections = match self.from {
            Some(name) => import::corrections(
                &table::Table::load(&name, Path::new(""), &["id", "name"])?,
                &entries,
                &scheme,
            )
            .or_else(|faults| {
                faults.iter().for_each(|fault| context.console.fault(fault));
                bail!("nothing was changed; mend the table and try again")
            })?,
            None if entries.is_empty() => {
                bail!("no text passes the filters, so nothing was changed")
            }
            None => entries
                .iter()
                .map(|entry| (entry.id, changes.clone()))
                .collect(),
        };
        catalogue.correct(
            &corrections,
            &self
                .revert
                .iter()
                .map(|field| field_name(field))
                .collect::<Vec<_>>(),
        )?;
        context
            .console
            .note(&format!("{} changed", counted(corrections.len(), "text")));
        Ok(())
    }
}

#[derive(Args)]
pub struct Remove {
    /// Texts by id, name or path
    #[arg(value_name = "TEXT", required_unless_present = "filters")]
    names: Vec<String>,
    #[command(flatten)]
    selection: Selection,
}

impl Remove {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let mut catalogue = context.open()?;
        let ids: Vec<i64> = self
            .selection
            .select(&catalogue, &self.names)?
            .0
            .iter()
            .map(|entry| entry.id)
            .collect();
        if ids.is_empty() {
            bail!("no text passes the filters, so nothing was removed");
        }
        catalogue.remove(&ids)?;
        context.console.note(&format!(
            "{} removed; the files themselves are untouched",
            counted(ids.len(), "text")
        ));
        Ok(())
    }
}

#[derive(Args)]
pub struct Extract {
    /// The file; also several, a folder or a zip
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Make one text of the page files in each folder
    #[arg(long)]
    join: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Extract {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (console, options) = (context.console, self.reading.options());
        let mut listed = Vec::new();
        for file in self.paths.iter().flat_map(|path| files::list(path)) {
            listed.extend(
                file.inspect_err(|fault| console.fault(fault))
                    .ok()
                    .filter(|file| {
                        !file.is_table() || self.paths.contains(&file.shown.clone().into())
                    }),
            );
        }
        let listed = if self.join {
            files::join_pages(listed)
        } else {
            listed
        };
        let fields = [
            "title",
            "author",
            "year",
            "edition_year",
            "language",
            "genre",
        ];
        let (mut objects, mut table) = (
            Vec::new(),
            Table::new(["file"].into_iter().chain(fields).chain(["words", "text"])),
        );
        for batch in listed.chunks(4 * rayon::current_num_threads()) {
            use rayon::prelude::*;
            for (file, texts) in batch.iter().zip(
                batch
                    .par_iter()
                    .map(|file| file.extract(&options))
                    .collect::<Vec<_>>(),
            ) {
                for Extracted {
                    text,
                    metadata,
                    format,
                    warnings,
                    ..
                } in texts
                    .inspect_err(|fault| console.fault(fault))
                    .unwrap_or_default()
                {
                    console.notes(
                        warnings
                            .iter()
                            .map(|warning| format!("{}: {warning}", file.shown)),
                    );
                    match console.format {
                        Format::Table => console.print(&text)?,
                        Format::Json => {
                            let mut object = Value::Object(described(&metadata));
                            (object["file"], object["format"], object["words"]) = (
                                file.shown.as_str().into(),
                                format.into(),
                                count_words(&text).into(),
                            );
                            (object["warnings"], object["text"]) = (warnings.into(), text.into());
                            objects.push(object);
                        }
                        _ => {
                            let values = [Some(file.shown.as_str())]
                                .into_iter()
                                .chain(fields.map(|field| metadata.get(field)))
                                .map(Into::into);
                            table.push(values.chain([count_words(&text).into(), text.into()]));
                        }
                    }
                }
            }
        }
        match objects.len() {
            0 if table.is_empty() => Ok(()),
            0 => console.table(&table),
            1 => console.print(&format!("{:#}\n", objects[0])),
            _ => console.print(&format!("{:#}\n", Value::from(objects))),
        }
    }
}
