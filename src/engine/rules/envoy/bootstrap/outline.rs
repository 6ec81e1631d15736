//! What is known of the bootstrap that Envoy Gateway validates against.

use serde_json::{Value, json};

/// Stands for a value that exists and is not modelled. No verdict is given on what is inside it.
const OPAQUE: &str = "\0opaque";

pub const XDS_CLUSTER: &str = "xds_cluster";
pub const REGEX_LIMIT: &str = "re2.max_program_size.error_level";

pub fn opaque() -> Value {
    OPAQUE.into()
}

pub fn is_opaque(value: &Value) -> bool {
    value.as_str() == Some(OPAQUE)
}

/// How Envoy subscribes to Envoy Gateway. It may not change, `initial_fetch_timeout` aside.
pub fn dynamic_resources() -> Value {
    let over_ads =
        json!({"ads": {}, "resource_api_version": "V3", "initial_fetch_timeout": OPAQUE});
    let service = json!({"envoy_grpc": {"cluster_name": XDS_CLUSTER}});
    json!({
        "cds_config": over_ads,
        "lds_config": over_ads,
        "ads_config": {
            "api_type": "DELTA_GRPC",
            "grpc_services": [service],
            "set_node_on_first_message_only": true,
            "transport_api_version": "V3",
        },
    })
}

/// Where Envoy finds Envoy Gateway. It may not change.
pub fn xds_load_assignment() -> Value {
    let address = json!({"socket_address": {"address": "envoy-gateway", "port_value": 18000}});
    let endpoint = json!({"endpoint": {"address": address}, "load_balancing_weight": 1});
    let locality = json!({"lb_endpoints": [endpoint], "load_balancing_weight": 1});
    json!({"cluster_name": XDS_CLUSTER, "endpoints": [locality]})
}

fn with_opaque(mut known: Value, fields: &[&str]) -> Value {
    if let Value::Object(map) = &mut known {
        map.extend(fields.iter().map(|field| ((*field).to_owned(), opaque())));
    }
    known
}

/// The default as it is validated, which is without any telemetry settings.
pub fn default_bootstrap() -> Value {
    let cluster = |known, fields: &[&str]| {
        with_opaque(with_opaque(known, &["connect_timeout", "type"]), fields)
    };
    let clusters = [
        cluster(
            json!({"name": "prometheus_stats"}),
            &["lb_policy", "load_assignment"],
        ),
        cluster(
            json!({}),
            &["name", "eds_cluster_config", "load_balancing_policy"],
        ),
        cluster(
            json!({"name": XDS_CLUSTER, "load_assignment": xds_load_assignment()}),
            &["transport_socket", "typed_extension_protocol_options"],
        ),
    ];
    let listener = with_opaque(
        json!({}),
        &[
            "name",
            "address",
            "bypass_overload_manager",
            "filter_chains",
        ],
    );
    let runtime = with_opaque(json!({}), &[REGEX_LIMIT, "re2.max_program_size.warn_level"]);
    json!({
        "admin": {"access_log": [OPAQUE], "address": OPAQUE},
        "cluster_manager": {"local_cluster_name": OPAQUE},
        "deferredStatOptions": OPAQUE,
        "dynamic_resources": dynamic_resources(),
        "layered_runtime": {"layers": [{"name": "global_config", "static_layer": runtime}]},
        "node": {"locality": {"zone": OPAQUE}},
        "overload_manager": {"refresh_interval": OPAQUE, "resource_monitors": [OPAQUE]},
        "static_resources": {"clusters": clusters, "listeners": [listener]},
        "stats_config": {
            "stats_tags": [OPAQUE, OPAQUE, OPAQUE, OPAQUE],
            "use_all_default_tags": OPAQUE,
        },
    })
}

/// Whether Envoy has this field somewhere in the two parts that may not change. Envoy Gateway drops
/// fields that it does not know before it compares.
pub fn is_xds_field(field: &str) -> bool {
    const FIELDS: &str = "api_config_source authorities authority cds_resources_locator \
                          cluster_names config_validators
        google_grpc health_check_config health_status hostname initial_metadata ipv4_compat \
                          lds_resources_locator
        locality metadata named_endpoints named_port path path_config_source policy priority \
                          protocol
        rate_limit_settings refresh_delay request_timeout resolver_name retry_policy self timeout";
    FIELDS.split_whitespace().any(|name| name == field)
}
