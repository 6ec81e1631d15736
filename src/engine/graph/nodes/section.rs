//! The name of a listener, as the listener or a reference to it spells it.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::truth::Truth;
use crate::engine::model::unknown::Unknown;

#[derive(Clone, Debug, PartialEq)]
pub enum SectionName {
    Known(Name),
    WithVariables(Box<Unknown>),
    /// Not even its spelling is known.
    Hidden,
}

impl SectionName {
    pub fn read(at: Cursor<'_>) -> Self {
        match (at.name(), at.unknown()) {
            (Some(name), _) => Self::Known(name),
            (None, Some(unknown)) => Self::WithVariables(unknown.clone().into()),
            (None, None) => Self::Hidden,
        }
    }

    pub fn known(&self) -> Option<&Name> {
        match self {
            Self::Known(name) => Some(name),
            _ => None,
        }
    }

    /// Empty when it is hidden.
    pub fn spelling(&self) -> &str {
        match self {
            Self::Known(name) => name,
            Self::WithVariables(unknown) => unknown.spelling(),
            Self::Hidden => "",
        }
    }

    pub fn equals(&self, other: &Self) -> Truth {
        match (self, other) {
            (Self::Known(own), Self::Known(theirs)) => (own == theirs).into(),
            (Self::WithVariables(own), Self::WithVariables(theirs)) => own.equals(theirs),
            (Self::Known(name), Self::WithVariables(unknown))
            | (Self::WithVariables(unknown), Self::Known(name)) => {
                Truth::from(unknown.may_be(name)).min(Truth::Unknown)
            }
            (Self::Hidden, _) | (_, Self::Hidden) => Truth::Unknown,
        }
    }
}
