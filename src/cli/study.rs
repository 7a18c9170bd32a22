//! `run` and `init`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use dair::Progress;
use dair::report::{self, Format, distances};
use dair::study::{Study, TEMPLATE};

use super::Context;

#[derive(Args)]
pub struct Run {
    /// A study file, or a built-in study such as `sample`
    study: String,
    /// The folder for the catalogue and the results [default: the current one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Run {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (study, out, console) = (Study::load(&self.study)?, self.out.unwrap_or_default(), context.console);
        std::fs::create_dir_all(&out).map_err(|error| anyhow!("{}: {error}", out.display()))?;
        let results =
            study.run(&context.catalogue.clone().unwrap_or_else(|| out.join(context.catalogue_path())), console)?;
        report::write(&results, &out)?;
        console.notes(report::corpus::notes(&results.split, &results.entries)?);
        console.notes(distances::notes(&results.spellings[0].matrix));
        console.note(&format!("the tables, with intervals, are in {}", out.join("tables").display()));
        if console.format != Format::Table {
            return console.table(&distances::by_spelling(&results));
        }
        console.print(&format!("{}\n{}\n", study.title, study.note).replace("\n\n", "\n"))?;
        for spelling in &results.spellings {
            console.print(&format!("\nIn {} spelling ({}):\n", spelling.name, study.settings))?;
            console.table(&distances::matrix(&spelling.matrix))?;
        }
        Ok(())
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
        let written = std::fs::File::create_new(&self.file).and_then(|mut file| file.write_all(TEMPLATE.as_bytes()));
        written.map_err(|error| anyhow!("{name}: {error}; give another name, as in `dair init other.toml`"))?;
        context.console.note(&format!("wrote {name}; say in it where your texts are, then: dair run {name}"));
        Ok(())
    }
}
