//! Fills the templates in `data/templates`, which hold the pages and sentences of reports.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Value};
use serde::Serialize;

use super::Cell;
use super::html::escape;
use crate::built_in::DATA;
use crate::model::text::{collapse, counted, listed, thousands};

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut templates = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .build();
    templates.set_syntax(syntax.expect("the delimiters are the usual ones"));
    templates.set_loader(|name| {
        let file = DATA.get_file(format!("templates/{name}"));
        Ok(file
            .and_then(|file| file.contents_utf8())
            .map(str::to_owned))
    });
    // Neither a user's line break nor a value that is alone on its line and empty may end a
    // paragraph.
    templates.set_formatter(|out, state, value| {
        let text = value.to_string();
        let text = match state.auto_escape() {
            _ if value.is_safe() => text,
            AutoEscape::Html => escape(&text),
            _ if text.is_empty() => " ".to_owned(),
            _ => text.replace(char::is_control, " "),
        };
        Ok(out.write_str(&text)?)
    });
    templates.add_filter("thousands", thousands);
    templates.add_filter("counted", |number: usize, noun: &str| counted(number, noun));
    templates.add_filter("listed", |names: Vec<String>| listed(&names));
    templates.add_filter("fixed", |number: f64, decimals: usize| {
        Cell::Number(number, decimals).to_string()
    });
    templates
});

pub(super) fn render(name: &str, facts: &impl Serialize) -> String {
    let template = TEMPLATES.get_template(name);
    let rendered = template.and_then(|template| template.render(Value::from(Serde(facts))));
    rendered.unwrap_or_else(|error| panic!("the built-in template is faulty: {error:#}"))
}

/// The paragraphs of a template of plain text, each on one line.
pub(super) fn paragraphs(name: &str, facts: &impl Serialize) -> Vec<String> {
    let text = render(name, facts);
    // A clause that is there only sometimes has a line of its own, and so a space after it.
    let close_up = |paragraph: &str| {
        collapse(paragraph)
            .replace(" ,", ",")
            .replace(" ;", ";")
            .replace(" .", ".")
    };
    text.split("\n\n")
        .map(close_up)
        .filter(|paragraph| !paragraph.is_empty())
        .collect()
}
