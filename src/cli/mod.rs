//! The command line: a file per command, with its flags and its output.

mod aliases;
mod audit;
mod build;
mod check;
mod completions;
mod controllers;
mod crds;
mod diff;
mod explain;
mod exposure;
mod graph;
mod migrate;
mod reach;
mod self_test;
mod serve;
mod setup;
mod trace;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::engine::model::finding::printable;
use crate::engine::model::limits::STACK_BYTES;

/// Says what a change to a Kubernetes cluster's network breaks and opens, before it is applied.
#[derive(Parser)]
#[command(
    name = "crdgate",
    version,
    after_help = "Exit status: 0 nothing wrong, 1 errors in the input, 2 the command could not run."
)]
enum Command {
    /// Run the admission webhook
    Serve(serve::ServeArgs),
    /// Check manifests in files, folders or standard input
    Check(check::CheckArgs),
    /// Print the objects that kustomize, Helm, Flux and Argo CD make of a repository
    Build(build::BuildArgs),
    /// Draw Gateways, routes, backends and policies, with broken links in red
    Graph(graph::GraphArgs),
    /// Follow a request or a connection, and say where it goes or what stops it
    Trace(trace::TraceArgs),
    /// List every connection that network policy allows
    Reach(reach::ReachArgs),
    /// List every way in from outside, with its guards and backends
    Exposure(exposure::ExposureArgs),
    /// Say what a change opens, closes, reroutes or leaves unguarded
    Diff(diff::DiffArgs),
    /// Check the objects in a live cluster, and what old versions they still carry
    Audit(audit::AuditArgs),
    /// Prove that the cluster calls the installed webhook, with a dry run of a bad object
    SelfTest(self_test::SelfTestArgs),
    /// Say what a rule catches and how to fix it, or list the rules
    Explain(explain::ExplainArgs),
    /// Move manifests to current versions, kinds and fields, keeping their comments
    Migrate(migrate::MigrateArgs),
    /// List the old types and their successors, or resolve one name
    Aliases(aliases::AliasesArgs),
    /// Download CRDs, or turn them into JSON Schemas for editors
    #[command(subcommand)]
    Crds(crds::Command),
    /// Print a completion script for a shell
    Completions(completions::CompletionsArgs),
}

/// How a command that could run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Clean,
    Faulty,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = Command::parse();
    _ = crate::pki::provider().install_default();
    let thread = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            // A server reads files only as it starts, and each thread would keep the memory it used.
            let is_server = matches!(command, Command::Serve(_));
            let one_for_each_core = 0;
            rayon::ThreadPoolBuilder::new()
                .num_threads(if is_server { 1 } else { one_for_each_core })
                .stack_size(STACK_BYTES)
                .use_current_thread()
                .build_global()?;
            match command {
                Command::Serve(args) => serve::run(args),
                Command::Audit(args) => audit::run(args),
                Command::SelfTest(args) => self_test::run(args),
                Command::Check(args) => check::run(args),
                Command::Build(args) => build::run(args),
                Command::Graph(args) => graph::run(args),
                Command::Reach(args) => reach::run(args),
                Command::Trace(args) => trace::run(args),
                Command::Exposure(args) => exposure::run(args),
                Command::Diff(args) => diff::run(args),
                Command::Explain(args) => explain::run(args),
                Command::Migrate(args) => migrate::run(args),
                Command::Aliases(args) => aliases::run(args),
                Command::Crds(command) => crds::run(command),
                Command::Completions(args) => completions::run(args),
            }
        });
    match thread.map_err(anyhow::Error::from).and_then(|thread| {
        thread
            .join()
            .map_err(|_| anyhow::anyhow!("internal error"))?
    }) {
        Ok(Verdict::Clean) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Err(error) => {
            complain(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn complain(message: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "crdgate: {}", printable(&message.to_string()));
}

/// [`complain`], for code that takes a plain function.
fn tell(message: &str) {
    complain(message);
}

/// Writes to standard output, with colour only on a terminal. A reader that stops early, such as
/// `head`, is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Stripping colours cuts the text into small pieces, so there is a buffer below it too.
    let stdout: Box<dyn Write> =
        Box::new(io::BufWriter::with_capacity(64 << 10, io::stdout().lock()));
    let mut out = io::BufWriter::new(anstream::AutoStream::new(
        stdout,
        anstream::AutoStream::choice(&io::stdout()),
    ));
    write(&mut out)
        .and_then(|()| out.flush())
        .or_else(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err(error),
        })
}
