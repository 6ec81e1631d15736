//! Which of a chart's values gave a field of its output. helm does not say, so this goes by
//! likeness: the same value, under the most similar path.

use serde_json::Value;

use crate::engine::model::path::{FieldPath, Segment, Trail};

/// A shorter value, such as `a`, is part of too many names by chance.
const SHORTEST_PART: usize = 3;
/// Leaves of a map or list in the output that are tried.
const MOST_LEAVES: usize = 32;

/// The path in `values` of what `field` of an object of `kind`, which holds `output`, was most likely
/// made from.
pub fn source_of(
    values: &Value,
    kind: &str,
    field: &FieldPath,
    output: &Value,
) -> Option<FieldPath> {
    let mut leaves = Vec::new();
    walk(output, Trail::Root, &mut |trail, leaf| {
        if leaves.len() < MOST_LEAVES && as_text(leaf).is_some() {
            leaves.push((field.clone().join(&trail.to_path()), leaf));
        }
    });
    // A map that was copied whole is the surest sign, and a part of a text the weakest.
    let copied = best(values, kind, field, &|value| value == output).map(|(_, path)| path);
    let by_leaf = |test: fn(&str, &str) -> bool| {
        let found = leaves.iter().filter_map(|(path, leaf)| {
            let wanted = as_text(leaf)?;
            best(values, kind, path, &|value| {
                as_text(value).is_some_and(|text| test(&wanted, &text))
            })
        });
        found
            .rev()
            .max_by_key(|(score, _)| *score)
            .map(|(_, path)| path)
    };
    copied
        .or_else(|| by_leaf(|wanted, text| wanted == text))
        .or_else(|| by_leaf(|wanted, text| text.len() >= SHORTEST_PART && wanted.contains(text)))
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The value that passes the test and whose path is most like `field`, with that likeness.
fn best(
    values: &Value,
    kind: &str,
    field: &FieldPath,
    test: &dyn Fn(&Value) -> bool,
) -> Option<(usize, FieldPath)> {
    let mut found: Option<(usize, FieldPath)> = None;
    walk(values, Trail::Root, &mut |trail, value| {
        if matches!(trail, Trail::Root) || !test(value) {
            return;
        }
        let path = trail.to_path();
        let is_in_own_section = path.0.iter().any(|segment| names_kind(segment, kind));
        let score = likeness(&path, field) + 2 * usize::from(is_in_own_section);
        if found.as_ref().is_none_or(|(best, _)| score > *best) {
            found = Some((score, path));
        }
    });
    found
}

/// As `route` does for an HTTPRoute, and `networkpolicies` for a NetworkPolicy.
fn names_kind(segment: &Segment, kind: &str) -> bool {
    let Segment::Field(name) = segment else {
        return false;
    };
    let stem = |word: &str| {
        let word = word.to_ascii_lowercase();
        word.trim_end_matches(['i', 'e', 's', 'y']).to_owned()
    };
    name.len() > SHORTEST_PART && stem(kind).ends_with(&stem(name))
}

/// A shared ending counts most, and then any name that both paths have.
fn likeness(one: &FieldPath, other: &FieldPath) -> usize {
    let pairs = one.0.iter().rev().zip(other.0.iter().rev());
    let ending = pairs.take_while(|(a, b)| a == b).count();
    let is_shared =
        |segment: &&Segment| matches!(segment, Segment::Field(_)) && other.0.contains(segment);
    2 * ending + one.0.iter().filter(is_shared).count()
}

fn walk<'v>(value: &'v Value, trail: Trail<'_>, visit: &mut dyn FnMut(Trail<'_>, &'v Value)) {
    visit(trail, value);
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                walk(item, Trail::Index(&trail, index), visit);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                walk(field, Trail::Field(&trail, name), visit);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_equal_value_under_the_most_similar_path_wins() {
        let values = json!({"probe": {"port": 80}, "host": "shop",
            "route": {"backendRefs": [{"port": "80"}]}});
        let source =
            |field: FieldPath, output| Some(source_of(&values, "A", &field, &output)?.to_string());
        let port = FieldPath::of(&["spec", "backendRefs"])
            .index(0)
            .field("port");
        assert_eq!(
            source(port, json!("80")).unwrap(),
            "route.backendRefs[0].port"
        );
        let hostnames = FieldPath::of(&["spec", "hostnames"]);
        assert_eq!(
            source(hostnames.clone(), json!(["shop.example.com"])).unwrap(),
            "host"
        );
        assert_eq!(source(hostnames, json!(["other.example.com"])), None);
    }

    #[test]
    fn among_equal_values_the_one_in_the_kinds_own_section_wins() {
        let values = json!({"env": {"A": "web"}, "networkpolicies": {"of": "web"},
            "route": {"to": "web"}, "service": {"of": "web"}, "serviceMonitor": {"of": "web"}});
        for (kind, expected) in [
            ("NetworkPolicy", "networkpolicies.of"),
            ("HTTPRoute", "route.to"),
            ("Service", "service.of"),
            ("ServiceMonitor", "serviceMonitor.of"),
        ] {
            let source = source_of(&values, kind, &FieldPath::of(&["spec"]), &json!("web"));
            assert_eq!(source.unwrap().to_string(), expected);
        }
    }
}
