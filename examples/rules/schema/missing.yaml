--- # warning: A kind with no built-in schema.
apiVersion: cilium.io/v2
kind: CiliumNodeConfig
metadata: {name: a}

--- # passes: A kind with one.
apiVersion: cilium.io/v2
kind: CiliumLoadBalancerIPPool
metadata: {name: edge}
spec:
  blocks: [{cidr: 192.0.2.0/24}]

--- # passes: A kind of another project.
apiVersion: example.com/v1
kind: Widget
metadata: {name: a}

--- # warning: A misspelt kind.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRout
metadata: {name: a}

--- # warning: A known kind under a mistyped group.
apiVersion: gateway.networking.io/v1
kind: HTTPRoute
metadata: {name: a}

--- # passes: Another project's kind of the same name.
apiVersion: networking.istio.io/v1
kind: Gateway
metadata: {name: a}
