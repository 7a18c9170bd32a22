//! `find` and `fetch`.

use anyhow::Result;
use clap::Args;
use dair::Progress;
use dair::catalogue::Catalogue;
use dair::model::text::{counted, excerpt};
use dair::output::{Format, Table};
use dair::source::remote::{Fetcher, Network, Query, Source};

use super::Context;
use super::arguments::Periods;
use super::catalogue::Describing;

#[derive(Args)]
pub struct Find {
    /// Where to look
    #[arg(value_enum, ignore_case = true)]
    source: Source,
    /// Words of a title or name; for Wikisource, also a category
    words: Vec<String>,
    #[command(flatten)]
    periods: Periods,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    network: Network,
}

impl Find {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (catalogue, console) = (
            Catalogue::create(&context.catalogue_path())?,
            context.console,
        );
        let scheme = self.periods.scheme(Some(&catalogue))?;
        let found = Fetcher::new(&self.network, &catalogue, &scheme, console)?.find(
            self.source,
            &self.words.join(" "),
            &self.query,
        )?;
        let fields = ["title", "author", "language", "year", "genre"];
        let mut table = Table::new(["id"].into_iter().chain(fields).chain(["likely_period"]));
        let shown = |value: &str| {
            if console.format == Format::Table {
                excerpt(value, 44)
            } else {
                value.to_owned()
            }
        };
        for found in &found {
            let values = fields.map(|field| found.metadata.get(field).map(shown).into());
            table.push(
                [found.id.as_str().into()]
                    .into_iter()
                    .chain(values)
                    .chain([found.period.clone().into()]),
            );
        }
        console.table(&table)?;
        console.note(&counted(found.len(), "result"));
        Ok(())
    }
}

#[derive(Args)]
pub struct Fetch {
    /// Where from
    #[arg(value_enum, ignore_case = true)]
    source: Source,
    /// Numbers, titles, corpus names or addresses; without any, all that the query finds
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    describing: Describing,
    #[command(flatten)]
    periods: Periods,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    network: Network,
}

impl Fetch {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let import = self.describing.import()?;
        let mut catalogue = Catalogue::create(&context.catalogue_path())?;
        let scheme = self.periods.scheme(Some(&catalogue))?;
        let files = Fetcher::new(&self.network, &catalogue, &scheme, context.console)?.fetch(
            self.source,
            &self.ids,
            &self.query,
        )?;
        context.imported(&import.run(&mut catalogue, files, context.console)?);
        Ok(())
    }
}
