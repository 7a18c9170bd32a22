//! A table as LaTeX that compiles by itself, and also with `\input`.

mod layout;
mod letters;

use self::layout::{Column, LINE_WIDTH, Panel};
use self::letters::{escaped, preamble};
use super::{Cell, Table};

/// A longer table may break across pages. A shorter one stays a `tabular`, which can float.
const MAX_UNBROKEN_LINES: usize = 40;

/// Takes its argument only where no document has begun.
const IF_ALONE: &str = concat!(
    r"\csname @\expandafter\ifx\csname @nodocument\endcsname\relax ",
    r"gobble\else firstofone\fi\endcsname"
);

impl Table {
    pub(super) fn latex(&self) -> String {
        let lines = self.lines(Cell::to_string);
        let (first_line, preamble) = preamble(lines.iter().flatten());
        let mut latex = format!(
            "% {first_line}\n\\def\\dairend{{}}\n{IF_ALONE}{{%\n\
             \\documentclass{{article}}\n{preamble}\
             \\def\\dairend{{\\end{{document}}}}\\begin{{document}}}}%\n\
             \\begingroup\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n"
        );
        let panels = layout::panels(&lines, &self.numeric_columns());
        let may_break = panels.len() > 1
            || panels
                .iter()
                .any(|panel| panel.height(&lines) > MAX_UNBROKEN_LINES);
        for panel in &panels {
            latex += &tabular(panel, &lines, may_break);
        }
        latex + "\\endgroup\n\\dairend\n"
    }
}

fn tabular(panel: &Panel, lines: &[Vec<String>], may_break: bool) -> String {
    let row = |line: &Vec<String>| {
        let cells = panel
            .0
            .iter()
            .map(|column| escaped(&line[column.at], column.width));
        Vec::from_iter(cells).join(" & ") + " \\\\\n"
    };
    let alignment: String = panel
        .0
        .iter()
        .map(|column| alignment(column, may_break))
        .collect();
    let header = row(&lines[0]);
    let body: String = lines[1..].iter().map(row).collect();
    if may_break {
        format!(
            "\\begin{{longtable}}{{{alignment}}}\n\\toprule\n{header}\\midrule\n\\endhead\n\
             \\bottomrule\n\\endfoot\n{body}\\end{{longtable}}\n"
        )
    } else {
        format!(
            "\\noindent\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{header}\\midrule\n\
             {body}\\bottomrule\n\\end{{tabular}}\n"
        )
    }
}

/// Where a table `may_break`, every width is given, since LaTeX would need a second run to find it.
fn alignment(column: &Column, may_break: bool) -> String {
    let Some(width) = column.width.or(may_break.then_some(column.full)) else {
        return if column.is_numeric { "r" } else { "l" }.to_owned();
    };
    let ragged = if column.is_numeric {
        "raggedleft"
    } else {
        "raggedright"
    };
    let share = (1000.0 * width / LINE_WIDTH).floor() / 1000.0;
    format!(">{{\\{ragged}\\arraybackslash}}p{{{share}\\linewidth}}")
}

#[cfg(test)]
mod tests {
    use crate::{Cell, Format, Table};

    fn table(columns: usize, rows: usize, text: &str) -> String {
        let mut table = Table::new((0..=columns).map(|at| format!("c{at}")));
        for _ in 0..rows {
            table.push(
                [text.into()]
                    .into_iter()
                    .chain(vec![Cell::Number(12.5, 2); columns]),
            );
        }
        table.render(Format::Latex)
    }

    #[test]
    fn a_table_floats_breaks_or_is_cut_into_panels() {
        assert!(table(3, 5, "XIX-1").contains("\\begin{tabular}{lrrr}"));
        assert_eq!(
            table(3, 90, "XIX-1").matches("\\begin{longtable}").count(),
            1
        );
        assert!(table(3, 2, &"long title ".repeat(20)).contains("\\linewidth}rrr}"));

        let wide = table(40, 1, "XIX-1");
        let panels = wide.matches("\\begin{longtable}").count();
        assert!(panels > 2);
        assert_eq!(wide.matches("XIX-1").count(), panels);
        assert_eq!(wide.matches("12.50").count(), 40);
    }

    #[test]
    fn the_first_line_names_an_engine_that_has_the_letters() {
        assert!(table(1, 1, "Þórður, João – Łódź").starts_with("% pdflatex"));
        for letters in ["Пушкин", "⁊ ſ", "紅樓夢", "e\u{323}\u{301}"] {
            assert!(table(1, 1, letters).starts_with("% lualatex"), "{letters}");
        }
    }
}
