//! `audit`, `coverage`, `split` and `export`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use dair::Progress;
use dair::model::text::counted;
use dair::output::export::{self, Layout};
use dair::output::{Format, corpus};
use dair::screen::Audit;
use dair::source::files::read_texts;
use dair::split::Design;

use super::Context;
use super::arguments::{Periods, Reading, load_rules};

#[derive(Args)]
pub struct Screen {
    /// Screen the files in this folder or zip instead of the catalogue
    #[arg(long)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    selection: super::arguments::Selection,
    #[command(flatten)]
    reading: Reading,
}

impl Screen {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let (audit, scheme) = match &self.dir {
            Some(folder) => (
                Audit::of_texts(
                    &read_texts(folder, &self.reading.options(), console)?,
                    console,
                ),
                self.selection.periods.scheme(None)?,
            ),
            None => {
                let mut catalogue = context.open()?;
                let ((_, scheme), entries) = (
                    self.selection.select(&catalogue, &[])?,
                    catalogue.entries()?,
                );
                (Audit::of(&mut catalogue, entries, console)?, scheme)
            }
        };
        let findings = corpus::findings(&audit, &scheme, &|entry| {
            entry.passes(&self.selection.filters, &scheme)
        });
        console.note(&format!(
            "{} screened",
            counted(audit.entries.len(), "text")
        ));
        match console.format {
            Format::Table if findings.is_empty() => console.print("Nothing was found.\n"),
            Format::Table => console.print(&findings.sections()),
            _ => console.table(&findings),
        }
    }
}

#[derive(Args)]
pub struct Coverage {
    #[command(flatten)]
    design: Design,
    #[command(flatten)]
    periods: Periods,
}

impl Coverage {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let mut catalogue = context.open()?;
        let (entries, scheme) = (catalogue.entries()?, self.periods.scheme(Some(&catalogue))?);
        let pool = self.design.pool(
            &Audit::of(&mut catalogue, entries, context.console)?,
            &scheme,
        )?;
        context.console.notes(corpus::left_out_note(&pool.left_out));
        context.console.table(&corpus::coverage(
            &pool,
            &scheme,
            self.design.budget()?.0.iter().sum(),
        ))
    }
}

#[derive(Args)]
pub struct MakeSplit {
    /// The name to store it under
    name: String,
    #[command(flatten)]
    design: Design,
    #[command(flatten)]
    periods: Periods,
    /// Print the split's texts, or those left out, instead of the sizes of its parts
    #[arg(long, value_name = "WHAT", value_parser = ["texts", "left-out"])]
    list: Option<String>,
    /// Print the stored split instead of making one
    #[arg(long)]
    stored: bool,
}

impl MakeSplit {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (mut catalogue, console) = (context.open()?, context.console);
        let (entries, scheme) = (catalogue.entries()?, self.periods.scheme(Some(&catalogue))?);
        if self.name.trim().is_empty() {
            bail!(super::WrongCall("a split needs a name".to_owned()));
        }
        let split = if self.stored {
            catalogue.split(&self.name)?
        } else {
            self.design.split(
                &mut catalogue,
                &self.name,
                entries.clone(),
                &scheme,
                console,
            )?
        };
        console.table(&match self.list.as_deref() {
            None => corpus::parts(&split, &entries)?,
            Some("texts") => corpus::members(&split, &entries)?,
            Some(_) => corpus::left_out(&split.left_out),
        })?;
        console.notes(corpus::notes(&split, &entries)?);
        if !split.left_out.is_empty() && self.list.is_none() {
            console.note(&format!(
                "to see what was left out and why: dair split {} --stored --list left-out",
                self.name
            ));
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Export {
    /// A stored split
    name: String,
    /// The folder to write. It must be new, empty, or an earlier export
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
    /// Rule files to apply, such as `common`; several are separated by commas
    #[arg(long)]
    rules: Option<String>,
    /// The shape of the export
    #[arg(long = "as", value_parser = super::arguments::choice::<Layout>(), default_value_t)]
    layout: Layout,
    /// A sentence to a line, in lower case and without punctuation
    #[arg(long)]
    sentences: bool,
}

impl Export {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (rules, catalogue) = (load_rules(self.rules.as_deref())?, context.open()?);
        let corpus = export::prepare(
            catalogue.corpus(&catalogue.split(&self.name)?)?,
            rules.as_ref(),
            self.sentences,
            context.console,
        )?;
        export::write(&corpus, &self.to, self.layout)?;
        context.console.note(&format!(
            "exported {} to {}",
            counted(corpus.texts().count(), "text"),
            self.to.display()
        ));
        Ok(())
    }
}
