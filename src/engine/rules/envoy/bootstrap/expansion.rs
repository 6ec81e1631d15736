//! What a bootstrap would take in memory, counted before it is built.

use std::collections::HashMap;

use granit_parser::ScanError;

use crate::engine::languages::yaml::{self, TokenKind, Tokens, YamlDialect};
use crate::engine::model::budget::{Budget, MAP_BYTES, Spent, VALUE_BYTES};
use crate::engine::model::limits::EMBEDDED_ALIAS_BYTES;

/// A map or list whose end has not come yet.
struct Open {
    anchor: usize,
    bytes_before: usize,
}

/// Whether `text` may be parsed.
pub fn check(text: &str, budget: &Budget) -> Result<(), Spent> {
    // The parser stops at a syntax error too, and everything before it was counted.
    yaml::with_tokens(text, YamlDialect::Kubectl, |tokens| count(tokens, budget)).unwrap_or(Ok(()))
}

fn count(tokens: Tokens<'_, '_>, budget: &Budget) -> Result<Result<(), Spent>, ScanError> {
    let mut anchored = HashMap::new();
    let mut open = Vec::new();
    let mut total = 0;
    let mut copied = 0;
    for token in tokens {
        let token = token?;
        let mut node = Open {
            anchor: token.anchor,
            bytes_before: total,
        };
        match token.part {
            TokenKind::Map | TokenKind::List => {
                total += if token.part == TokenKind::Map {
                    MAP_BYTES
                } else {
                    VALUE_BYTES
                };
                open.push(node);
                continue;
            }
            TokenKind::End => node = open.pop().unwrap_or(node),
            TokenKind::Scalar { text, .. } => total += VALUE_BYTES + text.len(),
            TokenKind::Alias(anchor) => {
                let bytes = anchored.get(&anchor).copied().unwrap_or(0);
                total += bytes;
                copied += bytes;
            }
        }
        // The parser keeps a copy of each anchored value.
        if node.anchor != 0 {
            anchored.insert(node.anchor, total - node.bytes_before);
            copied += total - node.bytes_before;
        }
        if copied > EMBEDDED_ALIAS_BYTES || budget.has_room_for(total).is_err() {
            return Ok(Err(budget.give_up()));
        }
    }
    Ok(Ok(()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubling(levels: usize) -> String {
        let mut text = "a0: &a0 {x: y}\n".to_owned();
        text.extend((1..levels).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)));
        text
    }

    #[test]
    fn a_few_aliases_fit_and_a_bomb_does_not() {
        let budget = Budget::default();
        assert_eq!(check(&doubling(5), &budget), Ok(()));
        assert!(!budget.ran_out());
        assert_eq!(check(&doubling(12), &budget), Err(Spent));
        assert!(budget.ran_out());
    }

    #[test]
    fn a_bomb_cannot_hide_behind_text_that_needs_respelling() {
        let text = format!("b: \"it\\'s\"\n{}", doubling(12));
        assert_eq!(check(&text, &Budget::default()), Err(Spent));
    }
}
