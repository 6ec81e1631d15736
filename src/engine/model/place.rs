//! Where a value was in its object, for code that no longer holds the object.

use serde_json::Value;

/// A value, told from the others of its object by its address. It is never followed: a path is
/// found by walking the object again, and only when a rule reports the place.
#[derive(Clone, Copy, Debug)]
pub struct Place(usize);

/// Two versions of an object that say the same are equal, wherever they lay in memory.
impl PartialEq for Place {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Place {
    pub fn of(value: &Value) -> Self {
        Self(std::ptr::from_ref(value).addr())
    }

    pub fn address(self) -> usize {
        self.0
    }

    /// A field of this value, which need not exist.
    pub fn field(self, name: &str) -> Spot<'_> {
        Spot {
            place: self,
            field: Some(name),
        }
    }
}

/// What a finding points at: a place, or one field of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot<'a> {
    pub place: Place,
    pub field: Option<&'a str>,
}

impl From<Place> for Spot<'_> {
    fn from(place: Place) -> Self {
        Self { place, field: None }
    }
}
