//! Arguments that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use dair::{
    Catalogue, Corpus, DateAt, Entry, Filter, Measure, Method, ReadOptions, Rules, Scheme, Source,
    Study, TableOptions, Text,
};
use strum::{EnumMessage, VariantArray};

use super::fetch::NetworkArgs;
use super::{Context, WrongCall};

/// Parses one of the library's choices by name, with its documentation as the help.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + FromStr<Err = strum::ParseError> + Copy + Send + Sync,
    &'static str: From<T>,
{
    let value =
        |&variant: &T| PossibleValue::new(<&str>::from(variant)).help(variant.get_documentation());
    PossibleValuesParser::new(T::VARIANTS.iter().map(value))
        .try_map(|name| name.to_lowercase().parse::<T>())
}

pub fn encoding(label: &str) -> dair::Result<String> {
    let options = ReadOptions {
        encoding: Some(label.to_owned()),
        ..ReadOptions::default()
    };
    options.check().map(|()| label.to_owned())
}

/// `1250000`, `1,250,000`, `250k` or `1.25M`.
pub fn large_number(written: &str) -> Result<u64, &'static str> {
    const HINT: &str = "write a number, such as 250000 or 1.25M";
    let written = written.to_lowercase().replace([',', '_', ' '], "");
    for (suffix, unit) in [('k', 1e3), ('m', 1e6)] {
        if let Some(number) = written.strip_suffix(suffix) {
            let number: f64 = number.parse().map_err(|_| HINT)?;
            return Ok((number * unit).round() as u64);
        }
    }
    written.parse().map_err(|_| HINT)
}

/// The field and the value of `FIELD=VALUE`.
pub fn assignment(written: &str) -> Result<(&str, &str), WrongCall> {
    let hint = || {
        WrongCall(format!(
            "`{written}` should be FIELD=VALUE, such as year=1850"
        ))
    };
    written.split_once('=').ok_or_else(hint)
}

/// The header and the field of `HEADER=FIELD`.
fn column(written: &str) -> Result<(String, String), &'static str> {
    match written.rsplit_once('=') {
        Some((header, field)) => Ok((header.to_owned(), field.to_owned())),
        None => Err("write HEADER=FIELD, such as first-edition=year, or genre=_ to pass over it"),
    }
}

/// What the user says about the texts that are read, added or fetched.
#[derive(Args)]
pub struct Describing {
    /// A spreadsheet with a `file` column and a column for each field
    #[arg(long, value_name = "TABLE")]
    metadata: Option<PathBuf>,
    /// Take a column of the table for a field, or with _ pass over it; *=_ passes over the rest
    #[arg(long, value_name = "HEADER=FIELD", requires = "metadata", value_parser = column)]
    column: Vec<(String, String)>,
    /// The workbook's sheet [default: the visible one with the widest header]
    #[arg(long, value_name = "NAME", requires = "metadata")]
    sheet: Option<String>,
    /// The table's encoding, where detection gets it wrong
    #[arg(long, value_name = "NAME", requires = "metadata", value_parser = encoding)]
    metadata_encoding: Option<String>,
    /// The table describes more files than are here
    #[arg(long, requires = "metadata")]
    extra_rows: bool,
    /// A value for every text
    #[arg(long, value_name = "FIELD=VALUE")]
    set: Vec<String>,
    /// The fields that the folders' names give, such as period/genre; _ passes over a folder
    #[arg(long, value_name = "FIELDS")]
    folders: Vec<String>,
    /// The fields that the files' names give, such as {author}_{year}_{title}; {_} passes over a
    /// part
    #[arg(id = "name_pattern", long = "names", value_name = "PATTERN")]
    names: Option<String>,
}

impl Describing {
    pub fn describe(&self, mut source: Source) -> Result<Source> {
        for written in &self.set {
            let (field, value) = assignment(written)?;
            source = source.set(field, value).map_err(WrongCall::from)?;
        }
        if let Some(table) = &self.metadata {
            let options = TableOptions {
                columns: self.column.iter().cloned().collect(),
                sheet: self.sheet.clone(),
                encoding: self.metadata_encoding.clone(),
                extra_rows: self.extra_rows,
            };
            source = source.metadata_with(table, options)?;
        }
        if let Some(pattern) = &self.names {
            source = source.names(pattern).map_err(WrongCall::from)?;
        }
        if !self.folders.is_empty() {
            source = source.folders(&self.folders.join("/"));
        }
        Ok(source)
    }

    fn is_empty(&self) -> bool {
        self.metadata.is_none()
            && self.set.is_empty()
            && self.folders.is_empty()
            && self.names.is_none()
    }
}

pub const ALREADY_READ: &str = "catalogued texts were read when they were added; give --raw and \
                                the like to `dair add`, or use --dir";

/// clap leaves a group empty if it has another within it.
const READING: [&str; 12] = [
    "raw",
    "read_as",
    "encoding",
    "language",
    "regularised",
    "no_stage",
    "drop_lines",
    "join",
    "metadata",
    "set",
    "folders",
    "name_pattern",
];

#[derive(Args)]
#[command(next_help_heading = "Reading")]
#[group(args = READING)]
pub struct Reading {
    /// Take files as they stand, with any markup and licence
    #[arg(long)]
    raw: bool,
    /// The files' format, where detection gets it wrong
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(ReadOptions::formats()))]
    read_as: Option<String>,
    /// The files' encoding, where detection gets it wrong
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<String>,
    /// The texts' language: it chooses the section of the rules, and the passages kept from TEI
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,
    /// In TEI, take regularised and corrected readings instead of the original ones
    #[arg(long, alias = "regularized")]
    regularised: bool,
    /// In TEI, leave out stage directions
    #[arg(long)]
    no_stage: bool,
    /// Leave out the lines in which this regular expression is found
    #[arg(long, value_name = "PATTERN")]
    drop_lines: Option<String>,
    /// Make one text of the page files in each folder
    #[arg(long)]
    join: bool,
    #[command(flatten)]
    describing: Describing,
}

impl Reading {
    fn options(&self) -> ReadOptions {
        ReadOptions {
            raw: self.raw,
            encoding: self.encoding.clone(),
            regularised: self.regularised,
            no_stage: self.no_stage,
            language: self.language.clone(),
            format: self.read_as.clone(),
            drop_lines: self.drop_lines.clone(),
        }
    }

    /// Whether anything is said but a language.
    pub fn says_how_to_read(&self) -> bool {
        let options = ReadOptions {
            language: None,
            ..self.options()
        };
        options != ReadOptions::default() || self.join || !self.describing.is_empty()
    }

    /// Some files, folders and zips, with all that was said of them.
    pub fn source(&self, paths: &[PathBuf]) -> Result<Source> {
        let source = self.describing.describe(Source::paths(paths))?;
        let source = source.options(self.options()).map_err(WrongCall::from)?;
        Ok(if self.join {
            source.join_pages()
        } else {
            source
        })
    }

    pub fn texts(&self, context: &Context, paths: &[PathBuf]) -> Result<Vec<Text>> {
        Ok(self.source(paths)?.read(context.console)?)
    }

    pub fn texts_to_measure(&self, context: &Context, paths: &[PathBuf]) -> Result<Vec<Text>> {
        Ok(self.source(paths)?.read_to_measure(context.console)?)
    }

    /// A split folder, or else a stored split.
    pub fn corpus(
        &self,
        context: &Context,
        name: Option<&str>,
        folder: Option<&Path>,
    ) -> Result<Corpus> {
        if let Some(folder) = folder {
            return Ok(self
                .source(&[folder.to_owned()])?
                .read_split(context.console)?);
        }
        if self.says_how_to_read() {
            bail!(WrongCall(ALREADY_READ.to_owned()));
        }
        self.stored(context, name)
    }

    /// The split of this name, or the only one that there is.
    pub fn stored(&self, context: &Context, name: Option<&str>) -> Result<Corpus> {
        let catalogue = context.read()?;
        let names = catalogue.split_names()?;
        let name = match (name, &names[..]) {
            (Some(name), _) => name,
            (None, [only]) => only,
            (None, []) => bail!("the catalogue has no split; `dair split` or `dair run` makes one"),
            (None, _) => bail!(WrongCall(format!("say which split: {}", names.join(", ")))),
        };
        let mut corpus = catalogue.corpus(&catalogue.split(name)?)?;
        if let Some(language) = &self.language {
            corpus.assume_language(language)?;
        }
        Ok(corpus)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Measuring")]
pub struct Measuring {
    /// How counts become probabilities
    #[arg(long, value_parser = choice::<Method>(), default_value_t, ignore_case = true)]
    method: Method,
    /// The n of the character n-grams, from 1 to 12 [default: 7]
    #[arg(long, value_name = "N")]
    order: Option<usize>,
    /// The weight of each order, lowest first [default: the papers']
    #[arg(long, value_name = "W,W,…", value_delimiter = ',')]
    weights: Option<Vec<f64>>,
    /// Rule files to apply first, such as `common`; several are separated by commas
    #[arg(long)]
    rules: Option<String>,
}

impl Measuring {
    /// With rules, only their spelling is measured.
    pub fn measure(&self, allow_overlap: bool) -> Result<Measure> {
        let measure = Measure::new(self.method, self.order, self.weights.clone());
        let mut measure = measure.map_err(WrongCall::from)?;
        measure.rules = load_rules(self.rules.as_deref())?;
        measure.only_transcribed = true;
        measure.allow_overlap = allow_overlap;
        Ok(measure)
    }
}

/// The command line's settings for the network and the catalogue beat the study's own.
pub fn load_study(name: &str, network: &NetworkArgs, context: &Context) -> Result<Study> {
    let mut study = Study::load(name)?;
    let own = std::mem::replace(&mut study.network, network.clone().into());
    study.network.contact = study.network.contact.or(own.contact);
    study.network.mirror = study.network.mirror.or(own.mirror);
    study.catalogue = context.catalogue.clone();
    Ok(study)
}

pub fn load_rules(names: Option<&str>) -> Result<Option<Rules>> {
    Ok(names
        .map(|names| Rules::load(names, Path::new("")))
        .transpose()?)
}

#[derive(Args)]
pub struct Periods {
    /// The period scheme: carvalho, centuries, half-centuries, or a file [default: the last
    /// study's, or carvalho]
    #[arg(long, value_name = "SCHEME")]
    periods: Option<String>,
    /// The field that dates a text [default: year]
    #[arg(long, value_name = "FIELD")]
    date_by: Option<String>,
    /// Where a range of years places a text [default: the last study's, or whole]
    #[arg(long, value_name = "POINT", value_parser = choice::<DateAt>(), ignore_case = true)]
    date_at: Option<DateAt>,
}

impl Periods {
    pub fn scheme(&self, catalogue: Option<&Catalogue>) -> Result<Scheme> {
        let scheme = match (&self.periods, catalogue) {
            (Some(name), _) => Scheme::load(name, Path::new(""))?,
            (None, Some(catalogue)) => catalogue.scheme()?,
            (None, None) => Scheme::default(),
        };
        let scheme = match self.date_at {
            Some(point) => scheme.dated_at(point),
            None => scheme,
        };
        Ok(match &self.date_by {
            Some(field) => scheme.dated_by(field),
            None => scheme,
        })
    }
}

#[derive(Args)]
pub struct Selection {
    /// Only texts that pass this filter, such as language=pt, genre!=fiction or year=1800-1900
    #[arg(long = "where", value_name = "FIELD=VALUE")]
    pub filters: Vec<Filter>,
    #[command(flatten)]
    pub periods: Periods,
}

impl Selection {
    pub fn scheme(&self, catalogue: &Catalogue) -> Result<Scheme> {
        self.periods.scheme(Some(catalogue))
    }

    /// The catalogued texts that pass the filters and, if any are `named`, are among those.
    pub fn select(&self, catalogue: &Catalogue, named: &[String]) -> Result<Vec<Entry>> {
        Ok(catalogue.select(named, &self.filters, &self.scheme(catalogue)?)?)
    }
}

/// Where texts come from, for commands that work with or without a catalogue.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct SplitOrFolder {
    /// A stored split
    pub name: Option<String>,
    /// A folder with train/GROUP/*.txt and test/GROUP/*.txt, or train/GROUP.txt and test/GROUP.txt
    #[arg(long)]
    pub dir: Option<PathBuf>,
}
