//! An Application: each of its sources, built by the tool that Argo CD would pick.

use std::collections::HashSet;
use std::path::Path;

use serde_json::json;

use super::helm;
use crate::engine::graph::coverage::HoleCause;
use crate::workspace::Tools;
use crate::workspace::delivery::Delivery;
use crate::workspace::files::{Manifest, Strictness, may_be_manifest};
use crate::workspace::folders::{Finder, Wildcards, entries_below, glob, is_top};
use crate::workspace::helm::{ChartSource, RemoteChart};
use crate::workspace::kustomize::{self, Kustomization};
use crate::workspace::object::ObjectId;
use crate::workspace::origin::Traced;
use crate::workspace::paths::{between, has_extension};
use crate::workspace::placeholders::is_unknown;

/// `None` for the cluster that Argo CD runs in, or one that is not known.
fn cluster_of(application: &Traced) -> Option<String> {
    let field = |name| application.text(&["spec", "destination", name]);
    let cluster = field("name").or_else(|| field("server"))?;
    let is_own = cluster == "in-cluster"
        || cluster.contains("kubernetes.default.svc")
        || is_unknown(cluster);
    (!is_own).then(|| cluster.to_owned())
}

pub fn sync(tools: &Tools, application: &Traced) -> Delivery {
    let spec = application.at(&["spec"]);
    let mut sources = spec.list("sources");
    if sources.is_empty() {
        sources.push(spec.at(&["source"]));
    }
    let mut delivery = Delivery {
        cluster: cluster_of(application),
        ..Delivery::default()
    };
    for source in &sources {
        let manifests = build(tools, application, source, &mut delivery);
        // Among sources, the last copy of an object wins.
        let ids: HashSet<_> = manifests
            .iter()
            .map(|one| ObjectId::of(&one.object.value))
            .collect();
        delivery
            .manifests
            .retain(|one| !ids.contains(&ObjectId::of(&one.object.value)));
        delivery.manifests.extend(manifests);
    }
    delivery.fill_namespace(&spec.at(&["destination", "namespace"]));
    delivery
}

fn build(
    tools: &Tools,
    application: &Traced,
    source: &Traced,
    delivery: &mut Delivery,
) -> Vec<Manifest> {
    let name = application.text(&["metadata", "name"]).unwrap_or_default();
    let finder = Finder::new(&tools.files, application.site());
    let repository = source.text(&["repoURL"]).unwrap_or_default();
    let version = source.text(&["targetRevision"]).unwrap_or_default();
    let remote = match source.text(&["chart"]) {
        Some(chart) => Some(RemoteChart::new(repository, chart, version)),
        None => repository
            .starts_with("oci://")
            .then(|| RemoteChart::at(repository, version)),
    };
    if let Some(remote) = remote {
        return helm::render(
            tools,
            application,
            source,
            ChartSource::Remote(remote),
            None,
            &mut delivery.record,
        );
    }
    // A source with only a `ref` lends its files to another.
    let Some(path) = source.text(&["path"]) else {
        return Vec::new();
    };
    let Some(found) = finder.folder(path).filter(|_| !is_top(path)) else {
        delivery.add_hole(HoleCause::FolderElsewhere, name, None);
        return Vec::new();
    };
    let folder = &found.location;
    delivery.is_from_repository = true;
    let is_chart = folder.join("Chart.yaml").is_file();
    let kustomization = tools
        .files
        .kustomization_in(folder)
        .filter(|_| !is_chart || source.value["helm"].is_null());
    if !source.value["plugin"].is_null() {
        // Most plugins wrap kustomize and fill in a few values, so that build is the best guess.
        delivery.add_hole(HoleCause::Plugin, name, None);
        delivery.record.is_doubtful = true;
    }
    match kustomization {
        Some(file) => {
            let mut kustomization = Kustomization::read(&file, &mut delivery.record);
            edit(&mut kustomization.fields, &source.at(&["kustomize"]));
            kustomize::build(tools, &kustomization, Vec::new(), &mut delivery.record)
        }
        None if is_chart => helm::render(
            tools,
            application,
            source,
            ChartSource::Folder(folder.clone()),
            Some(&found),
            &mut delivery.record,
        ),
        None => read_folder(tools, folder, &source.at(&["directory"]), delivery),
    }
}

/// Argo CD runs `kustomize edit` on the folder's own kustomization.
fn edit(fields: &mut Traced, options: &Traced) {
    for field in ["namePrefix", "nameSuffix", "namespace"]
        .into_iter()
        .filter(|field| options.text(&[field]).is_some())
    {
        fields.set(field, options.at(&[field]));
    }
    for (key, value) in options.at(&["commonAnnotations"]).into_fields() {
        fields.set_at(&["commonAnnotations", &key], value);
    }
    if options.value["commonLabels"].is_object() {
        let mut entry = options.respelt(json!({
            "includeSelectors": !options.is_on(&["labelWithoutSelector"]),
            "includeTemplates": options.is_on(&["labelIncludeTemplates"]),
        }));
        entry.set("pairs", options.at(&["commonLabels"]));
        fields.append("labels", vec![entry]);
    }
    for list in ["patches", "components", "replicas"] {
        fields.append(list, options.list(list));
    }
    fields.append(
        "images",
        options.list("images").iter().map(image_entry).collect(),
    );
}

/// From `[OLD=]NEW[:TAG][@DIGEST]`.
fn image_entry(image: &Traced) -> Traced {
    let text = image.value.as_str().unwrap_or_default();
    let (old, new) = text.split_once('=').unwrap_or(("", text));
    let (new, digest) = new.split_once('@').unwrap_or((new, ""));
    let (new, tag) = new
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .unwrap_or((new, ""));
    image.respelt(json!({"name": if old.is_empty() { new } else { old }, "newName": new, "newTag": tag, "digest": digest}))
}

fn read_folder(
    tools: &Tools,
    folder: &Path,
    options: &Traced,
    delivery: &mut Delivery,
) -> Vec<Manifest> {
    let pattern = |field| {
        options
            .text(&[field])
            .and_then(|text| glob(text, Wildcards::AcrossLevels))
    };
    let (include, exclude) = (pattern("include"), pattern("exclude"));
    let depth = if options.is_on(&["recurse"]) {
        usize::MAX
    } else {
        1
    };
    let mut manifests = Vec::new();
    for path in entries_below(folder, depth, &|_| true) {
        let relative = between(folder, &path);
        let is_included = include
            .as_ref()
            .is_none_or(|pattern| pattern.is_match(&relative));
        if !is_included
            || exclude
                .as_ref()
                .is_some_and(|pattern| pattern.is_match(&relative))
        {
            continue;
        }
        if has_extension(&path, &["jsonnet"]) {
            delivery.add_hole(HoleCause::Plugin, "jsonnet", None);
        } else if let Some(file) = may_be_manifest(&path)
            .then(|| tools.files.open(folder, &path).ok())
            .flatten()
        {
            manifests.extend(file.read_objects(
                Strictness::Found,
                tools.moment,
                &mut delivery.record,
                |manifest, _| manifest,
            ));
        }
    }
    manifests
}
