//! Three-valued logic over one connection or over many at once, so that one evaluator serves both.

use crate::engine::model::truth::Truth;

pub trait Logic: Clone + From<Truth> {
    fn both(&self, other: &Self) -> Self;
    fn either(&self, other: &Self) -> Self;
    fn opposite(&self) -> Self;

    /// `then` where this holds and `otherwise` elsewhere. Where those two agree, it need not be known.
    fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        let chosen = self.both(then).either(&self.opposite().both(otherwise));
        chosen.either(&then.both(otherwise))
    }
}

impl Logic for Truth {
    fn both(&self, other: &Self) -> Self {
        *self.min(other)
    }

    fn either(&self, other: &Self) -> Self {
        *self.max(other)
    }

    fn opposite(&self) -> Self {
        !*self
    }
}
