# What operators make of their custom resources. NAME stands for the resource's name.

# These groups, and those that end in them, make no pod and no Service beside their resources.
passiveGroups:
  - argoproj.io
  - cert-manager.io
  - cilium.io
  - envoyproxy.io
  - external-secrets.io
  - fluxcd.io
  - k8s.io
  - keda.sh
  - kyverno.io
  - monitoring.coreos.com
  - traefik.io
  - volsync.backube
# And so do these kinds of other groups.
passiveKinds: [GrafanaDashboard, GrafanaDatasource, ScheduledBackup, ObjectStore, Database, VMRule, VMServiceScrape, VMPodScrape]
# Whatever their group, these do.
activeKinds: [Rollout, ArgoCD, EventSource, ThanosRuler, PrometheusAgent, Alertmanager]

# Services whose names hold one of these come from a program's own database, and from no resource.
# authentik's outposts, by the default of its `object_naming_template`.
runtimeServices: [ak-outpost-]

operators:
  # CloudNativePG's pages "Labels and annotations" and "Service management".
  - group: postgresql.cnpg.io
    kind: Cluster
    workload: {kind: Pod, name: NAME-1}
    labels:
      cnpg.io/cluster: NAME
      cnpg.io/podRole: instance
      app.kubernetes.io/name: postgresql
      app.kubernetes.io/instance: NAME
      app.kubernetes.io/component: database
      app.kubernetes.io/managed-by: cloudnative-pg
    varyingLabels: [cnpg.io/instanceName, cnpg.io/instanceRole, cnpg.io/jobRole, role, app.kubernetes.io/version]
    labelsAt: [inheritedMetadata, labels]
    ports: {postgresql: 5432, metrics: 9187, status: 8000}
    services:
      NAME-rw: {postgres: 5432}
      NAME-ro: {postgres: 5432}
      NAME-r: {postgres: 5432}
    selector: cnpg.io/cluster

  # The Prometheus Operator's pkg/prometheus/server/statefulset.go.
  - group: monitoring.coreos.com
    kind: Prometheus
    workload: {kind: StatefulSet, name: prometheus-NAME}
    labels:
      prometheus: NAME
      operator.prometheus.io/name: NAME
      app.kubernetes.io/name: prometheus
      app.kubernetes.io/instance: NAME
      app.kubernetes.io/managed-by: prometheus-operator
    varyingLabels: [operator.prometheus.io/shard, app.kubernetes.io/version]
    labelsAt: [podMetadata, labels]
    ports: {}
    services:
      prometheus-operated: {}
    selector: app.kubernetes.io/name
