{{- /* Stands in for each upstream chart: the objects that the deploy script and eksgen's own objects rely on. */ -}}

{{- define "workload" }}
---
apiVersion: apps/v1
kind: {{ .kind | default "Deployment" }}
metadata: {name: {{ .name }}}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: {{ .name }}}}
  template:
    metadata: {labels: {app.kubernetes.io/name: {{ .name }}}, annotations: {{ .annotations | default dict | toJson }}}
    spec:
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers: [{name: it, image: it, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
{{- end }}

{{- /* No controller runs, so a default gives each object the status that a healthy one has. */ -}}
{{- define "type" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: {{ .plural }}.{{ .group }}}
spec:
  group: {{ .group }}
  scope: {{ .scope | default "Namespaced" }}
  names: {kind: {{ .kind }}, plural: {{ .plural }}}
  versions:
    - name: {{ .version | default "v1" }}
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                health: {{ .health | default "green" }}
                version: 9.5.0
                conditions: [{type: Ready, status: "True"}, {type: ReconciliationComplete, status: "True"}]
{{- end }}

{{- if eq .Chart.Name "cert-manager" }}
{{ template "workload" dict "name" "cert-manager" }}
{{ template "workload" dict "name" "cert-manager-webhook" }}
{{ template "type" dict "group" "cert-manager.io" "kind" "ClusterIssuer" "plural" "clusterissuers" "scope" "Cluster" }}
{{ template "type" dict "group" "cert-manager.io" "kind" "Issuer" "plural" "issuers" }}
{{ template "type" dict "group" "cert-manager.io" "kind" "Certificate" "plural" "certificates" }}

{{- else if eq .Chart.Name "eck-operator" }}
{{ template "workload" dict "name" "elastic-operator" "kind" "StatefulSet" }}
{{ template "type" dict "group" "elasticsearch.k8s.elastic.co" "kind" "Elasticsearch" "plural" "elasticsearches" "health" "yellow" }}
{{ template "type" dict "group" "kibana.k8s.elastic.co" "kind" "Kibana" "plural" "kibanas" }}
{{ template "type" dict "group" "beat.k8s.elastic.co" "kind" "Beat" "plural" "beats" "version" "v1beta1" }}

{{- else if eq .Chart.Name "ingress-nginx" }}
{{ template "workload" dict "name" "ingress-nginx-controller" }}

{{- else if eq .Chart.Name "vault" }}
{{ template "workload" dict "name" "vault-agent-injector" }}
{{- with .Values.server }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: vault-config}
data: {config: {{ toJson .ha.raft.config }}, key: {{ toJson .extraEnvironmentVars.VAULT_AWSKMS_SEAL_KEY_ID }}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: vault, labels: &labels {app.kubernetes.io/name: vault}}
spec:
  replicas: {{ .ha.replicas }}
  podManagementPolicy: Parallel
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: *labels}
  template:
    metadata: {labels: *labels, annotations: {{ toJson .annotations }}}
    spec:
      securityContext: {{ toJson .statefulSet.securityContext.pod }}
      containers: [{name: vault, image: it, securityContext: {{ toJson .statefulSet.securityContext.container }}}]
{{- end }}

{{- else }}
{{ template "workload" dict "name" .Chart.Name "annotations" .Values.podAnnotations }}
{{- end }}
