//! An ApplicationSet: its template, filled in once for each row that its generators give.

use serde_json::{Value, json};

use super::generators::Generators;
use crate::engine::graph::coverage::HoleCause;
use crate::engine::languages::go_template::{Template, as_text};
use crate::workspace::Tools;
use crate::workspace::delivery::Delivery;
use crate::workspace::folders::Finder;
use crate::workspace::helm::merge_values;
use crate::workspace::origin::Traced;

const GO: Template<'_> = Template {
    open: "{{",
    close: "}}",
    data_function: None,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TemplateStyle {
    /// `{{path.basename}}`, over a row whose keys are flat.
    Plain,
    Go,
}

impl TemplateStyle {
    /// Fills each string by itself. `None` if a Go template cannot be evaluated.
    pub fn fill(self, value: &mut Value, row: &Value) -> Option<()> {
        match value {
            Value::String(text) => *text = self.fill_text(text, row)?,
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.fill(item, row))?,
            Value::Object(fields) => {
                for (name, mut field) in std::mem::take(fields) {
                    self.fill(&mut field, row)?;
                    fields.insert(self.fill_text(&name, row)?, field);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn fill_text(self, text: &str, row: &Value) -> Option<String> {
        if self == Self::Go && text.contains(GO.open) {
            return GO.render(text, row);
        }
        let mut parts = text.split("{{");
        let mut filled = parts.next()?.to_owned();
        for part in parts {
            let known = part
                .split_once("}}")
                .and_then(|(key, after)| Some((row.get(key.trim())?, after)));
            // A key that the row lacks stays as it is written.
            filled += &known.map_or_else(
                || format!("{{{{{part}"),
                |(value, after)| as_text(value) + after,
            );
            if filled.len() > text.len() + (1 << 20) {
                return None;
            }
        }
        Some(filled)
    }
}

/// Gives the Applications.
pub fn expand(tools: &Tools, set: &Traced) -> Delivery {
    let spec = set.at(&["spec"]);
    let style = if spec.is_on(&["goTemplate"]) {
        TemplateStyle::Go
    } else {
        TemplateStyle::Plain
    };
    let generators = Generators {
        tools,
        finder: Finder::new(&tools.files, set.site()),
        style,
    };
    let mut delivery = Delivery::default();
    let mut knows_all = true;
    for generator in spec.list("generators") {
        let rows = generators.rows(&generator.value, 0);
        knows_all &= rows.is_some();
        let mut template = spec.at(&["template"]);
        for (_, settings) in generator.into_fields() {
            merge_values(&mut template, settings.at(&["template"]));
        }
        for row in rows.into_iter().flatten() {
            let application = application_for(set, template.clone(), style, &row);
            knows_all &= application.is_some();
            delivery.manifests.extend(application.map(Into::into));
        }
    }
    if !knows_all {
        let name = set.text(&["metadata", "name"]).unwrap_or_default();
        delivery.add_hole(
            HoleCause::Generator,
            name,
            spec.text(&["template", "spec", "destination", "namespace"]),
        );
    }
    delivery
}

fn application_for(
    set: &Traced,
    mut application: Traced,
    style: TemplateStyle,
    row: &Value,
) -> Option<Traced> {
    style.fill(&mut application.value, row)?;
    let mut patch = set.at(&["spec", "templatePatch"]);
    style.fill(&mut patch.value, row)?;
    for document in patch.embedded_documents().ok()? {
        merge_values(&mut application, document);
    }
    application.set("apiVersion", set.respelt(json!("argoproj.io/v1alpha1")));
    application.set("kind", set.respelt(json!("Application")));
    application.set_at(
        &["metadata", "namespace"],
        set.at(&["metadata", "namespace"]),
    );
    Some(application)
}
