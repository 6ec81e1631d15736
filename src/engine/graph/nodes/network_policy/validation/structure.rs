//! Rules that Cilium refuses as a whole.

use super::walk::{SECTIONS, is_empty, rules};
use super::{DROPPED, Faults, UNREADABLE, cilium};
use crate::engine::graph::nodes::network_policy::Effect;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::message::About;

pub fn no_rules<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for rule in rules(root).filter(|rule| {
        SECTIONS
            .iter()
            .all(|section| is_empty(rule.get(section.field)))
    }) {
        let (at, problem, fix) = match SECTIONS
            .iter()
            .find(|section| rule.get(section.field).exists())
        {
            Some(section) => {
                let field = section.field;
                let fix = match section.effect {
                    Effect::Allow => {
                        format!("to deny all {field} by default, write `{field}: [{{}}]`")
                    }
                    Effect::Deny | Effect::Pass => "add an entry, or to deny by default write \
                                                    `ingress: [{}]` or `egress: [{}]`"
                        .into(),
                };
                (
                    rule.get(field),
                    format!("`{field}: []` leaves this rule empty"),
                    fix,
                )
            }
            None => {
                let fix = "to deny by default, write `ingress: [{}]` or `egress: [{}]`";
                (
                    rule,
                    "this rule has no ingress or egress entries".into(),
                    fix.into(),
                )
            }
        };
        faults.add_since(
            cilium(1, 17),
            at,
            format!("{problem}, so {DROPPED} and deny nothing").help(fix),
        );
    }
}

pub fn node_selector_namespaced<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for selector in rules(root)
        .map(|rule| rule.get("nodeSelector"))
        .filter(|selector| selector.exists())
    {
        let fix = "make it a CiliumClusterwideNetworkPolicy, or select pods with endpointSelector";
        faults.add(
            selector,
            format!("a namespaced policy cannot select nodes, so {DROPPED}").help(fix),
        );
    }
}

pub fn label_key_empty<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    let keys = rules(root)
        .flat_map(|rule| rule.get("labels").items())
        .map(|label| label.get("key"));
    for key in keys.filter(|key| key.str() == Some("")) {
        faults.add(
            key,
            format!("this label's key is empty, so {UNREADABLE}")
                .help("Give it a key, or remove the label."),
        );
    }
}
