//! The `helm` options of an Application's source.

use std::path::PathBuf;

use serde_json::json;

use crate::engine::model::kind::Kind;
use crate::workspace::Tools;
use crate::workspace::files::Manifest;
use crate::workspace::folders::{Finder, InRepository, Wildcards};
use crate::workspace::helm::{ChartRelease, ChartSource, declarer, merge_values, set_value};
use crate::workspace::origin::Traced;
use crate::workspace::placeholders::is_unknown;
use crate::workspace::record::{BuildFault, Record};

/// `folder` is the chart's, if it is in the repository.
pub fn render(
    tools: &Tools,
    application: &Traced,
    source: &Traced,
    chart: ChartSource,
    folder: Option<&InRepository>,
    record: &mut Record,
) -> Vec<Manifest> {
    let options = source.at(&["helm"]);
    let files = ValueFiles {
        tools,
        finder: Finder::new(&tools.files, application.site()),
        folder,
    };
    let mut values = source.respelt(json!({}));
    let knows_values = files.add_values(&options, &mut values, record).is_some();
    let name = options
        .text(&["releaseName"])
        .or(application.text(&["metadata", "name"]));
    let namespace =
        options
            .text(&["namespace"])
            .or(application.text(&["spec", "destination", "namespace"]));
    let release = ChartRelease {
        name: name.unwrap_or_default().to_owned(),
        namespace: namespace.map(str::to_owned),
        chart,
        values,
        has_hidden_values: !knows_values,
        declarer: Some(declarer(Kind::Application, application)),
        site: source.site().clone(),
    };
    let mut rendered = release.render(tools, record);
    rendered.retain(|one| !(one.is_from_crds_folder && options.is_on(&["skipCrds"])));
    rendered.into_iter().map(|one| one.object.into()).collect()
}

struct ValueFiles<'a> {
    tools: &'a Tools,
    finder: Finder<'a>,
    folder: Option<&'a InRepository>,
}

impl ValueFiles<'_> {
    /// In rising precedence. `None` if some of them cannot be known.
    fn add_values(&self, options: &Traced, values: &mut Traced, record: &mut Record) -> Option<()> {
        for entry in options.list("valueFiles") {
            let path = entry.value.as_str()?;
            // A remote chart's own defaults are in force anyway.
            if path == "values.yaml" && self.folder.is_none() {
                continue;
            }
            let found = self.find(path)?;
            if found.is_empty() && !options.is_on(&["ignoreMissingValueFiles"]) {
                // A `$ref` may stand for another repository.
                let message =
                    format!("{path} does not exist, so Argo CD cannot render this Application");
                record.faults.extend(
                    (!path.starts_with('$')).then(|| BuildFault::likely(entry.site(), message)),
                );
                return None;
            }
            for location in found {
                merge_values(values, self.tools.values_file(&location)?);
                record.reached.insert(location.into());
            }
        }
        // `valuesObject` takes the place of `values` as a whole.
        let inline = match options.value["valuesObject"].is_object() {
            true => vec![options.at(&["valuesObject"])],
            false => options.at(&["values"]).embedded_documents().ok()?,
        };
        inline
            .into_iter()
            .for_each(|layer| merge_values(values, layer));
        for parameter in options.list("parameters") {
            set_value(
                values,
                parameter.text(&["name"])?,
                parameter.at(&["value"]),
                parameter.is_on(&["forceString"]),
            );
        }
        for parameter in options.list("fileParameters") {
            let location = self.find(parameter.text(&["path"])?)?.pop()?;
            let file = self.tools.files.open(&location, "").ok()?;
            set_value(
                values,
                parameter.text(&["name"])?,
                parameter.respelt(file.text()),
                true,
            );
        }
        Some(())
    }

    /// The files that an entry names. `None` if they would not be in this repository.
    fn find(&self, path: &str) -> Option<Vec<PathBuf>> {
        let from_top = match path.strip_prefix('$') {
            Some(reference) => reference.split_once('/')?.1.to_owned(),
            None if path.starts_with('/') => self.folder.map(|_| path.to_owned())?,
            None => format!("{}/{path}", self.folder?.path()),
        };
        if is_unknown(&from_top) || path.contains("://") {
            return None;
        }
        let found = match from_top.contains('*') {
            true => self.finder.matching(&from_top, Wildcards::WithinLevel),
            false => Vec::from_iter(self.finder.find(&from_top)),
        };
        Some(found.into_iter().map(|one| one.location).collect())
    }
}
