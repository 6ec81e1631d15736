//! Under `--base`: a route that stays and has lost a guard. What guarded it may be gone, and then no
//! review of an object sees that.

use super::judge::Judged;
use crate::analysis::{Analysis, Located, Scope};
use crate::engine::config::enforcement::Origin;
use crate::engine::impact::guards::removed_since;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;

/// Adds each finding to its route's entry.
pub fn add_removed(analysis: &Analysis, scope: &Scope, judged: &mut [Judged<'_>]) {
    let Some(earlier) = analysis.counterpart(scope) else {
        return;
    };
    for finding in removed_since(&earlier.network(), &scope.network()) {
        let Some(route) = finding.related.first().cloned() else {
            continue;
        };
        let mut in_scope: Vec<_> = judged
            .iter_mut()
            .filter(|one| std::ptr::eq(one.scope, scope))
            .collect();
        let says_the_same =
            |other: &Finding| other.rule == finding.rule && other.related.contains(&route);
        if in_scope
            .iter()
            .flat_map(|one| &one.entry.findings)
            .any(|located| says_the_same(&located.finding))
        {
            continue;
        }
        let Some(own) = in_scope.iter_mut().find(|one| {
            one.object
                .node
                .as_ref()
                .is_some_and(|node| node.key == route)
        }) else {
            continue;
        };
        let value = own.object.value();
        let mut findings = vec![finding];
        scope
            .snapshot
            .enforcement
            .apply(&mut findings, Cursor::new(&value), Origin::File);
        own.sites.extend(
            findings
                .iter()
                .map(|finding| own.object.site_of(&finding.path, &value)),
        );
        own.entry
            .findings
            .extend(findings.into_iter().map(Located::new));
    }
}
