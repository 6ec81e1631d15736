//! `crdgate self-test`, which `helm test` runs.

use std::io::{self, Write};

use anyhow::Result;

use super::setup::with_cluster;
use super::{Verdict, complain};
use crate::cluster::Cluster;
use crate::cluster::probe::{PROBES, Probe, Reaction};
use crate::engine::model::finding::printable;
use crate::engine::model::kind::Gvk;

#[derive(clap::Args)]
pub struct SelfTestArgs {
    /// Delete this ClusterRole if the test fails, which Helm before 3.19 does not do
    #[arg(long, value_name = "NAME")]
    revoke_role: Option<String>,
}

type Reactions = Vec<(&'static Probe, Reaction)>;

pub fn run(args: SelfTestArgs) -> Result<Verdict> {
    with_cluster(async |cluster| {
        let outcome = test(cluster).await;
        if let Some(role) = args
            .revoke_role
            .filter(|_| !matches!(outcome, Ok(Verdict::Clean)))
        {
            let gvk = Gvk::new("rbac.authorization.k8s.io/v1", "ClusterRole");
            let roles = cluster.collection(gvk, "clusterroles");
            roles.delete(&role).await.unwrap_or_else(complain);
        }
        outcome
    })
}

async fn test(cluster: &Cluster) -> Result<Verdict> {
    let mut reactions = Reactions::new();
    for probe in &PROBES {
        match probe.send(cluster).await? {
            Reaction::NotInstalled => {}
            reaction => reactions.push((probe, reaction)),
        }
    }
    // One answer proves the path. Another probe's rule may be off, or its kind not matched.
    let reached = reactions
        .iter()
        .any(|(_, reaction)| matches!(reaction, Reaction::Refused | Reaction::Warned));
    let (verdict, conclusion) = if reactions.is_empty() {
        (
            Verdict::Clean,
            "skipped: no guarded CRD is installed, so nothing was proved",
        )
    } else if reached {
        (Verdict::Clean, "ok: the API server reaches crdgate")
    } else {
        let conclusion = "FAILED: the API server does not reach crdgate, or these rules are off; \
                          see the install guide on ports and hostNetwork";
        (Verdict::Faulty, conclusion)
    };
    super::print(|out| write_report(&reactions, conclusion, out))?;
    Ok(verdict)
}

fn write_report(reactions: &Reactions, conclusion: &str, out: &mut dyn Write) -> io::Result<()> {
    for (probe, reaction) in reactions {
        let result = match reaction {
            Reaction::Refused => "was refused".to_owned(),
            Reaction::Warned => "got a warning".to_owned(),
            Reaction::Admitted | Reaction::NotInstalled => "was admitted without a word".to_owned(),
            Reaction::Failed(cause) => format!("failed for another reason: {}", printable(cause)),
        };
        writeln!(
            out,
            "the {} that breaks {} {result}",
            probe.kind, probe.rule
        )?;
    }
    writeln!(out, "{conclusion}")
}
