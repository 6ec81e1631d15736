//! Whether each port is open: the three-valued answer for all ports at once.

use crate::engine::model::port_set::PortSet;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::logic::Logic;
use crate::engine::traffic::matching::PortSpan;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Openness {
    pub sure: PortSet,
    /// With those that are sure.
    pub possible: PortSet,
}

impl From<Truth> for Openness {
    fn from(truth: Truth) -> Self {
        let all_if = |holds| {
            if holds {
                PortSet::all()
            } else {
                PortSet::default()
            }
        };
        Self {
            sure: all_if(truth.is_yes()),
            possible: all_if(!truth.is_no()),
        }
    }
}

impl From<PortSpan> for Openness {
    fn from(span: PortSpan) -> Self {
        let possible = PortSet::range(span.transport, *span.numbers.start(), *span.numbers.end());
        Self {
            sure: if span.is_sure {
                possible.clone()
            } else {
                PortSet::default()
            },
            possible,
        }
    }
}

impl Logic for Openness {
    fn both(&self, other: &Self) -> Self {
        Self {
            sure: self.sure.shared_with(&other.sure),
            possible: self.possible.shared_with(&other.possible),
        }
    }

    fn either(&self, other: &Self) -> Self {
        Self {
            sure: self.sure.with(&other.sure),
            possible: self.possible.with(&other.possible),
        }
    }

    fn opposite(&self) -> Self {
        Self {
            sure: PortSet::all().without(&self.possible),
            possible: PortSet::all().without(&self.sure),
        }
    }
}

/// What becomes of the connections between two ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Passage {
    /// What `trace` says of each port.
    pub actual: Openness,
    /// The same, if the policies that are seen were all. One that is unseen makes every answer near
    /// it unknown, which would leave nothing to list or to compare.
    pub as_seen: Openness,
}

impl Passage {
    pub fn then(&self, next: &Self) -> Self {
        Self {
            actual: self.actual.both(&next.actual),
            as_seen: self.as_seen.both(&next.as_seen),
        }
    }

    pub fn is_shut(&self) -> bool {
        self.actual.possible.is_empty() && self.as_seen.possible.is_empty()
    }
}
