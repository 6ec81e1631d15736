//! The ways into each scope.

use super::Analysis;
use crate::engine::views::ways_in::listing::{self, Way};
use crate::workspace::origin::Pinpoint;

pub struct ScopeWays {
    pub scope: String,
    /// Each with where its rule is written.
    pub ways: Vec<(Way, Option<Pinpoint>)>,
}

impl Analysis {
    pub fn exposure(&self, is_wanted: impl Fn(&Way) -> bool) -> Vec<ScopeWays> {
        let mut all = Vec::new();
        for scope in self.scopes() {
            let mut ways = listing::ways(scope.network().world());
            ways.retain(&is_wanted);
            let places = scope.locate_all(ways.iter().map(|it| it.outcome.sources.rule.clone()));
            all.push(ScopeWays {
                scope: scope.name.clone(),
                ways: ways.into_iter().zip(places).collect(),
            });
        }
        all
    }
}
