//! Calls to methods that Envoy's objects lack.
//!
//! A name has a type only if every place that binds it gives it that one: the parameter of an entry
//! point, or `local name = handle:headers()`. Anything less plain is not followed.

use std::collections::HashMap;

use super::tokens::{LuaToken, is_name_character, tokens};
use crate::engine::model::budget::Budget;
use crate::engine::model::spelling::closest;

/// Every object has these.
const LOGGING: &str = "logTrace logDebug logInfo logWarn logErr logCritical";

/// Tokens that are read ahead for a list of names or a chain of calls.
const LOOKAHEAD: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Object {
    Handle,
    Headers,
    Body,
    StreamInfo,
}

impl Object {
    fn description(self) -> &'static str {
        match self {
            Self::Handle => "Envoy's stream handle",
            Self::Headers => "Envoy's header object",
            Self::Body => "Envoy's buffer object",
            Self::StreamInfo => "Envoy's stream info object",
        }
    }

    fn methods(self) -> impl Iterator<Item = &'static str> {
        let own = match self {
            Self::Handle => {
                "base64Decode base64Escape body bodyChunks clearRouteCache connection \
                 connectionStreamInfo filterContext headers httpCall importPublicKey metadata \
                 requestHeaders respond route setUpstreamOverrideHost stats streamInfo timestamp \
                 timestampString trailers verifySignature virtualHost"
            }
            Self::Headers => "add get getAtIndex getNumValues remove replace setHttp1ReasonPhrase",
            Self::Body => "getBytes length setBytes",
            Self::StreamInfo => {
                "downstreamDirectLocalAddress downstreamDirectRemoteAddress \
                 downstreamLocalAddress downstreamRemoteAddress downstreamSslConnection \
                 drainConnectionUponCompletion dynamicMetadata dynamicTypedMetadata filterState \
                 protocol requestedServerName routeName virtualClusterName"
            }
        };
        own.split(' ').chain(LOGGING.split(' '))
    }

    fn result_of(self, method: &str) -> Option<Self> {
        match (self, method) {
            (Self::Handle, "headers" | "trailers" | "requestHeaders") => Some(Self::Headers),
            (Self::Handle, "body") => Some(Self::Body),
            (Self::Handle, "streamInfo") => Some(Self::StreamInfo),
            _ => None,
        }
    }
}

pub struct MissingMethod<'a> {
    pub line: usize,
    pub object: &'static str,
    pub method: &'a str,
    pub nearest: Option<&'static str>,
}

/// What each name is bound to. `None` when it is something else, or several things.
type Names<'a> = HashMap<&'a str, Option<Object>>;

/// For a script that compiles. Gives the first call of each missing method.
pub fn missing_methods<'a>(script: &'a str, budget: &Budget) -> Vec<MissingMethod<'a>> {
    let count = tokens(script).count();
    let bytes = count * (size_of::<LuaToken<'_>>() + size_of::<&str>() + size_of::<(&str, u64)>());
    if budget.has_room_for(bytes).is_err() {
        return Vec::new();
    }
    let (texts, lines): (Vec<_>, Vec<_>) = tokens(script).map(|it| (it.text, it.line)).unzip();
    // The first round finds the handles, and the second what is taken from them.
    let names = bindings(&texts, &bindings(&texts, &Names::new()));
    let mut missing: Vec<MissingMethod<'_>> = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let (before, from_here) = texts.split_at(index);
        if matches!(before.last(), Some(&("." | ":"))) || missing.len() == LOOKAHEAD {
            continue;
        }
        if let Err((object, method)) = follow(from_here, &names)
            && missing.iter().all(|known| known.method != method)
        {
            missing.push(MissingMethod {
                line,
                object: object.description(),
                method,
                nearest: closest(method, object.methods()),
            });
        }
    }
    missing
}

/// Follows `name:a():b()`. Gives the object that the whole expression is, or the call that fails.
fn follow<'a>(texts: &[&'a str], names: &Names<'_>) -> Result<Option<Object>, (Object, &'a str)> {
    let Some((name, mut rest)) = texts.split_first() else {
        return Ok(None);
    };
    let mut current = names.get(name).copied().flatten();
    while let (Some(object), [":", method, after @ ..]) = (current, rest) {
        if object.methods().all(|known| known != *method) {
            return Err((object, method));
        }
        (current, rest) = match after {
            ["(", ")", after @ ..] | ["(", "true" | "false", ")", after @ ..] => {
                (object.result_of(method), after)
            }
            _ => return Ok(None),
        };
    }
    let ends_here = match rest.first() {
        Some(&("and" | "or")) => false,
        Some(next) => *next == ";" || is_name(next),
        None => true,
    };
    Ok(current.filter(|_| ends_here))
}

fn is_name(text: &str) -> bool {
    text.starts_with(is_name_character)
}

fn bindings<'a>(texts: &[&'a str], known: &Names<'_>) -> Names<'a> {
    let mut names = Names::new();
    let mut bind = |name: &'a str, object: Option<Object>| {
        let bound = names.entry(name).or_insert(object);
        *bound = object.filter(|_| *bound == object);
    };
    let mut rest = texts;
    while !rest.is_empty() {
        let mut read = 1;
        match rest {
            [
                "function",
                "envoy_on_request" | "envoy_on_response",
                "(",
                name,
                ")",
                ..,
            ]
            | [
                "envoy_on_request" | "envoy_on_response",
                "=",
                "function",
                "(",
                name,
                ")",
                ..,
            ] => {
                bind(name, Some(Object::Handle));
                read = 5;
            }
            ["local", name, "=", value @ ..] => {
                bind(name, follow(value, known).ok().flatten());
                read = 3;
            }
            ["function", after @ ..] => {
                let head = after.iter().take(LOOKAHEAD).take_while(|it| **it != ")");
                head.for_each(|name| bind(name, None));
            }
            ["local" | "for", after @ ..] => name_list(after).for_each(|name| bind(name, None)),
            [_, "," | "=", ..] if rest.get(name_list(rest).count() * 2 - 1) == Some(&"=") => {
                name_list(rest).for_each(|name| bind(name, None));
            }
            _ => {}
        }
        rest = rest.get(read..).unwrap_or_default();
    }
    names
}

/// The `a, b, c` that `texts` starts with.
fn name_list<'a>(texts: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let pairs = texts.chunks(2).take(LOOKAHEAD);
    let commas = pairs.take_while(|pair| pair.get(1) == Some(&",")).count();
    texts.iter().step_by(2).take(commas + 1).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn missing(body: &str) -> Vec<String> {
        let script = format!("function envoy_on_request(h)\n{body}\nend");
        let found = missing_methods(&script, &Budget::default());
        found
            .iter()
            .map(|it| format!("{}:{}", it.line, it.method))
            .collect()
    }

    #[test]
    fn chains_and_plain_locals_are_followed() {
        assert_eq!(missing("h:header():add('a', 'b')"), ["2:header"]);
        assert_eq!(missing("local x = h:headers()\nx:put('a')"), ["3:put"]);
        assert_eq!(missing("print(h:body(true):size())"), ["2:size"]);
    }

    #[test]
    fn names_that_may_be_something_else_are_not() {
        for body in [
            "local x = h:headers():get('a') x:lower()",
            "local x = h:headers() or t x:put()",
            "local x = h:headers() x = t x:put()",
            "local x = h:headers() x, y = t, t x:put()",
            "for _, h in pairs(t) do h:lower() end",
            "local f = function(a, h) h:lower() end",
            "t.h:lower()",
            "-- h:nope()\n--[=[ ]] h:nope() ]=] s = 'a\\' h:nope()' .. [[h:nope()]]",
        ] {
            assert_eq!(missing(body), [""; 0], "{body}");
        }
    }
}
