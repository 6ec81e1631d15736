//! Which controller serves an object, and how sure that is.

use crate::engine::model::kind::ENVOY_GROUP;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Controller {
    EnvoyGateway,
    Cilium,
    Other,
}

impl Controller {
    pub const ALL: [Self; 3] = [Self::EnvoyGateway, Self::Cilium, Self::Other];

    /// By the `controllerName` of a GatewayClass.
    pub fn named(name: &str) -> Self {
        match name.split_once('/') {
            // Several installations in one cluster differ in the part after the slash.
            Some((ENVOY_GROUP, _)) => Self::EnvoyGateway,
            Some(("io.cilium", "gateway-controller")) => Self::Cilium,
            _ => Self::Other,
        }
    }
}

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

    pub fn by(self, controller: Controller) -> Certainty {
        let alone = Self::only(controller);
        if self == alone {
            Certainty::Sure
        } else if self.controllers & alone.controllers != 0 {
            Certainty::Perhaps
        } else {
            Certainty::Unrelated
        }
    }
}
