//! Runs helm or git, within limits on time and output.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const OUTPUT_BYTES: u64 = 64 << 20;
const ERROR_BYTES: u64 = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("it could not be run: {0}")]
    Io(#[from] io::Error),
    #[error("it was stopped at its limit of time or output")]
    PastLimit,
    /// With its standard error.
    #[error("{0}")]
    Failed(String),
}

/// A relative entry of the PATH would find a program in the repository under check.
pub fn find(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let folders = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    folders
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

/// Gives its standard output.
pub fn run(command: &mut Command, input: &[u8], time: Duration) -> Result<Vec<u8>, RunError> {
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = piped.spawn()?;
    limit_memory(&child);
    // These threads are not waited for: a program's own child could hold its pipes open.
    let (stdin, input) = (child.stdin.take(), input.to_vec());
    std::thread::spawn(move || stdin.map(|mut pipe| pipe.write_all(&input)));
    let output = read_in_background(child.stdout.take(), OUTPUT_BYTES);
    let errors = read_in_background(child.stderr.take(), ERROR_BYTES);

    let output = output
        .recv_timeout(time)
        .ok()
        .filter(|bytes| (bytes.len() as u64) < OUTPUT_BYTES);
    let Some(output) = output else {
        _ = child.kill();
        child.wait()?;
        return Err(RunError::PastLimit);
    };
    if child.wait()?.success() {
        return Ok(output);
    }
    let errors = errors
        .recv_timeout(Duration::from_secs(1))
        .unwrap_or_default();
    Err(RunError::Failed(
        String::from_utf8_lossy(&errors).trim().to_owned(),
    ))
}

fn read_in_background(
    pipe: Option<impl Read + Send + 'static>,
    most: u64,
) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let mut pipe = pipe?;
        _ = pipe.by_ref().take(most).read_to_end(&mut bytes);
        _ = sender.send(bytes);
        // A program that fills a pipe which nobody reads would never end.
        io::copy(&mut pipe, &mut io::sink()).ok()
    });
    receiver
}

/// A template can ask for a list of any length.
#[cfg(target_os = "linux")]
fn limit_memory(child: &Child) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let most = Some(2 << 30);
    _ = prlimit(
        Some(Pid::from_child(child)),
        Resource::Data,
        Rlimit {
            current: most,
            maximum: most,
        },
    );
}

#[cfg(not(target_os = "linux"))]
fn limit_memory(_: &Child) {}
