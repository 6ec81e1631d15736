//! Which controller serves an object, and how sure that is.

pub use crate::engine::model::release::Controller;

/// How sure it is that one controller's verdict is the object's fate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// That controller serves it, and no other does.
    Sure,
    /// That controller serves it, and so may one on which it works.
    Perhaps,
    /// That controller is not known to serve it.
    Unrelated,
}

impl Certainty {
    pub fn is_related(self) -> bool {
        self != Self::Unrelated
    }

    pub fn doubted(self) -> Self {
        if self.is_related() {
            Self::Perhaps
        } else {
            self
        }
    }

    pub fn doubted_unless(self, is_certain: bool) -> Self {
        if is_certain { self } else { self.doubted() }
    }
}

/// The controllers that are known to serve an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Serving {
    /// A bit for each [`Controller`].
    controllers: u8,
    /// No other controller serves it.
    is_complete: bool,
}

impl Serving {
    pub const UNKNOWN: Self = Self {
        controllers: 0,
        is_complete: false,
    };

    pub fn only(controller: Controller) -> Self {
        Self {
            controllers: 1 << controller as u8,
            is_complete: true,
        }
    }

    /// For an object with two parents.
    pub fn together_with(self, other: Self) -> Self {
        Self {
            controllers: self.controllers | other.controllers,
            is_complete: self.is_complete && other.is_complete,
        }
    }

    pub fn doubted_unless(self, is_certain: bool) -> Self {
        Self {
            is_complete: self.is_complete && is_certain,
            ..self
        }
    }

    /// For a fault that all of these controllers mind.
    pub fn by_any(self, controllers: &[Controller]) -> Certainty {
        let bits = controllers.iter().map(|it| Self::only(*it).controllers);
        let minding = bits.fold(0, |all, bit| all | bit);
        if self.controllers & minding == 0 {
            Certainty::Unrelated
        } else {
            Certainty::Sure.doubted_unless(self.is_complete && self.controllers & !minding == 0)
        }
    }

    pub fn by(self, controller: Controller) -> Certainty {
        self.by_any(&[controller])
    }
}
