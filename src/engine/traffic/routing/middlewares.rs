//! What Traefik's Middlewares do to the requests of a rule.

use super::access::Guard;
use super::conditions::Expression;
use super::rewrite::{PathRewrite, Redirect};
use super::table::{Answer, Handling, Obstacle, Written};
use crate::engine::graph::nodes::middleware::Middleware;
use crate::engine::graph::{Node, World};
use crate::engine::model::lookup::Lookup;
use crate::engine::model::truth::Truth;

/// Chains that name each other would otherwise have no end.
const MOST_APPLIED: usize = 64;

/// A rule's use of a Middleware.
pub struct Attached<'a> {
    pub node: Lookup<&'a Node>,
    /// As the rule names it.
    pub name: String,
    pub written: Written<'a>,
}

pub fn apply<'a>(
    world: World<'a>,
    first: Attached<'a>,
    is_https: bool,
    handling: &mut Handling<'a>,
) {
    let mut pending = vec![first];
    let mut applied = 0;
    // Nothing is applied after one that answers.
    while let (Some(next), Answer::Forward(_)) = (pending.pop(), &handling.answer) {
        applied += 1;
        let Attached {
            node,
            name,
            written,
        } = next;
        match node.and_then(|node| Some((node, node.middleware()?))) {
            Lookup::Found((node, Middleware::Chain(members))) if applied < MOST_APPLIED => {
                pending.extend(members.iter().rev().map(|key| Attached {
                    node: world.graph.get(key),
                    name: key.short_name(),
                    written: Written::in_spec(node, "chain"),
                }));
            }
            Lookup::Found((node, middleware)) => apply_one(node, middleware, is_https, handling),
            Lookup::Absent => handling.obstacles.push(Obstacle {
                passes: Truth::No,
                reason: format!("The Middleware {name} does not exist."),
                written: Some(written),
            }),
            Lookup::Unknown => handling.unread.push(unread(&name, written)),
        }
    }
}

fn unread<'a>(name: &str, written: Written<'a>) -> Obstacle<'a> {
    let reason = format!("The Middleware {name} is not known, and may answer, rewrite or guard.");
    Obstacle::doubt(reason, written)
}

fn apply_one<'a>(
    node: &'a Node,
    middleware: &Middleware,
    is_https: bool,
    handling: &mut Handling<'a>,
) {
    let written = Written::whole_spec(node);
    let substitute = |pattern: String, template: &str| {
        PathRewrite::Substitute(Expression::new(pattern), template.to_owned())
    };
    let rewrite = match middleware {
        Middleware::StripPrefix(prefixes) => {
            let escaped: Vec<_> = prefixes.iter().map(|it| regex::escape(it)).collect();
            substitute(format!("^(?:{})", escaped.join("|")), "")
        }
        Middleware::AddPrefix(prefix) => substitute("^".to_owned(), &prefix.replace('$', "$$")),
        Middleware::ReplacePath(path) => PathRewrite::Whole(path.clone()),
        Middleware::ReplacePathRegex {
            pattern,
            replacement,
        } => substitute(pattern.to_string(), replacement),
        Middleware::Login(kind) => {
            return handling
                .guards
                .extend(Guard::new(*kind, Truth::Yes, written));
        }
        Middleware::SourceRanges(clients) => {
            return handling
                .guards
                .extend(Guard::of_ranges(clients.as_ref(), written));
        }
        Middleware::RedirectScheme {
            is_https: wanted,
            port,
            is_permanent,
        } if *wanted != is_https => {
            let redirect = Redirect {
                status: if *is_permanent { 301 } else { 302 },
                is_https: Some(*wanted),
                port: *port,
                ..Redirect::default()
            };
            handling.answer = Answer::Redirect(redirect, written);
            return;
        }
        Middleware::RedirectScheme { .. } | Middleware::Neutral => return,
        Middleware::Chain(_) | Middleware::Unread => {
            return handling
                .unread
                .push(unread(&node.key.short_name(), written));
        }
    };
    if let Answer::Forward(forward) = &mut handling.answer {
        forward.rewrites.push(rewrite);
    }
}
