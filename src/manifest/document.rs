//! From a document to objects.

use serde_json::Value;

use crate::engine::languages::yaml::spelling::{first_line, is_blank_or_comment};
use crate::engine::languages::yaml::{self, Position, SyntaxError, YamlDialect};
use crate::engine::model::cursor::whole_number;
use crate::engine::model::json;
use crate::engine::model::path::FieldPath;
use crate::engine::schema::variant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    Json,
}

impl Syntax {
    /// How the YAML parser must read this, to find places in it.
    pub fn dialect(self) -> YamlDialect {
        match self {
            Self::Yaml => YamlDialect::Kubectl,
            Self::Json => YamlDialect::Lenient,
        }
    }
}

/// One stretch of a file. It is parsed by itself, so that a broken one hides no other.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    pub text: &'a str,
    /// Where `text` starts in the file, in bytes.
    pub offset: usize,
    /// Where `text` starts in the file.
    pub start: Position,
    pub syntax: Syntax,
}

/// A document's object, or one item of its List.
pub struct Object {
    pub value: Value,
    /// Where the object is in its document.
    pub path: FieldPath,
    /// The kind that the typed list around it promises.
    pub listed_as: Option<String>,
}

impl Document<'_> {
    pub fn in_file(&self, within: Position) -> Position {
        let column = if within.line == 1 {
            self.start.column + within.column - 1
        } else {
            within.column
        };
        Position {
            line: self.start.line + within.line - 1,
            column,
        }
    }

    /// Null for a document with nothing in it.
    pub fn parse(&self) -> Result<Value, SyntaxError> {
        let parsed = match self.syntax {
            Syntax::Yaml => self.parse_yaml(),
            Syntax::Json => parse_json(self.text),
        };
        parsed.map_err(|error| self.explain(error))
    }

    fn parse_yaml(&self) -> Result<Value, SyntaxError> {
        if let Some(rest) = self.text.strip_prefix("---").map(first_line) {
            // kubectl drops a separator's line, but hands a file's first line to its parser.
            let is_glued = self.offset == 0 && rest.starts_with('#');
            if is_glued || !is_blank_or_comment(rest) {
                return Err(SyntaxError {
                    cause: "after `---`, kubectl takes only a space and a comment".to_owned(),
                    position: Position { line: 1, column: 4 },
                });
            }
        }
        if self.text.ends_with(['\n', '\r']) {
            return yaml::parse(self.text);
        }
        // kubectl ends the last line, which shows in a block scalar.
        yaml::parse(&format!("{}\n", self.text))
    }

    fn explain(&self, SyntaxError { cause, position }: SyntaxError) -> SyntaxError {
        let line = self.text.lines().nth(position.line - 1).unwrap_or_default();
        let cause = if self.text.lines().any(|line| line.starts_with("```")) {
            "this file has a Markdown fence (```) around its YAML; delete those lines".to_owned()
        } else if is_template(self.text) {
            "this looks like an unrendered Helm template; render it first, as in \
             `helm template CHART | crdgate check -`"
                .to_owned()
        } else if line.trim_start_matches(' ').starts_with('\t') {
            format!("{cause}; YAML is indented with spaces, not tabs")
        } else if self.text.contains(":\u{a0}") || line.starts_with('\u{a0}') {
            format!(
                "{cause}; the document has no-break spaces (U+00A0), \
                 which YAML does not take for spaces"
            )
        } else {
            cause
        };
        SyntaxError {
            cause,
            position: self.in_file(position),
        }
    }

    pub fn objects(&self) -> Result<Vec<Object>, SyntaxError> {
        let mut objects = Vec::new();
        match self.parse()? {
            Value::Null => {}
            value => flatten(
                Object {
                    value,
                    path: FieldPath::default(),
                    listed_as: None,
                },
                &mut objects,
            ),
        }
        Ok(objects)
    }
}

fn is_template(text: &str) -> bool {
    let opens_action = |line: &str| {
        let line = line.trim_start();
        line.starts_with("{{") || line.contains(": {{") || line.starts_with("- {{")
    };
    text.lines().any(opens_action)
}

fn parse_json(text: &str) -> Result<Value, SyntaxError> {
    let mut value = json::parse(text.as_bytes()).map_err(|error| {
        let cause = error
            .to_string()
            .split(" at line ")
            .next()
            .unwrap_or_default()
            .to_owned();
        SyntaxError {
            cause,
            position: Position {
                line: error.line().max(1),
                column: error.column().max(1),
            },
        }
    })?;
    drop_decimal_points(&mut value);
    Ok(value)
}

/// kubectl sends 8080.0 as 8080.
fn drop_decimal_points(value: &mut Value) {
    match value {
        Value::Number(_) => *value = whole_number(value).map_or_else(|| value.clone(), Value::from),
        Value::Array(items) => items.iter_mut().for_each(drop_decimal_points),
        Value::Object(fields) => fields.values_mut().for_each(drop_decimal_points),
        _ => {}
    }
}

fn flatten(mut object: Object, objects: &mut Vec<Object>) {
    let Some(list) = variant::take_items(&mut object.value) else {
        return objects.push(object);
    };
    for (index, value) in list.items.into_iter().enumerate() {
        let path = object.path.clone().field("items").index(index);
        flatten(
            Object {
                value,
                path,
                listed_as: list.item_kind.clone(),
            },
            objects,
        );
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::manifest::documents;

    fn read(text: &str) -> Vec<Result<Value, usize>> {
        let parsed = documents(text)
            .into_iter()
            .map(|document| document.parse().map_err(|error| error.position.line));
        parsed.filter(|value| *value != Ok(Value::Null)).collect()
    }

    /// Each form is listed with what kubectl 1.34 made of it, which a cluster test confirms.
    #[test]
    fn every_form_reads_as_in_kubectl() {
        let head = "apiVersion: v1\nkind: A\nmetadata:\n  name: a\n";
        let content = |mut object: Value| {
            let fields = object.as_object_mut().ok_or(0_usize)?;
            fields.retain(|name, _| !["apiVersion", "kind", "metadata"].contains(&&**name));
            Ok(object)
        };
        let mut misread = Vec::new();
        for line in include_str!("../../tests/fixtures/kubectl-yaml.jsonl").lines() {
            let form: Value = serde_json::from_str(line).unwrap();
            let text = form["text"].as_str().unwrap().replace("HEAD", head);
            let objects = read(&text)
                .into_iter()
                .map(|object| object.and_then(content));
            let ours = objects.collect::<Result<Value, _>>().unwrap_or_default();
            if ours != form["kubectl"] {
                misread.push(format!("{line} is read as {ours}"));
            }
        }
        assert!(misread.is_empty(), "{}", misread.join("\n"));
    }

    #[test]
    fn a_broken_document_hides_no_other() {
        assert_eq!(
            read("a: 1\n--- # next\nb: [\n---\r\n---\nc: '---'\n"),
            [Ok(json!({"a": 1})), Err(3), Ok(json!({"c": "---"}))]
        );
        assert_eq!(
            read("{\"a\": 1.0}{}\n{\"b\": }"),
            [Ok(json!({"a": 1})), Ok(json!({})), Err(2)]
        );
    }

    #[test]
    fn a_carriage_return_alone_ends_a_line() {
        assert_eq!(
            read("a: 1\r---\rb: 2\r---\rc: ]"),
            [Ok(json!({"a": 1})), Ok(json!({"b": 2})), Err(5)]
        );
    }

    #[test]
    fn joined_files_may_keep_their_byte_order_marks() {
        let text = "a: 1\r\n---\r\n\u{feff}b: 2\n--- # c\n\u{feff}c: ]";
        assert_eq!(
            read(text),
            [Ok(json!({"a": 1})), Ok(json!({"b": 2})), Err(5)]
        );
    }

    #[test]
    fn a_no_break_space_is_named() {
        assert!(
            documents("a:\u{a0}1\nb: 2")[0]
                .parse()
                .unwrap_err()
                .cause
                .contains("U+00A0")
        );
    }

    #[test]
    fn yaml_may_start_with_a_brace() {
        assert_eq!(
            read("{\"a\": 1}\n---\n{b: 2}"),
            [Ok(json!({"a": 1})), Ok(json!({"b": 2}))]
        );
    }

    #[test]
    fn a_helm_template_is_named_as_one() {
        for text in [
            "{{- if .Values.on }}\na: 1\n{{- end }}",
            "name: {{ .Release.Name }}",
        ] {
            assert!(
                documents(text)[0]
                    .parse()
                    .unwrap_err()
                    .cause
                    .contains("Helm template"),
                "{text}"
            );
        }
    }
}
