//! `crdgate self-test`, which `helm test` runs.

use anyhow::Result;

use super::Verdict;
use super::setup::with_cluster;
use crate::cluster::probe::{PROBES, Reaction};
use crate::engine::model::finding::printable;

pub fn run() -> Result<Verdict> {
    let mut reactions = Vec::new();
    with_cluster(async |cluster| {
        for probe in &PROBES {
            reactions.push((probe, probe.send(cluster).await?));
        }
        Ok(())
    })?;
    reactions.retain(|(_, reaction)| !matches!(reaction, Reaction::NotInstalled));
    // One answer proves the path. Another probe's rule may be off, or its kind not matched.
    let reached = reactions
        .iter()
        .any(|(_, reaction)| matches!(reaction, Reaction::Refused | Reaction::Warned));
    super::print(|out| {
        for (probe, reaction) in &reactions {
            let result = match reaction {
                Reaction::Refused => "was refused".to_owned(),
                Reaction::Warned => "got a warning".to_owned(),
                Reaction::Admitted | Reaction::NotInstalled => {
                    "was admitted without a word".to_owned()
                }
                Reaction::Failed(cause) => {
                    format!("failed for another reason: {}", printable(cause))
                }
            };
            writeln!(
                out,
                "the {} that breaks {} {result}",
                probe.kind, probe.rule
            )?;
        }
        writeln!(
            out,
            "{}",
            match (reactions.is_empty(), reached) {
                (true, _) => "skipped: no guarded CRD is installed, so nothing was proved",
                (_, true) => "ok: the API server reaches crdgate",
                (_, false) =>
                    "FAILED: the API server does not reach crdgate, or these rules are off; see the install guide on ports and hostNetwork",
            }
        )
    })?;
    Ok(if reached || reactions.is_empty() {
        Verdict::Clean
    } else {
        Verdict::Faulty
    })
}
