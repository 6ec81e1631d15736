//! The generators of an ApplicationSet that need only the repository.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::application_set::TemplateStyle;
use crate::engine::languages::go_template::{as_text, normalized};
use crate::engine::languages::yaml;
use crate::workspace::Tools;
use crate::workspace::folders::{Finder, Wildcards, glob};

/// Argo CD takes a matrix inside a matrix, and no deeper.
const MOST_NESTING: usize = 2;
const MOST_ROWS: usize = 10_000;

pub struct Generators<'a> {
    pub tools: &'a Tools,
    pub finder: Finder<'a>,
    pub style: TemplateStyle,
}

impl Generators<'_> {
    /// `None` if they cannot be known.
    pub fn rows(&self, generator: &Value, depth: usize) -> Option<Vec<Value>> {
        let (kind, settings) = generator
            .as_object()?
            .iter()
            .find(|(name, _)| *name != "selector")?;
        let children = items(&settings["generators"]);
        let mut rows = match kind.as_str() {
            "list" => self.listed(settings)?,
            "git" if settings["directories"].is_array() => self.of_folders(settings)?,
            "git" => self.of_files(settings)?,
            // Which clusters there are is not known, but each gets the same.
            "clusters" if settings["selector"].is_null() => vec![
                json!({"name": "${cluster}", "nameNormalized": "${cluster}", "server": "${server}"}),
            ],
            "matrix" if depth <= MOST_NESTING => self.product(children, depth)?,
            "merge" if depth <= MOST_NESTING => {
                self.merged(children, items(&settings["mergeKeys"]), depth)?
            }
            _ => return None,
        };
        for row in rows.iter_mut().filter(|_| settings["values"].is_object()) {
            let mut values = json!({"values": settings["values"]});
            self.style.fill(&mut values, row)?;
            overlay(row, &self.shaped(values));
        }
        rows.retain(|row| is_selected(&generator["selector"], &flattened(row)));
        (rows.len() <= MOST_ROWS).then_some(rows)
    }

    fn shaped(&self, row: Value) -> Value {
        match self.style {
            TemplateStyle::Go => row,
            TemplateStyle::Plain => flattened(&row),
        }
    }

    fn listed(&self, settings: &Value) -> Option<Vec<Value>> {
        let written = yaml::parse(settings["elementsYaml"].as_str().unwrap_or_default()).ok()?;
        let elements = items(&settings["elements"]).iter().chain(items(&written));
        Some(
            elements
                .map(|element| self.shaped(element.clone()))
                .collect(),
        )
    }

    /// The paths that some entry includes and none excludes. With none, another repository is meant.
    fn paths(
        &self,
        entries: &Value,
        wildcards: Wildcards,
        is_wanted: fn(&Path) -> bool,
    ) -> Option<Vec<(String, std::path::PathBuf)>> {
        let (excluded, included): (Vec<_>, Vec<_>) = items(entries)
            .iter()
            .partition(|entry| entry["exclude"] == true);
        let excluded: Vec<_> = excluded
            .iter()
            .filter_map(|entry| glob(entry["path"].as_str()?, wildcards))
            .collect();
        let found = included
            .iter()
            .filter_map(|entry| entry["path"].as_str())
            .flat_map(|pattern| self.finder.matching(pattern, wildcards));
        let mut paths: Vec<_> = found
            .filter(|one| is_wanted(&one.location))
            .map(|one| (one.path(), one.location))
            .collect();
        if paths.is_empty() {
            return None;
        }
        paths.retain(|(path, _)| !excluded.iter().any(|pattern| pattern.is_match(path)));
        paths.sort();
        paths.dedup();
        Some(paths)
    }

    fn of_folders(&self, settings: &Value) -> Option<Vec<Value>> {
        let paths = self.paths(
            &settings["directories"],
            Wildcards::WithinLevel,
            Path::is_dir,
        )?;
        Some(
            paths
                .iter()
                .map(|(path, _)| self.path_keys(settings, path, None))
                .collect(),
        )
    }

    fn of_files(&self, settings: &Value) -> Option<Vec<Value>> {
        let mut rows = Vec::new();
        for (path, location) in
            self.paths(&settings["files"], Wildcards::AcrossLevels, Path::is_file)?
        {
            let content = self.tools.values_file(&location)?.value;
            let (folder, name) = path.rsplit_once('/').unwrap_or((".", &path));
            let contents = if content.is_array() {
                items(&content).to_vec()
            } else {
                vec![content]
            };
            for content in contents {
                let mut row = self.shaped(content);
                overlay(&mut row, &self.path_keys(settings, folder, Some(name)));
                rows.push(row);
            }
        }
        Some(rows)
    }

    fn path_keys(&self, settings: &Value, folder: &str, file_name: Option<&str>) -> Value {
        let segments: Vec<_> = folder.split('/').collect();
        let name = segments.last().copied().unwrap_or_default();
        let mut keys = json!({"basename": name, "basenameNormalized": normalized(name)});
        if let Some(name) = file_name {
            overlay(
                &mut keys,
                &json!({"filename": name, "filenameNormalized": normalized(name)}),
            );
        }
        let row = match self.style {
            TemplateStyle::Go => {
                overlay(&mut keys, &json!({"path": folder, "segments": segments}));
                json!({"path": keys})
            }
            TemplateStyle::Plain => {
                let mut row = flattened(&json!({"path": keys}));
                overlay(&mut row, &json!({"path": folder}));
                let numbered = segments
                    .iter()
                    .enumerate()
                    .map(|(index, segment)| (format!("path[{index}]"), *segment));
                overlay(&mut row, &Value::from_iter(numbered));
                row
            }
        };
        match settings["pathParamPrefix"]
            .as_str()
            .filter(|prefix| !prefix.is_empty())
        {
            Some(prefix) => self.shaped(json!({prefix: row})),
            None => row,
        }
    }

    /// The second child may use the first one's keys, and on a clash the first wins.
    fn product(&self, children: &[Value], depth: usize) -> Option<Vec<Value>> {
        let [first, second] = children else {
            return None;
        };
        let mut rows = Vec::new();
        for outer in self.rows(first, depth + 1)? {
            let mut second = second.clone();
            // Its `values` may use its own keys, which are not there yet.
            let settings = second
                .as_object_mut()?
                .values_mut()
                .filter_map(Value::as_object_mut);
            for (_, field) in settings.flatten().filter(|(name, _)| *name != "values") {
                self.style.fill(field, &outer)?;
            }
            for mut row in self
                .rows(&second, depth + 1)
                .filter(|_| rows.len() <= MOST_ROWS)?
            {
                overlay(&mut row, &outer);
                rows.push(row);
            }
        }
        Some(rows)
    }

    /// The first child's rows, each overridden by later rows with the same keys.
    fn merged(&self, children: &[Value], keys: &[Value], depth: usize) -> Option<Vec<Value>> {
        let key_of = |row: &Value| {
            let flat = flattened(row);
            Value::from_iter(keys.iter().map(|key| flat[as_text(key)].clone())).to_string()
        };
        let (first, others) = children.split_first()?;
        let mut rows = self.rows(first, depth + 1)?;
        for other in others {
            let later: Map<_, _> = self
                .rows(other, depth + 1)?
                .into_iter()
                .map(|row| (key_of(&row), row))
                .collect();
            for row in &mut rows {
                later
                    .get(&key_of(row))
                    .into_iter()
                    .for_each(|found| overlay(row, found));
            }
        }
        Some(rows)
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn overlay(row: &mut Value, more: &Value) {
    match (row, more) {
        (Value::Object(fields), Value::Object(more)) => {
            for (name, field) in more {
                overlay(fields.entry(name).or_insert(Value::Null), field);
            }
        }
        (row, more) => *row = more.clone(),
    }
}

/// With keys such as `values.zone`, and texts for values.
fn flattened(row: &Value) -> Value {
    let mut flat = Map::new();
    let mut open = vec![(String::new(), row)];
    while let Some((key, value)) = open.pop() {
        let below = |name: &dyn std::fmt::Display| {
            format!("{key}{}{name}", if key.is_empty() { "" } else { "." })
        };
        match value {
            Value::Object(fields) => {
                open.extend(fields.iter().map(|(name, field)| (below(name), field)))
            }
            Value::Array(items) => open.extend(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| (below(&index), item)),
            ),
            _ => _ = flat.insert(key, as_text(value).into()),
        }
    }
    flat.into()
}

/// A label selector, over the row's keys.
fn is_selected(selector: &Value, row: &Value) -> bool {
    let holds = |term: &Value| {
        let value = &row[as_text(&term["key"])];
        match term["operator"].as_str() {
            Some("In") => items(&term["values"]).contains(value),
            Some("NotIn") => !items(&term["values"]).contains(value),
            Some("Exists") => !value.is_null(),
            _ => value.is_null(),
        }
    };
    let mut labels = selector["matchLabels"].as_object().into_iter().flatten();
    labels.all(|(key, value)| row[key] == *value)
        && items(&selector["matchExpressions"]).iter().all(holds)
}
