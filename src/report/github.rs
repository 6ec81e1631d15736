//! `--output github`: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{Entry, Footer, Located, Summary, on_disk};
use crate::engine::model::finding::printable;

pub fn write(entries: &[Entry], footer: &Footer, out: &mut dyn Write) -> io::Result<()> {
    for entry in entries {
        for located in &entry.findings {
            let Located {
                finding,
                file,
                position,
                ..
            } = located;
            write!(out, "::{} ", finding.severity.as_str())?;
            if let Some(path) = file.as_deref().and_then(on_disk) {
                write!(out, "file={},", property(&path.to_string_lossy()))?;
                position.map_or(Ok(()), |at| {
                    write!(out, "line={},col={},", at.line, at.column)
                })?;
            }
            writeln!(
                out,
                "title={}::{}",
                property(finding.rule),
                data(&entry.sentence(located))
            )?;
        }
    }
    for sentence in footer.not_seen.sentences() {
        writeln!(out, "::notice title=crdgate::{}", data(sentence))?;
    }
    let Summary {
        objects,
        errors,
        warnings,
        ..
    } = Summary::of(entries);
    writeln!(
        out,
        "objects: {objects}, errors: {errors}, warnings: {warnings}"
    )
}

/// A line break would let a manifest start a command of its own.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
