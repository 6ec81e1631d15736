//! `helmCharts`.

use std::path::Path;

use super::resource::Resource;
use super::{Builder, Gathered, Kustomization};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::workspace::helm::{ChartRelease, ChartSource, RemoteChart, merge_values};
use crate::workspace::origin::Traced;
use crate::workspace::paths::resolve;
use crate::workspace::record::Record;

impl Builder<'_> {
    pub(super) fn add_charts(&mut self, kustomization: &Kustomization, gathered: &mut Gathered) {
        let Kustomization { fields, folder } = kustomization;
        for mut entry in fields.list("helmCharts") {
            if entry.text(&["namespace"]).is_none() {
                entry.set("namespace", fields.at(&["namespace"]));
            }
            self.add_chart(&entry, &fields.at(&["helmGlobals"]), folder, gathered);
        }
    }

    pub(super) fn add_chart(
        &mut self,
        entry: &Traced,
        globals: &Traced,
        folder: &Path,
        gathered: &mut Gathered,
    ) {
        let name = entry.text(&["name"]).unwrap_or_default();
        let version = entry.text(&["version"]).unwrap_or_default();
        let home = resolve(folder, globals.text(&["chartHome"]).unwrap_or("charts"));
        let copies = [
            home.join(format!("{name}-{version}")).join(name),
            home.join(name),
        ];
        let chart = match copies
            .into_iter()
            .find(|copy| copy.join("Chart.yaml").is_file())
        {
            Some(copy) => ChartSource::Folder(copy),
            None => ChartSource::Remote(RemoteChart::new(
                entry.text(&["repo"]).unwrap_or_default(),
                name,
                version,
            )),
        };

        let was_doubtful = std::mem::take(&mut self.record.is_doubtful);
        let mut values = entry.respelt(serde_json::json!({}));
        let mut layers = self.values_files(
            entry
                .text(&["valuesFile"])
                .map(|_| entry.at(&["valuesFile"])),
            folder,
        );
        match entry.text(&["valuesMerge"]) {
            Some("replace") => layers = vec![entry.at(&["valuesInline"])],
            Some("merge") => layers.insert(0, entry.at(&["valuesInline"])),
            _ => layers.push(entry.at(&["valuesInline"])),
        }
        layers.extend(self.values_files(entry.list("additionalValuesFiles"), folder));
        layers
            .into_iter()
            .for_each(|layer| merge_values(&mut values, layer));
        let has_hidden_values = std::mem::replace(&mut self.record.is_doubtful, was_doubtful);

        let file = entry.site().file().path.to_string_lossy();
        let release = ChartRelease {
            name: entry
                .text(&["releaseName"])
                .unwrap_or("release-name")
                .to_owned(),
            namespace: entry.text(&["namespace"]).map(str::to_owned),
            chart,
            values,
            has_hidden_values,
            declarer: Some(Key::new(Kind::Kustomization, "", &file)),
            site: entry.site().clone(),
        };
        let mut record = Record::default();
        let mut objects = release.render(self.tools, &mut record);
        if !entry.is_on(&["includeCRDs"]) {
            objects.retain(|one| !one.is_from_crds_folder);
        }
        gathered.holes.append(&mut record.holes);
        self.record.add(record);
        gathered.resources.extend(
            objects
                .into_iter()
                .map(|one| Resource::new(one.object.into())),
        );
    }

    fn values_files(
        &mut self,
        paths: impl IntoIterator<Item = Traced>,
        folder: &Path,
    ) -> Vec<Traced> {
        paths
            .into_iter()
            .flat_map(|path| self.documents_of(&path, folder))
            .collect()
    }
}
