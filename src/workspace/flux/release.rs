//! A HelmRelease: its chart, its values, and what Flux does to the output.

use serde_json::json;

use super::{add_common_metadata, remote_cluster};
use crate::engine::model::kind::Kind;
use crate::workspace::Tools;
use crate::workspace::cache::sha256;
use crate::workspace::delivery::Delivery;
use crate::workspace::files::Manifest;
use crate::workspace::folders::Finder;
use crate::workspace::helm::{
    ChartRelease, ChartSource, RemoteChart, declarer, merge_values, set_value,
};
use crate::workspace::kustomize::{self, Kustomization};
use crate::workspace::neighbours::Neighbours;
use crate::workspace::origin::Traced;

/// helm's limit on the name of a release.
const LONGEST_NAME: usize = 53;

pub fn install(tools: &Tools, object: &Traced, neighbours: &Neighbours<'_>) -> Delivery {
    let spec = object.at(&["spec"]);
    let own_namespace = object.text(&["metadata", "namespace"]).unwrap_or_default();
    let namespace = match spec.text(&["targetNamespace"]) {
        Some(_) => spec.at(&["targetNamespace"]),
        None => object.at(&["metadata", "namespace"]),
    };
    let sources = Sources {
        tools,
        object,
        neighbours,
        namespace: own_namespace,
    };
    let (chart, own_files) = sources.chart(&spec);
    let mut values = spec.respelt(json!({}));
    let knows_values = sources
        .add_values(&spec, &chart, &own_files, &mut values)
        .is_some();
    let release = ChartRelease {
        name: release_name(object),
        namespace: namespace.text(&[]).map(str::to_owned),
        chart,
        values,
        has_hidden_values: !knows_values,
        declarer: Some(declarer(Kind::HelmRelease, object)),
        site: object.at(&["metadata", "name"]).site().clone(),
    };

    let mut delivery = Delivery {
        cluster: remote_cluster(&spec),
        ..Delivery::default()
    };
    let mut rendered = release.render(tools, &mut delivery.record);
    rendered.retain(|one| {
        !(one.is_from_crds_folder && spec.text(&["install", "crds"]) == Some("Skip"))
    });
    delivery.manifests = rendered
        .into_iter()
        .map(|one| Manifest::from(one.object))
        .collect();
    for renderer in spec.list("postRenderers") {
        let mut kustomization =
            Kustomization::empty(object.site().file().folder(), renderer.site());
        for field in ["patches", "images"] {
            kustomization
                .fields
                .append(field, renderer.at(&["kustomize"]).list(field));
        }
        let given = std::mem::take(&mut delivery.manifests);
        delivery.manifests = kustomize::build(tools, &kustomization, given, &mut delivery.record);
    }
    add_common_metadata(&mut delivery.manifests, &spec.at(&["commonMetadata"]));
    delivery.fill_namespace(&namespace);
    delivery
}

fn release_name(object: &Traced) -> String {
    let own = object.text(&["metadata", "name"]).unwrap_or_default();
    let name = match (
        object.text(&["spec", "releaseName"]),
        object.text(&["spec", "targetNamespace"]),
    ) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{own}"),
        (None, None) => own.to_owned(),
    };
    if name.len() <= LONGEST_NAME {
        return name;
    }
    format!("{name:.40}-{:.12}", sha256(name.as_bytes()))
}

/// Looks up what a release refers to.
struct Sources<'a> {
    tools: &'a Tools,
    object: &'a Traced,
    neighbours: &'a Neighbours<'a>,
    namespace: &'a str,
}

impl Sources<'_> {
    fn referent(&self, reference: &Traced, default_namespace: &str) -> Option<Traced> {
        let namespace = reference.text(&["namespace"]).unwrap_or(default_namespace);
        self.neighbours.find(
            reference.text(&["kind"])?,
            namespace,
            reference.text(&["name"])?,
        )
    }

    /// With the chart's own files of values that are to be used.
    fn chart(&self, spec: &Traced) -> (ChartSource, Vec<Traced>) {
        let reference = spec.at(&["chartRef"]);
        let Some(name) = reference.text(&["name"]) else {
            return self.chart_from_source(&spec.at(&["chart", "spec"]), self.namespace);
        };
        let remote = match self.referent(&reference, self.namespace) {
            Some(chart) if chart.value["kind"] == "HelmChart" => {
                let namespace = chart.text(&["metadata", "namespace"]).unwrap_or_default();
                return self.chart_from_source(&chart.at(&["spec"]), namespace);
            }
            Some(repository) => in_registry(&repository.at(&["spec"])),
            None => RemoteChart::new("", name, ""),
        };
        (ChartSource::Remote(remote), Vec::new())
    }

    fn chart_from_source(&self, spec: &Traced, namespace: &str) -> (ChartSource, Vec<Traced>) {
        let name = spec.text(&["chart"]).unwrap_or_default();
        let reference = spec.at(&["sourceRef"]);
        let chart = if matches!(reference.text(&["kind"]), Some("GitRepository" | "Bucket")) {
            // A chart in git is a path, and its version is not looked at.
            let folder = Finder::new(&self.tools.files, self.object.site())
                .folder(name)
                .map(|found| found.location);
            ChartSource::Folder(
                folder
                    .filter(|folder| folder.join("Chart.yaml").is_file())
                    .unwrap_or_else(|| std::path::Path::new("/").join(name)),
            )
        } else {
            let repository = self.referent(&reference, namespace);
            let url = repository
                .as_ref()
                .and_then(|one| one.text(&["spec", "url"]));
            ChartSource::Remote(RemoteChart::new(
                url.unwrap_or_default(),
                name,
                spec.text(&["version"]).unwrap_or_default(),
            ))
        };
        (chart, spec.list("valuesFiles"))
    }

    /// In Flux's order. `None` if some of them cannot be known.
    fn add_values(
        &self,
        spec: &Traced,
        chart: &ChartSource,
        own_files: &[Traced],
        values: &mut Traced,
    ) -> Option<()> {
        for path in own_files {
            chart.folder()?;
            let found =
                Finder::new(&self.tools.files, self.object.site()).find(path.value.as_str()?)?;
            merge_values(values, self.tools.values_file(&found.location)?);
        }
        let mut single_values = Vec::new();
        for reference in spec.list("valuesFrom") {
            let target = reference.text(&["targetPath"]).map(str::to_owned);
            let is_config_map = reference.value["kind"] == "ConfigMap";
            let key = reference.text(&["valuesKey"]).unwrap_or("values.yaml");
            let source = self
                .referent(&reference, self.namespace)
                .filter(|_| is_config_map);
            let text = source
                .map(|source| source.at(&["data", key]))
                .filter(|text| {
                    text.value
                        .as_str()
                        .is_some_and(|text| text != kustomize::UNREAD)
                });
            match (text, target) {
                (Some(text), Some(target)) => single_values.push((target, text)),
                (Some(text), None) => text
                    .embedded_documents()
                    .ok()?
                    .into_iter()
                    .for_each(|layer| merge_values(values, layer)),
                // A Secret's value never goes to helm, whose output is cached.
                (None, Some(target)) => {
                    single_values.push((target, reference.respelt(format!("${{secret_{key}}}"))))
                }
                (None, None) if is_config_map && reference.is_on(&["optional"]) => {}
                (None, None) => return None,
            }
        }
        merge_values(values, spec.at(&["values"]));
        for (target, value) in single_values {
            set_value(values, &target, value, false);
        }
        Some(())
    }
}

/// A digest beats a range, which beats a tag.
fn in_registry(spec: &Traced) -> RemoteChart {
    let tag = spec.text(&["ref", "tag"]);
    let digest = spec.text(&["ref", "digest"]);
    let range = spec.text(&["ref", "semver"]).filter(|_| digest.is_none());
    let mut chart = RemoteChart::at(
        spec.text(&["url"]).unwrap_or_default(),
        range.or(tag).unwrap_or_default(),
    );
    chart.digest = digest.map(str::to_owned).or(chart.digest);
    chart
}
