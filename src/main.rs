//! The `dair` command.

mod cli;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Counting allocates large tables, which this allocator backs with huge pages and reuses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    let console = cli.console();
    match cli.run(&console) {
        Ok(()) => console.status(),
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            console.status()
        }
        Err(error) => {
            console.fault(&error);
            if error.is::<cli::WrongCall>() {
                ExitCode::from(2)
            } else {
                ExitCode::FAILURE
            }
        }
    }
}
