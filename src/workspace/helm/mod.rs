//! Renders a release with the real `helm`, whichever tool installs it.

mod chart;
mod refusal;
mod renderer;
mod values;

use std::sync::Arc;

use serde_json::json;

pub use self::chart::{Chart, ChartSource, RemoteChart};
pub use self::renderer::Renderer;
use self::renderer::Rendering;
pub use self::values::{merge_values, set_value};
use super::Tools;
use super::origin::{Site, Traced};
use super::placeholders::{Placeholders, is_unknown};
use super::record::{BuildFault, Record};
use crate::engine::graph::coverage::{Hole, HoleCause};
use crate::engine::graph::nodes::installation::installs_controller;
use crate::engine::graph::{Detail, Node};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;

#[derive(Clone)]
pub struct ChartRelease {
    pub name: String,
    /// `None` where nothing says.
    pub namespace: Option<String>,
    pub chart: ChartSource,
    pub values: Traced,
    /// Some may come from a Secret, or from something else that could not be read.
    pub has_hidden_values: bool,
    /// `None` for a chart that nothing installs.
    pub declarer: Option<Key>,
    /// Where it is declared.
    pub site: Site,
}

/// The key of a HelmRelease or an Application, as the graph has it.
pub fn declarer(kind: Kind, object: &Traced) -> Key {
    let namespace = object.text(&["metadata", "namespace"]).unwrap_or("default");
    let name = object.text(&["metadata", "name"]).unwrap_or_default();
    Key::new(kind, namespace, name)
}

pub struct RenderedObject {
    pub object: Traced,
    /// helm installs these apart from the templates, and some tools leave them out.
    pub is_from_crds_folder: bool,
}

/// Why a release gave no objects, and the chart that it is about.
pub type Unrendered = (HoleCause, String);

impl ChartRelease {
    /// Where it gives nothing, the record says why.
    pub fn render(&self, tools: &Tools, record: &mut Record) -> Vec<RenderedObject> {
        record.installers.extend(self.installer());
        self.try_render(tools, record)
            .unwrap_or_else(|(cause, chart)| {
                let namespace = self.namespace.as_deref().filter(|name| !is_unknown(name));
                let hole = Hole::new(cause, chart).in_namespace(namespace);
                record.holes.push(Hole {
                    stem: Some(self.name.as_str().into()),
                    ..hole
                });
                Vec::new()
            })
    }

    /// What it says of a controller, with its chart and all of its values looked up. That is known
    /// though the chart is not at hand.
    fn installer(&self) -> Option<Node> {
        let ChartSource::Remote(chart) = &self.chart else {
            return None;
        };
        if !installs_controller(&chart.name) {
            return None;
        }
        let hidden_sources = self.has_hidden_values.then(|| json!([{}]));
        let release = json!({
            "metadata": {"name": self.name, "namespace": self.namespace},
            "spec": {
                "chart": {"spec": {"chart": chart.name, "version": chart.version}},
                "values": self.values.value,
                "valuesFrom": hidden_sources,
            },
        });
        let unknowns = Placeholders::default().find(&release, "$ENC[");
        let root = Cursor::new(&release).with(unknowns.as_ref());
        let mut node = Node::read(Kind::HelmRelease, root, Detail::Whole);
        node.key = self.declarer.clone()?;
        Some(node)
    }

    fn try_render(
        &self,
        tools: &Tools,
        record: &mut Record,
    ) -> Result<Vec<RenderedObject>, Unrendered> {
        let folder = self.chart.folder();
        record
            .installed_charts
            .extend(folder.map(ToOwned::to_owned));
        let chart = self.chart.load(tools)?;
        let unrendered = |cause| (cause, self.chart.name());
        if self.has_hidden_values {
            return Err(unrendered(HoleCause::ChartValuesHidden));
        }
        let outputs = match tools.renderer.render(&chart, self).map_err(unrendered)? {
            Rendering::Objects(outputs) => outputs,
            Rendering::Refused(reason) => {
                record.faults.extend(self.fault_of(&reason, &chart, tools));
                return Err(unrendered(HoleCause::ChartNotRendered));
            }
        };
        record.charts_rendered += 1;
        let values = Arc::new(self.values.clone());
        let objects = outputs.into_iter().map(|output| {
            // helm names a template `CHART/templates/FILE`.
            let below = output.source.split_once('/').map_or("", |(_, below)| below);
            let template = folder
                .map(|folder| folder.join(below))
                .filter(|path| path.is_file());
            let template = template.map(|path| tools.files.shown(&path));
            let kind = output.object["kind"].as_str().unwrap_or_default();
            let site = Site::rendered(&values, template, kind);
            RenderedObject {
                object: Traced::new(output.object, site),
                is_from_crds_folder: !output.source.contains("/templates/"),
            }
        });
        Ok(objects.collect())
    }

    /// `None` if a cluster may well install what helm refused here.
    fn fault_of(&self, reason: &str, chart: &Chart, tools: &Tools) -> Option<BuildFault> {
        if !refusal::is_about_values(reason, chart) {
            return None;
        }
        let gist = refusal::gist(reason);
        let message = format!(
            "the chart {} refuses these values: {gist}",
            self.chart.name()
        );
        let Some(unknowns) = Placeholders::default().find(&self.values.value, "$ENC[") else {
            return Some(BuildFault::sure(&self.site, message));
        };
        // A refusal that is the same whatever stands for the variables is hardly about them.
        let is_same_with = |filling: &str| {
            let mut filled = self.clone();
            unknowns.fill(&mut filled.values.value, filling);
            let rendering = tools.renderer.render(chart, &filled);
            matches!(rendering, Ok(Rendering::Refused(other)) if refusal::gist(&other) == gist)
        };
        let is_about_the_rest =
            refusal::is_own_check(reason) && ["1", "a"].into_iter().all(is_same_with);
        is_about_the_rest.then(|| BuildFault::likely(&self.site, message))
    }
}
