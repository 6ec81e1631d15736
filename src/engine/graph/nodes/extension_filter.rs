//! Envoy Gateway's HTTPRouteFilters.

use super::route::{RequestCondition, RewriteFilter, read_conditions};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::select::{select, select_all};

const MOST_MATCHES: usize = 16;

/// The rewrites that have a `pattern` and a `substitution`.
pub const REGEX_REWRITES: &[&str] = &[
    "urlRewrite.path.replaceRegexMatch",
    "urlRewrite.hostname.pathRegex",
];

#[derive(Clone, Debug, PartialEq)]
pub struct ExtensionFilter {
    pub rewrite: RewriteFilter,
    pub takes_host_from_path: bool,
    /// A request must have all the cookies of one of these. With none, any request will do.
    pub cookie_matches: Box<[Box<[RequestCondition]>]>,
    /// The status of its direct response, if it has one.
    pub response: Option<i64>,
    pub regexes: Box<[Name]>,
}

impl ExtensionFilter {
    pub fn read(spec: Cursor<'_>) -> Self {
        let response = spec.get("directResponse");
        let status = response.get("statusCode").int().unwrap_or(200);
        let matches = spec.get("matches").items().take(MOST_MATCHES);
        Self {
            rewrite: RewriteFilter::read(spec.get("urlRewrite")),
            takes_host_from_path: spec.at(&["urlRewrite", "hostname", "pathRegex"]).exists(),
            cookie_matches: matches
                .map(|it| read_conditions(it.get("cookies")))
                .collect(),
            response: response.exists().then_some(status),
            regexes: regexes(spec).into_iter().filter_map(Cursor::name).collect(),
        }
    }

    pub fn has_matches(&self) -> bool {
        !self.cookie_matches.is_empty()
    }
}

/// The regular expressions in an HTTPRouteFilter.
pub fn regexes(spec: Cursor<'_>) -> Vec<Cursor<'_>> {
    let mut cookies = select(spec, "matches.*.cookies.*");
    cookies.retain(|cookie| cookie.get("type").str() == Some("RegularExpression"));
    let of_cookies = cookies.into_iter().map(|cookie| cookie.get("value"));
    let of_rewrites = select_all(spec, REGEX_REWRITES)
        .into_iter()
        .map(|rewrite| rewrite.get("pattern"));
    of_cookies.chain(of_rewrites).collect()
}
