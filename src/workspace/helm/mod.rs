//! Renders a release with the real `helm`, whichever tool installs it.

mod chart;
mod refusal;
mod renderer;
mod values;

use std::sync::Arc;

pub use self::chart::{Chart, ChartSource, RemoteChart};
pub use self::renderer::Renderer;
use self::renderer::Rendering;
pub use self::values::{merge_values, set_value};
use super::Tools;
use super::origin::{Site, Traced};
use super::placeholders::{Placeholders, is_unknown};
use super::record::{Fault, Record};
use crate::engine::graph::coverage::{Hole, HoleCause};

pub struct Release {
    pub name: String,
    /// `None` where nothing says.
    pub namespace: Option<String>,
    pub chart: ChartSource,
    pub values: Traced,
    /// Some may come from a Secret, or from something else that could not be read.
    pub has_hidden_values: bool,
    /// Where it is declared.
    pub site: Site,
}

pub struct RenderedObject {
    pub object: Traced,
    /// helm installs these apart from the templates, and some tools leave them out.
    pub is_from_crds_folder: bool,
}

/// Why a release gave no objects, and the chart that it is about.
pub type Unrendered = (HoleCause, String);

impl Release {
    /// Where it gives nothing, the record says why.
    pub fn render(&self, tools: &Tools, record: &mut Record) -> Vec<RenderedObject> {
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
                // With a variable in place of its value, a refusal proves nothing.
                let has_variables = Placeholders::default()
                    .find(&self.values.value, "$ENC[")
                    .is_some();
                if !has_variables && refusal::is_about_values(&reason, &chart) {
                    let message = format!(
                        "the chart {} refuses these values: {}",
                        self.chart.name(),
                        refusal::gist(&reason)
                    );
                    record.faults.push(Fault::sure(&self.site, message));
                }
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
            let site = Site::rendered(&values, template.map(|path| tools.files.shown(&path)));
            RenderedObject {
                object: Traced::new(output.object, site),
                is_from_crds_folder: !output.source.contains("/templates/"),
            }
        });
        Ok(objects.collect())
    }
}
