//! Reading JSON of any shape without losing track of where a value is.

use serde_json::Value;

use super::json;
use super::key::Name;
use super::lookup::Lookup;
use super::place::{Place, Spot};
use super::unknown::{Unknown, Unknowns};

/// Lists that server-side apply merges item by item. A patch replaces any other list whole.
const MERGED_LISTS: [&str; 11] = [
    "add",
    "addIfAbsent",
    "bgpInstances",
    "claims",
    "contextExtensions",
    "dynamicModules",
    "listeners",
    "peers",
    "perPort",
    "set",
    "weightedZones",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Whole,
    /// A server-side-apply fragment.
    Patch,
}

impl Shape {
    pub fn cursor(self, object: &Value) -> Cursor<'_> {
        match self {
            Self::Whole => Cursor::new(object),
            Self::Patch => Cursor::over_patch(object),
        }
    }
}

/// A place in an object, which may hold nothing. Null counts as nothing, since the API server drops
/// it.
///
/// A cursor is five words and allocates nothing: its path is found from the value's address, and
/// only when a rule reports it.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    /// The value here, or else its nearest ancestor that exists.
    anchor: &'a Value,
    /// The field of `anchor` that led here, or here first went missing.
    field: &'a str,
    present: bool,
    /// Inside a patch, where the stored object may supply what is missing.
    partial: bool,
    /// The texts of the object that something fills in later.
    unknowns: Option<&'a Unknowns>,
}

impl<'a> Cursor<'a> {
    pub fn new(root: &'a Value) -> Self {
        Self {
            anchor: root,
            field: "",
            present: true,
            partial: false,
            unknowns: None,
        }
    }

    pub fn with(self, unknowns: Option<&'a Unknowns>) -> Self {
        Self { unknowns, ..self }
    }

    /// Whether the anchor is filled in later.
    fn is_hidden(self) -> bool {
        self.unknowns
            .is_some_and(|unknowns| unknowns.hides(self.anchor))
    }

    /// What is known of a text that is filled in later.
    pub fn unknown(self) -> Option<&'a Unknown> {
        self.unknowns
            .filter(|_| self.present)?
            .of_text(self.anchor.as_str()?)
    }

    /// The text as it is written, be it known or not.
    pub fn spelling(self) -> Option<&'a str> {
        self.str().or_else(|| Some(self.unknown()?.spelling()))
    }

    pub fn over_patch(root: &'a Value) -> Self {
        Self {
            partial: true,
            ..Self::new(root)
        }
    }

    pub fn get(self, field: &'a str) -> Self {
        if !self.present {
            return self;
        }
        match json::field(self.anchor, field).filter(|_| !self.is_hidden()) {
            None | Some(Value::Null) => Self {
                field,
                present: false,
                partial: self.is_partial(),
                ..self
            },
            Some(anchor) => Self {
                anchor,
                field,
                ..self
            },
        }
    }

    pub fn at(self, fields: &[&'a str]) -> Self {
        fields.iter().fold(self, |cursor, field| cursor.get(field))
    }

    /// The items of a list. Anything else has none.
    pub fn items(
        self,
    ) -> impl ExactSizeIterator<Item = Cursor<'a>> + DoubleEndedIterator + Clone + use<'a> {
        let items = self
            .value()
            .and_then(Value::as_array)
            .map_or(&[][..], Vec::as_slice);
        let partial = self.partial && MERGED_LISTS.contains(&self.field);
        items.iter().map(move |anchor| Cursor {
            anchor,
            field: "",
            present: true,
            partial,
            unknowns: self.unknowns,
        })
    }

    /// The fields of a map, in key order. Anything else has none.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Cursor<'a>)> + use<'a> {
        let fields = self
            .value()
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        let fields = fields.filter(|(_, value)| !value.is_null());
        fields.map(move |(field, anchor)| {
            (
                field.as_str(),
                Cursor {
                    anchor,
                    field,
                    ..self
                },
            )
        })
    }

    pub fn value(self) -> Option<&'a Value> {
        Some(self.anchor).filter(|value| self.present && !value.is_null() && !self.is_hidden())
    }

    /// Also true of a variable, whose value is not known.
    pub fn exists(self) -> bool {
        self.value().is_some() || self.unknown().is_some()
    }

    /// Surely missing. Unlike `!exists()`, this is false where a patch leaves the field unknown.
    pub fn is_absent(self) -> bool {
        self.value().is_none() && !self.is_partial()
    }

    /// Missing from a patch, so the stored object decides, or filled in later.
    pub fn is_unknown(self) -> bool {
        self.value().is_none() && self.is_partial()
    }

    /// Whether the stored object may add fields or merged-list items to what is here.
    pub fn is_partial(self) -> bool {
        self.partial || self.is_hidden()
    }

    pub fn has_items(self) -> bool {
        self.items().len() > 0
    }

    pub fn is_empty_list(self) -> bool {
        self.value()
            .and_then(Value::as_array)
            .is_some_and(Vec::is_empty)
    }

    pub fn str(self) -> Option<&'a str> {
        self.value()?.as_str()
    }

    /// The text, or `default` when it is surely missing. `None` when it is unknown or not text.
    pub fn str_or(self, default: &'a str) -> Option<&'a str> {
        if self.is_absent() {
            Some(default)
        } else {
            self.str()
        }
    }

    pub fn int(self) -> Option<i64> {
        whole_number(self.value()?)
    }

    pub fn bool(self) -> Option<bool> {
        self.value()?.as_bool()
    }

    /// The text, as a node keeps it.
    pub fn name(self) -> Option<Name> {
        self.str().map(Name::from)
    }

    pub fn lookup(self) -> Lookup<Self> {
        if self.value().is_some() {
            Lookup::Found(self)
        } else if self.is_absent() {
            Lookup::Absent
        } else {
            Lookup::Unknown
        }
    }

    /// Of the value here, or else of its nearest ancestor that exists.
    pub fn place(self) -> Place {
        Place::of(self.anchor)
    }
}

impl<'a> From<Cursor<'a>> for Spot<'a> {
    fn from(cursor: Cursor<'a>) -> Self {
        Self {
            place: cursor.place(),
            field: (!cursor.present).then_some(cursor.field),
        }
    }
}

/// An integer as the API server sees it, which includes `80.0`.
pub fn whole_number(value: &Value) -> Option<i64> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    value.as_i64().or_else(|| {
        value
            .as_f64()
            .filter(|n| n.fract() == 0.0 && n.abs() <= EXACT)
            .map(|n| n as i64)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn null_and_wrong_types_read_as_nothing() {
        let object = json!({"a": null, "b": "text", "port": 80.0});
        let root = Cursor::new(&object);
        assert!(root.get("a").is_absent());
        assert!(root.at(&["b", "c"]).is_absent());
        assert_eq!(root.get("b").items().len(), 0);
        assert_eq!(root.get("port").int(), Some(80));
    }

    #[test]
    fn a_patch_is_whole_only_inside_lists_that_replace() {
        let object = json!({"rules": [{}], "listeners": [{}]});
        let root = Cursor::over_patch(&object);
        assert!(root.get("other").is_unknown());
        assert_eq!(root.get("other").str_or("default"), None);
        assert!(
            root.get("rules")
                .items()
                .all(|rule| rule.get("name").is_absent())
        );
        assert!(
            root.get("listeners")
                .items()
                .all(|listener| listener.get("port").is_unknown())
        );
    }
}
