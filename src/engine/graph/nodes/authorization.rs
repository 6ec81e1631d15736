//! The `authorization` of a SecurityPolicy: rules in order, and what becomes of everyone else.

use super::guard::source_ranges;
use super::route::TextMatch;
use crate::engine::model::address_set::AddressSet;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::lookup::Lookup;

const MOST_RULES: usize = 256;

/// A part that is absent may come from a policy that this one is merged into.
#[derive(Clone, Debug, PartialEq)]
pub struct Authorization {
    pub rules: Lookup<Box<[AuthorizationRule]>>,
    pub allows_by_default: Lookup<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AuthorizationRule {
    pub allows: Option<bool>,
    /// Absent for any client.
    pub clients: Lookup<AddressSet>,
    /// Absent for any method.
    pub methods: Lookup<Box<[Name]>>,
    pub path: Option<TextMatch>,
    /// It is only for those whose token has certain claims or scopes.
    pub reads_token: bool,
    pub reads_location: bool,
    /// It also depends on headers or an expression.
    pub reads_more: bool,
}

impl Authorization {
    pub fn read(at: Cursor<'_>) -> Self {
        let read_rules = |list: Cursor<'_>| {
            let rules = list.items().map(AuthorizationRule::read);
            (rules.len() <= MOST_RULES).then(|| rules.collect())
        };
        Self {
            rules: at.get("rules").lookup().and_then(read_rules),
            allows_by_default: at.get("defaultAction").lookup().and_then(is_allow),
        }
    }
}

fn is_allow(action: Cursor<'_>) -> Option<bool> {
    Some(action.str()? == "Allow")
}

impl AuthorizationRule {
    fn read(at: Cursor<'_>) -> Self {
        let principal = at.get("principal");
        let methods = at.at(&["operation", "methods"]).lookup();
        let path = at.at(&["operation", "path"]);
        let others = [principal.get("headers"), at.get("cel")];
        Self {
            allows: is_allow(at.get("action")),
            clients: source_ranges(principal.get("clientCIDRs")),
            methods: methods.and_then(|list| list.items().map(Cursor::name).collect()),
            path: (!path.is_absent()).then(|| TextMatch::read(path, "PathPrefix", "/")),
            reads_token: !principal.get("jwt").is_absent(),
            reads_location: !principal.get("clientIPGeoLocations").is_absent(),
            reads_more: others.iter().any(|other| !other.is_absent()),
        }
    }
}
