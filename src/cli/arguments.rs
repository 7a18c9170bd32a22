//! Arguments that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use dair::catalogue::{Catalogue, Entry};
use dair::distance::Measure;
use dair::extract::ReadOptions;
use dair::model::corpus::{Corpus, Text};
use dair::model::metadata::{Basis, Filter, Metadata, Scheme};
use dair::model::text::{Encoding, encoding_named};
use dair::ngram::{Method, Settings};
use dair::rules::Rules;
use dair::source::remote::Network;
use dair::study::Study;
use strum::{EnumMessage, VariantArray};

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

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Take files as they stand, with any markup and licence
    #[arg(long)]
    raw: bool,
    /// The files' encoding, where detection gets it wrong
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
    /// The texts' language: it chooses the section of the rules, and the passages kept from TEI
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,
    /// In TEI, take regularised and corrected readings instead of the original ones
    #[arg(long, alias = "regularized")]
    regularised: bool,
    /// In TEI, leave out stage directions
    #[arg(long)]
    no_stage: bool,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            raw: self.raw,
            encoding: self.encoding,
            regularised: self.regularised,
            no_stage: self.no_stage,
            language: self.language.clone(),
            format: None,
        }
    }

    /// The texts in some files, folders and zips.
    pub fn texts(&self, context: &Context, paths: &[PathBuf]) -> Result<Vec<Text>> {
        let read = paths
            .iter()
            .map(|path| dair::source::files::read_texts(path, &self.options(), context.console));
        Ok(read
            .collect::<dair::Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    /// A stored split, or else a split folder.
    pub fn corpus(
        &self,
        context: &Context,
        name: Option<&str>,
        folder: Option<&Path>,
    ) -> Result<Corpus> {
        if let Some(folder) = folder {
            return Ok(dair::source::files::read_split(
                folder,
                &self.options(),
                context.console,
            )?);
        }
        if (ReadOptions {
            language: None,
            ..self.options()
        }) != ReadOptions::default()
        {
            return Err(WrongCall(
                "catalogued texts were read when they were added; give --raw and the like to `dair add`, or use --dir"
                    .to_owned(),
            )
            .into());
        }
        self.stored(context, name)
    }

    /// The split of this name, or the only one that there is.
    pub fn stored(&self, context: &Context, name: Option<&str>) -> Result<Corpus> {
        let catalogue = context.open()?;
        let names = catalogue.split_names()?;
        let name = match (name, &names[..]) {
            (Some(name), _) => name,
            (None, [only]) => only,
            (None, []) => {
                anyhow::bail!("the catalogue has no split; `dair split` or `dair run` makes one")
            }
            (None, _) => anyhow::bail!(WrongCall(format!("say which split: {}", names.join(", ")))),
        };
        Ok(self.with_language(catalogue.corpus(&catalogue.split(name)?)?)?)
    }

    /// Gives --language to the catalogued texts that have none of their own.
    pub fn with_language(&self, mut corpus: Corpus) -> dair::Result<Corpus> {
        let texts = corpus
            .groups
            .iter_mut()
            .flat_map(|group| group.parts.iter_mut().flatten());
        for text in texts.filter(|text| text.metadata.get("language").is_none()) {
            self.language.iter().try_for_each(|language| {
                text.metadata
                    .set("language", language, Basis::Correction, "--language")
            })?;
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
    pub rules: Option<String>,
}

impl Measuring {
    /// With rules, only their spelling is measured.
    pub fn measure(&self, allow_overlap: bool) -> Result<Measure> {
        let settings = Settings::new(self.method, self.order, self.weights.clone())
            .map_err(WrongCall::from)?;
        Ok(Measure {
            settings,
            rules: load_rules(self.rules.as_deref())?,
            only_transcribed: true,
            allow_overlap,
        })
    }
}

/// The command line's settings for the network beat the study's own.
pub fn load_study(name: &str, given: &Network) -> Result<Study> {
    let mut study = Study::load(name)?;
    let Network {
        contact, mirror, ..
    } = study.network;
    study.network = Network {
        contact: given.contact.clone().or(contact),
        mirror: given.mirror.clone().or(mirror),
        ..given.clone()
    };
    Ok(study)
}

pub fn load_rules(names: Option<&str>) -> Result<Option<Rules>> {
    Ok(names
        .map(|names| Rules::load(names, Path::new("")))
        .transpose()?)
}

#[derive(Args)]
pub struct Periods {
    /// The period scheme: carvalho, centuries, half-centuries, or a file [default: the last study's, or carvalho]
    #[arg(long, value_name = "SCHEME")]
    periods: Option<String>,
    /// The field that dates a text [default: year]
    #[arg(long, value_name = "FIELD")]
    date_by: Option<String>,
}

impl Periods {
    pub fn scheme(&self, catalogue: Option<&Catalogue>) -> Result<Scheme> {
        let scheme = match &self.periods {
            Some(name) => Scheme::load(name, Path::new(""))?,
            None => catalogue
                .map(Catalogue::scheme)
                .transpose()?
                .unwrap_or_default(),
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
    /// The catalogued texts that pass the filters and, if any are `named`, are among those.
    pub fn select(&self, catalogue: &Catalogue, named: &[String]) -> Result<(Vec<Entry>, Scheme)> {
        let (mut entries, scheme) = (catalogue.entries()?, self.periods.scheme(Some(catalogue))?);
        self.filters
            .iter()
            .try_for_each(|filter| Entry::check_field(&entries, filter.field()))?;
        let ids = named
            .iter()
            .map(|name| Ok(Entry::find(&entries, name)?.id))
            .collect::<Result<std::collections::BTreeSet<_>>>()?;
        entries.retain(|entry| {
            (named.is_empty() || ids.contains(&entry.id)) && entry.passes(&self.filters, &scheme)
        });
        Ok((entries, scheme))
    }
}

/// `FIELD=VALUE` pairs as metadata.
pub fn assignments(pairs: &[String], basis: Basis, evidence: &str) -> Result<Metadata, WrongCall> {
    let mut metadata = Metadata::default();
    for pair in pairs {
        let (field, value) = pair.split_once('=').ok_or_else(|| {
            WrongCall(format!("`{pair}` should be FIELD=VALUE, such as year=1850"))
        })?;
        metadata.set(field, value, basis, evidence)?;
    }
    Ok(metadata)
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
