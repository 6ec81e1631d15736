//! One YAML document to JSON, with the result that kubectl gets.

#[cfg(any(test, fuzzing))]
pub mod agreement;
pub mod block;
mod line;
mod refusals;
pub mod scalar;
pub mod spelling;
mod token;
pub mod write;

use std::collections::HashMap;
use std::ops::ControlFlow;

use granit_parser::ScanError;
use serde_json::{Map, Value};

use self::spelling::Spelling;
pub use self::spelling::YamlDialect;
pub use self::token::{Token, TokenKind, Tokens, with_tokens};
use crate::engine::model::limits::{ALIAS_EXPANSION_BYTES, NESTING};

/// Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn of(marker: &granit_parser::Marker) -> Self {
        Self {
            line: marker.line().max(1),
            column: marker.col() + 1,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{cause} (line {}, column {})", position.line, position.column)]
pub struct SyntaxError {
    pub cause: String,
    pub position: Position,
}

impl From<ScanError> for SyntaxError {
    fn from(error: ScanError) -> Self {
        Self {
            cause: error.info(),
            position: Position::of(error.marker()),
        }
    }
}

/// The first document of `text`, or null when there is none. A repeated key keeps its last value.
pub fn parse(text: &str) -> Result<Value, SyntaxError> {
    parse_as(text, YamlDialect::Kubectl)
}

pub fn parse_as(text: &str, dialect: YamlDialect) -> Result<Value, SyntaxError> {
    // The tokens of a large CRD would take more memory than its tree, so they are not collected.
    let mut builder = Builder::default();
    if block::read(text, |token| builder.add(token)).is_some() {
        return builder.outcome();
    }
    // The outer error is the parser's, which a respelling may remove.
    Spelling::read(text, dialect, |spelling| {
        let mut builder = Builder::default();
        for token in token::parsed(spelling) {
            if builder.add(token?).is_break() {
                break;
            }
        }
        Ok(builder.outcome())
    })?
}

/// What a copy of a value costs.
#[derive(Clone, Copy, Default)]
struct Size {
    bytes: usize,
    depth: usize,
}

const BYTES_PER_VALUE: usize = 64;

enum Key {
    Field(String),
    Merge,
}

enum Collection {
    List(Vec<Value>),
    Map(Map<String, Value>, Option<Key>),
}

struct Open {
    collection: Collection,
    anchor: usize,
    size: Size,
}

#[derive(Default)]
struct Builder {
    root: Value,
    open: Vec<Open>,
    anchors: HashMap<usize, (Value, Size)>,
    copied_bytes: usize,
    fault: Option<SyntaxError>,
}

impl Builder {
    /// Breaks at a fault.
    fn add(&mut self, token: Token<'_>) -> ControlFlow<()> {
        let Err(cause) = self.take(token.part, token.anchor) else {
            return ControlFlow::Continue(());
        };
        let position = token.position;
        self.fault = Some(SyntaxError { cause, position });
        ControlFlow::Break(())
    }

    fn outcome(self) -> Result<Value, SyntaxError> {
        self.fault.map_or(Ok(self.root), Err)
    }

    fn take(&mut self, part: TokenKind<'_>, anchor: usize) -> Result<(), String> {
        match part {
            TokenKind::Scalar {
                text,
                is_plain,
                tag,
            } => {
                let size = Size {
                    bytes: BYTES_PER_VALUE + text.len(),
                    depth: 0,
                };
                if let Some(parent) = self.open.last_mut()
                    && let Collection::Map(_, key @ None) = &mut parent.collection
                {
                    if text == "<<" && is_plain {
                        *key = Some(Key::Merge);
                        return Ok(());
                    }
                    // Nearly every key is just a word.
                    if anchor == 0 && tag.is_none() && scalar::is_word(&text) {
                        *key = Some(Key::Field(text.into_owned()));
                        parent.size.bytes += size.bytes;
                        return Ok(());
                    }
                }
                self.finish(
                    scalar::resolve(&text, is_plain, tag.as_deref())?,
                    size,
                    anchor,
                )
            }
            TokenKind::Alias(anchor_id) => {
                let (value, size) = self
                    .anchors
                    .get(&anchor_id)
                    .cloned()
                    .ok_or("an anchor contains itself")?;
                self.charge(size)?;
                self.finish(value, size, 0)
            }
            TokenKind::List => self.start(Collection::List(Vec::new()), anchor),
            TokenKind::Map => self.start(Collection::Map(Map::new(), None), anchor),
            TokenKind::End => {
                let Some(Open {
                    collection,
                    anchor,
                    size,
                }) = self.open.pop()
                else {
                    return Ok(());
                };
                let value = match collection {
                    Collection::List(items) => Value::Array(items),
                    Collection::Map(fields, _) => Value::Object(fields),
                };
                self.finish(
                    value,
                    Size {
                        depth: size.depth + 1,
                        ..size
                    },
                    anchor,
                )
            }
        }
    }

    fn start(&mut self, collection: Collection, anchor: usize) -> Result<(), String> {
        self.open.push(Open {
            collection,
            anchor,
            size: Size {
                bytes: BYTES_PER_VALUE,
                depth: 0,
            },
        });
        self.check_depth(0)
    }

    fn check_depth(&self, below: usize) -> Result<(), String> {
        if self.open.len() + below > NESTING {
            return Err(format!(
                "nesting is deeper than the limit of {NESTING} levels"
            ));
        }
        Ok(())
    }

    fn charge(&mut self, size: Size) -> Result<(), String> {
        self.copied_bytes += size.bytes;
        if self.copied_bytes > ALIAS_EXPANSION_BYTES {
            return Err(format!(
                "aliases expand past the limit of {} MiB",
                ALIAS_EXPANSION_BYTES >> 20
            ));
        }
        self.check_depth(size.depth)
    }

    fn finish(&mut self, value: Value, size: Size, anchor: usize) -> Result<(), String> {
        if anchor != 0 {
            self.charge(size)?;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = value;
            return Ok(());
        };
        parent.size = Size {
            bytes: parent.size.bytes + size.bytes,
            depth: parent.size.depth.max(size.depth),
        };
        match &mut parent.collection {
            Collection::List(items) => items.push(value),
            Collection::Map(fields, pending) => match pending.take() {
                None => *pending = Some(Key::Field(key_text(value)?)),
                Some(Key::Field(name)) => _ = fields.insert(name, value),
                Some(Key::Merge) => merge(fields, value)?,
            },
        }
        Ok(())
    }
}

pub fn key_text(key: Value) -> Result<String, String> {
    match key {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(key.to_string()),
        Value::Null => Err("a key is null; quote it if it is text".into()),
        Value::Array(_) | Value::Object(_) => {
            Err("a key is a map or a list, which JSON cannot hold".into())
        }
    }
}

/// As in kubectl, `<<` overrides the keys above it, and the first map of a list wins.
fn merge(fields: &mut Map<String, Value>, source: Value) -> Result<(), String> {
    let sources = if let Value::Array(sources) = source {
        sources
    } else {
        vec![source]
    };
    for source in sources.into_iter().rev() {
        let Value::Object(source) = source else {
            return Err("`<<` takes a map or a list of maps".into());
        };
        fields.extend(source);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn merges_and_odd_keys_read_as_in_kubectl() {
        let text =
            "a: &a {x: 1, z: 1}\nb: {z: 0, <<: [*a, {x: 2, w: 2}], w: 3}\n80: web\non: !!str 1\n";
        let expected =
            json!({"a": {"x": 1, "z": 1}, "b": {"x": 1, "z": 1, "w": 3}, "80": "web", "true": "1"});
        assert_eq!(parse(text).unwrap(), expected);
    }

    #[test]
    fn alias_bombs_are_refused() {
        let mut text = "a0: &a0 [x, x]\n".to_owned();
        text.extend((1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)));
        assert!(parse(&text).unwrap_err().cause.contains("limit of 16 MiB"));
        assert!(parse("a: &a [*a]").is_err());
    }

    #[test]
    fn deep_nesting_is_refused() {
        let text = format!("{}{}", "[".repeat(NESTING + 1), "]".repeat(NESTING + 1));
        assert!(
            parse(&text)
                .unwrap_err()
                .cause
                .contains("limit of 1000 levels")
        );
    }
}
