//! A ResourceSet of the Flux operator: templates of objects, filled in once for each of its inputs.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::add_common_metadata;
use crate::engine::graph::coverage::HoleCause;
use crate::engine::languages::go_template::Template;
use crate::engine::languages::yaml;
use crate::workspace::delivery::Delivery;
use crate::workspace::object::ObjectId;
use crate::workspace::origin::Traced;

const TEMPLATE: Template<'_> = Template {
    open: "<<",
    close: ">>",
    data_function: Some("inputs"),
};
const RECONCILE: &str = "fluxcd.controlplane.io/reconcile";

pub fn expand(set: &Traced) -> Delivery {
    let spec = set.at(&["spec"]);
    let mut inputs: Vec<_> = spec
        .list("inputs")
        .into_iter()
        .map(|input| input.value)
        .collect();
    let has_providers = !spec.list("inputsFrom").is_empty();
    if inputs.is_empty() && !has_providers {
        inputs.push(json!({}));
    }
    for fields in inputs.iter_mut().filter_map(Value::as_object_mut) {
        // The operator tells each input where it came from.
        let metadata = &set.value["metadata"];
        let provider = json!({"kind": "ResourceSet", "name": metadata["name"], "namespace": metadata["namespace"]});
        fields.insert("provider".to_owned(), provider);
    }
    let mut delivery = Delivery::default();
    let mut knows_all = !has_providers;
    let mut made = HashSet::new();
    for input in &inputs {
        let objects = objects_for(&spec, input);
        knows_all &= objects.is_some();
        for object in objects.into_iter().flatten() {
            // Of an object that several inputs make, the first is kept.
            if object.value["metadata"]["annotations"][RECONCILE] != "disabled"
                && made.insert(ObjectId::of(&object.value))
            {
                delivery.manifests.push(object.into());
            }
        }
    }
    if !knows_all {
        delivery.add_hole(
            HoleCause::Generator,
            set.text(&["metadata", "name"]).unwrap_or_default(),
            None,
        );
    }
    add_common_metadata(&mut delivery.manifests, &spec.at(&["commonMetadata"]));
    delivery
}

fn objects_for(spec: &Traced, input: &Value) -> Option<Vec<Traced>> {
    let mut objects = spec.list("resources");
    for object in &mut objects {
        fill(&mut object.value, input)?;
    }
    let mut text = spec.at(&["resourcesTemplate"]);
    text.value = TEMPLATE
        .render(text.value.as_str().unwrap_or_default(), input)?
        .into();
    objects.extend(text.embedded_documents().ok()?);
    Some(objects)
}

/// The operator fills in the object's YAML text, so a value that is one action can take any type.
fn fill(value: &mut Value, input: &Value) -> Option<()> {
    match value {
        Value::String(text) if text.contains(TEMPLATE.open) => {
            let filled = TEMPLATE.render(text, input)?;
            let is_one_action = text.starts_with(TEMPLATE.open) && !text.contains('\n');
            *value = if is_one_action {
                yaml::parse(&filled).ok()?
            } else {
                filled.into()
            };
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(item, input))?,
        Value::Object(fields) => fields
            .values_mut()
            .try_for_each(|field| fill(field, input))?,
        _ => {}
    }
    Some(())
}
