//! Scaffolding for the rules' examples. Each macro is a YAML document, and its arguments are lines of `spec`.

macro_rules! document {
    ($api:expr, $kind:expr, $metadata:expr $(, $line:expr)*) => {
        concat!("apiVersion: ", $api, "\nkind: ", $kind, "\nmetadata: {", $metadata, "}\n", $($line, "\n",)* "---\n")
    };
}

macro_rules! gateway_api {
    ($kind:expr, $name:expr $(, $line:expr)*) => {
        document!(
            "gateway.networking.k8s.io/v1", $kind, concat!("name: ", $name, ", namespace: shop"), "spec:"
            $(, concat!("  ", $line))*
        )
    };
}

macro_rules! envoy_api {
    ($kind:expr, $name:expr $(, $line:expr)*) => {
        document!(
            "gateway.envoyproxy.io/v1alpha1", $kind, concat!("name: ", $name, ", namespace: shop"), "spec:"
            $(, concat!("  ", $line))*
        )
    };
}

/// The GatewayClass `envoy`.
macro_rules! class {
    ($($line:expr),*) => {
        document!(
            "gateway.networking.k8s.io/v1", "GatewayClass", "name: envoy", "spec:",
            "  controllerName: gateway.envoyproxy.io/gatewayclass-controller" $(, concat!("  ", $line))*
        )
    };
}

/// The GatewayClass `envoy`, and its EnvoyProxy.
macro_rules! class_with_proxy {
    ($($line:expr),*) => {
        concat!(
            class!("parametersRef: {group: gateway.envoyproxy.io, kind: EnvoyProxy, name: proxies, namespace: shop}"),
            proxy!($($line),*)
        )
    };
}

/// The Gateway `edge` without its class.
macro_rules! bare_gateway {
    () => { bare_gateway!("listeners: [{name: web, port: 80, protocol: HTTP}]") };
    ($($line:expr),+) => { gateway_api!("Gateway", "edge", "gatewayClassName: envoy" $(, $line)+) };
}

/// The Gateway `edge`, and its class.
macro_rules! gateway {
    ($($line:expr),*) => { concat!(bare_gateway!($($line),*), class!()) };
}

/// The Service `cart`, on port 8080.
macro_rules! service {
    ($($line:expr),*) => {
        document!(
            "v1", "Service", "name: cart, namespace: shop", "spec:", "  ports: [{name: http, port: 8080}]"
            $(, concat!("  ", $line))*
        )
    };
}

/// An HTTPRoute of one rule, with its Gateway, class and Service.
macro_rules! route {
    ($first:expr $(, $line:expr)*) => {
        concat!(
            gateway_api!(
                "HTTPRoute", "cart", "parentRefs: [{name: edge}]", "rules:", concat!("- ", $first)
                $(, concat!("  ", $line))*
            ),
            gateway!(),
            service!()
        )
    };
}

/// An Envoy Gateway policy on the Gateway `edge`, without that Gateway.
macro_rules! policy {
    ($kind:expr $(, $line:expr)*) => {
        envoy_api!(
            $kind, "settings", "targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]" $(, $line)*
        )
    };
}

macro_rules! proxy {
    ($($line:expr),*) => { envoy_api!("EnvoyProxy", "proxies" $(, $line)*) };
}

pub(crate) use {
    bare_gateway, class, class_with_proxy, document, envoy_api, gateway, gateway_api, policy,
    proxy, route, service,
};
