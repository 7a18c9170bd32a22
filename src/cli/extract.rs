//! `extract`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use dair::{Dropped, Format, Table, Text};
use serde_json::Value;

use super::Context;
use super::arguments::Reading;
use super::console::{Console, counted};

#[derive(Args)]
pub struct Extract {
    /// The file; also several, a folder or a zip
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Print what was left out instead, by reason
    #[arg(long)]
    dropped: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Extract {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let mut texts = Vec::new();
        let mut dropped = Vec::new();
        self.reading
            .source(&self.paths)?
            .read_each(console, |text| {
                match text {
                    Ok(text) if self.dropped => dropped.push((text.name, text.dropped)),
                    Ok(text) if console.format == Format::Table => console.print(&text.body)?,
                    Ok(text) => texts.push(text),
                    Err(fault) => console.fault(&fault),
                }
                anyhow::Ok(())
            })?;
        if self.dropped {
            return print_dropped(&dropped, console);
        }
        match (console.format, texts.len()) {
            (_, 0) => Ok(()),
            (Format::Json, 1) => console.print(&format!("{:#}\n", texts.remove(0).into_json())),
            (Format::Json, _) => {
                let objects: Value = texts.into_iter().map(Text::into_json).collect();
                console.print(&format!("{objects:#}\n"))
            }
            _ => console.table(&Text::table(texts)),
        }
    }
}

/// Prints what was left out of some texts, each given with its name.
pub(super) fn print_dropped(texts: &[(String, Dropped)], console: &Console) -> Result<()> {
    if console.format != Format::Table {
        let tables = texts
            .iter()
            .map(|(name, dropped)| (name.as_str(), dropped.table()));
        return console.table(&Table::stacked("file", tables));
    }
    for (name, dropped) in texts {
        for ((reason, words), (_, passages)) in dropped.words().zip(dropped.passages()) {
            let words = counted(words as usize, "word");
            console.print(&format!(
                "== {name}: {}, {words}\n{passages}\n",
                reason.name()
            ))?;
        }
    }
    Ok(())
}
