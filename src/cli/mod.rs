//! Parses arguments and prints. All the work is the library's.

#[cfg(feature = "adapt")]
mod adapt;
mod arguments;
mod catalogue;
mod compare;
mod console;
mod extract;
mod fetch;
mod measure;
mod spelling;
mod splits;
mod study;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use dair::{Catalogue, Changes, Format, Progress};

use self::console::Console;

/// Diachronic corpora and perplexity-based language distance (PLD)
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "To try it: dair run sample"
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The catalogue [default: dair.db]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Global")]
    catalogue: Option<PathBuf>,
    /// The form of the results
    #[arg(long, global = true, value_parser = arguments::choice::<Format>())]
    #[arg(default_value_t, ignore_case = true, help_heading = "Global")]
    format: Format,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Global")]
    threads: Option<u16>,
    /// No progress and no notes
    #[arg(long, short, global = true, help_heading = "Global")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run a study from its texts to its report
    #[command(after_help = "Example: dair run study.toml --out results")]
    Run(study::Run),
    /// Write a commented study file
    #[command(after_help = "Example: dair init portuguese.toml")]
    Init(study::Init),
    /// Search a source for texts
    #[command(
        after_help = "Example: dair find gutenberg --language pt --period XIX-2 --genre nonfiction"
    )]
    Find(fetch::Find),
    /// Download texts into the catalogue
    #[command(after_help = "Examples:\n  \
            dair fetch gutenberg 16384 17591\n  \
            dair fetch wikisource --language ga Category:Gaeilge\n  \
            dair fetch tei eltec-por")]
    Fetch(fetch::Fetch),
    /// Put files, folders and zips into the catalogue
    #[command(after_help = "Example: dair add texts --metadata texts.xlsx --set language=pt")]
    Add(catalogue::Add),
    /// List the catalogued texts
    #[command(after_help = "Example: dair list --where period=XIX-1 --format csv")]
    List(catalogue::List),
    /// Show a text's fields with their evidence, and what screening found
    #[command(after_help = "Example: dair show 12")]
    Show(catalogue::Show),
    /// Correct metadata, or overrule screening
    #[command(
        after_help = "Examples:\n  dair set 12 year=1843 genre=fiction\n  dair set --from edited.csv"
    )]
    Set(catalogue::Set),
    /// Take texts out of the catalogue
    #[command(after_help = "Example: dair remove 12 notes.txt")]
    Remove(catalogue::Remove),
    /// Usable words by period and genre, against the budget
    #[command(after_help = "Example: dair coverage --where language=es")]
    Coverage(splits::Coverage),
    /// Tokens, types and their ratio, before and after rules
    #[command(after_help = "Example: dair stats --rules ga-demutate --min-count 2")]
    Stats(spelling::Stats),
    /// Find shared passages, foreign passages and doubtful spelling
    #[command(after_help = "Examples:\n  dair audit\n  dair audit --dir corpus --language pt")]
    Audit(splits::Screen),
    /// Test whether groups differ, judged by how their authors differ
    #[command(after_help = "Examples:\n  \
        dair compare --where language=pt --rules common\n  \
        dair compare --by region --within genre,period --format csv")]
    Compare(compare::Compare),
    /// Make and store a balanced split of whole texts
    #[command(after_help = "Example: dair split main --where language=pt --seed 7")]
    Split(splits::MakeSplit),
    /// Write a split for other tools
    #[command(after_help = "Example: dair export main --to corpus --rules common")]
    Export(splits::Export),
    /// The PLD matrix of a split
    #[command(after_help = "Examples:\n  \
            dair distance main --rules common\n  \
            dair distance --dir corpus --method reference --format csv")]
    Distance(measure::Distance),
    /// The words, n-grams and texts that carry the distance between two groups
    #[command(after_help = "Examples:\n  \
            dair explain main XIX-2 XX-2\n  \
            dair explain --dir corpus XIX-2 XX-2")]
    Explain(measure::Explain),
    /// Rank a split's groups by how well each predicts a text
    #[command(after_help = "Example: dair date letter.txt --split main")]
    Date(measure::Date),
    /// The perplexity of some texts under a model of others
    #[command(after_help = "Example: dair perplexity --train medieval --test letter.txt")]
    Perplexity(measure::Perplexity),
    /// How much text of other periods helps a language model of one
    #[command(
        after_help = "Examples:\n  dair adapt sample-ga\n  dair adapt main --preset paper --seeds 3"
    )]
    #[cfg(feature = "adapt")]
    Adapt(adapt::Adapt),
    /// Train word embeddings with subwords, and print them as a .vec file
    #[command(after_help = "Example: dair embed texts --rules ga-demutate > irish.vec")]
    #[cfg(feature = "adapt")]
    Embed(adapt::Embed),
    /// Print a file's running text; as JSON, its metadata too
    #[command(after_help = "Example: dair extract novel.xml --format json")]
    Extract(extract::Extract),
    /// Apply rules to a file or to standard input
    #[command(
        alias = "normalize",
        after_help = "Example: dair normalise --rules common --language pt novel.txt"
    )]
    Normalise(spelling::Normalise),
    /// List, test and trace rule files
    #[command(
        subcommand,
        after_help = "Example: dair rules trace --rules ga-demutate ngrádhmhar"
    )]
    Rules(spelling::RulesCommand),
    /// Print a script that completes dair's arguments in a shell
    #[command(after_help = "Example: dair completions bash > \
                      ~/.local/share/bash-completion/completions/dair")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// A call that cannot be right, whatever the files hold. It exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(String);

impl From<dair::Error> for WrongCall {
    fn from(error: dair::Error) -> Self {
        Self(error.to_string())
    }
}

/// What every command has at hand.
struct Context<'a> {
    catalogue: Option<PathBuf>,
    console: &'a Console,
}

impl Context<'_> {
    fn catalogue_path(&self) -> PathBuf {
        self.catalogue.clone().unwrap_or_else(|| "dair.db".into())
    }

    fn point_to_report(&self, out: &Path) {
        let report = out.join("report.html");
        self.console.notes([format!(
            "the report is {}; its tables and figures lie beside it",
            report.display()
        )]);
    }

    fn tell_of(&self, changes: &Changes, catalogue: &Catalogue) -> Result<()> {
        for fault in &changes.faults {
            self.console.fault(fault);
        }
        self.console.note(&changes.to_string());
        Ok(catalogue.check_files(self.console)?)
    }

    /// The catalogue, for a command that only reads.
    fn read(&self) -> Result<Catalogue> {
        self.checked(Catalogue::read_only(self.catalogue_path())?)
    }

    /// The catalogue, for a command that only reads but is quicker once the findings are kept.
    fn read_and_remember(&self) -> Result<Catalogue> {
        self.checked(Catalogue::for_screening(self.catalogue_path())?)
    }

    fn write(&self) -> Result<Catalogue> {
        self.checked(Catalogue::open(self.catalogue_path())?)
    }

    fn checked(&self, catalogue: Catalogue) -> Result<Catalogue> {
        catalogue.check_files(self.console)?;
        Ok(catalogue)
    }
}

impl Cli {
    pub fn console(&self) -> Console {
        Console::new(self.format, self.quiet)
    }

    pub fn run(self, console: &Console) -> Result<()> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()?;
        }
        let context = &Context {
            catalogue: self.catalogue,
            console,
        };
        match self.command {
            Command::Run(command) => command.run(context),
            Command::Init(command) => command.run(context),
            Command::Find(command) => command.run(context),
            Command::Fetch(command) => command.run(context),
            Command::Add(command) => command.run(context),
            Command::List(command) => command.run(context),
            Command::Show(command) => command.run(context),
            Command::Set(command) => command.run(context),
            Command::Remove(command) => command.run(context),
            Command::Coverage(command) => command.run(context),
            Command::Stats(command) => command.run(context),
            Command::Audit(command) => command.run(context),
            Command::Compare(command) => command.run(context),
            Command::Split(command) => command.run(context),
            Command::Export(command) => command.run(context),
            Command::Distance(command) => command.run(context),
            Command::Explain(command) => command.run(context),
            Command::Date(command) => command.run(context),
            Command::Perplexity(command) => command.run(context),
            #[cfg(feature = "adapt")]
            Command::Adapt(command) => command.run(context),
            #[cfg(feature = "adapt")]
            Command::Embed(command) => command.run(context),
            Command::Extract(command) => command.run(context),
            Command::Normalise(command) => command.run(context),
            Command::Rules(command) => command.run(context),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "dair", &mut script);
                console.print(&String::from_utf8_lossy(&script))
            }
        }
    }
}
