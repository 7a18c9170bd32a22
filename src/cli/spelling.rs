//! `normalise`, `rules` and `stats`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::{Args, Subcommand};
use dair::{Design, Progress, ReadOptions, Rules, Table, Text};

use super::arguments::{Reading, Selection, encoding, load_rules};
use super::console::{Console, counted};
use super::{Context, WrongCall};

#[derive(Args)]
pub struct Normalise {
    /// The text to read [default: standard input]
    file: Option<PathBuf>,
    /// Rule files, such as `common`; several are separated by commas
    #[arg(long)]
    rules: String,
    /// The language whose section applies [default: told from the text]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// The text's encoding, where detection gets it wrong
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<String>,
}

impl Normalise {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let rules = Rules::load(&self.rules, Path::new(""))?;
        let (name, input) = open(self.file)?;
        let options = ReadOptions {
            encoding: self.encoding,
            language: self.language,
            ..ReadOptions::default()
        };
        rules.apply_to_stream(&name, input, &options, console, |text| console.print(text))
    }
}

/// A file or else standard input, with its name for messages.
fn open(path: Option<PathBuf>) -> Result<(String, Box<dyn Read>)> {
    let Some(path) = path.filter(|path| path != "-") else {
        return Ok((
            "standard input".to_owned(),
            Box::new(std::io::stdin().lock()),
        ));
    };
    let name = path.display().to_string();
    let file = File::open(&path).map_err(|error| anyhow!("{name}: {error}"))?;
    Ok((name, Box::new(file)))
}

#[derive(Subcommand)]
pub enum RulesCommand {
    /// List the built-in rule files, or print one to start your own from
    #[command(after_help = "Example: dair rules list common > mine.rules")]
    List {
        /// The rule file to print
        name: Option<String>,
    },
    /// Run the examples in rule files, and print all that fail
    #[command(after_help = "Example: dair rules test welsh.rules")]
    Test {
        /// Rule files [default: all the built-in ones]
        #[arg(value_delimiter = ',')]
        files: Vec<String>,
        /// The same, as an option
        #[arg(long, value_delimiter = ',', hide = true)]
        rules: Vec<String>,
    },
    /// Show which rules change a word, step by step
    #[command(after_help = "Example: dair rules trace --rules common --language pt Philosophia")]
    Trace {
        /// The words; without --rules, the rule files come first
        #[arg(required = true)]
        words: Vec<String>,
        /// Rule files; several are separated by commas
        #[arg(long)]
        rules: Option<String>,
        /// The language whose section applies
        #[arg(long, value_name = "CODE")]
        language: Option<String>,
    },
}

impl RulesCommand {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        match self {
            Self::List { name: Some(name) } => {
                console.print(&Rules::file_text(&name, Path::new(""))?)
            }
            Self::List { name: None } => console.table(&Rules::built_in()?),
            Self::Test { files, rules } => test(&[files, rules].concat(), console),
            Self::Trace {
                words,
                rules,
                language,
            } => trace(words, rules, language.as_deref(), console),
        }
    }
}

fn test(files: &[String], console: &Console) -> Result<()> {
    let names = if files.is_empty() {
        Rules::built_in_names().join(",")
    } else {
        files.join(",")
    };
    let rules = Rules::load(&names, Path::new(""))?;
    let examples = counted(rules.example_count(), "example");
    let failures = rules.failed_examples(console)?;
    if !failures.is_empty() {
        console.table(&failures)?;
        bail!("{} of {examples} failed", failures.len());
    }
    console.note(&format!("{examples} passed"));
    Ok(())
}

fn trace(
    mut words: Vec<String>,
    rules: Option<String>,
    language: Option<&str>,
    console: &Console,
) -> Result<()> {
    let names = match rules {
        Some(names) => names,
        None if words.len() > 1 => words.remove(0),
        None => bail!(WrongCall(
            "name the rules and a word, as in: dair rules trace --rules common Philosophia"
                .to_owned()
        )),
    };
    let rules = Rules::load(&names, Path::new(""))?;
    console.table(&rules.trace(&words.join(" "), language, console)?)
}

#[derive(Args)]
pub struct Stats {
    /// A stored split [default: the whole catalogue]
    #[arg(conflicts_with_all = ["dir", "filters", "by"])]
    name: Option<String>,
    /// A split folder, or any file, folder or zip of texts
    #[arg(long, conflicts_with_all = ["filters", "by"])]
    dir: Option<PathBuf>,
    /// The fields that make a group [default: language,period]
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    by: Vec<String>,
    /// Count again after these rule files
    #[arg(long)]
    rules: Option<String>,
    /// Count only the types that occur at least this often
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_count: u64,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reading: Reading,
}

impl Stats {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let rules = load_rules(self.rules.as_deref())?;
        context.console.table(&self.count(rules.as_ref(), context)?)
    }

    /// Counts loose texts, a split, or else the catalogue.
    fn count(&self, rules: Option<&Rules>, context: &Context) -> Result<Table> {
        let console = context.console;
        if let Some(path) = &self.dir
            && !path.join("train").is_dir()
        {
            let texts = self.reading.texts(context, std::slice::from_ref(path))?;
            let groups = [Ok(("all".to_owned(), texts))];
            return Ok(Text::stats(groups, rules, self.min_count, console)?);
        }
        if self.name.is_some() || self.dir.is_some() {
            let corpus = self
                .reading
                .corpus(context, self.name.as_deref(), self.dir.as_deref())?;
            return Ok(corpus.stats(rules, self.min_count, console)?);
        }
        let catalogue = context.read()?;
        let entries = self.selection.select(&catalogue, &[])?;
        let design = Design {
            by: self.by.clone(),
            ..Design::default()
        };
        let groups = design.group(entries, &self.selection.scheme(&catalogue)?)?;
        let groups = groups
            .into_iter()
            .map(|(name, entries)| Ok((name, catalogue.texts(&entries)?)));
        Ok(Text::stats(groups, rules, self.min_count, console)?)
    }
}
