//! `extract`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use dair::{Format, Text};
use serde_json::Value;

use super::Context;
use super::arguments::Reading;

#[derive(Args)]
pub struct Extract {
    /// The file; also several, a folder or a zip
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Extract {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let mut texts = Vec::new();
        self.reading
            .source(&self.paths)?
            .read_each(console, |text| {
                match text {
                    Ok(text) if console.format == Format::Table => console.print(&text.body)?,
                    Ok(text) => texts.push(text),
                    Err(fault) => console.fault(&fault),
                }
                anyhow::Ok(())
            })?;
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
