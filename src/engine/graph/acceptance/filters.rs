//! Which filters of one list Envoy Gateway takes together.

use crate::engine::graph::nodes::route::{Filter, FilterAction, RewriteFilter};
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::Kind;

/// Which sort of filter has rewritten a part of the request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rewriter {
    Core,
    Extension,
}

/// What the earlier filters of one list have done.
#[derive(Default)]
struct Applied {
    mirror: bool,
    matches: bool,
    hostname: Option<Rewriter>,
    path: Option<Rewriter>,
}

impl Applied {
    /// Adds a rewrite, and says whether it clashes with an earlier one.
    fn rewrite(&mut self, rewrite: &RewriteFilter, by: Rewriter) -> bool {
        let repeats_sort = [self.hostname, self.path].contains(&Some(by));
        let mut clashes = false;
        for (part, is_rewritten) in [
            (&mut self.hostname, !rewrite.hostname.is_absent()),
            (&mut self.path, !rewrite.path.is_absent()),
        ] {
            if is_rewritten {
                clashes |= part.replace(by).is_some() || repeats_sort;
            }
        }
        clashes
    }
}

const SECOND_REWRITE: &str = "an earlier filter already rewrites the request (keep one rewrite \
    per part, in one HTTPRouteFilter)";
const SECOND_MATCHES: &str = "an earlier HTTPRouteFilter has matches too (put them all in one)";
const NOTHING_TO_MIRROR: &str =
    "a direct response leaves nothing to mirror (remove one of the two)";
const GRPC_SUCCESS: &str =
    "a direct response cannot succeed in gRPC (give it a statusCode outside 2xx)";

/// The first filter of a list that does not go with those before it, and why.
pub fn first_misfit<'f>(
    world: World<'_>,
    route: Kind,
    filters: &'f [Filter],
) -> Option<(&'f Filter, &'static str)> {
    // The CRD's own rules cover the lists that have only Gateway API's filters.
    filters
        .iter()
        .find(|it| matches!(it.action, FilterAction::Extension(_)))?;
    let mut applied = Applied::default();
    for filter in filters {
        applied.mirror |= filter.action == FilterAction::Mirror;
        let extension = match &filter.action {
            FilterAction::Rewrite(rewrite) if applied.rewrite(rewrite, Rewriter::Core) => {
                return Some((filter, SECOND_REWRITE));
            }
            FilterAction::Extension(key) => world.find(key.as_ref()).found(),
            _ => None,
        };
        let Some(extension) = extension.and_then(Node::extension_filter) else {
            continue;
        };
        if extension.has_matches() && applied.matches {
            return Some((filter, SECOND_MATCHES));
        }
        applied.matches |= extension.has_matches();
        if applied.rewrite(&extension.rewrite, Rewriter::Extension) {
            return Some((filter, SECOND_REWRITE));
        }
        // Envoy Gateway reads no filter after a direct response.
        match (extension.response, route) {
            (None, _) => {}
            (Some(_), _) if applied.mirror => return Some((filter, NOTHING_TO_MIRROR)),
            (Some(200..300), Kind::GRPCRoute) => return Some((filter, GRPC_SUCCESS)),
            (Some(_), _) => return None,
        }
    }
    None
}
