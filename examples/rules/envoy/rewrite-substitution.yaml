--- # warning: A dollar sign.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: strip, namespace: shop}
spec:
  urlRewrite:
    path:
      type: ReplaceRegexMatch
      replaceRegexMatch: {pattern: '^/v1/(.*)', substitution: '/$1'}

--- # passes: A backslash.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: strip, namespace: shop}
spec:
  urlRewrite:
    path:
      type: ReplaceRegexMatch
      replaceRegexMatch: {pattern: '^/v1/(.*)', substitution: '/\1'}

--- # warning: A group that the pattern lacks.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: extra, namespace: shop}
spec:
  urlRewrite: {hostname: {pathRegex: {pattern: '^/(?:v1)/(.*)', substitution: '\2.example'}}}

--- # warning: A dollar sign with braces.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: extra, namespace: shop}
spec:
  urlRewrite: {path: {replaceRegexMatch: {pattern: '(.*)', substitution: '/${1}'}}}

--- # passes: A plain dollar sign, and an escaped backslash.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: extra, namespace: shop}
spec:
  urlRewrite: {path: {replaceRegexMatch: {pattern: a, substitution: '/$metadata\\2'}}}
