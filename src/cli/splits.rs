//! `audit`, `coverage`, `split` and `export`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use dair::{Audit, Design, Filter, Format, Layout, Progress};

use super::arguments::{Periods, Reading, Selection, large_number, load_rules};
use super::console::counted;
use super::{Context, WrongCall};

#[derive(Args)]
pub struct Screen {
    /// Screen the files in this folder or zip instead of the catalogue
    #[arg(long)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reading: Reading,
}

impl Screen {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let (audit, scheme) = if let Some(folder) = &self.dir {
            let texts = self.reading.texts(context, std::slice::from_ref(folder))?;
            let scheme = self.selection.periods.scheme(None)?;
            (Audit::of_texts(&texts, console)?, scheme)
        } else {
            let catalogue = context.write()?;
            // The filters are checked here, but the selected texts are compared with all others.
            self.selection.select(&catalogue, &[])?;
            let scheme = self.selection.scheme(&catalogue)?;
            let entries = catalogue.entries()?;
            (Audit::of(&catalogue, entries, console)?, scheme)
        };
        let screened = counted(audit.entries().len(), "text");
        console.note(&format!("{screened} screened"));

        let findings = audit.findings(&self.selection.filters, &scheme);
        match console.format {
            Format::Table if findings.is_empty() => console.print("Nothing was found.\n"),
            Format::Table => console.print(&findings.sections()),
            _ => console.table(&findings),
        }
    }
}

#[derive(Args)]
struct DesignArgs {
    /// Use only texts that pass this filter, such as language=pt or year=1800-1900
    #[arg(long = "where", value_name = "FIELD=VALUE")]
    filters: Vec<Filter>,
    /// The fields that make a group [default: language,period]
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    by: Vec<String>,
    /// Training words for each group [default: 1,250,000, or as many as all groups can give]
    #[arg(long, value_name = "N", value_parser = large_number)]
    train_words: Option<u64>,
    /// Test words for each group [default: a fifth of the training words]
    #[arg(long, value_name = "N", value_parser = large_number)]
    test_words: Option<u64>,
    /// Validation words for each group [default: none]
    #[arg(long, value_name = "N", value_parser = large_number)]
    valid_words: Option<u64>,
    /// The same seed and texts give the same split [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Never put an author on both sides
    #[arg(long)]
    authors_apart: bool,
    /// Fields in which each part should resemble its group, such as subgenre or year
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    balance: Vec<String>,
    /// Instead of periods and a budget: N chronological parts of equal numbers of texts, each
    /// 80/10/10
    #[arg(long, value_name = "N", conflicts_with_all = BUDGET_ARGS)]
    parts: Option<usize>,
    /// Take each text's part from its field `part`, without screening
    #[arg(long, conflicts_with_all = BUDGET_ARGS, conflicts_with_all = SEARCH_ARGS)]
    ready_made: bool,
}

const BUDGET_ARGS: [&str; 3] = ["train_words", "test_words", "valid_words"];
const SEARCH_ARGS: [&str; 4] = ["parts", "seed", "authors_apart", "balance"];

impl From<DesignArgs> for Design {
    fn from(given: DesignArgs) -> Self {
        Self {
            filters: given.filters,
            by: given.by,
            train_words: given.train_words,
            test_words: given.test_words,
            valid_words: given.valid_words,
            seed: given.seed,
            authors_apart: given.authors_apart,
            parts: given.parts,
            ready_made: given.ready_made,
            balance: given.balance,
        }
    }
}

#[derive(Args)]
pub struct Coverage {
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    periods: Periods,
}

impl Coverage {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let catalogue = context.read()?;
        let entries = catalogue.entries()?;
        let scheme = self.periods.scheme(Some(&catalogue))?;
        let audit = Audit::of(&catalogue, entries, console)?;
        console.table(&Design::from(self.design).coverage(&audit, &scheme, console)?)
    }
}

#[derive(Args)]
pub struct MakeSplit {
    /// The name to store it under
    name: String,
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    periods: Periods,
    /// Print the split's texts, or those left out, instead of the sizes of its parts
    #[arg(long, value_name = "WHAT")]
    list: Option<Listing>,
    /// Print the stored split instead of making one
    #[arg(long)]
    stored: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Listing {
    Texts,
    LeftOut,
}

impl MakeSplit {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let name = &self.name;
        if name.trim().is_empty() {
            bail!(WrongCall("a split needs a name".to_owned()));
        }
        let split = if self.stored {
            context.read()?.split(name)?
        } else {
            let mut catalogue = context.write()?;
            let scheme = self.periods.scheme(Some(&catalogue))?;
            Design::from(self.design).split(&mut catalogue, name, &scheme, console)?
        };

        console.table(&match self.list {
            None => split.parts(),
            Some(Listing::Texts) => split.texts(),
            Some(Listing::LeftOut) => split.left_out(),
        })?;
        console.notes(split.notes());
        if self.list.is_none() && !split.left_out().is_empty() {
            console.note(&format!(
                "to see what was left out and why: dair split {name} --stored --list left-out"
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
        let console = context.console;
        let rules = load_rules(self.rules.as_deref())?;
        let catalogue = context.read()?;
        let mut corpus = catalogue.corpus(&catalogue.split(&self.name)?)?;
        if self.sentences {
            corpus = corpus.in_sentences(rules.as_ref(), console)?;
        } else if let Some(rules) = rules {
            corpus = rules.apply_to(&corpus, console)?;
        }
        corpus.export(&self.to, self.layout, console)?;
        let texts = counted(corpus.texts().count(), "text");
        console.note(&format!("exported {texts} to {}", self.to.display()));
        Ok(())
    }
}
