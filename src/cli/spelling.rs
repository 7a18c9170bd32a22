//! `normalise`, `rules` and `stats`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::{Args, Subcommand};
use dair::Progress;
use dair::model::corpus::Text;
use dair::model::text::{Encoding, counted, decode_stream, encoding_named};
use dair::output::{Cell, Table};
use dair::rules::{RuleSet, Rules, Uncovered};
use dair::split::Design;

use super::arguments::{Reading, Selection, load_rules};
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
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
}

impl Normalise {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (rules, console) = (Rules::load(&self.rules, Path::new(""))?, context.console);
        let (name, input): (String, Box<dyn Read>) = match self.file.filter(|path| path != "-") {
            Some(path) => (
                path.display().to_string(),
                Box::new(
                    std::fs::File::open(&path)
                        .map_err(|error| anyhow!("{}: {error}", path.display()))?,
                ),
            ),
            None => (
                "standard input".to_owned(),
                Box::new(std::io::stdin().lock()),
            ),
        };
        let print = |pieces: Vec<String>| pieces.iter().try_for_each(|piece| console.print(piece));
        let mut stream = None;
        for text in decode_stream(input, self.encoding) {
            let text = text.map_err(|error| anyhow!("{name}: {error}"))?;
            if stream.is_none() {
                dair::extract::check_is_text(&name, &text)?;
            }
            let stream = stream.get_or_insert_with(|| {
                let language = self
                    .language
                    .as_deref()
                    .or_else(|| rules.guess_language(&[&text]));
                console.notes(rules.section_note(language, self.language.is_none()));
                rules.normaliser(language).stream()
            });
            print(stream.push(&text)?)?;
        }
        if let Some((rest, uncovered)) = stream.map(|stream| stream.finish()).transpose()? {
            print(rest)?;
            console.notes(Rules::uncovered_note(&uncovered));
        }
        Ok(())
    }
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
        let (console, load) = (context.console, |name: &str| {
            RuleSet::load(name, Path::new(""))
        });
        match self {
            Self::List { name: Some(name) } => console.print(load(&name)?.text()),
            Self::List { name: None } => {
                let mut table = Table::new(["name", "sections", "title"]);
                for set in RuleSet::built_in().map(load) {
                    let set = set?;
                    table.push(
                        [
                            set.name.clone(),
                            Vec::from_iter(set.languages()).join(" "),
                            set.title,
                        ]
                        .map(Cell::from),
                    );
                }
                console.table(&table)
            }
            Self::Test { mut files, rules } => {
                files.extend(rules);
                if files.is_empty() {
                    files.extend(RuleSet::built_in().map(str::to_owned));
                }
                let (mut table, mut passed, mut failed) = (
                    Table::new(["place", "language", "input", "expected", "found"]),
                    0,
                    0,
                );
                for name in &files {
                    let outcomes = load(name)?.test()?;
                    if outcomes.is_empty() {
                        console.note(&format!(
                            "{name} has no examples; add lines such as `example: input => output`"
                        ));
                    }
                    for outcome in outcomes {
                        if outcome.found == outcome.expected {
                            passed += 1;
                        } else {
                            failed += 1;
                            table.push(
                                [
                                    outcome.place,
                                    outcome.language.unwrap_or_default(),
                                    outcome.input,
                                    outcome.expected,
                                    outcome.found,
                                ]
                                .map(Cell::from),
                            );
                        }
                    }
                }
                if failed > 0 {
                    console.table(&table)?;
                    bail!("{failed} of {} failed", counted(passed + failed, "example"));
                }
                console.note(&format!("{} passed", counted(passed, "example")));
                Ok(())
            }
            Self::Trace {
                mut words,
                rules,
                language,
            } => {
                let Some(names) = rules.or_else(|| (words.len() > 1).then(|| words.remove(0)))
                else {
                    bail!(WrongCall(
                        "name the rules and a word, as in: dair rules trace --rules common Philosophia".to_owned()
                    ));
                };
                let rules = Rules::load(&names, Path::new(""))?;
                console.notes(rules.section_note(language.as_deref(), false));
                let (normaliser, mut table) = (
                    rules.normaliser(language.as_deref()),
                    Table::new(["word", "becomes", "rule", "place"]),
                );
                for word in words.iter().flat_map(|words| words.split_whitespace()) {
                    let (changes, result) = normaliser.trace(word)?;
                    changes.into_iter().for_each(|change| {
                        table.push(
                            [word.to_owned(), change.result, change.rule, change.place]
                                .map(Cell::from),
                        )
                    });
                    table.push([word, &result, "(result)", ""].map(Cell::from));
                }
                console.table(&table)
            }
        }
    }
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
        let (rules, console) = (load_rules(self.rules.as_deref())?, context.console);
        let after = rules.iter().flat_map(|_| {
            [
                "tokens_after",
                "types_after",
                "ttr_after",
                "reduction_percent",
            ]
        });
        let (mut table, mut uncovered) = (
            Table::new(
                ["group", "texts", "tokens", "types", "ttr"]
                    .into_iter()
                    .chain(after),
            ),
            Uncovered::new(),
        );
        let mut count = |name: &str, texts: Vec<&Text>| -> Result<()> {
            let (before, after) =
                dair::rules::stats::count(&texts, rules.as_ref(), self.min_count, &mut uncovered)?;
            let cells = |counts: dair::rules::stats::Counts| {
                [
                    counts.tokens.into(),
                    counts.types.into(),
                    Cell::Number(counts.ttr(), 2),
                ]
            };
            let reduction = after.map(|after| {
                (before.types > 0)
                    .then(|| {
                        Cell::Number(100.0 * (1.0 - after.types as f64 / before.types as f64), 2)
                    })
                    .into()
            });
            table.push(
                [name.into(), texts.len().into()]
                    .into_iter()
                    .chain(cells(before))
                    .chain(after.into_iter().flat_map(cells))
                    .chain(reduction),
            );
            Ok(())
        };
        if let Some(path) = self
            .dir
            .as_ref()
            .filter(|folder| !folder.join("train").is_dir())
        {
            count(
                "all",
                dair::source::files::read_texts(path, &self.reading.options(), console)?
                    .iter()
                    .collect(),
            )?;
        } else if self.name.is_some() || self.dir.is_some() {
            for group in self
                .reading
                .corpus(context, self.name.as_deref(), self.dir.as_deref())?
                .groups
            {
                count(&group.label.name, group.parts.iter().flatten().collect())?;
            }
        } else {
            let catalogue = context.open()?;
            let (entries, scheme) = self.selection.select(&catalogue, &[])?;
            for (label, entries) in (Design {
                by: self.by,
                ..Design::default()
            })
            .group(&entries, &scheme)?
            {
                let texts = entries
                    .into_iter()
                    .map(|entry| catalogue.text(entry))
                    .collect::<dair::Result<Vec<_>>>()?;
                count(
                    label.as_ref().map_or("(no group)", |label| &label.name),
                    texts.iter().collect(),
                )?;
            }
        }
        if !uncovered.is_empty() {
            console.note(&format!(
                "letters that no rule covers were left out: {}",
                uncovered.keys().collect::<String>()
            ));
        }
        console.table(&table)
    }
}
