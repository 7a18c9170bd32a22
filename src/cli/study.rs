//! `run` and `init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use dair::Progress;
use dair::output::{self, Format, Table, distances};
use dair::source::remote::Network;
use dair::study::{Lock, Results, Study, TEMPLATE};

use super::Context;
use super::arguments::load_study;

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
    network: Network,
}

impl Run {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (mut study, out) = (
            load_study(&self.study, &self.network)?,
            self.out.clone().unwrap_or_default(),
        );
        study.repeats = self.repeats.unwrap_or(study.repeats);
        let catalogue = context.catalogue_in(&out);
        let mut results = vec![(
            study.name.clone(),
            self.run_in(&out, &study, [&catalogue, &catalogue], context)?,
        )];
        if let Some(mut beside) = study.beside.take() {
            // It may read the same files differently, so it has a catalogue of its own.
            let out = out.join(&beside.name);
            beside.network = Network {
                refresh: false,
                ..study.network
            };
            results.push((
                beside.name.clone(),
                self.run_in(&out, &beside, [&out.join("dair.db"), &catalogue], context)?,
            ));
        }
        match context.console.format {
            Format::Table => Ok(()),
            _ => context.console.table(&Table::stacked(
                "study",
                results.iter().map(|(name, results)| {
                    (name.as_str(), distances::by_spelling(&results.measured))
                }),
            )),
        }
    }

    fn run_in(
        &self,
        out: &Path,
        study: &Study,
        [catalogue, downloads]: [&Path; 2],
        context: &Context,
    ) -> Result<Results> {
        let console = context.console;
        let lock = self
            .locked
            .then(|| Lock::read(&out.join(Lock::FILE)))
            .transpose()?;
        let results = study.run_with(catalogue, downloads, lock.as_ref(), console)?;
        output::write("run", &output::study::files(study, &results)?, out)?;
        console.notes(output::corpus::notes(&results.split, &results.entries)?);
        console.notes(distances::notes(&results.measured.spellings[0].matrix));
        context.point_to_report(out);
        if console.format == Format::Table {
            console.print(&format!(
                "{}\n\n",
                format!("{}\n{}", study.title, study.note).trim()
            ))?;
            for spelling in &results.measured.spellings {
                let matrix = distances::matrix(&spelling.matrix).render(Format::Table);
                console.print(&format!(
                    "In {} spelling ({}):\n{matrix}\n",
                    spelling.name, study.measure.settings
                ))?;
            }
        }
        Ok(results)
    }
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
        let written = std::fs::File::create_new(&self.file)
            .and_then(|mut file| file.write_all(TEMPLATE.as_bytes()));
        written.map_err(|error| {
            anyhow!("{name}: {error}; give another name, as in `dair init other.toml`")
        })?;
        context.console.note(&format!(
            "wrote {name}; say in it where your texts are, then: dair run {name}"
        ));
        Ok(())
    }
}
