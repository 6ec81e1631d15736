//! Answers that can be "not known", which is what keeps a rule from speaking too soon.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup<T> {
    Found(T),
    /// Surely not there.
    Absent,
    Unknown,
}

impl<T> Lookup<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(found) => Some(found),
            Self::Absent | Self::Unknown => None,
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }
}

/// How many of the objects of a kind are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coverage {
    /// Some objects or none: what is not here is unknown.
    #[default]
    Partial,
    /// Every object: what is not here is absent.
    Complete,
    /// Every object until the watch was cut: what is not here is unknown, and what is here may be gone.
    Stale,
}
