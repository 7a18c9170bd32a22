//! Results to standard output; progress, notes and faults to standard error.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use dair::{Cell, Format, Progress, Table};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

/// `1 text`, `1,200 texts`.
pub fn counted(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", HumanCount(number as u64))
}

pub struct Console {
    pub format: Format,
    quiet: bool,
    /// It draws only on a terminal.
    bar: ProgressBar,
    failed: AtomicBool,
}

impl Console {
    pub fn new(format: Format, quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:22} {wide_bar} {percent:>3}%")
            .expect("the template is valid");
        let bar = if quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length().with_style(style)
        };
        Self {
            format,
            quiet,
            bar,
            failed: AtomicBool::new(false),
        }
    }

    pub fn print(&self, text: &str) -> anyhow::Result<()> {
        self.bar.finish_and_clear();
        let mut out = std::io::stdout().lock();
        Ok(out.write_all(text.as_bytes()).and_then(|()| out.flush())?)
    }

    /// A line that may hold the user's text, without any control characters.
    pub fn line(&self, line: &str) -> anyhow::Result<()> {
        self.print(&format!("{}\n", Cell::from(line)))
    }

    pub fn table(&self, table: &Table) -> anyhow::Result<()> {
        self.print(&table.render(self.format))
    }

    /// Those that have rows, with empty lines between them.
    pub fn tables<'a>(&self, tables: impl IntoIterator<Item = &'a Table>) -> anyhow::Result<()> {
        let rendered = tables
            .into_iter()
            .filter(|table| !table.is_empty())
            .map(|table| table.render(self.format));
        self.print(&rendered.collect::<Vec<_>>().join("\n"))
    }

    pub fn notes(&self, notes: impl IntoIterator<Item = String>) {
        for note in notes {
            self.note(&note);
        }
    }

    /// Reports a fault and makes the exit status say so. The work may go on.
    pub fn fault(&self, fault: &dyn Display) {
        self.failed.store(true, Ordering::Relaxed);
        self.tell("error", &fault.to_string());
    }

    fn tell(&self, kind: &str, message: &str) {
        // Messages quote users' files, whose control characters could command the terminal.
        let message = message.replace(|c: char| c.is_control() && c != '\n', " ");
        self.bar
            .suspend(|| drop(writeln!(std::io::stderr(), "{kind}: {message}")));
    }

    pub fn status(&self) -> ExitCode {
        if self.failed.load(Ordering::Relaxed) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        }
    }
}

impl Progress for Console {
    fn begin(&self, stage: &str, steps: u64) {
        self.bar.set_length(steps);
        self.bar.reset();
        self.bar.set_message(stage.to_owned());
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn warn(&self, message: &str) {
        self.tell("warning", message);
    }

    fn note(&self, message: &str) {
        if !self.quiet {
            self.tell("note", message);
        }
    }
}
