//! Label selectors that Cilium cannot parse.

use super::dialect::SelectorDialect;
use super::walk::{PeerList, is_empty, items, rules};
use super::{DROPPED, Faults, cilium};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::message::About;

/// What a broken selector does to its object.
#[derive(Clone, Copy)]
pub enum Consequence {
    Breaks(&'static str),
    /// Cilium loads the object without looking.
    Unvalidated,
}

struct Checker<'r, 'a> {
    faults: &'r mut Faults<'a>,
    dialect: SelectorDialect,
    effect: Consequence,
}

pub fn check<'a>(
    dialect: SelectorDialect,
    effect: Consequence,
    selector: Cursor<'a>,
    faults: &mut Faults<'a>,
) {
    Checker {
        faults,
        dialect,
        effect,
    }
    .selector(selector);
}

pub fn of_policy<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    let mut check = |dialect, effect, selector| check(dialect, effect, selector, faults);
    let dropped = Consequence::Breaks(DROPPED);
    for rule in rules(root) {
        check(
            SelectorDialect::Sourced,
            dropped,
            rule.get("endpointSelector"),
        );
        check(SelectorDialect::Sourced, dropped, rule.get("nodeSelector"));
    }
    for item in items(root) {
        for selector in item
            .peers(PeerList::Endpoints)
            .items()
            .chain(item.peers(PeerList::Nodes).items())
        {
            check(SelectorDialect::Sourced, dropped, selector);
        }
        for set in item.peers(PeerList::CidrSet).items() {
            check(
                SelectorDialect::CidrGroup,
                dropped,
                set.get("cidrGroupSelector"),
            );
        }
        for service in item.at.get("toServices").items() {
            check(
                SelectorDialect::Sourced,
                Consequence::Unvalidated,
                service.at(&["k8sServiceSelector", "selector"]),
            );
        }
    }
}

impl<'a> Checker<'_, 'a> {
    fn selector(&mut self, selector: Cursor<'a>) {
        for (key, value) in selector.get("matchLabels").entries() {
            self.key(key, value);
            self.value(value);
        }
        for expression in selector.get("matchExpressions").items() {
            if let Some(key) = expression.get("key").str() {
                self.key(key, expression.get("key"));
            }
            self.operator(expression.get("operator"), expression.get("values"));
            expression
                .get("values")
                .items()
                .for_each(|value| self.value(value));
        }
    }

    fn key(&mut self, key: &str, at: Cursor<'a>) {
        if self.dialect.accepts(key) {
            return;
        }
        let problem = format!("{key:?} is not a label key");
        let fix = if SelectorDialect::Sourced.accepts(key) {
            "remove the source before the colon, which only policies understand"
        } else {
            "write up to 63 letters, digits and inner \"-\", \"_\" or \".\", after an optional \
             lower-case domain and \"/\""
        };
        match self.effect {
            Consequence::Breaks(effect) if self.dialect.once_accepted(key) => {
                self.faults.add_since(
                    cilium(1, 20),
                    at,
                    format!("{problem}, so {effect}").help(fix),
                );
            }
            _ => self.fault(at, &problem, fix),
        }
    }

    fn value(&mut self, at: Cursor<'a>) {
        if let Some(value) = at
            .str()
            .filter(|value| !crate::engine::model::grammars::is_label_value(value))
        {
            let fix = "write up to 63 letters, digits and inner \"-\", \"_\" or \".\" (there are \
                       no wildcards)";
            self.fault(at, &format!("{value:?} is not a label value"), fix);
        }
    }

    fn operator(&mut self, operator: Cursor<'a>, values: Cursor<'a>) {
        match operator.str() {
            Some(name @ ("In" | "NotIn")) if is_empty(values) => {
                self.fault(
                    values,
                    &format!("{name} has no values"),
                    "list some, or use Exists or DoesNotExist",
                );
            }
            Some(name @ ("Exists" | "DoesNotExist")) if values.has_items() => {
                self.fault(
                    values,
                    &format!("{name} takes no values"),
                    "remove them, or use In or NotIn",
                );
            }
            Some("In" | "NotIn" | "Exists" | "DoesNotExist") | None => {}
            Some(name) => {
                self.fault(
                    operator,
                    &format!("{name:?} is not an operator"),
                    "use In, NotIn, Exists or DoesNotExist",
                );
            }
        }
    }

    fn fault(&mut self, at: Cursor<'a>, problem: &str, fix: &str) {
        match self.effect {
            Consequence::Breaks(effect) => self
                .faults
                .add(at, format!("{problem}, so {effect}").help(fix)),
            Consequence::Unvalidated => self.faults.tolerate(
                at,
                format!("{problem}, so the selector may match nothing").help(fix),
            ),
        }
    }
}
