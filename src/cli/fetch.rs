//! `find` and `fetch`, and the arguments of whatever may use the network.

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, ValueParser};
use dair::{Catalogue, Format, Network, Progress, Query, Source};

use super::Context;
use super::arguments::{Describing, Periods};
use super::console::counted;

#[derive(Args, Clone)]
#[command(next_help_heading = "Network")]
pub struct NetworkArgs {
    /// Your e-mail address or web page. It is sent with each request, as the sources ask
    #[arg(long, env = "DAIR_CONTACT", value_name = "ADDRESS")]
    contact: Option<String>,
    /// Ask this server in place of the source's own; no other is contacted
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
    /// Use only what the catalogue already holds
    #[arg(long)]
    offline: bool,
    /// Ask again for what the catalogue already holds
    #[arg(long, conflicts_with = "offline")]
    refresh: bool,
    /// Seconds between requests to a host [default: what the source asks for]
    #[arg(long, value_name = "SECONDS")]
    delay: Option<f64>,
    /// Seconds to wait for a server that has gone silent [default: 30]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
}

impl From<NetworkArgs> for Network {
    fn from(args: NetworkArgs) -> Self {
        Self {
            contact: args.contact,
            mirror: args.mirror,
            offline: args.offline,
            refresh: args.refresh,
            delay: args.delay,
            timeout: args.timeout,
        }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Query")]
pub struct QueryArgs {
    /// The language; for Wikisource, which wiki
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Words of the author's name; for Wikisource, the name on the author's page
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// Gutenberg: words of a subject heading
    #[arg(long, value_name = "WORDS")]
    subject: Option<String>,
    /// Gutenberg: the likely period, from the author's life, such as XIX-2 or 1800-1850
    #[arg(long)]
    period: Option<String>,
    /// Gutenberg: fiction or nonfiction, as far as subjects and class show it
    #[arg(long)]
    genre: Option<String>,
    /// In a zip, only the files whose paths fit this pattern, such as 'level1/*.xml'
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// At most this many results
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl From<QueryArgs> for Query {
    fn from(args: QueryArgs) -> Self {
        Self {
            language: args.language,
            author: args.author,
            subject: args.subject,
            period: args.period,
            genre: args.genre,
            include: args.include,
            limit: args.limit,
        }
    }
}

fn source_name() -> ValueParser {
    let sources = Vec::from_iter(Source::sites());
    // Any name passes, so that the library can say that this build has no network.
    if sources.is_empty() {
        return ValueParser::string();
    }
    let values = sources
        .into_iter()
        .map(|(name, about)| PossibleValue::new(name).help(about));
    PossibleValuesParser::new(values).into()
}

#[derive(Args)]
pub struct Find {
    /// Where to look
    #[arg(value_parser = source_name(), ignore_case = true)]
    source: String,
    /// Words of a title or name; for Wikisource, also a category
    words: Vec<String>,
    #[command(flatten)]
    periods: Periods,
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    network: NetworkArgs,
}

impl Find {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        /// Keeps a title and an author on one line of a wide terminal.
        const MAX_CELL_BYTES: usize = 44;
        let console = context.console;
        let catalogue = Catalogue::create(context.catalogue_path())?;
        let mut found = catalogue.find(
            &self.source,
            &self.words.join(" "),
            &self.query.into(),
            &self.network.into(),
            &self.periods.scheme(Some(&catalogue))?,
            console,
        )?;
        if console.format == Format::Table {
            found = found.shortened(&["title", "author"], MAX_CELL_BYTES);
        }
        console.table(&found)?;
        console.note(&counted(found.len(), "result"));
        Ok(())
    }
}

#[derive(Args)]
pub struct Fetch {
    /// Where from
    #[arg(value_parser = source_name(), ignore_case = true)]
    source: String,
    /// Numbers, titles, corpus names or addresses; without any, all that the query finds
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    describing: Describing,
    #[command(flatten)]
    periods: Periods,
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    network: NetworkArgs,
}

impl Fetch {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let source = Source::remote(&self.source, &self.ids, self.query.into())?;
        let source = self.describing.describe(source)?;
        let mut catalogue = Catalogue::create(context.catalogue_path())?;
        let scheme = self.periods.scheme(Some(&catalogue))?;
        let changes = catalogue.fetch(&source, &self.network.into(), &scheme, context.console)?;
        context.tell_of(&changes, &catalogue)
    }
}
