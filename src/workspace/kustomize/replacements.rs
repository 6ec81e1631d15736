//! `replacements`, and the older `vars`: a field of one object is copied into others.

use std::path::Path;

use serde_json::Value;

use super::resource::Resource;
use super::selector::PatchTarget;
use super::{Builder, Gathered};
use crate::engine::languages::yaml;
use crate::engine::model::path::{FieldPath, Segment};
use crate::workspace::origin::Traced;
use crate::workspace::record::BuildFault;

/// Stands for a value whose source may be in a chart or base that was not seen.
const UNSEEN: &str = "${unseen}";
/// A value that is copied into itself doubles each time.
const MOST_COPIED_BYTES: usize = 1 << 20;

impl Builder<'_> {
    /// Carries out the `replacements` of a kustomization or a transformer.
    pub(super) fn replace(&mut self, holder: &Traced, folder: &Path, gathered: &mut Gathered) {
        for entry in holder.list("replacements") {
            let documents = match entry.text(&["path"]) {
                Some(_) => self.documents_of(&entry.at(&["path"]), folder),
                None => vec![entry],
            };
            for document in documents {
                let replacements = if document.value.is_array() {
                    document.into_items()
                } else {
                    vec![document]
                };
                replacements
                    .iter()
                    .for_each(|one| self.replace_one(one, gathered));
            }
        }
    }

    fn replace_one(&mut self, replacement: &Traced, gathered: &mut Gathered) {
        let source = replacement.at(&["source"]);
        let value = match source_value(replacement, &gathered.resources) {
            Ok(value) => value,
            Err(_) if self.may_lack_objects(gathered) => source.respelt(UNSEEN),
            Err(cause) => {
                return self.record.fail(BuildFault::sure(
                    source.site(),
                    format!("this replacement's source {cause}, so kustomize stops"),
                ));
            }
        };
        self.note_fields(&source, &source.at(&["fieldPath"]).value, gathered);
        for target in replacement.list("targets") {
            self.note_fields(
                &target.at(&["select"]),
                &target.value["fieldPaths"],
                gathered,
            );
            let select = PatchTarget::read(&target.value["select"]);
            let rejects: Vec<_> = target
                .list("reject")
                .iter()
                .map(|one| PatchTarget::read(&one.value))
                .collect();
            let is_selected = |one: &Resource| {
                select.selects_any_id(one)
                    && !rejects.iter().any(|reject| reject.selects_any_id(one))
            };
            let mut paths = target.list("fieldPaths");
            if paths.is_empty() {
                paths.push(target.respelt("metadata.name"));
            }
            for resource in gathered.resources.iter_mut().filter(|one| is_selected(one)) {
                for path in &paths {
                    let text = path.value.as_str().unwrap_or_default();
                    if !resource.change(|object| {
                        write(object, &steps_of(text), &value, &target.value["options"])
                    }) {
                        let message = format!(
                            "{} has no {text} to replace, so kustomize stops",
                            resource.id
                        );
                        self.record.fail(
                            BuildFault::sure(path.site(), message)
                                .with_help("Correct the path, or set options.create."),
                        );
                    }
                }
            }
        }
    }

    fn note_fields(&mut self, selector: &Traced, paths: &Value, gathered: &Gathered) {
        let paths = paths
            .as_array()
            .map_or(std::slice::from_ref(paths), Vec::as_slice);
        let changed = paths.iter().filter_map(Value::as_str).map(steps_of);
        self.note_use(
            &PatchTarget::read(&selector.value),
            Some(selector.site()),
            None,
            changed,
            gathered,
        );
    }
}

/// The error says what is wrong and never shows the value, which may be a Secret's.
fn source_value(replacement: &Traced, resources: &[Resource]) -> Result<Traced, &'static str> {
    if !replacement.value["sourceValue"].is_null() {
        return Ok(replacement.at(&["sourceValue"]));
    }
    let source = &replacement.value["source"];
    let selector = PatchTarget::read(source);
    let mut selected = resources.iter().filter(|one| selector.selects_any_id(one));
    let resource = selected.next().ok_or("selects no object")?;
    if selected.next().is_some() {
        return Err("selects more than one object");
    }
    let steps = steps_of(source["fieldPath"].as_str().unwrap_or("metadata.name"));
    let path = find(&resource.object().value, &steps, false)
        .into_iter()
        .next();
    let mut value = resource
        .object()
        .part(&path.ok_or("has no such field")?.path);
    if value.value.to_string().len() > MOST_COPIED_BYTES {
        return Err("is larger than the limit of 1 MiB");
    }
    if let Some(delimiter) = delimiter_of(&source["options"]) {
        let index = usize::try_from(source["options"]["index"].as_i64().unwrap_or_default()).ok();
        let whole = as_text(&value.value);
        let part = index.and_then(|index| whole.split(delimiter).nth(index));
        value.value = part.ok_or("has fewer parts than its index needs")?.into();
    }
    // Copied into another kind, a Secret's value could be quoted in a finding.
    if resource.id.kind == "Secret" && steps.first().is_some_and(|step| step != "metadata") {
        value.value = format!("${{secret_{}}}", steps.join("_")).into();
    }
    Ok(value)
}

fn delimiter_of(options: &Value) -> Option<&str> {
    options["delimiter"]
        .as_str()
        .filter(|text| !text.is_empty())
}

fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Splits `a.[name=b.c].d` at the dots outside brackets. `\.` is a dot inside a key.
fn steps_of(path: &str) -> Vec<String> {
    let mut steps: Vec<String> = Vec::new();
    let mut is_open = false;
    for part in path.trim_start_matches('.').split('.') {
        match steps.last_mut().filter(|_| is_open) {
            Some(last) => *last = format!("{}.{part}", last.trim_end_matches('\\')),
            None => steps.push(part.to_owned()),
        }
        is_open = steps.last().is_some_and(|last| {
            last.starts_with('[') && !last.ends_with(']') || last.ends_with('\\')
        });
    }
    steps
}

struct Match {
    path: FieldPath,
    /// For each list item that had to be made, the field that picks it.
    made_keys: Vec<(FieldPath, String)>,
    /// The steps that are left, where the path leads into a string of YAML or JSON.
    inner: Vec<String>,
}

fn find(root: &Value, steps: &[String], creates: bool) -> Vec<Match> {
    let mut found = Vec::new();
    let mut open = vec![(root, steps, FieldPath::default(), Vec::new())];
    while let Some((value, steps, path, made_keys)) = open.pop() {
        let Some((step, rest)) = steps.split_first().filter(|_| !value.is_string()) else {
            found.push(Match {
                path,
                made_keys,
                inner: steps.to_vec(),
            });
            continue;
        };
        for (segment, made_key) in next_steps(value, step, creates) {
            let child = segment.child_of(value).unwrap_or(&Value::Null);
            let path = path.clone().join(&FieldPath(vec![segment]));
            let made = made_key.map(|(key, text)| (path.clone().field(key), text.to_owned()));
            open.push((
                child,
                rest,
                path,
                made_keys.iter().cloned().chain(made).collect(),
            ));
        }
    }
    found
}

/// A step is a key, `[a.key]`, an index, `*`, or `[field=value]`.
fn next_steps<'s>(
    value: &Value,
    step: &'s str,
    creates: bool,
) -> Vec<(Segment, Option<(&'s str, &'s str)>)> {
    let items = value.as_array().map_or(&[][..], Vec::as_slice);
    let bracketed = step
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let existing = |index| (Segment::Index(index), None);
    if let Some((key, wanted)) = bracketed.and_then(|inside| inside.split_once('=')) {
        // kustomize takes the wanted value for a pattern that may match anywhere.
        let pattern = regex::Regex::new(wanted).ok();
        let is_wanted = |index: &usize| {
            let own = if key.is_empty() {
                &items[*index]
            } else {
                &items[*index][key]
            };
            !own.is_null()
                && pattern
                    .as_ref()
                    .is_some_and(|pattern| pattern.is_match(&as_text(own)))
        };
        let found: Vec<_> = (0..items.len()).filter(is_wanted).map(existing).collect();
        return match found.is_empty() && creates {
            true => vec![(Segment::Index(items.len()), Some((key, wanted)))],
            false => found,
        };
    }
    match step.parse::<usize>() {
        _ if step == "*" => (0..items.len()).map(existing).collect(),
        Ok(index) if !value.is_object() => {
            Vec::from_iter((index < items.len() + usize::from(creates)).then(|| existing(index)))
        }
        _ => {
            let key = bracketed.unwrap_or(step);
            Vec::from_iter(
                (creates || value.get(key).is_some())
                    .then(|| (Segment::Field(key.to_owned()), None)),
            )
        }
    }
}

/// Whether the path was found.
fn write(object: &mut Traced, steps: &[String], value: &Traced, options: &Value) -> bool {
    let matches = find(&object.value, steps, options["create"] == true);
    let mut is_found = !matches.is_empty();
    for found in matches {
        for (path, text) in found.made_keys {
            object.put(&path.0, value.respelt(text));
        }
        object.edit(&found.path.0, |field| match found.inner.is_empty() {
            true => set_field(field, value, options),
            false => is_found &= write_inside(field, &found.inner, value, options),
        });
    }
    is_found
}

fn write_inside(text: &mut Traced, steps: &[String], value: &Traced, options: &Value) -> bool {
    let documents = text.embedded_documents().unwrap_or_default();
    let Some(mut inner) = documents
        .into_iter()
        .next()
        .filter(|one| !one.value.is_string())
    else {
        return false;
    };
    let is_found = write(&mut inner, steps, value, options);
    let is_json = as_text(&text.value).trim_start().starts_with(['{', '[']);
    text.value = if is_json {
        inner.value.to_string()
    } else {
        yaml::write::document(&inner.value)
    }
    .into();
    is_found
}

/// A scalar keeps its own type, and takes only the other's text.
fn set_field(field: &mut Traced, value: &Traced, options: &Value) {
    let mut text = as_text(&value.value);
    if let Some(delimiter) = delimiter_of(options) {
        let old = as_text(&field.value);
        let mut parts: Vec<&str> = old.split(delimiter).collect();
        match usize::try_from(options["index"].as_i64().unwrap_or_default()) {
            Err(_) => parts.insert(0, &text),
            Ok(index) if index >= parts.len() => parts.push(&text),
            Ok(index) => parts[index] = &text,
        }
        text = parts.join(delimiter);
    }
    *field = match (&field.value, &value.value) {
        (Value::Object(_) | Value::Array(_), _) | (_, Value::Object(_) | Value::Array(_)) => {
            value.clone()
        }
        (Value::String(_), _) => value.respelt(text),
        _ => value.respelt(yaml::scalar::plain(&text).unwrap_or(text.into())),
    };
}

/// Fills `$(NAME)` in, once every name is final.
pub fn fill_vars(resources: &mut [Resource], vars: &[Traced]) {
    for var in vars {
        let selector = PatchTarget::read(&var.value["objref"]);
        let path = var
            .text(&["fieldref", "fieldPath"])
            .or(var.text(&["fieldref", "fieldpath"]));
        let steps = steps_of(
            &path
                .unwrap_or("metadata.name")
                .replace('[', ".")
                .replace(']', ""),
        );
        let source = resources
            .iter()
            .find(|one| one.id.kind != "Secret" && selector.selects_any_id(one));
        let value = source.and_then(|source| {
            let found = find(&source.object().value, &steps, false)
                .into_iter()
                .next()?;
            found.path.resolve(&source.object().value).map(as_text)
        });
        let spelling = format!("$({})", var.text(&["name"]).unwrap_or_default());
        let text = value
            .filter(|text| text.len() <= 256 && !text.contains("$("))
            .unwrap_or(UNSEEN.to_owned());
        for resource in resources.iter_mut() {
            resource.change(|object| replace_in_texts(&mut object.value, &spelling, &text));
        }
    }
}

fn replace_in_texts(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) if text.contains(old) => *text = text.replace(old, new),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| replace_in_texts(item, old, new)),
        Value::Object(fields) => fields
            .values_mut()
            .for_each(|field| replace_in_texts(field, old, new)),
        _ => {}
    }
}
