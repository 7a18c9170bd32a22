//! `run` and `init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use dair::{Catalogue, Format, Progress, Results, Study, Table};

use super::Context;
use super::arguments::load_study;
use super::console::{Console, counted};
use super::fetch::NetworkArgs;

#[derive(Args)]
pub struct Run {
    /// A study file, or a built-in study such as `sample`
    study: String,
    /// The folder for the catalogue and the results [default: the current one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Give the results that the folder's dair.lock records, or say what has changed
    #[arg(long)]
    locked: bool,
    /// Split again under this many seeds in all, so that the choice of training texts counts too
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    repeats: Option<u64>,
    #[command(flatten)]
    network: NetworkArgs,
}

impl Run {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let mut study = load_study(&self.study, &self.network, context)?;
        study.repeats = self.repeats.unwrap_or(study.repeats);
        study.locked = self.locked;
        let out = self.out.unwrap_or_default();
        let results = study.run(&out, context.console)?;
        warn_of_unused_corrections(&out, context)?;

        let mut tables = vec![(study.name(), tell_of(&study, &results, &out, context)?)];
        if let (Some(beside), Some(results)) = (&study.beside, results.beside()) {
            let out = out.join(beside.name());
            tables.push((beside.name(), tell_of(beside, results, &out, context)?));
        }
        match context.console.format {
            Format::Table => Ok(()),
            _ => {
                // If only one of the two has distances, the other's table is among its files.
                let columns = tables[0].1.columns().to_vec();
                tables.retain(|(_, table)| table.columns() == columns);
                context.console.table(&Table::stacked("study", tables))
            }
        }
    }
}

/// `dair set` writes to the current folder's catalogue, and a run has its own among its results.
fn warn_of_unused_corrections(out: &Path, context: &Context) -> Result<()> {
    let here = context.catalogue_path();
    let used = out.join(&here);
    if context.catalogue.is_some() || here == used {
        return Ok(());
    }
    // The run did not need it, so it may as well be missing or unreadable.
    let Ok(catalogue) = Catalogue::read_only(&here) else {
        return Ok(());
    };
    let unused = catalogue.corrected_but_not_in(&Catalogue::read_only(&used)?)?;
    if let Some(first) = unused.first() {
        context.console.warn(&format!(
            "this run used {}, without the corrections that {here} has for {}, such as {}; give \
             `--catalogue {here}` to use them",
            used.display(),
            counted(unused.len(), "text"),
            first.name,
            here = here.display()
        ));
    }
    Ok(())
}

/// Prints what a reader wants at once, and returns for a program the distances, or else the
/// comparison.
fn tell_of(study: &Study, results: &Results, out: &Path, context: &Context) -> Result<Table> {
    let console = context.console;
    console.notes(results.comparison().iter().flat_map(|found| found.notes()));
    console.notes(results.split().iter().flat_map(|split| split.notes()));
    console.notes(results.distances().iter().flat_map(|found| found.notes()));
    context.point_to_report(out);
    if console.format == Format::Table {
        print_summary(study, results, console)?;
    }
    Ok(match results.distances() {
        Ok(distances) => distances.table("spellings")?,
        Err(_) => results.table("comparison")?.clone(),
    })
}

fn print_summary(study: &Study, results: &Results, console: &Console) -> Result<()> {
    let print = |line: &str| console.line(line);
    study
        .title
        .lines()
        .chain(study.note.lines())
        .try_for_each(print)?;
    if let Ok(comparison) = results.comparison() {
        print("")?;
        comparison
            .findings()
            .iter()
            .try_for_each(|sentence| print(sentence))?;
    }
    print("")?;
    for spelling in results
        .distances()
        .iter()
        .flat_map(|found| found.spellings())
    {
        let matrix = results
            .table(&format!("matrix-{spelling}"))?
            .render(Format::Table);
        console.print(&format!(
            "In {spelling} spelling ({}):\n{matrix}\n",
            study.measure
        ))?;
    }
    Ok(())
}

#[derive(Args)]
pub struct Init {
    /// The file to write
    #[arg(default_value = "study.toml")]
    file: PathBuf,
}

impl Init {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let name = self.file.display();
        std::fs::File::create_new(&self.file)
            .and_then(|mut file| file.write_all(Study::TEMPLATE.as_bytes()))
            .map_err(|error| {
                anyhow!("{name}: {error}; give another name, as in `dair init other.toml`")
            })?;
        context.console.note(&format!(
            "wrote {name}; say in it where your texts are, then: dair run {name}"
        ));
        Ok(())
    }
}
