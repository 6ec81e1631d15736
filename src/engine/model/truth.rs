//! Logic with a third value, so that what is not known stays so through a chain of conditions.

use std::ops::Not;

/// Ordered so that "and" is the lesser of two and "or" is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Unknown,
    Yes,
}

impl Truth {
    pub fn is_yes(self) -> bool {
        self == Self::Yes
    }

    pub fn is_no(self) -> bool {
        self == Self::No
    }

    /// `other` is not asked once the answer is no.
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_no() {
            self
        } else {
            self.min(other())
        }
    }

    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        !Self::any(conditions.into_iter().map(Self::not))
    }

    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        let mut best = Self::No;
        for condition in conditions {
            best = best.max(condition);
            if best.is_yes() {
                break;
            }
        }
        best
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Unknown => Self::Unknown,
            Self::Yes => Self::No,
        }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl From<Option<bool>> for Truth {
    fn from(holds: Option<bool>) -> Self {
        holds.map_or(Self::Unknown, Self::from)
    }
}

/// As `true`, `false` or `null`.
impl serde::Serialize for Truth {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unknown => serializer.serialize_none(),
            known => serializer.serialize_bool(known.is_yes()),
        }
    }
}
