//! Field paths, written as the API server writes them: `spec.rules[0].port`.

use std::fmt;

use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Segment {
    Field(String),
    Index(usize),
}

impl Segment {
    pub fn child_of<'a>(&self, value: &'a Value) -> Option<&'a Value> {
        match self {
            Self::Field(name) => value.get(name),
            Self::Index(index) => value.get(index),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldPath(pub Vec<Segment>);

impl FieldPath {
    pub fn of(fields: &[&str]) -> Self {
        Self(
            fields
                .iter()
                .map(|field| Segment::Field((*field).to_owned()))
                .collect(),
        )
    }

    /// A JSON pointer does not say whether `0` is an index or a key, so `root` decides.
    pub fn from_pointer(pointer: &str, root: &Value) -> Self {
        let mut value = Some(root);
        let segments = pointer.split('/').skip(1).map(|token| {
            let segment = match (value, token.parse()) {
                (Some(Value::Array(_)), Ok(index)) => Segment::Index(index),
                _ => Segment::Field(token.replace("~1", "/").replace("~0", "~")),
            };
            value = value.and_then(|value| segment.child_of(value));
            segment
        });
        Self(segments.collect())
    }

    pub fn field(mut self, name: &str) -> Self {
        self.0.push(Segment::Field(name.to_owned()));
        self
    }

    pub fn index(mut self, index: usize) -> Self {
        self.0.push(Segment::Index(index));
        self
    }

    pub fn join(mut self, rest: &Self) -> Self {
        self.0.extend(rest.0.iter().cloned());
        self
    }

    pub fn resolve<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.0
            .iter()
            .try_fold(root, |value, segment| segment.child_of(value))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(f, "[{index}]")?,
                Segment::Field(name) if name.is_empty() || name.contains(['.', '[', ']']) => {
                    write!(f, "[{name}]")?
                }
                Segment::Field(name) if position == 0 => f.write_str(name)?,
                Segment::Field(name) => write!(f, ".{name}")?,
            }
        }
        Ok(())
    }
}

impl serde::Serialize for FieldPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A path that lives on the stack of a walk, so that a healthy object costs no allocation.
#[derive(Clone, Copy)]
pub enum Trail<'a> {
    Root,
    Field(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    pub fn to_path(self) -> FieldPath {
        match self {
            Trail::Root => FieldPath::default(),
            Trail::Field(parent, name) => parent.to_path().field(name),
            Trail::Index(parent, index) => parent.to_path().index(index),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_dots_are_bracketed() {
        let path = FieldPath::of(&["spec", "rules"])
            .index(0)
            .field("labels")
            .field("example.com/team");
        assert_eq!(path.to_string(), "spec.rules[0].labels[example.com/team]");
    }
}
