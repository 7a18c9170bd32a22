//! Tests by which texts are chosen.

use super::fields::{field_name, is_date, standard_form};
use super::{Years, author, language, unnumbered};
use crate::error::refuse;
use crate::model::text::fold;
use crate::{Error, Result};

/// Fields whose values hold no commas, so that a comma can separate them as `|` does.
const COMMA_SEPARATED: [&str; 5] = ["language", "period", "genre", "form", "id"];

/// A test on a field, such as `language=pt`, `genre!=fiction` or `year=1800-1850`.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Filter {
    field: String,
    /// Any one of them will do.
    values: Vec<String>,
    negated: bool,
}

impl From<Filter> for String {
    fn from(filter: Filter) -> Self {
        let sign = if filter.negated { "!=" } else { "=" };
        format!("{}{sign}{}", filter.field, filter.values.join("|"))
    }
}

impl TryFrom<String> for Filter {
    type Error = Error;

    fn try_from(written: String) -> Result<Self> {
        written.parse()
    }
}

impl std::str::FromStr for Filter {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let Some((field, values)) = written.split_once('=') else {
            refuse!(
                Setting,
                "`{written}` is not a filter; write FIELD=VALUE or FIELD!=VALUE"
            );
        };
        let negated = field.ends_with('!');
        let field = field_name(field.trim_end_matches('!'));
        let commas_separate = COMMA_SEPARATED.contains(&field.as_str());
        let values = values
            .split(|c| c == '|' || (commas_separate && c == ','))
            .map(|value| standard_form(&field, value))
            .collect::<Result<_>>()?;
        Ok(Self {
            field,
            values,
            negated,
        })
    }
}

impl Filter {
    /// The field that is tested.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// Whether a text with this value of the field passes.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        self.values.iter().any(|wanted| self.matches(wanted, value)) != self.negated
    }

    fn matches(&self, wanted: &str, value: Option<&str>) -> bool {
        let Some(value) = value else {
            return wanted.is_empty();
        };
        match self.field.as_str() {
            field if is_date(field) => match (Years::parse(wanted), Years::parse(value)) {
                (Some(wanted), Some(years)) => wanted.contains(years),
                _ => false,
            },
            "author" if value == author::ANONYMOUS => author::name(wanted) == value,
            "author" => {
                value
                    .split(';')
                    .any(|name| author::are_one(wanted, name.trim()))
                    || wanted == value
            }
            "language" => value == wanted || language::modern(value) == wanted,
            "period" if fold(unnumbered(value)) == fold(wanted) => true,
            _ => fold(value) == fold(wanted),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_compare_meanings() {
        let accepts = |filter: &str, value| filter.parse::<Filter>().unwrap().accepts(value);
        assert!(accepts("Language=Portuguese,es", Some("pt")));
        assert!(
            accepts("year=1800-1850", Some("1843"))
                && !accepts("year=1800-1850", Some("1840-1860"))
        );
        assert!(accepts("author=Eça de Queirós", Some("Queiroz, Eça de")));
        assert!(accepts("genre=", None) && accepts("genre!=fiction", None));
    }
}
