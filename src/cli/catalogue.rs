//! `add`, `list`, `show`, `set` and `remove`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use dair::{Audit, Catalogue, Entry, Error, Format, Metadata, Progress};
use indicatif::HumanCount;

use super::arguments::{Periods, Reading, Selection, assignment};
use super::console::counted;
use super::extract::print_dropped;
use super::{Context, WrongCall};

#[derive(Args)]
pub struct Add {
    /// Files, folders and zips [default: all that were added before]
    paths: Vec<PathBuf>,
    /// Forget the options, tables and values that were given with these paths before
    #[arg(long, requires = "paths")]
    afresh: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Add {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let path = context.catalogue_path();
        if self.paths.is_empty() {
            if self.reading.says_how_to_read() || self.reading.language.is_some() || !path.exists()
            {
                bail!(WrongCall(
                    "name the files, folders or zips to add".to_owned()
                ));
            }
            let mut catalogue = Catalogue::open(path)?;
            let changes = catalogue.refresh(console)?;
            return context.tell_of(&changes, &catalogue);
        }
        let source = self.reading.source(&self.paths)?;
        if !path.exists() && !self.paths.iter().any(|path| path.exists()) {
            bail!("{}: no such file or folder", self.paths[0].display());
        }
        let mut catalogue = Catalogue::create(path)?;
        let changes = if self.afresh {
            catalogue.add_afresh(&source, console)?
        } else {
            catalogue.add(&source, console)?
        };
        context.tell_of(&changes, &catalogue)
    }
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    selection: Selection,
}

impl List {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let catalogue = context.read()?;
        let entries = self.selection.select(&catalogue, &[])?;
        let scheme = self.selection.scheme(&catalogue)?;
        console.table(&match console.format {
            Format::Table => Entry::overview(&entries, &scheme),
            _ => Entry::listing(&entries, &scheme),
        })?;
        let words = HumanCount(entries.iter().map(|entry| entry.words).sum());
        console.note(&format!(
            "{}, {words} words",
            counted(entries.len(), "text")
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
    /// Print what its reader left out instead, by reason
    #[arg(long, conflicts_with = "text")]
    dropped: bool,
    #[command(flatten)]
    periods: Periods,
}

impl Show {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let catalogue = context.read()?;
        let scheme = self.periods.scheme(Some(&catalogue))?;
        let entry = catalogue.select(&[self.name], &[], &scheme)?.remove(0);
        if self.text {
            return console.print(&catalogue.text(&entry)?.body);
        }
        let dropped = catalogue.dropped(&entry)?;
        if self.dropped {
            let Some(dropped) = dropped else {
                bail!(
                    "{} was read by another version of dair; `dair add` reads it again",
                    entry.name
                );
            };
            return print_dropped(&[(entry.name, dropped)], console);
        }
        let fields = entry.fields(&scheme);
        if console.format == Format::Csv {
            return console.table(&fields);
        }
        let mut entries = catalogue.entries()?;
        // A text whose file has gone is not among them.
        if entries.iter().all(|other| other.id != entry.id) {
            entries.push(entry.clone());
        }
        let audit = Audit::of(&catalogue, entries, console)?;
        let findings = audit.findings_of(&entry, &scheme)?;
        let passages = audit.foreign_passages(&entry, &catalogue)?;
        if console.format != Format::Json {
            let account = dropped.unwrap_or_default().account();
            return console.tables(&[fields, account, findings.without_empty_columns(), passages]);
        }
        let mut object = serde_json::Value::Object(entry.metadata.json());
        object["id"] = entry.id.into();
        object["file"] = entry.name.as_str().into();
        object["origin"] = entry.origin.as_str().into();
        object["words"] = entry.words.into();
        object["period"] = entry.field("period", &scheme).into();
        object["dropped"] = dropped.map(|dropped| dropped.json()).into();
        object["findings"] = findings.json();
        object["foreign_passages"] = passages.json();
        console.print(&format!("{object:#}\n"))
    }
}

#[derive(Args)]
pub struct Set {
    /// Texts by id, name or path, then FIELD=VALUE; an empty value means unknown
    #[arg(value_name = "TEXT|FIELD=VALUE", required_unless_present_any = ["from", "revert"])]
    arguments: Vec<String>,
    /// Take the changes from an edited `dair list --format csv`
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["arguments", "revert", "filters"])]
    from: Option<PathBuf>,
    /// Take back a correction, so that the field's earlier value shows again
    #[arg(long, value_name = "FIELD")]
    revert: Vec<String>,
    #[command(flatten)]
    selection: Selection,
}

impl Set {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let changed = match &self.from {
            Some(table) => self.apply_listing(table, context)?,
            None => self.apply_arguments(context)?,
        };
        context
            .console
            .note(&format!("{} changed", counted(changed, "text")));
        Ok(())
    }

    fn apply_listing(&self, table: &PathBuf, context: &Context) -> Result<usize> {
        let mut catalogue = context.write()?;
        let scheme = self.selection.scheme(&catalogue)?;
        match catalogue.correct_from(table, &scheme, context.console) {
            Err(faults @ (Error::Several(_) | Error::Input { .. })) => {
                bail!("{faults}\nNothing was changed.")
            }
            changed => Ok(changed?),
        }
    }

    fn apply_arguments(&self, context: &Context) -> Result<usize> {
        let (pairs, named): (Vec<String>, Vec<String>) = self
            .arguments
            .iter()
            .cloned()
            .partition(|argument| argument.contains('='));
        let names_texts = !named.is_empty() || !self.selection.filters.is_empty();
        if !names_texts || (pairs.is_empty() && self.revert.is_empty()) {
            let hint = "name the texts or give --where, and say what to set, as in: dair set 12 \
                        year=1843";
            bail!(WrongCall(hint.to_owned()));
        }
        let mut values = Metadata::default();
        for written in &pairs {
            let (field, value) = assignment(written)?;
            values.insert(field, value).map_err(WrongCall::from)?;
        }
        let mut catalogue = context.write()?;
        let texts = self.selection.select(&catalogue, &named)?;
        if texts.is_empty() {
            bail!("no text passes the filters, so nothing was changed");
        }
        Ok(catalogue.correct(&texts, &values, &self.revert, context.console)?)
    }
}

#[derive(Args)]
pub struct Remove {
    /// Texts by id, name or path
    #[arg(value_name = "TEXT", required_unless_present_any = ["filters", "gone"])]
    names: Vec<String>,
    /// The texts whose files have gone
    #[arg(long, conflicts_with_all = ["names", "filters"])]
    gone: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Remove {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let mut catalogue = Catalogue::open(context.catalogue_path())?;
        let texts = if self.gone {
            catalogue.gone()?
        } else {
            self.selection.select(&catalogue, &self.names)?
        };
        if texts.is_empty() && !self.gone {
            bail!("no text passes the filters, so nothing was removed");
        }
        catalogue.remove(&texts, console)?;
        console.note(&format!(
            "{} removed; the files themselves are untouched",
            counted(texts.len(), "text")
        ));
        Ok(())
    }
}
