//! Answers that can be "not known", which is what keeps a rule from speaking too soon.

use super::truth::Truth;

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

    pub fn as_ref(&self) -> Lookup<&T> {
        match self {
            Self::Found(found) => Lookup::Found(found),
            Self::Absent => Lookup::Absent,
            Self::Unknown => Lookup::Unknown,
        }
    }

    /// Follows what was found to a further lookup.
    pub fn then<U>(self, next: impl FnOnce(T) -> Lookup<U>) -> Lookup<U> {
        match self {
            Self::Found(found) => next(found),
            Self::Absent => Lookup::Absent,
            Self::Unknown => Lookup::Unknown,
        }
    }

    pub fn map<U>(self, read: impl FnOnce(T) -> U) -> Lookup<U> {
        self.then(|found| Lookup::Found(read(found)))
    }

    /// What was found but cannot be read is unknown.
    pub fn and_then<U>(self, read: impl FnOnce(T) -> Option<U>) -> Lookup<U> {
        self.then(|found| read(found).map_or(Lookup::Unknown, Lookup::Found))
    }

    /// `None` when it is unknown.
    pub fn or_default_to(self, default: T) -> Option<T> {
        match self {
            Self::Found(found) => Some(found),
            Self::Absent => Some(default),
            Self::Unknown => None,
        }
    }

    pub fn exists(&self) -> Truth {
        match self {
            Self::Found(_) => Truth::Yes,
            Self::Absent => Truth::No,
            Self::Unknown => Truth::Unknown,
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }
}

/// How many of the objects of a kind are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Completeness {
    /// Some objects or none: what is not here is unknown.
    #[default]
    Partial,
    /// Every object: what is not here is absent.
    Complete,
    /// Every object until the watch was cut: what is not here is unknown, and what is here may be
    /// gone.
    Stale,
}
