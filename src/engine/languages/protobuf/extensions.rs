//! What Envoy refuses in its code, beyond the rules in its schemas.

use super::table::{Slot, short_name};
use crate::engine::languages::go_regexp;
use crate::engine::languages::lua;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;

/// The messages whose `headers_to_add` and `headers_to_remove` go through Envoy's header parser.
const EDIT_HEADERS: [&str; 9] = [
    "AuthorizationRequest",
    "ClusterWeight",
    "HttpHealthCheck",
    "LocalRateLimit",
    "RateLimit",
    "ResponseMapper",
    "Route",
    "RouteConfiguration",
    "VirtualHost",
];

/// For one value, or one item of a list.
pub fn fault<'a>(slot: Slot, at: Cursor<'a>, budget: &Budget) -> Option<(Cursor<'a>, String)> {
    let owner = short_name(slot.owner);
    match (owner, slot.field) {
        ("RegexMatcher", "regex") => regex(at),
        ("Lua", "inline_code") => script(at, budget),
        ("Lua", "default_source_code" | "source_codes") | ("LuaPerRoute", "source_code") => {
            let mut spellings = ["inline_string", "inlineString"].into_iter();
            spellings.find_map(|field| script(at.get(field), budget))
        }
        (_, field) if field.contains("headers_to_") && EDIT_HEADERS.contains(&owner) => header(at),
        _ => None,
    }
}

fn header(at: Cursor<'_>) -> Option<(Cursor<'_>, String)> {
    let is_fixed = |name: &str| name.starts_with(':') || name.eq_ignore_ascii_case("host");
    let mut places = [at, at.get("key"), at.at(&["header", "key"])].into_iter();
    let name = places.find(|name| name.str().is_some_and(is_fixed))?;
    let problem = "host, and headers that start with a colon, may not be set or removed here";
    Some((name, problem.to_owned()))
}

fn regex(at: Cursor<'_>) -> Option<(Cursor<'_>, String)> {
    // RE2 has `\C` and Go does not. Otherwise Go accepts all that RE2 does.
    let pattern = at.str().filter(|pattern| !pattern.contains("\\C"))?;
    let error = go_regexp::check(pattern).err()?;
    Some((
        at,
        format!("the regular expression does not compile: {error}"),
    ))
}

fn script<'a>(at: Cursor<'a>, budget: &Budget) -> Option<(Cursor<'a>, String)> {
    let error = lua::syntax_error(at.str()?, budget)?;
    Some((at, format!("the Lua script does not compile: {error}")))
}
