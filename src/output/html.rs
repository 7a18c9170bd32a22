//! A page that needs nothing but itself, with its tables and figures as files beside it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::json;

use super::figures::Figure;
use super::folder::OutputFile;
use super::{Format, Table, svg, templates};
use crate::disk::record::{REPORT, REPORT_MARK};

/// A page only points to the file of a table with more rows than this. Set by judgement: browsers
/// grow slow, and nobody reads so many.
const MAX_SHOWN_ROWS: usize = 3000;

const TABLE_FILES: [(&str, Format); 3] = [
    ("csv", Format::Csv),
    ("json", Format::Json),
    ("tex", Format::Latex),
];

/// For HTML and SVG alike. What XML does not allow, such as a control character, becomes a space.
pub(super) fn escape(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_forbidden, " ")).into_owned()
}

/// The tables and figures that a template may show.
#[derive(Default)]
pub(super) struct Page {
    /// By their files' names.
    tables: BTreeMap<String, Table>,
    /// By the names under which the template asks for them.
    figures: BTreeMap<&'static str, Vec<Figure>>,
}

/// A finished page with what lies beside it.
pub(super) struct Report {
    pub files: Vec<OutputFile>,
    /// By their files' names.
    pub tables: BTreeMap<String, Table>,
}

/// A table as a template takes it.
pub(super) fn shown(table: &Table) -> serde_json::Value {
    let html =
        (table.len() <= MAX_SHOWN_ROWS).then(|| table.without_empty_columns().render(Format::Html));
    json!({ "rows": table.len(), "html": html })
}

impl Page {
    pub fn table(&mut self, name: impl Into<String>, table: Table) {
        self.tables.insert(name.into(), table);
    }

    pub fn figures(&mut self, name: &'static str, figures: Vec<Figure>) {
        self.figures.insert(name, figures);
    }

    /// The page of a template, which is given these `facts`, the `tables` and the `figures`.
    pub fn finish(self, template: &str, mut facts: serde_json::Value) -> Report {
        facts["mark"] = REPORT_MARK.into();
        facts["figures"] = json!(self.figures);
        for (name, table) in &self.tables {
            facts["tables"][name] = shown(table);
            facts["tables"][name]["name"] = name.as_str().into();
        }
        let file = |path: String, content: Vec<u8>| OutputFile { path, content };
        let mut files = vec![file(
            REPORT.to_owned(),
            templates::render(template, &facts).into(),
        )];
        files.par_extend(self.tables.par_iter().flat_map_iter(|(name, table)| {
            TABLE_FILES.map(|(extension, format)| {
                file(
                    format!("tables/{name}.{extension}"),
                    table.render(format).into(),
                )
            })
        }));
        let figures: Vec<Figure> = self.figures.into_values().flatten().collect();
        files.par_extend(
            figures
                .into_par_iter()
                .flat_map_iter(|Figure { name, svg, .. }| {
                    [
                        file(format!("figures/{name}.pdf"), svg::to_pdf(&svg)),
                        file(format!("figures/{name}.svg"), svg.into()),
                    ]
                }),
        );
        Report {
            files,
            tables: self.tables,
        }
    }
}
