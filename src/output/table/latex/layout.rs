//! Fits a table's columns to the page: as they are, wrapped, or in several panels.
//!
//! Lengths are in points, at `\footnotesize`. Those of letters are generous estimates.

use unicode_width::UnicodeWidthChar;

/// That of the class `article`, which is narrower than most journals'.
pub(super) const LINE_WIDTH: f64 = 345.0;
const COLUMN_GAP: f64 = 6.0;

/// Text is not wrapped more narrowly than this.
const MIN_TEXT_WIDTH: f64 = 62.0;

/// The leading columns that name a row are repeated in every panel, as far as they fit this.
const MAX_REPEATED_WIDTH: f64 = LINE_WIDTH * 0.6;

/// Columns that stand side by side.
pub(super) struct Panel(pub Vec<Column>);

#[derive(Clone)]
pub(super) struct Column {
    pub at: usize,
    pub is_numeric: bool,
    /// The width that it is wrapped to, if it is.
    pub width: Option<f64>,
    /// The widths that it needs unwrapped, and at the least.
    pub full: f64,
    least: f64,
}

pub(super) fn width(text: &str) -> f64 {
    let of_letter = |c: char| match c {
        '.' | ',' | ' ' | '-' | 'i' | 'l' | 'j' => 3.0,
        '0'..='9' => 4.6,
        'm' | 'w' | '%' | '_' | '&' | '@' => 7.2,
        'M' | 'W' | '…' | '—' => 8.8,
        _ if c.is_uppercase() => 6.8,
        _ if c.is_ascii() => 4.7,
        _ => 5.5 * c.width().unwrap_or(1) as f64,
    };
    text.chars().map(of_letter).sum()
}

impl Column {
    /// The first of the `lines` is the header.
    fn of(lines: &[Vec<String>], at: usize, is_numeric: bool) -> Self {
        let cells = lines[1..]
            .iter()
            .map(|line| width(&line[at]))
            .fold(0.0, f64::max);
        let header = &lines[0][at];
        let header_word = header
            .split_inclusive(['_', ' '])
            .map(width)
            .fold(0.0, f64::max);
        let least_for_cells = cells.min(if is_numeric {
            LINE_WIDTH / 3.0
        } else {
            MIN_TEXT_WIDTH
        });
        Self {
            at,
            is_numeric,
            width: None,
            full: cells.max(width(header)),
            least: least_for_cells.max(header_word.min(MIN_TEXT_WIDTH)),
        }
    }
}

fn least_width(columns: &[Column]) -> f64 {
    columns.iter().map(|column| column.least + COLUMN_GAP).sum()
}

pub(super) fn panels(lines: &[Vec<String>], numeric: &[bool]) -> Vec<Panel> {
    let columns: Vec<Column> = numeric
        .iter()
        .enumerate()
        .map(|(at, &is_numeric)| Column::of(lines, at, is_numeric))
        .collect();
    let mut repeated = columns.len().min(1);
    while columns
        .get(repeated)
        .is_some_and(|column| !column.is_numeric)
        && least_width(&columns[..=repeated]) <= MAX_REPEATED_WIDTH
    {
        repeated += 1;
    }
    let (names, values) = columns.split_at(repeated);
    let mut panels = divided(names, values, LINE_WIDTH);
    // As narrow as they can be without another panel, so that the last is not left with one column.
    for narrower in (1..LINE_WIDTH as u32 / 10).rev() {
        let evener = divided(names, values, 10.0 * f64::from(narrower));
        if evener.len() > panels.len() {
            break;
        }
        panels = evener;
    }
    panels
        .into_iter()
        .filter(|columns| !columns.is_empty())
        .map(Panel::fitted)
        .collect()
}

/// The `values` in runs that each fit this `width` with the `names` before them.
fn divided(names: &[Column], values: &[Column], width: f64) -> Vec<Vec<Column>> {
    let mut panels = Vec::new();
    let mut panel = names.to_vec();
    for column in values {
        if panel.len() > names.len() && least_width(&panel) + column.least + COLUMN_GAP > width {
            panels.push(std::mem::replace(&mut panel, names.to_vec()));
        }
        panel.push(column.clone());
    }
    panels.push(panel);
    panels
}

impl Panel {
    /// Shares the spare room among the columns, as far as they want it.
    fn fitted(mut columns: Vec<Column>) -> Self {
        let spare = (LINE_WIDTH - least_width(&columns)).max(0.0);
        let wanted: f64 = columns
            .iter()
            .map(|column| column.full - column.least)
            .sum();
        if wanted > spare {
            for column in columns
                .iter_mut()
                .filter(|column| column.full > column.least)
            {
                column.width = Some(column.least + (column.full - column.least) * spare / wanted);
            }
        }
        Self(columns)
    }

    /// About how many lines of print it takes.
    pub fn height(&self, lines: &[Vec<String>]) -> usize {
        let of_cell = |column: &Column, line: &[String]| {
            column.width.map_or(1, |room| {
                (1.3 * width(&line[column.at]) / room).ceil() as usize
            })
        };
        let of_line = |line: &Vec<String>| {
            self.0
                .iter()
                .map(|column| of_cell(column, line))
                .fold(1, usize::max)
        };
        lines.iter().map(of_line).sum()
    }
}
