//! `compare`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use dair::{AuthorTable, Comparison, Design, Format, Layout, Progress, Sampling, Table};

use super::arguments::{ALREADY_READ, Measuring, Reading, Selection, large_number};
use super::console::{Console, counted};
use super::{Context, WrongCall};

#[derive(Args)]
pub struct Compare {
    /// The fields that make a group [default: language,period]
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', num_args = 1..)]
    by: Vec<String>,
    /// Compare only texts that agree in these fields, or `none` [default: genre,form where known]
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', num_args = 1..)]
    within: Vec<String>,
    /// The field whose values vary independently, or `text` [default: author; with --by author,
    /// work]
    #[arg(long, value_name = "FIELD")]
    unit: Option<String>,
    /// The symbols taken from each unit [default: 10,000, or fewer if too few units would remain]
    #[arg(long, value_name = "N", value_parser = large_number)]
    sample: Option<u64>,
    /// The same seed and texts give the same passages and tests [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print something else than the pairs of groups
    #[arg(long, value_name = "WHAT")]
    list: Option<Listing>,
    /// Also write each unit's sample into this folder, which must be new, empty, or an earlier
    /// export
    #[arg(long, value_name = "DIR")]
    samples_to: Option<PathBuf>,
    /// Compare the files in this folder or zip instead of the catalogue
    #[arg(long)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Listing {
    /// The authors or other units, with their groups
    Units,
    /// Every sample's bits under every other one's model
    Table,
    /// The texts that screening left out
    LeftOut,
}

impl Compare {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let table = self.author_table(context)?;
        if let Some(folder) = &self.samples_to {
            table.samples().export(folder, Layout::Folders, console)?;
        }
        if let Some(Listing::Table) = self.list {
            return console.table(&table.table());
        }
        let comparison = table.compare(console)?;
        match self.list {
            Some(Listing::Units) => return console.table(&comparison.table("units")?),
            Some(_) => return console.table(&comparison.table("left-out")?),
            None if console.format == Format::Table => print_for_reading(&comparison, console)?,
            None => console.table(&comparison.table("comparison")?)?,
        }
        console.notes(comparison.notes());
        let left_out = comparison.table("left-out")?.len();
        if left_out > 0 {
            let texts = counted(left_out, "text");
            console.note(&format!("{texts} left out; --list left-out says why"));
        }
        Ok(())
    }

    fn author_table(&self, context: &Context) -> Result<AuthorTable> {
        let console = context.console;
        let design = Design {
            filters: self.selection.filters.clone(),
            by: self.by.clone(),
            seed: self.seed,
            ..Design::default()
        };
        let sampling = Sampling {
            within: self.within.clone(),
            unit: self.unit.clone(),
            sample: self.sample.map(|symbols| symbols as usize),
        };
        sampling.check().map_err(WrongCall::from)?;
        let mut measure = self.measuring.measure(false)?;
        measure.language.clone_from(&self.reading.language);

        if let Some(folder) = &self.dir {
            let texts = self.reading.texts(context, std::slice::from_ref(folder))?;
            let scheme = self.selection.periods.scheme(None)?;
            return Ok(AuthorTable::of_texts(
                texts, &design, &sampling, &scheme, &measure, console,
            )?);
        }
        if self.reading.says_how_to_read() {
            bail!(WrongCall(ALREADY_READ.to_owned()));
        }
        let catalogue = context.read_and_remember()?;
        let scheme = self.selection.scheme(&catalogue)?;
        Ok(AuthorTable::of(
            &catalogue, &design, &sampling, &scheme, &measure, console,
        )?)
    }
}

/// The pairs that have any figure, then the findings.
fn print_for_reading(comparison: &Comparison, console: &Console) -> Result<()> {
    let pairs = comparison.table("comparison")?;
    let mut shown = Table::new(pairs.columns());
    for (row, excess) in pairs.rows().zip(pairs.column("excess_bits")?) {
        if excess.number().is_some() {
            shown.push(row.iter().cloned());
        }
    }
    console.table(&shown)?;
    console.print("\n")?;
    for sentence in comparison.findings() {
        console.line(&sentence)?;
    }
    Ok(())
}
