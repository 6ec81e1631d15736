//! What a run could not see, and how to see it. A clean result means little without this.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Scope;
use crate::engine::graph::coverage::HoleCause;
use crate::engine::model::finding::{printable, shortened};
use crate::workspace::Workspace;

const NAMES_SHOWN: usize = 5;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct NotSeen(Vec<Gap>);

#[derive(Serialize)]
struct Gap {
    cause: HoleCause,
    count: usize,
    names: BTreeSet<String>,
    /// The whole of it as a sentence, safe to print.
    message: String,
}

impl NotSeen {
    pub(super) fn of<'a>(workspace: &Workspace, scopes: impl Iterator<Item = &'a Scope>) -> Self {
        let holes: Vec<_> = scopes.flat_map(|scope| &scope.holes).collect();
        let all_charts =
            workspace.charts_rendered + holes.iter().filter(|hole| hole.is_chart()).count();
        let mut by_cause = BTreeMap::<_, Vec<&str>>::new();
        for hole in holes
            .iter()
            .filter(|hole| hole.cause != HoleCause::Controller)
        {
            by_cause.entry(hole.cause).or_default().push(&hole.subject);
        }
        if !workspace.idle_charts.is_empty() {
            by_cause.insert(
                HoleCause::ChartNotInstalled,
                workspace.idle_charts.iter().map(String::as_str).collect(),
            );
        }
        Self(
            by_cause
                .into_iter()
                .map(|(cause, subjects)| Gap::new(cause, &subjects, all_charts))
                .collect(),
        )
    }

    pub fn needs_helm(&self) -> bool {
        self.0.iter().any(|gap| gap.cause == HoleCause::HelmMissing)
    }

    /// One for each cause.
    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|gap| gap.message.as_str())
    }
}

impl Gap {
    fn new(cause: HoleCause, subjects: &[&str], all_charts: usize) -> Self {
        let names: BTreeSet<_> = subjects
            .iter()
            .map(|name| printable(&shortened(name, 80)))
            .collect();
        let counted = |one: &str, many: &str| match names.len() {
            1 => format!("1 {one}"),
            count => format!("{count} {many}"),
        };
        let charts = format!(
            "{} of {all_charts} {}",
            subjects.len(),
            if all_charts == 1 { "chart" } else { "charts" }
        );
        let (what, remedy) = match cause {
            HoleCause::ChartNotAtHand => (charts, "--render downloads them."),
            HoleCause::ChartNotPinned => {
                (charts, "Only a chart with one exact version is rendered.")
            }
            HoleCause::ChartValuesHidden => (
                charts,
                "Their values come from a Secret, or from outside the repository.",
            ),
            HoleCause::ChartNotRendered => {
                (charts, "helm does not render them with what is known here.")
            }
            HoleCause::HelmMissing => (charts, "Install helm to render them."),
            HoleCause::ChartNotInstalled => (
                counted(
                    "chart that nothing installs",
                    "charts that nothing installs",
                ),
                "--render checks them with their default values.",
            ),
            HoleCause::RemoteBase => (
                counted("remote base", "remote bases"),
                "--render downloads them.",
            ),
            HoleCause::Plugin => (
                format!("the output of {}", counted("plugin", "plugins")),
                "Plugins never run.",
            ),
            HoleCause::FolderElsewhere => (
                format!(
                    "what {} from outside the checked folders",
                    counted("deployer applies", "deployers apply")
                ),
                "--context adds other folders.",
            ),
            HoleCause::Generator => (
                format!("part of {}", counted("set", "sets")),
                "Their generators or templates need a server.",
            ),
            HoleCause::FailedBuild => (
                format!(
                    "what {} would give",
                    counted("broken file or entry", "broken files or entries")
                ),
                "check names the faults.",
            ),
            HoleCause::Encrypted => (
                counted("locked file", "locked files"),
                "Unlock the repository to read them.",
            ),
            HoleCause::UnknownName => (
                counted(
                    "object that is only partly known",
                    "objects that are only partly known",
                ),
                "They are judged, but are no neighbours.",
            ),
            HoleCause::Disputed => (
                counted(
                    "object that two files define differently",
                    "objects that two files define differently",
                ),
                "Name one of the files to use its version.",
            ),
            HoleCause::Controller => (String::new(), ""),
        };
        let shown: Vec<_> = names.iter().take(NAMES_SHOWN).map(String::as_str).collect();
        let more = if names.len() > NAMES_SHOWN {
            ", …"
        } else {
            ""
        };
        let message = format!("Not seen: {what} ({}{more}). {remedy}", shown.join(", "));
        Self {
            cause,
            count: subjects.len(),
            names,
            message,
        }
    }
}
