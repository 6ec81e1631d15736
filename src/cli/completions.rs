//! `crdgate completions`

use anyhow::Result;
use clap::CommandFactory;

use super::{Command, Verdict};

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn run(args: CompletionsArgs) -> Result<Verdict> {
    // The generator panics when a write fails, so it is not given the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "crdgate", &mut script);
    super::print(|out| out.write_all(&script))?;
    Ok(Verdict::Clean)
}
