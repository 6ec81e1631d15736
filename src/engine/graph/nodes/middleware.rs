//! Traefik's Middlewares, as far as they guard, redirect or rewrite.

use super::guard::{GuardKind, source_ranges};
use crate::engine::model::address_set::AddressSet;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;

const MOST_ITEMS: usize = 64;

/// These leave the path, the backend and who gets through as they are.
const NEUTRAL: [&str; 11] = [
    "buffering",
    "circuitBreaker",
    "compress",
    "contentType",
    "errors",
    "grpcWeb",
    "headers",
    "inFlightReq",
    "passTLSClientCert",
    "rateLimit",
    "retry",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Middleware {
    Login(GuardKind),
    SourceRanges(Lookup<AddressSet>),
    RedirectScheme {
        is_https: bool,
        port: Option<i64>,
        is_permanent: bool,
    },
    /// The first that fits is taken off.
    StripPrefix(Box<[Name]>),
    AddPrefix(Name),
    ReplacePath(Name),
    ReplacePathRegex {
        pattern: Name,
        replacement: Name,
    },
    Chain(Box<[Key]>),
    Neutral,
    /// A plugin, or another sort that is not modelled.
    Unread,
}

impl Middleware {
    pub fn read(spec: Cursor<'_>, namespace: &str) -> Self {
        let mut blocks = spec.entries();
        let only = blocks.next().filter(|_| blocks.next().is_none());
        only.and_then(|(sort, block)| Self::of_block(sort, block, namespace))
            .unwrap_or(Self::Unread)
    }

    fn of_block(sort: &str, block: Cursor<'_>, namespace: &str) -> Option<Self> {
        let items = |field| block.get(field).items().take(MOST_ITEMS);
        Some(match sort {
            "basicAuth" | "digestAuth" => Self::Login(GuardKind::BasicAuth),
            "forwardAuth" => Self::Login(GuardKind::ExtAuth),
            "ipAllowList" | "ipWhiteList" => {
                Self::SourceRanges(source_ranges(block.get("sourceRange")))
            }
            "redirectScheme" => Self::RedirectScheme {
                is_https: block.get("scheme").str()? == "https",
                port: block.get("port").str().and_then(|it| it.parse().ok()),
                is_permanent: block.get("permanent").bool() == Some(true),
            },
            "stripPrefix" => {
                Self::StripPrefix(items("prefixes").map(Cursor::name).collect::<Option<_>>()?)
            }
            "addPrefix" => Self::AddPrefix(block.get("prefix").name()?),
            "replacePath" => Self::ReplacePath(block.get("path").name()?),
            "replacePathRegex" => Self::ReplacePathRegex {
                pattern: block.get("regex").name()?,
                replacement: block.get("replacement").name()?,
            },
            "chain" => Self::Chain(
                items("middlewares")
                    .map(|it| member(it, namespace))
                    .collect::<Option<_>>()?,
            ),
            _ => NEUTRAL.contains(&sort).then_some(Self::Neutral)?,
        })
    }
}

/// `None` for one of another provider, which is written `NAME@PROVIDER`.
fn member(at: Cursor<'_>, home: &str) -> Option<Key> {
    let name = at.get("name").str().filter(|it| !it.contains('@'))?;
    Some(Key::new(
        Kind::Middleware,
        at.get("namespace").str_or(home)?,
        name,
    ))
}

/// What `NAMESPACE-NAME@kubernetescrd` may name, since either part can have a hyphen.
pub fn readings(reference: &str) -> impl Iterator<Item = Key> {
    let joined = reference
        .trim()
        .strip_suffix("@kubernetescrd")
        .unwrap_or_default();
    let splits = joined.match_indices('-').take(MOST_ITEMS);
    splits.filter_map(|(at, _)| {
        Some(Key::new(
            Kind::Middleware,
            joined.get(..at)?,
            joined.get(at + 1..)?,
        ))
    })
}
