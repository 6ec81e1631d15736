use serde_json::{Value, json};

use super::table::{FieldType, TABLE};
use super::*;
use crate::engine::model::budget::Budget;

const LISTENER: &str = "envoy.config.listener.v3.Listener";
const CLUSTER: &str = "envoy.config.cluster.v3.Cluster";
const ROUTES: &str = "envoy.config.route.v3.RouteConfiguration";
const MANAGER: &str = "/default_filter_chain/filters/0/typed_config";

fn verdicts(type_url: &str, operations: &Value) -> Vec<(FaultClass, EnvoyVerdict)> {
    let patches = Cursor::new(operations).items().map(|operation| Patch {
        may_be_completed: false,
        type_url,
        resource: "a",
        operation,
        written: Some(operation.get("value")),
    });
    let faults = check_patches(patches, JsonReader::Strict, &Budget::default());
    faults.iter().map(|it| (it.class, it.verdict)).collect()
}

fn at(type_url: &str, path: &str, value: Value) -> Vec<(FaultClass, EnvoyVerdict)> {
    verdicts(type_url, &json!([{"path": path, "value": value}]))
}

#[test]
fn the_table_loads_and_has_every_type_that_it_names() {
    assert!(TABLE.messages.len() > 1000);
    for field in TABLE.messages.values().flat_map(|message| &message.fields) {
        match field.kind {
            FieldType::Message(name) => assert!(TABLE.messages.contains_key(name), "{name}"),
            FieldType::Enum(name) => assert!(TABLE.enums.contains_key(name), "{name}"),
            _ => {}
        }
    }
}

#[test]
fn scalars_follow_the_json_mapping() {
    let limit = "/per_connection_buffer_limit_bytes";
    for (path, good, bad) in [
        (limit, json!("1024"), json!("1k")),
        (limit, json!(1e3), json!(1.5)),
        (limit, json!(4_294_967_295_u32), json!(-1)),
        (limit, json!(0), json!({"value": 1})),
        ("/respect_dns_ttl", json!(true), json!("yes")),
        ("/alt_stat_name", json!("5"), json!(5)),
        ("/connect_timeout", json!("+.5s"), json!("5e1s")),
        ("/connect_timeout", json!("0.1s"), json!("01s")),
        ("/connect_timeout", json!("1.s"), json!("0.0000000001s")),
        ("/lb_policy", json!(1), json!(true)),
        ("/health_checks", json!([]), json!({})),
        (
            "/metadata/filter_metadata/a",
            json!({"@type": 1}),
            json!([]),
        ),
    ] {
        assert_eq!(at(CLUSTER, path, good), [], "{path}");
        assert_eq!(
            at(CLUSTER, path, bad),
            [(FaultClass::Shape, EnvoyVerdict::Refused)]
        );
    }
}

#[test]
fn a_path_into_a_network_filter_passes_if_any_filter_takes_it() {
    let under = |field: &str, value| at(LISTENER, &format!("{MANAGER}/{field}"), value);
    assert_eq!(under("max_connect_attempts", json!(2)), []);
    assert_eq!(under("server_name", json!("a")), []);
    let slip = [(FaultClass::Name, EnvoyVerdict::Refused)];
    assert_eq!(under("max_conect_attempts", json!(2)), slip);
    let new = [(FaultClass::Name, EnvoyVerdict::PerhapsRefused)];
    assert_eq!(under("quantum_mode", json!(2)), new);
    assert_eq!(
        under("http_filters/0/typed_config/quantum_mode", json!(2)),
        []
    );
}

#[test]
fn a_filter_that_another_patch_adds_is_a_reading_too() {
    let redis = "type.googleapis.com/envoy.extensions.filters.network.redis_proxy.v3.RedisProxy";
    let operations = json!([
        {"path": MANAGER, "value": {"@type": redis, "stat_prefix": "a"}},
        {"path": format!("{MANAGER}/settings"), "value": {"op_timeout": "1s"}},
    ]);
    assert_eq!(verdicts(LISTENER, &operations), []);
}

#[test]
fn a_query_is_followed_through_selectors_and_descents() {
    for query in [
        "$.virtual_hosts[*].routes[0]",
        "virtual_hosts[?(@.name == 'a]')]['routes'].*",
        "..routes[?(@.match.prefix == '/')]",
    ] {
        let with = |value| json!([{"jsonPath": query, "path": "route/timeout", "value": value}]);
        assert_eq!(verdicts(ROUTES, &with("1s")), [], "{query}");
        assert_eq!(verdicts(ROUTES, &with("1m")).len(), 1, "{query}");
    }
}

#[test]
fn no_path_and_no_value_panics() {
    let pieces: Vec<_> = "/ .. . [ ] ' * $ ~1 0 - é routes virtual_hosts typed_config @type"
        .split(' ')
        .collect();
    let values = json!([null, "", -1, 1e300, [[]], {"@type": "/"}, {"name": []}]);
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..2000 {
        let mut text = || -> String {
            let length = random.usize(..7);
            (0..length)
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect()
        };
        let mut operation = json!({"jsonPath": text(), "path": text()});
        operation["value"] = values[random.usize(..7)].clone();
        assert!(verdicts(ROUTES, &json!([operation])).len() <= 3);
    }
}
